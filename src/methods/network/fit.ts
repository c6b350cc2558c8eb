import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { networkKernels } from "../../generated/network.js";
import { tally } from "../../util/arrays.js";
import { count } from "../../util/text.js";
import type { Fit, Training } from "../learner.js";
import { Course } from "./course.js";
import { checkNetworkOptions, type NetworkOptions } from "./options.js";
import { graphArrays } from "./stored.js";

/** Trains the default network or, under `paper`, the paper's. */
export function fitNetwork(training: Training, options: NetworkOptions, run: Run): Promise<Fit> {
  checkNetworkOptions(options);
  return runJob(networkKernels, run, async (engine) => {
    const course = await Course.open(engine, training, options);
    const sharpness = await course.complete();
    const { curve, loss, trainer } = course;
    const { shape } = trainer;
    const sizes = await engine.put(tally(training.train.relations, training.relationCount));
    const guessing = await engine.call("guessingLoss", trainer.record, sizes);
    const cause = whyNotConverged(curve, guessing, training.paper, options);
    if (cause) run.warn(`Training has not converged: ${cause}.`);
    const { arrays, dimensionWeights } = await trainer.save();
    arrays.sharpness = Float32Array.from(sharpness);
    if (shape.features.includes("graph")) Object.assign(arrays, graphArrays(training.train));
    return {
      fitted: { kind: "mlp", settings: shape, arrays },
      features: shape.features,
      loss,
      curve,
      dimensionWeights,
    };
  });
}

/** `guessing` is the loss of a model that ignores the terms. */
function whyNotConverged(
  curve: Fit["curve"],
  guessing: number,
  paper: boolean,
  options: NetworkOptions,
): string | undefined {
  const after = `after ${count(curve.length, "epoch")}`;
  if (curve[curve.length - 1].loss > 0.98 * guessing) {
    return `${after} the network does no better than guessing. Check the relations and the vectors, or try more --epochs or another --learning-rate`;
  }
  // Left to itself, the default runs for as long as it gains.
  if (!paper && options.epochs === undefined) return undefined;
  const [before, last] = [guessing, ...curve.map((point) => point.validationLoss ?? point.loss)].slice(-2);
  // The default's rate has fallen to nothing by its last epoch, so a smaller gain counts.
  const falling = last < before * (paper ? 0.9 : 0.95) && last > 0.05 * guessing;
  return falling ? `${after} the loss was still falling quickly. Raise --epochs` : undefined;
}
