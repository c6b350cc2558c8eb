// The default clustering's tuned constants. They were chosen by V-measure on the SemEval pairs and on the training
// files of BLESS, EVALution, ROOT09 and WN18RR; docs/methods/clustering.md has the results. Sample sizes and budgets bound time.

/** Principal components. The last are still mixed after so few iterations, at no cost: their eigenvalues are alike. */
export const COMPONENTS = { terms: 64, pairs: 28, leastOfPairs: 8, iterations: 10 };
/** Pairs that means and principal components are estimated from. */
export const SAMPLE = 8192;
/** With this many pairs that have both vectors, or half of all, the others are not learnt from. Not tuned. */
export const ENOUGH_COMPLETE_PAIRS = 500;

/** The spread of each kind of feature, where the sum and the offset of two unrelated terms have 1 each. */
export const SPREAD = { offset: 1.22, distances: 0.35, cosine: 0.2 };
/** With more distinct tails than this for each distinct head, heads begin to count as topics; and the reverse. */
export const TAILS_PER_TOPIC = 2;
export const LEAST_TOPIC_WEIGHT = 0.25;

/**
 * Mentions, chosen on the training files of SemEval, FewRel and SciERC. `spreads` are those of the words between the
 * terms and around them. Where the head comes first in nearly all mentions, the order is the text's and not the
 * relation's. The offset then counts for little, so that "A causes B" falls with "B is caused by A".
 */
export const WORDS = { components: 64, pairs: 56, spreads: [1.1, 0.5], inTextOrder: 0.95, offset: 0.4 };

/** Smoothing over neighbours among some anchors. A point keeps `ownWeight` of itself, beside its neighbours' 1. */
export const SMOOTHING = { anchors: 6144, neighbours: 32, pairsPerNeighbour: 50, hops: 3, ownWeight: 0.5 };

/** This many distinct pairs are linked exactly. Of more, a sample of representatives is, whose time does not grow. */
export const LINKED = { exact: 120_000, representatives: 24_000 };
/** Moving pairs to their nearest centroids. The multiplications bound the passes when pairs and clusters are many. */
export const REASSIGNMENT = { passes: 100, multiplications: 2e10 };

export const CHOICE_OF_K = {
  most: 40,
  sample: 2048,
  /** Passes of reassignment: enough to tell a good k from a bad one. */
  passes: 2,
  /** Kaufman and Rousseeuw speak of weak structure below this silhouette, and of strong above that. */
  weak: 0.5,
  strong: 0.7,
  /** Ever finer clusters pass `weak` too. So in a long range, a best among the last few is no peak unless it is strong. */
  longRange: 20,
  ending: 3,
  /** Weak silhouettes that keep this share of their best up to the largest k have no peak. */
  plateau: 0.9,
  /** A further cluster must add this much silhouette to be worth reading. */
  clusterCost: 0.004,
  /** With no peak, it must also add this many times what clusters add on average: steady gains mark no level. */
  aboveMeanGain: 2,
  /** With no peak, so small a share of the largest k would only split the pairs by their broadest trait. */
  coarse: 1 / 6,
};

/** The map. So many anchors are laid out by forces, and any other pair goes beside its nearest among them. */
export const MAP = { components: 24, anchors: 6000, neighbours: 10, rounds: 120 };

/** Turns cosines into probabilities: a centroid that is nearer by this much gets e times as much. Not calibrated. */
export const TEMPERATURE = 0.1;
