// Vectors in a table, as pandas, R, NumPy's savetxt and the TensorBoard projector write them.
import { count, quote } from "../../util/text.js";
import { hashKey, hashText } from "../lookup/wanted.js";
import type { Vectors } from "../vectors.js";
import { checkShape, newMatrix } from "./collector.js";
import { type Columns, findColumns } from "./columns.js";
import type { FormatOptions, VectorFormat } from "./format.js";
import { type RowFormat, scanRows } from "./rows.js";
import { TextRows } from "./text.js";
import { decode, isBlank, type Window } from "./window.js";
import { readMatrixWords } from "./word-list.js";

const SAMPLE = { records: 13, bytes: 1 << 18 };
const [TAB, SPACE, QUOTE, COMMA, SEMICOLON, POINT, PARENTHESIS] = [...'\t ",;.('].map((text) => text.charCodeAt(0));
const TOTAL = /^(?:(?:Grand )?Totals?|(?:GRAND )?TOTALS?|Grand total):?$/;
const SAVETXT_HEADER = /^(?:#(?![\s,;]-?\d*\.\d).*\r?\n)+(?= *-?\d*\.\d+(?:e[-+]\d+)?[\s,;])/;
/** Excel's `sep=`, and rows with at most one cell that is not a word with its values, above a row of several. */
const TITLE_ROWS =
  /^(?:(?:sep=.|(?!.*\d(?:\.\d| -?\d))(?:"[^"\n]*"|[^\t;,"\r\n]*)[\t;,]*)\r?\n){1,8}(?=.*[\t;,][^\t;,\r\n])/;
const LIST_MARKS = /* @__PURE__ */ new Set([..."[]{}(),;"].map((text) => text.charCodeAt(0)));

/** Splits records where they lie, so that rows that are not needed cost no strings. */
class Cells {
  /** Cell i lies after bounds[i] and before bounds[i + 1]. */
  readonly bounds: number[] = [];
  /** How many there are, without blank ones at the end. */
  length = 0;
  /** The line ends within quotes. */
  breaks = 0;
  private start = 0;
  private end = 0;

  constructor(
    private readonly bytes: Uint8Array,
    readonly delimiter: number,
    private readonly lineEnd: number,
    readonly quoted: boolean,
  ) {}

  /** Returns where the record ends: at its line end, or at `end`. It stops sooner after `most` cells. */
  split(start: number, end: number, most = Infinity): number {
    const { bytes, bounds, delimiter, lineEnd, quoted } = this;
    let at = start;
    let cells = 0;
    this.breaks = 0;
    bounds[0] = start - 1;
    for (; ; at++) {
      for (; quoted && at < end && bytes[at] === QUOTE; at++) {
        while (++at < end && bytes[at] !== QUOTE) if (bytes[at] === lineEnd) this.breaks++;
      }
      while (at < end && bytes[at] !== delimiter && bytes[at] !== lineEnd) at++;
      bounds[++cells] = Math.min(at, end);
      if (at >= end || bytes[at] === lineEnd || cells === most) break;
    }
    for (this.length = cells; this.length && this.isEmpty(this.length - 1); ) this.length--;
    return bounds[cells];
  }

  text(cell: number): string {
    const inQuotes = this.locate(cell);
    const text = decode(this.bytes, this.start, this.end);
    return inQuotes ? text.replaceAll('""', '"') : text;
  }

  hash(cell: number): number {
    return this.locate(cell) ? hashText(this.text(cell)) : hashKey(this.bytes, this.start, this.end);
  }

  private isEmpty(cell: number): boolean {
    this.locate(cell);
    return this.start === this.end;
  }

  /** Puts `start` and `end` around a cell's content, within any blanks and quotes, and says whether it has quotes. */
  private locate(cell: number): boolean {
    const { bytes, bounds } = this;
    let start = bounds[cell] + 1;
    let end = bounds[cell + 1];
    while (start < end && isBlank(bytes[start])) start++;
    while (start < end && isBlank(bytes[end - 1])) end--;
    const inQuotes = this.quoted && end - start > 1 && bytes[start] === QUOTE && bytes[end - 1] === QUOTE;
    this.start = inQuotes ? start + 1 : start;
    this.end = inQuotes ? end - 1 : end;
    return inQuotes;
  }
}

