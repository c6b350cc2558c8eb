// The table of pair formats: how each is recognised, and which reader it loads.
import { Run } from "../engine/run.js";
import { type OpenSource, openSource, type Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { rolesByChoice } from "./formats/columns.js";
import { rolesByName } from "./formats/headers.js";
import { isOwnHeader, textRows } from "./formats/table.js";
import { GRAPH_FORMATS } from "./graph-formats.js";
import type { FileStart, PairFormat, ReaderOptions, ReadOptions } from "./options.js";
import { lookAhead } from "./text.js";

/** How much of a file decides its format and its separator. */
const SAMPLE_LINES = 200;
const SAMPLE_BYTES = 1 << 20;
const VECTORS = "a file of vectors. Give it with `vectors`";

/** A kind of file that is taken for pairs by mistake, and what to tell the user. */
function refused(matches: PairFormat["matches"], what: string): PairFormat {
  const refuse = ({ name }: OpenSource): never => {
    throw new RelvecError(`${name} is not a file of pairs that relvec reads: it is ${what}.`);
  };
  return { matches, rows: async () => refuse };
}
const binary = (pattern: RegExp, what: string) => refused(({ magic }) => pattern.test(magic), what);
const text = (pattern: RegExp, what: string) => refused((start) => pattern.test(start.text), what);

/** Whether the first line is a whole object, or a whole array with more below it. */
function isJsonLines({ lines }: FileStart): boolean {
  const [first = "", second = ""] = lines.map((line) => line.trim()).filter(Boolean);
  const balanced = first.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?/g, "");
  if (balanced.split(/[[{]/).length !== balanced.split(/[\]}]/).length) return false;
  return /^\{\s*".*\}$/s.test(first) || (/^\[\s*["\d].*\]$/s.test(first) && second.startsWith("["));
}

export const TEXT_TABLE: PairFormat = { matches: () => true, rows: async () => textRows };

