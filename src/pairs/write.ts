type Row = Record<string, unknown>;

export interface FormatOptions {
  /** Its extension chooses the format: `.csv`, `.jsonl` or `.ndjson`, and otherwise TSV. */
  path?: string;
  columns: readonly string[];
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

function tableLine(columns: readonly string[], csv: boolean): (row: Row) => string {
  const escapes = columns.map((name) => (csv ? (TERM_COLUMNS.includes(name) ? csvCell : csvValue) : tsvCell));
  const inherited = columns.map((name) => name in Object.prototype);
  const separator = csv ? "," : "\t";
  return (row) => {
    let line = "";
    for (let i = 0; i < columns.length; i++) {
      const value = inherited[i] && !Object.hasOwn(row, columns[i]) ? undefined : row[columns[i]];
      if (i) line += separator;
      if (typeof value === "string") line += escapes[i](value);
      else if (typeof value === "number") line += Number.isNaN(value) ? "" : value;
      else if (value != null) line += escapes[i](typeof value === "object" ? JSON.stringify(value) : String(value));
    }
    return line;
  };
}

function jsonLine(columns: readonly string[]): (row: Row) => string {
  const blank = Object.fromEntries(columns.map((name) => [name, null]));
  return (row) => {
    const ordered: Row = { ...blank };
    for (const name of columns) if (Object.hasOwn(row, name)) ordered[name] = row[name] ?? null;
    return JSON.stringify(ordered);
  };
}

/** Rows, or batches of them as they come, as the text of a file. A missing value is an empty cell, or null. */
export async function* formatRows(
  rows: Iterable<object> | AsyncIterable<readonly object[]>,
  { path = "", columns }: FormatOptions,
): AsyncGenerator<string> {
  const json = /\.(jsonl|ndjson)$/i.test(path);
  const format = json ? jsonLine(columns) : tableLine(columns, /\.csv$/i.test(path));
  let text = json ? "" : `${format(Object.fromEntries(columns.map((name) => [name, name])))}\n`;
  for await (const batch of Symbol.asyncIterator in rows ? rows : [rows]) {
    let held = 0;
    for (const row of batch) {
      text += `${format(row as Row)}\n`;
      if (++held % BATCH) continue;
      yield text;
      text = "";
    }
    if (text) yield text;
    text = "";
  }
  if (text) yield text;
}
