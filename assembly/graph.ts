import { Ints } from "./pointer";

/** How a term lists an edge with `other`. A loop is listed once, as leaving. */
@inline
export function edgeKey(term: i32, other: i32, arriving: bool): i32 {
  return 2 * other + <i32>(arriving && other != term);
}

/**
 * Each edge is listed at both of its terms, in order of key. Its key is 2 · the other term, and its role 2 · its
 * relation, both plus 1 at the tail. src/dataset/graph.ts builds it.
 */
@unmanaged
export class Graph {
  /** Terms from this number on have no edges. */
  terms: i32;
  /** [terms + 1], into `keys` and `roles`. */
  edgeStarts: Ints;
  keys: Ints;
  roles: Ints;
  /** [terms + 1], into `tallies`: pairs of a role and how often the term has it, in order of role. */
  tallyStarts: Ints;
  tallies: Ints;

  /** The term, or −1 unless it has an edge. */
  node(term: i32): i32 {
    return <u32>term < <u32>this.terms && this.edgeStarts[term] < this.edgeStarts[term + 1] ? term : -1;
  }

  /** The term's first edge whose key is at least `key`. */
  seek(term: i32, key: i32): i32 {
    let low = this.edgeStarts[term];
    // No branch depends on the keys, which a processor could not predict.
    for (let left = this.edgeStarts[term + 1] - low; left > 0; left >>= 1) {
      low += ((left + 1) >> 1) & -(<i32>(this.keys[low + (left >> 1)] < key));
    }
    return low;
  }

  /** Whether an edge leads from `head` to `tail`. */
  links(head: i32, tail: i32): bool {
    if (this.node(head) < 0) return false;
    const edge = this.seek(head, 2 * tail);
    return edge < this.edgeStarts[head + 1] && this.keys[edge] == 2 * tail;
  }
}
