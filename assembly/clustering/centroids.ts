// Clusters of unit points: their sums, and how well the points fit them.
import { multiply } from "../matrix";
import { Floats, Ints } from "../pointer";
import { round } from "../task";
import { axpy, dot, exp4, row, scale } from "../vector";
import { BLOCK, blockSize, pointBlock, PointRecord } from "./points";

/** Blocks that one round of `sumClusters` adds. */
export const SPAN: i32 = 32;

/** Adds this round's points to the rows of sums[k × width] that labels[count] names. With no labels, to the first. */
export function sumClusters(task: i32, sums: usize, points: PointRecord, labels: Ints): void {
  const width = points.width;
  for (let b = round * SPAN, end = b + SPAN; b < end && b * BLOCK < points.count; b++) {
    const block = pointBlock(points, b);
    for (let i = 0, size = blockSize(points, b); i < size; i++) {
      axpy(row(sums, labels ? labels[b * BLOCK + i] : 0, width), 1, row(block, i, width), width);
    }
  }
}

/** x[n] *= factor. */
export function scaleBy(x: usize, n: i32, factor: f32): void {
  scale(x, factor, x, n);
}

/** The task's part of fit[count]: each point's dot product with its own row of centroids[k × width]. */
export function measureFit(task: i32, fit: Floats, points: PointRecord, centroids: usize, labels: Ints): void {
  const width = points.width;
  const block = pointBlock(points, task);
  for (let i = 0, size = blockSize(points, task); i < size; i++) {
    const centroid = row(centroids, labels[task * BLOCK + i], width);
    fit[task * BLOCK + i] = dot(row(block, i, width), centroid, width);
  }
}

/**
 * The mean silhouette width (Rousseeuw 1987) under cosine distance, from products[count × k] of unit points with
 * their clusters' sums, labels[count] and sizes[k]. A point that is alone, or at no distance from anything, counts 0.
 */
export function silhouette(products: Floats, labels: Ints, sizes: Ints, count: i32, k: i32): f64 {
  let total: f64 = 0;
  for (let i = 0; i < count; i++) {
    const own = labels[i];
    const size = sizes[own];
    if (size < 2) continue;
    const sums = products.from(i * k);
    const within = max<f32>(0, 1 - (sums[own] - 1) / <f32>(size - 1));
    let between: f32 = Infinity;
    for (let c = 0; c < k; c++) {
      const others = sizes[c];
      if (c != own && others) between = min(between, 1 - sums[c] / <f32>others);
    }
    const larger = max(within, between);
    if (larger > 1e-4 && larger < Infinity) total += (between - within) / larger;
  }
  return total / count;
}

/** The task's rows of out[count × k] = softmax(inverseTemperature · points · centroidsᵀ), with the centroids packed in `panels`. */
export function weighClusters(
  task: i32,
  out: usize,
  points: PointRecord,
  panels: usize,
  k: i32,
  inverseTemperature: f32,
): void {
  const rows = blockSize(points, task);
  out = row(out, task * BLOCK, k);
  multiply<f32>(out, k, pointBlock(points, task), points.width, 1, panels, rows, k, points.width, false);
  for (let i = 0; i < rows; i++) {
    const x = changetype<Floats>(row(out, i, k));
    let sum: f32 = 0;
    for (let c = 0; c < k; c++) {
      const weight = f32x4.extract_lane(exp4(f32x4.splat(inverseTemperature * x[c])), 0);
      x[c] = weight;
      sum += weight;
    }
    scale(x.at(0), 1 / sum, x.at(0), k);
  }
}
