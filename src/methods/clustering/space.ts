// The space in which a clustering's pairs are points. Placing pairs in it is all that a saved clustering needs.

import { type IndexedPairs, singly } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import { range } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import type { TermTable } from "../../vectors/table.js";
import {
  columnsOf,
  type DensePoints,
  type Floats,
  findNearest,
  type LayoutName,
  type PointEngine,
  type PointSource,
  type Points,
  type Projection,
  pointsOf,
  project,
  projected,
  tasksFor,
} from "./points.js";
import { SMOOTHING } from "./tuning.js";
import { type PlacedMentions, placeWords, type WordArrays } from "./words.js";

export interface SpaceSettings {
  layout: LayoutName;
  /** The length of a placed term. */
  termWidth: number;
  /** Whether term vectors get unit length. */
  unit: boolean;
  /** How many anchors a point is smoothed over. */
  neighbours: number;
  /** The tails are the topics, so each pair is taken the other way round. */
  swapped?: boolean;
}

type TermArray = "inputMean" | "contextMean" | "termMean" | "termBasis";
type PairArray = "weights" | "pairMean" | "pairBasis" | "anchors" | "smoothed";
/** Those that a method does not use are absent. */
export type SpaceArrays = Partial<Record<TermArray | PairArray, Float32Array> & WordArrays>;

export interface Space {
  settings: SpaceSettings;
  arrays: SpaceArrays;
}

/** Gives the rows of vectors[… × dimensions] unit length, about `mean` if there is one. */
export async function centre(
  engine: PointEngine,
  vectors: Floats,
  dimensions: number,
  mean?: Float32Array,
): Promise<Floats> {
  const count = vectors.length / dimensions;
  await engine.parallel("centreTerms", tasksFor(count), vectors, count, dimensions, mean ? await engine.put(mean) : 0);
  return vectors;
}

/** A term as one point: its input vector, then its output vector if it has one. */
export function wholeTerms(dimensions: number, input: Floats, context?: Floats): PointSource {
  return { layout: context ? "joined" : "head", dimensions, left: input, right: context };
}

/** Fills out[terms × columns] with the whole terms projected. An unknown term gets zeros. */
export async function projectTerms(
  engine: PointEngine,
  out: Floats,
  whole: PointSource,
  found: Uint8Array,
  projection: Projection,
): Promise<void> {
  await project(engine, out, await pointsOf(engine, whole, singly(range(found.length))), projection, false);
  await engine.call("clearUnknown", out, await engine.put(found), found.length, columnsOf(projection));
}

export function oriented(pairs: IndexedPairs, swapped?: boolean): IndexedPairs {
  return swapped ? { ...pairs, heads: pairs.tails, tails: pairs.heads } : pairs;
}

/** Fills out[terms × termWidth]. */
export function placeTerms(
  engine: PointEngine,
  { settings, arrays }: Space,
  table: TermTable,
  out: Floats,
): Promise<void> {
  const { dimensions } = table;
  const { inputMean, contextMean, termMean, termBasis } = arrays;
  return engine.scope(async () => {
    if (!termMean || !termBasis) {
      await engine.write(out, table.input);
      if (settings.unit) await centre(engine, out, dimensions, inputMean);
      return;
    }
    const input = await centre(engine, await engine.put(table.input), dimensions, inputMean);
    let context: Floats | undefined;
    if (contextMean) {
      if (!table.context)
        throw new RelvecError("This model was made with output vectors too. Give them with `contextVectors`.");
      context = await centre(engine, await engine.put(table.context), dimensions, contextMean);
    }
    const whole = wholeTerms(dimensions, input, context);
    await projectTerms(engine, out, whole, table.found, { mean: termMean, basis: termBasis });
  });
}

/** Moves each point towards the rows of `smoothed` that nearest[count × k] lists for it. */
export function smooth(
  engine: PointEngine,
  points: DensePoints,
  smoothed: Floats,
  nearest: Block<Int32Array>,
): Promise<void> {
  const k = nearest.length / points.count;
  return engine.parallel("smooth", points.tasks, points.record, smoothed, nearest, k, SMOOTHING.ownWeight);
}

/** The unit points of pairs of placed terms. */
export async function placePairs(
  engine: PointEngine,
  { settings, arrays }: Space,
  terms: Floats,
  pairs: IndexedPairs,
  batch?: PlacedMentions,
): Promise<Points> {
  const { weights, pairMean, pairBasis, anchors, smoothed } = arrays;
  const words = arrays.wordCentre && (await placeWords(engine, arrays as WordArrays, pairs.heads.length, batch));
  const source = { layout: settings.layout, dimensions: settings.termWidth, left: terms, weights, words };
  const built = await pointsOf(engine, source, oriented(pairs, settings.swapped));
  if (!pairMean || !pairBasis) return built;
  const points = await projected(engine, built, { mean: pairMean, basis: pairBasis });
  if (smoothed) {
    // Models of format 1 sought neighbours among the anchors before smoothing.
    const nearest = await findNearest(engine, points, await engine.put(anchors ?? smoothed), settings.neighbours);
    await smooth(engine, points, await engine.put(smoothed), nearest);
  }
  return points;
}
