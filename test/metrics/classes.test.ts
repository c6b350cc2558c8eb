import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { likeliest, otherRelations } from "../../src/dataset/filter.js";
import { weighClasses } from "../../src/dataset/relations.js";
import { baselineAnswers } from "../../src/metrics/baselines.js";
import { areaUnderCurve, scoreAnswers } from "../../src/metrics/classes.js";
import { close } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { triplesOf } from "../support/world.js";

const TRAINING = triplesOf([
  [0, 1, 0],
  [0, 2, 0],
  [0, 3, 1],
  [4, 3, 1],
  [5, 1, 0],
]);

/** Rows are head, tail, relation, answer and its probability. */
function score(rows, filtered = false) {
  const triples = triplesOf(rows);
  const stated = filtered ? [TRAINING, triples] : [];
  const baselines = baselineAnswers(TRAINING, triples, 3, otherRelations(triples, stated));
  const answers = {
    predicted: Int32Array.from(rows, (row) => row[3]),
    probability: Float32Array.from(rows, (row) => row[4] ?? 1),
    known: Int32Array.from(rows, ([head, tail]) => head < 6 && tail < 6),
  };
  return scoreAnswers({ ...triples, ...baselines, ...answers }, ["a", "b", "c"], stated).scores;
}

test("averages agree with a worked example, in which a row has no answer", () => {
  const scores = score(
    [
      [0, 0],
      [0, 0],
      [0, 1],
      [1, 1],
      [1, 0],
      [2, -1],
    ].map((row, i) => [i, i, ...row]),
  );
  const { accuracy, macroPrecision, macroRecall, macroF1, harmonicF1, weightedF1, unanswered, chance } = scores;
  close(
    [accuracy, macroPrecision, macroRecall, macroF1, harmonicF1, weightedF1],
    [0.5, 7 / 18, 7 / 18, 7 / 18, 7 / 18, 0.5],
    1e-12,
  );
  assert.equal([unanswered, chance], [1, 1 / 3]);
  close(scores.accuracyInterval, [0.1876, 0.8124], 1e-4);
  assert.equal(scores.confusion[0], { relation: "a", predicted: "a", count: 2 });
});

test("each relation's scores equal their naive twins", () => {
  const tables = fc.array(fc.tuple(fc.nat(2), fc.integer({ min: -1, max: 2 })), { minLength: 1, maxLength: 40 });
  const check = (rows) => {
    const scores = score(rows.map((row, i) => [i, i, ...row]));
    for (const own of scores.relations) {
      const k = "abc".indexOf(own.relation);
      const [hits, stated, given] = [([t, p]) => t === k && p === k, ([t]) => t === k, ([, p]) => p === k].map(
        (is) => rows.filter(is).length,
      );
      close(
        [own.support, own.precision, own.recall, own.f1],
        [stated, hits / given || 0, hits / stated || 0, (2 * hits) / (stated + given)],
        1e-12,
      );
    }
    const { macroPrecision: p, macroRecall: r } = scores;
    close(scores.harmonicF1, (2 * p * r) / (p + r) || 0, 1e-12);
    assert.is(
      scores.confusion.reduce((sum, { count }) => sum + count, 0),
      rows.length,
    );
  };
  fc.assert(fc.property(tables, check), seeded(100));
});

test("a pair's other relations are set aside, for the model and for the baselines", () => {
  const rows = [
    [0, 1, 1, 1],
    [0, 1, 2, 1],
    [0, 2, 0, 0],
  ];
  const setAside = otherRelations(triplesOf(rows), [TRAINING, triplesOf(rows)]);
  assert.equal([0, 1, 2].map(setAside), [[0, 2], [0, 1], []]);
  close(likeliest(Float32Array.of(0.9, 0.075, 0.025), [0]), [1, 0.75], 1e-6);
  assert.equal(likeliest(Float32Array.of(0.5, 0.5), [0, 1]), [-1, 0]);
  const { baselines, relations } = score(rows, true);
  close([score(rows).baselines.headLookup.accuracy, baselines.headLookup.accuracy], [1 / 3, 1], 1e-12);
  assert.equal(
    relations.map(({ support }) => support),
    [1, 1, 1],
  );
});

test("baselines, leakage and known terms come from training alone", () => {
  const scores = score([
    [0, 1, 0, 0],
    [3, 4, 1, 1],
    [4, 9, 1, 0],
    [8, 3, 1, 1],
  ]);
  assert.equal(
    Object.values(scores.baselines).map(({ accuracy }) => accuracy),
    [0.75, 0.5, 0.5, 0.75],
  );
  assert.equal(scores.leakage, { duplicate: 0.25, reverse: 0.25 });
  assert.equal(
    [scores.knownTerms, scores.newTerms],
    [
      { count: 2, accuracy: 1 },
      { count: 2, accuracy: 0.5 },
    ],
  );
});

test("the calibration error is the gap between confidence and accuracy, by bins", () => {
  const scores = score([
    [0, 0, 0, 0, 1],
    [1, 1, 0, 1, 1],
    [2, 2, 0, 0, 0.75],
    [3, 3, 0, 0, 0.75],
  ]);
  assert.equal(
    scores.calibration.map(({ to, accuracy }) => [to, accuracy]),
    [
      [0.8, 1],
      [1, 0.5],
    ],
  );
  assert.is(scores.calibrationError, 0.375);
});

test("a class for no relation is left out of micro, macro and SemEval's official F1", () => {
  const scoresOf = (names, rows) => {
    const column = (i) => Int32Array.from(rows, (row) => row[i]);
    const [heads, probability] = [column(0).map((_, i) => i), new Float32Array(rows.length).fill(1)];
    const answered = { heads, tails: heads, known: heads, relations: column(0), predicted: column(1), probability };
    return scoreAnswers(answered, names, []).scores;
  };
  // Stated and predicted. A has one right, one the wrong way round and one missed; B one right and one false alarm.
  const rows = ["00", "01", "13", "22", "32", "33"].map((row) => [...row].map(Number));
  const scores = scoresOf(["A(e1,e2)", "A(e2,e1)", "B(e1,e2)", "Other"], rows);
  close([scores.relatedMicroF1, scores.relatedMacroF1, scores.officialF1], [1 / 2, 4 / 9, (2 / 5 + 2 / 3) / 2], 1e-12);
  assert.is(scores.noRelation, "Other");
  const plain = scoresOf(["a", "b", "c", "no_relation"], rows);
  assert.equal([plain.relatedMicroF1, plain.officialF1], [0.5, undefined]);
  assert.is(scoresOf(["a", "b", "c", "otherwise"], rows).relatedMicroF1, undefined);
});

test("the area under the curve equals a count over all pairs of rows", () => {
  const check = (rows) => {
    const [yes, no] = [true, false].map((side) => rows.filter(([, is]) => is === side).map(([value]) => value));
    const wins = yes.flatMap((a) => no.map((b) => (Math.sign(a - b) + 1) / 2));
    const area = areaUnderCurve(
      Float32Array.from(rows, ([value]) => value),
      (i) => rows[i][1],
    );
    if (wins.length) close(area, wins.reduce((sum, win) => sum + win) / wins.length, 1e-12);
    else assert.is(area, undefined);
  };
  fc.assert(fc.property(fc.array(fc.tuple(fc.nat(5), fc.boolean())), check), seeded(100));
});

test("balanced class weights give every relation the same total", () => {
  close(weighClasses("balanced", Int32Array.of(90, 10)), [5 / 9, 5], 1e-6);
  close(weighClasses("sqrt", Int32Array.of(90, 10)), [5 / 6, 2.5], 1e-6);
});

test.run();
