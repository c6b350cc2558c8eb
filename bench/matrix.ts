// The matrix kernel's rate on one thread and on two.
import { runJob } from "../src/engine/engine.js";
import { matrix, product, transposed } from "../src/engine/product.js";
import { Run } from "../src/engine/run.js";
import { matrixKernels } from "../src/generated/matrix.js";
import { randomValues } from "../test/support/random.js";

const [n, depth] = [2048, 400];
for (const threads of [1, 2]) {
  await runJob(matrixKernels, new Run({ threads }), async (engine) => {
    const a = matrix(await engine.put(randomValues(n * depth)), n, depth);
    const out = engine.alloc(Float32Array, n * n);
    let best = Infinity;
    for (let i = 0; i < 20; i++) {
      const start = performance.now();
      await product(engine, out, a, transposed(a));
      best = Math.min(best, performance.now() - start);
    }
    console.log(threads, (2 * n * n * depth) / best / 1e6);
  });
}
