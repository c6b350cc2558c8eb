// One step of gradient descent on the negative-sampling loss (Mikolov et al. 2013, equation 4).
import { exp4 } from "../vector";

/** Output rows that one step reads and writes together: a word and the usual five negatives. */
export const GROUP: i32 = 6;

/** Past this a gradient is nil, and the clamp keeps it clear of denormal numbers. */
const SCORE_LIMIT: f32 = 20;


@inline
function multiplyAdd(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** [a0 + a2, b0 + b2, a1 + a3, b1 + b3] */
@inline
function fold(a: v128, b: v128): v128 {
  return f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
}

/** The probability of the wrong label, σ(−label · score), in each lane; 0 where the label is 0. */
@inline
function missOf(scores: v128, labels: v128): v128 {
  const limit = f32x4.splat(SCORE_LIMIT);
  const margins = f32x4.pmin(f32x4.pmax(f32x4.mul(scores, labels), f32x4.neg(limit)), limit);
  return f32x4.div(f32x4.abs(labels), f32x4.add(f32x4.splat(1), exp4(margins)));
}

/** Adds gradient · h to four values of an output row, and returns `sum` plus gradient · their earlier values. */
@inline
function exchange(sum: v128, output: usize, gradient: v128, h: v128): v128 {
  const earlier = v128.load(output);
  v128.store(output, multiplyAdd(earlier, gradient, h));
  return multiplyAdd(sum, gradient, earlier);
}

/**
 * Scores hidden[bytes] against the six output rows whose addresses are at `rows`, moves those rows, and adds the
 * hidden vector's own move to error[bytes], which may be `hidden` itself. labels[8] (f32) has 1 for the true word, −1
 * for noise and 0 for a lane that is not in use. `bytes` is a multiple of 16. Returns the likelihood of the labels.
 */
export function step(error: usize, hidden: usize, rows: usize, labels: usize, rate: f32, bytes: usize): f64 {
  const r0 = load<usize>(rows);
  const r1 = load<usize>(rows, 4);
  const r2 = load<usize>(rows, 8);
  const r3 = load<usize>(rows, 12);
  const r4 = load<usize>(rows, 16);
  const r5 = load<usize>(rows, 20);
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let i: usize = 0;
  do {
    const h = v128.load(hidden + i);
    s0 = multiplyAdd(s0, h, v128.load(r0 + i));
    s1 = multiplyAdd(s1, h, v128.load(r1 + i));
    s2 = multiplyAdd(s2, h, v128.load(r2 + i));
    s3 = multiplyAdd(s3, h, v128.load(r3 + i));
    s4 = multiplyAdd(s4, h, v128.load(r4 + i));
    s5 = multiplyAdd(s5, h, v128.load(r5 + i));
  } while ((i += 16) != bytes);

  const s01 = fold(s0, s1);
  const s23 = fold(s2, s3);
  const s45 = fold(s4, s5);
  const lowLabels = v128.load(labels);
  const highLabels = v128.load(labels, 16);
  const low = missOf(f32x4.add(v128.shuffle<f64>(s01, s23, 0, 2), v128.shuffle<f64>(s01, s23, 1, 3)), lowLabels);
  const high = missOf(f32x4.add(s45, v128.shuffle<f64>(s45, s45, 1, 0)), highLabels);

  // The floor stands for the odds that 1 − miss has rounded away.
  const floor = f32x4.splat(1e-7);
  const one = f32x4.splat(1);
  let hits = f32x4.mul(f32x4.pmax(f32x4.sub(one, low), floor), f32x4.pmax(f32x4.sub(one, high), floor));
  hits = f32x4.mul(hits, v128.shuffle<f64>(hits, hits, 1, 0));
  const likelihood = <f64>f32x4.extract_lane(hits, 0) * <f64>f32x4.extract_lane(hits, 1);

  const lowGradients = f32x4.mul(low, f32x4.mul(lowLabels, f32x4.splat(rate)));
  const highGradients = f32x4.mul(high, f32x4.mul(highLabels, f32x4.splat(rate)));
  const g0 = v128.shuffle<f32>(lowGradients, lowGradients, 0, 0, 0, 0);
  const g1 = v128.shuffle<f32>(lowGradients, lowGradients, 1, 1, 1, 1);
  const g2 = v128.shuffle<f32>(lowGradients, lowGradients, 2, 2, 2, 2);
  const g3 = v128.shuffle<f32>(lowGradients, lowGradients, 3, 3, 3, 3);
  const g4 = v128.shuffle<f32>(highGradients, highGradients, 0, 0, 0, 0);
  const g5 = v128.shuffle<f32>(highGradients, highGradients, 1, 1, 1, 1);
  i = 0;
  do {
    const h = v128.load(hidden + i);
    let sum = exchange(v128.load(error + i), r0 + i, g0, h);
    sum = exchange(sum, r1 + i, g1, h);
    sum = exchange(sum, r2 + i, g2, h);
    sum = exchange(sum, r3 + i, g3, h);
    sum = exchange(sum, r4 + i, g4, h);
    v128.store(error + i, exchange(sum, r5 + i, g5, h));
  } while ((i += 16) != bytes);
  return likelihood;
}
