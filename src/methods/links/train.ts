// Finds the rules, and trains the networks.
import { selectRows, type Triples } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import { Feature } from "../../generated/assembly/links/candidates.js";
import { Hide, Query } from "../../generated/assembly/links/index.js";
import { TASK_QUERIES } from "../../generated/assembly/links/meaning.js";
import { STEP_TASKS, TASK_ROWS, Training } from "../../generated/assembly/links/ranker.js";
import { EXAMPLE_ROWS } from "../../generated/assembly/links/tasks.js";
import { LONG_LIST, MAX_HIDDEN } from "../../generated/assembly/links/view.js";
import { groupBy, joined, range } from "../../util/arrays.js";
import { Random } from "../../util/random.js";
import type { LinkIndex, PlacedNetwork } from "./kernels.js";
import { bothWays, inOrder } from "./queries.js";
import { SETTINGS } from "./settings.js";

/**
 * Hiding an edge takes as long as its head has edges, so the largest hubs are passed over. So is a tail with no other
 * edge: it would stand out as the one term with none, and were the edge truly missing, the graph would not have it.
 */
export function canHide({ graph }: LinkIndex, { head, role, tail, hide }: Query): boolean {
  const { degrees, roles } = graph;
  return hide === Hide.Nothing || (degrees[head] <= 4 * LONG_LIST && degrees[tail] > (roles[role].twin < 0 ? 1 : 2));
}

/** What the numbers of queries to learn from are multiplied by: the dearer a query, the fewer. */
export function effortFor({ graph, vectorSize }: LinkIndex): number {
  if (vectorSize) return Math.max(SETTINGS.leastEffort, Math.min(1, SETTINGS.vectorBudget / vectorSize));
  return graph.groups.others.length < SETTINGS.sparseDegree * graph.terms ? SETTINGS.sparseEffort : 1;
}

/** Samples each relation from the end of `edges`, so that on all but a small graph the ranker learns from others. */
export async function findRules(index: LinkIndex, edges: Triples): Promise<void> {
  const { engine, graph } = index;
  const { starts, members } = groupBy(edges.relations, graph.roleCount / 2);
  const total = Math.min(
    SETTINGS.ruleSamples,
    Math.max(SETTINGS.fewestSamples, SETTINGS.sampleShare * graph.edgeCount),
  );
  const roots = graph.roles.reduce((sum, role) => sum + Math.sqrt(role.edges), 0);
  const rows = Array.from(starts.subarray(1), (end, relation) => {
    const quota = Math.ceil((total * Math.sqrt(graph.roles[2 * relation].edges)) / roots);
    return members.subarray(
      Math.max(starts[relation], end - Math.ceil(effortFor(index)) * Math.min(quota, SETTINGS.roleSamples)),
      end,
    );
  });
  const samples = bothWays(selectRows(edges, Int32Array.from(rows.flatMap((some) => [...some]))), Hide.Edge)
    .filter((query) => canHide(index, query))
    .sort((a, b) => a.role - b.role);
  const byRole = groupBy(
    Int32Array.from(samples, ({ role }) => role),
    graph.roleCount,
  );
  await engine.scope(async () => {
    const queries = await engine.put(Query.encode(samples));
    await engine.parallel("findRules", graph.roleCount, index.record, queries, await engine.put(byRole.starts));
  });
}

export interface Lesson {
  examples: Block;
  /** The most rows in an example, and the examples to learn from. */
  rows: number;
  chosen: Int32Array;
  seed: number;
  sureOdds?: number;
  rate?: number;
}

/** Trains a network from scratch. */
export function train(index: LinkIndex, network: PlacedNetwork, lesson: Lesson): Promise<void> {
  const { engine } = index;
  const { examples, rows, chosen, seed, sureOdds = 0, rate = SETTINGS.rate } = lesson;
  const perStep = (STEP_TASKS * TASK_ROWS) / rows;
  const epochs = Math.min(Math.max(SETTINGS.epochs, Math.ceil((SETTINGS.fewestSteps * perStep) / chosen.length)), 12);
  const random = new Random(seed);
  const order = joined(...Array.from({ length: epochs }, () => random.shuffle(chosen.slice())));
  return engine.scope(async () => {
    const { weights } = network;
    await engine.write(weights.subarray(0, 3 * weights.length), new Float32Array(3 * weights.length));
    const training = await engine.putRecords(Training, {
      ...{ examples, rows, sureOdds, rate, decay: SETTINGS.decay },
      network: network.record,
      order: await engine.put(order),
      count: order.length,
      gradients: engine.alloc(Float32Array, STEP_TASKS * weights.length),
    });
    await engine.call("initialise", training, Math.min(chosen.length, 32_000 / rows), seed);
    const steps = Math.ceil(order.length / perStep);
    const stages = [
      engine.stage("learn", STEP_TASKS, index.record, training),
      engine.stage("applyGradient", STEP_TASKS, training, steps),
    ];
    await engine.pipeline(stages, steps);
  });
}

export function firstRows(triples: Triples, count: number): Triples {
  return selectRows(triples, range(Math.min(Math.floor(count), triples.heads.length)));
}

/** Learns from the validation edges, which the graph lacks, and then from as many hidden ones as there is room for. */
export function fitRanker(index: LinkIndex, edges: Triples, validation: Triples, seed: number): Promise<PlacedNetwork> {
  const { graph, features } = index;
  const rankerQueries = Math.round(effortFor(index) * SETTINGS.rankerQueries);
  const hasWords = features > Feature.NameInName;
  const most = hasWords ? (1 - SETTINGS.newTermShare) * rankerQueries : rankerQueries;
  const sought = bothWays(firstRows(validation, most / 2), Hide.Nothing);
  const usable = (hide: number) => bothWays(firstRows(edges, most), hide).filter((query) => canHide(index, query));
  const hidden = usable(Hide.Edge).slice(0, most - sought.length);
  // A new term may come with a description or without. Its edges are few, and lead to terms that have more.
  const { degrees } = graph;
  const asNew = (hasWords ? usable(Hide.Head) : [])
    .filter(({ head, tail }) => degrees[head] <= Math.min(MAX_HIDDEN, degrees[tail]))
    .flatMap((query) => (graph.isDescribed(query.head) ? [query, { ...query, hide: Hide.AllButName }] : query));
  const stated = [...hidden, ...asNew.slice(0, rankerQueries - sought.length - hidden.length)];
  return trainRanker(index, sought, stated, seed);
}

/** The graph lacks the tails of `sought`, and hides those of `stated`. */
export async function trainRanker(
  index: LinkIndex,
  sought: Query[],
  stated: Query[],
  seed: number,
): Promise<PlacedNetwork> {
  const { engine, features } = index;
  const ranker = await index.putNetwork("ranker");
  await engine.scope(async () => {
    const count = sought.length + stated.length;
    const bytes = await engine.call("exampleBytes", EXAMPLE_ROWS, features);
    const examples = engine.alloc(Uint8Array, count * bytes);
    engine.run.stage("evidence");
    for (const [queries, first] of [[sought, 0] as const, [stated, sought.length] as const]) {
      engine.run.towards((first + queries.length) / count);
      const tasks = Math.ceil(queries.length / TASK_QUERIES);
      const asked = [await engine.put(Query.encode(queries.sort(inOrder))), queries.length] as const;
      const out = examples.subarray(first * bytes);
      await engine.parallel("collect", tasks, index.record, out, ...asked, queries === sought, seed);
    }
    engine.run.stage("ranker");
    engine.run.towards(1);
    await train(index, ranker, { examples, rows: EXAMPLE_ROWS, chosen: range(count), seed });
  });
  return ranker;
}
