import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { crossFolds, holdOut } from "../../src/dataset/split.js";
import { seeded } from "../support/random.js";
import { triplesOf } from "../support/world.js";

const graphs = fc.array(fc.tuple(fc.nat(14), fc.nat(14), fc.nat(3)), { minLength: 1, maxLength: 120, size: "max" });
const plan = (kind, seed = 1) => ({ kind, termCount: 1000, relationCount: 4, groupPairs: true, seed });
const forAll = (check) => fc.assert(fc.property(graphs, fc.nat(), check), seeded(100));
const apart = ({ train, test }, keysOf) => {
  const seen = new Set([...train].flatMap(keysOf));
  assert.not([...test].flatMap(keysOf).some((key) => seen.has(key)));
};

test("a random split has every row once, no pair on both sides, and every relation in training", () =>
  forAll((rows, seed) => {
    for (const share of [0.2, 0.9]) {
      const split = holdOut(triplesOf(rows), share, plan("random", seed));
      assert.equal(
        [...split.train, ...split.test].sort((a, b) => a - b),
        [...rows.keys()],
      );
      apart(split, (i) => [`${rows[i][0]} ${rows[i][1]}`]);
      assert.is(new Set([...split.train].map((i) => rows[i][2])).size, new Set(rows.map((row) => row[2])).size);
    }
  }));

test("a random split takes the same share of each relation, and follows its seed", () => {
  const rows = Array.from({ length: 500 }, (_, i) => [i, i + 1, i < 400 ? 0 : i < 490 ? 1 : 2]);
  const held = (seed) => [...holdOut(triplesOf(rows), 0.2, plan("random", seed)).test];
  assert.equal(
    [0, 1, 2].map((k) => held(1).filter((i) => rows[i][2] === k).length),
    [80, 18, 2],
  );
  assert.equal(held(1), held(1));
  assert.not.equal(held(1), held(2));
});

test("a split by terms has no term on both sides, in folds too", () =>
  forAll((rows, seed) => {
    const [triples, byTerms] = [triplesOf(rows), plan("terms", seed)];
    for (const split of [holdOut(triples, 0.2, byTerms), ...crossFolds(triples, 3, byTerms)])
      apart(split, (i) => rows[i].slice(0, 2));
  }));

test("a split by terms loses no rows of pairs that share no terms", () => {
  const { train, test } = holdOut(
    triplesOf(Array.from({ length: 200 }, (_, i) => [2 * i, 2 * i + 1, i % 2])),
    0.2,
    plan("terms"),
  );
  assert.equal([train.length, test.length], [160, 40]);
});

test("folds test every row once", () =>
  forAll((rows, seed) => {
    const folds = crossFolds(triplesOf(rows), 4, plan("random", seed));
    assert.equal(
      folds.flatMap(({ test }) => [...test]).sort((a, b) => a - b),
      [...rows.keys()],
    );
    for (const fold of folds) apart(fold, (i) => [`${rows[i][0]} ${rows[i][1]}`]);
  }));

test.run();
