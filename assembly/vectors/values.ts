// The values of NumPy arrays and safetensors, as f32.
import { Floats } from "../pointer";

/** The types that can be read, by NumPy's codes: a letter, and the bytes in a value. `bf2` is bfloat16. */
export enum ValueType {
  i1,
  f2,
  f4,
  f8,
  bf2,
}

function fromHalf(half: u32): f32 {
  if ((half & 0x7c00) == 0x7c00) return NaN;
  const exponent = (half >> 10) & 31;
  const fraction = half & 1023;
  const size = exponent ? reinterpret<f32>(((exponent + 112) << 23) | (fraction << 13)) : <f32>fraction / 16777216;
  return half >> 15 ? -size : size;
}


@inline
function loadBits<T>(bytes: usize, i: i32, bigEndian: bool): T {
  const bits = load<T>(bytes + <usize>i * sizeof<T>());
  return bigEndian ? bswap<T>(bits) : bits;
}

/** out[n] = the values at `bytes`, which may have any alignment. */
export function decodeValues(out: Floats, bytes: usize, n: i32, type: ValueType, bigEndian: bool): void {
  if (type == ValueType.f4 && !bigEndian) return memory.copy(changetype<usize>(out), bytes, <usize>n * 4);
  for (let i = 0; i < n; i++) {
    if (type == ValueType.f4) out[i] = reinterpret<f32>(loadBits<u32>(bytes, i, bigEndian));
    else if (type == ValueType.f2) out[i] = fromHalf(loadBits<u16>(bytes, i, bigEndian));
    else if (type == ValueType.f8) out[i] = <f32>reinterpret<f64>(loadBits<u64>(bytes, i, bigEndian));
    else if (type == ValueType.bf2) out[i] = reinterpret<f32>((<u32>loadBits<u16>(bytes, i, bigEndian)) << 16);
    else out[i] = <f32>load<i8>(bytes + <usize>i);
  }
}
