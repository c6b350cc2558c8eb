// Lays out the record `Clusters` of assembly/upgma/clusters.ts, which describes its fields.
import type { Block } from "../../engine/block.js";
import { panelColumns } from "../../engine/product.js";
import { Clusters, LISTED } from "../../generated/assembly/upgma/clusters.js";
import { type LinkageEngine, type PairVectors, rowTasks } from "./points.js";
import { oddLines } from "./sweep.js";
import { MOST_QUERIES } from "./tuning.js";

/** Where the similarities of clusters come from: a triangular matrix, or their mean vectors. */
export type Storage = "matrix" | "means";

async function putMeans(engine: LinkageEngine, { count, depth, parts, sides, vectors }: PairVectors): Promise<Block> {
  const width = parts.length * depth;
  const means = engine.alloc(Float32Array, count * width);
  for (const [part, { side }] of parts.entries()) {
    const from = [vectors[part], await engine.put(sides[side].terms), sides[side].shares] as const;
    await engine.parallel("gatherRows", rowTasks(count), means.subarray(part * depth), width, ...from, count, depth);
  }
  return means;
}

/** Makes each point a cluster. `merges` and `mergeSimilarities` will hold the result. */
export async function putClusters(engine: LinkageEngine, points: PairVectors, weights: Float64Array, storage: Storage) {
  const { count, depth } = points;
  const width = points.parts.length * depth;
  const ints = (length: number): Block<Int32Array> => engine.alloc(Int32Array, length);
  const floats = (length: number): Block<Float32Array> => engine.alloc(Float32Array, length);
  const firstLeaf = 2 ** (32 - Math.clz32(count - 1));
  const stride = oddLines(count);
  const merges = ints(2 * (count - 1));
  const mergeSimilarities = floats(count - 1);
  // Before the means are filled, so that a job that is too large is refused at no cost.
  const panels = storage === "means" ? ints(panelColumns(count) * Math.ceil(width / 2)) : 0;
  const clusters = await engine.putRecords(Clusters, {
    points: count,
    count,
    weights: await engine.put(weights),
    nodes: ints(count),
    parents: ints(2 * count),
    slots: ints(2 * count),
    order: ints(count),
    places: ints(count),
    neighbours: ints(count * LISTED),
    similarities: floats(count * LISTED),
    lengths: ints(count),
    bounds: floats(count),
    keys: floats(2 * firstLeaf),
    firstLeaf,
    seen: ints(count),
    merges,
    mergeSimilarities,
    queries: ints(count),
    found: floats(MOST_QUERIES * stride),
    stride,
    triangle: storage === "matrix" ? floats((count * (count - 1)) / 2 + 1) : 0,
    means: storage === "means" ? await putMeans(engine, points) : 0,
    width,
    depth,
    form: await engine.put(Int32Array.from(points.factors.flat())),
    factors: points.factors.length,
    panels,
    columnLengths: floats(count),
    queryVectors: floats(MOST_QUERIES * width),
    queryLengths: floats(MOST_QUERIES),
    scratch: floats(engine.threads * width),
  });
  await engine.call("initialise", clusters);
  return { clusters, merges, mergeSimilarities };
}
