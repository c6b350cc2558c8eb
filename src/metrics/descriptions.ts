import type { IndexedPairs } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import { groupBy, tally } from "../util/arrays.js";
import { rounded } from "../util/text.js";
import type { RelationCount } from "./clusters.js";

export interface ClusterDescription {
  /** From 1, the largest first. */
  cluster: number;
  size: number;
  /** The average fit of its pairs, from 0 to 1. */
  cohesion: number;
  /** The distinct pairs that fit it best. */
  typical: { head: string; tail: string; fit: number }[];
  /** The heads that are most in excess here, compared with all pairs. */
  heads: string[];
  tails: string[];
  /** Its pairs' known relations, the commonest first. */
  relations?: RelationCount[];
}

const EXAMPLES = 5;

/** The items with the highest scores; of equals the first, and of those that are `alike` only one. */
function highest(
  items: Iterable<number>,
  score: (item: number) => number,
  alike?: (a: number, b: number) => boolean,
): number[] {
  const best: number[] = [];
  let least = -Infinity;
  for (const item of items) {
    if (score(item) <= least || (alike && best.some((other) => alike(item, other)))) continue;
    best.push(item);
    best.sort((a, b) => score(b) - score(a)).splice(EXAMPLES);
    if (best.length === EXAMPLES) least = score(best[EXAMPLES - 1]);
  }
  return best;
}

/** Finds the terms of one column that set a cluster's members apart. */
function distinctiveTerms(column: Int32Array, terms: string[], fit: Float32Array): (members: Int32Array) => string[] {
  const totals = tally(column, terms.length);
  const counts = new Int32Array(terms.length);
  const fits = new Float64Array(terms.length);
  return (members) => {
    const present: number[] = [];
    for (const i of members) {
      if (counts[column[i]]++ === 0) present.push(column[i]);
      fits[column[i]] += 1 + fit[i];
    }
    // Weighing by fit picks among terms that occur once each.
    const excess = (term: number): number => counts[term] / totals[term] - members.length / (column.length + 1);
    const best = highest(present, (term) => fits[term] * excess(term)).filter((term) => excess(term) > 0);
    for (const term of present) counts[term] = fits[term] = 0;
    return best.map((term) => terms[term]);
  };
}

export async function describeClusters(
  { heads, tails }: IndexedPairs,
  terms: string[],
  { k, labels, fit }: { k: number; labels: Int32Array; fit: Float32Array },
  run: Run,
): Promise<ClusterDescription[]> {
  const groups = groupBy(labels, k);
  const [headsOf, tailsOf] = [heads, tails].map((column) => distinctiveTerms(column, terms, fit));
  const descriptions: ClusterDescription[] = [];
  for (let c = 0; c < k; c++) {
    const members = groups.members.subarray(groups.starts[c], groups.starts[c + 1]);
    const typical = highest(
      members,
      (i) => fit[i],
      (a, b) => heads[a] === heads[b] && tails[a] === tails[b],
    );
    descriptions.push({
      cluster: c + 1,
      size: members.length,
      cohesion: rounded(members.reduce((sum, i) => sum + fit[i], 0) / members.length),
      typical: typical.map((i) => ({ head: terms[heads[i]], tail: terms[tails[i]], fit: rounded(fit[i]) })),
      heads: headsOf(members),
      tails: tailsOf(members),
    });
    await run.poll();
  }
  return descriptions;
}
