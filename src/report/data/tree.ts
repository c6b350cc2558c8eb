// The top of a linkage matrix: as much as a dendrogram can show.

export interface Fork {
  height: number;
  /** Absent where the drawing ends. */
  children?: Fork[];
  /** Where the drawing ends: the number of that branch. */
  branch?: number;
}

export interface TreeTop {
  root: Fork;
  /** Each leaf's branch. */
  branchOf: number[];
}

/** Undoes the last merges of SciPy's linkage matrix [(leaves − 1) × 4], until it has so many branches. */
export function treeTop(tree: Float64Array, branches: number): TreeTop {
  const leaves = tree.length / 4 + 1;
  const firstUndone = 2 * leaves - Math.min(branches, leaves);
  const merge = (node: number): Float64Array => tree.subarray(4 * (node - leaves), 4 * (node - leaves + 1));
  const size = (node: number): number => (node < leaves ? 1 : merge(node)[3]);
  const branchOf = new Int32Array(2 * leaves - 1);
  let numbered = 0;
  const fork = (node: number): Fork => {
    if (node < firstUndone) {
      branchOf[node] = numbered++;
      return { height: node < leaves ? 0 : merge(node)[2], branch: branchOf[node] };
    }
    const [left, right, height] = merge(node);
    return { height, children: [left, right].sort((a, b) => size(b) - size(a)).map(fork) };
  };
  const root = fork(2 * leaves - 2);
  for (let node = firstUndone - 1; node >= leaves; node--) {
    const [left, right] = merge(node);
    branchOf[left] = branchOf[right] = branchOf[node];
  }
  return { root, branchOf: Array.from(branchOf.subarray(0, leaves)) };
}
