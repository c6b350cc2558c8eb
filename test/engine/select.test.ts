import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Engine } from "../../src/engine/engine.js";
import { Run } from "../../src/engine/run.js";
import { analogyKernels } from "../../src/generated/analogy.js";
import { seeded } from "../support/random.js";

test("the largest values are those of a stable sort, with ties, NaN and too few to choose", async () => {
  const engine = await Engine.open(analogyKernels, new Run(), { light: true });
  const value = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.float());
  const lists = fc.array(value, { maxLength: 70, size: "max" });
  const property = fc.asyncProperty(lists, fc.integer({ min: 1, max: 40 }), async (values, k) => {
    const [indices, best] = [engine.alloc(Int32Array, k), engine.alloc(Float32Array, k)];
    await engine.call("selectLargest", indices, best, await engine.put(Float32Array.from(values)), values.length, k);
    const chosen = await engine.read(best);
    const naive = [...values.keys()].filter((i) => values[i] > -Infinity).sort((a, b) => values[b] - values[a]);
    assert.equal(
      [...(await engine.read(indices))].filter((_, i) => chosen[i] > -Infinity),
      naive.slice(0, k),
    );
  });
  await fc.assert(property, seeded(200));
});

test.run();
