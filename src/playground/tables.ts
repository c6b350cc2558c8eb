// The workbench's tables: reading pairs, documents and names, and showing the start of a file.

import { relationNames } from "../dataset/rows.js";
import { sentenceOf } from "../dataset/sentence.js";
import type { RunOptions } from "../engine/run.js";
import { readSource } from "../pairs/format.js";
import { firstRow } from "../pairs/formats/columns.js";
import { isPlainlyHeader } from "../pairs/formats/guess.js";
import { soundsLikeHeader } from "../pairs/formats/headers.js";
import { sampleRows } from "../pairs/formats/table.js";
import { readGlossary } from "../pairs/glossary.js";
import { readTerms, rowsOf, type TermTable } from "../pairs/mapping.js";
import { filesOf } from "../pairs/origin.js";
import type { Pair, TableRows } from "../pairs/pair.js";
import { readPairs } from "../pairs/read.js";
import { formatRows, outputColumns } from "../pairs/write.js";
import { labelled } from "../report/data/labels.js";
import { someOf } from "../report/wording.js";
import { extract } from "../tasks/extract.js";
import { argmax } from "../util/arrays.js";
import { count } from "../util/text.js";
import type { Loaded, TableFile, TableKind } from "./inputs.js";

export interface Preview {
  /** Absent for a graph or another format whose parts are no columns. */
  rows?: string[][];
  /** Whether the first of `rows` names the columns. */
  header: boolean;
  /** For each role, the column from which it was read, or −1. */
  roles: number[];
}

type Description = Pick<Loaded, "name" | "facts" | "first">;

const SHOWN_ROWS = 6;

/** The extension of `name` chooses the format. */
export async function tableFile(rows: readonly object[], columns: string[], name: string): Promise<File> {
  const parts: BlobPart[] = [];
  for await (const part of formatRows(rows, { path: name, columns })) parts.push(part);
  return new File(parts, name);
}

/** A file's pairs, as each command of the CLI would have them. */
export class PairTable {
  readonly columns: string[];

  private constructor(
    readonly source: TableFile,
    readonly pairs: Pair[],
  ) {
    this.columns = outputColumns(pairs);
  }

  static async read(source: TableFile, run: RunOptions, reserved?: readonly string[]): Promise<PairTable> {
    const { file, documents: _, ...choice } = source;
    return new PairTable(source, await readPairs(file, { ...run, ...choice, reserved }));
  }

  /** The pairs for a task that adds these columns. The reader renames any of the file's own that they would replace. */
  async reserving(added: readonly string[], { signal }: RunOptions): Promise<Pair[]> {
    const clashes = added.some((name) => name !== "relation" && this.columns.includes(name));
    return clashes ? (await PairTable.read(this.source, { signal }, added)).pairs : this.pairs;
  }

  get relations(): number {
    return relationNames(this.pairs).size;
  }

  /** Whether they came from RDF or OBO. */
  get haveIris(): boolean {
    const { prefixes, iris } = filesOf(this.pairs) ?? {};
    return Boolean(prefixes ?? iris);
  }

  /** FNV-1a. */
  get fingerprint(): string {
    let hash = 0x811c9dc5;
    for (const pair of this.pairs) {
      const text = `${pair.head}\t${pair.relation ?? ""}\t${pair.tail}\t${sentenceOf(pair) ?? ""}\n`;
      for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
    }
    return `${this.pairs.length}-${hash >>> 0}`;
  }
}

export async function openPairs(source: TableFile, run: RunOptions): Promise<[PairTable, Description]> {
  if (source.documents) return openDocuments(source, source.documents, run);
  const table = await PairTable.read(source, run);
  const { pairs, relations } = table;
  const facts = [count(pairs.length, "pair"), ...(relations ? [count(relations, "relation")] : [])];
  const show = table.haveIris ? (name: string) => labelled(name, filesOf(pairs.slice(0, 1))?.labels) : String;
  const first = pairs
    .slice(0, SHOWN_ROWS)
    .map(({ head, relation = "", tail }) => [head, relation, tail].map((name) => show(name)));
  return [table, { name: source.file.name, facts, first }];
}

