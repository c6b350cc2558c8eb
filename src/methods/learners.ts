import type { Triples } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { Feature, Fit, Fitted, Training } from "./learner.js";
import { checkLogisticOptions, fitLogistic, type LogisticOptions } from "./logistic/fit.js";
import { fitNetwork } from "./network/fit.js";
import { checkNetworkOptions, NETWORK_OPTIONS, type NetworkOptions, networkFeatures } from "./network/options.js";
import { rememberGraph } from "./network/stored.js";

export type LearnerOptions = LogisticOptions & NetworkOptions;

export interface Learner {
  fit(training: Training, options: LearnerOptions, run: Run): Promise<Fit>;
  /** The options that it reads. Any other is refused, so that none is silently ignored. */
  options: readonly (keyof LearnerOptions)[];
  /** Refuses options that are out of range, before any work is done. */
  check(options: LearnerOptions & { features?: Feature[] }): void;
  /** Whether it uses the graph, given the features that were asked for. */
  usesGraph(features: Feature[] | undefined, paper: boolean): boolean;
  /** For one that uses the graph: the same model with the context of these triples. */
  remember?(fitted: Fitted, triples: Triples): Fitted;
}

export const LEARNERS = {
  logistic: { fit: fitLogistic, options: ["penalty", "epochs"], check: checkLogisticOptions, usesGraph: () => false },
  mlp: {
    fit: fitNetwork,
    options: NETWORK_OPTIONS,
    check: checkNetworkOptions,
    usesGraph: (features, paper) => networkFeatures(features, paper).includes("graph"),
    remember: rememberGraph,
  },
} satisfies Record<string, Learner>;

export type LearnerName = keyof typeof LEARNERS;

export const DEFAULT_LEARNER: LearnerName = "mlp";
