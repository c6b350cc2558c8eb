// Loops over one f32 vector of any length and alignment.
import { ROUNDER } from "./quantise";

/** The address of element `index` in an array of T. */
@inline
export function at<T>(base: usize, index: i32): usize {
  return base + <usize>index * sizeof<T>();
}

/** The address of row `index` in an f32 matrix whose rows are `stride` apart. */
@inline
export function row(base: usize, index: i32, stride: i32): usize {
  return base + ((<usize>index * <usize>stride) << 2);
}


@inline
export function sumLanes(v: v128): f32 {
  const halves = f32x4.add(v, v128.shuffle<f32>(v, v, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

/** x[n] · y[n]. */
export function dot(x: usize, y: usize, n: i32): f32 {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (; n >= 16; n -= 16, x += 64, y += 64) {
    s0 = f32x4.add(s0, f32x4.mul(v128.load(x), v128.load(y)));
    s1 = f32x4.add(s1, f32x4.mul(v128.load(x, 16), v128.load(y, 16)));
    s2 = f32x4.add(s2, f32x4.mul(v128.load(x, 32), v128.load(y, 32)));
    s3 = f32x4.add(s3, f32x4.mul(v128.load(x, 48), v128.load(y, 48)));
  }
  for (; n >= 4; n -= 4, x += 16, y += 16) s0 = f32x4.add(s0, f32x4.mul(v128.load(x), v128.load(y)));
  let sum = sumLanes(f32x4.add(f32x4.add(s0, s1), f32x4.add(s2, s3)));
  for (; n > 0; n--, x += 4, y += 4) sum += load<f32>(x) * load<f32>(y);
  return sum;
}

/** |x[n]|. */
@inline
export function norm(x: usize, n: i32): f32 {
  return sqrt<f32>(dot(x, x, n));
}

/** y[n] += a · x[n]. */
export function axpy(y: usize, a: f32, x: usize, n: i32): void {
  const factor = f32x4.splat(a);
  for (; n >= 8; n -= 8, x += 32, y += 32) {
    v128.store(y, f32x4.add(v128.load(y), f32x4.mul(factor, v128.load(x))));
    v128.store(y, f32x4.add(v128.load(y, 16), f32x4.mul(factor, v128.load(x, 16))), 16);
  }
  for (; n > 0; n--, x += 4, y += 4) store<f32>(y, load<f32>(y) + a * load<f32>(x));
}

/** y[n] = a · x[n]. `y` may be `x`. */
export function scale(y: usize, a: f32, x: usize, n: i32): void {
  const factor = f32x4.splat(a);
  for (; n >= 4; n -= 4, x += 16, y += 16) v128.store(y, f32x4.mul(factor, v128.load(x)));
  for (; n > 0; n--, x += 4, y += 4) store<f32>(y, a * load<f32>(x));
}

/** y[n] = x[n] / |x|, and returns |x|. A zero vector stays zero, so its cosine with everything is 0. `y` may be `x`. */
export function normalise(y: usize, x: usize, n: i32): f32 {
  const length = norm(x, n);
  if (length < 1e-15 || length == Infinity) return normaliseExtreme(y, x, n);
  scale(y, 1 / length, x, n);
  return length;
}

/** The same for values whose squares are too large or too small for f32. */
function normaliseExtreme(y: usize, x: usize, n: i32): f32 {
  let squares: f64 = 0;
  for (let i = 0; i < n; i++) squares += <f64>load<f32>(at<f32>(x, i)) * load<f32>(at<f32>(x, i));
  const factor = squares > 0 ? 1 / sqrt(squares) : 0;
  for (let i = 0; i < n; i++) store<f32>(at<f32>(y, i), <f32>(factor * load<f32>(at<f32>(x, i))));
  return <f32>sqrt(squares);
}

/** x[n] becomes the unit vector from mean[n] to it. Returns the distance between them. */
export function centre(x: usize, mean: usize, n: i32): f32 {
  axpy(x, -1, mean, n);
  return normalise(x, x, n);
}

/** y[n] = x[n], for any 32-bit words. On shared memory, `memory.copy` is several times slower than this. */
export function copy(y: usize, x: usize, n: i32): void {
  for (; n >= 4; n -= 4, x += 16, y += 16) v128.store(y, v128.load(x));
  for (; n > 0; n--, x += 4, y += 4) store<u32>(y, load<u32>(x));
}

/** e^x in each lane, to a relative error of 3e-7; x is clamped to ±87. */
@inline
export function exp4(x: v128): v128 {
  x = f32x4.pmin(f32x4.pmax(x, f32x4.splat(-87)), f32x4.splat(87));
  const shifted = f32x4.add(f32x4.mul(x, f32x4.splat(<f32>Math.LOG2E)), f32x4.splat(ROUNDER));
  const twos = f32x4.sub(shifted, f32x4.splat(ROUNDER));
  // ln 2 in two parts, of which the first multiplies exactly.
  let r = f32x4.sub(x, f32x4.mul(twos, f32x4.splat(0.693359375)));
  r = f32x4.add(r, f32x4.mul(twos, f32x4.splat(2.1219444e-4)));
  let series = f32x4.add(f32x4.mul(r, f32x4.splat(1.0 / 720)), f32x4.splat(1.0 / 120));
  series = f32x4.add(f32x4.mul(r, series), f32x4.splat(1.0 / 24));
  series = f32x4.add(f32x4.mul(r, series), f32x4.splat(1.0 / 6));
  series = f32x4.add(f32x4.mul(r, series), f32x4.splat(0.5));
  series = f32x4.add(f32x4.mul(r, series), f32x4.splat(1));
  series = f32x4.add(f32x4.mul(r, series), f32x4.splat(1));
  return i32x4.add(series, i32x4.shl(shifted, 23));
}
