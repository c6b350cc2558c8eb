import { Floats, Ints } from "./pointer";


@inline
export function highestOfFour(from: usize): v128 {
  return f32x4.pmax(
    f32x4.pmax(v128.load(from), v128.load(from, 16)),
    f32x4.pmax(v128.load(from, 32), v128.load(from, 48)),
  );
}

/**
 * A value that at least 36 of values[count] reach, none of which may be NaN. Each lane keeps its nine highest
 * maxima of eight values. Without this, most of a selection's time goes on values that later ones push off the list.
 */
export function floorOf(values: usize, count: i32): f32 {
  let t0 = f32x4.splat(-Infinity);
  let t1 = t0;
  let t2 = t0;
  let t3 = t0;
  let t4 = t0;
  let t5 = t0;
  let t6 = t0;
  let t7 = t0;
  let t8 = t0;
  for (; count >= 32; count -= 32, values += 128) {
    const x = f32x4.pmax(highestOfFour(values), highestOfFour(values + 64));
    t8 = f32x4.pmax(t8, f32x4.pmin(t7, x));
    t7 = f32x4.pmax(t7, f32x4.pmin(t6, x));
    t6 = f32x4.pmax(t6, f32x4.pmin(t5, x));
    t5 = f32x4.pmax(t5, f32x4.pmin(t4, x));
    t4 = f32x4.pmax(t4, f32x4.pmin(t3, x));
    t3 = f32x4.pmax(t3, f32x4.pmin(t2, x));
    t2 = f32x4.pmax(t2, f32x4.pmin(t1, x));
    t1 = f32x4.pmax(t1, f32x4.pmin(t0, x));
    t0 = f32x4.pmax(t0, x);
  }
  const halves = f32x4.pmin(t8, v128.shuffle<f32>(t8, t8, 2, 3, 0, 1));
  return min(f32x4.extract_lane(halves, 0), f32x4.extract_lane(halves, 1));
}

/** Whether entry a ranks after entry b. */
@inline
function isWorse(valueA: f32, indexA: i32, valueB: f32, indexB: i32): bool {
  return <bool>(i32(valueA < valueB) | (i32(valueA == valueB) & i32(indexA > indexB)));
}

/** Puts an entry in place of the root of a heap of `size`, whose root is its worst. */
function replaceWorst(indices: Ints, best: Floats, size: i32, index: i32, value: f32): void {
  let i = 0;
  for (let child = 1; child < size; child = 2 * i + 1) {
    if (child + 1 < size) child += i32(isWorse(best[child + 1], indices[child + 1], best[child], indices[child]));
    if (!isWorse(best[child], indices[child], value, index)) break;
    best[i] = best[child];
    indices[i] = indices[child];
    i = child;
  }
  best[i] = value;
  indices[i] = index;
}

/**
 * The k ≥ 1 largest of values[n], as indices[k] and best[k]: the largest first, and of equals the first. NaN and −∞
 * are never chosen; a place that stays empty has −∞ in `best`.
 */
export function selectLargest(indices: Ints, best: Floats, values: Floats, n: i32, k: i32): void {
  selectAbove(indices, best, values, n, k, -Infinity);
}

/** The same among the values above `floor`, which is quicker the higher that is. */
export function selectAbove(indices: Ints, best: Floats, values: Floats, n: i32, k: i32, floor: f32): void {
  for (let i = 0; i < k; i++) best[i] = -Infinity;
  for (let from = 0; from < n; from += 8) {
    const least = f32x4.splat(floor > best[0] ? floor : best[0]);
    const low = i32x4.bitmask(f32x4.gt(v128.load(values.at(from)), least));
    const high = i32x4.bitmask(f32x4.gt(v128.load(values.at(from), 16), least));
    for (let above = low | (high << 4); above; above &= above - 1) {
      const j = from + ctz(above);
      if (j < n && values[j] > best[0]) replaceWorst(indices, best, k, j, values[j]);
    }
  }
  for (let last = k - 1; last > 0; last--) {
    const index = indices[0];
    const value = best[0];
    replaceWorst(indices, best, last, indices[last], best[last]);
    indices[last] = index;
    best[last] = value;
  }
}
