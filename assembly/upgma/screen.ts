// Products in i16 are twice as fast as in f32. They give upper bounds on similarities, which rule out most neighbours.
import { quantise } from "../quantise";
import { norm } from "../vector";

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
export function quantiseDirection(to: usize, x: usize, n: i32): f32 {
  const length = norm(x, n);
  quantise(to, length > 0 ? SCALE / length : 0, x, n);
  return length;
}
