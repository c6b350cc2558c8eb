// Which pairs stand for the rest, and in which order they are compared.
import type { Run } from "../../engine/run.js";
import { RelvecError } from "../../platform/errors.js";
import { range, type TermPairs, type TermVectors } from "./points.js";

/** For each row, the first that is equal to it in every one of the matrices [· × width]. */
export async function firstEqualRows(matrices: Int32Array[], width: number, run: Run): Promise<Int32Array> {
  const firsts = new Int32Array(matrices[0].length / width);
  const shift = Math.clz32(2 * firsts.length + 1);
  const buckets = new Int32Array(2 ** (32 - shift)).fill(-1);
  const equal = (a: number, b: number): boolean =>
    matrices.every((words) => equalRuns(words, a * width, b * width, width));
  for (let row = 0; row < firsts.length; row++) {
    let bucket = hashRun(matrices[0], row * width, width) >>> shift;
    while (buckets[bucket] >= 0 && !equal(row, buckets[bucket])) bucket = (bucket + 1) % buckets.length;
    if (buckets[bucket] < 0) buckets[bucket] = row;
    firsts[row] = buckets[bucket];
    if (row % 4096 === 0) await run.breathe();
  }
  return firsts;
}

function hashRun(words: Int32Array, start: number, length: number): number {
  let hash = 0;
  for (let i = start; i < start + length; i++) {
    if ((words[i] & 0x7f800000) === 0x7f800000) throw new RelvecError("A vector holds NaN or an infinity.");
    hash = Math.imul(hash ^ (hash >>> 15) ^ words[i], 0x9e3779b1);
  }
  return hash;
}

function equalRuns(words: Int32Array, a: number, b: number, length: number): boolean {
  for (let i = 0; i < length; i++) if (words[a + i] !== words[b + i]) return false;
  return true;
}

/** The pairs with one term for each distinct vector: senses of a word often share theirs. */
export async function shareTerms(table: TermVectors, { heads, tails }: TermPairs, run: Run): Promise<TermPairs> {
  const matrices = table.context ? [table.input, table.context] : [table.input];
  const bits = matrices.map((values) => new Int32Array(values.buffer, values.byteOffset, values.length));
  const firsts = await firstEqualRows(bits, table.dimensions, run);
  return { heads: heads.map((term) => firsts[term]), tails: tails.map((term) => firsts[term]) };
}

/** For each pair, the first with the same terms. */
export function firstEqualPairs({ heads, tails }: TermPairs, run: Run): Promise<Int32Array> {
  const terms = new Int32Array(2 * heads.length).map((_, i) => (i % 2 ? tails : heads)[i >> 1]);
  return firstEqualRows([terms], 2, run);
}

export function selectPairs({ heads, tails }: TermPairs, rows: Int32Array): TermPairs {
  return { heads: rows.map((row) => heads[row]), tails: rows.map((row) => tails[row]) };
}

/**
 * An order of the pairs in which those that share a term are close, so that a strip has few terms. It is a depth-first
 * walk of the graph of heads and tails, which takes all of a term's pairs at once and goes on with the rarest term.
 */
export function walkOrder({ heads, tails }: TermPairs, termCount: number): Int32Array {
  // Pair p has ends 2p and 2p + 1. A term is one vertex as a head and another as a tail.
  const vertexOf = (end: number): number => (end % 2 ? termCount + tails[end >> 1] : heads[end >> 1]);
  const degrees = new Int32Array(2 * termCount);
  const firstEnds = new Int32Array(2 * termCount).fill(-1);
  const nextEnds = new Int32Array(2 * heads.length);
  for (let end = nextEnds.length - 1; end >= 0; end--) {
    const vertex = vertexOf(end);
    nextEnds[end] = firstEnds[vertex];
    firstEnds[vertex] = end;
    degrees[vertex]++;
  }
  const order = range(heads.length);
  const taken = new Uint8Array(heads.length);
  let placed = 0;
  for (const head of heads) {
    const stack = [head];
    for (let vertex = stack.pop(); vertex !== undefined; vertex = stack.pop()) {
      const reached: number[] = [];
      for (let end = firstEnds[vertex]; end >= 0; end = nextEnds[end]) {
        if (taken[end >> 1]) continue;
        taken[end >> 1] = 1;
        order[placed++] = end >> 1;
        if (degrees[vertexOf(end ^ 1)] <= 8) reached.push(vertexOf(end ^ 1));
      }
      firstEnds[vertex] = -1;
      for (const next of reached.sort((a, b) => degrees[b] - degrees[a])) stack.push(next);
    }
  }
  return order;
}
