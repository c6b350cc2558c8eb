import { at } from "../vector";

/** out[n] = mean[n] + step × (level − 7.5), where `packed` is a bfloat16 step and n levels of 4 bits, low half first. */
export function unpack(out: usize, packed: usize, mean: usize, n: i32): void {
  const step = reinterpret<f32>((<u32>load<u16>(packed)) << 16);
  for (let j = 0; j < n; j++) {
    const level = ((<i32>load<u8>(packed + (j >> 1), 2)) >> ((j & 1) << 2)) & 15;
    store<f32>(at<f32>(out, j), load<f32>(at<f32>(mean, j)) + step * (<f32>level - 7.5));
  }
}