/** The pairs go through a file, as they do between two commands. */
async function openDocuments(source: TableFile, documents: File[], run: RunOptions): Promise<[PairTable, Description]> {
  const { file, columns, language } = source;
  const glossary = await readGlossary(file, { signal: run.signal, columns, language });
  const found = await extract(documents, { ...run, glossary: file, glossaryColumns: columns, language });
  const { rows, sentences, terms } = found;
  const table = await PairTable.read({ file: await tableFile(rows, Object.keys(rows[0]), "pairs.tsv") }, run);
  const name = documents.length > 1 ? count(documents.length, "document") : documents[0].name;
  const facts = [
    `${count(rows.length, "pair")} in ${someOf(sentences.used, sentences.read, "sentence")}`,
    `with ${someOf(terms.found, terms.read, "term")} of ${file.name}`,
  ];
  const entries = [...glossary].slice(0, SHOWN_ROWS);
  const first = entries.map(([term, { label = "", synonyms }]) => [term, label, synonyms.join(", ")]);
  return [table, { name, facts, first }];
}

export async function openTerms(source: TableFile, run: RunOptions): Promise<[TermTable, Description]> {
  const { file, columns, sheet, language } = source;
  const table = await readTerms(file, { ...run, columns, sheet, language });
  const first = [...table.labels].slice(0, SHOWN_ROWS);
  return [table, { name: file.name, facts: [count(table.labels.size, "name")], first }];
}

/** The keys of records are a header, and have no line. */
function startsWithHeader({ cells, lines }: TableRows, start: number): boolean {
  return cells.length > 0 && (!lines[0] || cells[start].some(soundsLikeHeader) || isPlainlyHeader(cells.slice(start)));
}

/** For each role, the column of `rows` that most often has its text, or −1. */
function rolesOf(understood: string[][], rows: string[][]): number[] {
  return (understood[0] ?? []).map((_, role) => {
    const agree = (column: number) => understood.filter((row, i) => row[role] && row[role] === rows[i]?.[column]);
    const matches = rows[0].map((_, column) => agree(column).length);
    return matches.some(Boolean) ? argmax(matches) : -1;
  });
}

/** The start of a table. `understood` are its first rows as they were read, if they could be. */
export async function preview(kind: TableKind, source: TableFile, understood: string[][] = []): Promise<Preview> {
  const { file, sheet, columns } = source;
  const samples = readSource(file, { sheet, columns }, async function* (found, options) {
    const { format, source, start } = found;
    if ("pairs" in format) return;
    // Of a workbook's sheets, `rowsOf` would take one with names. With any `columns`, no table passes for a glossary.
    const rows =
      kind === "pairs" && "rows" in format
        ? (await format.rows())(source, { ...options, columns: [] }, start)
        : await rowsOf(found, { ...options, oneColumn: kind === "glossary" });
    yield (await sampleRows(rows)).sample;
  });
  for await (const sample of samples) {
    const { cells } = sample;
    const { start } = firstRow(sample);
    const [first, second] = understood[0] ?? [];
    const at = cells.findIndex((row) => row.includes(first) && (!second || row.includes(second)));
    // The terms are then no cells, but spans of a sentence, say.
    if (first && at < 0) break;
    const header = at < 0 ? startsWithHeader(sample, start) : at > start;
    const top = at < 0 ? start : at - Number(header);
    const rows = cells.slice(top, top + SHOWN_ROWS + Number(header));
    // R's header has no cell above the row numbers.
    if (header && rows[0].length + 1 === rows[1]?.length && /^\d+$/.test(rows[1][0])) rows[0].unshift("");
    return { rows, header, roles: rolesOf(understood, cells.slice(at)) };
  }
  return { header: false, roles: [] };
}
