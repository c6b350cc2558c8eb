// A cluster's list of neighbours, which is sorted from the most similar down.
import { at, row } from "../vector";
import { float, int, set } from "./rows";
import { Forest, LISTED } from "./state";

/** Adds a neighbour that is at least as similar as the bound. What falls off the end raises the bound. */
export function offer(forest: Forest, slot: i32, node: i32, similarity: f32): void {
  if (similarity < float(forest.bounds, slot)) return;
  const nodes = row(forest.neighbours, slot, LISTED);
  const values = row(forest.similarities, slot, LISTED);
  let i = int(forest.lengths, slot);
  if (i < LISTED) set<i32>(forest.lengths, slot, i + 1);
  else {
    const least = float(values, --i);
    set<f32>(forest.bounds, slot, min(least, similarity));
    if (similarity <= least) return;
  }
  for (; i > 0 && float(values, i - 1) < similarity; i--) {
    set<i32>(nodes, i, int(nodes, i - 1));
    set<f32>(values, i, float(values, i - 1));
  }
  set<i32>(nodes, i, node);
  set<f32>(values, i, similarity);
}

export function dropNearest(forest: Forest, slot: i32): void {
  const nodes = row(forest.neighbours, slot, LISTED);
  const values = row(forest.similarities, slot, LISTED);
  const length = int(forest.lengths, slot) - 1;
  set<i32>(forest.lengths, slot, length);
  for (let i = 0; i < length; i++) {
    set<i32>(nodes, i, int(nodes, i + 1));
    set<f32>(values, i, float(values, i + 1));
  }
}

/** Makes a new list from values[count], a slot's similarities to the first clusters in `order`. */
export function select(forest: Forest, slot: i32, values: usize, count: i32): void {
  set<i32>(forest.lengths, slot, 0);
  set<f32>(forest.bounds, slot, -Infinity);
  // Backwards, since pairs that share a term are close in order: the bound rises early.
  let i = count;
  while (i > 0) {
    const bound = f32x4.splat(float(forest.bounds, slot));
    for (; i >= 8; i -= 8) {
      const from = at<f32>(values, i - 8);
      if (v128.any_true(f32x4.gt(f32x4.pmax(v128.load(from), v128.load(from, 16)), bound))) break;
    }
    for (const stop = max(0, i - 8); i > stop;) {
      const value = float(values, --i);
      if (value <= float(forest.bounds, slot)) continue;
      const other = int(forest.order, i);
      if (other != slot) offer(forest, slot, int(forest.nodes, other), value);
    }
  }
}
