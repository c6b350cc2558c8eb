// Drives the kernels of forest.ts: one sweep over all points, and then merges and searches in turn.
import type { Block } from "../../engine/block.js";
import type { Stage } from "../../engine/board.js";
import { type LinkageEngine, type Points, putRecords, rowTasks } from "./points.js";
import { oddLines, type Sweep, sweep } from "./sweep.js";

/** Where the similarities of clusters come from: a triangular matrix, or their mean vectors. */
export type Storage = "matrix" | "means";

/** Merge i joins nodes `nodes[2i]` and `nodes[2i + 1]` into node `points + i`. */
export interface Merges {
  nodes: Int32Array;
  similarities: Float32Array;
}

/** As in state.ts. */
const LISTED = 32;
const MOST_QUERIES = 128;

/** What the merges cost in the units of a sweep, for each two points and for each point. It only paces the progress. */
function costOfMerging({ count, depth, parts }: Points, storage: Storage, threads: number): number {
  const width = parts.length * depth;
  if (storage === "matrix") return 50 * threads * count ** 2;
  return 0.13 * (width + 30) * count ** 2 + 250 * threads * (width + 600) * count;
}

async function putMeans(engine: LinkageEngine, { count, depth, parts, sides, vectors }: Points): Promise<Block> {
  const width = parts.length * depth;
  const means = engine.alloc(Float32Array, count * width);
  for (const [part, { side }] of parts.entries()) {
    const from = [vectors[part], await engine.put(sides[side].terms), sides[side].shares] as const;
    await engine.parallel("gatherRows", rowTasks(count), means.subarray(part * depth), width, ...from, count, depth);
  }
  return means;
}

/** Lays out the `Forest` of state.ts. It holds all the large blocks, so a job that is too large ends here. */
async function putForest(engine: LinkageEngine, points: Points, weights: Float64Array, storage: Storage) {
  const { count, depth } = points;
  const width = points.parts.length * depth;
  const words = (length: number): Block<Int32Array> => engine.alloc(Int32Array, length);
  const leaves = 2 ** (32 - Math.clz32(count - 1));
  const stride = oddLines(count);
  const merges = words(2 * (count - 1));
  const levels = engine.alloc(Float32Array, count - 1);
  const forest = await putRecords(engine, {
    points: count,
    count,
    weights: await engine.put(weights),
    nodes: words(count),
    parents: words(2 * count),
    slots: words(2 * count),
    order: words(count),
    places: words(count),
    neighbours: words(count * LISTED),
    similarities: words(count * LISTED),
    lengths: words(count),
    bounds: words(count),
    keys: words(2 * leaves),
    leaves,
    seen: words(count),
    merges,
    levels,
    queries: words(count),
    found: words(MOST_QUERIES * stride),
    stride,
    triangle: storage === "matrix" ? words((count * (count - 1)) / 2 + 1) : 0,
    means: storage === "means" ? await putMeans(engine, points) : 0,
    parts: points.parts.length,
    depth,
    form: await engine.put(Int32Array.from(points.factors.flat())),
    factors: points.factors.length,
    panels: storage === "means" ? words((count + 7) * Math.ceil(width / 2)) : 0,
    columnLengths: words(count),
    queryVectors: words(MOST_QUERIES * width),
    queryLengths: words(MOST_QUERIES),
    scratch: words(engine.threads * width),
    rescored: 0,
  });
  await engine.call("plant", forest);
  return { forest, merges, levels };
}

export async function agglomerate(
  engine: LinkageEngine,
  points: Points,
  weights: Float64Array,
  storage: Storage,
): Promise<Merges> {
  const { count } = points;
  const { forest, merges, levels } = await putForest(engine, points, weights, storage);

  let swept = 0;
  const job: Sweep = {
    first: 0,
    columns: (end) => end,
    consume: (tables, start, end) => engine.stage("listFirst", end - start, forest, tables, start),
    progress(done, total) {
      swept = done / (total + costOfMerging(points, storage, engine.threads));
      return swept;
    },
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
    engine.run.towards(swept + (1 - swept) * (1 - left / count) ** (storage === "means" ? 2 : 1));
    await engine.pipeline([...stages, engine.stage("listRow", queries, forest)]);
  }
  return { nodes: await engine.read(merges), similarities: await engine.read(levels) };
}
