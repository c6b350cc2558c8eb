// Seeded splits of triples into training and test rows.

import { groupBy, indicesWhere, pick, range, tally } from "../util/arrays.js";
import { Random } from "../util/random.js";
import { firstPairs, type Triples } from "./triples.js";

export const SPLITS = ["random", "terms"] as const;
export type SplitKind = (typeof SPLITS)[number];

/** Rows of the triples. A row that would put a test sentence, or under `terms` a test term, into training is in neither. */
export interface Split {
  train: Int32Array;
  test: Int32Array;
}

export interface SplitPlan {
  kind: SplitKind;
  termCount: number;
  relationCount: number;
  /** Keeps the rows of one pair on one side. Those of one sentence always are. */
  groupPairs: boolean;
  seed: number;
}

/** A connected part of the graph with at most this share of the triples is not cut by a `terms` split. */
const SMALL_COMPONENT = 0.02;

/** Pairs that share sentences are dealt together up to this share of the rows, or this many. */
const LARGEST_GROUP = { share: 0.02, rows: 30 };

/** One split with about `share` of the rows as test rows. Under `random`, each relation keeps a training row. */
export function holdOut(triples: Triples, share: number, plan: SplitPlan): Split {
  if (plan.kind === "random") {
    const held = (place: number, size: number): boolean => place < Math.min(Math.round(share * size), size - 1);
    const sides = deal(triples, plan, (place, size) => Number(held(place, size)));
    return splitBy(triples, sides, sides, 1);
  }
  // Test terms are those up to the rank at which the test rows first make up their share.
  const { heads, tails, ranks } = rankTerms(triples, plan);
  const completed = tally(
    heads.map((rank, i) => Math.max(rank, tails[i])),
    ranks,
  );
  const begun = tally(
    heads.map((rank, i) => Math.min(rank, tails[i])),
    ranks,
  );
  let [cut, test, train] = [0, 0, heads.length];
  for (; test < share * (test + train); cut++) [test, train] = [test + completed[cut], train - begun[cut]];
  const side = (rank: number): number => Number(rank < cut);
  return splitBy(triples, heads.map(side), tails.map(side), 1);
}

/** Splits for cross-validation. Under `random`, every row is a test row once. */
export function crossFolds(triples: Triples, folds: number, plan: SplitPlan): Split[] {
  const each = (heads: Int32Array, tails: Int32Array): Split[] =>
    Array.from({ length: folds }, (_, fold) => splitBy(triples, heads, tails, fold));
  if (plan.kind === "random") {
    let dealt = 0;
    const fold = deal(triples, plan, () => dealt++ % folds);
    return each(fold, fold);
  }
  const { heads, tails } = rankTerms(triples, plan);
  const foldOf = (rank: number): number => rank % folds;
  return each(heads.map(foldOf), tails.map(foldOf));
}

function splitBy({ sentences }: Triples, heads: Int32Array, tails: Int32Array, part: number): Split {
  const test = indicesWhere(heads.length, (i) => heads[i] === part && tails[i] === part);
  const tested = new Set(sentences && pick(sentences, test).filter((sentence) => sentence >= 0));
  const isTested = (row: number): unknown => sentences && tested.has(sentences[row]);
  return { train: indicesWhere(heads.length, (i) => heads[i] !== part && tails[i] !== part && !isTested(i)), test };
}

/** The root of an item in a forest of disjoint sets. */
function rootIn(parents: Int32Array): (item: number) => number {
  return (item) => {
    while (parents[item] !== item) item = parents[item] = parents[parents[item]];
    return item;
  };
}

/** For each row, the first of those that go to the same side as it. */
function groupRows(triples: Triples): Int32Array {
  const parents = firstPairs(triples);
  const root = rootIn(parents);
  const sizes = tally(parents, parents.length);
  const most = Math.max(LARGEST_GROUP.rows, LARGEST_GROUP.share * parents.length);
  const firstRows = new Map<number, number>();
  triples.sentences?.forEach((sentence, row) => {
    if (sentence < 0) return;
    if (!firstRows.has(sentence)) firstRows.set(sentence, row);
    const [first, second] = [root(row), root(firstRows.get(sentence) as number)].sort((a, b) => a - b);
    if (first === second || sizes[first] + sizes[second] > most) return;
    parents[second] = first;
    sizes[first] += sizes[second];
  });
  return parents.map(root);
}

/** Shuffles the pairs of each relation, and gives each the part that its place calls for. Returns each row's part. */
function deal(triples: Triples, plan: SplitPlan, partAt: (place: number, size: number) => number): Int32Array {
  const { heads, relations } = triples;
  const pairs = plan.groupPairs ? groupRows(triples) : range(heads.length);
  // A pair with several relations is dealt with the rarest, which needs it most.
  const counts = tally(relations, plan.relationCount);
  const strata = relations.map((relation, i) => (pairs[i] === i ? relation : plan.relationCount));
  relations.forEach((relation, i) => {
    if (counts[relation] < counts[strata[pairs[i]]]) strata[pairs[i]] = relation;
  });
  const { starts, members } = groupBy(strata, plan.relationCount + 1);
  const random = new Random(plan.seed);
  const parts = new Int32Array(heads.length);
  for (let relation = 0; relation < plan.relationCount; relation++) {
    const own = random.shuffle(members.subarray(starts[relation], starts[relation + 1]));
    for (let place = 0; place < own.length; place++) parts[own[place]] = partAt(place, own.length);
  }
  return pairs.map((pair) => parts[pair]);
}

/** The rank of each row's terms in a random order. The terms of a small component share one, so it loses no rows. */
function rankTerms({ heads, tails }: Triples, { termCount, seed }: SplitPlan) {
  const parents = new Int32Array(termCount).map((_, term) => term);
  const root = rootIn(parents);
  for (let i = 0; i < heads.length; i++) parents[root(heads[i])] = root(tails[i]);
  const sizes = tally(heads.map(root), termCount);
  const small = Math.max(1, SMALL_COMPONENT * heads.length);
  const order = new Random(seed).shuffle(parents.map((_, term) => term));
  const rank = (term: number): number => order[sizes[root(term)] <= small ? root(term) : term];
  return { heads: heads.map(rank), tails: tails.map(rank), ranks: termCount };
}
