// Learns a space from unlabelled pairs: centred vectors for a measure, and the default method's points.

import { fieldOf, type Mentions } from "../../dataset/tokens.js";
import { firstInstances, type IndexedPairs, pickPairs, singly } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { clusterKernels } from "../../generated/cluster.js";
import { indicesWhere, joined, pick, range, tally } from "../../util/arrays.js";
import type { TermTable } from "../../vectors/table.js";
import { centreOfWords, mentionKeys, mentionWriter } from "../mentions.js";
import type { Measure } from "../upgma/measures.js";
import { sumClusters } from "./centroids.js";
import { type ClusterEngine, gatherCentred, gatherRows, principalComponents, sampleRows } from "./components.js";
import type { ClusterMethod } from "./method.js";
import {
  BLOCKS,
  columnsOf,
  type DensePoints,
  dense,
  type Floats,
  findNearest,
  type PointSource,
  type Points,
  type Projection,
  pointsOf,
  projected,
} from "./points.js";
import { centre, oriented, projectTerms, type Space, type SpaceArrays, smooth, wholeTerms } from "./space.js";
import {
  COMPONENTS,
  ENOUGH_COMPLETE_PAIRS,
  LEAST_TOPIC_WEIGHT,
  SAMPLE,
  SMOOTHING,
  SPREAD,
  TAILS_PER_TOPIC,
  WORDS,
} from "./tuning.js";
import { placeWords, sumWords, type WordArrays } from "./words.js";

/** A sample of the pairs' known terms, in which a term counts as often as it occurs. */
function sampleTerms({ found }: TermTable, { heads, tails }: IndexedPairs, seed: number): Int32Array {
  const rows = sampleRows(2 * heads.length, 2 * SAMPLE, seed);
  return rows.map((row) => (row % 2 ? tails : heads)[row >> 1]).filter((term) => found[term]);
}

/** The table's unit vectors, centred on the mean of the pairs' terms and scaled to unit length again. */
async function centreTable(
  engine: ClusterEngine,
  table: TermTable,
  pairs: IndexedPairs,
  seed: number,
): Promise<{ input: Floats; context?: Floats; means: SpaceArrays }> {
  const { dimensions } = table;
  const sample = singly(sampleTerms(table, pairs, seed));
  const centred = async (values: Float32Array): Promise<[Floats, Float32Array]> => {
    const vectors = await engine.put(values);
    const sum = await sumClusters(engine, await pointsOf(engine, wholeTerms(dimensions, vectors), sample), 1);
    await engine.call("scaleBy", sum, dimensions, 1 / sample.heads.length);
    const mean = await engine.read(sum);
    return [await centre(engine, vectors, dimensions, mean), mean];
  };
  const [input, inputMean] = await centred(table.input);
  if (!table.context) return { input, means: { inputMean } };
  const [context, contextMean] = await centred(table.context);
  return { input, context, means: { inputMean, contextMean } };
}

/** The vectors that a measure compares: as they are, or centred on the pairs' terms. */
export async function measuredTable(
  table: TermTable,
  pairs: IndexedPairs,
  { centred, seed }: ClusterMethod,
  run: Run,
): Promise<{ vectors: TermTable; inputMean?: Float32Array }> {
  if (!centred) return { vectors: table };
  return runJob(clusterKernels, run, async (engine) => {
    const { input, context, means } = await centreTable(engine, table, pairs, seed);
    const values = { input: await engine.read(input), context: context && (await engine.read(context)) };
    return { vectors: { ...table, ...values }, inputMean: means.inputMean };
  });
}

/** Where a measure's clusters are described: among the input vectors, put together as the measure does it. */
export function measureSpace(measure: Measure, dimensions: number, inputMean?: Float32Array): Space {
  const layout = measure === "first" ? "head" : measure === "diff" ? "offset" : "joined";
  const unit = inputMean !== undefined || (measure !== "concat" && measure !== "diff");
  return { settings: { layout, termWidth: dimensions, unit, neighbours: 0 }, arrays: inputMean ? { inputMean } : {} };
}

/** 1 where the heads are about as varied as the tails, and towards 0 where a few heads each have many tails. */
function headVariety({ heads, tails }: IndexedPairs): number {
  return Math.min(1, (TAILS_PER_TOPIC * new Set(heads).size) / new Set(tails).size);
}

/**
 * The weights of the features. Where a few heads each have many tails, a head tells the topic and not the relation:
 * it then counts for less, and what it predicts of the tail is taken out.
 */
