import { Engine } from "../engine/engine.js";
import { Run } from "../engine/run.js";
import { type VectorsKernels, vectorsKernels } from "../generated/vectors.js";

export const MAX_DIMENSIONS = 1 << 16;

/** The vector kernels on the calling thread, with a fixed amount of memory, for work on one row at a time. */
export class Workspace {
  private constructor(
    readonly kernels: VectorsKernels,
    /** All of the memory, so that an index is an address. */
    readonly bytes: Uint8Array,
    /** Room for one vector. */
    readonly row: Float32Array,
    /** The address of the bytes that were asked for. */
    readonly free: number,
  ) {}

  static async open(size: number): Promise<Workspace> {
    // A mebibyte holds the row and the static data.
    const engine = await Engine.open(vectorsKernels, new Run({ threads: 1 }), { light: true, bytes: size + 2 ** 20 });
    const row = engine.alloc(Float32Array, MAX_DIMENSIONS);
    const free = engine.alloc(Uint8Array, size);
    const { kernels, bytes } = await engine.direct();
    return new Workspace(kernels, bytes, await engine.view(row), free.at);
  }
}

/** The mean of one or more vectors. The next call overwrites it. */
export type Mean = (vectors: Float32Array[]) => Float32Array;

let mean: Promise<Mean> | undefined;

export function openMean(): Promise<Mean> {
  mean ??= Workspace.open(4 * MAX_DIMENSIONS).then(({ kernels, bytes, row, free }) => {
    const term = new Float32Array(bytes.buffer, free, MAX_DIMENSIONS);
    return (vectors) => {
      const sum = row.subarray(0, vectors[0].length).fill(0);
      for (const vector of vectors) {
        term.set(vector);
        kernels.axpy(sum.byteOffset, 1, free, sum.length);
      }
      kernels.divide(sum.byteOffset, vectors.length, sum.length);
      return sum;
    };
  });
  return mean;
}
