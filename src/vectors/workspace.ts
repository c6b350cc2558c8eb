import { instantiateSync } from "@assemblyscript/loader";
import { newMemory } from "../engine/machine.js";
import { type VectorsKernels, vectorsKernels } from "../generated/vectors.js";

export const MAX_DIMENSIONS = 1 << 16;

/**
 * The vector kernels on the calling thread, with a fixed amount of memory. They run for microseconds on one row at a
 * time, so an engine's round trip would cost more than the work.
 */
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
    const memory = newMemory(false);
    // The loader's asynchronous twin has Node load its HTTP client, which takes longer than most files do.
    const { instance } = instantiateSync(await vectorsKernels.compile(false), { env: { memory } });
    const kernels = instance.exports as unknown as VectorsKernels;
    const row = Math.ceil(kernels.heapBase() / 64) * 64;
    const free = row + 4 * MAX_DIMENSIONS;
    memory.grow(Math.ceil((free + size) / 2 ** 16));
    const bytes = new Uint8Array(memory.buffer);
    return new Workspace(kernels, bytes, new Float32Array(bytes.buffer, row, MAX_DIMENSIONS), free);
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