const adviceFor = (isLast: boolean): string => (isLast ? "The file looks truncated" : "Mend or remove the line");

class TableRows extends TextRows {
  private breaks = 0;
  /** Where the current record starts, if it has been split only up to its word. */
  private skimmedFrom = 0;

  constructor(
    window: Window,
    format: RowFormat,
    private readonly cells: Cells,
    private readonly columns: Columns & { width: number },
  ) {
    super(window, format);
  }

  override next(last: boolean): boolean {
    const { window, cells } = this;
    while (window.start < window.end) {
      const skimmed = this.skim();
      const stop = skimmed || cells.split(window.start, window.end);
      if (stop === window.end && !last) break;
      const isTotal = this.isLastAndTotal(stop);
      if (isTotal && !last) break;
      this.skimmedFrom = skimmed && window.start;
      window.start = Math.min(stop + 1, window.end);
      this.line += 1 + this.breaks;
      this.breaks = cells.breaks;
      if (!cells.length) continue;
      // A window that has not ended holds one row, which was found earlier.
      if (isTotal && window.ended) {
        const row = `${this.place()}, ${quote(cells.text(0))}`;
        window.run.warn(`${window.source.name}: left out ${row}, as a row of totals. If it is a word, move it up.`);
        continue;
      }
      if (!skimmed) this.checkWidth(stop === window.end);
      return true;
    }
    return false;
  }

  /** Whether the record that ends at `stop` is named as a spreadsheet names its sums, and only blank cells follow. */
  private isLastAndTotal(stop: number): boolean {
    const { window, cells } = this;
    const { bytes, end } = window;
    while (stop < end && (isBlank(bytes[stop]) || bytes[stop] === cells.delimiter)) stop++;
    return stop === end && TOTAL.test(cells.text(0));
  }

  /** Where only numbers follow the word, a kernel finds the line's end, and they are split only if they are needed. */
  private skim(): number {
    const { window, cells, columns } = this;
    const { bytes, end } = window;
    if (columns.key !== columns.first - 1 || columns.key < 0 || columns.list || columns.width > columns.last + 1)
      return 0;
    const afterWord = cells.split(window.start, end, columns.first);
    if (afterWord === end || cells.length < columns.first) return 0;
    bytes[end] = this.layout.lineEnd;
    const stop = window.space.kernels.scanLine(this.row.byteOffset, afterWord, this.layout.lineEnd);
    return stop > afterWord && stop < end ? stop : 0;
  }

  private checkWidth(isLast: boolean): void {
    const { key, last, width } = this.columns;
    const { length } = this.cells;
    if (length > Math.max(key, last) && length <= width) return;
    throw this.error(`expected ${count(width, "field")}, found ${length}. ${adviceFor(isLast)}.`);
  }

  override word(): string {
    const { key } = this.columns;
    return key >= 0 && key < this.cells.length ? this.cells.text(key) : "";
  }

  override hash(): number {
    return this.cells.hash(this.columns.key);
  }

