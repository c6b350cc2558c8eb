// Vectors as 16-bit integers, whose products run twice as fast as those of f32 and read half the memory.
// A vector is scaled to a length of LIMIT, so that by Cauchy and Schwarz no dot product of two overflows 32 bits.
import { Floats, Ints } from "../pointer";
import { quantise, roundLanes } from "../quantise";
import { at, norm, row, scale } from "../vector";

export const LIMIT: f32 = 32000;

/** The 32-bit words in a code: two values to a word, padded with zeros to whole SIMD vectors. */
@inline
export function wordsFor(dimensions: i32): i32 {
  return ((dimensions + 7) & ~7) >> 1;
}

/** code[words] from values[2 · words]. Returns the value of one step. */
export function encode(code: usize, values: usize, words: i32): f32 {
  const length = norm(values, 2 * words);
  quantise(code, length > 0 ? LIMIT / length : 0, values, 2 * words);
  return length / LIMIT;
}

/**
 * spreads[2 × dimensions]: each dimension's root mean square over the rows terms[count] of `x`, then the inverses.
 * Dividing by them first gives every dimension the same precision, whatever its scale.
 */
export function measureSpreads(spreads: Floats, x: usize, terms: Ints, count: i32, dimensions: i32): void {
  for (let i = 0; i < count; i++) {
    const vector = changetype<Floats>(row(x, terms[i], dimensions));
    for (let j = 0; j < dimensions; j++) spreads[j] += vector[j] * vector[j];
  }
  scale(spreads.at(0), 1 / <f32>count, spreads.at(0), dimensions);
  for (let j = 0; j < dimensions; j++) {
    spreads[j] = spreads[j] > 0 ? sqrt<f32>(spreads[j]) : 1;
    spreads[dimensions + j] = 1 / spreads[j];
  }
}

/** Word j of row p of to[⌈rows / 2⌉ × 2·words] has value j of rows 2p and 2p + 1 of codes[rows × words]. */
export function interleave(to: usize, codes: usize, rows: i32, words: i32): void {
  const size = (<usize>words) << 2;
  for (let i = 0; i < rows; i += 2, codes += size) {
    const next = i + 1 < rows ? size : 0;
    for (const end = codes + size; codes < end; codes += 16, to += 32) {
      const a = v128.load(codes);
      const b = v128.load(codes + next);
      v128.store(to, v128.shuffle<i16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11));
      v128.store(to, v128.shuffle<i16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15), 16);
    }
  }
}

/**
 * Encodes the columns of values[2·depth × columns] as the panels of a product with interleaved codes, and writes the
 * value of each column's step to steps[columns]. A column's magnitudes add up to LIMIT, so no sum overflows.
 */
export function encodeColumns(panels: usize, steps: usize, values: usize, depth: i32, columns: i32): void {
  const stride = (<usize>columns) << 2;
  for (let j = 0; j < columns; j += 4) {
    let from = at<f32>(values, j);
    let total = f32x4.splat(1e-30);
    for (let i = 0; i < 2 * depth; i++) total = f32x4.add(total, f32x4.abs(v128.load(from + <usize>i * stride)));
    v128.store(at<f32>(steps, j), f32x4.div(total, f32x4.splat(LIMIT)));
    const factor = f32x4.div(f32x4.splat(LIMIT), total);
    let to = at<i32>(row(panels, j & ~7, depth), j & 7);
    for (let p = 0; p < depth; p++, to += 32, from += 2 * stride) {
      const even = roundLanes(f32x4.mul(factor, v128.load(from)));
      const odd = roundLanes(f32x4.mul(factor, v128.load(from + stride)));
      v128.store(to, v128.or(v128.and(even, i32x4.splat(0xffff)), i32x4.shl(odd, 16)));
    }
  }
}

/** y[columns] = or += sums[columns] ∘ steps[columns] · step, where the sums are integers. `y` may be `sums`. */
@inline
export function decode(y: usize, sums: usize, steps: usize, step: f32, columns: i32, accumulate: bool): void {
  const factor = f32x4.splat(step);
  for (let k: usize = 0; k < <usize>columns * 4; k += 16) {
    const value = f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(v128.load(sums + k)), v128.load(steps + k)), factor);
    v128.store(y + k, accumulate ? f32x4.add(v128.load(y + k), value) : value);
  }
}
