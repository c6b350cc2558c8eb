import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { embed, loadVectors } from "../../src/index.js";
import { close, rejects } from "../support/assert.js";
import { inChunks, pairsOf, rowsOf } from "./files.js";

const pathOf = (file) => `test/cases/${file}`;
const cases = JSON.parse(readFileSync(pathOf("vectors.json"), "utf8"));

/** The words of the stated error, in order, with anything between them. */
const patternOf = (error) => new RegExp(error.match(/[\w-]+/g).join(".*"));

for (const { file, options, expect } of cases) {
  test(`${file} gives its stated result, from a path and in chunks`, async () => {
    const vectorWords = pathOf(options?.vectorWords ?? file.replace(".npy", ".vocab"));
    const streamed = (size) => () => loadVectors(inChunks(readFileSync(pathOf(file)), size), { vectorWords });
    for (const load of [() => loadVectors(pathOf(file), options && { vectorWords }), streamed(1), streamed(7)]) {
      if (expect.error) {
        await rejects(load, patternOf(expect.error));
        continue;
      }
      const vectors = await load();
      assert.equal(vectors.words, expect.words);
      assert.is(vectors.dimensions, expect.dim);
      for (const [word, values] of Object.entries(expect.vectors)) close(vectors.get(word), values, 1e-7);
    }
  });
}

test("a repeated word is reported", async () => {
  const warnings = [];
  await loadVectors(pathOf("v10-duplicate-word.txt"), { onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), /repeats 1 word, such as "blorp"/);
});

test("ignoreCount reads a file that was cut on purpose", async () => {
  assert.is((await loadVectors(pathOf("v11-count-too-high.vec"), { ignoreCount: true })).size, 3);
  assert.is((await loadVectors(pathOf("v04-binary-truncated.bin"), { ignoreCount: true })).size, 2);
});

test("terms reach Numberbatch's keys in their language", async () => {
  const vectors = pathOf("v15-numberbatch.txt.gz");
  const rows = rowsOf(await loadVectors(vectors)).map(([, values]) => values);
  const found = await embed(pairsOf("Blorp", "47 quindles", "the zavrik pot"), { vectors });
  assert.equal([...found.vectors.input], [rows[2], rows[1], rows[3]].flat());
  assert.equal([...(await embed(pairsOf("Blorp"), { vectors, language: "de-AT" })).vectors.input], rows[0]);
});

test("fastText makes the same unknown word whether it reads all rows or the needed ones", async () => {
  const { file, expect } = cases.find(({ file }) => file.includes("subwords"));
  const found = await embed(pairsOf("zo🌿p", "blorp"), { vectors: pathOf(file) });
  close(found.vectors.input, [...expect.vectors["zo🌿p"], ...expect.vectors.blorp], 1e-7);
  assert.is(found.coverage.steps.subwords, 1);
});

test.run();
