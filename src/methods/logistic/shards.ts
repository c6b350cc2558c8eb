// Triples laid out for the objective's kernels, which work once on each distinct vector.

import type { Triples } from "../../dataset/triples.js";
import type { Run } from "../../engine/run.js";
import { groupBy } from "../../util/arrays.js";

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

/**
 * Cuts the triples into shards in which triples + 2 · terms is at most `most`, so that memory has a bound.
 * `twins` has each term's first with the same vector: senses of a word share one, as do unknown terms.
 */
export async function cutShards(
  twins: Int32Array,
  { heads, tails }: Triples,
  most: number,
  run: Run,
): Promise<Shard[]> {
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
