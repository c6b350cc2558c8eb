// Adam (Kingma and Ba 2015) with decoupled weight decay.

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.999;

// The current step's factors. Each thread has its own copy.
let stepSize: f32 = 0;
let epsilon: f32 = 0;
let shrink: f32 = 1;

/** Sets this thread's factors for step `time`, which counts from 1. */
export function beginStep(time: i32, rate: f32, decay: f32): void {
  const correction = sqrt<f32>(1 - Mathf.pow(BETA2, <f32>time));
  stepSize = (rate * correction) / (1 - Mathf.pow(BETA1, <f32>time));
  epsilon = 1e-8 * correction;
  shrink = max<f32>(0, 1 - rate * decay);
}

/** One step on weights[n], n a multiple of 4. The first moments lie `momentOffset` bytes on, the second as far again. */
export function adam(weights: usize, gradients: usize, n: i32, momentOffset: usize): void {
  const size = f32x4.splat(stepSize);
  const floor = f32x4.splat(epsilon);
  const kept = f32x4.splat(shrink);
  // A trace of gradient keeps the moments of idle weights from decaying into subnormal numbers, which are slow.
  const trace = f32x4.splat(1e-15);
  const firstGain = f32x4.splat(1 - BETA1);
  const secondGain = f32x4.splat(1 - BETA2);
  let firsts = weights + momentOffset;
  let seconds = firsts + momentOffset;
  for (; n > 0; n -= 4, weights += 16, gradients += 16, firsts += 16, seconds += 16) {
    const gradient = f32x4.add(v128.load(gradients), trace);
    let first = v128.load(firsts);
    let second = v128.load(seconds);
    first = f32x4.add(first, f32x4.mul(f32x4.sub(gradient, first), firstGain));
    second = f32x4.add(second, f32x4.mul(f32x4.sub(f32x4.mul(gradient, gradient), second), secondGain));
    v128.store(firsts, first);
    v128.store(seconds, second);
    const change = f32x4.div(f32x4.mul(first, size), f32x4.add(f32x4.sqrt(second), floor));
    v128.store(weights, f32x4.sub(f32x4.mul(v128.load(weights), kept), change));
  }
}
