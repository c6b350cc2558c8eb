import type { Merges } from "./agglomerate.js";
import { range } from "./points.js";

/**
 * SciPy's linkage matrix [(n − 1) × 4]. Row i holds `left`, `right`, `height` and `size`: it joins two nodes, the
 * lower first, into node n + i. Nodes below n are the leaves. Heights never fall.
 */
export type Tree = Float64Array;

/** How the leaves became the points that were linked. */
export interface Leaves {
  /** For each leaf, the first leaf of its point. */
  firsts: Int32Array;
  /** For each point, its first leaf. */
  leaders: Int32Array;
  /** The height at which a leaf joins an identical one. */
  ownHeight(leaf: number): number;
}

export function buildTree({ firsts, leaders, ownHeight }: Leaves, merges: Merges, ceiling: number): Tree {
  const n = firsts.length;
  // Nodes are numbered as they are made here, and again once they are sorted by height.
  const children = new Int32Array(2 * (n - 1));
  const heights = new Float64Array(2 * n - 1);
  let made = 0;
  const join = (a: number, b: number, height: number): number => {
    children[2 * made] = a;
    children[2 * made + 1] = b;
    // Rounding may not put a merge below its parts, or below zero.
    heights[n + made] = Math.max(height, heights[a], heights[b]);
    return n + made++;
  };

  const tops = range(n);
  firsts.forEach((first, leaf) => {
    if (first !== leaf) tops[first] = join(tops[first], leaf, ownHeight(leaf));
  });
  const nodes = Array.from(leaders, (leaf) => tops[leaf]);
  merges.similarities.forEach((similarity, i) => {
    nodes.push(join(nodes[merges.nodes[2 * i]], nodes[merges.nodes[2 * i + 1]], ceiling - similarity));
  });

  const tree = new Float64Array(4 * (n - 1));
  const numbers = range(2 * n - 1);
  const sizeOf = (node: number): number => (node < n ? 1 : tree[4 * (node - n) + 3]);
  const sorted = Array.from(range(n - 1)).sort((a, b) => heights[n + a] - heights[n + b]);
  sorted.forEach((merge, row) => {
    const a = numbers[children[2 * merge]];
    const b = numbers[children[2 * merge + 1]];
    tree.set([Math.min(a, b), Math.max(a, b), heights[n + merge], sizeOf(a) + sizeOf(b)], 4 * row);
    numbers[n + merge] = n + row;
  });
  return tree;
}