function weighFeatures(
  engine: ClusterEngine,
  terms: PointSource,
  variety: number,
  sample: IndexedPairs,
  offset: number,
): Promise<Float32Array> {
  return engine.scope(async () => {
    const n = terms.dimensions;
    const head = Math.max(LEAST_TOPIC_WEIGHT, Math.sqrt(variety));
    const block = engine.alloc(Float32Array, n);
    await engine.call("fitSlopes", block, (await pointsOf(engine, terms, sample)).record, 1 - variety);
    const slopes = await engine.read(block);

    const points = await pointsOf(engine, { ...terms, weights: Float32Array.of(head, 1, 1, 1, 1, ...slopes) }, sample);
    const { values } = await gatherCentred(engine, points);
    const inverseSpread = async (from: number, columns: number): Promise<number> => {
      const variance = await engine.call("meanSquare", values.subarray(from), points.count, points.width, columns);
      return variance > 1e-8 ? 1 / Math.sqrt(variance) : 0;
    };
    const linear = Math.SQRT2 * (await inverseSpread(0, 2 * n));
    const distances = SPREAD.distances * (await inverseSpread(2 * n, n));
    const cosine = SPREAD.cosine * (await inverseSpread(3 * n, 1));
    return Float32Array.of(head, linear, offset * linear, distances, cosine, ...slopes);
  });
}

/**
 * Smooths the listed points, the anchors, over their neighbours, and then all points over their nearest among the
 * results. A model keeps only those, since an anchor's own point would give its pair away.
 */
async function learnSmoothing(
  engine: ClusterEngine,
  points: DensePoints,
  rows: Int32Array,
  neighbours: number,
): Promise<SpaceArrays> {
  const anchors = await gatherRows(engine, points, rows);
  engine.run.towards(0.3);
  const nearest = await findNearest(engine, await dense(engine, anchors, points.width), anchors, neighbours);
  let smoothed = anchors;
  for (let hop = 1; hop < SMOOTHING.hops; hop++) {
    const next = engine.alloc(Float32Array, anchors.length);
    await engine.call("diffuse", next, smoothed, rows.length, points.width, nearest, neighbours);
    smoothed = next;
  }
  engine.run.towards(1);
  await smooth(engine, points, smoothed, await findNearest(engine, points, smoothed, neighbours));
  return { smoothed: await engine.read(smoothed) };
}

/** The record `Mentions`, and how to project the blocks of words of those with these indices. */
async function learnWords(engine: ClusterEngine, mentions: Mentions, indices: Int32Array, seed: number) {
  const sample = pick(indices, sampleRows(indices.length, SAMPLE, seed));
  const centre = await centreOfWords(engine, mentions, sample);
  const record = await mentionWriter(engine, centre)(mentions);
  const projections: Projection[] = [];
  for (const block of BLOCKS) {
    const sums = await sumWords(engine, record, mentionKeys(sample), block, centre.length);
    projections.push(await principalComponents(engine, sums, { rank: WORDS.components, seed, halfWhiten: true }));
  }
  const arrays: WordArrays = {
    wordCentre: await engine.read(centre),
    blockMeans: joined(...projections.map(({ mean }) => mean)),
    blockBases: joined(...projections.map(({ basis }) => basis)),
    blockWeights: Float32Array.from(WORDS.spreads),
  };
  return { record, arrays };
}

/** What is known of some pairs: their terms' vectors, and the mentions that any of them are. */
export interface Evidence {
  table: TermTable;
  mentions?: Mentions;
  /** Keeps "A causes B" apart from "B is caused by A", as their labels are. */
  directed?: boolean;
}

interface Learnt {
  space: Space;
  points: DensePoints;
  plain: DensePoints;
}

