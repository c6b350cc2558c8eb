import { test } from "uvu";
import * as assert from "uvu/assert";
import { networkSettings } from "../../../src/methods/network/settings.js";
import { train } from "../../../src/tasks/train.js";
import { Random } from "../../../src/util/random.js";
import { close, rejects } from "../../support/assert.js";
import { families, familyOf } from "./world.js";

const small = { hidden: [32], threads: 1 };
const { pairs, vectors } = families();
const unconverged = ({ warnings }) => warnings.filter((warning) => /not converged/.test(warning)).join();

function mislabelled(triples, share) {
  const random = new Random(2);
  return triples.map((pair) =>
    random.unit() < share ? { ...pair, relation: triples[random.below(triples.length)].relation } : pair,
  );
}

test("the paper's depths count linear layers of 300 and 100 units", () => {
  const hidden = (options) => networkSettings({ table: {}, train: { heads: [] }, paper: true }, options).shape.hidden;
  assert.equal(hidden({}), [300, 100, 300, 100]);
  assert.equal(hidden({ depth: 10 }), [300, 100, 300, 100, 300, 100, 300, 100, 300]);
});

test("the paper's network runs every epoch, and has no plausibility", async () => {
  const result = await train(pairs, { vectors, paper: true, threads: 1, batchSize: 32 });
  assert.is(result.curve.length, 10);
  assert.ok(result.scores.accuracy > 0.95);
  assert.is((await result.model.predict([pairs[0]]))[0].plausibility, undefined);
});

test("each option changes what is learned", async () => {
  const changes = [
    {},
    { activation: "sigmoid" },
    { dropout: 0 },
    { learningRate: 0.01 },
    { batchSize: 7 },
    { hidden: [9, 3] },
    { seed: 2 },
  ];
  const losses = new Set();
  for (const change of changes)
    losses.add((await train(pairs, { ...small, vectors, paper: true, epochs: 2, ...change })).loss);
  assert.is(losses.size, changes.length);
});

test("a model has the same bytes on any number of threads", async () => {
  const many = families({ count: 200 });
  for (const paper of [false, true]) {
    const options = { vectors: many.vectors, hidden: [70, 40], epochs: 3, batchSize: 100, testShare: 0, paper };
    const bytes = async (threads) => Buffer.from((await train(many.pairs, { ...options, threads })).model.toBytes());
    assert.ok((await bytes(1)).equals(await bytes(3)));
  }
});

test("five examples of each relation are enough", async () => {
  const few = ["is-a", "role0", "role1"].flatMap((name) =>
    pairs.filter(({ relation }) => relation === name).slice(0, 5),
  );
  const result = await train(few, { vectors, threads: 1, test: pairs.filter((pair) => !few.includes(pair)) });
  assert.ok(result.scores.accuracy > 0.9, String(result.scores.accuracy));
  assert.equal(unconverged(result), "");
});

test("one example of each relation gives a model", async () => {
  const two = ["is-a", "role0"].map((name) => pairs.find(({ relation }) => relation === name));
  const { model } = await train(two, { vectors, threads: 1 });
  assert.equal(
    (await model.predict(two)).map(({ predicted }) => predicted),
    ["is-a", "role0"],
  );
});

test("graph features tell what the vectors cannot", async () => {
  const blind = families({ roles: 1, blind: true });
  const accuracy = async (features) =>
    (await train(blind.pairs, { ...small, vectors: blind.vectors, features, epochs: 8 })).scores.accuracy;
  assert.ok((await accuracy(undefined)) > 0.95);
  assert.ok((await accuracy(["graph"])) > 0.95);
  assert.ok((await accuracy(["concat"])) < 0.8);
});

test("a model with graph features is good on new terms, and tells related pairs from others", async () => {
  const world = families({ count: 200 });
  const [old, fresh] = [true, false].map((side) => world.pairs.filter(({ head }) => familyOf(head) < 170 === side));
  const { model, scores } = await train(old, { threads: 1, hidden: [64], vectors: world.vectors, test: fresh });
  assert.ok(scores.accuracy > 0.97, String(scores.accuracy));

  const share = async (rows, holds, options) => (await model.predict(rows, options)).filter(holds).length / rows.length;
  const swapped = fresh.map(({ head }, i) => ({ head, tail: fresh[(i + 1) % fresh.length].tail }));
  const turned = fresh.map(({ head, tail }) => ({ head: tail, tail: head }));
  assert.ok((await share(fresh, (row) => row.plausibility > 0.5)) > 0.9);
  assert.ok((await share(swapped, (row) => row.plausibility < 0.5)) > 0.75);
  assert.ok((await share(turned, (row) => row.reversed, { eitherOrder: true })) > 0.9);
});

