// Solves (curvature · covariance + ridge · I) v = g, an estimate of one relation's block of the Hessian.
import { multiply, pack } from "../matrix";
import { Floats, Ints } from "../pointer";
import { thread } from "../task";
import { at, axpy, dot, row } from "../vector";
import { ROWS } from "./model";

/** Columns of the covariance in a task. */
export const STRIP: i32 = 32;

/** mean[width] += the mean row of sample[count × width], which is then subtracted from each row. */
export function centreSample(sample: usize, mean: usize, count: i32, width: i32): void {
  for (let i = 0; i < count; i++) axpy(mean, 1 / <f32>count, row(sample, i, width), width);
  for (let i = 0; i < count; i++) axpy(row(sample, i, width), -1, mean, width);
}

/** The task's columns of the lower triangle of scatter[width × width] += sampleᵀ · sample. */
export function scatterStrip(task: i32, scatter: usize, sample: usize, scratch: usize, count: i32, width: i32): void {
  const j = task * STRIP;
  const columns = min(STRIP, width - j);
  const panels = row(scratch, thread * ROWS, STRIP);
  for (let i = 0; i < count; i += ROWS) {
    const depth = min(ROWS, count - i);
    const corner = at<f32>(row(sample, i, width), j);
    pack(panels, corner, 1, width, columns, depth);
    multiply<f32>(at<f32>(row(scatter, j, width), j), width, corner, 1, width, panels, width - j, columns, depth, true);
  }
}

/** Row `i` of a lower triangle whose rows follow each other with no gaps. */
@inline
function triangleRow(triangle: usize, i: i32): usize {
  return at<f32>(triangle, (i * (i + 1)) >> 1);
}

/** The features are cut into slices of `width`, which are taken to be independent. */
@unmanaged
export class Preconditioner {
  features: i32;
  width: i32;
  ridge: f32;
  /** Relations of about the same curvature share a level: levels[relations], and curvatures[levelCount]. */
  levelCount: i32;
  levels: Ints;
  curvatures: Floats;
  /** [slices × levelCount] triangles. */
  factors: usize;
  /** [relations × (features + 1)]: the Hessian's column for each intercept. */
  moments: usize;

  /** The factor of the slice that starts at feature `from`. */
  factor(from: i32, level: i32): usize {
    const n = min(this.width, this.features - from);
    const slice = row(this.factors, (from / this.width) * this.levelCount, (this.width * (this.width + 1)) >> 1);
    return row(slice, level, (n * (n + 1)) >> 1);
  }
}

/** The Cholesky factor of a level's curvature · scatter / count + ridge · I, for the slice from feature `start` on. */
export function factorise(level: i32, p: Preconditioner, start: i32, scatter: usize, count: i32, width: i32): void {
  const factor = p.factor(start, level);
  const curvature = p.curvatures[level] / <f32>count;
  for (let i = 0; i < width; i++) {
    const from = row(scatter, i, width);
    const own = triangleRow(factor, i);
    for (let j = 0; j < i; j++) {
      const other = triangleRow(factor, j);
      const rest = curvature * load<f32>(at<f32>(from, j)) - dot(own, other, j);
      store<f32>(at<f32>(own, j), rest / load<f32>(at<f32>(other, j)));
    }
    const diagonal = curvature * load<f32>(at<f32>(from, i));
    // Features that depend on each other would leave a pivot of rounding errors.
    const floor = p.ridge + diagonal * <f32>1e-3;
    store<f32>(at<f32>(own, i), sqrt<f32>(max<f32>(diagonal - dot(own, own, i), 0) + floor));
  }
}

/**
 * Applies the inverse to one relation's row of v[relations × (features + 1)], in place.
 * Centring on `moments` parts the weights from the intercept.
 */
export function precondition(relation: i32, p: Preconditioner, v: usize): void {
  const features = p.features;
  const own = row(v, relation, features + 1);
  const moment = row(p.moments, relation, features + 1);
  const curvature = load<f32>(at<f32>(moment, features)) + <f32>1e-12;
  const intercept = load<f32>(at<f32>(own, features));
  axpy(own, -intercept / curvature, moment, features);
  for (let from = 0; from < features; from += p.width) {
    solve(at<f32>(own, from), p.factor(from, p.levels[relation]), min(p.width, features - from));
  }
  store<f32>(at<f32>(own, features), (intercept - dot(own, moment, features)) / curvature);
}

/** v[n] = (L·Lᵀ)⁻¹ v. */
function solve(v: usize, factor: usize, n: i32): void {
  for (let i = 0; i < n; i++) {
    const own = triangleRow(factor, i);
    store<f32>(at<f32>(v, i), (load<f32>(at<f32>(v, i)) - dot(own, v, i)) / load<f32>(at<f32>(own, i)));
  }
  for (let i = n - 1; i >= 0; i--) {
    const own = triangleRow(factor, i);
    const value = load<f32>(at<f32>(v, i)) / load<f32>(at<f32>(own, i));
    store<f32>(at<f32>(v, i), value);
    axpy(v, -value, own, i);
  }
}
