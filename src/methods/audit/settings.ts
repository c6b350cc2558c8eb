// Chosen on faults that were planted in PATO, the Unified Astronomy Thesaurus and WN18RR's training file, with other
// seeds than the benchmark's, and on the validation split of CoDEx-S.

/** What each piece of evidence counts for in the logarithm of a fault's likelihood ratio. */
export const WEIGHTS = {
  /** Against the tail: its share of the ranker's softmax, allowing for how many tails a head usually has. */
  share: 0.67,
  fanOut: 1.46,
  crowded: 0.35,
  /** The same of the graph's usual edge counts for the tail. */
  typical: 1.3,
  unrelated: 0.6,
  tailBias: -2,
  /** The share of wrong tails that look just like right ones. */
  undetectable: 0.04,
  /** The classifier's other two ratios. */
  relation: 1,
  relationBias: 0.2,
  reversal: 1,
  reversalBias: 0.3,
};

/**
 * Before any evidence, a fault has `priorShare`, as if it had been seen in so many triples. No fault is ruled out. Nor
 * is one taken for common in a graph, since a hard graph looks like a faulty one.
 */
export const PRIORS = {
  stated: { priorShare: 0.02, priorTriples: 100, leastShare: 0.001, mostShare: 0.05, mostTailShare: 0.05 },
  proposed: { priorShare: 0.1, priorTriples: 30, leastShare: 0.001, mostShare: 0.3, mostTailShare: 0.9 },
};

export const SETTINGS = {
  /** Steps of expectation-maximisation. */
  priorSteps: 30,
  /** The log-odds that an edge of a symmetric relation gains if it lacks its other half, and loses if it has it. */
  oneHalf: 0.6,
  bothHalves: 2.5,
  /** With less than this share stated one way, a program is likely to have added the other halves. */
  oneWayShare: 0.02,
  rankerQueries: 6000,
  /** The edges that show how surprising one usually is. */
  sampledEdges: 1000,
  /** The edges that the ranker judges: so many, fewer where vectors make each query dear, and at least this share. */
  judgedEdges: 40_000,
  judgedShare: 0.15,
  /** The number of all the terms' dimensions at which a query costs twice as much. */
  dearVectors: 5e6,
  /** A wrong tail with fewer likelier ones than this is a near miss. */
  nearRank: 40,
  /** The least share of the softmax for a better tail. */
  betterShare: 0.2,
  /** So many times the suggestions that are wanted are ranked again by what decisions have taught. */
  reviewPool: 3,
  review: { penalty: 10, steps: 300 },
};
