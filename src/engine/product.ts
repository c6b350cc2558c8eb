import { PANEL } from "../generated/assembly/matrix.js";
import type { MatrixKernels } from "../generated/matrix.js";
import type { Block } from "./block.js";
import type { Engine } from "./engine.js";

/** A view of f32 values in which element (i, j) is at i · rowStride + j · columnStride. */
export interface Matrix {
  values: Block<Float32Array>;
  rows: number;
  columns: number;
  rowStride: number;
  columnStride: number;
}

export function matrix(values: Block<Float32Array>, rows: number, columns: number, rowStride = columns): Matrix {
  return { values, rows, columns, rowStride, columnStride: 1 };
}

export function transposed({ values, rows, columns, rowStride, columnStride }: Matrix): Matrix {
  return { values, rows: columns, columns: rows, rowStride: columnStride, columnStride: rowStride };
}

/** The columns of a packed operand, with those that pad its last panel. */
export function panelColumns(columns: number): number {
  return Math.ceil(columns / PANEL) * PANEL;
}

// A task's rows of `a` stay in the L2 cache while panels of `b` pass through L1.
const HEIGHT = 96;
const WIDTH = 256;
const DEPTH = 512;

/** out[a.rows × b.columns] = a · b, on all threads. The engine's module must export the kernels of `product.ts`. */
export function product(engine: Engine<MatrixKernels>, out: Block<Float32Array>, a: Matrix, b: Matrix): Promise<void> {
  return engine.scope(async () => {
    const { rows } = a;
    const { columns } = b;
    const panels = engine.alloc(Float32Array, panelColumns(columns) * Math.min(DEPTH, a.columns));
    const strips = Math.ceil(columns / WIDTH);
    const blocks = strips * Math.ceil(rows / HEIGHT);
    for (let from = 0; from < a.columns; from += DEPTH) {
      const depth = Math.min(DEPTH, a.columns - from);
      const left = [a.values.subarray(from * a.columnStride), a.rowStride, a.columnStride] as const;
      const right = [b.values.subarray(from * b.rowStride), b.columnStride, b.rowStride] as const;
      await engine.pipeline([
        engine.stage("packColumns", strips, panels, ...right, columns, depth, WIDTH),
        engine.stage("multiplyBlock", blocks, out, ...left, panels, rows, columns, depth, from > 0, HEIGHT, WIDTH),
      ]);
    }
  });
}
