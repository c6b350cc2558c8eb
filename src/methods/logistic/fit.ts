import type { Triples } from "../../dataset/triples.js";
import { type Engine, runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { type LogisticKernels, logisticKernels } from "../../generated/logistic.js";
import { tally } from "../../util/arrays.js";
import { RelvecError, wholeNumber } from "../../util/errors.js";
import { count } from "../../util/text.js";
import type { TermTable } from "../../vectors/table.js";
import type { Feature, Fit, Training } from "../learner.js";
import { minimise } from "./lbfgs.js";
import { type Mix, openObjective, type Problem, type Vector } from "./objective.js";
import { openPreconditioner } from "./preconditioner.js";
import { type LogisticArrays, type LogisticSettings, lanesFor, tasksFor } from "./scorer.js";
import { cutShards } from "./shards.js";

export interface LogisticOptions {
  /** The strength of the L2 penalty: 1 / C in scikit-learn's terms. Default: 1. */
  penalty?: number;
  /** The most iterations, each of which is a pass over the triples. Default: 1,000. */
  epochs?: number;
}

/** Outside `paper`, centred vectors are scaled to about this length, which suits a penalty of 1. */
const LENGTH = 1.75;
/** Values kept for the triples and terms of one shard: 512 MiB. */
const SHARD_VALUES = 2 ** 27;
const CENTRE_SAMPLE = 16384;

export function checkLogisticOptions({
  penalty = 1,
  epochs = 1,
  features = [],
}: LogisticOptions & { features?: Feature[] }): void {
  if (!(penalty > 0 && penalty < Infinity)) throw new RelvecError(`penalty must be above 0; got ${penalty}.`);
  wholeNumber("epochs", epochs);
  for (const feature of features) blocksOf(feature, 1);
}

/** Multinomial logistic regression, run to convergence. Under `paper` it is scikit-learn's default model. */
export async function fitLogistic(training: Training, options: LogisticOptions, run: Run): Promise<Fit> {
  const { table, train, relationCount, paper } = training;
  const { dimensions } = table;
  const { penalty = 1, epochs: mostIterations = 1000 } = options;
  const features = training.features ?? (paper ? ["concat"] : ["concat", "product"]);
  // The product of two vectors is shorter than they are by about this much.
  const blocks = features.flatMap((feature) => blocksOf(feature, paper ? 1 : Math.sqrt(dimensions) / LENGTH));

  const classWeights = training.classWeights ?? new Float32Array(relationCount).fill(1);
  const masses = Array.from(tally(train.relations, relationCount), (n, k) => n * classWeights[k]);
  const mass = masses.reduce((sum, value) => sum + value);
  const shares = classWeights.map((weight) => weight / mass);
  const priors = Float32Array.from(masses, (value) => (value + 0.01) / (mass + 0.01 * relationCount));
  const shards = await cutShards(table, train, SHARD_VALUES / lanesFor(relationCount), run);

  return runJob(logisticKernels, run, async (engine) => {
    const x = await engine.put(table.input);
    const { centre, gain } = paper ? { centre: new Float32Array() } : await standardise(engine, x, table, train);
    // Two relations share their one vector of weights, half each, which would halve its penalty.
    const ridge = ((relationCount === 2 ? 2 : 1) * penalty) / mass;
    const problem: Problem = { x, dimensions, blocks, triples: train, shards, shares, ridge };
    const objective = await openObjective(engine, problem);
    const preconditioner = await openPreconditioner(engine, problem, objective, priors);
    const start = engine.alloc(Float32Array, relationCount * (blocks.length * dimensions + 1));
    await engine.call("setIntercepts", start, await engine.put(priors), relationCount, blocks.length * dimensions);
    const { parameters, losses, converged } = await minimise(engine, objective, preconditioner, start, mostIterations);
    if (!converged) {
      const after = count(losses.length - 1, "iteration");
      run.warn(`Logistic regression has not converged after ${after}. Raise --epochs or --penalty.`);
    }
    const settings: LogisticSettings = { dimensions, relations: relationCount, gain };
    const arrays: LogisticArrays = { ...(await objective.weightsAt(parameters)), centre };
    return {
      fitted: { kind: "logistic", settings, arrays },
      features,
      loss: losses[losses.length - 1],
      curve: losses.slice(1).map((loss) => ({ loss })),
      dimensionWeights: weighDimensions(arrays.weights, dimensions, relationCount),
    };
  });
}

/** The table as `fitLogistic` scales it outside `paper`. */
export function standardTable(table: TermTable, train: Triples, run: Run): Promise<TermTable> {
  return runJob(logisticKernels, run, async (engine) => {
    const x = await engine.put(table.input);
    await standardise(engine, x, table, train);
    return { ...table, input: await engine.read(x) };
  });
}

function blocksOf(feature: Feature, productGain: number): Mix[] {
  switch (feature) {
    case "concat":
      return [
        [1, 0, 0],
        [0, 1, 0],
      ];
    case "mean":
      return [[0.5, 0.5, 0]];
    case "diff":
      return [[1, -1, 0]];
    case "product":
      return [[0, 0, productGain]];
    case "graph":
      throw new RelvecError("Logistic regression has no graph feature. Leave it out, or use --model mlp.");
  }
}

/** Turns the rows of `x` into unit vectors, centres them on the training terms' mean, and scales them to LENGTH. */
async function standardise(
  engine: Engine<LogisticKernels>,
  x: Vector,
  { found, dimensions }: TermTable,
  { heads, tails }: Triples,
): Promise<{ centre: Float32Array; gain?: number }> {
  const sample: number[] = [];
  const stride = Math.ceil(heads.length / CENTRE_SAMPLE);
  for (let i = 0; i < heads.length; i += stride) sample.push(heads[i], tails[i]);
  const terms = await engine.put(Int32Array.from(sample.filter((term) => found[term])));
  const centre = engine.alloc(Float32Array, dimensions);
  await engine.call("addUnitVectors", centre, x, terms, 1 / terms.length, terms.length, dimensions);
  // A transformer's vectors can be nearly parallel, which leaves little once their mean is gone.
  const variance = 1 - (await engine.call("dot", centre, centre, dimensions));
  const gain = Math.fround(LENGTH / Math.sqrt(Math.max(variance, 1e-3)));
  await engine.parallel("standardise", tasksFor(found.length), x, centre, gain, found.length, dimensions);
  return { centre: await engine.read(centre), gain };
}

/** The root mean square over the relations of each weight on the head, then on the tail. */
function weighDimensions(weights: Float32Array, dimensions: number, relations: number): Float32Array {
  return Float32Array.from({ length: 2 * dimensions }, (_, feature) => {
    const first = feature < dimensions ? feature : (lanesFor(relations) - 1) * dimensions + feature;
    let sum = 0;
    for (let k = 0; k < relations; k++) sum += weights[first + k * dimensions] * weights[first + k * dimensions];
    return Math.sqrt(sum / relations);
  });
}
