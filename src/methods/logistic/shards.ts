// Triples laid out for the objective's kernels, which work once on each distinct vector.

import type { Triples } from "../../dataset/triples.js";
import type { Run } from "../../engine/run.js";
import { groupBy } from "../../util/arrays.js";
import type { TermTable } from "../../vectors/table.js";

/** A run of triples, from `first` on, and their terms. */
export interface Shard {
  first: number;
  /** Rows of the table. */
  terms: Int32Array;
  /** For each triple, 2 · its head's place in `terms`, then 2 · its tail's + 1. */
  ends: Int32Array;
  /** The triples that have each of those ends. */
  starts: Int32Array;
  members: Int32Array;
}

/** Cuts the triples into shards in which triples + 2 · terms is at most `most`, so that memory has a bound. */
export async function cutShards(table: TermTable, { heads, tails }: Triples, most: number, run: Run): Promise<Shard[]> {
  const twins = await firstTwins(table, run);
  const places = new Int32Array(twins.length).fill(-1);
  const ends = new Int32Array(2 * heads.length);
  const shards: Shard[] = [];
  for (let i = 0; i < heads.length; ) {
    const first = i;
    const terms: number[] = [];
    const place = (term: number): number => {
      if (places[term] < 0) places[term] = terms.push(term) - 1;
      return places[term];
    };
    do {
      ends[2 * i] = 2 * place(twins[heads[i]]);
      ends[2 * i + 1] = 2 * place(twins[tails[i]]) + 1;
      i++;
    } while (i < heads.length && i - first + 2 * terms.length + 5 <= most);
    for (const term of terms) places[term] = -1;
    const own = ends.subarray(2 * first, 2 * i);
    const { starts, members } = groupBy(own, 2 * terms.length);
    shards.push({ first, terms: Int32Array.from(terms), ends: own, starts, members: members.map((end) => end >> 1) });
    await run.poll();
  }
  return shards;
}

/** For each term, an earlier one with the same vector, or itself. Senses of a word share one, as do unknown terms. */
async function firstTwins({ input, found, dimensions }: TermTable, run: Run): Promise<Int32Array> {
  const bits = new Int32Array(input.buffer, input.byteOffset, input.length);
  const seen = new Map<number, number>();
  const twins = new Int32Array(found.length);
  for (let term = 0; term < twins.length; term++) {
    const start = term * dimensions;
    let hash = 0;
    for (let j = 0; j < Math.min(dimensions, 16); j++) hash = Math.imul(hash, 31) + bits[start + j];
    const other = seen.get(hash >> 2);
    if (other === undefined) seen.set(hash >> 2, term);
    twins[term] = other !== undefined && same(bits, start, other * dimensions, dimensions) ? other : term;
    if (term % 8192 === 0) await run.poll();
  }
  return twins;
}

function same(bits: Int32Array, a: number, b: number, length: number): boolean {
  for (let j = 0; j < length; j++) if (bits[a + j] !== bits[b + j]) return false;
  return true;
}
