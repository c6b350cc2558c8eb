// Whole f32 matrix products as tasks, for src/engine/product.ts.
import { multiply, pack } from "./matrix";
import { at, row } from "./vector";

/** Packs the task's `side` columns of b[columns × depth]. `side` is a multiple of 8. */
export function packColumns(
  task: i32,
  panels: usize,
  b: usize,
  columnStride: i32,
  depthStride: i32,
  columns: i32,
  depth: i32,
  side: i32,
): void {
  const j = task * side;
  pack(row(panels, j, depth), row(b, j, columnStride), columnStride, depthStride, min(side, columns - j), depth);
}

/** The task's `height` × `width` block of c[rows × columns] = or += a[rows × depth] · bᵀ. `width` is a multiple of 8. */
export function multiplyBlock(
  task: i32,
  c: usize,
  a: usize,
  rowStride: i32,
  depthStride: i32,
  panels: usize,
  rows: i32,
  columns: i32,
  depth: i32,
  accumulate: bool,
  height: i32,
  width: i32,
): void {
  const across = (columns + width - 1) / width;
  const i = (task / across) * height;
  const j = (task % across) * width;
  multiply<f32>(
    at<f32>(row(c, i, columns), j),
    columns,
    row(a, i, rowStride),
    rowStride,
    depthStride,
    row(panels, j, depth),
    min(height, rows - i),
    min(width, columns - j),
    depth,
    accumulate,
  );
}
