import { Floats, Ints } from "./pointer";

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
  for (let i = 0; i < k; i++) best[i] = -Infinity;
  for (let from = 0; from < n; from += 8) {
    const least = f32x4.splat(best[0]);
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
