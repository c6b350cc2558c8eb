// What a mention's words add to its pair's features: those between the terms, and those around them.

import type { Block } from "../../engine/block.js";
import { BLOCKS, type DensePoints, dense, type Floats, type PointEngine, project, tasksFor } from "./points.js";

/** Blocks of whole word vectors are written out for so many mentions at a time. */
const PORTION = 8192;

/** The words' mean, and for each block its mean, its principal components and its weight. */
export type WordArrays = Record<"wordCentre" | "blockMeans" | "blockBases" | "blockWeights", Float32Array>;

/** The record `Mentions`, with its words centred on `wordCentre`, and each pair's key. */
export interface PlacedMentions {
  mentions: Block;
  keys: Int32Array;
}

/** [keys × dimensions]: the unit sum of each mention's words in a block. `mentions` is the record `Mentions`. */
export async function sumWords(
  engine: PointEngine,
  mentions: Block,
  keys: Int32Array,
  block: number,
  dimensions: number,
): Promise<DensePoints> {
  const sums = engine.alloc(Float32Array, keys.length * dimensions);
  await engine.parallel(
    "writeBlocks",
    tasksFor(keys.length),
    sums,
    mentions,
    await engine.put(keys),
    keys.length,
    block,
  );
  return dense(engine, sums, dimensions);
}

/** [blocks × pairs × components]: each block projected, at the length of its weight. A bare pair gets zeros. */
export async function placeWords(
  engine: PointEngine,
  arrays: WordArrays,
  count: number,
  batch?: PlacedMentions,
): Promise<Floats> {
  const { wordCentre, blockMeans, blockBases, blockWeights } = arrays;
  const dimensions = wordCentre.length;
  const columns = blockBases.length / blockMeans.length;
  const out = engine.alloc(Float32Array, BLOCKS.length * count * columns);
  if (!batch) return out;
  const part = (values: Float32Array, i: number) =>
    values.subarray((i * values.length) / BLOCKS.length, ((i + 1) * values.length) / BLOCKS.length);
  for (const [i, block] of BLOCKS.entries()) {
    const projection = { mean: part(blockMeans, i), basis: part(blockBases, i) };
    for (let first = 0; first < count; first += PORTION) {
      const keys = batch.keys.subarray(first, first + PORTION);
      const own = out.subarray((i * count + first) * columns);
      await engine.scope(async () => {
        await project(engine, own, await sumWords(engine, batch.mentions, keys, block, dimensions), projection, true);
        await engine.call("scaleBy", own, keys.length * columns, blockWeights[i]);
        const isMention = await engine.put(Uint8Array.from(keys, (key) => Number(key >= 0)));
        await engine.call("clearUnknown", own, isMention, keys.length, columns);
      });
    }
  }
  return out;
}
