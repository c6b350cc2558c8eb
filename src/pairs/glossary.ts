// The terms to look for in documents: from a list, a table with synonyms, or an ontology.
import { nameOf, type Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import type { FoundFile } from "./format.js";
import { column, isIdentifier } from "./formats/cells.js";
import { labelByName, plainName, synonymsByName, termColumns } from "./formats/headers.js";
import {
  choice,
  isPlainList,
  isTermTable,
  type MappingOptions,
  openTable,
  readTable,
  rowsOf,
  type Table,
  type TableOptions,
} from "./mapping.js";
import { linesOf, readBlocks } from "./text.js";

/** Each term, with the names under which a text has it. A term with no `label` is its own name. */
export type Glossary = Map<string, { label?: string; synonyms: string[] }>;

const TERM_HEADER = /^(term|word|entity|concept|keyword|phrase|name)s?$/;

/** The columns of the terms, of their labels if the terms are ids, and of their synonyms. */
function glossaryColumns(table: Table, options: TableOptions): [key: number, label: number, synonyms: number[]] {
  const { header, sample } = table;
  const chosen = choice(table, options);
  if (header && !chosen) {
    const named = termColumns(header);
    const worded = header.findIndex((name) => TERM_HEADER.test(plainName(name)));
    const key = [named?.key ?? -1, worded, labelByName(header), 0].find((i) => i >= 0) as number;
    // Beside the terms themselves, a `label` is their class.
    return [key, key === worded || !named ? -1 : named.label, synonymsByName(header)];
  }
  const width = Math.max(0, ...sample.map((row) => row.length));
  const [key = 0, ...names] = chosen ?? [...Array(width).keys()];
  const areIds = names.length > 0 && column(sample, key).every(isIdentifier);
  return areIds ? [key, names[0], names.slice(1)] : [key, -1, names];
}

async function* readEntries(file: FoundFile, options: TableOptions, glossary: Glossary): AsyncGenerator<void> {
  const add = (term: string, label: string | undefined, synonyms: string[]): void => {
    const earlier = glossary.get(term);
    if (earlier) earlier.synonyms.push(label ?? "", ...synonyms);
    else if (term && !/^#+\s/.test(term)) glossary.set(term, { label, synonyms });
  };
  if ("pairs" in file.format) {
    for await (const _ of (await file.format.pairs())(file.source, { ...options, onTerm: add }, file.start)) yield;
  } else if (isPlainList(file, options, isTermTable(options.name))) {
    for await (const { text } of readBlocks(file.source)) {
      for (const line of linesOf(text)) add(line.trim().replace(/^[-*•] +/, ""), undefined, []);
      yield;
    }
  } else {
    const isHeader = (row: string[]): boolean =>
      Boolean(termColumns(row) || options.columns?.every((name) => row.includes(name))) ||
      synonymsByName(row).length > 0 ||
      row.some((name) => TERM_HEADER.test(plainName(name)));
    const table = await openTable(await rowsOf(file, { ...options, oneColumn: true }), isHeader);
    const [key, label, synonyms] = glossaryColumns(table, options);
    // A comma parts synonyms only before a space, and where nothing else does: "1,2-diol".
    const split = (cell = ""): string[] => cell.split(/[|;]/.test(cell) ? /\s*[|;]\s*/ : /,\s+/);
    for await (const { cells } of table.body) {
      for (const row of cells)
        add(row[key], row[label] || undefined, synonyms.flatMap((i) => split(row[i])).filter(Boolean));
      yield;
    }
  }
}

export async function readGlossary(source: Source, { language, ...options }: MappingOptions & { language?: string }) {
  const glossary: Glossary = new Map();
  await readTable(source, options, "glossaryColumns", (file, resolved) =>
    readEntries(file, { ...resolved, language }, glossary),
  );
  if (!glossary.size) throw new RelvecError(`The glossary ${nameOf(source)} has no terms. Put one on each line.`);
  return glossary;
}
