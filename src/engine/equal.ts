import type { LinkageKernels } from "../generated/linkage.js";
import type { Block } from "./block.js";
import type { Engine } from "./engine.js";

/** The words that one call of the kernel reads. */
const SLICE = 1 << 20;

/** For each row of matrix[· × width], the first that has the same bits, in `second` as well. */
export function firstEqualRows(
  engine: Engine<Pick<LinkageKernels, "findEqualRows">>,
  matrix: Block,
  width: number,
  second = matrix,
): Promise<Int32Array> {
  return engine.scope(async () => {
    const rows = matrix.length / width;
    const bits = 33 - Math.clz32(rows);
    const [firsts, buckets] = [engine.alloc(Int32Array, rows), engine.alloc(Int32Array, 2 ** bits)];
    const step = Math.ceil(SLICE / (width + 16));
    for (let start = 0; start < rows; start += step) {
      const end = Math.min(rows, start + step);
      await engine.call("findEqualRows", firsts, buckets, bits, matrix, second, width, start, end);
    }
    return engine.read(firsts);
  });
}
