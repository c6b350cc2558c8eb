import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../../src/engine/engine.js";
import { Run } from "../../../src/engine/run.js";
import { linkageKernels } from "../../../src/generated/linkage.js";
import { loadPoints, loadTerms } from "../../../src/methods/upgma/points.js";
import { sweep } from "../../../src/methods/upgma/sweep.js";
import { seeded } from "../../support/random.js";
import { generate, pairsOf, SHAPE_NAMES } from "./inputs.js";
import { CEILINGS, naiveSimilarities } from "./naive.js";

function upperBounds(table, pairs, measure) {
  const n = pairs.heads.length;
  return runJob(linkageKernels, new Run({ threads: 1 }), async (engine) => {
    const out = engine.alloc(Float32Array, n * n);
    await sweep(engine, await loadPoints(engine, await loadTerms(engine, table, measure), pairs, measure), {
      first: 0,
      columns: () => n,
      consume: (tables, start, end) => engine.stage("storeRow", end - start, out.subarray(start * n), tables, start, n),
      share: 1,
      screen: async () => true,
    });
    return engine.read(out);
  });
}

async function check(table, pairs, measure) {
  const bounds = await upperBounds(table, pairs, measure);
  const most = (CEILINGS[measure] * (1 + Math.sqrt(table.dimensions))) / 1e4;
  naiveSimilarities(table, pairs, pairs, measure)
    .flat()
    .forEach((exact, i) => {
      if (!(bounds[i] >= exact && bounds[i] <= exact + most)) assert.unreachable(`${bounds[i]} for ${exact}`);
    });
}

test("products in i16 are close upper bounds, for every remainder", async () => {
  const measures = fc.constantFrom("first", "add", "concat", "diff", "in-out-add");
  const size = fc.noBias(fc.integer({ min: 1, max: 70 }));
  const property = (measure, shape, n, dimensions) => check(...generate(shape, n, dimensions), measure);
  await fc.assert(fc.asyncProperty(measures, fc.constantFrom(...SHAPE_NAMES), size, size, property), seeded(40));
});

test("the bound holds where every value is rounded the same way", async () => {
  for (let dimensions = 1; dimensions < 800; dimensions += 13) {
    const pair = pairsOf(1, Number, Number);
    await check({ dimensions, input: new Float32Array(dimensions).fill(1) }, pair, "first");
  }
});

test.run();
