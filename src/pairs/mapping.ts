// Tables that are not pairs: new names for relations, the names of terms, and the words of a matrix's rows.
import type { RunOptions } from "../engine/run.js";
import { nameOf, type Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { READ_OPTIONS, RUN_OPTIONS } from "../util/options.js";
import { checkOptions } from "../util/rules.js";
import { quote } from "../util/text.js";
import { type FoundFile, readSource, TEXT_TABLE } from "./format.js";
import { column, filled, isInteger, show } from "./formats/cells.js";
import { firstRow, positionOf, TITLE_ROWS } from "./formats/columns.js";
import { isFields, openDocument, type Sought } from "./formats/documents.js";
import {
  keyByName,
  labelByName,
  synonymsByName,
  type TermColumns,
  termColumns,
  unnamedColumns,
} from "./formats/headers.js";
import { recordRows } from "./formats/records.js";
import { sampleRows } from "./formats/table.js";
import type { ReaderOptions } from "./options.js";
import { filesOf, termText } from "./origin.js";
import type { TableRows } from "./pair.js";
import { lineError, linesOf, readBlocks } from "./text.js";

export interface MappingOptions extends RunOptions {
  /** The columns to read, by their names in the header or their numbers from 1. */
  columns?: string | readonly string[];
  /** The worksheet of an xlsx file, or the list in a JSON object. */
  sheet?: string;
  /** The language of an ontology's labels. */
  language?: string;
}

export interface TermTable {
  /** The short name of each term. */
  labels: ReadonlyMap<string, string>;
  /** A longer text for each term that has a synonym or a definition. */
  texts: ReadonlyMap<string, string>;
}

const MAX_FIELDS = 50;

/** `option` is what messages call `columns`. */
export type TableOptions = ReaderOptions & { option: string };

function chosenColumns(header: string[], columns: string[]): number[] | undefined {
  const found = columns.map((name) => positionOf(header, name));
  return found.includes(-1) ? undefined : found;
}

function headerTest(columns?: string[]): (row: string[]) => boolean {
  return (row) => Boolean(columns ? chosenColumns(row, columns) : termColumns(row));
}

export async function rowsOf(
  { format, source, start }: FoundFile,
  options: ReaderOptions,
): Promise<AsyncIterable<TableRows>> {
  const isHeader = headerTest(options.columns);
  if ("rows" in format) return (await format.rows())(source, { ...options, isHeader }, start);
  if ("pairs" in format) throw new RelvecError(`${source.name} must be a table: CSV, TSV, xlsx, JSON or Parquet.`);
  const sought: Sought = {
    isHeader,
    // An object with a key for each term may well have the keys `id` and `name`.
    isRecord: (value) =>
      isFields(value) &&
      Object.keys(value).length < MAX_FIELDS &&
      isHeader(Object.keys(value).filter((key) => typeof value[key] !== "object")),
    join: (lists) => lists.find(([path]) => /(nodes|entities)$/.test(path))?.[1],
    keyed: (document) =>
      Object.entries(document).map(([id, value]) =>
        isFields(value) ? { id, ...value } : [id, value].flat().slice(0, 2),
      ),
  };
  const batches = (await format.records())(source, options, start);
  return recordRows((await openDocument(batches, sought, options)).records);
}

export interface Table {
  header?: string[];
  /** The first rows under the header. */
  sample: string[][];
  /** Whether a line with a count stands above them. */
  counted: boolean;
  body: AsyncIterable<TableRows>;
}

export async function openTable(rows: AsyncIterable<TableRows>, isHeader: (row: string[]) => boolean): Promise<Table> {
  const { sample, after } = await sampleRows(rows);
  const { cells } = sample;
  const { start, counted } = firstRow(sample);
  // Below the first row, a header has to be fuller than all above it.
  const fullest = (at: number) =>
    at <= start || cells.slice(start, at).every((above) => filled(above) < filled(cells[at]));
  const at = cells
    .slice(0, start + TITLE_ROWS)
    .findIndex((row, i) => i >= start - 1 && fullest(i) && (isHeader(row) || (!row[0] && unnamedColumns(row, 1))));
  const skipped = at < 0 ? start : at + 1;
  return { header: cells[at], sample: cells.slice(skipped), counted, body: after(skipped) };
}

/** The columns that the user chose, if any. */
export function choice({ header, sample }: Table, { name, columns, option }: TableOptions): number[] | undefined {
  if (!columns) return undefined;
  const found = (header && chosenColumns(header, columns)) ?? columns.map((number) => Number(number) - 1);
  if (found.every((i) => i >= 0 && sample.some((row) => i < row.length))) return found;
  throw new RelvecError(
    `${name} does not have the columns of \`${option}: "${columns}"\`. It starts with ${show(header ?? sample[0] ?? [])}.`,
  );
}

function findEntries(table: Table, options: TableOptions): TermColumns {
  const { header, sample, counted } = table;
  const { name, option, warn } = options;
  const chosen = choice(table, options);
  if (chosen && chosen.length > 1)
    return { key: chosen[0], label: chosen[1], definitions: chosen.slice(2), synonyms: [] };
  const named = header && termColumns(header);
  if (named && !chosen) {
    const [key, label] = [named.key, named.label < 0 ? named.definitions[0] : named.label].map((i) => quote(header[i]));
    if (named.doubtful && filled(header) > 2)
      warn(`${name}: took ${key} for the keys and ${label} for their names. If that is wrong, give \`${option}\`.`);
    return named;
  }
  const used =
    (header && unnamedColumns(header)) ??
    [...(sample[0] ?? []).keys()].filter((i) => column(sample.slice(0, 100), i).length);
  if (chosen || used.length !== 2) {
    const start = header ?? sample[0];
    if (!start) throw new RelvecError(`${name} must be a table of two columns, and has no such row.`);
    throw new RelvecError(
      `${name}: cannot tell which two columns to read, from ${show(start)}. Give their names or numbers, as in \`${option}: "1,2"\`.`,
    );
  }
  // OpenKE's entity2id.txt has the name first, and its triples have the numbers.
  const idLast = (counted || /(2|_to_)id\b/i.test(name)) && column(sample, used[1]).every(isInteger);
  if (idLast)
    warn(
      `${name}: took the numbers for the keys, and the first column for their names. If that is wrong, give \`${option}\`.`,
    );
  const [key, label] = idLast ? used.reverse() : used;
  return { key, label, definitions: [], synonyms: [] };
}

async function* readEntries(
  file: FoundFile,
  options: TableOptions,
  found: { labels: Map<string, string>; texts?: Map<string, string>; terms?: string[] },
): AsyncGenerator<void> {
  const { name, columns } = options;
  const { labels, texts, terms } = found;
  const table = await openTable(
    await rowsOf(file, options),
    (row) => headerTest(columns)(row) || headerTest()(row) || Boolean(terms && keyByName(row) + labelByName(row) > -2),
  );
  const alone = terms && table.sample.every((row) => filled(row) < 2) ? table.sample[0]?.findIndex(Boolean) : undefined;
  const { key, label, definitions, synonyms } =
    alone === undefined ? findEntries(table, options) : { key: alone, label: alone, definitions: [], synonyms: [] };
  const width = table.header?.length ?? (columns ? Number.POSITIVE_INFINITY : Math.max(key, label) + 1);
  for await (const { cells, lines, unit } of table.body) {
    for (const [i, row] of cells.entries()) {
      if (/^#+\s/.test(row[0]) && (row.length < 2 || !table.header)) continue;
      // Node tables leave out the empty cells at the end of a row.
      if ((row.length < 2 && width === 2 && !terms) || row.slice(width).some(Boolean)) {
        throw lineError(name, lines[i], `expected ${width} fields, found ${row.length}`, unit);
      }
      const definition = definitions
        .map((at) => row[at])
        .filter(Boolean)
        .join(" ");
      const [term, value] = [row[key], row[label] || definition];
      if (terms && term) terms[lines[i] - 1] = term;
      if (!term || !value || key === label || (term === table.header?.[key] && value === table.header[label])) continue;
      if ((labels.get(term) ?? value) !== value)
        throw lineError(name, lines[i], `gives ${quote(term)} a second value. Keep one`, unit);
      labels.set(term, value);
      const others = synonyms.flatMap((at) => (row[at] ?? "").split(/\s*[|;]\s*/)).filter(Boolean);
      if (row[label] && (definition || others.length)) texts?.set(term, termText(value, others, definition));
    }
    yield;
  }
  if (!labels.size && !terms)
    throw new RelvecError(
      `${name} has no row with both a key and a name. \`${options.option}\` chooses their columns.`,
    );
}

export async function readTable(
  source: Source,
  options: MappingOptions,
  option: string,
  read: (file: FoundFile, options: TableOptions) => AsyncIterable<unknown>,
): Promise<void> {
  checkOptions(options, {
    ...RUN_OPTIONS,
    columns: READ_OPTIONS.columns,
    sheet: READ_OPTIONS.sheet,
    language: READ_OPTIONS.language,
  });
  for await (const _ of readSource(source, options, (file, resolved) => read(file, { ...resolved, option })));
}

/** Reads a table as a map from one column to another: the two that it has, or the two that its header names. */
export async function readMapping(
  source: Source,
  options: MappingOptions = {},
  option = "columns",
): Promise<Map<string, string>> {
  const labels = new Map<string, string>();
  await readTable(source, options, option, (file, resolved) => readEntries(file, resolved, { labels }));
  return labels;
}

/** Reads the names of terms from a table of nodes, or from an ontology. */
export async function readTerms(source: Source, options: MappingOptions = {}, option = "columns"): Promise<TermTable> {
  const found = { labels: new Map<string, string>(), texts: new Map<string, string>() };
  let terms: TermTable = found;
  await readTable(source, options, option, async function* (file, resolved) {
    if (!("pairs" in file.format)) return yield* readEntries(file, resolved, found);
    for await (const { pairs } of (await file.format.pairs())(file.source, resolved, file.start)) {
      const { labels, texts = found.texts } = filesOf(pairs.slice(0, 1)) ?? {};
      if (labels) terms = { labels, texts };
      yield;
    }
  });
  if (!terms.labels.size) throw new RelvecError(`${nameOf(source)} gives no term a name.`);
  return terms;
}

/** The matrix row of each line, if the column holds every number from 0, or counts up from 1. */
function rowNumbers(rows: string[][], at: number): number[] | undefined {
  const numbers = rows.map((row) => (isInteger(row[at] ?? "") ? Number(row[at]) : -1));
  if (numbers.every((n, i) => n === i + 1)) return [...numbers.keys()];
  return numbers.every((n) => n >= 0 && n < rows.length) && new Set(numbers).size === rows.length ? numbers : undefined;
}

function wordsOf(table: Table, rows: string[][], options: TableOptions): string[] {
  const { header = [] } = table;
  const { name, option, warn } = options;
  const all = [...(rows[0] ?? []).keys()];
  const chosen = choice(table, options);
  const numbered = chosen ? chosen[1] : all.length > 1 ? all.find((i) => rowNumbers(rows, i)) : undefined;
  const order = numbered === undefined ? [...rows.keys()] : rowNumbers(rows, numbered);
  if (!order) throw new RelvecError(`${name}: the second column of \`${option}\` must number the rows, from 0.`);
  const others = all.filter((i) => i !== numbered && (header[i] !== "" || i > 0));
  const names = header.map((cell, i) => (others.includes(i) ? cell : ""));
  const word = chosen?.[0] ?? [keyByName(names), labelByName(names), others[0], 0].find((i) => i >= 0) ?? 0;
  if (!chosen && others.filter((i) => !column(rows, i).every(isInteger)).length > 1) {
    warn(`${name}: took the column with ${quote(rows[0][word])} for the words. If that is wrong, give \`${option}\`.`);
  }
  const words: string[] = Array(rows.length).fill("");
  for (const [i, row] of rows.entries()) words[order[i]] = row[word] ?? "";
  return words;
}

const isWordHeader = (row: string[]): boolean => !row.some(isInteger) && (keyByName(row) >= 0 || labelByName(row) >= 0);

/** Whether text is a table, and not a list of words that may hold any character. */
function isTable([first = "", ...rest]: string[]): boolean {
  const lines = rest.filter((line) => line.trim());
  const all = (pattern: RegExp) => lines.length > 0 && lines.every((line) => pattern.test(line));
  if (all(/\t/)) return true;
  if (all(/[,;]/) && (isWordHeader(first.split(/[,;]/)) || /^("")?,/.test(first))) return true;
  return (all(/^\d+[ ,]\S/) && /^[01][ ,]/.test(first)) || (all(/[ ,]\d+\s*$/) && /(^\d+|[ ,]0)\s*$/.test(first));
}

/** A list that starts with `<unk>` or `#` is no graph, so this makes any text but JSON a table or a list. */
export function isPlainList(
  file: FoundFile,
  { columns }: TableOptions,
  isTable: (lines: string[]) => boolean,
): boolean {
  const { magic, text } = file.start;
  if (/^(PK\p{Cc}|PAR1)/u.test(magic) || ("records" in file.format && /^[[{]\s*["{[]/.test(text))) return false;
  file.format = TEXT_TABLE;
  return !columns && !isTable(file.start.lines);
}

/** Reads the word of each row of a matrix from a table. Gives undefined for a plain list, with one word to a line. */
export async function readWordTable(
  source: Source,
  options: MappingOptions = {},
  option = "columns",
): Promise<string[] | undefined> {
  let words: string[] | undefined;
  await readTable(source, options, option, async function* (file, resolved) {
    if (isPlainList(file, resolved, isTable)) return;
    const table = await openTable(
      await rowsOf(file, resolved),
      (row) => isWordHeader(row) || Boolean(resolved.columns && headerTest(resolved.columns)(row)),
    );
    const batches: string[][][] = [];
    for await (const { cells } of table.body) yield batches.push(cells);
    words = wordsOf(table, batches.flat(), resolved);
  });
  return words;
}

/** A term may hold a comma, so only tabs, a header or the file's name make a table. */
export const isTermTable = (name: string) => (lines: string[]) =>
  /\.[ct]sv(\.gz)?$/i.test(name) ||
  lines.some((line) => line.trim().includes("\t")) ||
  [lines[0].split(/[,;]/)].some((row) => termColumns(row) || (row.length > 1 && synonymsByName(row).length));

/** Reads terms from a list with one to a line, or from a table of nodes. `terms[i]` is that of line i + 1, or empty. */
export async function readTermList(
  source: Source,
  options: MappingOptions = {},
  option = "columns",
): Promise<TermTable & { terms: string[] }> {
  const found = { labels: new Map<string, string>(), texts: new Map<string, string>(), terms: [] as string[] };
  await readTable(source, options, option, async function* (file, resolved) {
    if (!isPlainList(file, resolved, isTermTable(resolved.name)))
      return yield* readEntries(file, { ...resolved, oneColumn: true }, found);
    for await (const { text } of readBlocks(file.source)) {
      for (const line of linesOf(text)) found.terms.push(/^#\s/.test(line) ? "" : line.trim());
      yield;
    }
  });
  if (!found.terms.some(Boolean)) throw new RelvecError(`${nameOf(source)} has no terms. Put one on each line.`);
  return { ...found, terms: Array.from(found.terms, (term) => term ?? "") };
}
