// NumPy's .npy: a matrix alone, so its words come from a second file, one to a line.
import { NpyType } from "../../generated/assembly/vectors/npy.js";
import { count, quote } from "../../util/text.js";
import { hashKey, type KeyFilter } from "../lookup/wanted.js";
import type { Vectors } from "../vectors.js";
import { checkShape, newMatrix, WordList } from "./collector.js";
import { decode, isBlank, type Window } from "./window.js";

/** The most values of a column that are read at once. */
const RUN = 1 << 15;
/** The bytes of a word list that tell its form. */
const HEAD = 1 << 14;

interface Header {
  height: number;
  dimensions: number;
  byColumn: boolean;
  bytesPerValue: number;
  bigEndian: boolean;
  type: number;
}

async function readHeader(window: Window): Promise<Header> {
  const incomplete = (): Error => window.truncated("the .npy header is incomplete");
  if (!(await window.fill(12))) throw incomplete();
  const view = window.view();
  const length = view.getUint8(6) === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  if (length > 1 << 17 || !(await window.fill(length))) throw incomplete();
  const text = window.latin1(length);
  window.start += length;
  const [, order, code] = /['"]descr['"]\s*:\s*['"]([<>|=]?)(\w+)['"]/.exec(text) ?? [];
  const byColumn = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(text)?.[1];
  const shape = /['"]shape['"]\s*:\s*\(([\d ,L]{0,100})\)/.exec(text)?.[1];
  if (code === "O") throw window.error("this .npy holds a Python pickle of objects. Save a plain array of floats.");
  if (!code || !byColumn || shape === undefined) throw window.error("the .npy header does not describe a plain array.");
  if (!Object.hasOwn(NpyType, code)) throw window.error(`the array's type is ${quote(code)}. Save it as float32.`);
  const sizes = shape.match(/\d+/g)?.map(Number) ?? [];
  if (sizes.length !== 2) throw window.error(`the array's shape is (${shape}). It must have one row for each word.`);
  const [height, dimensions] = sizes;
  checkShape(window.source.name, height, dimensions);
  if (!height) throw window.error("it holds no vectors.");
  const type = NpyType[code as keyof typeof NpyType];
  const bytesPerValue = Number(code[1]);
  return { height, dimensions, byColumn: byColumn === "True", bytesPerValue, bigEndian: order === ">", type };
}

/** Whether the lines are words with falling counts, as word2vec, GloVe and gensim save a vocabulary. */
function hasCounts(lines: string[]): boolean {
  const counts = lines.map((line) => Number(/^[^ \t]+[ \t](\d+)\s*$/.exec(line)?.[1]));
  return counts.length > 1 && counts.every((n, i) => n <= (counts[i - 1] ?? n));
}

/** Adds the wanted lines to the list, and returns their rows and the number of lines up to the last with a word. */
async function readWords(window: Window, wanted: KeyFilter | undefined, list: WordList): Promise<[number[], number]> {
  const { bytes } = window;
  const rows: number[] = [];
  let lines = 0;
  await window.skipByteOrderMark();
  await window.fill(HEAD);
  const head = window.latin1(HEAD);
  const lineEnd = head.includes("\r") && !head.includes("\n") ? "\r" : "\n";
  const counted = hasCounts(head.split(lineEnd).slice(0, -1));
  for (let row = 0; window.length || !window.ended; ) {
    let { start, end } = window;
    let at = start;
    while (at < end && bytes[at] !== lineEnd.charCodeAt(0)) at++;
    if (at === end && !window.ended) {
      await window.extend(`line ${row + 1}`);
      continue;
    }
    window.start = Math.min(at + 1, end);
    while (at > start && isBlank(bytes[at - 1])) at--;
    while (counted && at > start && !isBlank(bytes[--at]));
    while (at > start && isBlank(bytes[start])) start++;
    if (at > start) {
      lines = row + 1;
      if ((!wanted || wanted.has(hashKey(bytes, start, at), row)) && list.add(decode(bytes, start, at))) rows.push(row);
    }
    checkShape(window.source.name, ++row, 1);
  }
  return [rows, lines];
}

export async function readNpy(
  window: Window,
  wanted: KeyFilter | undefined,
  withWords: <T>(read: (words: Window) => Promise<T>) => Promise<T>,
): Promise<Vectors> {
  const { height, dimensions, byColumn, bytesPerValue, bigEndian, type } = await readHeader(window);
  const { offset, source } = window;
  const list = new WordList(source.name);
  const rows = await withWords(async (words) => {
    const [rows, lines] = await readWords(words, wanted, list);
    if (lines === height) return rows;
    const mismatch = `it has ${count(height, "row")}, but ${words.source.name} has ${count(lines, "line")}`;
    throw window.error(`${mismatch}. Give \`vectorWords\` a list with one word for each row, and no header.`);
  });

  const input = newMatrix(source.name, rows.length, dimensions);
  const { kernels, row: values } = window.space;
  const decodeValues = (length: number): void =>
    kernels.decodeNpy(values.byteOffset, window.start, length, type, bigEndian);
  const nonFinite = (word: number): Error =>
    window.error(`row ${rows[word] + 1}, word ${quote(list.words[word])}: non-finite value. Mend the row.`);
  const readColumns = (): Promise<void> => {
    const runs = Math.ceil(height / RUN);
    const firstRow = (i: number): number => (i % runs) * RUN;
    const start = (i: number): number => offset + (Math.floor(i / runs) * height + firstRow(i)) * bytesPerValue;
    const length = (i: number): number => Math.min(RUN, height - firstRow(i)) * bytesPerValue;
    let word = 0;
    return window.visit({ count: rows.length && runs * dimensions, start, length }, (i) => {
      if (!firstRow(i)) word = 0;
      decodeValues(length(i) / bytesPerValue);
      const [first, column] = [firstRow(i), Math.floor(i / runs)];
      for (; rows[word] < first + RUN; word++) {
        const value = values[rows[word] - first];
        if (!Number.isFinite(value)) throw nonFinite(word);
        input[word * dimensions + column] = value;
      }
    });
  };
  const readRows = (): Promise<void> => {
    const length = dimensions * bytesPerValue;
    return window.visit(
      { count: rows.length, start: (i) => offset + rows[i] * length, length: () => length },
      (word) => {
        decodeValues(dimensions);
        if (kernels.firstNonFinite(values.byteOffset, dimensions) >= 0) throw nonFinite(word);
        input.set(values.subarray(0, dimensions), word * dimensions);
      },
    );
  };
  await window.sized(offset + height * dimensions * bytesPerValue, byColumn ? readColumns : readRows);
  return list.toVectors({ input, dimensions }, window.run);
}
