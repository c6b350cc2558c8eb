// Chosen as the weights of assembly/audit/posterior.ts were.

/** See `Evidence`. No fault is taken for common in a graph, since a hard graph looks like a faulty one. */
export const PRIORS = {
  stated: { priorShare: 0.01, priorTriples: 100, mostShare: 0.06 },
  proposed: { priorShare: 0.1, priorTriples: 30, mostShare: 0.9 },
};

export const SETTINGS = {
  /** With less than this share of a symmetric relation stated one way, a program is likely to have added the halves. */
  oneWayShare: 0.02,
  rankerQueries: 6000,
  /** The edges that show how surprising one usually is. */
  sampledEdges: 1000,
  /** The most edges that the ranker judges: fewer if it misses over `weakShare` of them, and at least `judgedShare`. */
  judgedEdges: 40_000,
  judgedIfWeak: 10_000,
  weakShare: 0.35,
  judgedShare: 0.15,
  /** Each query reads every term's vector. Past so many values in all, vectors are left to the classifier. */
  vectorBudget: 2e11,
  /** A wrong tail with fewer likelier ones than this is a near miss. */
  nearRank: 40,
  /** The least share of the softmax for a better tail. */
  betterShare: 0.3,
  /** The threshold for a precision holds if the odds that a row is false are up to so many times what they seem. */
  caution: 3,
  /** So many times the suggestions that are wanted are ranked again by what decisions have taught. */
  reviewPool: 3,
  review: { penalty: 10, steps: 300 },
};
