// fastText's .bin: a header, a dictionary, the input matrix of words and n-gram buckets, and the output matrix.
import { count } from "../../util/text.js";
import { hashKey, type KeyFilter } from "../lookup/wanted.js";
import type { Vectors } from "../vectors.js";
import { openMean } from "../workspace.js";
import { checkShape, newMatrix, WordList } from "./collector.js";
import type { FormatOptions } from "./format.js";
import { NON_FINITE } from "./rows.js";
import { decode, type Window } from "./window.js";

const HEADER_BYTES = 92;
/** After a word's NUL: its count and its type. */
const ENTRY_TAIL = 9;
/** The flag that says "quantised", and the rows and columns. */
const MATRIX_HEADER_BYTES = 17;
const SUPERVISED = 3;
const HIERARCHICAL_SOFTMAX = 1;
const LONGEST_NGRAM = 32;
const LONGEST_WORD = 1024;

interface Header {
  dimensions: number;
  buckets: number;
  shortest: number;
  longest: number;
  entries: number;
  words: number;
  hasContext: boolean;
}

const quantised = (window: Window): Error =>
  window.error("a quantised fastText model (.ftz) is unsupported; use the .bin or .vec file.");

async function readHeader(window: Window): Promise<Header> {
  if (!(await window.fill(HEADER_BYTES))) throw window.truncated("the fastText header is incomplete");
  const view = window.view();
  const field = (at: number): number => view.getInt32(at, true);
  const [version, dimensions, loss, model, buckets] = [4, 8, 32, 36, 40].map(field);
  const [shortest, longest, entries, words] = [44, 48, 64, 68].map(field);
  if (version < 11 || version > 12) throw window.error(`this is fastText format ${version}; 11 and 12 can be read.`);
  // Only quantising prunes a dictionary.
  if (view.getBigInt64(84, true) >= 0) throw quantised(window);
  checkShape(window.source.name, entries, dimensions);
  checkShape(window.source.name, buckets, dimensions);
  if (words < 1 || words > entries || longest > LONGEST_NGRAM) throw window.error("the fastText header is damaged.");
  window.start += HEADER_BYTES;
  const hasNgrams = buckets > 0 && !(version === 11 && model === SUPERVISED);
  // The output rows of a classifier are labels, and those of a hierarchical softmax are the nodes of a tree.
  const hasContext = model !== SUPERVISED && loss !== HIERARCHICAL_SOFTMAX;
  return { dimensions, buckets, shortest, longest: hasNgrams ? longest : 0, entries, words, hasContext };
}

/** Adds the wanted words to the list, and returns their rows. */
async function readDictionary(
  window: Window,
  header: Header,
  filter: KeyFilter | undefined,
  list: WordList,
): Promise<number[]> {
  const { bytes } = window;
  const rows: number[] = [];
  for (let row = 0; row < header.entries; ) {
    const { start, end } = window;
    let at = start;
    while (at < end && bytes[at]) at++;
    if (at + 1 + ENTRY_TAIL > end) {
      if (window.ended) throw window.truncated(`${count(header.entries, "word")} declared, ${count(row)} complete`);
      await window.extend(`word ${row + 1}`);
      continue;
    }
    const kept = row < header.words && (!filter || filter.has(hashKey(bytes, start, at), row));
    if (kept && list.add(decode(bytes, start, at))) rows.push(row);
    window.start = at + 1 + ENTRY_TAIL;
    row++;
  }
  return rows;
}

/** The input rows of the n-grams of `<word>`, which are counted in code points and hashed as signed bytes. */
function ngramRows(word: string, { shortest, longest, buckets, words }: Header): number[] {
  if (word === "</s>" || word.length > LONGEST_WORD) return [];
  const bytes = new Int8Array(new TextEncoder().encode(`<${word}>`));
  const continues = (at: number): boolean => (bytes[at] & 0xc0) === 0x80;
  const rows: number[] = [];
  for (let start = 0; start < bytes.length; start++) {
    if (continues(start)) continue;
    let hash = 2166136261;
    for (let at = start, length = 1; at < bytes.length && length <= longest; length++) {
      do hash = Math.imul(hash ^ bytes[at++], 16777619);
      while (continues(at));
      const isBracket = length === 1 && (start === 0 || at === bytes.length);
      if (length >= shortest && !isBracket) rows.push(words + ((hash >>> 0) % buckets));
    }
  }
  return rows;
}

