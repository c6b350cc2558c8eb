// A layout in the plane by attraction along neighbours and repulsion from random points, as in LargeVis and UMAP.
import { Floats, Ints } from "../pointer";
import { randomBelow } from "../random";
import { round } from "../task";
import { row } from "../vector";
import { BLOCK } from "./points";

const REPULSIONS = 4;


@inline
function position(map: usize, i: i32): v128 {
  return v128.load64_zero(row(map, i, 2));
}


@inline
function place(map: usize, i: i32, xy: v128): void {
  v128.store64_lane(row(map, i, 2), xy, 0);
}


@inline
function times(xy: v128, factor: f32): v128 {
  return f32x4.mul(xy, f32x4.splat(factor));
}


@inline
function squared(xy: v128): f32 {
  const squares = f32x4.mul(xy, xy);
  return f32x4.extract_lane(squares, 0) + f32x4.extract_lane(squares, 1);
}

/** map[count × 2] starts from the first two components of points[count × width]. */
export function startMap(map: Floats, points: Floats, count: i32, width: i32): void {
  for (let i = 0; i < count; i++) {
    for (let j = 0; j < min(2, width); j++) map[2 * i + j] = 10 * points[i * width + j];
  }
}

/** One of `rounds` passes over map[count × 2]. Point i's neighbours are row lists[i] of nearest[… × k]. */
export function relaxMap(
  task: i32,
  map: usize,
  count: i32,
  nearest: Ints,
  lists: Ints,
  k: i32,
  rounds: i32,
  seed: u32,
): void {
  const rate = <f32>0.5 * (1 - <f32>round / <f32>rounds);
  let draw = round * count * k * REPULSIONS;
  for (let i = 0; i < count; i++) {
    const list = nearest.from(lists[i] * k);
    let xy = position(map, i);
    for (let n = 0; n < k; n++) {
      const j = list[n];
      if (j == i) continue;
      const gap = f32x4.sub(position(map, j), xy);
      const pull = times(gap, rate / (1 + squared(gap)));
      place(map, j, f32x4.sub(position(map, j), pull));
      let move = pull;
      for (let r = 0; r < REPULSIONS; r++) {
        const away = f32x4.sub(xy, position(map, randomBelow(seed, draw++, count)));
        const distance = squared(away);
        move = f32x4.add(move, times(away, rate / ((0.05 + distance) * (1 + distance))));
      }
      xy = f32x4.add(xy, move);
    }
    place(map, i, xy);
  }
}

/**
 * The task's rows of map[count × 2], each among its nearest[count × k] rows of anchors[… × 2]. Those that lie far from
 * the first count for little, so that a point between two groups is drawn in one of them.
 */
export function extendMap(task: i32, map: usize, count: i32, anchors: usize, nearest: Ints, k: i32): void {
  for (let i = task * BLOCK, end = min(count, i + BLOCK); i < end; i++) {
    const list = nearest.from(i * k);
    const first = position(anchors, list[0]);
    let sum = f32x4.splat(0);
    let total: f32 = 0;
    for (let n = 0; n < k; n++) {
      const xy = position(anchors, list[n]);
      const weight: f32 = 1 / (<f32>(n + 1) * (1 + squared(f32x4.sub(xy, first))));
      sum = f32x4.add(sum, times(xy, weight));
      total += weight;
    }
    place(map, i, times(sum, 1 / total));
  }
}
