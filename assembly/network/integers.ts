// Products in 16-bit integers, which take half the instructions of floats. Every row has its own scale.
import { multiply } from "../matrix";
import { quantise, ROUNDER } from "../quantise";
import { at, norm, row } from "../vector";
import { Entry, listBytes, listEnd } from "./sparse";

/** No row of integers is longer than this, so no dot product of two can overflow 32 bits. */
const LENGTH: f32 = 32000;

/** The address of row `index` in a matrix of integers. */
@inline
export function integerRow(base: usize, index: i32, width: i32): usize {
  return row(base, index, width >> 1);
}

/** Rounds x[n] to 16-bit integers, and returns what one step is worth. n is a multiple of 8. */
export function quantiseRow(out: usize, x: usize, n: i32): f32 {
  const step = norm(x, n) / LENGTH;
  quantise(out, step > 1e-20 ? 1 / step : 0, x, n);
  return step;
}

/** Rounds `rows` rows of matrix[… × width] from `first` on, to the same rows of `out` and `steps`. */
export function quantiseRows(out: usize, steps: usize, matrix: usize, first: i32, rows: i32, width: i32): void {
  for (let i = first; i < first + rows; i++) {
    store<f32>(at<f32>(steps, i), quantiseRow(integerRow(out, i, width), row(matrix, i, width), width));
  }
}

/**
 * out[rows × width] += inputs[rows × depth] · weights[units × depth]ᵀ. Both are integers, with a step to a row, and the
 * weights are packed. sums[rows × width] is scratch.
 */
export function addProducts(
  out: usize,
  inputs: usize,
  inputSteps: usize,
  panels: usize,
  unitSteps: usize,
  sums: usize,
  rows: i32,
  units: i32,
  width: i32,
  depth: i32,
): void {
  multiply<i32>(sums, width, inputs, depth >> 1, 1, panels, rows, (units + 7) & ~7, depth >> 1, false);
  for (let i = 0; i < rows; i++) {
    const inputStep = v128.load32_splat(at<f32>(inputSteps, i));
    for (let j = 0; j < units; j += 4) {
      const to = at<f32>(row(out, i, width), j);
      const sum = f32x4.convert_i32x4_s(v128.load(at<i32>(row(sums, i, width), j)));
      const step = f32x4.mul(inputStep, v128.load(at<f32>(unitSteps, j)));
      v128.store(to, f32x4.add(v128.load(to), f32x4.mul(sum, step)));
    }
  }
}

/**
 * Readies a list to multiply rows of integers that have these steps. Its entries go in twos, with both values as
 * integers in the first one's place. What one step of those is worth goes after the count. The indices stay.
 */
export function roundList(list: usize, steps: usize): void {
  const end = listEnd(list);
  let total: f32 = 0;
  for (let address = list + 8; address != end; address += 8) {
    const entry = changetype<Entry>(address);
    entry.value *= load<f32>(at<f32>(steps, entry.index));
    total += abs(entry.value);
  }
  store<u64>(end, 0);
  store<f32>(list, total / LENGTH, 4);
  const factor: f32 = total > 1e-30 ? LENGTH / total : 0;
  for (let entry = list + 8; entry < end; entry += 16) {
    const first = reinterpret<u32>(load<f32>(entry, 4) * factor + ROUNDER);
    const second = reinterpret<u32>(load<f32>(entry, 12) * factor + ROUNDER);
    store<u32>(entry, (first & 0xffff) | (second << 16), 4);
  }
}

/** sum += a · x + b · y in the low or the high four columns, where `factors` has a and b in every lane. */
@inline
function addTwo(sum: v128, x: v128, y: v128, factors: v128, high: bool): v128 {
  const both = high
    ? v128.shuffle<i16>(x, y, 4, 12, 5, 13, 6, 14, 7, 15)
    : v128.shuffle<i16>(x, y, 0, 8, 1, 9, 2, 10, 3, 11);
  return i32x4.add(sum, i32x4.dot_i16x8_s(both, factors));
}


@inline
function storeScaled(out: usize, sum: v128, step: v128, accumulate: bool): void {
  const value = f32x4.mul(f32x4.convert_i32x4_s(sum), step);
  v128.store(out, accumulate ? f32x4.add(value, v128.load(out)) : value);
}

