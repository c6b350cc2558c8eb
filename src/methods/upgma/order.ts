import type { IndexedPairs } from "../../dataset/triples.js";
import { range } from "../../util/arrays.js";
import { HUB } from "./tuning.js";

/**
 * An order of the pairs in which those that share a term are close, so that a strip has few terms. It is a depth-first
 * walk of the graph of heads and tails, which takes all of a term's pairs at once and goes on with the rarest term.
 */
export function walkOrder({ heads, tails }: IndexedPairs, termCount: number): Int32Array {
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
        if (degrees[vertexOf(end ^ 1)] <= HUB) reached.push(vertexOf(end ^ 1));
      }
      firstEnds[vertex] = -1;
      for (const next of reached.sort((a, b) => degrees[b] - degrees[a])) stack.push(next);
    }
  }
  return order;
}
