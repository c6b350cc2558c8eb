import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadModel } from "../../dist/predict.js";
import { decodeModel, encodeModel } from "../../src/model/file.js";
import { close, rejects } from "../support/assert.js";

// Learnt from `taxonomy()` of test/support/graphs.ts, less the parent of "red oak", with the built-in vectors.
const read = (name) => readFileSync(new URL(`../classify/models/2/${name}`, import.meta.url));
const bytes = read("links.model");

test("relvec/predict opens the committed model, which gives the answers that it gave when it was made", async () => {
  const model = await loadModel(bytes);
  for (const { question, rows } of JSON.parse(read("suggestions.json"))) {
    const found = await model.suggest(question);
    const [ours, theirs] = [found, rows].map((some) => some.map(({ probability, ...rest }) => rest));
    assert.equal(ours, theirs);
    close(
      found.map((row) => row.probability),
      rows.map((row) => row.probability),
      1e-4,
    );
  }
  await model.close();
});

test("a model whose parts do not fit together is refused", async () => {
  const changes = [
    ({ arrays }) => arrays.tails.fill(1e6),
    ({ arrays }) => arrays.rules.fill(-1),
    ({ arrays }) => arrays.ruleCounts.fill(3),
    ({ arrays }) => arrays.biasRows.fill(9),
    ({ arrays }) => arrays.ranker.fill(Number.NaN),
    ({ arrays }) => Object.assign(arrays, { calibrator: arrays.calibrator.slice(4) }),
    ({ arrays }) => Object.assign(arrays, { vectors: arrays.vectors.slice(4) }),
    ({ settings }) => Object.assign(settings, { features: 4000 }),
    ({ settings }) => settings.names.pop(),
  ];
  for (const change of changes) {
    const content = decodeModel(bytes, "");
    change(content.fitted);
    await rejects(async () => (await loadModel(encodeModel(content))).suggest({ head: "oak" }), /damaged/);
  }
});

test.run();
