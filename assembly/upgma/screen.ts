// Products in i16 are twice as fast as in f32. They give upper bounds on similarities, which rule out most neighbours.
import { dot } from "../vector";

/** The length of a quantised vector. */
const SCALE: f32 = 32767;
/** The cosine that 1 stands for in a product of two quantised vectors. */
export const UNIT: f32 = 1 / (SCALE * SCALE);

/** The 32-bit words that n quantised values take. */
@inline
export function wordsOf(n: i32): i32 {
  return (n + 1) >> 1;
}

/**
 * What to add to a product of depth n to make it an upper bound. Rounding moves each vector by at most √n / 2, which
 * gives the first two terms by Cauchy–Schwarz. The last covers the rounding of f32.
 */
export function slackOf(n: i32): i32 {
  return <i32>(SCALE * sqrt<f32>(<f32>n)) + n / 4 + 4096;
}

/** Writes the direction of x[n] as i16, and returns its length. `to` may be `x`. */
export function quantise(to: usize, x: usize, n: i32): f32 {
  const length = sqrt<f32>(dot(x, x, n));
  const factor = length > 0 ? SCALE / length : 0;
  const factors = f32x4.splat(factor);
  // Adding 1.5 · 2^23 rounds to an integer, and leaves that integer in the low bits.
  const shift = f32x4.splat(12582912);
  for (; n >= 8; n -= 8, x += 32, to += 16) {
    const low = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x), factors), shift), shift);
    const high = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x, 16), factors), shift), shift);
    v128.store(to, i16x8.narrow_i32x4_s(low, high));
  }
  for (let left = n; left > 0; left--, x += 4, to += 2) store<i16>(to, <i16>nearest<f32>(load<f32>(x) * factor));
  if (n & 1) store<i16>(to, 0);
  return length;
}
