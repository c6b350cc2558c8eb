// The kinds of model. These are all of `relvec/predict`'s kernels, so they import nothing that trains.
import type { Triples } from "../dataset/triples.js";
import type { ModelSizes } from "../methods/check.js";
import { checkCentroids } from "../methods/clustering/check.js";
import { openCentroids } from "../methods/clustering/scorer.js";
import type { Fitted, OpenScorer } from "../methods/learner.js";
import { checkLinks, linkTriples } from "../methods/links/stored.js";
import { checkLogistic, openLogistic } from "../methods/logistic/scorer.js";
import { openNetwork } from "../methods/network/scorer.js";
import { checkNetwork, hasPlausibility, savedTriples, slotWidth } from "../methods/network/stored.js";
import { RelvecError } from "../util/errors.js";

interface ModelKind {
  open: OpenScorer;
  /** Throws unless the settings and arrays are fit for `open`, whatever JSON they are. See methods/check.ts. */
  check(fitted: Fitted, sizes: ModelSizes): void;
  /** The training graph, if the model holds it. One that does not is saved with nothing of its data: see shareable.ts. */
  triples?(fitted: Fitted): Triples | undefined;
  hasPlausibility?(fitted: Fitted): boolean;
  /** The values that a scorer keeps for each term, besides its vector. Default: two for each relation. */
  slotWidth?(fitted: Fitted): number;
}

async function refuseToLabel(): Promise<never> {
  throw new RelvecError("This model suggests edges, and does not label pairs. Use it with suggest.");
}

export const KINDS: Record<Fitted["kind"], ModelKind> = {
  logistic: { open: openLogistic, check: checkLogistic },
  mlp: { open: openNetwork, check: checkNetwork, triples: savedTriples, hasPlausibility, slotWidth },
  centroids: { open: openCentroids, check: checkCentroids },
  links: { open: refuseToLabel, check: checkLinks, triples: linkTriples },
};

export function trainingTriples({ fitted }: { fitted: Fitted }): Triples | undefined {
  return KINDS[fitted.kind].triples?.(fitted);
}