/** Checks the header of the matrix at `offset`, and returns a function that reads all rows, or some in ascending order. */
async function openMatrix(
  window: Window,
  offset: number,
  height: number,
  dimensions: number,
): Promise<(rows?: number[]) => Promise<Float32Array>> {
  await window.visit({ count: 1, start: () => offset, length: () => MATRIX_HEADER_BYTES }, () => {
    if ([height, dimensions].some((size, i) => window.view().getBigInt64(1 + 8 * i, true) !== BigInt(size))) {
      throw window.error("a matrix does not have the size that the fastText header gives. The file is damaged.");
    }
  });
  const { row, kernels } = window.space;
  const values = row.subarray(0, dimensions);
  const length = values.byteLength;
  return async (rows) => {
    const count = rows?.length ?? height;
    const matrix = newMatrix(window.source.name, count, dimensions);
    const start = (i: number): number => offset + MATRIX_HEADER_BYTES + (rows?.[i] ?? i) * length;
    await window.visit({ count, start, length: () => length }, (i) => {
      window.bytes.copyWithin(row.byteOffset, window.start, window.start + length);
      if (kernels.firstNonFinite(row.byteOffset, dimensions) >= 0) {
        throw window.error(`row ${(rows?.[i] ?? i) + 1} has a non-finite value. ${NON_FINITE}`);
      }
      matrix.set(values, i * dimensions);
    });
    return matrix;
  };
}

export async function readFastText(window: Window, options: FormatOptions): Promise<Vectors> {
  const { filter } = options;
  const { source, run } = window;
  const header = await readHeader(window);
  const { dimensions, words, hasContext } = header;
  const list = new WordList(source.name);
  const wordRows = await readDictionary(window, header, filter, list);
  if ((await window.fill(1)) && window.bytes[window.start]) throw quantised(window);

  const height = words + header.buckets;
  const inputAt = window.offset;
  const outputAt = inputAt + MATRIX_HEADER_BYTES + 4 * height * dimensions;
  const size = outputAt + MATRIX_HEADER_BYTES + (hasContext ? 4 * words * dimensions : 0);
  /** Where each input row is in `parts`, unless all are read. */
  const slots = new Map<number, number>();
  const [parts, context] = await window.sized(size, async () => {
    const readInput = await openMatrix(window, inputAt, height, dimensions);
    if (filter) {
      for (const row of wordRows) slots.set(row, 0);
      for (const [i, word] of [...list.words, ...filter.guesses].entries()) {
        for (const row of ngramRows(word, header)) slots.set(row, 0);
        if (i % 1024 === 1023) await run.poll();
      }
    }
    const rows = [...Uint32Array.from(slots.keys()).sort()];
    for (const [slot, row] of rows.entries()) slots.set(row, slot);
    const parts = await readInput(filter && rows);
    if (!options.context || !hasContext) return [parts];
    return [parts, await (await openMatrix(window, outputAt, words, dimensions))(wordRows)];
  });

  const mean = await openMean();
  const part = (slot: number): Float32Array => parts.subarray(slot * dimensions, (slot + 1) * dimensions);
  const meanOf = (rows: number[]): Float32Array => mean(rows.map((row) => part(slots.get(row) ?? row)));
  const input = newMatrix(source.name, wordRows.length, dimensions);
  for (let i = 0; i < wordRows.length; i++) {
    input.set(meanOf([wordRows[i], ...ngramRows(list.words[i], header)]), i * dimensions);
    if (i % 256 === 255) await run.poll();
  }
  const subwords = (word: string): Float32Array | undefined => {
    const rows = filter && !filter.guesses.has(word) ? [] : ngramRows(word, header);
    return rows.length ? meanOf(rows).slice() : undefined;
  };
  return list.toVectors({ input, context, dimensions, subwords }, run);
}
