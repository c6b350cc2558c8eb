import { test } from "uvu";
import * as assert from "uvu/assert";
import { graph } from "../../../bench/inputs.js";
import { readPairs, train } from "../../../src/index.js";
import { scratch } from "../../support/cli.js";

test("the default labels new pairs of known terms, though each term had one edge in training", async () => {
  const files = await graph({ pairs: 30_000, dimensions: 24, terms: 60_000 }, scratch());
  const [pairs, test] = [await readPairs(files.pairs), await readPairs(files.test)];
  const { scores } = await train(pairs, { vectors: files.vectors, test });
  assert.is(scores.newTerms.count < 0.2 * scores.count, true);
  assert.ok(scores.accuracy > 0.9, `accuracy ${scores.accuracy}`);
});

test.run();
