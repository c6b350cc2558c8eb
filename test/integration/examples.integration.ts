import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scratch } from "../support/cli.js";
import { project, run, tool, visitFile } from "./support.js";

let folder = scratch();
const relvec = (...args) => run(folder, "npx", "--no", "--", "relvec", ...args);
const rowsOf = (text) =>
  text
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));

/** The lines must describe the clusters that the CLI finds. */
async function assertClusters(lines) {
  const clusters = rowsOf(await relvec("cluster", "pairs.csv", "-k", "3")).map((row) => row[3]);
  const sizes = ["1", "2", "3"].map((name) => clusters.filter((cluster) => cluster === name).length);
  assert.equal(
    lines.map((line) => Number(/^(\d+) pairs like \w+–\w+/.exec(line)?.[1])),
    sizes,
  );
}

test("relvec installs beside the examples", async () => {
  folder = await project({ "new.csv": "head,tail\ndoor,house\n" });
  assert.match(await relvec("cluster", "--help"), "Usage: relvec cluster");
});

test("the page with one script tag clusters pairs", async () => {
  const read = (page) => page.waitForSelector("li").then(() => page.locator("li").allTextContents());
  await assertClusters(await visitFile(folder, "cluster.html", read));
});

test("the Deno script clusters pairs, with leave only to read", async () => {
  const output = await run(folder, tool("deno"), "run", "--allow-read", "cluster.deno.ts", "pairs.csv");
  await assertClusters(output.trim().split("\n"));
});

test("the Node script trains, saves, loads and predicts", async () => {
  const output = await run(folder, "node", "train.node.mjs", "pairs.csv");
  const [accuracy, guessing] = output.match(/\d\.\d\d/g).map(Number);
  assert.ok(accuracy > guessing, output);
  assert.match(output, "maple is kind of tree\ntall is opposite of short\n");
});

test("the labelling page answers as the CLI does, on under 60 kB of script", async () => {
  const commands = readFileSync(join(folder, "label.html"), "utf8").matchAll(/npx relvec (.+)/g);
  for (const [, command] of commands) await relvec(...command.split(" "));
  const [[, , predicted, probability]] = rowsOf(await relvec("predict", "relations.model", "new.csv"));
  await visitFile(folder, "label.html", async (page, scripts) => {
    await page.click("button");
    assert.is(await page.textContent("output:not(:empty)"), `${predicted} (${Math.round(100 * probability)}%)`);
    const size = scripts.reduce((sum, path) => sum + gzipSync(readFileSync(join(folder, path))).length, 0);
    console.log(`The labelling page loads ${size} bytes of gzipped script.`);
    assert.ok(size > 10_000 && size < 60_000);
  });
});

test.run();
