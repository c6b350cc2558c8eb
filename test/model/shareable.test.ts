import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cluster, loadModel, readPairs, train } from "../../src/index.js";
import { decodeModel, encodeModel } from "../../src/model/file.js";
import { rejects } from "../support/assert.js";
import { world } from "../support/world.js";

const { vectors, pairs, words } = world();
const quick = { vectors, testShare: 0, threads: 1, epochs: 2 };
const shuffled = new Map(words.map((word, i) => [word, vectors.get(words[(i + 1) % words.length])]));
const answers = (rows) => rows.map(({ predicted, probability, unknown }) => [predicted, probability, unknown]);

// Identifiers whose order tells nothing of their words.
const id = (word) => `ex:Q${(words.indexOf(word) * 37) % 61}`;
const coded = pairs.map(({ head, tail, relation }) => ({ head: id(head), tail: id(tail), relation }));
const terms = new Map(words.map((word) => [id(word), word]));
const described = { labels: terms, texts: new Map(words.map((word, i) => [id(word), `${word} ${words[i % 3]}`])) };

function graphOf(name = id, defined = false) {
  const lines = [
    "@prefix ex: <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
    ...words.map((word) => `${name(word)} rdfs:label "${word}" .`),
    ...(defined ? words : []).map((word, i) => `${name(word)} rdfs:comment "${words[i % 3]}" .`),
    ...pairs.map(({ head, tail, relation }) => `${name(head)} ex:${relation} ${name(tail)} .`),
  ];
  return readPairs(new TextEncoder().encode(lines.join("\n")));
}

function assertShareable(bytes, secrets = []) {
  const content = decodeModel(bytes, "");
  assert.equal(content.terms, content.terms.toSorted());
  assert.equal([content.precedents, content.lookups, content.fitted.arrays.anchors], [undefined, undefined, undefined]);
  assert.equal(
    secrets.filter((secret) => Buffer.from(bytes).includes(secret)),
    [],
  );
  if (secrets.length) assert.not(content.prints.some(Boolean));
}

test("a model without a graph is saved with no order, label or text of its data, and answers as it did", async () => {
  const graph = await graphOf();
  const makers = [
    async (rows, options) => (await train(rows, { ...quick, ...options, model: "logistic" })).model,
    async (rows, options) => (await train(rows, { ...quick, ...options, features: ["concat"] })).model,
    async (rows, options) => (await cluster(rows, { vectors, k: 3, threads: 1, ...options })).toModel(),
  ];
  for (const make of makers) {
    for (const [rows, options] of [
      [pairs],
      [coded, { terms }],
      [coded, { terms: described }],
      [graph],
      [await graphOf(id, true)],
    ]) {
      const model = await make(rows, options);
      assertShareable(model.toBytes(), rows === pairs ? [] : words);
      const saved = await loadModel(model.toBytes(), { vectors, ...options });
      assert.equal(answers(await saved.predict(rows)), answers(await model.predict(rows)));
      assert.equal(saved.toBytes(), model.toBytes());
    }
  }
});

test("a model with a graph keeps the texts that its terms were embedded by", async () => {
  const { model } = await train(await graphOf(id, true), quick);
  const saved = await loadModel(model.toBytes(), { vectors, onWarning: assert.unreachable });
  assert.is(saved.content.texts.length, words.length);
  const rows = await saved.predict(coded, { onWarning: assert.unreachable });
  assert.equal(answers(rows), answers(await model.predict(coded)));
});

test("without its text, an identifier is unknown, and the text itself serves", async () => {
  const { model } = await train(coded, { ...quick, model: "logistic", terms });
  // The identifier has a vector of its own, which the model was not trained with.
  const own = new Map([...words.map((word) => [word, vectors.get(word)]), [coded[0].head, vectors.get(words[0])]]);
  const warnings = [];
  const onWarning = (text) => warnings.push(text);
  const saved = await loadModel(model.toBytes(), { vectors: own, onWarning });
  const rows = await saved.predict([{ ...pairs[0], head: coded[0].head }, pairs[0]], { onWarning });
  assert.is(rows[0].unknown, coded[0].head);
  assert.equal(answers(rows)[1], answers(await model.predict([coded[0]]))[0]);
  assert.match(warnings.join(), /saved without its labels and texts/);
});

test("a term whose label only spells out its name needs no label", async () => {
  const name = (word) => `ex:${word[0].toUpperCase()}${word.slice(1)}`;
  const { model } = await train(await graphOf(name), { ...quick, model: "logistic" });
  assertShareable(model.toBytes(), words);
  const asked = pairs.map(({ head, tail }) => ({ head: name(head), tail: name(tail) }));
  const saved = await loadModel(model.toBytes(), { vectors });
  assert.equal(answers(await saved.predict(asked)), answers(await model.predict(asked)));
  await rejects(loadModel(model.toBytes(), { vectors: shuffled }), /made with other vectors/);
});

test("other vectors are still refused, as soon as the texts are given", async () => {
  const bytes = (await train(coded, { ...quick, model: "logistic", terms })).model.toBytes();
  await rejects(loadModel(bytes, { vectors: shuffled, terms }), /made with other vectors/);
  const graph = await graphOf();
  const { model } = await train(graph, { ...quick, model: "logistic" });
  const saved = await loadModel(model.toBytes(), { vectors: shuffled });
  for (let i = 0; i < 2; i++) await rejects(saved.predict(graph), /made with other vectors/);
});

test("a model of format 1 keeps its baselines, and leaks nothing when it is saved again", async () => {
  const file = (name) => new URL(`../classify/models/1/${name}`, import.meta.url);
  assert.ok(decodeModel(readFileSync(file("logistic.model")), "").precedents.byHead.length);
  assert.ok((await loadModel(file("logistic.model"))).content.lookups.byHead.length);
  const anchored = decodeModel(readFileSync(file("../2/centroids.model")), "");
  anchored.fitted.arrays.anchors = anchored.fitted.arrays.smoothed.slice();
  assertShareable((await loadModel(encodeModel(anchored), { vectors: file("vectors.txt") })).toBytes());
  for (const kind of ["logistic", "centroids"]) assertShareable((await loadModel(file(`${kind}.model`))).toBytes());
});

test.run();
