// Drives the kernels of forest.ts: one sweep over all points, and then merges and searches in turn.
import type { Stage } from "../../engine/board.js";
import { type LinkageEngine, type Points, rowTasks } from "./points.js";
import { LISTED, MOST_QUERIES, putForest, type Storage } from "./state.js";
import { type Sweep, sweep } from "./sweep.js";

/** Merge i joins nodes `nodes[2i]` and `nodes[2i + 1]` into node `points + i`. */
export interface Merges {
  nodes: Int32Array;
  similarities: Float32Array;
}

/** The sweep's share of the time, on most input. */
const SWEPT = 0.65;

export async function agglomerate(
  engine: LinkageEngine,
  points: Points,
  weights: Float64Array,
  storage: Storage,
): Promise<Merges> {
  const { count } = points;
  const { forest, merges, levels } = await putForest(engine, points, weights, storage);

  const job: Sweep = {
    first: 0,
    columns: (end) => end,
    consume: (tables, start, end) => engine.stage("listFirst", end - start, forest, tables, start),
    share: SWEPT,
  };
  if (storage === "means") {
    // Where most similarities are all but equal, it is quicker to take them exactly than to rescore them.
    const screen = async (start: number, end: number): Promise<boolean> =>
      (await engine.call("takeRescored", forest)) < (end - start) * (8 * LISTED + end / 16);
    job.first = await sweep(engine, points, { ...job, screen });
  }
  if (job.first < count) await sweep(engine, points, job);

  // A step may walk a column of the matrix, or compare two lists' worth of means.
  const stepCost = storage === "matrix" ? 10 * count : LISTED * (points.factors.length * points.depth + 100);
  const steps = Math.ceil(2e7 / stepCost);
  for (let left = count, queries = count; left > 1; ) {
    // A search reads all means, so the more there are, the more queries should share it.
    queries = await engine.call("advance", forest, queries, steps, Math.min(MOST_QUERIES, 8 + 8 * (left >> 12)));
    left = await engine.call("clustersLeft", forest);
    const stages: Stage[] = [];
    if (queries > 0 && storage === "means") {
      stages.push(engine.stage("prepareQuery", queries, forest));
      stages.push(engine.stage("screenMeans", rowTasks(left), forest, queries));
    }
    // With means, the early merges are quick: they need no search.
    engine.run.towards(SWEPT + (1 - SWEPT) * (1 - left / count) ** (storage === "means" ? 2 : 1));
    await engine.pipeline([...stages, engine.stage("listRow", queries, forest)]);
  }
  return { nodes: await engine.read(merges), similarities: await engine.read(levels) };
}
