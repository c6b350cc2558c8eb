// Trees as flat clusters.
import { range, tally } from "../../util/arrays.js";
import type { Tree } from "../upgma/tree.js";

/** Each leaf's cluster once the last k − 1 merges are undone. That gives exactly k, even where heights are equal. */
export function cutTree(tree: Tree, k: number): Int32Array {
  const n = tree.length / 4 + 1;
  const labels = new Int32Array(2 * n - k).fill(-1);
  let clusters = 0;
  for (let node = 2 * n - k - 1; node >= 0; node--) {
    if (labels[node] < 0) labels[node] = clusters++;
    if (node >= n) labels[tree[4 * (node - n)]] = labels[tree[4 * (node - n) + 1]] = labels[node];
  }
  return labels.slice(0, n);
}

/** The clusters from the largest to the smallest. Of equals, the one whose first pair comes first leads. */
export function orderBySize(labels: Int32Array, k: number): Int32Array {
  const sizes = tally(labels, k);
  const firsts = new Int32Array(k);
  for (let i = labels.length - 1; i >= 0; i--) firsts[labels[i]] = i;
  return range(k).sort((a, b) => sizes[b] - sizes[a] || firsts[a] - firsts[b]);
}

/**
 * The tree of all leaves, from the tree of some: `representatives` are those leaves, and `nearest` gives each leaf its representative's
 * index. A leaf joins its representative at height 0.
 */
export function graftLeaves(top: Tree, representatives: Int32Array, nearest: Int32Array): Tree {
  const n = nearest.length;
  const tree = new Float64Array(4 * (n - 1));
  const sizeOf = (node: number): number => (node < n ? 1 : tree[4 * (node - n) + 3]);
  let rows = 0;
  const join = (a: number, b: number, height: number): number => {
    tree.set([Math.min(a, b), Math.max(a, b), height, sizeOf(a) + sizeOf(b)], 4 * rows);
    return n + rows++;
  };
  const nodes = Array.from(representatives);
  nearest.forEach((representative, leaf) => {
    if (representatives[representative] !== leaf) nodes[representative] = join(nodes[representative], leaf, 0);
  });
  for (let at = 0; at < top.length; at += 4) nodes.push(join(nodes[top[at]], nodes[top[at + 1]], top[at + 2]));
  return tree;
}
