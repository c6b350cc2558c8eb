// Products with a sparse operand. ReLU and dropout leave about one activation in five, and only those cost anything.
// A list is a count, then that many entries from byte 8 on. Dense rows are a multiple of 16 floats wide.
import { at, row } from "../vector";


@unmanaged
export class Entry {
  index: i32;
  value: f32;
}

/** The bytes of a list with room for `capacity` entries. */
@inline
export function listBytes(capacity: i32): usize {
  return (<usize>capacity + 1) << 3;
}


@inline
export function listEnd(list: usize): usize {
  return list + listBytes(load<i32>(list));
}


@inline
export function closeList(list: usize, end: usize): void {
  store<i32>(list, <i32>((end - list) >> 3) - 1);
}

/** Writes an entry at `end`, and returns the new end. A zero is left out, without a branch. */
@inline
export function append(end: usize, index: i32, value: f32): usize {
  changetype<Entry>(end).index = index;
  changetype<Entry>(end).value = value;
  return end + ((<usize>(reinterpret<u32>(value) << 1 != 0)) << 3);
}

/** A bit for each of x[16] that is not zero. */
@inline
function nonZero(x: usize): i32 {
  const zero = f32x4.splat(0);
  const low = i16x8.narrow_i32x4_s(f32x4.ne(v128.load(x), zero), f32x4.ne(v128.load(x, 16), zero));
  const high = i16x8.narrow_i32x4_s(f32x4.ne(v128.load(x, 32), zero), f32x4.ne(v128.load(x, 48), zero));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
}

/** Lists those of the n values, `stride` floats apart, that are not zero. */
export function listNonZero(list: usize, values: usize, stride: i32, n: i32): void {
  let end = list + 8;
  let i = 0;
  for (; stride == 1 && i + 32 <= n; i += 32, values += 128) {
    for (let bits = nonZero(values) | (nonZero(values + 64) << 16); bits; bits &= bits - 1, end += 8) {
      changetype<Entry>(end).index = i + ctz(bits);
      changetype<Entry>(end).value = load<f32>(at<f32>(values, ctz(bits)));
    }
  }
  for (; i < n; i++, values += (<usize>stride) << 2) end = append(end, i, load<f32>(values));
  closeList(list, end);
}


@inline
function multiplyAdd(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** out[32 or 16] = Σ value · matrix[index, 0 … 31 or 15]. Always inlined, so that `wide` costs nothing. */
@inline
function combineStrip(out: usize, list: usize, matrix: usize, stride: usize, wide: bool): void {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  const end = listEnd(list);
  for (let entry = list + 8; entry != end; entry += 8) {
    const from = matrix + <usize>load<i32>(entry) * stride;
    const value = v128.load32_splat(entry, 4);
    s0 = multiplyAdd(s0, value, v128.load(from));
    s1 = multiplyAdd(s1, value, v128.load(from, 16));
    s2 = multiplyAdd(s2, value, v128.load(from, 32));
    s3 = multiplyAdd(s3, value, v128.load(from, 48));
    if (wide) {
      // Never true. Without a way out here, V8 makes all eight loads first and runs out of registers.
      if (from == 0) break;
      s4 = multiplyAdd(s4, value, v128.load(from, 64));
      s5 = multiplyAdd(s5, value, v128.load(from, 80));
      s6 = multiplyAdd(s6, value, v128.load(from, 96));
      s7 = multiplyAdd(s7, value, v128.load(from, 112));
    }
  }
  v128.store(out, s0);
  v128.store(out, s1, 16);
  v128.store(out, s2, 32);
  v128.store(out, s3, 48);
  if (wide) {
    v128.store(out, s4, 64);
    v128.store(out, s5, 80);
    v128.store(out, s6, 96);
    v128.store(out, s7, 112);
  }
}

/** out[rows × width] = lists[rows] · matrix[… × width], a strip of the matrix at a time so that it stays in cache. */
export function combine(out: usize, lists: usize, capacity: i32, rows: i32, matrix: usize, width: i32): void {
  const stride = (<usize>width) << 2;
  for (let strip: usize = 0; strip < stride; strip += 128) {
    for (let i = 0; i < rows; i++) {
      const to = row(out, i, width) + strip;
      const list = lists + <usize>i * listBytes(capacity);
      if (strip + 128 <= stride) combineStrip(to, list, matrix + strip, stride, true);
      else combineStrip(to, list, matrix + strip, stride, false);
    }
  }
}
