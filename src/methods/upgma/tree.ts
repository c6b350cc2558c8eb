import { range } from "../../util/arrays.js";
import type { Merges } from "./agglomerate.js";

/**
 * SciPy's linkage matrix [(n − 1) × 4]. Row i holds `left`, `right`, `height` and `size`: it joins two nodes, the
 * lower first, into node n + i. Nodes below n are the leaves. Heights never fall. Rows of equal height come in
 * order of their last leaf, and then of size.
 */
export type Tree = Float64Array;

/** How the leaves became the points that were linked. */
export interface Leaves {
  /** For each leaf, the first leaf of its point. */
  firsts: Int32Array;
  /** For each point, its first leaf. */
  firstLeaves: Int32Array;
  /** The height at which the leaves of one point join. */
  ownHeight(point: number): number;
}

export function buildTree({ firsts, firstLeaves, ownHeight }: Leaves, merges: Merges, ceiling: number): Tree {
  const n = firsts.length;
  // Nodes are numbered as they are made here, and again once they are sorted by height.
  const children = new Int32Array(2 * (n - 1));
  const heights = new Float64Array(2 * n - 1);
  const sizes = new Int32Array(2 * n - 1).fill(1);
  const lastLeaves = range(2 * n - 1);
  let made = n;
  const join = (a: number, b: number, height: number): number => {
    children[2 * (made - n)] = a;
    children[2 * (made - n) + 1] = b;
    // Rounding may not put a merge below its parts, or below zero.
    heights[made] = Math.max(height, heights[a], heights[b]);
    sizes[made] = sizes[a] + sizes[b];
    lastLeaves[made] = Math.max(lastLeaves[a], lastLeaves[b]);
    return made++;
  };

  const pointOf = new Int32Array(n);
  firstLeaves.forEach((leaf, point) => {
    pointOf[leaf] = point;
  });
  const nodes = Array.from(firstLeaves);
  firsts.forEach((first, leaf) => {
    const point = pointOf[first];
    if (first !== leaf) nodes[point] = join(nodes[point], leaf, ownHeight(point));
  });
  merges.similarities.forEach((similarity, i) => {
    nodes.push(join(nodes[merges.nodes[2 * i]], nodes[merges.nodes[2 * i + 1]], ceiling - similarity));
  });

  const tree = new Float64Array(4 * (n - 1));
  const numbers = range(2 * n - 1);
  const sorted = Array.from(numbers.subarray(n));
  sorted.sort((a, b) => heights[a] - heights[b] || lastLeaves[a] - lastLeaves[b] || sizes[a] - sizes[b]);
  sorted.forEach((node, row) => {
    const a = numbers[children[2 * (node - n)]];
    const b = numbers[children[2 * (node - n) + 1]];
    tree[4 * row] = Math.min(a, b);
    tree[4 * row + 1] = Math.max(a, b);
    tree[4 * row + 2] = heights[node];
    tree[4 * row + 3] = sizes[node];
    numbers[node] = n + row;
  });
  return tree;
}
