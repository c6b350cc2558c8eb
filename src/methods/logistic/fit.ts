import type { Triples } from "../../dataset/triples.js";
import { type Engine, runJob } from "../../engine/engine.js";
import { firstEqualRows } from "../../engine/equal.js";
import type { Run } from "../../engine/run.js";
import { type LogisticKernels, logisticKernels } from "../../generated/logistic.js";
import { tally } from "../../util/arrays.js";
import { count } from "../../util/text.js";
import type { TermTable } from "../../vectors/table.js";
import type { Fit, Training } from "../learner.js";
import { minimise } from "./lbfgs.js";
import { type LogisticProblem, openObjective, type Vector } from "./objective.js";
import { openPreconditioner } from "./preconditioner.js";
import { type LogisticArrays, type LogisticShape, lanesFor, tasksFor } from "./scorer.js";
import { type LogisticOptions, logisticSettings, VECTOR_LENGTH } from "./settings.js";
import { cutShards } from "./shards.js";

/** Values kept for the triples and terms of one shard: 512 MiB. */
const SHARD_VALUES = 2 ** 27;
const CENTRE_SAMPLE = 16384;

/** Multinomial logistic regression, run to convergence. */
export async function fitLogistic(training: Training, options: LogisticOptions, run: Run): Promise<Fit> {
  const { table, train, relationCount } = training;
  const { dimensions } = table;
  const { features, blocks, penalty, epochs, standardise: scaled } = logisticSettings(training, options);

  const classWeights = training.classWeights ?? new Float32Array(relationCount).fill(1);
  const masses = Array.from(tally(train.relations, relationCount), (n, k) => n * classWeights[k]);
  const mass = masses.reduce((sum, value) => sum + value);
  const shares = classWeights.map((weight) => weight / mass);
  const priors = Float32Array.from(masses, (value) => (value + 0.01) / (mass + 0.01 * relationCount));

  return runJob(logisticKernels, run, async (engine) => {
    const x = await engine.put(table.input);
    const twins = await firstEqualRows(engine, x, dimensions);
    const shards = await cutShards(twins, train, SHARD_VALUES / lanesFor(relationCount), run);
    const { centre, gain } = scaled ? await standardise(engine, x, table, train) : { centre: new Float32Array() };
    // Two relations share their one vector of weights, half each, which would halve its penalty.
    const ridge = ((relationCount === 2 ? 2 : 1) * penalty) / mass;
    const problem: LogisticProblem = { x, dimensions, blocks, triples: train, shards, shares, ridge };
    const objective = await openObjective(engine, problem);
    const preconditioner = await openPreconditioner(engine, problem, objective, priors);
    const start = engine.alloc(Float32Array, relationCount * (blocks.length * dimensions + 1));
    await engine.call("setIntercepts", start, await engine.put(priors), relationCount, blocks.length * dimensions);
    const { parameters, losses, converged } = await minimise(engine, objective, preconditioner, start, epochs);
    if (!converged) {
      const after = count(losses.length - 1, "iteration");
      run.warn(`Logistic regression has not converged after ${after}. Raise \`epochs\` or \`penalty\`.`);
    }
    const settings: LogisticShape = { dimensions, relations: relationCount, gain };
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

/** The table as `fitLogistic` scales it by default. */
export function standardTable(table: TermTable, train: Triples, run: Run): Promise<TermTable> {
  return runJob(logisticKernels, run, async (engine) => {
    const x = await engine.put(table.input);
    await standardise(engine, x, table, train);
    return { ...table, input: await engine.read(x) };
  });
}

/** Turns the rows of `x` into unit vectors, centres them on the training terms' mean, and scales them to VECTOR_LENGTH. */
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
  await engine.call("addMean", centre, x, terms, terms.length, dimensions, true);
  // A transformer's vectors can be nearly parallel, which leaves little once their mean is gone.
  const variance = 1 - (await engine.call("dot", centre, centre, dimensions));
  const gain = Math.fround(VECTOR_LENGTH / Math.sqrt(Math.max(variance, 1e-3)));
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
