// The kinds of model. These are all of `relvec/predict`'s kernels, so they import nothing that trains.
import type { Triples } from "../dataset/triples.js";
import type { ModelSizes } from "../methods/check.js";
import type { Fitted, OpenScorer } from "../methods/learner.js";
import { openNetwork } from "../methods/network/scorer.js";
import { checkNetwork, hasPlausibility, savedTriples, slotWidth } from "../methods/network/stored.js";
import { RelvecError } from "../util/errors.js";

export interface KindCode {
  open: OpenScorer;
  /** Throws unless the settings and arrays are fit for `open`, whatever JSON they are. See methods/check.ts. */
  check(fitted: Fitted, sizes: ModelSizes): void;
}

interface ModelKind {
  load(): Promise<KindCode>;
  /** The training graph, if the model holds it. One that does not is saved with nothing of its data: see shareable.ts. */
  triples?(fitted: Fitted): Triples | undefined;
  hasPlausibility?(fitted: Fitted): boolean;
  /** The values that a scorer keeps for each term, besides its vector. Default: two for each relation. */
  slotWidth?(fitted: Fitted): number;
}

async function refuseToLabel(): Promise<never> {
  throw new RelvecError("This model suggests edges, and does not label pairs. Use it with suggest.");
}

/** All but the default kind load when they are needed, which keeps them out of a page that has no use for them. */
export const KINDS: Record<Fitted["kind"], ModelKind> = {
  mlp: {
    load: async () => ({ open: openNetwork, check: checkNetwork }),
    triples: savedTriples,
    hasPlausibility,
    slotWidth,
  },
  logistic: {
    async load() {
      const { openLogistic, checkLogistic } = await import("../methods/logistic/scorer.js");
      return { open: openLogistic, check: checkLogistic };
    },
  },
  centroids: {
    load: async () => ({
      open: (await import("../methods/clustering/scorer.js")).openCentroids,
      check: (await import("../methods/clustering/check.js")).checkCentroids,
    }),
  },
  links: {
    load: async () => ({ open: refuseToLabel, check: (await import("../methods/links/stored.js")).checkLinks }),
    triples: ({ arrays: { heads, relations, tails } }) => ({ heads, relations, tails }) as Triples,
  },
};

export function trainingTriples({ fitted }: { fitted: Fitted }): Triples | undefined {
  return KINDS[fitted.kind].triples?.(fitted);
}
