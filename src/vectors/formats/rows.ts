// What word2vec's binary format and the text formats share: each row is a word and then its values.
import { count, quote } from "../../util/text.js";
import { hashKey } from "../lookup/wanted.js";
import type { Vectors } from "../vectors.js";
import { checkShape, newMatrix, WordList } from "./collector.js";
import type { FormatOptions } from "./format.js";
import { decode, type Window } from "./window.js";

export interface RowFormat {
  kind: "text" | "binary";
  dimensions: number;
  /** The header's count of rows, if there is a header. */
  declared?: number;
  lineEnd: number;
  /** Lines before the first row. */
  line: number;
  keyedByTerm: boolean;
  rowsIn(window: Window): Rows;
}

export const NON_FINITE = "Training probably diverged: train again with a lower rate, or remove the row.";
const OUT_OF_STEP =
  "The header's dimensions may be wrong, or an earlier word may hold a space, which the binary format cannot store.";

/** A cursor on the rows in a window. */
export abstract class Rows {
  /** The current line of a text file, or row of a binary one. */
  line: number;
  protected wordStart = 0;
  protected wordEnd = 0;
  protected readonly row: Float32Array;

  constructor(
    readonly window: Window,
    readonly layout: RowFormat,
  ) {
    this.line = layout.line;
    this.row = window.space.row.subarray(0, layout.dimensions);
  }

  /** Moves past the next row, if the window holds all of it. After `last`, no more bytes will come. */
  abstract next(last: boolean): boolean;

  /** The current row's values. The next call overwrites them. */
  abstract values(): Float32Array;

  hash(): number {
    return hashKey(this.window.bytes, this.wordStart, this.wordEnd);
  }

  word(): string {
    const word = decode(this.window.bytes, this.wordStart, this.wordEnd);
    return this.layout.keyedByTerm ? word.replaceAll("\u00a0", " ") : word;
  }

  place(line: number = this.line): string {
    return `${this.layout.kind === "text" ? "line" : "row"} ${line}`;
  }

  protected error(problem: string): Error {
    const word = this.word();
    return this.window.error(`${this.place()}${word && `, word ${quote(word)}`}: ${problem}`);
  }
}

export class BinaryRows extends Rows {
  next(): boolean {
    const { window } = this;
    const { bytes, end } = window;
    // word2vec.c ends each row with a line feed, and gensim does not.
    while (window.start < end && bytes[window.start] === 0x0a) window.start++;
    let at = window.start;
    let lowest = 0x20;
    for (; at < end && bytes[at] !== 0x20; at++) lowest = Math.min(lowest, bytes[at]);
    const rowEnd = at + 1 + 4 * this.layout.dimensions;
    if (rowEnd > end) return false;
    this.wordStart = window.start;
    this.wordEnd = at;
    this.line++;
    window.start = rowEnd;
    if (lowest === 0) throw this.error(`this is no word. ${OUT_OF_STEP}`);
    return true;
  }

  values(): Float32Array {
    const { row, wordEnd } = this;
    const { bytes, space } = this.window;
    bytes.copyWithin(row.byteOffset, wordEnd + 1, wordEnd + 1 + row.byteLength);
    const bad = space.kernels.firstNonFinite(row.byteOffset, row.length);
    if (bad >= 0) throw this.error(`non-finite value ${row[bad]}. ${NON_FINITE}`);
    return row;
  }
}

/** Visits every row, and then checks their number against the header. */
export async function scanRows(
  rows: Rows,
  ignoreCount: boolean | undefined,
  visit: (row: number) => void,
): Promise<void> {
  const { window, layout } = rows;
  let found = 0;
  // V8 optimises a short function sooner than a loop in an async one.
  const scanWindow = (): void => {
    while (rows.next(window.ended)) visit(found++);
  };
  for (scanWindow(); !window.ended; scanWindow()) {
    checkShape(window.source.name, found, layout.dimensions);
    await window.extend(rows.place(rows.line + 1));
  }
  const { declared = found } = layout;
  const unread = /[^ \r\n]/.test(window.latin1(window.length));
  if (unread && found >= declared) throw window.error(`stray bytes follow the last complete row. ${OUT_OF_STEP}`);
  if (unread && !ignoreCount) throw window.truncated(`${count(declared, "word")} declared, ${count(found)} complete`);
  const mismatch = `the header declares ${count(declared, "word")} but ${count(found)} ${found === 1 ? "was" : "were"} found`;
  if (found < declared && !ignoreCount) {
    throw window.error(
      `${mismatch}, so the file looks truncated. Download it again or, if it was cut on purpose, pass \`ignoreCount\`.`,
    );
  }
  if (!found) throw window.error("it holds no vectors.");
  // GloVe adds a row, <unk>, that its header does not count.
  if (found > declared + 1 && !ignoreCount) window.run.warn(`${window.source.name}: ${mismatch}; all were read.`);
}

/** The words and values of the rows that are kept. */
export class RowCollector {
  private readonly list: WordList;
  private matrix: Float32Array;

  constructor(
    private readonly rows: Rows,
    expected: number,
  ) {
    this.list = new WordList(rows.window.source.name);
    this.matrix = this.newMatrix(expected);
  }

  keep(): void {
    const at = this.list.words.length * this.rows.layout.dimensions;
    if (!this.list.add(this.rows.word())) return;
    if (at === this.matrix.length) {
      const full = this.matrix;
      this.matrix = this.newMatrix(Math.ceil(1.5 * this.list.words.length) + 64);
      this.matrix.set(full);
    }
    this.matrix.set(this.rows.values(), at);
  }

  toVectors(): Vectors {
    const { dimensions, keyedByTerm } = this.rows.layout;
    const input = this.matrix.subarray(0, this.list.words.length * dimensions);
    return this.list.toVectors({ input, dimensions, keyedByTerm }, this.rows.window.run);
  }

  private newMatrix(rows: number): Float32Array {
    return newMatrix(this.rows.window.source.name, rows, this.rows.layout.dimensions);
  }
}

export async function readRows(rows: Rows, { filter, ignoreCount }: FormatOptions): Promise<Vectors> {
  const { declared = 0, dimensions, kind } = rows.layout;
  // The header is believed only as far as the file's size bears it out, or else up to 1 GiB.
  const { size = 2 ** 30 } = rows.window.source;
  const room = Math.ceil(size / (dimensions * (kind === "text" ? 2 : 4)));
  const collector = new RowCollector(rows, Math.min(declared, room, filter ? filter.first + filter.hashes.size : room));
  await scanRows(rows, ignoreCount, (row) => {
    if (!filter || filter.has(rows.hash(), row)) collector.keep();
  });
  return collector.toVectors();
}
