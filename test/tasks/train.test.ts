import { test } from "uvu";
import * as assert from "uvu/assert";
import { cluster, evaluate, explain, loadModel, train } from "../../src/index.js";
import { readPairs } from "../../src/pairs/read.js";
import { close, rejects } from "../support/assert.js";
import { world } from "../support/world.js";

const { vectors, pairs, words } = world();
const linear = { vectors, model: "logistic", threads: 1 };
const [learn, held] = [pairs.slice(0, 180), pairs.slice(180)];
const renamed = (rows, names) => rows.map((pair) => ({ ...pair, relation: names[pair.relation] ?? pair.relation }));

test("both models learn, with and without paper, and evaluate repeats their scores", async () => {
  for (const model of ["logistic", "mlp"]) {
    for (const paper of [false, true]) {
      const result = await train(learn, { vectors, model, paper, test: held, threads: 1 });
      assert.ok(result.scores.accuracy > 0.9, `${model} ${paper}: ${result.scores.accuracy}`);
      assert.equal(
        result.rows.map(({ head }) => head),
        held.map(({ head }) => head),
      );
      const again = await evaluate(result.model, held);
      assert.equal(again.rows, result.rows);
      const { baselines } = result.scores;
      assert.equal(again.scores.baselines.majority, baselines.majority);
      if (result.features.includes("graph")) assert.equal(again.scores.baselines, baselines);
      const [answer] = await result.model.predict([{ head: words[0], tail: words[1] }]);
      assert.equal(Object.keys(answer).sort(), ["head", "tail", ...result.model.columns()].sort());
    }
  }
});

test("nothing that is fitted sees a test row", async () => {
  const strangers = held.map(({ head, tail }) => ({ head: tail, tail: head, relation: "to-tool" }));
  const some = learn.slice(0, 30);
  for (const model of ["logistic", "mlp"]) {
    const bytes = async (test) => Buffer.from((await train(some, { ...linear, model, test })).model.toBytes());
    assert.ok((await bytes(held)).equals(await bytes(strangers)), model);
  }
});

test("after its own split, the saved model has learnt from every triple", async () => {
  for (const model of ["logistic", "mlp"]) {
    const [split, whole] = await Promise.all(
      [0.2, 0].map((testShare) => train(pairs, { ...linear, model, testShare })),
    );
    assert.equal(split.model.toBytes(), whole.model.toBytes());
    for (const key of ["loss", "curve", "dimensionWeights"]) assert.equal(split[key], whole[key]);
    assert.is(split.split.train + split.split.test, 240);
    assert.is(whole.scores, undefined);
  }
});

test("folds score every row, and a split by terms scores only new terms", async () => {
  const { split, scores } = await train(pairs, { ...linear, folds: 3 });
  assert.equal([split.folds.length, scores.count], [3, 240]);
  assert.is((await train(pairs, { ...linear, split: "terms" })).scores.knownTerms.count, 0);
});

test("repeats count once, except under paper", async () => {
  const twice = [...pairs, ...pairs];
  const result = await train(twice, linear);
  assert.equal([result.pairs.used, result.pairs.repeats, result.scores.leakage.duplicate], [240, 240, 0]);
  assert.equal(result.scores, (await train(pairs, linear)).scores);
  assert.is((await train(twice, { ...linear, paper: true })).pairs.used, 480);
});

test("one vector is enough, and a test row with none is wrong; paper drops both", async () => {
  const test = [
    { head: "zzz", tail: words[1], relation: "to-tool" },
    { head: "zzz", tail: "qqq", relation: "to-tool" },
    held[0],
  ];
  const { rows, scores } = await train(learn, { ...linear, test });
  assert.equal(rows.map(({ predicted, correct }) => [predicted, correct]).slice(0, 2), [
    ["to-tool", true],
    [undefined, false],
  ]);
  assert.equal([scores.count, scores.unanswered], [3, 1]);
  const strict = await train(learn, { ...linear, test, paper: true });
  assert.equal([strict.scores.count, strict.rows.length, strict.testPairs.unusable], [1, 3, 2]);
  assert.equal((await evaluate(strict.model, test)).rows, strict.rows);
});

test("a test relation that training lacks counts as wrong and is named", async () => {
  const test = [held[0], { ...held[1], relation: "novel" }];
  const result = await train(learn, { ...linear, test });
  for (const { scores, warnings } of [result, await evaluate(result.model, test)]) {
    assert.is(scores.accuracy, 0.5);
    assert.match(warnings.join(), /1 test row with a relation that training lacks \("novel"\)/);
  }
});

