// Multinomial logistic regression on a pair: logits = A·h + B·t + P·(h∘t) + bias. A·h and B·t are found once a term.
import { multiply } from "../matrix";
import { Ints } from "../pointer";
import { thread } from "../task";
import { axpy, exp4, normalise, row, scale, sumLanes } from "../vector";

/** Terms or pairs in a task. */
export const ROWS: i32 = 128;

/** What fitting and scoring share. */
@unmanaged
export class Regression {
  dimensions: i32;
  relations: i32;
  /** The relations rounded up to 4. The logits past the last relation have a bias of −∞. */
  lanes: i32;
  /** [terms × dimensions] */
  x: usize;
  /** [terms × 2·lanes]: A·x and B·x. */
  projections: usize;
  /** [A B] and P, packed. The second is null in a model without P. */
  termPanels: usize;
  productPanels: usize;
  /** [lanes] */
  bias: usize;
  /** [threads × scratchSize] */
  scratch: usize;
  scratchSize: i32;


  @inline get ownScratch(): usize {
    return row(this.scratch, thread, this.scratchSize);
  }
}

/** The task's rows of x[rows × dimensions] become gain · (x / |x| − centre). */
export function standardise(task: i32, x: usize, centre: usize, gain: f32, rows: i32, dimensions: i32): void {
  for (let i = task * ROWS; i < min(rows, (task + 1) * ROWS); i++) {
    const vector = row(x, i, dimensions);
    normalise(vector, vector, dimensions);
    axpy(vector, -1, centre, dimensions);
    scale(vector, gain, vector, dimensions);
  }
}

/** y[n] = a[n] ∘ b[n]. */
export function multiplyElements(y: usize, a: usize, b: usize, n: i32): void {
  for (; n >= 4; n -= 4, y += 16, a += 16, b += 16) v128.store(y, f32x4.mul(v128.load(a), v128.load(b)));
  for (; n > 0; n--, y += 4, a += 4, b += 4) store<f32>(y, load<f32>(a) * load<f32>(b));
}

/** logits[count × lanes] = P·(h∘t) for pairs of rows of `x`. It leaves h∘t in products[count × dimensions]. */
export function productLogits(
  logits: usize,
  products: usize,
  p: Regression,
  heads: Ints,
  tails: Ints,
  count: i32,
): void {
  const d = p.dimensions;
  for (let i = 0; i < count; i++)
    multiplyElements(row(products, i, d), row(p.x, heads[i], d), row(p.x, tails[i], d), d);
  multiply<f32>(logits, p.lanes, products, d, 1, p.productPanels, count, p.lanes, d, false);
}

/** logits[lanes] = or += head + tail + bias. Returns the largest. */
@inline
export function addLogits(logits: usize, head: usize, tail: usize, bias: usize, lanes: i32, accumulate: bool): f32 {
  let largest = f32x4.splat(-Infinity);
  for (let k: usize = 0; k < <usize>lanes * 4; k += 16) {
    let sum = f32x4.add(f32x4.add(v128.load(head + k), v128.load(tail + k)), v128.load(bias + k));
    if (accumulate) sum = f32x4.add(sum, v128.load(logits + k));
    v128.store(logits + k, sum);
    largest = f32x4.pmax(largest, sum);
  }
  largest = f32x4.pmax(largest, v128.shuffle<f32>(largest, largest, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(largest, v128.shuffle<f32>(largest, largest, 1, 0, 0, 0)), 0);
}

/** logits[lanes] = e^(logits − largest). Returns their sum. */
@inline
export function exponentiate(logits: usize, largest: f32, lanes: i32): f32 {
  let sum = f32x4.splat(0);
  for (let k: usize = 0; k < <usize>lanes * 4; k += 16) {
    const shifted = f32x4.sub(v128.load(logits + k), f32x4.splat(largest));
    // What is next to nothing becomes nothing: products of it would be subnormal, which is slow.
    const value = v128.andnot(exp4(shifted), f32x4.lt(shifted, f32x4.splat(-40)));
    v128.store(logits + k, value);
    sum = f32x4.add(sum, value);
  }
  return sumLanes(sum);
}

/** The task's share of the projections from slot `start` on, of the vectors x[count × dimensions]. */
export function projectRows(task: i32, p: Regression, start: i32, x: usize, count: i32): void {
  const d = p.dimensions;
  const width = 2 * p.lanes;
  const first = task * ROWS;
  const to = row(p.projections, start + first, width);
  multiply<f32>(to, width, row(x, first, d), d, 1, p.termPanels, min(ROWS, count - first), width, d, false);
}

/** The task's rows of probabilities[pairs × relations]. It needs ROWS × (lanes + dimensions) of scratch. */
export function scorePairs(task: i32, p: Regression, probabilities: usize, heads: Ints, tails: Ints, pairs: i32): void {
  const lanes = p.lanes;
  const first = task * ROWS;
  const count = min(ROWS, pairs - first);
  const logits = p.ownScratch;
  if (p.productPanels) productLogits(logits, row(logits, ROWS, lanes), p, heads.from(first), tails.from(first), count);
  for (let i = 0; i < count; i++) {
    const z = row(logits, i, lanes);
    const head = row(p.projections, 2 * heads[first + i], lanes);
    const tail = row(p.projections, 2 * tails[first + i] + 1, lanes);
    const sum = exponentiate(z, addLogits(z, head, tail, p.bias, lanes, p.productPanels != 0), lanes);
    scale(row(probabilities, first + i, p.relations), 1 / sum, z, p.relations);
  }
}
