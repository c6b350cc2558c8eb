// The filtered protocol of Bordes et al. (2013): a pair's other true relations do not compete with the one in question.

import { argmax, groupBy } from "../util/arrays.js";
import { firstInstances, joinRows, type Triples } from "./triples.js";

/** The relations to set aside for each test row: those that the `stated` triples give its pair, but for its own.
 * A mention has its own label, whatever other sentences say of the pair. */
export function otherRelations(test: Triples, stated: Triples[]): (row: number) => number[] {
  if (!stated.length) return () => [];
  const { heads, relations } = test;
  const columns = ({ heads, tails, relations, mentions }: Triples): Triples => {
    return { heads, tails, relations, mentions: test.mentions && (mentions ?? heads.map(() => -1)) };
  };
  const all = joinRows([test, ...stated].map(columns));
  const pairs = firstInstances(all);
  const { starts, members } = groupBy(pairs.subarray(heads.length), pairs.length);
  return (row) => {
    const others: number[] = [];
    for (let m = starts[pairs[row]]; m < starts[pairs[row] + 1]; m++) {
      const relation = all.relations[heads.length + members[m]];
      if (relation !== relations[row]) others.push(relation);
    }
    return others;
  };
}

/** The likeliest relation that is not set aside, or −1, and its probability among those. It overwrites the others'. */
export function likeliest(probabilities: Float32Array, setAside: number[]): [relation: number, probability: number] {
  for (const relation of setAside) probabilities[relation] = -1;
  const best = argmax(probabilities);
  if (probabilities[best] < 0) return [-1, 0];
  if (!setAside.length) return [best, probabilities[best]];
  const rest = probabilities.reduce((sum, probability) => sum + Math.max(0, probability), 0);
  return [best, probabilities[best] / rest || 0];
}