test("relations can be merged, kept, dropped and thinned, and one example is enough", async () => {
  const rare = [...pairs, { head: words[0], tail: words[0], relation: "rare" }];
  const relations = async (options) => (await train(rare, { ...linear, ...options })).model.relations;
  assert.equal(await relations({}), ["rare", "to-animal", "to-place", "to-tool"]);
  assert.equal(await relations({ minCount: 2, drop: ["to-tool"] }), ["to-animal", "to-place"]);
  assert.equal(await relations({ map: { "to-tool": "thing", "to-place": "thing" }, keep: ["thing", "rare"] }), [
    "rare",
    "thing",
  ]);
  const { model } = await train(learn, { ...linear, map: { "to-tool": "thing", "to-place": "thing" } });
  assert.is((await evaluate(model, held)).scores.accuracy, 1);
});

test("options name an RDF relation by its prefix or its last part", async () => {
  const lines = pairs.map(({ head, tail, relation }) => `ex:${head} ex:${relation} ex:${tail} .`);
  const graph = await readPairs(new Blob([`@prefix ex: <http://example.org/> .\n${lines.join("\n")}`]));
  const { model } = await train(graph, {
    ...linear,
    map: { "to-place": "ex:to-tool" },
    keep: ["to-tool", "ex:to-animal"],
  });
  assert.equal(model.relations, ["http://example.org/to-animal", "http://example.org/to-tool"]);
  assert.is((await evaluate(model, graph, { relation: "ex:to-tool" })).scores.auc, 1);
  assert.is((await explain(graph, { vectors, relation: "to-place", top: [] })).dimensions[0].dimension, 2);
});

test("class weights raise the probability of a rare relation", async () => {
  const skewed = pairs.map((pair, i) => ({ ...pair, relation: i % 10 ? "common" : "rare" }));
  const mean = async (classWeights) => {
    const { model } = await train(skewed, { ...linear, classWeights, testShare: 0, penalty: 1e5 });
    return (await model.predict([pairs[0]], { probabilities: true }))[0].probabilities.rare;
  };
  close([await mean("none"), await mean("sqrt"), await mean("balanced")], [0.1, 0.25, 0.5], 0.01);
});

test("bad input is refused with its cause", async () => {
  const refused = (rows, options, pattern) => rejects(train(rows, { ...linear, ...options }), pattern);
  await refused([], {}, /there are none/);
  await refused(pairs.slice(0, 1), {}, /at least two relations/);
  await refused(
    pairs.map(({ head, tail }) => ({ head, tail })),
    {},
    /no pair has a relation/,
  );
  await refused(pairs, { vectors: { zzz: [1, 2] } }, /None of the 60 terms/);
  await refused(pairs, { vectors: (texts) => texts.map(() => [1, 2]) }, /All of the terms have the same vector/);
  await refused(pairs, { map: { nothing: "x" } }, /names no known relation/);
  await refused(pairs, { keep: ["nothing"] }, /no relation "nothing"/);
  await refused(pairs, { features: ["graph"] }, /no graph feature/);
  await refused(pairs, { dropout: 0.1 }, /option of `model: "mlp"`/);
  await refused(pairs, { testShare: 1 }, /testShare/);
  await refused(pairs, { test: held, folds: 3 }, /one way/);
  await refused(pairs, { folds: 500 }, /too few/);
});

test("few triples are scored by cross-validation, down to two", async () => {
  const { split, scores } = await train(pairs.slice(0, 40), linear);
  assert.equal([split.folds.length, scores.count], [5, 40]);
  const two = await train([pairs[0], { ...pairs[1], relation: "other" }], { vectors, threads: 1 });
  assert.equal([two.model.relations.length, two.scores.count, two.scores.accuracy], [2, 2, 0]);
});

test("a pair's relations in training are set aside, and each test row counts under its own", async () => {
  const also = (rows) => rows.map((row) => ({ ...row, relation: `also ${row.relation}` }));
  const [early, late] = [pairs.slice(0, 160), pairs.slice(160)];
  const test = also(late);
  const { model, scores } = await train([...pairs, ...also(early)], { vectors, test, threads: 1 });
  assert.ok(scores.accuracy > 0.9, `${scores.accuracy}`);
  assert.is((await evaluate(model, test)).scores.accuracy, scores.accuracy);
  const both = await train([...pairs, ...also(pairs)], linear);
  for (const { relation, support } of both.scores.relations) {
    assert.is(support, both.rows.filter((row) => row.relation === relation).length);
  }
});

