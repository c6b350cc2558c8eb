import { RelvecError } from "../util/errors.js";

type Row = Record<string, unknown>;

export interface FormatOptions {
  /** Its extension chooses the format: `.csv`, `.json`, `.jsonl` or `.ndjson`, and otherwise TSV. */
  path?: string;
  columns: readonly string[];
  /** Whether a table starts with the columns' names. Default: true. */
  header?: boolean;
}

const BATCH = 2048;
const TERM_COLUMNS = ["head", "tail", "relation", "predicted", "cluster"];

/** The columns of the output: head, tail, relation if the input has it, those that are added, then the input's others. */
export function outputColumns(pairs: Iterable<object>, added: readonly string[] = []): string[] {
  const given = new Set<string>();
  for (const pair of pairs) for (const key in pair) given.add(key);
  return [...new Set(["head", "tail", ...(given.has("relation") ? ["relation"] : []), ...added, ...given])];
}

const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;

function tsvCell(text: string): string {
  return /^"|[\t\n\r]/.test(text) ? quoted(text) : text;
}

/** An apostrophe keeps a spreadsheet from running the cell. One that already has some gets one more, so that reading undoes it. */
function csvCell(text: string): string {
  if (!/^[\s'=+\-@]|[",;\t\n\r]/.test(text)) return text;
  return quoted(/^'*\s*[=+\-@]/.test(text) ? `'${text}` : text);
}

/** Outside the columns of terms, a negative number should stay a number. */
function csvValue(text: string): string {
  return text[0] === "-" && /^-\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? text : csvCell(text);
}

/** Makes the text of some rows. */
type RowFormatter = (rows: readonly Row[]) => string;

function cellText(value: unknown): string {
  if (typeof value === "string") return value;
  if (value == null || Number.isNaN(value)) return "";
  return typeof value === "object" ? JSON.stringify(value) : `${value}`;
}

/** A row of TSV that spans lines is quoted whole, so that its lines cannot pass for rows with stray quotes. */
function tsvLine(cells: string[]): string {
  return cells.map(cells.some((cell) => cell.includes("\n")) ? quoted : tsvCell).join("\t");
}

function tableFormat(columns: readonly string[], csv: boolean): RowFormatter {
  const escapes = columns.map((name) => (TERM_COLUMNS.includes(name) ? csvCell : csvValue));
  const escapeLine = csv ? (cells: string[]) => cells.map((cell, i) => escapes[i](cell)).join(",") : tsvLine;
  const inherited = columns.map((name) => name in Object.prototype);
  const cell = (row: Row, i: number): string =>
    inherited[i] && !Object.hasOwn(row, columns[i]) ? "" : cellText(row[columns[i]]);
  const separator = csv ? "," : "\t";
  const plainCell = csv ? `(?!['=+\\-@]|[^\\S\\n])[^",;\\t\\n\\r]*` : `(?!")[^\\t\\n\\r]*`;
  const plainLine = new RegExp(`(?:${plainCell}${separator}){${columns.length - 1}}${plainCell}\\n`, "y");

  // Most files need no escape, and one test of a line costs far less than one of each cell.
  let plain = true;
  return (rows) => {
    let text = "";
    if (plain) {
      for (const row of rows) {
        text += cell(row, 0);
        for (let i = 1; i < columns.length; i++) text += separator + cell(row, i);
        text += "\n";
      }
      plainLine.lastIndex = 0;
      plain = rows.every(() => plainLine.test(text)) && plainLine.lastIndex === text.length;
    }
    return plain ? text : rows.map((row) => `${escapeLine(columns.map((_, i) => cell(row, i)))}\n`).join("");
  };
}

export function isJsonPath(path: string): boolean {
  return /\.(jsonl?|ndjson)$/i.test(path);
}

function jsonFormat(columns: readonly string[], array: boolean): RowFormatter {
  let started = false;
  const blank: Row = Object.fromEntries(columns.map((name) => [name, null]));
  function line(row: Row): string {
    const ordered = { ...blank };
    for (const name of columns) if (Object.hasOwn(row, name)) ordered[name] = row[name] ?? null;
    if (!array) return `${JSON.stringify(ordered)}\n`;
    const comma = started ? "," : "";
    started = true;
    return `${comma}\n${JSON.stringify(ordered)}`;
  }
  return (rows) => rows.map(line).join("");
}

function* batchesOf<T>(items: Iterable<T>): Generator<T[]> {
  let batch: T[] = [];
  for (const item of items) {
    if (batch.push(item) < BATCH) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

/** Refuses a name that promises a format which is not written. */
export function checkRowsPath(path: string): void {
  if (!/\.(xlsx?|ods|parquet|ttl|nt|gz|zip)$/i.test(path)) return;
  throw new RelvecError(`Cannot write ${path}: name a .tsv, .json or .jsonl file or, for a spreadsheet, a .csv file.`);
}

/** TableRows, or batches of them as they come, as the text of a file. A missing value is an empty cell, or null. */
export async function* formatRows(
  rows: Iterable<object> | AsyncIterable<readonly object[]>,
  { path = "", columns, header = true }: FormatOptions,
): AsyncGenerator<string> {
  checkRowsPath(path);
  const [json, array] = [isJsonPath(path), /\.json$/i.test(path)];
  const format = json ? jsonFormat(columns, array) : tableFormat(columns, /\.csv$/i.test(path));
  // The start waits for the first rows, so that an input that fails at once writes nothing.
  let start = array ? "[" : header && !json ? format([Object.fromEntries(columns.map((name) => [name, name]))]) : "";
  for await (const batch of Symbol.asyncIterator in rows ? rows : batchesOf(rows)) {
    yield start + format(batch as Row[]);
    start = "";
  }
  if (start || array) yield start + (array ? "\n]\n" : "");
}
