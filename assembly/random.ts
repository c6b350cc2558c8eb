// Random numbers from counters, so that a draw depends on what it is for and not on which thread asks.

/** 32 well-mixed bits for the `index`th draw of a stream (SplitMix64's finaliser). */
@inline
export function randomBits(stream: u32, index: u32): u32 {
  let z = ((((<u64>stream) << 32) | (<u64>index)) + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return <u32>(z >> 32);
}

/** Uniform in [0, 1). */
@inline
export function randomUnit(stream: u32, index: u32): f32 {
  return <f32>(randomBits(stream, index) >> 8) * <f32>(1.0 / 16777216);
}

/** Uniform in 0 … bound − 1. */
@inline
export function randomBelow(stream: u32, index: u32, bound: i32): i32 {
  return <i32>((<u64>randomBits(stream, index) * <u64>bound) >> 32);
}
