// Tells the forms of a list of rows apart, and names a file that is none.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: magic numbers are made of them
import { count } from "../../util/text.js";
import { checkShape } from "./collector.js";
import type { FormatOptions, VectorFormat } from "./format.js";
import { BinaryRows, type RowFormat } from "./rows.js";
import { TextRows, VALUE } from "./text.js";
import type { Window } from "./window.js";

/** `embed` ends its header with this, which other readers skip as white space. */
export const KEYED_BY_TERM = " \t";

const HEAD = 1 << 14;
const SAMPLE_ROWS = 9;
const AS_TEXT = "Save the vectors as CSV, each line a word and its values";
const CONTROL = /[\0-\x08\x0e-\x1f]/;

/** Patterns on a file's first bytes, as Latin-1, and what to say of such a file. */
const IMPOSTORS: [RegExp, string][] = [
  [
    /^\s*<(?:!doctype html|html|head|body|script|!--|\?xml)/i,
    "an HTML page, not vectors; the download probably failed",
  ],
  [/^version https:\/\/git-lfs|^\/annex\/objects\//, "a Git LFS or annex pointer, not vectors. Fetch the file itself"],
  [
    /^\x80[\x02-\x05]|^ccopy_?reg|^\(dp\d/,
    "a Python pickle, as gensim's save() writes; export the vectors with save_word2vec_format",
  ],
  [/^PK(?:\x03\x04|\x05\x06)/, "a zip archive (as are .npz, .pt and .xlsx files). Unpack it, and name the vector file"],
  [/^.{257}ustar/s, "a tar archive. Unpack it, and name the vector file"],
  [/^BZh\d1AY|^\xfd7zXZ|^\x28\xb5\x2f\xfd|^7z\xbc\xaf|^Rar!\x1a/, "compressed, but not with gzip. Unpack it first"],
  [/^\x1f\x8b/, "gzipped twice. Unpack it first"],
  [/^\x89HDF/, `an HDF5 file. ${AS_TEXT}`],
  [/^PAR1\x15|^ARROW1/, `a Parquet or Arrow table. ${AS_TEXT}`],
  [/^SQLite format/, `an SQLite database, such as a Magnitude file. ${AS_TEXT}`],
  [/^GGUF|^.{4}\0{4}\{"|^\x08.\x12/s, "a neural model's weights. Name the model's folder, or hf:OWNER/MODEL"],
  [/^%PDF-/, "a PDF document, not vectors"],
  [/^\xff\xfe|^\xfe\xff|^(?:[ -~]\0){4}/, "UTF-16 text. Save it as UTF-8"],
];

/** How many values end a line, after at least one field for the word. */
function valuesIn(line: string): number {
  const fields = line.match(/[^ \t\r\n]+/g) ?? [""];
  const lastOfWord = fields.findLastIndex((field) => !VALUE.test(field));
  return fields.length - 1 - Math.max(0, lastOfWord);
}

/** Whether some bytes, as Latin-1, start with UTF-8 that has no control characters. */
function isPlain(text: string): boolean {
  const bytes = Uint8Array.from(text.slice(0, 4096), (character) => character.charCodeAt(0));
  const decoded = new TextDecoder().decode(bytes, { stream: text.length > bytes.length });
  return !CONTROL.test(decoded) && !decoded.includes("\ufffd");
}

/** Nothing flags a file as binary, so the first row is tried as text. A faulty text row is still text. */
function isText(rest: string, firstLine: string, dimensions: number): boolean {
  const afterWord = firstLine.replace(/^[^ \t]*/, "");
  if (valuesIn(firstLine) >= dimensions) return isPlain(afterWord);
  if (!isPlain(rest)) return false;
  return /^[ -~\t\r]*$/.test(afterWord) && (/[ \t][-+]?\d/.test(afterWord) || !afterWord.trim());
}

/** The width of a file with no header: the commonest among its first rows, since a word may end in a number. */
function dimensionsOf(window: Window, lines: string[]): number {
  const widths = lines.map(valuesIn);
  const votes = (width: number): number => (width ? widths.filter((other) => other === width).length : 0);
  const dimensions = widths.reduce((best, width) => (votes(width) > votes(best) ? width : best), 0);
  const refuse = (what: string): Error => window.error(`this is ${what}.`);
  if (2 * widths.filter(Boolean).length < lines.length) {
    if (!lines.some((line) => CONTROL.test(line)))
      throw refuse("not a vector file, in which each line is a word and its values");
    throw refuse("binary, but not word2vec, fastText or .npy. If it is GloVe's .bin, which has no words, use the .txt");
  }
  return dimensions;
}

function rowFormat(shape: Omit<RowFormat, "rowsIn">): RowFormat {
  const Cursor = shape.kind === "text" ? TextRows : BinaryRows;
  const format: RowFormat = { ...shape, rowsIn: (window) => new Cursor(window, format) };
  return format;
}

/** Leaves the window at the first row. */
export async function detectRows(window: Window, options: FormatOptions): Promise<VectorFormat | RowFormat> {
  await window.fill(HEAD + 1);
  let head = window.latin1(HEAD);
  const impostor = IMPOSTORS.find(([pattern]) => pattern.test(head.slice(0, 512)))?.[1];
  // A file may well start with the word "<html>".
  if (impostor && valuesIn(head.split("\n", 1)[0]) < 2) throw window.error(`this is ${impostor}.`);

  const header = /^([ \t\r\n]*)(\d+)[ \t]+(\d+)([ \t]*)(\r*\n|\r|$)/.exec(head);
  const skipped = header?.[0].length ?? 0;
  const isWhole = (): boolean => window.ended && head.length === window.length;
  while (!isWhole() && !/[^\r\n][\r\n]/.test(head.slice(skipped)) && !CONTROL.test(head)) {
    await window.extend("the first line");
    head = window.latin1(window.length);
  }
  const lineEnd = (header ? header[5] === "\r" : !head.includes("\n") && head.includes("\r")) ? "\r" : "\n";
  const rest = head.slice(skipped);
  const lines = rest.split(lineEnd);
  if (!isWhole() && lines.length > 1) lines.pop();
  const sample = lines.filter((line) => /[^ \t\r]/.test(line)).slice(0, SAMPLE_ROWS);
  const common = { lineEnd: lineEnd.charCodeAt(0), line: 0, keyedByTerm: header?.[4] === KEYED_BY_TERM };
  if (!header) {
    if (!sample.length) throw window.error("the file is empty.");
    const table =
      !CONTROL.test(sample[0]) && (await (await import("./table.js")).detectTable(window, lineEnd, options));
    if (table) return table;
    const dimensions = dimensionsOf(window, sample);
    checkShape(window.source.name, 1, dimensions);
    return rowFormat({ ...common, kind: "text", dimensions });
  }
  const [declared, dimensions] = [Number(header[2]), Number(header[3])];
  checkShape(window.source.name, declared, dimensions);
  window.start += skipped;
  if (sample.length && !isText(rest, sample[0], dimensions))
    return rowFormat({ ...common, kind: "binary", declared, dimensions });
  if (sample.length > 1 && sample.every((line) => valuesIn(line) > dimensions)) {
    const found = count(valuesIn(sample[0]), "value");
    throw window.error(
      `the header declares ${count(dimensions, "dimension")}, but the rows have ${found}. Mend the header.`,
    );
  }
  return rowFormat({ ...common, kind: "text", declared, dimensions, line: header[1].split(lineEnd).length });
}
