// Elements of flat arrays.
import { at } from "../vector";


@inline
export function int(array: usize, index: i32): i32 {
  return load<i32>(at<i32>(array, index));
}


@inline
export function float(array: usize, index: i32): f32 {
  return load<f32>(at<f32>(array, index));
}


@inline
export function set<T>(array: usize, index: i32, value: T): void {
  store<T>(at<T>(array, index), value);
}

/** On shared memory, `memory.copy` is several times slower than this. */
export function copyFloats(to: usize, from: usize, count: i32): void {
  for (; count >= 4; count -= 4, to += 16, from += 16) v128.store(to, v128.load(from));
  for (; count > 0; count--, to += 4, from += 4) store<u32>(to, load<u32>(from));
}
