// The steps of principal component analysis by orthogonal iteration that are not matrix products.
import { Floats, Ints } from "../pointer";
import { randomUnit } from "../random";
import { axpy, dot, norm, normalise, row, scale } from "../vector";

/**
 * Writes mean[width], which starts as zeros, and subtracts it from each row of x[rows × width]. With counts[rows], a row
 * counts so many times in the mean, and is scaled so that it does in xᵀx too.
 */
export function centreColumns(x: usize, mean: usize, counts: Ints, rows: i32, width: i32): void {
  let total = 0;
  for (let i = 0; i < rows; i++) {
    const count = counts ? counts[i] : 1;
    axpy(mean, <f32>count, row(x, i, width), width);
    total += count;
  }
  scale(mean, 1 / <f32>total, mean, width);
  for (let i = 0; i < rows; i++) {
    const own = row(x, i, width);
    axpy(own, -1, mean, width);
    if (counts) scale(own, sqrt<f32>(<f32>counts[i]), own, width);
  }
}

/** The mean squared length of the first `columns` values in the rows of x[rows × width]. */
export function meanSquare(x: usize, rows: i32, width: i32, columns: i32): f32 {
  let sum: f32 = 0;
  for (let i = 0; i < rows; i++) sum += dot(row(x, i, width), row(x, i, width), columns);
  return sum / <f32>rows;
}

export function fillRandom(x: Floats, n: i32, seed: u32): void {
  for (let i = 0; i < n; i++) x[i] = randomUnit(seed, i) - 0.5;
}

/**
 * Gram–Schmidt on the rows of basis[rank × width]. lengths[rank] gets what was left of each, which tends to its
 * eigenvalue. A row that the earlier ones already span becomes zero.
 */
export function orthonormalise(basis: usize, lengths: Floats, rank: i32, width: i32): void {
  for (let i = 0; i < rank; i++) {
    const x = row(basis, i, width);
    const before = norm(x, width);
    for (let j = 0; j < i; j++) axpy(x, -dot(x, row(basis, j, width), width), row(basis, j, width), width);
    const length = normalise(x, x, width);
    if (length < 1e-3 * before) memory.fill(x, 0, (<usize>width) << 2);
    lengths[i] = length;
  }
}

/** Scales the rows of basis[rank × width] by their eigenvalues' fourth roots, which is whitening taken half way. */
export function halfWhiten(basis: usize, eigenvalues: Floats, rank: i32, width: i32): void {
  const largest = eigenvalues[0];
  if (largest == 0) return;
  for (let i = 1; i < rank; i++) {
    const share = max<f32>(eigenvalues[i] / largest, 1e-4);
    scale(row(basis, i, width), 1 / sqrt<f32>(sqrt<f32>(share)), row(basis, i, width), width);
  }
}
