// The suggester's ranker as a judge: each triple is a query whose own edge is hidden.
import type { Triples } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import { Feature } from "../../generated/assembly/links/candidates.js";
import { Hide, Query } from "../../generated/assembly/links/index.js";
import { Judged } from "../../generated/assembly/links/judge.js";
import { TASK_QUERIES } from "../../generated/assembly/links/meaning.js";
import type { Reason } from "../../generated/assembly/links/reasons.js";
import { LONG_LIST } from "../../generated/assembly/links/view.js";
import type { TermTable } from "../../vectors/table.js";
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

/** Hiding an edge takes as long as its head has edges. */
const isAffordable = ({ degrees }: LinkGraph, { head }: Query): boolean => degrees[head] <= 4 * LONG_LIST;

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
  await engine.parallel(
    "judge",
    tasks,
    record,
    out,
    await engine.put(Query.encode(queries)),
    queries.length,
    ranker.record,
  );
  return out;
}

export class Ranking {
  private constructor(
    private readonly index: LinkIndex,
    private readonly ranker: PlacedNetwork,
    /** One for each of the triples. */
    private readonly queries: Query[],
  ) {}

  static async fit(
    engine: LinkEngine,
    graph: LinkGraph,
    table: TermTable,
    triples: Triples,
    seed: number,
  ): Promise<Ranking> {
    const unit = table.found.includes(1) ? await unitVectors(engine, table) : undefined;
    const features = unit ? Feature.Count : graph.words.length ? Feature.Cosine : Feature.NameInName;
    const index = await LinkIndex.put(engine, graph, features, unit?.vectors);
    const edges = shuffledEdges(graph, seed);
    engine.run.stage("rules");
    engine.run.towards(1);
    await findRules(index, edges);
    const lessons = queriesOf(graph, firstRows(edges, SETTINGS.rankerQueries));
    const ranker = await trainRanker(
      index,
      [],
      lessons.filter((query) => isAffordable(index.graph, query)),
      seed,
    );
    return new Ranking(index, ranker, queriesOf(graph, triples));
  }

  /** Those of the rows that can be judged, in the order that is quickest. */
  inOrder(rows: Iterable<number>): Int32Array {
    const { index, queries } = this;
    const affordable = Int32Array.from(new Set(rows)).filter((row) => isAffordable(index.graph, queries[row]));
    return affordable.sort((a, b) => queries[a].role - queries[b].role || a - b);
  }

  judge(rows: Int32Array): Promise<Block<Float32Array>> {
    return judgeQueries(
      this.index,
      this.ranker,
      Array.from(rows, (row) => this.queries[row]),
    );
  }

  async explain(wanted: Iterable<number>): Promise<Map<number, Grounds>> {
    const rows = this.inOrder(wanted);
    const queries = Array.from(rows, (row) => this.queries[row]);
    this.index.engine.run.stage("explain");
    this.index.engine.run.towards(1);
    const asking = { top: 2, ranker: this.ranker, validation: false, judge: true, consistent: true, explain: true };
    const { tails, shares, reasonsAt } = await this.index.ask(queries, asking);
    const groundsAt = (query: Query, i: number): [number, Grounds] => {
      const [own, other] = [2 * i, 2 * i + 1];
      const isBetter = tails[other] >= 0 && shares[other] > Math.max(shares[own], SETTINGS.betterShare);
      const better = isBetter ? { tail: tails[other], reasons: reasonsAt(other) } : undefined;
      return [rows[i], { query, reasons: reasonsAt(own), better }];
    };
    return new Map(queries.map(groundsAt));
  }
}
