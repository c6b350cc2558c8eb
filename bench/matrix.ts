import { runJob } from "../src/engine/engine.js";
import { matrix, product, transposed } from "../src/engine/product.js";
import { Run } from "../src/engine/run.js";
import { matrixKernels } from "../src/generated/matrix.js";
import { randomValues } from "../test/support/random.js";
import { near } from "./job.js";

const [SIDE, DEPTH] = [2048, 400];

/** The matrix kernel's best rate on one thread and on two, in G operations a second. */
export async function matrixRates(): Promise<[number, string][]> {
  const values = randomValues(SIDE * DEPTH);
  const corner = values.subarray(0, DEPTH).reduce((sum, x, p) => sum + x * values[(SIDE - 1) * DEPTH + p], 0);
  const rates: [number, string][] = [];
  for (const threads of [1, 2]) {
    await runJob(matrixKernels, new Run({ threads }), async (engine) => {
      const a = matrix(await engine.put(values), SIDE, DEPTH);
      const out = engine.alloc(Float32Array, SIDE * SIDE);
      let best = Infinity;
      for (let i = 0; i < 20; i++) {
        const start = performance.now();
        await product(engine, out, a, transposed(a));
        best = Math.min(best, performance.now() - start);
      }
      near("the product's corner", (await engine.view(out))[SIDE - 1], corner, 1e-3);
      rates.push([threads, ((2 * SIDE * SIDE * DEPTH) / best / 1e6).toFixed(1)]);
    });
  }
  return rates;
}
