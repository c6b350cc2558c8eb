// Drives the kernels of assembly/upgma/linkage.ts, which tells the algorithm.
import type { Stage } from "../../engine/task-queue.js";
import { Clusters, LISTED } from "../../generated/assembly/upgma/clusters.js";
import { putClusters, type Storage } from "./clusters.js";
import { type LinkageEngine, type PairVectors, rowTasks } from "./points.js";
import { type Sweep, sweep } from "./sweep.js";
import { MOST_QUERIES, SWEEP_SHARE } from "./tuning.js";

/** Merge i joins nodes `nodes[2i]` and `nodes[2i + 1]` into node `points + i`. */
export interface Merges {
  nodes: Int32Array;
  similarities: Float32Array;
}

export async function agglomerate(
  engine: LinkageEngine,
  points: PairVectors,
  weights: Float64Array,
  storage: Storage,
): Promise<Merges> {
  const { count } = points;
  const { clusters, merges, mergeSimilarities } = await putClusters(engine, points, weights, storage);

  const job: Sweep = {
    first: 0,
    columns: (end) => end,
    consume: (tables, start, end) => engine.stage("listFirst", end - start, clusters, tables, start),
    share: SWEEP_SHARE,
  };
  if (storage === "means") {
    // Where most similarities are all but equal, it is quicker to take them exactly than to rescore them.
    const screen = async (start: number, end: number): Promise<boolean> =>
      (await engine.call("takeRescored", clusters)) < (end - start) * (8 * LISTED + end / 16);
    job.first = await sweep(engine, points, { ...job, screen });
  }
  if (job.first < count) await sweep(engine, points, job);

  // A step may walk a column of the matrix, or compare two lists' worth of means.
  const stepCost = storage === "matrix" ? 10 * count : LISTED * (points.factors.length * points.depth + 100);
  const steps = Math.ceil(2e7 / stepCost);
  for (let left = count, queries = count; left > 1; ) {
    // A search reads all means, so the more there are, the more queries should share it.
    queries = await engine.call("advance", clusters, queries, steps, Math.min(MOST_QUERIES, 8 + 8 * (left >> 12)));
    left = await engine.readField(Clusters, clusters, "count");
    const stages: Stage[] = [];
    if (queries > 0 && storage === "means") {
      stages.push(engine.stage("prepareQuery", queries, clusters));
      stages.push(engine.stage("screenMeans", rowTasks(left), clusters, queries));
    }
    // With means, the early merges are quick: they need no search.
    engine.run.towards(SWEEP_SHARE + (1 - SWEEP_SHARE) * (1 - left / count) ** (storage === "means" ? 2 : 1));
    await engine.pipeline([...stages, engine.stage("listRow", queries, clusters)]);
  }
  return { nodes: await engine.read(merges), similarities: await engine.read(mergeSimilarities) };
}
