// Multinomial logistic regression on a pair: logits = A·h + B·t + P·(h∘t) + bias. A·h and B·t are found once a term.
// `lanes` is the number of relations rounded up to 4; the logits past the last relation have a bias of −∞.
import { multiply } from "../matrix";
import { thread } from "../task";
import { at, axpy, exp4, normalise, row, scale, sumLanes } from "../vector";

/** Terms or pairs in a task. */
export const ROWS: i32 = 128;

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
  x: usize,
  heads: usize,
  tails: usize,
  panels: usize,
  count: i32,
  dimensions: i32,
  lanes: i32,
): void {
  for (let i = 0; i < count; i++) {
    const head = row(x, load<i32>(at<i32>(heads, i)), dimensions);
    const tail = row(x, load<i32>(at<i32>(tails, i)), dimensions);
    multiplyElements(row(products, i, dimensions), head, tail, dimensions);
  }
  multiply<f32>(logits, lanes, products, dimensions, 1, panels, count, lanes, dimensions, false);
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

/** The task's rows of projections[rows × 2·lanes] = x[rows × dimensions] · [A B]ᵀ. */
export function projectRows(
  task: i32,
  projections: usize,
  x: usize,
  panels: usize,
  rows: i32,
  dimensions: i32,
  lanes: i32,
): void {
  const first = task * ROWS;
  const to = row(projections, first, 2 * lanes);
  const count = min(ROWS, rows - first);
  multiply<f32>(to, 2 * lanes, row(x, first, dimensions), dimensions, 1, panels, count, 2 * lanes, dimensions, false);
}

/**
 * The task's rows of probabilities[pairs × relations]. `productPanels` is 0 for a model without P.
 * `scratch` has ROWS × (lanes + dimensions) values for each thread.
 */
export function scorePairs(
  task: i32,
  probabilities: usize,
  heads: usize,
  tails: usize,
  x: usize,
  projections: usize,
  productPanels: usize,
  bias: usize,
  scratch: usize,
  pairs: i32,
  dimensions: i32,
  relations: i32,
): void {
  const lanes = (relations + 3) & ~3;
  const first = task * ROWS;
  const count = min(ROWS, pairs - first);
  const logits = row(scratch, thread * ROWS, lanes + dimensions);
  heads = at<i32>(heads, first);
  tails = at<i32>(tails, first);
  if (productPanels) {
    productLogits(logits, row(logits, ROWS, lanes), x, heads, tails, productPanels, count, dimensions, lanes);
  }
  for (let i = 0; i < count; i++) {
    const z = row(logits, i, lanes);
    const head = row(projections, 2 * load<i32>(at<i32>(heads, i)), lanes);
    const tail = row(projections, 2 * load<i32>(at<i32>(tails, i)) + 1, lanes);
    const sum = exponentiate(z, addLogits(z, head, tail, bias, lanes, productPanels != 0), lanes);
    scale(row(probabilities, first + i, relations), 1 / sum, z, relations);
  }
}
