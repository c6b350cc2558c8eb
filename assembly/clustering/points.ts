// Pairs as points. A point is built from its terms' rows when it is needed, so wide points are never all in memory.
import { multiply } from "../matrix";
import { Mentions, WordBlock, writeBlock } from "../mentions";
import { Floats, Ints, Pointer } from "../pointer";
import { thread } from "../task";
import { at, axpy, centre, copy, dot, norm, normalise, row } from "../vector";

/** How a pair's two rows make a point. Model files hold these names. */
export enum PointLayout {
  /** The first row alone. */
  head,
  /** Both, end to end. */
  joined,
  /** Their difference. */
  offset,
  /** The default method's features: see `writeFeatures`. */
  features,
}

/** Points that one task builds. */
export const BLOCK: i32 = 64;

/** Point i comes from row heads[i] of left[… × dimensions] and row tails[i] of `right`. Null indices mean row i. */
@unmanaged
export class PointRecord {
  count: i32;
  width: i32;
  layout: PointLayout;
  dimensions: i32;
  left: usize;
  right: usize;
  heads: Ints;
  tails: Ints;
  /** For features: the weights of the head, the sum, the offset, the distances and the cosine, then slopes[dimensions]. */
  weights: Floats;
  /** [wordBlocks × count × wordWidth]: what each pair's sentence adds to its features. */
  words: usize;
  wordBlocks: i32;
  wordWidth: i32;
  /** [threads × BLOCK × width]. */
  scratch: usize;
}


@inline
export function indexAt(indices: Ints, i: i32): i32 {
  return indices ? indices[i] : i;
}

/**
 * out[3n + 1] = h + r, h − r, |h − t| and cos(h, t), each with its weight. r is the rest of the tail, less what the
 * slopes predict of it from the head.
 */
function writeFeatures(out: usize, h: usize, t: usize, n: i32, weights: Floats): void {
  const headWeight = weights[0];
  const sum = weights[1];
  const offset = weights[2];
  const distance = weights[3];
  const slopes = weights.from(5);
  for (let j = 0; j < n; j++) {
    const head = load<f32>(at<f32>(h, j));
    const tail = load<f32>(at<f32>(t, j));
    const rest = tail - slopes[j] * head;
    store<f32>(at<f32>(out, j), sum * (headWeight * head + rest));
    store<f32>(at<f32>(out, n + j), offset * (headWeight * head - rest));
    store<f32>(at<f32>(out, 2 * n + j), distance * abs<f32>(head - tail));
  }
  const lengths = sqrt<f32>(dot(h, h, n) * dot(t, t, n));
  store<f32>(row(out, 3, n), lengths > 0 ? (weights[4] * dot(h, t, n)) / lengths : 0);
}

/**
 * Where one term of a pair is unknown, and so a row of zeros, makes its centred features[3n + 1] say only what the other
 * term says: all else is as in the average pair. Otherwise such pairs would be alike for what they lack.
 */
function imputeUnknown(features: Floats, points: PointRecord, i: i32): void {
  const n = points.dimensions;
  const noHead = norm(row(points.left, points.heads[i], n), n) == 0;
  const noTail = norm(row(points.right, points.tails[i], n), n) == 0;
  if (noHead == noTail || points.weights[1] == 0) return;
  const sum = points.weights[1];
  const offset = noHead ? -points.weights[2] : points.weights[2];
  for (let j = 0; j < n; j++) {
    const known = (features[j] / sum + features[n + j] / offset) / 2;
    features[j] = sum * known;
    features[n + j] = offset * known;
  }
  for (let j = 2 * n; j <= 3 * n; j++) features[j] = 0;
}

