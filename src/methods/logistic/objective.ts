import type { Triples } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import type { Engine, Stage } from "../../engine/engine.js";
import type { LogisticKernels } from "../../generated/logistic.js";
import { lanesFor, ROWS, tasksFor } from "./scorer.js";
import type { Shard } from "./shards.js";

export type Vector = Block<Float32Array>;

/** A block of features, as its factors on the head's vector, the tail's, and their element-wise product. */
export type Mix = readonly [head: number, tail: number, product: number];

export interface Problem {
  /** [terms × dimensions] */
  x: Vector;
  dimensions: number;
  blocks: Mix[];
  triples: Triples;
  shards: Shard[];
  /** The weight in the loss of one triple of each relation. */
  shares: Float32Array;
  /** The penalty is ½ · ridge · |weights|². */
  ridge: number;
}

export interface Objective {
  /** The kernels' `Problem`. */
  layout: Block;
  /** Returns the loss at parameters[relations × (features + 1)], and writes its gradient. */
  evaluate(parameters: Vector, gradient: Vector): Promise<number>;
  /** Writes, in the parameters' shape, the second derivatives by each parameter and its relation's intercept. */
  measureCurvature(parameters: Vector, moments: Vector): Promise<unknown>;
  /** The parameters as a scorer takes them. */
  weightsAt(parameters: Vector): Promise<{ weights: Float32Array; bias: Float32Array }>;
}

const PARTS = 16;
/** Rows of the gradient, or columns of the weights, in a task. */
const STRIP = 64;
const SPREAD_SAMPLE = 2048;

/** Cross-entropy with an L2 penalty that spares the intercepts. */
export async function openObjective(engine: Engine<LogisticKernels>, problem: Problem): Promise<Objective> {
  const { dimensions, blocks, triples, shards, ridge } = problem;
  const relations = problem.shares.length;
  const lanes = lanesFor(relations);
  const hasProduct = blocks.some((mix) => mix[2]);
  const columns = (hasProduct ? 3 : 2) * lanes;
  const floats = (length: number): Vector => engine.alloc(Float32Array, length);
  const weights = floats(3 * lanes * dimensions);
  const words = 4 * Math.ceil(dimensions / 8);
  const [weightCodes, termPanels] = [0, 1].map(() => engine.alloc(Int32Array, 2 * lanes * words));
  const productPanels = floats((lanes + 4) * dimensions);
  const spreads = floats(2 * dimensions);
  const scratchSize = ROWS * (2 * words + 4 * lanes);
  const bias = await engine.put(new Float32Array(lanes).fill(-Infinity));
  const fields = [
    ...[dimensions, relations, lanes, blocks.length],
    problem.x.at,
    (await engine.put(Float32Array.from(blocks.flat()))).at,
    (await engine.put(problem.shares)).at,
    ...[weights.at, bias.at, spreads.at, weightCodes.at, floats(2 * lanes).at, termPanels.at],
    hasProduct ? productPanels.at : 0,
    floats(Math.max(...shards.map(({ terms }) => terms.length)) * 2 * lanes).at,
    floats(Math.max(...shards.map(({ ends }) => ends.length / 2)) * lanes).at,
    floats(PARTS * (dimensions + 1) * 3 * lanes).at,
    engine.alloc(Float64Array, PARTS).at,
    ...[floats(engine.threads * scratchSize).at, scratchSize],
  ];
  const layout = await engine.put(Uint32Array.from(fields));
  const stride = Math.ceil(shards[0].terms.length / SPREAD_SAMPLE);
  const sample = await engine.put(shards[0].terms.filter((_, i) => i % stride === 0));
  await engine.call("measureSpreads", spreads, problem.x, sample, sample.length, dimensions);

  const passes: ((curvature: boolean) => [Stage, number][])[] = [];
  for (const shard of shards) {
    const [termCount, n] = [shard.terms.length, shard.ends.length / 2];
    const own = (column: Int32Array): Promise<Block> => engine.put(column.subarray(shard.first, shard.first + n));
    const terms = [engine.alloc(Int32Array, termCount * words), floats(termCount)] as const;
    await engine.parallel(
      "encodeTerms",
      tasksFor(termCount),
      layout,
      ...terms,
      await engine.put(shard.terms),
      termCount,
    );
    const pairs = [await own(triples.heads), await own(triples.tails), await engine.put(shard.ends)] as const;
    const incident = [await engine.put(shard.starts), await engine.put(shard.members)] as const;
    const labels = await own(triples.relations);
    passes.push((curvature) => [
      [engine.stage("projectTerms", tasksFor(termCount), layout, ...terms, termCount), 1],
      [engine.stage("scoreTriples", PARTS, layout, ...pairs, labels, n, curvature), roundsFor(n)],
      [engine.stage("gatherGradient", PARTS, layout, ...terms, ...incident, termCount), roundsFor(termCount)],
    ]);
  }
  const pack = (panels: Block, rows: Block, count: number, depth: number): Stage =>
    engine.stage("packColumns", Math.ceil(count / STRIP), panels, rows, depth, 1, count, depth, STRIP);
  const expand = (parameters: Vector): Promise<void> =>
    engine.pipeline([
      engine.stage("expandWeights", relations, layout, parameters),
      pack(termPanels, weightCodes, 2 * lanes, words),
      ...(hasProduct ? [pack(productPanels, weights.subarray(2 * lanes * dimensions), lanes, dimensions)] : []),
    ]);

  const sweep = async (parameters: Vector, sums: Vector, curvature: boolean): Promise<number> => {
    await expand(parameters);
    for (const [stage, rounds] of passes.flatMap((pass) => pass(curvature))) await engine.pipeline([stage], rounds);
    await engine.pipeline([
      engine.stage("sumParts", Math.ceil((dimensions + 1) / STRIP), layout, STRIP),
      engine.stage("contractGradient", relations, layout, sums, parameters, curvature ? 0 : ridge),
    ]);
    return engine.call("takeLoss", layout, parameters, ridge);
  };

  return {
    layout,
    evaluate: (parameters, gradient) => sweep(parameters, gradient, false),
    measureCurvature: (parameters, moments) => sweep(parameters, moments, true),
    async weightsAt(parameters) {
      await expand(parameters);
      return { weights: await engine.read(weights.subarray(0, columns * dimensions)), bias: await engine.read(bias) };
    },
  };
}

function roundsFor(rows: number): number {
  return Math.ceil(tasksFor(rows) / PARTS);
}