/** The first that matches is taken. */
const FORMATS: PairFormat[] = [
  {
    extension: /\.xlsx(\.gz)?$/i,
    matches: ({ magic }) => magic.startsWith("PK\x03\x04"),
    rows: async () => (await import("./formats/xlsx.js")).sheetRows,
  },
  {
    extension: /\.parquet(\.gz)?$/i,
    matches: ({ magic }) => /^PAR[1E]\p{Cc}/u.test(magic),
    records: async () => (await import("./formats/parquet.js")).parquetRecords,
  },
  binary(
    /^\xd0\xcf.\xe0/,
    "an old Excel file, or one with a password. Save it as .xlsx or CSV UTF-8, with no password",
  ),
  binary(/^ARROW1|^\xff{4}/, "an Arrow or Feather file. Save it as Parquet, CSV or JSON Lines"),
  binary(/^SQLite f/, "an SQLite database. Export the table as CSV"),
  binary(/^RD[XA]\d\n|^X\n\0\0\0/, "an R data file. Save the table with write.csv"),
  binary(/^\x80\p{Cc}/u, "a Python pickle. Export it as CSV, TSV or JSON Lines"),
  binary(/^BZh\d1AY|^\xfd7zXZ|^\x28\xb5\x2f\xfd|^7z\xbc\xaf/, "compressed, but not with gzip. Unpack it first"),
  binary(/^\xba.O\/|^\x93NUMPY/, VECTORS),
  binary(/^\x89relvec/, "a relvec model. Give the model first, then the pairs"),
  binary(/^%PDF-/, "a PDF. Give the table as CSV, TSV or xlsx"),
  refused(({ name, magic }) => /\.bin(\.gz)?$/i.test(name) && /^\d+ \d*(\n|$)/.test(magic), VECTORS),
  text(/^<(!doctype html|(html|table)[\s>])/i, "a web page. Give the address of the raw file, or download it"),
  text(/^version https:\/\/git-lfs/, "a Git LFS pointer. Fetch the file with `git lfs pull`"),
  text(/^```/, "Markdown. Remove the lines with ```"),
  text(/^\S+( -?\d\S*){10}|^\d+ \d+\s+\S+( -?\d\S*){3}/, VECTORS),
  text(
    /^((strict )?(di)?graph\b[^\n,\t]*\{|graph\s+\[|\*vertices\s+\d)/i,
    "a graph in DOT, GML or Pajek. Export its edges as CSV or JSON",
  ),
  text(/^(---\s*\n)?(\w+:\s*\n)?\s*- \w+: .*\n +\w+: /, "YAML. Convert it to JSON"),
  text(/^\[?\s*\{\s*'\w+':/, "Python's print of a dict. Write it with json.dump"),
  ...GRAPH_FORMATS,
  text(/^(<\?xml[^>]*>\s*)?<(graphml|gexf)/, "a graph in GraphML or GEXF. Export its edges as CSV or JSON"),
  text(/^<\?xml/, "XML, but not RDF/XML. Save a table as .xlsx or CSV UTF-8"),
  {
    extension: /\.(jsonl|ndjson)(\.gz)?$/i,
    matches: isJsonLines,
    records: async () => (await import("./formats/json.js")).lineRecords,
  },
  {
    extension: /\.json(\.gz)?$/i,
    matches: ({ text, first }) =>
      /^\[?\s*\{\s*("|$)|^\[(\s*\[\s*"|$)/.test(first) ||
      /^(\{\s*("|\}\s*$|$)|\[\s*([{"]|\[\s*["\d[-]|\]?\s*$))/.test(text),
    records: async () => (await import("./formats/json.js")).documentRecords,
  },
  {
    matches: ({ first, lines }) => /^: \S/.test(first) && lines.some((line) => /^[^:]\S*(\s+\S+){3}\s*$/.test(line)),
    pairs: async () => (await import("./formats/analogies.js")).analogyPairs,
  },
  {
    matches: ({ first }) => /^\d+\s.*<e[12]>/.test(first),
    pairs: async () => (await import("./formats/semeval.js")).semevalPairs,
  },
];

/** Reads the start of a source. Returns it, and the source as if it were still unread. */
async function readStart(source: OpenSource, oneLine: boolean, hasColumns: boolean): Promise<[FileStart, OpenSource]> {
  const magic = String.fromCharCode(...(await source.peek(oneLine ? 1 : 8)));
  const decoder = new TextDecoder();
  let [sample, size, ended] = ["", 0, true];
  const split = () => sample.split(/\r*\n|\r/, SAMPLE_LINES + 1);
  const [, chunks] = await lookAhead(source.chunks, (chunk) => {
    sample += decoder.decode(chunk.subarray(0, SAMPLE_BYTES - size), { stream: true });
    size += chunk.length;
    // Where the first line says all, a program that feeds a pipe gets its answers without having to send more.
    const known = oneLine
      ? /\S.*[\r\n]/.test(sample)
      : /^\{".*\}\s*\n/.test(sample) || isOwnHeader(/^.*\r?\n/.exec(sample)?.[0] ?? "");
    ended = !known && size < SAMPLE_BYTES && split().length <= SAMPLE_LINES;
    return !ended;
  });
  const lines = split().map((line) => line.replace(/^\ufeff+/, ""));
  if (!ended && lines.length > 1) lines.pop();
  const first = lines.map((line) => line.slice(0, 1 << 12).trim()).find((line) => line && !/^(#|\/\/)/.test(line));
  const start = { name: source.name, hasColumns, magic, text: sample.trimStart(), lines, first: first ?? "" };
  return [start, { ...source, chunks }];
}

export interface FoundFile {
  format: PairFormat;
  source: OpenSource;
  start: FileStart;
}

/** The content tells the format, except in a part of a split table, whose first row may look like anything. */
async function findFormat(opened: OpenSource, { header = true, columns }: ReadOptions): Promise<FoundFile> {
  const isPart = !header && !FORMATS.some(({ extension }) => extension?.test(opened.name));
  const [start, source] = await readStart(opened, isPart, Boolean(columns));
  const format = isPart ? undefined : FORMATS.find(({ matches }) => matches(start));
  return { format: format ?? TEXT_TABLE, start, source };
}

/** Opens a source, and yields what `read` makes of it, with progress and room for cancellation in between. */
export async function* readSource<T>(
  source: Source,
  options: ReadOptions,
  read: (file: FoundFile, options: ReaderOptions) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const run = new Run(options);
  run.stage("read");
  run.towards(1);
  const listed = typeof options.columns === "string" ? options.columns.split(",") : options.columns;
  const columns = listed?.map((name) => name.trim());
  const isHeader = (row: string[]) => Boolean((columns && rolesByChoice(row, columns)) ?? rolesByName(row));
  const opened = await openSource(source, options.signal);
  try {
    const resolved = { ...options, name: opened.name, columns, isHeader, warn: run.warn.bind(run) };
    for await (const item of read(await findFormat(opened, options), resolved)) {
      yield item;
      await run.poll(opened.fraction());
    }
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new RelvecError(`${opened.name} has a value that is too large or too deeply nested to read.`, { cause });
  } finally {
    await opened.close();
  }
}
