import { at, exp4, scale, sumLanes } from "./vector";

/** out[n] = softmax(inverseTemperature · logits[n]). Returns the logarithm of its denominator. */
export function softmax(out: usize, logits: usize, n: i32, inverseTemperature: f32): f32 {
  let top = load<f32>(logits);
  for (let i = 1; i < n; i++) if (load<f32>(at<f32>(logits, i)) > top) top = load<f32>(at<f32>(logits, i));
  const factor = f32x4.splat(inverseTemperature);
  let sums = f32x4.splat(0);
  for (let i = 0; i < n; i += 4) {
    const exponents = f32x4.mul(f32x4.sub(v128.load(at<f32>(logits, i)), f32x4.splat(top)), factor);
    // The floor keeps subnormal numbers, which are slow, out of the gradients.
    let powers = exp4(f32x4.pmax(exponents, f32x4.splat(-30)));
    powers = v128.and(powers, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(n - i)));
    sums = f32x4.add(sums, powers);
    if (i + 4 <= n) v128.store(at<f32>(out, i), powers);
    else {
      for (let j = i; j < n; j++, powers = v128.shuffle<f32>(powers, powers, 1, 2, 3, 3)) {
        store<f32>(at<f32>(out, j), f32x4.extract_lane(powers, 0));
      }
    }
  }
  const sum = sumLanes(sums);
  scale(out, 1 / sum, out, n);
  return top * inverseTemperature + Mathf.log(sum);
}
