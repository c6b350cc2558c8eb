import { MAX_DIMENSIONS, Workspace } from "../../workspace.js";
import type { Pooling, SentenceConfig } from "../source.js";

/** One vector from the states of a text's tokens, [tokens × width]. */
export type Pool = (
  states: Float32Array,
  width: number,
  how: Pick<SentenceConfig, "pooling" | "normalise">,
) => Float32Array;

/** The weight of token i of n. */
const WEIGHTS: Record<Exclude<Pooling, "max">, (i: number, n: number) => number> = {
  cls: (i) => Number(i === 0),
  mean: (_, n) => 1 / n,
  mean_sqrt_len_tokens: (_, n) => 1 / Math.sqrt(n),
  weightedmean: (i, n) => (2 * (i + 1)) / (n * (n + 1)),
  lasttoken: (i, n) => Number(i === n - 1),
};

export async function openPool(): Promise<Pool> {
  const { kernels, bytes, row, free } = await Workspace.open(4 * MAX_DIMENSIONS);
  const token = new Float32Array(bytes.buffer, free, MAX_DIMENSIONS);
  return (states, width, { pooling, normalise }) => {
    const n = states.length / width;
    const vector = row.subarray(0, pooling.length * width);
    pooling.forEach((mode, k) => {
      const part = vector.subarray(k * width, (k + 1) * width).fill(mode === "max" ? -Infinity : 0);
      for (let i = 0; i < n; i++) {
        token.set(states.subarray(i * width, (i + 1) * width));
        if (mode === "max") kernels.maximum(part.byteOffset, free, width);
        else kernels.axpy(part.byteOffset, WEIGHTS[mode](i, n), free, width);
      }
    });
    if (normalise) kernels.normalise(vector.byteOffset, vector.byteOffset, vector.length);
    return vector.slice();
  };
}
