// The two loops of L-BFGS (Nocedal and Wright, algorithm 7.4), between which the caller preconditions.
import { Floats } from "../pointer";
import { axpy, dot, row, scale } from "../vector";

/** Rings of the last `size` iterations. */
@unmanaged
export class History {
  size: i32;
  n: i32;
  /** [size × n]: each iteration's step s, and its change of gradient y. */
  steps: usize;
  changes: usize;
  /** [size]: its s · y, and its α. */
  curvatures: Floats;
  alphas: Floats;
}

/** y[n] = a[n] + factor · b[n]. */
export function combine(y: usize, a: usize, factor: f32, b: usize, n: i32): void {
  scale(y, 1, a, n);
  axpy(y, factor, b, n);
}

/** q = −gradient, less its part along each change of gradient, newest first. */
export function firstLoop(q: usize, gradient: usize, history: History, iteration: i32): void {
  const n = history.n;
  scale(q, -1, gradient, n);
  for (let i = iteration - 1; i >= max(0, iteration - history.size); i--) {
    const place = i % history.size;
    const step = row(history.steps, place, n);
    const change = row(history.changes, place, n);
    if (i == iteration - 1) history.curvatures[place] = dot(step, change, n);
    history.alphas[place] = dot(step, q, n) / history.curvatures[place];
    axpy(q, -history.alphas[place], change, n);
  }
}

/** Scales the preconditioned q by `gamma`, and adds the steps back, oldest first. Returns q · gradient. */
export function secondLoop(q: usize, gamma: f32, gradient: usize, history: History, iteration: i32): f32 {
  const n = history.n;
  scale(q, gamma, q, n);
  for (let i = max(0, iteration - history.size); i < iteration; i++) {
    const place = i % history.size;
    const beta = dot(row(history.changes, place, n), q, n) / history.curvatures[place];
    axpy(q, history.alphas[place] - beta, row(history.steps, place, n), n);
  }
  return dot(q, gradient, n);
}
