import { at } from "../vector";

/** x[n] /= divisor. */
export function divide(x: usize, divisor: f32, n: i32): void {
  for (; n >= 4; n -= 4, x += 16) v128.store(x, f32x4.div(v128.load(x), f32x4.splat(divisor)));
  for (; n > 0; n--, x += 4) store<f32>(x, load<f32>(x) / divisor);
}

/** The index of the first NaN or infinity in x[n], or −1. `x` may have any alignment. */
export function firstNonFinite(x: usize, n: i32): i32 {
  const exponent = i32x4.splat(0x7f800000);
  let i = 0;
  while (i + 4 <= n && !v128.any_true(i32x4.eq(v128.and(v128.load(at<f32>(x, i)), exponent), exponent))) i += 4;
  for (; i < n; i++) if (!isFinite(load<f32>(at<f32>(x, i)))) return i;
  return -1;
}

/** y[n] = max(y[n], x[n]). */
export function maximum(y: usize, x: usize, n: i32): void {
  for (; n > 0; n--, x += 4, y += 4) store<f32>(y, max(load<f32>(y), load<f32>(x)));
}
