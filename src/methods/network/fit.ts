import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { networkKernels } from "../../generated/network.js";
import { tally } from "../../util/arrays.js";
import { count } from "../../util/text.js";
import type { Fit, Training } from "../learner.js";
import { TrainingLoop } from "./loop.js";
import { mentionSettings, type NetworkOptions, type NetworkSettings, networkSettings } from "./settings.js";
import { graphArrays } from "./stored.js";
import { Trainer } from "./trainer.js";

const NOT_CONVERGED = "Training has not converged";

/** Rows with sentences get a second network, so that bare pairs are answered just as if there were none. */
export async function fitNetwork(training: Training, options: NetworkOptions, run: Run): Promise<Fit> {
  const { mentions, calibratedLike } = training;
  const withMentions = Boolean(mentions && training.train.mentions?.some((index) => index >= 0));
  const bare = await fitOne(
    withMentions ? { ...training, unlabelled: undefined } : training,
    networkSettings(training, options),
    !withMentions,
    run,
  );
  if (!withMentions) return bare;
  const own = { ...training, calibratedLike: calibratedLike?.forMentions };
  const fit = await fitOne(own, mentionSettings(training, options), true, run);
  return { ...fit, features: [...bare.features, "sentence"], fitted: { ...bare.fitted, forMentions: fit.fitted } };
}

function fitOne(training: Training, settings: NetworkSettings, mayWarn: boolean, run: Run): Promise<Fit> {
  return runJob(networkKernels, run, async (engine) => {
    const { hidden } = settings.shape;
    const trained = { ...settings.shape, hidden: settings.inHalves ? [hidden[0] / 2] : hidden };
    const trainer = await Trainer.open(engine, training, { ...settings, shape: trained });
    const shape = { ...trainer.settings.shape, hidden };
    const loop = new TrainingLoop(trainer, training);
    const { arrays, dimensionWeights, inverseTemperatures } = await loop.complete();
    const { curve, loss } = loop;
    const sizes = await engine.put(tally(training.train.relations, training.relationCount));
    const cause = whyNotConverged(
      curve,
      await engine.call("guessingLoss", trainer.record, sizes),
      settings.stillFalling,
    );
    // A run may fit several networks, the saved one first. One cause is enough.
    const warned = run.warnings.some((warning) => warning.startsWith(NOT_CONVERGED));
    if (cause && mayWarn && !warned) run.warn(`${NOT_CONVERGED}: after ${count(curve.length, "epoch")} ${cause}.`);
    arrays.sharpness = Float32Array.from(inverseTemperatures);
    if (trainer.architecture.withGraph) Object.assign(arrays, graphArrays(training.train));
    const fitted = { kind: "mlp", settings: shape, arrays } as const;
    return { fitted, features: shape.features, loss, curve, dimensionWeights };
  });
}

/** `guessing` is the loss of a model that ignores the terms. */
function whyNotConverged(curve: Fit["curve"], guessing: number, stillFalling: number): string | undefined {
  if (curve[curve.length - 1].loss > 0.98 * guessing) {
    return "the network does no better than guessing. Check the relations and the vectors, or try more `epochs` or another `learningRate`";
  }
  const [before, last] = [guessing, ...curve.map((point) => point.validationLoss ?? point.loss)].slice(-2);
  const falling = last < before * stillFalling && last > 0.05 * guessing;
  return falling ? "the loss was still falling quickly. Raise `epochs`" : undefined;
}
