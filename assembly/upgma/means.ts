// Similarities of clusters from their mean vectors. Under a bilinear measure, that of the means is the mean of them all.
import { multiply, PANEL } from "../matrix";
import { thread } from "../task";
import { at, axpy, dot, row, scale } from "../vector";
import { float, int, set } from "./arrays";
import { ROWS } from "./rows";
import { quantise, slackOf, UNIT, wordsOf } from "./screen";
import { Forest } from "./state";
import { blend } from "./triangle";


@inline
function meanOf(forest: Forest, slot: i32): usize {
  return row(forest.means, slot, forest.parts * forest.depth);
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

/** Merges slot b, which has `share` of the weight, into slot a. The last cluster in `order` fills the gap. */
export function mergeMeans(forest: Forest, a: i32, b: i32, share: f32): void {
  blend(meanOf(forest, a), meanOf(forest, b), share, forest.parts * forest.depth);
  const last = int(forest.order, forest.count - 1);
  const gap = int(forest.places, b);
  set<i32>(forest.order, gap, last);
  set<i32>(forest.places, last, gap);
  set<f32>(forest.columnLengths, gap, 0);
  set<f32>(forest.columnLengths, int(forest.places, a), 0);
}

/** Quantises the vector whose dot product with a mean is the similarity of one query to it. */
export function prepareQuery(task: i32, state: usize): void {
  const forest = changetype<Forest>(state);
  const depth = forest.depth;
  const width = forest.parts * depth;
  const vector = row(forest.queryVectors, task, width);
  const mean = meanOf(forest, int(forest.queries, task));
  scale(vector, 0, mean, width);
  for (let f = 0; f < forest.factors; f++) {
    axpy(row(vector, int(forest.form, 2 * f + 1), depth), 1, row(mean, int(forest.form, 2 * f), depth), depth);
  }
  set<f32>(forest.queryLengths, task, quantise(vector, vector, width));
}

function packColumn(forest: Forest, place: i32): void {
  const width = forest.parts * forest.depth;
  const words = wordsOf(width);
  const vector = row(forest.scratch, thread, width);
  set<f32>(forest.columnLengths, place, quantise(vector, meanOf(forest, int(forest.order, place)), width));
  const column = at<i32>(row(forest.panels, place & -PANEL, words), place % PANEL);
  for (let p = 0; p < words; p++) set<i32>(column, p * PANEL, int(vector, p));
}

/** Fills the task's 64 columns of `found` with upper bounds. */
export function screenMeans(task: i32, state: usize, queries: i32): void {
  const forest = changetype<Forest>(state);
  const width = forest.parts * forest.depth;
  const words = wordsOf(width);
  const first = task * ROWS;
  const count = min(ROWS, forest.count - first);
  const lengths = at<f32>(forest.columnLengths, first);
  for (let j = 0; j < count; j++) if (float(lengths, j) == 0) packColumn(forest, first + j);

  const found = at<f32>(forest.found, first);
  const panels = row(forest.panels, first, words);
  multiply<i32>(found, forest.stride, forest.queryVectors, width, 1, panels, queries, count, words, false);
  const slack = i32x4.splat(slackOf(width));
  for (let q = 0; q < queries; q++) {
    const length = f32x4.splat(UNIT * float(forest.queryLengths, q));
    for (let j = 0; j < count; j += 4) {
      const to = at<f32>(row(found, q, forest.stride), j);
      const product = f32x4.convert_i32x4_s(i32x4.add(v128.load(to), slack));
      v128.store(to, f32x4.mul(f32x4.mul(product, length), v128.load(at<f32>(lengths, j))));
    }
  }
}
