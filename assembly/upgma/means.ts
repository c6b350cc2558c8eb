// Similarities of clusters from their mean vectors. Under a bilinear measure, that of the means is the mean of them all.
import { multiply, PANEL } from "../matrix";
import { Ints } from "../pointer";
import { thread } from "../task";
import { at, axpy, dot, row, scale } from "../vector";
import { ROWS } from "./rows";
import { quantiseDirection, slackOf, UNIT, wordsOf } from "./screen";
import { Clusters } from "./clusters";
import { blend } from "./triangle";

export function compareMeans(clusters: Clusters, a: i32, b: i32): f32 {
  const depth = clusters.depth;
  let sum: f32 = 0;
  for (let f = 0; f < clusters.factors; f++) {
    const left = row(clusters.meanOf(a), clusters.form[2 * f], depth);
    sum += dot(left, row(clusters.meanOf(b), clusters.form[2 * f + 1], depth), depth);
  }
  return sum;
}

/** Merges slot b, which has `share` of the weight, into slot a. The last cluster in `order` fills the gap. */
export function mergeMeans(clusters: Clusters, a: i32, b: i32, share: f32): void {
  blend(clusters.meanOf(a), clusters.meanOf(b), share, clusters.width);
  const last = clusters.order[clusters.count - 1];
  const gap = clusters.places[b];
  clusters.order[gap] = last;
  clusters.places[last] = gap;
  clusters.columnLengths[gap] = 0;
  clusters.columnLengths[clusters.places[a]] = 0;
}

/** Quantises the vector whose dot product with a mean is the similarity of one query to it. */
export function prepareQuery(task: i32, clusters: Clusters): void {
  const depth = clusters.depth;
  const width = clusters.width;
  const vector = row(clusters.queryVectors, task, width);
  const mean = clusters.meanOf(clusters.queries[task]);
  scale(vector, 0, mean, width);
  for (let f = 0; f < clusters.factors; f++) {
    axpy(row(vector, clusters.form[2 * f + 1], depth), 1, row(mean, clusters.form[2 * f], depth), depth);
  }
  clusters.queryLengths[task] = quantiseDirection(vector, vector, width);
}

function packColumn(clusters: Clusters, place: i32): void {
  const width = clusters.width;
  const words = wordsOf(width);
  const vector = row(clusters.scratch, thread, width);
  clusters.columnLengths[place] = quantiseDirection(vector, clusters.meanOf(clusters.order[place]), width);
  const column = changetype<Ints>(row(clusters.panels, place & -PANEL, words)).from(place % PANEL);
  for (let p = 0; p < words; p++) column[p * PANEL] = load<i32>(at<i32>(vector, p));
}

/** Fills the task's 64 columns of `found` with upper bounds. */
export function screenMeans(task: i32, clusters: Clusters, queries: i32): void {
  const width = clusters.width;
  const words = wordsOf(width);
  const first = task * ROWS;
  const count = min(ROWS, clusters.count - first);
  const lengths = clusters.columnLengths.from(first);
  for (let j = 0; j < count; j++) if (lengths[j] == 0) packColumn(clusters, first + j);

  const found = at<f32>(clusters.found, first);
  const panels = row(clusters.panels, first, words);
  multiply<i32>(found, clusters.stride, clusters.queryVectors, width, 1, panels, queries, count, words, false);
  const slack = i32x4.splat(slackOf(width));
  for (let q = 0; q < queries; q++) {
    const length = f32x4.splat(UNIT * clusters.queryLengths[q]);
    for (let j = 0; j < count; j += 4) {
      const to = at<f32>(row(found, q, clusters.stride), j);
      const product = f32x4.convert_i32x4_s(i32x4.add(v128.load(to), slack));
      v128.store(to, f32x4.mul(f32x4.mul(product, length), v128.load(lengths.at(j))));
    }
  }
}