  /** Blanks all that stands between the numbers, which leaves what the kernels read. */
  override values(): Float32Array {
    if (this.skimmedFrom) {
      this.cells.split(this.skimmedFrom, this.window.end);
      this.checkWidth(false);
    }
    const { bytes } = this.window;
    const { bounds, delimiter } = this.cells;
    const { first, last, list, dimensions, order } = this.columns;
    const [start, end] = [bounds[first] + 1, bounds[last + 1]];
    const isOpen = list && /^\w*[[({].*[^\])}]$/s.test(this.cells.text(first).replace(/^"/, ""));
    if (isOpen) throw this.error("the list has no end. The file looks truncated.");
    for (let at = start; at < end; at++) {
      const byte = bytes[at];
      if (list && byte === PARENTHESIS) for (let i = at - 1; i >= start && bytes[i] !== SPACE; i--) bytes[i] = SPACE;
      if (byte === delimiter || byte <= QUOTE || (list && LIST_MARKS.has(byte))) bytes[at] = SPACE;
      else if (byte === COMMA && delimiter === SEMICOLON) bytes[at] = POINT;
    }
    bytes[end] = TAB;
    const found = this.countFields(start, TAB);
    if (found === dimensions) {
      const values = this.parse(start);
      return order ? Float32Array.from(order, (place) => values[place]) : values;
    }
    const advice = adviceFor(this.window.ended && end === this.window.end);
    throw this.error(`expected ${count(dimensions, "value")}, found ${found}. ${advice}.`);
  }
}

/** The first whole records, and where the second starts. */
function sampleOf(window: Window, cells: Cells): { records: string[][]; second: number } {
  const records: string[][] = [];
  let second = 0;
  for (let at = window.start; at < window.end && records.length < SAMPLE.records; at++) {
    at = cells.split(at, window.end);
    if (at === window.end && !window.ended) break;
    if (records.length > 1 && TOTAL.test(cells.text(0))) continue;
    if (cells.length) records.push(Array.from({ length: cells.length }, (_, i) => cells.text(i)));
    if (records.length) second ||= Math.min(at + 1, window.end);
  }
  return { records, second };
}

async function readMatrix(rows: TableRows, options: FormatOptions): Promise<Vectors> {
  const { window, layout } = rows;
  const { dimensions } = layout;
  const words = await readMatrixWords(window, options);
  const input = newMatrix(window.source.name, words.rows.length, dimensions);
  let [kept, height] = [0, 0];
  await scanRows(rows, false, (row) => {
    height++;
    if (words.rows[kept] === row) input.set(rows.values(), kept++ * dimensions);
  });
  words.checkHeight(height);
  return words.list.toVectors({ input, dimensions }, window.run);
}

/** If the file is a table, it leaves the window at the first row. Words and values between spaces alone are none. */
export async function detectTable(
  window: Window,
  lineEnd: string,
  options: FormatOptions,
): Promise<VectorFormat | RowFormat | undefined> {
  await window.fill(SAMPLE.bytes);
  const start = window.latin1(1 << 14);
  const comments = (SAVETXT_HEADER.exec(start) ?? TITLE_ROWS.exec(start))?.[0] ?? "";
  const origin = window.start;
  window.start += comments.length;
  const top = window
    .latin1(1 << 14)
    .trimStart()
    .split(lineEnd, 1)[0];
  // Between spaces, only R's header and pandas' tell a table from words with their values.
  const delimiters = [TAB, SEMICOLON, COMMA, ...(/^"[^"]*" "|^(?:\S+ )?0 1 2\b/.test(top) ? [SPACE] : [])];
  for (const delimiter of delimiters) {
    // Between tabs a quotation mark may be a word, unless the file comes from a program that also writes a header.
    for (const quoted of delimiter === TAB ? [true, false] : [true]) {
      const cells = new Cells(window.bytes, delimiter, lineEnd.charCodeAt(0), quoted);
      const { records, second } = sampleOf(window, cells);
      const accept = ({ hasHeader, list, dimensions }: Omit<Columns, "key">): boolean => {
        if (delimiter === SPACE) return hasHeader && !list;
        if (!top.includes(String.fromCharCode(delimiter)))
          return delimiter === TAB && !quoted && !/[,;]/.test(top) && list;
        if (delimiter === TAB) return !quoted || hasHeader || /\t"[-[\d]/.test(top);
        return dimensions > 1 && !/^\S+( -?\d+,\d+)+\s*$/.test(top);
      };
      const columns = records.length ? findColumns(records, accept, window, options) : undefined;
      if (!columns) continue;
      const { dimensions, hasHeader, key, last } = columns;
      checkShape(window.source.name, 1, dimensions);
      if (hasHeader) window.start = second;
      const width = Math.max(last + 1, key + 1, hasHeader ? records[0].length : 0);
      const format: RowFormat = {
        kind: "text",
        dimensions,
        lineEnd: lineEnd.charCodeAt(0),
        line: decode(window.bytes, origin, window.start).split(lineEnd).length - 1,
        keyedByTerm: false,
        rowsIn: (window) => {
          const cells = new Cells(window.bytes, delimiter, format.lineEnd, quoted);
          const spare = records.every(({ length }) => length > width) ? records[0].length : width;
          return new TableRows(window, format, cells, { ...columns, width: spare });
        },
      };
      return key >= 0 ? format : { read: (window, options) => readMatrix(format.rowsIn(window) as TableRows, options) };
    }
  }
  window.start = origin;
}