/** It learns from the pairs that have both vectors, if there are enough, and places the rest among them. */
async function learnFromDistinct(
  engine: ClusterEngine,
  { table: embedded, mentions, directed }: Evidence,
  given: IndexedPairs,
  seed: number,
): Promise<Learnt> {
  const { run } = engine;
  // Where no term has a vector, all have the same, and only the sentences tell the pairs apart.
  const table = embedded.found.some(Boolean) ? embedded : { ...embedded, found: embedded.found.map(() => 1) };
  const complete = indicesWhere(given.heads.length, (i) => table.found[given.heads[i]] && table.found[given.tails[i]]);
  const enough = complete.length >= Math.min(ENOUGH_COMPLETE_PAIRS, given.heads.length / 2);
  const rows = enough ? complete : range(given.heads.length);
  const swapped = headVariety(oriented(pickPairs(given, rows), true)) < 1;
  const pairs = oriented(given, swapped);
  const learnt = pickPairs(pairs, rows);
  const termCount = table.found.length;
  run.towards(0.02);
  const { input, context, means } = await centreTable(engine, table, learnt, seed);
  const whole = wholeTerms(table.dimensions, input, context);
  const occurrences = tally(sampleTerms(table, learnt, seed), termCount);
  const sampled = indicesWhere(termCount, (term) => occurrences[term]);
  const termProjection = await principalComponents(engine, await pointsOf(engine, whole, singly(sampled)), {
    rank: COMPONENTS.terms,
    seed,
    counts: pick(occurrences, sampled),
    halfWhiten: true,
  });
  const termWidth = columnsOf(termProjection);
  const left = engine.alloc(Float32Array, termCount * termWidth);
  run.towards(0.05);
  await projectTerms(engine, left, whole, table.found, termProjection);

  const indices = given.mentions?.filter((index) => index >= 0) ?? new Int32Array();
  const ofWords = mentions && (await learnWords(engine, mentions, indices, seed));
  const headsFirst = mentions ? indices.filter((index) => !fieldOf(mentions, index, "tailFirst")).length : 0;
  const sample = pickPairs(learnt, sampleRows(rows.length, SAMPLE, seed));
  const weights = await weighFeatures(
    engine,
    { layout: "features", dimensions: termWidth, left },
    headVariety(learnt),
    sample,
    !directed && headsFirst > WORDS.inTextOrder * given.heads.length ? WORDS.offset : SPREAD.offset,
  );
  const featuresOf = async (own: IndexedPairs): Promise<Points> => {
    const batch = ofWords && own.mentions && { mentions: ofWords.record, keys: mentionKeys(own.mentions) };
    const words = ofWords && (await placeWords(engine, ofWords.arrays, own.heads.length, batch));
    return pointsOf(engine, { layout: "features", dimensions: termWidth, left, weights, words }, own);
  };
  // Few pairs support few components: with more, each pair would have a direction to itself.
  const supported = Math.max(COMPONENTS.leastOfPairs, Math.ceil(Math.sqrt(rows.length)));
  const pairProjection = await principalComponents(engine, await featuresOf(sample), {
    rank: Math.min(mentions ? WORDS.pairs : COMPONENTS.pairs, supported),
    seed,
    halfWhiten: mentions !== undefined,
  });
  run.towards(0.15);
  const points = await projected(engine, await featuresOf(pairs), pairProjection);

  const plain = await dense(engine, await gatherRows(engine, points), points.width);

  // A point's first neighbour is often itself, so one alone would smooth nothing.
  const neighbours = Math.min(SMOOTHING.neighbours, Math.floor(rows.length / SMOOTHING.pairsPerNeighbour));
  const anchors = pick(rows, sampleRows(rows.length, SMOOTHING.anchors, seed));
  const arrays = {
    ...means,
    ...ofWords?.arrays,
    termMean: termProjection.mean,
    termBasis: termProjection.basis,
    weights,
    pairMean: pairProjection.mean,
    pairBasis: pairProjection.basis,
    ...(neighbours > 1 && (await learnSmoothing(engine, points, anchors, neighbours))),
  };
  const settings = { layout: "features" as const, termWidth, unit: true, neighbours, ...(swapped && { swapped }) };
  return { space: { settings, arrays }, points, plain };
}

/**
 * The default method's space, the pairs in it, and the `plain` points before smoothing. Each distinct pair counts once,
 * since copies would be each other's only neighbours. `placePairs` gives the same points, bit for bit.
 */
export async function learnSpace(
  engine: ClusterEngine,
  evidence: Evidence,
  pairs: IndexedPairs,
  seed: number,
): Promise<Learnt> {
  const firsts = firstInstances(pairs);
  const distinct = indicesWhere(firsts.length, (i) => firsts[i] === i);
  const { space, points, plain } = await learnFromDistinct(engine, evidence, pickPairs(pairs, distinct), seed);
  const places = new Int32Array(firsts.length);
  for (const [place, row] of distinct.entries()) places[row] = place;
  const withCopies = async (own: DensePoints) =>
    dense(engine, await gatherRows(engine, own, pick(places, firsts)), own.width);
  return { space, points: await withCopies(points), plain: await withCopies(plain) };
}
