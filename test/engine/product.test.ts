import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../src/engine/engine.js";
import { matrix, product, transposed } from "../../src/engine/product.js";
import { Run } from "../../src/engine/run.js";
import { matrixKernels } from "../../src/generated/matrix.js";
import { close } from "../support/assert.js";
import { randomValues, seeded } from "../support/random.js";

function naiveProduct(a, aView, b, bView) {
  const out = [];
  for (let i = 0; i < aView.rows; i++) {
    for (let j = 0; j < bView.columns; j++) {
      let sum = 0;
      for (let p = 0; p < aView.columns; p++) {
        sum += a[i * aView.rowStride + p * aView.columnStride] * b[p * bView.rowStride + j * bView.columnStride];
      }
      out.push(sum);
    }
  }
  return out;
}

async function operand(engine, values, rows, columns, flipped) {
  const block = await engine.put(values);
  return flipped ? transposed(matrix(block, columns, rows)) : matrix(block, rows, columns);
}

function check(engine, rows, columns, depth, flipA, flipB) {
  return engine.scope(async () => {
    const [a, b] = [randomValues(rows * depth, 1), randomValues(depth * columns, 2)];
    const aView = await operand(engine, a, rows, depth, flipA);
    const bView = await operand(engine, b, depth, columns, flipB);
    const guard = 8;
    const out = await engine.put(new Float32Array(rows * columns + guard).fill(7));
    await product(engine, out, aView, bView);
    close(await engine.read(out), [...naiveProduct(a, aView, b, bView), ...Array(guard).fill(7)], 1e-4);
  });
}

const job = (work, threads = 1) => runJob(matrixKernels, new Run({ threads }), work);

test("equals the naive product on every remainder of rows, columns and depth", () =>
  job(async (engine) => {
    for (let rows = 1; rows <= 9; rows++) {
      for (let columns = 1; columns <= 17; columns++) {
        for (let depth = 1; depth <= 9; depth++) {
          for (const flip of [0, 1, 2, 3]) await check(engine, rows, columns, depth, flip & 1, flip & 2);
        }
      }
    }
  }));

test("equals the naive product across the edges of blocks", () =>
  job((engine) => {
    const size = (max) => fc.integer({ min: 1, max });
    const shapes = fc.tuple(size(110), size(280), size(600), fc.boolean(), fc.boolean());
    const examples = [[[101, 263, 517, true, false]]];
    return fc.assert(
      fc.asyncProperty(shapes, (shape) => check(engine, ...shape)),
      { ...seeded(6), examples },
    );
  }));

test("has the same bits on any number of threads", async () => {
  const square = async (engine) => {
    const a = matrix(await engine.put(randomValues(900 * 700)), 900, 700);
    const out = engine.alloc(Float32Array, 900 * 900);
    for (let i = 0; i < 4; i++) await product(engine, out, a, transposed(a));
    return Buffer.from((await engine.read(out)).buffer);
  };
  assert.ok((await job(square, 1)).equals(await job(square, 3)));
});

test.run();
