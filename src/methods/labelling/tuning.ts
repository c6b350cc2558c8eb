// Chosen by accuracy on rows held out of FewRel's and SciERC's training files and of SemEval's first 6,000 sentences.

/** Of more rows than this, an even sample is looked at. */
export const POOL = 8192;

/** Labels spread this many steps over each row's nearest neighbours, itself among them. */
export const SPREADING = { neighbours: 8, hops: 4 };

export const GUESSES = {
  /** With fewer unlabelled rows than this for each label, they add nothing. */
  rowsPerLabel: 2,
  /** A guess must have labels / `mostLabels` of its row's votes. With more labels, the network alone does better. */
  mostLabels: 500,
  /** Guessed rows in an epoch, beside the labelled ones; and the share of the epochs, from the first, that have any. */
  perEpoch: 400,
  epochs: 0.6,
};

export const PICKING = {
  /** Over all steps, each row is a candidate about this many times. */
  rounds: 3,
  mostCandidates: 512,
  /** The weight of a row whose relation seems certain, where one of which nothing is known has 1 more. */
  leastWeight: 0.2,
};
