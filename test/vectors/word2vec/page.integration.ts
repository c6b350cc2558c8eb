import { fileURLToPath } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ISOLATED, launchChromium, withPage } from "../../support/browser.js";

const DIST = new URL("../../../dist/", import.meta.url);

/** It runs both here and in the page, so it uses nothing from outside. */
async function work(library) {
  const { analogy, word2vec } = await import(library);
  const lines = Array.from({ length: 3000 }, (_, i) => `Café w${i % 7} w${i % 11} w${i % 13}, w${i % 17}.`);
  const { vectors } = await word2vec(new Blob([lines.join("\n")]), { dimensions: 20, threads: 1 });
  const shared = await word2vec({ lines }, { dimensions: 20, sample: 0, skipGram: true, threads: 2 });
  const { answers } = await analogy("France", "French", "Germany");
  return [vectors.words, [...vectors.input], [...vectors.context], shared.losses[4] < shared.losses[0], answers];
}

test("a page trains the same vectors as Node, and answers analogies alike", async () => {
  const expected = await work(new URL("index.js", DIST).href);
  assert.ok(expected[3]);
  const browser = await launchChromium();
  try {
    for (const headers of [ISOLATED, {}]) {
      const inPage = (page, url) => page.evaluate(work, `${url}/dist/index.js`);
      assert.equal(await withPage(browser, { "/dist/": fileURLToPath(DIST) }, headers, inPage), expected);
    }
  } finally {
    await browser.close();
  }
});

test.run();
