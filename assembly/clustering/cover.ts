// One step of the greedy solution to facility location: the candidate that brings the points closest to a chosen one.
import { Floats } from "../pointer";
import { sumLanes } from "../vector";

/**
 * Returns the row of similarities[candidates × n] with the largest Σ weights[j] · max(0, row[j] − covered[j]), the
 * first of equals, and raises covered[n] to that row.
 */
export function coverBest(similarities: Floats, candidates: i32, n: i32, covered: Floats, weights: Floats): i32 {
  let best = 0;
  let most: f32 = -1;
  for (let i = 0; i < candidates; i++) {
    const own = similarities.from(i * n);
    let gains = f32x4.splat(0);
    let j = 0;
    for (; j + 4 <= n; j += 4) {
      const rise = f32x4.pmax(f32x4.splat(0), f32x4.sub(v128.load(own.at(j)), v128.load(covered.at(j))));
      gains = f32x4.add(gains, f32x4.mul(rise, v128.load(weights.at(j))));
    }
    let gain = sumLanes(gains);
    for (; j < n; j++) gain += weights[j] * max<f32>(0, own[j] - covered[j]);
    if (gain <= most) continue;
    most = gain;
    best = i;
  }
  for (let j = 0; j < n; j++) covered[j] = max(covered[j], similarities[best * n + j]);
  return best;
}
