import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { networkKernels } from "../../generated/network.js";
import type { Fit, Training } from "../learner.js";
import { Course } from "./course.js";
import { graphArrays } from "./graph.js";
import { checkNetworkOptions, type NetworkOptions } from "./options.js";

export type { NetworkOptions };

/** Trains the default network or, under `paper`, the paper's. */
export function fitNetwork(training: Training, options: NetworkOptions, run: Run): Promise<Fit> {
  checkNetworkOptions(options);
  return runJob(networkKernels, run, async (engine) => {
    const course = await Course.open(engine, training, options);
    const sharpness = await course.complete();
    const { curve, loss, trainer } = course;
    const { shape } = trainer;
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
