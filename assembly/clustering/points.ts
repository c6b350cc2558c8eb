// Pairs as points. A point is built from its terms' rows when it is needed, so wide points are never all in memory.
import { multiply } from "../matrix";
import { thread } from "../task";
import { at, axpy, dot, normalise, row, scale } from "../vector";

// The layouts, in the order of LAYOUTS in src/cluster/points.ts. The last one is the default method's features.
const HEAD = 0;
const JOINED = 1;
const OFFSET = 2;

/** Points that one task builds. */
export const BLOCK: i32 = 64;

/** Point i comes from row heads[i] of left[… × dimensions] and row tails[i] of `right`. Null indices mean row i. */
@unmanaged
export class Points {
  count: i32;
  width: i32;
  layout: i32;
  dimensions: i32;
  left: usize;
  right: usize;
  heads: usize;
  tails: usize;
  /** For features: the weights of the head, the sum, the offset, the distances and the cosine, then slopes[dimensions]. */
  weights: usize;
  /** [threads × BLOCK × width]. */
  scratch: usize;
}


@inline
export function indexAt(indices: usize, i: i32): i32 {
  return indices ? load<i32>(at<i32>(indices, i)) : i;
}

/**
 * out[3n + 1] = h + r, h − r, |h − t| and cos(h, t), each with its weight. r is the rest of the tail, less what the
 * slopes predict of it from the head.
 */
function writeFeatures(out: usize, h: usize, t: usize, n: i32, weights: usize): void {
  const headWeight = load<f32>(weights);
  const sum = load<f32>(weights, 4);
  const offset = load<f32>(weights, 8);
  const distance = load<f32>(weights, 12);
  for (let j = 0; j < n; j++) {
    const head = load<f32>(at<f32>(h, j));
    const tail = load<f32>(at<f32>(t, j));
    const rest = tail - load<f32>(at<f32>(weights, j), 20) * head;
    store<f32>(at<f32>(out, j), sum * (headWeight * head + rest));
    store<f32>(at<f32>(out, n + j), offset * (headWeight * head - rest));
    store<f32>(at<f32>(out, 2 * n + j), distance * abs<f32>(head - tail));
  }
  const lengths = sqrt<f32>(dot(h, h, n) * dot(t, t, n));
  store<f32>(row(out, 3, n), lengths > 0 ? (load<f32>(weights, 16) * dot(h, t, n)) / lengths : 0);
}

/** out[width] = point i. All but features have unit length, or none. */
function writePoint(out: usize, points: Points, i: i32): void {
  const n = points.dimensions;
  const h = row(points.left, indexAt(points.heads, i), n);
  const t = row(points.right, indexAt(points.tails, i), n);
  if (!points.heads) {
    memory.copy(out, h, (<usize>n) << 2);
  } else if (points.layout == HEAD) {
    normalise(out, h, n);
  } else if (points.layout == JOINED || points.layout == OFFSET) {
    scale(out, 1, h, n);
    if (points.layout == JOINED) scale(row(out, 1, n), 1, t, n);
    else axpy(out, -1, t, n);
    normalise(out, out, points.width);
  } else writeFeatures(out, h, t, n, points.weights);
}


@inline
export function blockSize(points: Points, task: i32): i32 {
  return min(BLOCK, points.count - task * BLOCK);
}

/** The task's points, [blockSize × width], for reading. Points with no indices are used as they stand. */
export function pointBlock(points: Points, task: i32): usize {
  if (!points.heads) return row(points.left, task * BLOCK, points.width);
  const block = row(points.scratch, thread * BLOCK, points.width);
  for (let i = blockSize(points, task) - 1; i >= 0; i--)
    writePoint(row(block, i, points.width), points, task * BLOCK + i);
  return block;
}

/** The task's rows of out[count × width]: the points that rows[count] lists, or with no list, all. */
export function gatherPoints(task: i32, out: usize, source: usize, rows: usize, count: i32): void {
  const points = changetype<Points>(source);
  for (let i = task * BLOCK, end = min(count, i + BLOCK); i < end; i++) {
    writePoint(row(out, i, points.width), points, indexAt(rows, i));
  }
}

/** The task's rows of out[count × columns] = (points − mean[width]) · basisᵀ, where `panels` is the basis packed. */
export function projectPoints(
  task: i32,
  out: usize,
  source: usize,
  mean: usize,
  panels: usize,
  columns: i32,
  unit: bool,
): void {
  const points = changetype<Points>(source);
  const width = points.width;
  const rows = blockSize(points, task);
  const block = row(points.scratch, thread * BLOCK, width);
  for (let i = 0; i < rows; i++) {
    writePoint(row(block, i, width), points, task * BLOCK + i);
    axpy(row(block, i, width), -1, mean, width);
  }
  out = row(out, task * BLOCK, columns);
  multiply<f32>(out, columns, block, width, 1, panels, rows, columns, width, false);
  if (unit) for (let i = 0; i < rows; i++) normalise(row(out, i, columns), row(out, i, columns), columns);
}

/** slopes[dimensions] = `share` of the least-squares slope of each dimension of the tails on the same of the heads. */
export function fitSlopes(slopes: usize, source: usize, share: f64): void {
  const points = changetype<Points>(source);
  const n = points.dimensions;
  const count = <f64>points.count;
  for (let j = 0; j < n; j++) {
    let heads: f64 = 0;
    let tails: f64 = 0;
    let squares: f64 = 0;
    let products: f64 = 0;
    for (let i = 0; i < points.count; i++) {
      const head = <f64>load<f32>(at<f32>(row(points.left, indexAt(points.heads, i), n), j));
      const tail = <f64>load<f32>(at<f32>(row(points.right, indexAt(points.tails, i), n), j));
      heads += head;
      tails += tail;
      squares += head * head;
      products += head * tail;
    }
    const variance = squares - (heads * heads) / count;
    const slope = variance > 1e-6 * squares ? (products - (heads * tails) / count) / variance : 0;
    // A few heads can differ so little in a dimension that its slope is all noise.
    store<f32>(at<f32>(slopes, j), <f32>(share * max<f64>(-1, min<f64>(1, slope))));
  }
}

/** Gives the task's rows of table[count × n] unit length; with a mean[n], subtracts it and does so again. */
export function centreTerms(task: i32, table: usize, count: i32, n: i32, mean: usize): void {
  for (let i = task * BLOCK, end = min(count, i + BLOCK); i < end; i++) {
    const x = row(table, i, n);
    if (normalise(x, x, n) == 0 || !mean) continue;
    axpy(x, -1, mean, n);
    // What is left of a term that equals the mean is rounding error.
    if (normalise(x, x, n) < 1e-4) memory.fill(x, 0, (<usize>n) << 2);
  }
}
