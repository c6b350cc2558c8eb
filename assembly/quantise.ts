// Floats as 16-bit integers, whose products run twice as fast and read half the memory.

/** Adding 1.5 · 2^23 rounds a float to an integer, and leaves that integer in the low bits. */
export const ROUNDER: f32 = 12582912;

/** Four floats, each below 2^22, as the nearest i32. */
@inline
export function roundLanes(x: v128): v128 {
  return i32x4.sub(f32x4.add(x, f32x4.splat(ROUNDER)), f32x4.splat(ROUNDER));
}

/** out[n] = factor · x[n], rounded to i16. After an odd n comes a zero, to fill the word. `out` may be `x`. */
@inline
export function quantise(out: usize, factor: f32, x: usize, n: i32): void {
  const factors = f32x4.splat(factor);
  for (; n >= 8; n -= 8, x += 32, out += 16) {
    const low = roundLanes(f32x4.mul(v128.load(x), factors));
    const high = roundLanes(f32x4.mul(v128.load(x, 16), factors));
    v128.store(out, i16x8.narrow_i32x4_s(low, high));
  }
  for (let left = n; left > 0; left--, x += 4, out += 2) store<i16>(out, <i16>nearest<f32>(load<f32>(x) * factor));
  if (n & 1) store<i16>(out, 0);
}
