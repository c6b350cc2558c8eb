import { Doubles, Floats, Ints } from "../pointer";
import { row } from "../vector";

/** How many neighbours a cluster remembers. */
export const LISTED: i32 = 32;

/**
 * The clusters of a linkage in progress. Point i starts as node i in slot i. A merge makes
 * the next node, which takes the lower slot of its two parts. Arrays are by slot unless they say otherwise.
 */
@unmanaged
export class Clusters {
  points: i32;
  /** Clusters that are left. */
  count: i32;
  weights: Doubles;
  nodes: Ints;
  /** By node: a later node that contains it, or itself. */
  parents: Ints;
  /** By node. */
  slots: Ints;
  /** [count]: the slots in use, in the order of the columns of a search. */
  order: Ints;
  /** The inverse of `order`, kept only with means. */
  places: Ints;

  /** [points × LISTED]: nodes that were near, and how similar they were. `~node` marks a mere upper bound. */
  neighbours: Ints;
  similarities: Floats;
  lengths: Ints;
  /** Two clusters that are more similar than both their bounds are in the list of at least one. */
  bounds: Floats;
  /** [2 × firstLeaf]: a tournament tree of priorities, with a leaf for each slot. */
  keys: Floats;
  firstLeaf: i32;
  /** By slot: the last node whose list was offered this cluster. */
  seen: Ints;

  /** [points − 1 × 2] nodes, and [points − 1] similarities. */
  merges: Ints;
  mergeSimilarities: Floats;

  /** The slots to search for, and [queries × stride] results. */
  queries: Ints;
  found: usize;
  stride: i32;

  /** Similarities below the diagonal, row by row. Null when there are means instead. */
  triangle: usize;
  /** [points × width]. A mean is one or more parts, each of `depth` values. */
  means: usize;
  width: i32;
  depth: i32;
  /** [factors × 2]: the parts whose dot products add up to a similarity. */
  form: Ints;
  factors: i32;
  /** The means in `order`, quantised and packed, and their lengths. A length of zero asks for the column anew. */
  panels: usize;
  columnLengths: Floats;
  /** [queries × width], quantised, and their lengths. */
  queryVectors: usize;
  queryLengths: Floats;
  /** [threads × width]. */
  scratch: usize;
  /** How many upper bounds were too close to tell apart. */
  rescored: i32 = 0;


  @inline neighboursOf(slot: i32): Ints {
    return this.neighbours.from(slot * LISTED);
  }


  @inline similaritiesOf(slot: i32): Floats {
    return this.similarities.from(slot * LISTED);
  }


  @inline meanOf(slot: i32): usize {
    return row(this.means, slot, this.width);
  }
}
