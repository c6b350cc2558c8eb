import type { Triples } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import type { Stage } from "../../engine/task-queue.js";
import { ROWS } from "../../generated/assembly/logistic/model.js";
import { FitState, PARTS, Shard as ShardRecord } from "../../generated/assembly/logistic/objective.js";
import type { LogisticKernels } from "../../generated/logistic.js";
import { hasProduct, type Mix } from "../features.js";
import { lanesFor, tasksFor } from "./scorer.js";
import type { Shard } from "./shards.js";

export type Vector = Block<Float32Array>;

export interface LogisticProblem {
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
  /** The record `FitState`. */
  state: Block;
  /** Returns the loss at parameters[relations × (features + 1)], and writes its gradient. */
  evaluate(parameters: Vector, gradient: Vector): Promise<number>;
  /** Writes, in the parameters' shape, the second derivatives by each parameter and its relation's intercept. */
  measureCurvature(parameters: Vector, moments: Vector): Promise<unknown>;
  /** The parameters as a scorer takes them. */
  weightsAt(parameters: Vector): Promise<{ weights: Float32Array; bias: Float32Array }>;
}

/** Rows of the gradient, or columns of the weights, in a task. */
const STRIP = 64;
const SPREAD_SAMPLE = 2048;

/** Cross-entropy with an L2 penalty that spares the intercepts. */
export async function openObjective(engine: Engine<LogisticKernels>, problem: LogisticProblem): Promise<Objective> {
  const { dimensions, blocks, triples, shards, ridge } = problem;
  const relations = problem.shares.length;
  const lanes = lanesFor(relations);
  const withProduct = hasProduct(blocks);
  const columns = (withProduct ? 3 : 2) * lanes;
  const floats = (length: number): Vector => engine.alloc(Float32Array, length);
  const weights = floats(3 * lanes * dimensions);
  const words = 4 * Math.ceil(dimensions / 8);
  const [weightCodes, termPanels] = [0, 1].map(() => engine.alloc(Int32Array, 2 * lanes * words));
  const productPanels = floats((lanes + 4) * dimensions);
  const spreads = floats(2 * dimensions);
  const scratchSize = ROWS * (2 * words + 4 * lanes);
  const bias = await engine.put(new Float32Array(lanes).fill(-Infinity));
  const state = await engine.putRecords(FitState, {
    ...{ dimensions, relations, lanes, weights, bias, spreads, weightCodes, termPanels, scratchSize },
    x: problem.x,
    blocks: blocks.length,
    mix: await engine.put(Float32Array.from(blocks.flat())),
    shares: await engine.put(problem.shares),
    weightSteps: floats(2 * lanes),
    productPanels: withProduct ? productPanels : undefined,
    projections: floats(Math.max(...shards.map(({ terms }) => terms.length)) * 2 * lanes),
    residuals: floats(Math.max(...shards.map(({ ends }) => ends.length / 2)) * lanes),
    parts: floats(PARTS * (dimensions + 1) * 3 * lanes),
    losses: engine.alloc(Float64Array, PARTS),
    scratch: floats(engine.threads * scratchSize),
  });
  const stride = Math.ceil(shards[0].terms.length / SPREAD_SAMPLE);
  const sample = await engine.put(shards[0].terms.filter((_, i) => i % stride === 0));
  await engine.call("measureSpreads", spreads, problem.x, sample, sample.length, dimensions);

  const passes: { record: Block; count: number; termCount: number }[] = [];
  for (const { first, terms, ends, starts, members } of shards) {
    const sizes = { count: ends.length / 2, termCount: terms.length };
    const own = (column: Int32Array) => engine.put(column.subarray(first, first + sizes.count));
    const record = await engine.putRecords(ShardRecord, {
      ...sizes,
      heads: await own(triples.heads),
      tails: await own(triples.tails),
      labels: await own(triples.relations),
      ends: await engine.put(ends),
      starts: await engine.put(starts),
      members: await engine.put(members),
      terms: await engine.put(terms),
      codes: engine.alloc(Int32Array, terms.length * words),
      steps: floats(terms.length),
    });
    await engine.parallel("encodeTerms", tasksFor(terms.length), state, record);
    passes.push({ record, ...sizes });
  }
  const pack = (panels: Block, rows: Block, count: number, depth: number): Stage =>
    engine.stage("packColumns", Math.ceil(count / STRIP), panels, rows, depth, 1, count, depth, STRIP);
  const expand = (parameters: Vector): Promise<void> =>
    engine.pipeline([
      engine.stage("expandWeights", relations, state, parameters),
      pack(termPanels, weightCodes, 2 * lanes, words),
      ...(withProduct ? [pack(productPanels, weights.subarray(2 * lanes * dimensions), lanes, dimensions)] : []),
    ]);

  const sweep = async (parameters: Vector, sums: Vector, curvature: boolean): Promise<number> => {
    await expand(parameters);
    for (const { record, count, termCount } of passes) {
      await engine.parallel("projectTerms", tasksFor(termCount), state, record);
      await engine.pipeline([engine.stage("scoreTriples", PARTS, state, record, curvature)], roundsFor(count));
      await engine.pipeline([engine.stage("gatherGradient", PARTS, state, record)], roundsFor(termCount));
    }
    await engine.pipeline([
      engine.stage("sumParts", Math.ceil((dimensions + 1) / STRIP), state, STRIP),
      engine.stage("contractGradient", relations, state, sums, parameters, curvature ? 0 : ridge),
    ]);
    return engine.call("takeLoss", state, parameters, ridge);
  };

  return {
    state,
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