test("a relation is one, however a test file, a mapping or an option types it", async () => {
  const test = held.map((row) => ({ ...row, relation: row.relation.toUpperCase() }));
  const clean = await train(learn, { ...linear, test: held });
  assert.equal((await train(learn, { ...linear, test })).scores, clean.scores);
  assert.is((await evaluate(clean.model, test)).scores.accuracy, clean.scores.accuracy);
  assert.is((await evaluate(clean.model, test, { keep: ["TO-TOOL"] })).scores.relations[0].relation, "to-tool");
  const merged = await train(learn, { ...linear, map: { "To-Tool": "To-Place" } });
  assert.equal(merged.model.relations, ["to-animal", "to-place"]);
  const recased = await train(learn, { ...linear, map: { "to-tool": "To-Tool" }, drop: ["TO-PLACE"] });
  assert.equal(recased.model.relations, ["To-Tool", "to-animal"]);
});

test("a clustering is scored without lookup baselines, which it has no triples for", async () => {
  const model = await (await cluster(learn, { vectors, k: 3, threads: 1 })).toModel();
  assert.equal(Object.keys((await evaluate(model, held)).scores.baselines), ["majority"]);
});

test("a graph of ids is learnt from its edges alone, with one relation or none too", async () => {
  const id = (term) => `Q${1000 + words.indexOf(term)}`;
  const graph = pairs.map(({ head, tail, relation }) => ({ head: id(head), tail: id(tail), relation }));
  const quick = { threads: 1, testShare: 0.2, hidden: [16] };
  const { model, scores, features, warnings } = await train(graph, quick);
  assert.ok(scores.accuracy > 0.9, `${scores.accuracy}`);
  assert.equal([features, warnings.length], [["graph"], 1]);
  assert.match(warnings[0], "only the graph is used");
  const [row] = await (await loadModel(model.toBytes(), { onWarning: assert.unreachable })).predict([graph[0]]);
  assert.is(row.predicted, graph[0].relation);
  const edges = await train(
    graph.map(({ head, tail }) => ({ head, tail })),
    quick,
  );
  assert.equal(edges.model.relations, ["related"]);
  assert.match(edges.warnings.join(), /edges of one.*accuracy means nothing/);
  const apart = graph.map((pair, i) => ({ ...pair, head: `Q${i}000`, tail: `Q${i}001` }));
  await rejects(train(apart, quick), /None of the 480 terms/);
  await rejects(train(graph, { ...quick, vectors }), /None of the 60 terms/);
});

test("a model transfers through a mapping in either direction, also one against the rest", async () => {
  const { model } = await train(learn, linear);
  const foreign = renamed(held, { "to-animal": "beast", "to-tool": "thing", "to-place": "thing" });
  const accuracy = async (rows, options) => (await evaluate(model, rows, options)).scores.accuracy;
  assert.is(await accuracy(foreign, { map: { "to-animal": "beast", "to-tool": "thing", "to-place": "thing" } }), 1);
  const swap = { "to-tool": "to-place", "to-place": "to-tool" };
  assert.is(await accuracy(renamed(held, swap), { map: swap }), 1);
  const { scores } = await evaluate(model, foreign, { map: { beast: "to-animal" }, relation: "beast" });
  assert.equal([scores.accuracy, scores.auc, scores.chance], [1, 1, 0.5]);
  assert.is(scores.baselines.majority.accuracy, foreign.filter(({ relation }) => relation === "thing").length / 60);
  assert.match((await evaluate(model, foreign)).warnings[0], /No relation is shared.*`map`/);
  await rejects(evaluate(model, foreign, { map: { x: "y" } }), /names no known relation/);
  await rejects(evaluate(model, foreign, { map: { beast: "typo" } }), /joins no relation/);
  await rejects(evaluate(model, held, { relation: "typo" }), /no relation "typo"/);
});

test("explain finds the dimension that carries a relation, and that it is enough", async () => {
  for (const paper of [false, true]) {
    const { dimensions, retrained } = await explain(pairs, {
      vectors,
      relation: "to-tool",
      top: [1, 99],
      paper,
      threads: 1,
    });
    const [{ side, dimension, weight, highest }] = dimensions;
    assert.equal([side, dimension, weight > 0, dimensions.length], ["tail", 1, true, 18]);
    assert.ok(highest.every((term) => term.startsWith("tool")));
    assert.equal(
      retrained.map((own) => [own.dimensions, own.f1, own.auc]),
      [
        [1, 1, 1],
        [18, 1, 1],
      ],
    );
  }
  await rejects(explain(pairs, { vectors, relation: "typo" }), /no relation "typo".*"to-tool"/);
});

test.run();
