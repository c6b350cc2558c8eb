// Similarities of clusters from a stored matrix, which works for any measure.
import { Floats } from "../pointer";
import { at } from "../vector";
import { Clusters } from "./clusters";

/** The similarities of a slot to all lower slots. */
@inline
export function triangleRow(triangle: usize, slot: i32): usize {
  return triangle + ((<usize>slot * <usize>(slot - 1)) << 1);
}


@inline
export function cell(triangle: usize, a: i32, b: i32): usize {
  return at<f32>(triangleRow(triangle, max(a, b)), min(a, b));
}

/** out[count] = a slot's similarities to every cluster. */
export function readTriangle(out: Floats, clusters: Clusters, slot: i32): void {
  const triangle = clusters.triangle;
  const order = clusters.order;
  for (let i = 0, count = clusters.count; i < count; i++) out[i] = load<f32>(cell(triangle, slot, order[i]));
}

/** to[n] += share · (from[n] − to[n]). Equal values stay exactly equal, so ties survive a merge. */
export function blend(to: usize, from: usize, share: f32, n: i32): void {
  const shares = f32x4.splat(share);
  for (; n >= 4; n -= 4, to += 16, from += 16) {
    const x = v128.load(to);
    v128.store(to, f32x4.add(x, f32x4.mul(shares, f32x4.sub(v128.load(from), x))));
  }
  for (; n > 0; n--, to += 4, from += 4) blendOne(to, from, share);
}


@inline
function blendOne(to: usize, from: usize, share: f32): void {
  const x = load<f32>(to);
  store<f32>(to, x + share * (load<f32>(from) - x));
}

/** The Lance–Williams update for slots a < b, where b has `share` of the weight. `order` stays sorted. */
export function mergeInTriangle(clusters: Clusters, a: i32, b: i32, share: f32): void {
  const triangle = clusters.triangle;
  const order = clusters.order;
  const rowB = triangleRow(triangle, b);
  blend(triangleRow(triangle, a), rowB, share, a);
  let i = clusters.count - 1;
  let slot = order[i];
  while (slot > b) {
    const cells = triangleRow(triangle, slot);
    blendOne(at<f32>(cells, a), at<f32>(cells, b), share);
    const below = order[--i];
    order[i] = slot;
    slot = below;
  }
  for (slot = order[--i]; slot > a; slot = order[--i]) {
    blendOne(at<f32>(triangleRow(triangle, slot), a), at<f32>(rowB, slot), share);
  }
}
