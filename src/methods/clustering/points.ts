import type { IndexedPairs } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import { panelColumns } from "../../engine/product.js";
import { STRIP } from "../../generated/assembly/clustering/neighbours.js";
import { BLOCK, PointLayout, PointRecord } from "../../generated/assembly/clustering/points.js";
import { WordBlock } from "../../generated/assembly/mentions.js";
import type { CentroidsKernels } from "../../generated/centroids.js";

export type PointEngine = Engine<Omit<CentroidsKernels, "weighClusters">>;
export type Floats = Block<Float32Array>;

/** The blocks of words that a point has. */
export const BLOCKS = [WordBlock.Between, WordBlock.Around];

export type LayoutName = keyof typeof PointLayout;

/** Points as the kernels take them. */
export interface Points {
  count: number;
  width: number;
  tasks: number;
  record: Block;
}

/** Points that stand ready, as values[count × width]. */
export interface DensePoints extends Points {
  values: Floats;
}

/** The rows that points are built from. Tails come from `right`, if it is given. */
export interface PointSource {
  layout: LayoutName;
  dimensions: number;
  left: Floats;
  right?: Floats;
  weights?: Float32Array;
  /** From `placeWords`, for the very pairs that the points are of. */
  words?: Floats;
}

export interface Projection {
  mean: Float32Array;
  /** [columns × the mean's length]. */
  basis: Float32Array;
}

export function tasksFor(count: number): number {
  return Math.ceil(count / BLOCK);
}

/** With no `pairs`, the points are the rows of `terms.left` as they stand. */
export async function pointsOf(engine: PointEngine, terms: PointSource, pairs?: IndexedPairs): Promise<Points> {
  const { layout, dimensions, left, right = left, weights, words } = terms;
  const count = pairs?.heads.length ?? left.length / dimensions;
  const ofWords = words ? words.length / count : 0;
  const width =
    ofWords + { head: dimensions, joined: 2 * dimensions, offset: dimensions, features: 3 * dimensions + 1 }[layout];
  const record = await engine.putRecords(PointRecord, {
    count,
    width,
    layout: PointLayout[layout],
    dimensions,
    left,
    right,
    heads: pairs && (await engine.put(pairs.heads)),
    tails: pairs && (await engine.put(pairs.tails)),
    weights: weights && (await engine.put(weights)),
    ...{ words, wordBlocks: words ? BLOCKS.length : 0, wordWidth: ofWords / BLOCKS.length },
    scratch: engine.alloc(Float32Array, engine.threads * BLOCK * width),
  });
  return { count, width, tasks: tasksFor(count), record };
}

export async function dense(engine: PointEngine, values: Floats, width: number): Promise<DensePoints> {
  return { ...(await pointsOf(engine, { layout: "head", dimensions: width, left: values })), values };
}

export function columnsOf({ mean, basis }: Projection): number {
  return basis.length / mean.length;
}

/** rows[… × width] as the right operand of a product. */
export async function packRows(engine: PointEngine, rows: Floats, width: number): Promise<Floats> {
  const count = rows.length / width;
  const panels = engine.alloc(Float32Array, panelColumns(count) * width);
  await engine.call("pack", panels, rows, width, 1, count, width);
  return panels;
}

/** Fills out[count × columns], with rows of unit length if asked. */
export function project(
  engine: PointEngine,
  out: Floats,
  points: Points,
  projection: Projection,
  unit: boolean,
): Promise<void> {
  return engine.scope(async () => {
    const mean = await engine.put(projection.mean);
    const panels = await packRows(engine, await engine.put(projection.basis), points.width);
    await engine.parallel("projectPoints", points.tasks, out, points.record, mean, panels, columnsOf(projection), unit);
  });
}

/** The points projected and scaled to unit length. */
export async function projected(engine: PointEngine, points: Points, projection: Projection): Promise<DensePoints> {
  const values = engine.alloc(Float32Array, points.count * columnsOf(projection));
  await project(engine, values, points, projection, true);
  return dense(engine, values, columnsOf(projection));
}

/** [count × k]: for each point, the rows of `candidates` with the largest dot products, largest first. */
export async function findNearest(
  engine: PointEngine,
  points: Points,
  candidates: Floats,
  k: number,
): Promise<Block<Int32Array>> {
  const nearest = engine.alloc(Int32Array, points.count * k);
  await engine.scope(async () => {
    const n = candidates.length / points.width;
    const panels = await packRows(engine, candidates, points.width);
    const scratch = engine.alloc(Float32Array, engine.threads * STRIP * (n + k));
    await engine.parallel("findNearest", points.tasks, nearest, points.record, panels, n, k, scratch);
  });
  return nearest;
}
