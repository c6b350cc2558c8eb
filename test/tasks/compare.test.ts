import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { graph } from "../../bench/inputs.js";
import { cluster, compare, loadVectors, readPairs, train } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { assertFails, relvec, scratch } from "../support/cli.js";

const folder = scratch();
const files = () => graph({ pairs: 300, dimensions: 12, relations: 4, context: true }, folder);

async function inputs() {
  const { pairs, vectors, contextVectors } = await files();
  return { pairs: await readPairs(pairs), vectors, contextVectors };
}

/** A source that lacks every third word. */
async function thinned(path) {
  const all = await loadVectors(path);
  return new Map(all.words.filter((_, i) => i % 3).map((word) => [word, all.get(word)]));
}

test("a cell has the scores that cluster gives", async () => {
  const { pairs, ...source } = await inputs();
  const { rows } = await compare(pairs, { ...source, k: [4, 7], paper: true });
  assert.is(rows.length, 14);
  for (const row of [rows[3], rows[10]]) {
    const { scores } = await cluster(pairs, { ...source, k: row.k, measure: row.measure, paper: true });
    assert.equal([row.f1, row.ari], [scores.f1, scores.ari]);
  }
});

test("by default k is the number of relations, and measures that need output vectors are left out", async () => {
  const { pairs, vectors } = await inputs();
  const { rows } = await compare(pairs, { vectors });
  assert.equal(
    rows.map(({ measure, k }) => `${measure} ${k}`),
    ["default 4", "first 4", "add 4", "concat 4", "mult 4", "diff 4"],
  );
});

test("every source is scored on the rows that all of them cover", async () => {
  const { pairs, vectors } = await inputs();
  const fewer = await thinned(vectors);
  const common = pairs.filter(({ head, tail }) => fewer.has(head) && fewer.has(tail));
  const result = await compare(pairs, {
    vectors: [vectors, fewer],
    models: ["logistic"],
    features: ["mean", "concat"],
  });
  assert.equal(result.pairs, { read: 300, used: common.length });
  assert.equal(
    result.sources.map((source) => source.pairs),
    [300, common.length],
  );
  const { scores } = await train(common, { vectors, model: "logistic", features: ["concat"] });
  assert.equal([result.rows[1].accuracy, result.rows[3].accuracy], [scores.accuracy, scores.accuracy]);
  assert.equal(result.baselines, scores.baselines);
});

test("a source is read once, however many cells it has", async () => {
  const { pairs, vectors } = await inputs();
  const held = await loadVectors(vectors);
  const asked = [];
  const embed = (texts) => texts.map((text) => asked.push(text) && held.get(text));
  await compare(pairs, { vectors: embed, measures: ["add", "diff"], k: [2, 3] });
  assert.is(asked.length, new Set(pairs.flatMap(({ head, tail }) => [head, tail])).size);
});

test("a cell that cannot be run says why, and a grid of nothing else is an error", async () => {
  const { pairs, vectors } = await inputs();
  const { rows, warnings } = await compare(pairs, { vectors, measures: ["add", "in-out-add"] });
  assert.match(rows[1].note, /needs output vectors/);
  assert.is(rows[1].f1, undefined);
  assert.match(warnings.join(), /Some cells are empty/);
  await rejects(() => compare(pairs, { vectors, measures: ["in-out-add"] }), /needs output vectors/);
});

test("the options that choose relations hold for clusterings too", async () => {
  const { pairs, vectors } = await inputs();
  const [a, b] = new Set(pairs.map(({ relation }) => relation));
  const { rows, scored } = await compare(pairs, { vectors, measures: ["add"], keep: [a, b] });
  assert.equal([rows[0].k, scored], [2, pairs.filter(({ relation }) => relation === a || relation === b).length]);
});

test("it refuses unlabelled pairs, unknown names and a mix of the two grids", async () => {
  const { pairs, vectors } = await inputs();
  const unlabelled = pairs.map(({ head, tail }) => ({ head, tail }));
  await rejects(() => compare(unlabelled, { vectors }), /no pair has a relation/);
  await rejects(() => compare(pairs, { vectors, measures: ["sum"] }), /must be one of/);
  await rejects(() => compare(pairs, { vectors, k: 3, models: ["mlp"] }), /either clusterings/);
});

test("on the command line, context vectors go with the source before them", async () => {
  const { pairs, vectors, contextVectors } = await files();
  const sources = ["--vectors", contextVectors, "--vectors", vectors, "--context-vectors", contextVectors];
  const { status, stdout } = relvec(folder, ["compare", pairs, ...sources, "--measure", "in-out-add", "-o", "t.jsonl"]);
  assert.is(status, 0);
  assert.match(stdout, "the same 300 of 300 pairs");
  const rows = readFileSync(join(folder, "t.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  assert.equal(
    rows.map((row) => typeof row.f1),
    ["object", "number"],
  );
  assertFails(
    relvec(folder, ["compare", pairs, "--vectors", vectors, "--features", "mean+sum"]),
    /features must be one of/,
  );
});

test("vectors that know a minority of the terms are refused, as in cluster", async () => {
  const { pairs, vectors } = await inputs();
  const all = await loadVectors(vectors);
  const few = new Map(all.words.filter((_, i) => i % 3 === 0).map((word) => [word, all.get(word)]));
  await rejects(compare(pairs, { vectors: few }), /Only \d+ of \d+ terms can be found/);
});

test.run();