/** out[width] = point i. All but features have unit length, or none. */
function writePoint(out: usize, points: PointRecord, i: i32): void {
  const n = points.dimensions;
  const h = row(points.left, indexAt(points.heads, i), n);
  const t = row(points.right, indexAt(points.tails, i), n);
  if (!points.heads) {
    copy(out, h, n);
  } else if (points.layout == PointLayout.head) {
    normalise(out, h, n);
  } else if (points.layout == PointLayout.joined || points.layout == PointLayout.offset) {
    copy(out, h, n);
    if (points.layout == PointLayout.joined) copy(row(out, 1, n), t, n);
    else axpy(out, -1, t, n);
    normalise(out, out, points.width);
  } else {
    writeFeatures(out, h, t, n, points.weights);
    for (let block = 0, m = points.wordWidth; block < points.wordBlocks; block++) {
      copy(at<f32>(out, 3 * n + 1 + block * m), row(points.words, block * points.count + i, m), m);
    }
  }
}


@inline
export function blockSize(points: PointRecord, task: i32): i32 {
  return min(BLOCK, points.count - task * BLOCK);
}

/** The task's points, [blockSize × width], for reading. Points with no indices are used as they stand. */
export function pointBlock(points: PointRecord, task: i32): usize {
  if (!points.heads) return row(points.left, task * BLOCK, points.width);
  const block = row(points.scratch, thread * BLOCK, points.width);
  for (let i = blockSize(points, task) - 1; i >= 0; i--)
    writePoint(row(block, i, points.width), points, task * BLOCK + i);
  return block;
}

/** The task's rows of out[count × width]: the points that rows[count] lists, or with no list, all. */
export function gatherPoints(task: i32, out: usize, points: PointRecord, rows: Ints, count: i32): void {
  for (let i = task * BLOCK, end = min(count, i + BLOCK); i < end; i++) {
    writePoint(row(out, i, points.width), points, indexAt(rows, i));
  }
}

/** The task's rows of out[count × columns] = (points − mean[width]) · basisᵀ, where `panels` is the basis packed. */
export function projectPoints(
  task: i32,
  out: usize,
  points: PointRecord,
  mean: usize,
  panels: usize,
  columns: i32,
  unit: bool,
): void {
  const width = points.width;
  const rows = blockSize(points, task);
  const block = row(points.scratch, thread * BLOCK, width);
  for (let i = 0; i < rows; i++) {
    writePoint(row(block, i, width), points, task * BLOCK + i);
    axpy(row(block, i, width), -1, mean, width);
    if (points.layout == PointLayout.features)
      imputeUnknown(changetype<Floats>(row(block, i, width)), points, task * BLOCK + i);
  }
  out = row(out, task * BLOCK, columns);
  multiply<f32>(out, columns, block, width, 1, panels, rows, columns, width, false);
  if (unit) for (let i = 0; i < rows; i++) normalise(row(out, i, columns), row(out, i, columns), columns);
}

/** slopes[dimensions] = `share` of the least-squares slope of each dimension of the tails on the same of the heads. */
export function fitSlopes(slopes: Floats, points: PointRecord, share: f64): void {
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
    slopes[j] = <f32>(share * max<f64>(-1, min<f64>(1, slope)));
  }
}

/** Gives the task's rows of table[count × n] unit length; with a mean[n], subtracts it and does so again. */
export function centreTerms(task: i32, table: usize, count: i32, n: i32, mean: usize): void {
  for (let i = task * BLOCK, end = min(count, i + BLOCK); i < end; i++) {
    const x = row(table, i, n);
    if (normalise(x, x, n) == 0 || !mean) continue;
    // What is left of a term that equals the mean is rounding error.
    if (centre(x, mean, n) < 1e-4) memory.fill(x, 0, (<usize>n) << 2);
  }
}

/** Zeroes the rows of table[count × n] whose found[count] is 0. */
export function clearUnknown(table: usize, found: Pointer<u8>, count: i32, n: i32): void {
  for (let i = 0; i < count; i++) if (!found[i]) memory.fill(row(table, i, n), 0, (<usize>n) << 2);
}

/** The task's rows of out[count × dimensions]: one block of the words of the mentions keys[count]. */
export function writeBlocks(task: i32, out: usize, mentions: Mentions, keys: Ints, count: i32, block: WordBlock): void {
  for (let i = task * BLOCK, end = min(count, i + BLOCK); i < end; i++) {
    writeBlock(row(out, i, mentions.dimensions), mentions, keys[i], block, 1);
  }
}
