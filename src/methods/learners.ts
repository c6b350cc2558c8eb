import type { Run } from "../engine/run.js";
import { type Feature, usesGraph } from "./features.js";
import type { Fit, Training } from "./learner.js";
import { fitLogistic } from "./logistic/fit.js";
import { checkLogisticOptions, type LogisticOptions } from "./logistic/settings.js";
import { fitNetwork } from "./network/fit.js";
import { checkNetworkOptions, type NetworkOptions, networkFeatures } from "./network/settings.js";

export type LearnerOptions = LogisticOptions & NetworkOptions;

export interface Learner {
  fit(training: Training, options: LearnerOptions, run: Run): Promise<Fit>;
  /** The options that it reads. Any other is refused, so that none is silently ignored. */
  options: readonly (keyof LearnerOptions)[];
  /** Refuses options that do not go together, before any work is done. */
  check(options: LearnerOptions & { features?: Feature[]; paper?: boolean }): void;
  /** Whether it uses the graph, given the features that were asked for. */
  usesGraph(features: Feature[] | undefined, paper: boolean): boolean;
  readsSentences: boolean;
}

export type LearnerName = "logistic" | "mlp";

export const LEARNERS: Record<LearnerName, Learner> = {
  logistic: {
    fit: fitLogistic,
    options: ["penalty", "epochs"],
    check: checkLogisticOptions,
    usesGraph: () => false,
    readsSentences: false,
  },
  mlp: {
    fit: fitNetwork,
    options: ["hidden", "depth", "activation", "dropout", "learningRate", "epochs", "batchSize"],
    check: checkNetworkOptions,
    usesGraph: (features, paper) => usesGraph(networkFeatures(features, paper)),
    readsSentences: true,
  },
};

export const DEFAULT_LEARNER: LearnerName = "mlp";
