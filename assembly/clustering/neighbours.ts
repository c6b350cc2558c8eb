// Each point's nearest among a set of candidates, and smoothing over them.
import { multiply } from "../matrix";
import { thread } from "../task";
import { at, axpy, normalise, row } from "../vector";
import { BLOCK, blockSize, indexAt, pointBlock, Points } from "./points";

/** Rows of similarities that are held at once. */
const STRIP: i32 = 8;

/** nearest[k] = the indices of the k ≤ n largest of values[n], largest first; of equals, the first. `best` is scratch. */
function selectLargest(nearest: usize, best: usize, values: usize, n: i32, k: i32): void {
  for (let i = 0; i < k; i++) store<f32>(at<f32>(best, i), -Infinity);
  let least: f32 = -Infinity;
  for (let from = 0; from < n; from += 8) {
    const eight = at<f32>(values, from);
    const bar = f32x4.splat(least);
    let above =
      i32x4.bitmask(f32x4.gt(v128.load(eight), bar)) | (i32x4.bitmask(f32x4.gt(v128.load(eight, 16), bar)) << 4);
    for (; above; above &= above - 1) {
      const j = from + ctz(above);
      const value = load<f32>(at<f32>(values, j));
      if (j >= n || value <= least) continue;
      let i = k - 1;
      for (; i > 0 && load<f32>(at<f32>(best, i - 1)) < value; i--) {
        store<f32>(at<f32>(best, i), load<f32>(at<f32>(best, i - 1)));
        store<i32>(at<i32>(nearest, i), load<i32>(at<i32>(nearest, i - 1)));
      }
      store<f32>(at<f32>(best, i), value);
      store<i32>(at<i32>(nearest, i), j);
      least = load<f32>(at<f32>(best, k - 1));
    }
  }
}

/**
 * The task's rows of nearest[count × k]: the candidates with the largest dot products. `panels` is
 * candidates[n × width] packed, and `scratch` is [threads × STRIP × (n + k)].
 */
export function findNearest(
  task: i32,
  nearest: usize,
  source: usize,
  panels: usize,
  n: i32,
  k: i32,
  scratch: usize,
): void {
  const points = changetype<Points>(source);
  const width = points.width;
  const block = pointBlock(points, task);
  const strip = row(scratch, thread * STRIP, n + k);
  for (let from = 0, size = blockSize(points, task); from < size; from += STRIP) {
    const rows = min(STRIP, size - from);
    multiply<f32>(strip, n + k, row(block, from, width), width, 1, panels, rows, n, width, false);
    for (let i = 0; i < rows; i++) {
      const values = row(strip, i, n + k);
      selectLargest(row(nearest, task * BLOCK + from + i, k), at<f32>(values, n), values, n, k);
    }
  }
}

/**
 * Row i of points[count × width] becomes unit(own · itself + unit(Σ values[j])), for the j in row i of
 * nearest[count × k]. `scratch` is [threads × BLOCK × width].
 */
export function smooth(
  task: i32,
  points: usize,
  count: i32,
  width: i32,
  values: usize,
  nearest: usize,
  k: i32,
  own: f32,
  scratch: usize,
): void {
  const sum = row(scratch, thread * BLOCK, width);
  for (let i = task * BLOCK, end = min(count, i + BLOCK); i < end; i++) {
    memory.fill(sum, 0, (<usize>width) << 2);
    for (let j = 0; j < k; j++) axpy(sum, 1, row(values, indexAt(row(nearest, i, k), j), width), width);
    normalise(sum, sum, width);
    axpy(sum, own, row(points, i, width), width);
    normalise(row(points, i, width), sum, width);
  }
}

/**
 * Row i of out[count × width], which starts as zeros, becomes the unit sum of the values[count × width] of its
 * neighbours and of those whose neighbour it is. Its neighbours are row lists[i] of nearest[… × k].
 */
export function diffuse(out: usize, values: usize, count: i32, width: i32, nearest: usize, lists: usize, k: i32): void {
  for (let i = 0; i < count; i++) {
    const list = row(nearest, indexAt(lists, i), k);
    for (let n = 0; n < k; n++) {
      const j = indexAt(list, n);
      axpy(row(out, i, width), 1, row(values, j, width), width);
      axpy(row(out, j, width), 1, row(values, i, width), width);
    }
  }
  for (let i = 0; i < count; i++) normalise(row(out, i, width), row(out, i, width), width);
}
