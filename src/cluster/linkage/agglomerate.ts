// Drives the kernels of forest.ts: one sweep over all points, and then merges and searches in turn.
import type { Block } from "../../engine/block.js";
import type { Stage } from "../../engine/board.js";
import { type LinkageEngine, type Points, putRecords, ROWS, rowTasks } from "./points.js";
import { oddLines, sweep } from "./sweep.js";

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

async function putMeans(engine: LinkageEngine, { count, depth, parts, sides, vectors }: Points): Promise<Block> {
  const width = parts.length * depth;
  const means = engine.alloc(Float32Array, count * width);
  for (const [part, { side }] of parts.entries()) {
    const from = [vectors[part], await engine.put(sides[side].terms), sides[side].shares] as const;
    await engine.parallel("gatherRows", rowTasks(count), means.subarray(part * depth), width, ...from, count, depth);
  }
  return means;
}

export async function agglomerate(
  engine: LinkageEngine,
  points: Points,
  weights: Float64Array,
  storage: Storage,
): Promise<Merges> {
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
  });
  const panels = words(MOST_QUERIES * width);
  const scratch = words(engine.threads * 8 * Math.max(width, ROWS));
  await engine.call("plant", forest);

  const swept = 0.6;
  await sweep(engine, points, {
    first: 0,
    columns: (end) => end,
    consume: (tables, start, end) => engine.stage("listFirst", end - start, forest, tables, start),
    progress: (end) => swept * (end / count) ** 2,
  });

  // A step may walk a column of the matrix, or compare two lists' worth of means.
  const steps = Math.ceil(2e6 / (storage === "matrix" ? count : LISTED * width) + 16);
  for (let left = count, queries = count; left > 1; ) {
    const most = Math.min(MOST_QUERIES, 8 + (left >> 5));
    queries = await engine.call("advance", forest, queries, steps, most);
    left = await engine.call("clustersLeft", forest);
    const stages: Stage[] = [];
    if (queries > 0 && storage === "means") {
      stages.push(engine.stage("packQueries", Math.ceil(queries / 8), forest, panels, scratch, queries));
      stages.push(engine.stage("multiplyMeans", rowTasks(left), forest, panels, scratch, queries));
    }
    engine.run.towards(1 - (1 - swept) * (left / count) ** 2);
    await engine.pipeline([...stages, engine.stage("listRow", queries, forest)]);
  }
  return { nodes: await engine.read(merges), similarities: await engine.read(levels) };
}
