// A fitted suggester, ready for queries.

import type { Triples } from "../../dataset/triples.js";
import { bytesOf } from "../../engine/block.js";
import { Engine } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import type { Query } from "../../generated/assembly/links/index.js";
import { linksKernels } from "../../generated/links.js";
import { joined } from "../../util/arrays.js";
import type { TermTable } from "../../vectors/table.js";
import { LinkGraph } from "./graph.js";
import { type Answers, type AskOptions, LinkIndex, unitVectors } from "./kernels.js";
import { linkTriples, type StoredLinks } from "./stored.js";
import type { TermText } from "./words.js";

/** Terms that come after a model's own, and have no edges. */
export interface AddedTerms {
  texts: TermText[];
  table?: TermTable;
}

/** A model's graph, or some other `triples` of its terms. `added` terms can be answers only with `asAnswers`. */
export async function storedGraph(
  fitted: StoredLinks,
  changes: { triples?: Triples; added?: AddedTerms; asAnswers?: boolean },
  run: Run,
): Promise<LinkGraph> {
  const { triples = linkTriples(fitted), added, asAnswers } = changes;
  const { names, descriptions } = fitted.settings;
  const texts = [...names.map((name, term) => ({ name, description: descriptions[term] })), ...(added?.texts ?? [])];
  const relationCount = fitted.arrays.ruleCounts.length / 2;
  const graph = await LinkGraph.of(
    { triples, relationCount, texts, answers: asAnswers ? texts.length : names.length },
    run,
  );
  graph.placeRules(fitted.arrays.ruleCounts);
  for (const [number, role] of graph.roles.entries()) role.bias = fitted.arrays.biasRows[number];
  return graph;
}

/** The places for answers in one batch. */
const BATCH_PLACES = 1 << 18;

export class Suggester {
  private constructor(
    readonly index: LinkIndex,
    readonly fixed: Pick<AskOptions, "ranker" | "calibrator" | "validation">,
  ) {}

  /** `added` are those of the graph. `light` is as in `Engine.open`. */
  static async open(
    fitted: StoredLinks,
    graph: LinkGraph,
    { added, light }: { added?: AddedTerms; light?: boolean },
    run: Run,
  ): Promise<Suggester> {
    const { settings, arrays } = fitted;
    const engine = await Engine.open(linksKernels, run, { light });
    try {
      let vectors = arrays.vectors.length ? arrays.vectors : undefined;
      if (vectors && added?.table)
        vectors = joined(vectors, (await unitVectors(engine, added.table, arrays.mean)).vectors);
      const index = await LinkIndex.put(engine, graph, settings.features, vectors);
      await engine.write(index.rules, bytesOf(arrays.rules));
      const ranker = await index.putNetwork("ranker", arrays.ranker);
      const calibrator = await index.putNetwork("calibrator", arrays.calibrator);
      return new Suggester(index, { ranker, calibrator, validation: settings.validation });
    } catch (error) {
      engine.close();
      throw error;
    }
  }

  get graph(): LinkGraph {
    return this.index.graph;
  }

  /** Answers the queries some thousands at a time, and tells `take` of each, with the first of its places. */
  async ask(
    queries: Query[],
    options: Pick<AskOptions, "top" | "judge" | "consistent" | "rough" | "explain"> & { orderOnly?: boolean },
    run: Run,
    take: (query: number, answers: Answers, first: number) => void,
  ): Promise<void> {
    this.index.engine.run = run;
    const order = [...queries.keys()].sort((a, b) => queries[a].role - queries[b].role);
    const size = Math.ceil(BATCH_PLACES / options.top);
    for (let start = 0; start < order.length; start += size) {
      const batch = order.slice(start, start + size);
      run.towards((start + batch.length) / order.length);
      const answers = await this.index.ask(
        batch.map((query) => queries[query]),
        { ...this.fixed, ...options, calibrator: options.orderOnly ? undefined : this.fixed.calibrator },
      );
      for (const [i, query] of batch.entries()) take(query, answers, i * options.top);
    }
  }

  close(): void {
    this.index.engine.close();
  }
}
