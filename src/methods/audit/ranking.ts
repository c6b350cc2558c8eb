// The suggester's ranker as a judge: each triple is a query whose own edge is hidden.
import type { Triples } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import { Feature } from "../../generated/assembly/links/candidates.js";
import { Hide, Query } from "../../generated/assembly/links/index.js";
import { Judged } from "../../generated/assembly/links/judge.js";
import { TASK_QUERIES } from "../../generated/assembly/links/meaning.js";
import type { Reason } from "../../generated/assembly/links/reasons.js";
import { LONG_LIST } from "../../generated/assembly/links/view.js";
import type { Training } from "../learner.js";
import type { LinkGraph } from "../links/graph.js";
import { type LinkEngine, LinkIndex, type PlacedNetwork, unitVectors } from "../links/kernels.js";
import { isSearched, shuffledEdges } from "../links/queries.js";
import { findRules, firstRows, trainRanker } from "../links/train.js";
import { SETTINGS } from "./settings.js";

/** What speaks for a triple, and for the likeliest other answer to its query. */
export interface Grounds {
  query: Query;
  reasons: Reason[];
  better?: { tail: number; reasons: Reason[] };
}

/** From the end that has fewer answers. From the other, a child whose parent is hidden would be the only orphan. */
export function queriesOf(graph: LinkGraph, { heads, relations, tails }: Triples): Query[] {
  return Array.from(heads, (head, i) =>
    isSearched(graph, 2 * relations[i])
      ? { head, role: 2 * relations[i], tail: tails[i], hide: Hide.Edge }
      : { head: tails[i], role: 2 * relations[i] + 1, tail: head, hide: Hide.Edge },
  );
}

/** [queries × Judged.Count]. */
export async function judgeQueries(
  { engine, record }: LinkIndex,
  ranker: PlacedNetwork,
  queries: Query[],
): Promise<Block<Float32Array>> {
  const out = engine.alloc(Float32Array, queries.length * Judged.Count);
  const tasks = Math.ceil(queries.length / TASK_QUERIES);
  engine.run.stage("judge");
  engine.run.towards(1);
  const encoded = await engine.put(Query.encode(queries));
  await engine.parallel("judge", tasks, record, out, encoded, queries.length, ranker.record);
  return out;
}

/** Trains a ranker to judge about `expected` of the triples. Its functions take rows of `triples`. */
export async function fitRanking(
  engine: LinkEngine,
  graph: LinkGraph,
  training: Training,
  triples: Triples,
  expected: number,
) {
  const { table, seed } = training;
  const cost = table.input.length * (expected + SETTINGS.rankerQueries);
  const unit = table.found.includes(1) && cost < SETTINGS.vectorBudget ? await unitVectors(engine, table) : undefined;
  const features = unit ? Feature.Count : graph.words.length ? Feature.Cosine : Feature.NameInName;
  const index = await LinkIndex.put(engine, graph, features, unit?.vectors);
  const edges = shuffledEdges(graph, seed);
  engine.run.stage("rules");
  engine.run.towards(1);
  await findRules(index, edges);
  // Hiding an edge takes as long as its head has edges.
  const isAffordable = ({ head }: Query): boolean => graph.degrees[head] <= 4 * LONG_LIST;
  const lessons = queriesOf(graph, firstRows(edges, SETTINGS.rankerQueries)).filter(isAffordable);
  const ranker = await trainRanker(index, [], lessons, seed);
  const queries = queriesOf(graph, triples);
  const queriesAt = (rows: Int32Array): Query[] => Array.from(rows, (row) => queries[row]);

  /** Those of the rows that can be judged, in the order that is quickest. */
  function inOrder(rows: Iterable<number>): Int32Array {
    const affordable = Int32Array.from(new Set(rows)).filter((row) => isAffordable(queries[row]));
    return affordable.sort((a, b) => queries[a].role - queries[b].role || a - b);
  }

  async function explain(wanted: Int32Array): Promise<Map<number, Grounds>> {
    const rows = inOrder(wanted);
    engine.run.stage("explain");
    engine.run.towards(1);
    const asking = { top: 2, ranker, validation: false, judge: true, consistent: true, explain: true };
    const { tails, shares, reasonsAt } = await index.ask(queriesAt(rows), asking);
    const groundsAt = (row: number, i: number): [number, Grounds] => {
      const [own, other] = [2 * i, 2 * i + 1];
      const isBetter = tails[other] >= 0 && shares[other] > Math.max(shares[own], SETTINGS.betterShare);
      const better = isBetter ? { tail: tails[other], reasons: reasonsAt(other) } : undefined;
      return [row, { query: queries[row], reasons: reasonsAt(own), better }];
    };
    return new Map(Array.from(rows, groundsAt));
  }

  return { inOrder, explain, judge: (rows: Int32Array) => judgeQueries(index, ranker, queriesAt(rows)) };
}
