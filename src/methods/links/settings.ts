/**
 * The same for every graph. They were chosen on the validation splits of WN18RR, FB15k-237, CoDEx-S, UMLS and
 * Kinship. The budgets of the walks are beside them in assembly/links.
 */
export const SETTINGS = {
  /** A graph with fewer edges teaches nothing. */
  fewestEdges: 30,
  fewestValidation: 100,
  /** Two roles are twins if each has this share of the other's edges. */
  twinShare: 0.97,
  /** A hierarchy has at most this share of its edges on cycles, and this many parents to a term. */
  cycleShare: 0.05,
  parents: 4,

  longestName: 4,
  stemLength: 6,
  wordsRead: 48,
  openingWords: 3,
  commonWordShare: 0.2,

  /** The edges on which rules are found and measured: in all, and the most for one role. */
  ruleSamples: 40_000,
  fewestSamples: 6000,
  sampleShare: 0.15,
  roleSamples: 1000,

  /** Without vectors, a graph with fewer edges and words to a term is quick, and gets so many times the samples. */
  sparseDegree: 8,
  sparseEffort: 2,
  /** With more 32-bit words of vectors than this, it gets fewer queries in proportion, down to this share. */
  vectorBudget: 4_000_000,
  leastEffort: 0.5,

  /** The ranker's queries, and the share of them whose head is made to look new. */
  rankerQueries: 16_000,
  newTermShare: 0.15,
  /** The commonest roles have a bias of their own in the ranker. */
  biases: 512,
  epochs: 4,
  fewestSteps: 400,
  rate: 0.005,
  decay: 0.05,

  /** The edges that are held out for the scores: their share, and the most. */
  heldOutShare: 0.1,
  heldOutEdges: 2000,

  /** The calibrator's queries: with a hidden edge, and as a search of the whole graph asks them. */
  soughtQueries: 3000,
  searchedQueries: 3000,
  calibratorRate: 0.03,
  /** With fewer hidden edges than this the rate is lower in proportion, or the calibrator would learn them by heart. */
  fewestSought: 800,
  /** The logarithm of the least share in the softmax that the calibrator learns from. */
  leastScore: -6,
  /** The answers to each query that such a search keeps. */
  searchTop: 10,
  /** The most queries in a search of the whole graph. */
  searchQueries: 200_000,
  /** Missing edges for each stated one: a tenth of the whole, unless the graph shows that there are fewer. */
  missing: 1 / 9,
  fewestMissing: 0.01,
  /** It shows that if this share of the hidden edges get a ratio of missing edges to candidates above `mostRatio`. */
  surestShare: 0.2,
  mostRatio: 1.7,
};
