import { RelvecError } from "../util/errors.js";
import { needsGuard } from "./formulas.js";
import { ExactNumber, jsonText } from "./json-text.js";

type Row = Record<string, unknown>;

export interface FormatOptions {
  /** Its extension chooses the format: `.csv`, `.xlsx`, `.json`, `.jsonl` or `.ndjson`, and otherwise TSV. */
  path?: string;
  columns: readonly string[];
  /** Whether a table starts with the columns' names. Default: true. */
  header?: boolean;
}

const BATCH = 2048;
/** The start of a cell that may need a guard. Negative numbers are too common to be sent the slow way. */
const FORMULA = String.raw`[^\S\t\n]*(?:[=+@]|-(?![\d.]+[\t\n]))`;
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

function csvCell(text: string): string {
  if (!/^[\s'=+\-@]|[",;\t\n\r]/.test(text)) return text;
  return quoted(needsGuard(text, true) ? `'${text}` : text);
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
  return typeof value === "object" && !(value instanceof ExactNumber) ? jsonText(value) : `${value}`;
}

/** A row of TSV that spans lines is quoted whole, so that its lines cannot pass for rows with stray quotes. */
function tsvLine(given: string[], guarded: boolean): string {
  // What looks like a guard gets one even in a pipe, since reading takes one away.
  const cells = given.map((cell) => ((guarded || cell[0] === "'") && needsGuard(cell, false) ? `'${cell}` : cell));
  return cells.map(cells.some((cell) => cell.includes("\n")) ? quoted : tsvCell).join("\t");
}

function tableFormat(columns: readonly string[], path: string): RowFormatter {
  const csv = /\.csv$/i.test(path);
  const isFile = !/^(-?|\/dev\/.*)$/.test(path);
  const escapes = columns.map((name) => (TERM_COLUMNS.includes(name) ? csvCell : csvValue));
  const escapeLine = (cells: string[]) =>
    csv ? cells.map((cell, i) => escapes[i](cell)).join(",") : tsvLine(cells, isFile);
  const inherited = columns.map((name) => name in Object.prototype);
  const cell = (row: Row, i: number): string =>
    inherited[i] && !Object.hasOwn(row, columns[i]) ? "" : cellText(row[columns[i]]);
  const separator = csv ? "," : "\t";
  const plainCell = csv
    ? `(?!['=+\\-@]|[^\\S\\n])[^",;\\t\\n\\r]*`
    : `(?!"|'+\\s*[=+\\-@]${isFile ? `|${FORMULA}` : ""})[^\\t\\n\\r]*`;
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
    const nested = columns.some((name) => ordered[name] && typeof ordered[name] === "object");
    const text = nested ? jsonText(ordered) : JSON.stringify(ordered);
    if (!array) return `${text}\n`;
    const comma = started ? "," : "";
    started = true;
    return `${comma}\n${text}`;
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
  if (!/\.(xls[mb]?|ods|parquet|ttl|nt|gz|zip)$/i.test(path)) return;
  throw new RelvecError(
    `Cannot write ${path}: name a .tsv, .json or .jsonl file or, for a spreadsheet, an .xlsx or .csv file.`,
  );
}

/** Numbers stay numbers in a sheet, if it can show all their digits. All else is text. */
async function* sheetCells(
  batches: AsyncIterable<readonly object[]> | Iterable<object[]>,
  columns: readonly string[],
  header: boolean,
) {
  const cell = (value: unknown) =>
    Number.isFinite(value) && Math.abs(value as number) < 1e15 ? (value as number) : cellText(value);
  let start = header ? [[...columns]] : [];
  for await (const batch of batches) {
    yield [
      ...start,
      ...batch.map((row) => columns.map((name) => (Object.hasOwn(row, name) ? cell((row as Row)[name]) : ""))),
    ];
    start = [];
  }
  yield start;
}

/** Rows, or batches of them as they come, as the text of a file, or its bytes for xlsx. A missing value is an empty cell, or null. */
export async function* formatRows(
  rows: Iterable<object> | AsyncIterable<readonly object[]>,
  { path = "", columns, header = true }: FormatOptions,
): AsyncGenerator<string | Uint8Array<ArrayBuffer>> {
  checkRowsPath(path);
  const batches = Symbol.asyncIterator in rows ? rows : batchesOf(rows);
  if (/\.xlsx$/i.test(path))
    return yield* (await import("./write-xlsx.js")).xlsxBytes(sheetCells(batches, columns, header), path);
  const [json, array] = [isJsonPath(path), /\.json$/i.test(path)];
  const format = json ? jsonFormat(columns, array) : tableFormat(columns, path);
  // The start waits for the first rows, so that an input that fails at once writes nothing.
  let start = array ? "[" : header && !json ? format([Object.fromEntries(columns.map((name) => [name, name]))]) : "";
  for await (const batch of batches) {
    yield start + format(batch as Row[]);
    start = "";
  }
  if (start || array) yield start + (array ? "\n]\n" : "");
}
