import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Run } from "../../../src/engine/run.js";
import { linkPairs, linkPoints, similarities } from "../../../src/methods/upgma/linkage.js";
import { MEASURES } from "../../../src/methods/upgma/measures.js";
import { close, rejects } from "../../support/assert.js";
import { randomValues, seeded } from "../../support/random.js";
import { generate, pairsOf, randomTable, SHAPE_NAMES } from "./inputs.js";
import { assertUpgma, CEILINGS, naiveSimilarities, naiveTree } from "./naive.js";

const alone = () => new Run({ threads: 1 });
const storagesOf = (measure) => (measure.endsWith("mult") ? ["matrix"] : ["matrix", "means"]);
const upTo = (max, min = 1) => fc.noBias(fc.integer({ min, max }));
const anyMeasure = fc.constantFrom(...MEASURES);

test("similarities are the paper's, for every measure and remainder", async () => {
  const sizes = [upTo(300), upTo(40), upTo(21)];
  const property = async (measure, shape, rows, columns, dimensions) => {
    const [table, a] = generate(shape, rows, dimensions);
    const b = pairsOf(
      columns,
      (i) => (7 * i) % rows,
      (i) => (3 * i + 1) % rows,
    );
    close(await similarities(table, a, b, measure, alone()), naiveSimilarities(table, a, b, measure).flat(), 1e-5);
  };
  await fc.assert(fc.asyncProperty(anyMeasure, fc.constantFrom(...SHAPE_NAMES), ...sizes, property), seeded(50));
});

for (const measure of MEASURES) {
  test(`without ties, ${measure} gives the tree of naive UPGMA`, async () => {
    const property = async (n, dimensions, seed) => {
      const [table, pairs] = generate("apart", n, dimensions, seed);
      const expected = naiveTree(naiveSimilarities(table, pairs, pairs, measure), CEILINGS[measure]);
      for (const storage of storagesOf(measure)) {
        close(await linkPairs(table, pairs, measure, alone(), storage), expected, 1e-5);
      }
    };
    await fc.assert(fc.asyncProperty(upTo(100, 2), upTo(37, 3), upTo(1000), property), seeded(5));
  });
}

for (const shape of SHAPE_NAMES) {
  test(`every merge is the best one open: ${shape}`, async () => {
    const property = async (measure, n, dimensions, seed) => {
      const [table, pairs] = generate(shape, n, dimensions, seed);
      const matrix = naiveSimilarities(table, pairs, pairs, measure);
      for (const storage of storagesOf(measure)) {
        assertUpgma(await linkPairs(table, pairs, measure, alone(), storage), matrix, CEILINGS[measure]);
      }
    };
    for (const measure of MEASURES) {
      const settings = { ...seeded(2), seed: SHAPE_NAMES.indexOf(shape) * 7 + MEASURES.indexOf(measure) };
      await fc.assert(fc.asyncProperty(fc.constant(measure), upTo(130, 2), upTo(19), upTo(1000), property), settings);
    }
  });
}

test("ties that are too many to screen are resolved exactly", async () => {
  for (const [measure, shape] of [
    ["in-out-add", "duplicates"],
    ["first", "near"],
    ["add", "sparse"],
  ]) {
    const [table, pairs] = generate(shape, 620, 12);
    const tree = await linkPairs(table, pairs, measure, alone(), "means");
    assertUpgma(tree, naiveSimilarities(table, pairs, pairs, measure), CEILINGS[measure]);
  }
});

test("larger jobs give the same tree with and without a matrix, and the same bytes on any threads", async () => {
  for (const [measure, shape] of [
    ["add", "shared"],
    ["in-out-add", "apart"],
    ["diff", "cone"],
    ["concat", "hubs"],
  ]) {
    const [table, pairs] = generate(shape, 1100, 35);
    const trees = [];
    for (const storage of storagesOf(measure)) {
      trees.push(await linkPairs(table, pairs, measure, alone(), storage));
      assert.equal(await linkPairs(table, pairs, measure, new Run({ threads: 2 }), storage), trees.at(-1));
    }
    const [withMatrix, without] = trees.map((tree) => tree.filter((_, i) => i % 4 === 2));
    close(withMatrix, without, 1e-5);
  }
});

test("points are linked by cosine, and their weights count in the averages", async () => {
  const [n, dimensions] = [150, 9];
  const input = randomValues(n * dimensions);
  input.copyWithin(0, dimensions, 2 * dimensions);
  const rows = pairsOf(
    n,
    (i) => i,
    (i) => i,
  );
  const matrix = naiveSimilarities({ dimensions, input }, rows, rows, "first");
  for (const weights of [undefined, Array.from({ length: n }, (_, i) => 1 + (i % 7) ** 3)]) {
    for (const storage of ["matrix", "means"]) {
      assertUpgma(await linkPoints(input, dimensions, alone(), weights, storage), matrix, 1, weights);
    }
  }
});

test("identical pairs join first, in input order", async () => {
  const pairs = { heads: Int32Array.of(0, 2, 0, 2, 0), tails: Int32Array.of(1, 3, 1, 3, 1) };
  const tree = await linkPairs(randomTable(4, 5), pairs, "add", alone());
  assert.equal([...tree.subarray(0, 12)], [0, 2, 0, 2, 1, 3, 0, 2, 4, 5, 0, 3]);
});

test("merges of equal height come in order of their last pair", async () => {
  const points = Float32Array.of(1, 0, 0, 1, 0, 2, 2, 0);
  assert.equal([...(await linkPoints(points, 2, alone()))], [1, 2, 0, 2, 0, 3, 0, 2, 4, 5, 1, 4]);
});

test("one pair has an empty tree", async () => {
  assert.is((await linkPairs(...generate("apart", 1, 3), "add", alone())).length, 0);
});

test("bad input is refused with its cause", async () => {
  const [table, pairs] = generate("apart", 5, 3);
  await rejects(
    () => linkPairs({ ...table, context: undefined }, pairs, "in-out-add", alone()),
    /needs output vectors/,
  );
  await rejects(() => linkPoints(Float32Array.of(1, 2, 3, NaN), 2, alone()), /NaN/);
  await rejects(
    () => linkPairs(...generate("apart", 45_000, 2), "mult", alone()),
    /45,000.*first, add, concat, diff, in-out-add/,
  );
});

test("progress only rises, and a cancelled job leaves the engine usable", async () => {
  const controller = new AbortController();
  const fractions = [];
  const onProgress = ({ fraction }) => {
    if (fractions.push(fraction) > 3) controller.abort(new Error("enough"));
  };
  const run = new Run({ threads: 2, signal: controller.signal, onProgress });
  const error = await linkPairs(...generate("apart", 30_000, 20), "add", run).catch((reason) => reason);
  assert.is(error.message, "enough");
  assert.equal(
    fractions,
    fractions.toSorted((a, b) => a - b),
  );
  assert.is((await linkPairs(...generate("apart", 3, 3), "add", alone())).length, 8);
});

test.run();
