// Each point's nearest among a set of candidates, and smoothing over them.
import { multiply } from "../matrix";
import { Floats, Ints } from "../pointer";
import { floorOf, selectAbove } from "../select";
import { thread } from "../task";
import { axpy, normalise, row } from "../vector";
import { BLOCK, blockSize, pointBlock, PointRecord } from "./points";

/** Rows of similarities that are held at once. */
export const STRIP: i32 = 8;

/**
 * The task's rows of nearest[count × k]: the candidates with the largest dot products. `panels` is
 * candidates[n × width] packed, and `scratch` is [threads × STRIP × (n + k)].
 */
export function findNearest(
  task: i32,
  nearest: Ints,
  points: PointRecord,
  panels: usize,
  n: i32,
  k: i32,
  scratch: usize,
): void {
  const width = points.width;
  const block = pointBlock(points, task);
  const strip = row(scratch, thread * STRIP, n + k);
  for (let from = 0, size = blockSize(points, task); from < size; from += STRIP) {
    const rows = min(STRIP, size - from);
    multiply<f32>(strip, n + k, row(block, from, width), width, 1, panels, rows, n, width, false);
    for (let i = 0; i < rows; i++) {
      const values = changetype<Floats>(row(strip, i, n + k));
      // Just below it, so that values which tie with it count. They are cosines.
      const floor: f32 = k > 1 && k <= 36 ? floorOf(values.at(0), n) - 1e-6 : -Infinity;
      selectAbove(nearest.from((task * BLOCK + from + i) * k), values.from(n), values, n, k, floor);
    }
  }
}

/** Each of the task's points, which have no indices, becomes unit(own · itself + unit(Σ values[j])), for its nearest[k]. */
export function smooth(task: i32, points: PointRecord, values: usize, nearest: Ints, k: i32, own: f32): void {
  const width = points.width;
  const sum = row(points.scratch, thread * BLOCK, width);
  for (let i = task * BLOCK, end = min(points.count, i + BLOCK); i < end; i++) {
    memory.fill(sum, 0, (<usize>width) << 2);
    for (let j = 0; j < k; j++) axpy(sum, 1, row(values, nearest[i * k + j], width), width);
    normalise(sum, sum, width);
    axpy(sum, own, row(points.left, i, width), width);
    normalise(row(points.left, i, width), sum, width);
  }
}

/**
 * Row i of out[count × width], which starts as zeros, becomes the unit sum of the values[count × width] of its
 * neighbours and of those whose neighbour it is. Its neighbours are row i of nearest[count × k].
 */
export function diffuse(out: usize, values: usize, count: i32, width: i32, nearest: Ints, k: i32): void {
  for (let i = 0; i < count; i++) {
    const list = nearest.from(i * k);
    for (let n = 0; n < k; n++) {
      const j = list[n];
      axpy(row(out, i, width), 1, row(values, j, width), width);
      axpy(row(out, j, width), 1, row(values, i, width), width);
    }
  }
  for (let i = 0; i < count; i++) normalise(row(out, i, width), row(out, i, width), width);
}
