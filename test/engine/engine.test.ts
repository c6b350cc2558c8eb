import { test } from "uvu";
import * as assert from "uvu/assert";
import { Engine, MEMORY_LIMIT, runJob } from "../../src/engine/engine.js";
import { matrix, product, transposed } from "../../src/engine/product.js";
import { Run } from "../../src/engine/run.js";
import { matrixKernels } from "../../src/generated/matrix.js";
import { rejects } from "../support/assert.js";

/** With so many threads, even if they outnumber the cores. */
const runOn = (options) => Object.assign(new Run(options), { threads: options.threads ?? 2 });
const job = (work, options = {}) => runJob(matrixKernels, runOn(options), work);

/** A stage that adds `depth` to each of the 64 × 64 values of `sums`, in 128 tasks. */
async function adder(engine, depth) {
  const ones = await engine.put(new Float32Array(64 * depth).fill(1));
  const sums = engine.alloc(Float32Array, 64 * 64);
  return { sums, stage: engine.stage("multiplyBlock", 128, sums, ones, depth, 1, ones, 64, 64, depth, true, 4, 8) };
}

const failure = (promise) => promise.then(assert.unreachable, (error) => error);

for (const threads of [1, 4]) {
  test(`runs each task of each round once, on ${threads} threads`, () =>
    job(
      async (engine) => {
        const { sums, stage } = await adder(engine, 64);
        await engine.pipeline([stage, { ...stage, tasks: 0 }, stage], 3000);
        assert.equal(new Set(await engine.read(sums)), new Set([2 * 3000 * 64]));
      },
      { threads },
    ));

  test(`reports rising progress, cancels in mid-pipeline and stays usable, on ${threads} threads`, async () => {
    const controller = new AbortController();
    const fractions = [];
    const onProgress = ({ fraction }) => fractions.push(fraction) === 6 && controller.abort(new Error("enough"));
    const engine = await Engine.open(matrixKernels, runOn({ threads, onProgress, signal: controller.signal }));
    const { sums, stage } = await adder(engine, 64);
    engine.run.towards(1);
    assert.is((await failure(engine.pipeline([stage], 10_000_000))).message, "enough");
    assert.equal(
      fractions,
      fractions.toSorted((a, b) => a - b),
    );
    assert.ok(fractions[5] > 0 && fractions[5] < 1);

    engine.run = new Run();
    await engine.write(sums, new Float32Array(sums.length));
    await engine.pipeline([stage], 10);
    assert.equal(new Set(await engine.read(sums)), new Set([640]));
    engine.close();
  });

  test(`turns a kernel's trap into an error, on ${threads} threads`, async () => {
    const outOfBounds = async (engine) => {
      const { stage } = await adder(engine, 64);
      await engine.pipeline([stage], 2000);
      await engine.pipeline([{ ...stage, args: stage.args.with(0, 2 ** 31) }]);
    };
    assert.match((await failure(job(outOfBounds, { threads }))).message, /out of bounds|failed on a worker/);
  });
}

test("helpers that come late or fall asleep never run a task of an earlier pipeline", () =>
  job(
    async (engine) => {
      const [a, b] = [await adder(engine, 64), await adder(engine, 32)];
      for (let i = 0; i < 3000; i++) await engine.pipeline(i % 2 ? [a.stage] : [b.stage, b.stage, b.stage]);
      assert.equal(new Set(await engine.read(a.sums)), new Set([1500 * 64]));
      assert.equal(new Set(await engine.read(b.sums)), new Set([1500 * 96]));
    },
    { threads: 8 },
  ));

test("hands out zeros, also where a freed block was", () =>
  job(async (engine) => {
    const first = await engine.scope(() => engine.put(new Int32Array(1000).fill(-1)));
    const second = engine.alloc(Int32Array, 100_000);
    assert.is(second.at, first.at);
    assert.equal(new Set(await engine.read(second)), new Set([0]));
  }));

test("computes above 2 GiB", () =>
  job(async (engine) => {
    engine.alloc(Uint8Array, 2 ** 31);
    const a = matrix(await engine.put(Float32Array.of(1, 2, 3, 4)), 2, 2);
    const out = engine.alloc(Float32Array, 4);
    await product(engine, out, a, transposed(a));
    assert.equal([...(await engine.read(out))], [5, 11, 11, 25]);
  }));

test("refuses a job that is too large", () =>
  rejects(
    job(async (engine) => engine.alloc(Float32Array, MEMORY_LIMIT / 2)),
    /at least 8\.0 GiB/,
  ));

/** A job that goes on until it is released. */
function longJob() {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  return { done: job(() => released), release };
}

test("small jobs end while an earlier one goes on, however many there are", async () => {
  const { done, release } = longJob();
  const small = async (engine) => {
    const { sums, stage } = await adder(engine, 64);
    await engine.pipeline([stage], 3);
    return (await engine.read(sums))[0];
  };
  assert.equal(new Set(await Promise.all(Array.from({ length: 200 }, () => job(small)))), new Set([3 * 64]));
  release();
  await done;
});

test("large jobs wait their turn, and one that is cancelled meanwhile is dropped", async () => {
  const events = [];
  const large = (name) => async (engine) => {
    await engine.read(engine.alloc(Uint8Array, 1 << 26).subarray(0, 1));
    events.push(`${name} starts`);
    await engine.pipeline([(await adder(engine, 64)).stage], 500);
    events.push(`${name} ends`);
  };
  const controller = new AbortController();
  const { release } = longJob();
  const [a, b, c] = [job(large("a")), job(large("b"), { signal: controller.signal }), job(large("c"))];
  await job(async () => {});
  controller.abort(new Error("enough"));
  assert.is((await failure(b)).message, "enough");
  assert.equal(events, []);
  release();
  await Promise.all([a, c]);
  assert.equal(events, ["a starts", "a ends", "c starts", "c ends"]);
});

test.run();
