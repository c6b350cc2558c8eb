// Lays out the `Forest` of assembly/upgma/state.ts, which describes its fields.
import type { Block } from "../../engine/block.js";
import { type LinkageEngine, type Points, putRecords, rowTasks } from "./points.js";
import { oddLines } from "./sweep.js";

/** Where the similarities of clusters come from: a triangular matrix, or their mean vectors. */
export type Storage = "matrix" | "means";

/** How many neighbours a cluster remembers, as in the kernels. */
export const LISTED = 32;
/** How many clusters can be searched for at once. */
export const MOST_QUERIES = 128;

async function putMeans(engine: LinkageEngine, { count, depth, parts, sides, vectors }: Points): Promise<Block> {
  const width = parts.length * depth;
  const means = engine.alloc(Float32Array, count * width);
  for (const [part, { side }] of parts.entries()) {
    const from = [vectors[part], await engine.put(sides[side].terms), sides[side].shares] as const;
    await engine.parallel("gatherRows", rowTasks(count), means.subarray(part * depth), width, ...from, count, depth);
  }
  return means;
}

/** Makes each point a cluster. `merges` and `levels` will hold the result. */
export async function putForest(engine: LinkageEngine, points: Points, weights: Float64Array, storage: Storage) {
  const { count, depth } = points;
  const width = points.parts.length * depth;
  const words = (length: number): Block<Int32Array> => engine.alloc(Int32Array, length);
  const leaves = 2 ** (32 - Math.clz32(count - 1));
  const stride = oddLines(count);
  const merges = words(2 * (count - 1));
  const levels = engine.alloc(Float32Array, count - 1);
  // Before the means are filled, so that a job that is too large is refused at no cost.
  const panels = storage === "means" ? words((count + 7) * Math.ceil(width / 2)) : 0;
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
    panels,
    columnLengths: words(count),
    queryVectors: words(MOST_QUERIES * width),
    queryLengths: words(MOST_QUERIES),
    scratch: words(engine.threads * width),
    rescored: 0,
  });
  await engine.call("plant", forest);
  return { forest, merges, levels };
}