/** out[32 or 16] = or += a rounded list · a strip of integers. Always inlined, so that the flags cost nothing. */
@inline
function combineStrip(out: usize, list: usize, strip: usize, stride: usize, wide: bool, accumulate: bool): void {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  const end = listEnd(list);
  for (let entry = list + 8; entry < end; entry += 16) {
    const first = strip + load<usize>(entry) * stride;
    const second = strip + load<usize>(entry, 8) * stride;
    const factors = v128.load32_splat(entry, 4);
    let x = v128.load(first);
    let y = v128.load(second);
    s0 = addTwo(s0, x, y, factors, false);
    s1 = addTwo(s1, x, y, factors, true);
    // Never true. Without ways out, V8 makes all the loads first and runs out of registers.
    if (first == 0) break;
    x = v128.load(first, 16);
    y = v128.load(second, 16);
    s2 = addTwo(s2, x, y, factors, false);
    s3 = addTwo(s3, x, y, factors, true);
    if (wide) {
      if (second == 0) break;
      x = v128.load(first, 32);
      y = v128.load(second, 32);
      s4 = addTwo(s4, x, y, factors, false);
      s5 = addTwo(s5, x, y, factors, true);
      if (first == 1) break;
      x = v128.load(first, 48);
      y = v128.load(second, 48);
      s6 = addTwo(s6, x, y, factors, false);
      s7 = addTwo(s7, x, y, factors, true);
    }
  }
  const step = v128.load32_splat(list, 4);
  storeScaled(out, s0, step, accumulate);
  storeScaled(out + 16, s1, step, accumulate);
  storeScaled(out + 32, s2, step, accumulate);
  storeScaled(out + 48, s3, step, accumulate);
  if (wide) {
    storeScaled(out + 64, s4, step, accumulate);
    storeScaled(out + 80, s5, step, accumulate);
    storeScaled(out + 96, s6, step, accumulate);
    storeScaled(out + 112, s7, step, accumulate);
  }
}

/** out[rows × width] = or += lists[rows] · matrix[… × width], for rounded lists and a matrix of integers. */
export function combineRounded(
  out: usize,
  lists: usize,
  capacity: i32,
  rows: i32,
  matrix: usize,
  width: i32,
  accumulate: bool,
): void {
  const stride = (<usize>width) << 1;
  for (let j = 0; j < width; j += 32, matrix += 64) {
    for (let i = 0; i < rows; i++) {
      const to = at<f32>(row(out, i, width), j);
      const list = lists + <usize>i * listBytes(capacity);
      if (j + 32 > width) combineStrip(to, list, matrix, stride, false, accumulate);
      else if (accumulate) combineStrip(to, list, matrix, stride, true, true);
      else combineStrip(to, list, matrix, stride, true, false);
    }
  }
}


@inline
function addDots(sum: v128, low: v128, high: v128, from: usize): v128 {
  return i32x4.add(
    sum,
    i32x4.add(i32x4.dot_i16x8_s(low, v128.load(from)), i32x4.dot_i16x8_s(high, v128.load(from, 16))),
  );
}

/** The sums of the lanes of a and of b, in halves: [a0 + a2, b0 + b2, a1 + a3, b1 + b3]. */
@inline
function foldTwo(a: v128, b: v128): v128 {
  return i32x4.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
}

/**
 * out[index] = steps[index] · x[width] · matrix[index, …] for each index in the list. `x` and `matrix` are integers.
 * Nothing else is written.
 */
export function listedDots(out: usize, list: usize, x: usize, matrix: usize, steps: usize, width: i32): void {
  const last = listEnd(list) - 8;
  const stride = (<usize>width) << 1;
  for (let entry = list + 8; entry <= last; entry += 32) {
    // Four at a time; past the end, the last one is repeated.
    const i0 = load<i32>(entry);
    const i1 = load<i32>(min(entry + 8, last));
    const i2 = load<i32>(min(entry + 16, last));
    const i3 = load<i32>(min(entry + 24, last));
    let m0 = matrix + <usize>i0 * stride;
    let m1 = matrix + <usize>i1 * stride;
    let m2 = matrix + <usize>i2 * stride;
    let m3 = matrix + <usize>i3 * stride;
    let s0 = i32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let from = x; from != x + stride; from += 32, m0 += 32, m1 += 32, m2 += 32, m3 += 32) {
      const low = v128.load(from);
      const high = v128.load(from, 16);
      s0 = addDots(s0, low, high, m0);
      s1 = addDots(s1, low, high, m1);
      s2 = addDots(s2, low, high, m2);
      s3 = addDots(s3, low, high, m3);
    }
    s0 = foldTwo(s0, s1);
    s2 = foldTwo(s2, s3);
    const sums = f32x4.convert_i32x4_s(i32x4.add(v128.shuffle<i64>(s0, s2, 0, 2), v128.shuffle<i64>(s0, s2, 1, 3)));
    store<f32>(at<f32>(out, i0), f32x4.extract_lane(sums, 0) * load<f32>(at<f32>(steps, i0)));
    store<f32>(at<f32>(out, i1), f32x4.extract_lane(sums, 1) * load<f32>(at<f32>(steps, i1)));
    store<f32>(at<f32>(out, i2), f32x4.extract_lane(sums, 2) * load<f32>(at<f32>(steps, i2)));
    store<f32>(at<f32>(out, i3), f32x4.extract_lane(sums, 3) * load<f32>(at<f32>(steps, i3)));
  }
}
