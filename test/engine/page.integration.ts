import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readPairs, suggest } from "../../dist/index.js";
import { ISOLATED, launchChromium, withPage } from "../support/browser.js";

const browser = launchChromium();
test.after(async () => (await browser).close());
const graph = readFileSync("docs/examples/atlas.ttl", "utf8");

/** The page's clock stands still for its first readings and then races, which decides when a job has lasted. */
const inPage = (readings) => `(async () => {
  let [readings, workers] = [0, 0];
  performance.now = () => 25 * Math.max(0, readings++ - ${readings});
  Worker = new Proxy(Worker, { construct: (target, args) => ++workers && new target(...args) });
  const { readPairs, suggest } = await import("/index.js");
  const { rows } = await suggest(await readPairs(new Blob([${JSON.stringify(graph)}])), { vectors: "none", threads: 2 });
  return { rows: JSON.stringify(rows), workers, readings };
})()`;

test("a job moves to a worker only if it lasts, and gives the same rows wherever it does", async () => {
  const expected = JSON.stringify((await suggest(await readPairs(new Blob([graph])), { vectors: "none" })).rows);
  const run = async (headers, readings) =>
    withPage(await browser, { "/": "dist" }, headers, (page) => page.evaluate(inPage(readings)));
  const still = await run({}, Infinity);
  assert.equal([still.rows, still.workers], [expected, 0]);
  for (const [headers, share] of [
    [{}, 0.1],
    [{}, 0.5],
    [ISOLATED, 0.1],
  ]) {
    const { rows, workers } = await run(headers, Math.round(share * still.readings));
    assert.ok(workers > 0);
    assert.is(rows, expected);
  }
});

test.run();
