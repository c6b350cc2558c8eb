// Similarities of clusters from their mean vectors. Under a bilinear measure, that of the means is the mean of them all.
import { multiply, pack, PANEL, transposeSquare } from "../matrix";
import { thread } from "../task";
import { at, axpy, dot, row } from "../vector";
import { int, ROWS, set } from "./rows";
import { Forest } from "./state";
import { copyFloats } from "./tables";
import { blend } from "./triangle";


@inline
function meanOf(forest: Forest, slot: i32): usize {
  return row(forest.means, int(forest.places, slot), forest.parts * forest.depth);
}

export function compareMeans(forest: Forest, a: i32, b: i32): f32 {
  const depth = forest.depth;
  let sum: f32 = 0;
  for (let f = 0; f < forest.factors; f++) {
    const left = row(meanOf(forest, a), int(forest.form, 2 * f), depth);
    sum += dot(left, row(meanOf(forest, b), int(forest.form, 2 * f + 1), depth), depth);
  }
  return sum;
}

/** Merges slot b, which has `share` of the weight, into slot a. The last mean fills the gap. */
export function mergeMeans(forest: Forest, a: i32, b: i32, share: f32): void {
  const width = forest.parts * forest.depth;
  const last = int(forest.order, forest.count - 1);
  blend(meanOf(forest, a), meanOf(forest, b), share, width);
  copyFloats(meanOf(forest, b), meanOf(forest, last), width);
  set<i32>(forest.order, int(forest.places, b), last);
  set<i32>(forest.places, last, int(forest.places, b));
}

/**
 * Packs eight of the queries, each as the vector whose dot product with a mean is their similarity.
 * `scratch` is [threads × 8 × parts × depth].
 */
export function packQueries(task: i32, state: usize, panels: usize, scratch: usize, queries: i32): void {
  const forest = changetype<Forest>(state);
  const depth = forest.depth;
  const width = forest.parts * depth;
  const rows = row(scratch, thread * PANEL, width);
  const count = min(PANEL, queries - task * PANEL);
  memory.fill(rows, 0, (<usize>(count * width)) << 2);
  for (let i = 0; i < count; i++) {
    const mean = meanOf(forest, int(forest.queries, task * PANEL + i));
    for (let f = 0; f < forest.factors; f++) {
      const to = row(row(rows, i, width), int(forest.form, 2 * f + 1), depth);
      axpy(to, 1, row(mean, int(forest.form, 2 * f), depth), depth);
    }
  }
  pack(row(panels, task * PANEL, width), rows, width, 1, count, width);
}

/** The task's 64 columns of `found`. The means change too often to be packed, so they are the left operand. */
export function multiplyMeans(task: i32, state: usize, panels: usize, scratch: usize, queries: i32): void {
  const forest = changetype<Forest>(state);
  const width = forest.parts * forest.depth;
  const first = task * ROWS;
  const count = min(ROWS, forest.count - first);
  const block = row(scratch, thread * ROWS, PANEL);
  for (let q = 0; q < queries; q += PANEL) {
    const means = row(forest.means, first, width);
    multiply<f32>(block, PANEL, means, width, 1, row(panels, q, width), count, PANEL, width, false);
    for (let half = 0; half < PANEL; half += 4) {
      const out = at<f32>(row(forest.found, q + half, forest.stride), first);
      for (let i = 0; i < count; i += 4) {
        transposeSquare(at<f32>(out, i), (<usize>forest.stride) << 2, at<f32>(block, i * PANEL + half), PANEL << 2);
      }
    }
  }
}
