/** How rows are counted, split and scored. `paper` chooses one of the two, and nothing below asks for it again. */
export interface Protocol {
  /** A repeated triple counts once. */
  mergeRepeats: boolean;
  /** The rows of one pair stay on one side of a split, and its other relations are set aside when one is scored. */
  groupPairs: boolean;
  /** A row needs a vector for both terms. Otherwise it is enough to know something of one. */
  needsBothVectors: boolean;
  /** A test row that a model cannot use counts as wrong. Otherwise it is left out. */
  scoreUnusable: boolean;
  /** The saved model also learns the rows that were held out, and few rows are scored by cross-validation. */
  refit: boolean;
}

const DEFAULT: Protocol = {
  mergeRepeats: true,
  groupPairs: true,
  needsBothVectors: false,
  scoreUnusable: true,
  refit: true,
};

/** Antonov and Buscaldi's. */
const PAPER: Protocol = {
  mergeRepeats: false,
  groupPairs: false,
  needsBothVectors: true,
  scoreUnusable: false,
  refit: false,
};

export function protocolOf(paper?: boolean): Protocol {
  return paper ? PAPER : DEFAULT;
}