test("with and without the graph, a split has the same test rows", async () => {
  const unknown = pairs.slice(0, 40).map((pair, i) => ({ ...pair, head: `qq${i}`, tail: `zz${i}` }));
  const options = { ...small, vectors, split: "terms", epochs: 2 };
  const [own, plain] = await Promise.all(
    [undefined, ["concat"]].map((features) => train([...pairs, ...unknown], { ...options, features })),
  );
  assert.equal(...[own, plain].map(({ rows }) => rows.map(({ head, tail }) => [head, tail])));
  assert.ok(plain.scores.unanswered > 0);
});

test("with noisy labels, training stops early and the probabilities are calibrated", async () => {
  const world = families({ count: 400 });
  const noisy = mislabelled(world.pairs, 0.4);
  const [validation, test] = [noisy.slice(1200, 2200), noisy.slice(2200)];
  const result = await train(noisy.slice(0, 1200), { ...small, vectors: world.vectors, epochs: 60, validation, test });
  assert.ok(result.curve.length < 45, String(result.curve.length));
  assert.ok(result.scores.accuracy < 0.85);
  const confidence = result.rows.reduce((sum, row) => sum + row.probability, 0) / result.rows.length;
  close(confidence, result.scores.accuracy, 0.05);
});

test("the curve sets aside a pair's other relations, as the scores do", async () => {
  const world = families({ count: 100 });
  const doubled = world.pairs.flatMap((pair) => [pair, { ...pair, relation: `also ${pair.relation}` }]);
  const { curve, scores } = await train(doubled, {
    ...small,
    vectors: world.vectors,
    validation: doubled.slice(0, 200),
  });
  assert.ok(scores.accuracy > 0.95);
  close(curve.at(-1).validationAccuracy, scores.accuracy, 0.05);
});

test("hundreds of relations are learned", async () => {
  const world = families({ count: 500, roles: 200, dimensions: 32 });
  const { model, scores } = await train(world.pairs, {
    threads: 1,
    vectors: world.vectors,
  });
  assert.is(model.relations.length, 201);
  assert.ok(scores.accuracy > 0.9, String(scores.accuracy));
});

test("training that has not converged says so", async () => {
  const options = { ...small, vectors, paper: true };
  assert.match(unconverged(await train(pairs, { ...options, epochs: 2, batchSize: 8 })), /still falling/);
  assert.match(unconverged(await train(pairs, { ...options, learningRate: 1e-7 })), /no better than guessing/);
});

test("a loss that is not finite is an error", () =>
  rejects(train(pairs, { vectors, paper: true, learningRate: 1e30, threads: 1 }), /diverged.*`learningRate`/));

test("options out of range are refused", async () => {
  const cases = [
    [{ depth: 4 }, /`depth` must be .* at least 5 and at most 10/],
    [{ depth: 5, hidden: [3] }, /not both/],
    [{ hidden: [] }, /from 1 to 32 layers/],
    [{ hidden: [0] }, /`hidden` must be a whole/],
    [{ hidden: 3 }, /`hidden` must be an array/],
    [{ activation: "tanh" }, /relu, sigmoid/],
    [{ dropout: 1 }, /`dropout` must/],
    [{ learningRate: 0 }, /`learningRate` must/],
    [{ epochs: 1.5 }, /`epochs` must/],
    [{ batchSize: 0 }, /`batchSize` must/],
    [{ features: [] }, /at least one of/],
    [{ model: "logistic", features: ["graph"] }, /no graph feature/],
  ];
  for (const [options, message] of cases) await rejects(train(pairs, { vectors, ...options }), message);
});

test("training can be cancelled", async () => {
  const controller = new AbortController();
  const onProgress = ({ stage, fraction }) => stage === "train" && fraction > 0 && controller.abort("enough");
  const reason = await train(pairs, { vectors, epochs: 10_000, signal: controller.signal, onProgress }).catch(
    (error) => error,
  );
  assert.is(reason, "enough");
});

test.run();
