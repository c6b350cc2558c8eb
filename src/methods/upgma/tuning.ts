// What was tuned in UPGMA. Each was chosen by time, on the pairs of SemEval and WN18RR; none changes a tree but for ties.

/** Up to this many points, a matrix of all similarities fits the cache, and is quicker than means. */
export const MATRIX_IS_QUICKER = 1500;
/** The walk that orders the pairs does not follow a term with more pairs than this, since it would lead everywhere. */
export const HUB = 32;
/** Pairs in a strip. Taller strips meet a term less often, and lower ones keep their tables in the cache. */
export const STRIP_HEIGHT = { oneSide: 64, twoSides: 256 };
/** How many clusters can be searched for at once. */
export const MOST_QUERIES = 128;

/** For progress: the first sweep's share of the time, on most input. */
export const SWEEP_SHARE = 0.65;
/** For progress: taking a value from a table costs about as much as this many dimensions of a product. */
export const GATHER_COST = 16;
