// The two loops of L-BFGS (Nocedal and Wright, algorithm 7.4), between which the caller preconditions.
// steps and changes are rings of `size` vectors [n], of which `stored` have ever been written.
// `notes` holds s·y and α for each place in the ring.
import { at, axpy, dot, row, scale } from "../vector";

/** y[n] = a[n] + factor · b[n]. */
export function combine(y: usize, a: usize, factor: f32, b: usize, n: i32): void {
  scale(y, 1, a, n);
  axpy(y, factor, b, n);
}

/** q = −gradient, less its part along each change of gradient, newest first. */
export function firstLoop(
  q: usize,
  gradient: usize,
  steps: usize,
  changes: usize,
  notes: usize,
  stored: i32,
  size: i32,
  n: i32,
): void {
  scale(q, -1, gradient, n);
  for (let i = stored - 1; i >= max(0, stored - size); i--) {
    const place = i % size;
    const note = at<f32>(notes, 2 * place);
    if (i == stored - 1) store<f32>(note, dot(row(steps, place, n), row(changes, place, n), n));
    const alpha = dot(row(steps, place, n), q, n) / load<f32>(note);
    store<f32>(note, alpha, 4);
    axpy(q, -alpha, row(changes, place, n), n);
  }
}

/** Scales the preconditioned q by `gamma`, and adds the steps back, oldest first. Returns q · gradient. */
export function secondLoop(
  q: usize,
  gamma: f32,
  gradient: usize,
  steps: usize,
  changes: usize,
  notes: usize,
  stored: i32,
  size: i32,
  n: i32,
): f32 {
  scale(q, gamma, q, n);
  for (let i = max(0, stored - size); i < stored; i++) {
    const place = i % size;
    const note = at<f32>(notes, 2 * place);
    const beta = dot(row(changes, place, n), q, n) / load<f32>(note);
    axpy(q, load<f32>(note, 4) - beta, row(steps, place, n), n);
  }
  return dot(q, gradient, n);
}
