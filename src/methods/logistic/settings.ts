// Every tuned number of logistic regression, and all that `paper` changes. Those of the optimiser change only how soon
// it reaches the minimum, and stand beside it.

import { RelvecError } from "../../util/errors.js";
import { blocksOf, type Feature, type Mix } from "../features.js";
import type { Training } from "../learner.js";

export interface LogisticOptions {
  /** The strength of the L2 penalty: 1 / C in scikit-learn's terms. Default: 1. */
  penalty?: number;
  /** The most iterations, each of which is a pass over the triples. Default: 1,000. */
  epochs?: number;
}

interface LogisticSettings extends Required<LogisticOptions> {
  features: Feature[];
  blocks: Mix[];
  /** Unit vectors are centred, and scaled to about VECTOR_LENGTH. */
  standardise: boolean;
}

/** It suits a penalty of 1: chosen on the validation files of BLESS, ROOT09 and EVALution. */
export const VECTOR_LENGTH = 1.75;

/** The rule that the table of options cannot state. */
export function checkLogisticOptions({ features = [] }: LogisticOptions & { features?: readonly Feature[] }): void {
  const lacking = features.find((feature) => !blocksOf([feature]).length);
  if (lacking)
    throw new RelvecError(`Logistic regression has no ${lacking} feature. Leave it out, or use \`model: "mlp"\`.`);
}

/** Under `paper`, they are those of scikit-learn's default model. */
export function logisticSettings({ table, paper, ...training }: Training, options: LogisticOptions): LogisticSettings {
  const features = training.features ?? (paper ? ["concat"] : ["concat", "product"]);
  // The product of two vectors is shorter than they are by about this much.
  const blocks = blocksOf(features, 1, paper ? 1 : Math.sqrt(table.dimensions) / VECTOR_LENGTH);
  return { features, blocks, standardise: !paper, penalty: options.penalty ?? 1, epochs: options.epochs ?? 1000 };
}
