import { test } from "uvu";
import * as assert from "uvu/assert";
import { countRelations, scoreClusters } from "../../src/metrics/clusters.js";
import { close } from "../support/assert.js";
// What bench/peers/scores.py gives.
import cases from "./scores.json" with { type: "json" };

function score(relations, clusters) {
  const names = [...new Set(relations)].filter((name) => name !== "?");
  const labels = Int32Array.from(clusters, Number);
  return scoreClusters(
    countRelations(
      labels,
      10,
      Int32Array.from(relations, (name) => names.indexOf(name)),
      names,
    ),
  );
}

test("scores equal scikit-learn's, also with tied majorities and clusters of one", () => {
  for (const { relations, clusters, scores } of cases) {
    const { count, ...ours } = score(relations, clusters);
    assert.is(count, relations.length);
    assert.equal(Object.keys(ours), Object.keys(scores));
    close(Object.values(ours), Object.values(scores), 1e-9);
  }
});

test("pairs with no relation do not count", () => {
  assert.equal(score("aa?bb?c", "0001121"), score("aabbc", "00111"));
});

test("one relation has no scores, and clusters of one pair each have finite ones", () => {
  assert.is(score("aaa", "012"), undefined);
  for (const relations of ["ab", "aab"])
    assert.ok(Object.values(score(relations, "012".slice(0, relations.length))).every(Number.isFinite));
});

test.run();
