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

/** Makes the text of some rows. */
type Format = (rows: readonly Row[]) => string;

function tableFormat(columns: readonly string[], csv: boolean): Format {
  const escapes = columns.map((name) => (csv ? (TERM_COLUMNS.includes(name) ? csvCell : csvValue) : tsvCell));
  const inherited = columns.map((name) => name in Object.prototype);
  const separator = csv ? "," : "\t";
  const plainCell = csv ? `(?!['=+\\-@]|[^\\S\\n])[^",;\\t\\n\\r]*` : `(?!")[^\\t\\n\\r]*`;
  const plainLine = new RegExp(`(?:${plainCell}${separator}){${columns.length - 1}}${plainCell}\\n`, "y");

  function join(rows: readonly Row[], escaped: boolean): string {
    let text = "";
    for (const row of rows) {
      for (let i = 0; i < columns.length; i++) {
        const value = inherited[i] && !Object.hasOwn(row, columns[i]) ? undefined : row[columns[i]];
        let cell = "";
        if (typeof value === "string") cell = escaped ? escapes[i](value) : value;
        else if (typeof value === "number") cell = Number.isNaN(value) ? "" : `${value}`;
        else if (value != null) cell = escapes[i](typeof value === "object" ? JSON.stringify(value) : String(value));
        text += cell + (i + 1 < columns.length ? separator : "\n");
      }
    }
    return text;
  }

  // Most files need no escape, and one test of a line costs far less than one of each cell.
  let escaped = false;
  return (rows) => {
    const text = join(rows, escaped);
    if (escaped) return text;
    plainLine.lastIndex = 0;
    escaped = !rows.every(() => plainLine.test(text)) || plainLine.lastIndex < text.length;
    return escaped ? join(rows, true) : text;
  };
}

function jsonFormat(columns: readonly string[]): Format {
  const blank: Row = Object.fromEntries(columns.map((name) => [name, null]));
  function line(row: Row): string {
    const ordered = { ...blank };
    for (const name of columns) if (Object.hasOwn(row, name)) ordered[name] = row[name] ?? null;
    return `${JSON.stringify(ordered)}\n`;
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

/** Rows, or batches of them as they come, as the text of a file. A missing value is an empty cell, or null. */
export async function* formatRows(
  rows: Iterable<object> | AsyncIterable<readonly object[]>,
  { path = "", columns }: FormatOptions,
): AsyncGenerator<string> {
  const json = /\.(jsonl|ndjson)$/i.test(path);
  const format = json ? jsonFormat(columns) : tableFormat(columns, /\.csv$/i.test(path));
  // The header waits for the first rows, so that an input that fails at once writes nothing.
  let header = json ? "" : format([Object.fromEntries(columns.map((name) => [name, name]))]);
  for await (const batch of Symbol.asyncIterator in rows ? rows : batchesOf(rows)) {
    yield header + format(batch as Row[]);
    header = "";
  }
  if (header) yield header;
}
