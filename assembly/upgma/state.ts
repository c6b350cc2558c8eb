/** How many neighbours a cluster remembers. */
export const LISTED: i32 = 32;

/**
 * The clusters of a linkage in progress, laid out by `putForest`. Point i starts as node i in slot i. A merge makes
 * the next node, which takes the lower slot of its two parts. Arrays are by slot unless they say otherwise.
 */
@unmanaged
export class Forest {
  points: i32;
  /** Clusters that are left. */
  count: i32;
  /** f64. */
  weights: usize;
  nodes: usize;
  /** By node: a later node that contains it, or itself. */
  parents: usize;
  /** By node. */
  slots: usize;
  /** [count]: the slots in use, in the order of the columns of a search. */
  order: usize;
  /** The inverse of `order`, kept only with means. */
  places: usize;

  /** [points × LISTED]: nodes that were near, and how similar they were. `~node` marks a mere upper bound. */
  neighbours: usize;
  similarities: usize;
  lengths: usize;
  /** Two clusters that are more similar than both their bounds are in the list of at least one. */
  bounds: usize;
  /** [2 × leaves]: a tournament of f32 keys, whose leaves are the slots. */
  keys: usize;
  leaves: i32;
  /** By slot: the last node whose list was offered this cluster. */
  seen: usize;

  /** [points − 1 × 2] nodes, and [points − 1] similarities. */
  merges: usize;
  levels: usize;

  /** The slots to search for, and [queries × stride] results. */
  queries: usize;
  found: usize;
  stride: i32;

  /** Similarities below the diagonal, row by row. Null when there are means instead. */
  triangle: usize;
  /** [points × parts × depth]. */
  means: usize;
  parts: i32;
  depth: i32;
  /** [factors × 2]: the parts whose dot products add up to a similarity. */
  form: usize;
  factors: i32;
  /** The means in `order`, quantised and packed, and their lengths. A length of zero asks for the column anew. */
  panels: usize;
  columnLengths: usize;
  /** [queries × parts × depth], quantised, and their lengths. */
  queryVectors: usize;
  queryLengths: usize;
  /** [threads × parts × depth]. */
  scratch: usize;
  /** How many upper bounds were too close to tell apart. */
  rescored: i32;
}
