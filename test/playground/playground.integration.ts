import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cluster, loadModel, readPairs } from "../../dist/index.js";
import { samplePairs } from "../../src/pairs/sample/pairs.js";
import { assertDrawn, onCleanPage, panel, rowsOf } from "../report/browser.js";
import { dataOf, HOSTILE, HOSTILE_RELATION, plantedFiles } from "../report/support.js";
import { launchChromium, serve } from "../support/browser.js";
import { scratch } from "../support/cli.js";
import { startPlayground } from "../support/playground.js";

const browser = launchChromium();
test.after(async () => (await browser).close());
const files = plantedFiles({ flipped: 4 });
const folder = scratch(files);

const press = (page, name) => page.getByRole("button", { name, exact: true }).press("Enter");
const idle = (page) => page.locator("#job").waitFor({ state: "hidden" });

/** Presses a button, and gives the file that it downloads. */
async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return new File([readFileSync(await file.path())], file.suggestedFilename());
}

async function drop(page, selector, name, content = files[name]) {
  const dataTransfer = await page.evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [name, content],
  );
  await page.dispatchEvent(selector, "drop", { dataTransfer });
  await idle(page);
}

async function answerTo(page, head, tail, relation) {
  await page.getByLabel("Head", { exact: true }).fill(head);
  await page.getByLabel("Tail", { exact: true }).fill(tail);
  await page.locator(".answers li:first-child").getByText(relation, { exact: true }).waitFor();
}

async function withTheSample(page) {
  await press(page, "Try the sample");
  await assertDrawn(page, "Number of clusters");
  await page.getByLabel("k", { exact: true }).fill("4");
  await page.keyboard.press("Enter");
  for (let i = 0; i < 3; i++) await page.getByRole("slider").press("ArrowRight");
  await idle(page);
  await page.waitForFunction(() => document.querySelectorAll(".card").length === 7);
  await page.getByLabel("Name of cluster 1").fill(HOSTILE);
  await page.keyboard.press("Tab");
  await page.locator(".landmarks").getByText(HOSTILE).waitFor();

  const expected = await cluster(samplePairs(), { k: 7 });
  const csv = await download(page, "Rows");
  assert.is(csv.name, "WordNet-sample-clusters.csv");
  assert.equal(
    (await readPairs(csv)).map(({ cluster, name }) => cluster + name).join(),
    expected.rows.map(({ cluster }) => (cluster === 1 ? `1${HOSTILE}` : cluster)).join(),
  );
  assert.is(dataOf(await (await download(page, "Report")).text()).cut.names[0], HOSTILE);

  await page.getByRole("tab", { name: "Cluster" }).press("ArrowRight");
  await page.getByLabel("Learn").selectOption("the clusters");
  await page.getByLabel("Model", { exact: true }).selectOption("logistic regression");
  await press(page, "Train");
  await assertDrawn(page, "Weight of each dimension");
  const [typical] = expected.clusters[0].typical;
  await answerTo(page, typical.head, typical.tail, HOSTILE);
  const model = await loadModel(await download(page, "Model"));
  assert.is((await model.predict([typical]))[0].predicted, HOSTILE);
}

async function withWrongFiles(page) {
  await drop(page, "#pairs", "ragged.csv", `head,tail\na,b\n${HOSTILE_RELATION}\n`);
  assert.match(await page.getByRole("alert").textContent(), /ragged\.csv.*line 3/);
  await drop(page, "#vectors", `${HOSTILE_RELATION}.txt`, "no vectors\nin this file at all\n");
  assert.match(await page.getByRole("alert").textContent(), HOSTILE_RELATION);
  await press(page, "Dismiss");
  assert.match(await (await download(page, "Test rows")).text(), /^head,tail,relation,predicted,probability,correct/);
}

async function withOwnFiles(page) {
  await drop(page, "body", "triples.jsonl");
  assert.match(await page.getByRole("alert").textContent(), "built-in vectors");
  await drop(page, "#vectors", "vectors.txt");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Names for terms…")]);
  await chooser.setFiles(join(folder, "terms.tsv"));
  await page.getByText("terms.tsv: 1 name").waitFor();
  await page.getByLabel("Model", { exact: true }).selectOption("a neural network");
  await press(page, "Train");
  await assertDrawn(page, "Weight of each dimension");
  await answerTo(page, HOSTILE, "t8x", HOSTILE_RELATION);
  assert.is(dataOf(await (await download(page, "Report")).text()).kind, "train");

  await page.getByRole("tab", { name: "Audit" }).click();
  await press(page, "Find wrong triples");
  await assertDrawn(page, "Spread of suspicion");
  assert.equal(
    (await rowsOf(panel(page, "Triples, worst first")))
      .slice(0, 4)
      .map(([line]) => line)
      .sort(),
    ["1", "2", "3", "4"],
  );
  assert.is((await readPairs(await download(page, "Rows"))).length, 240);
}

async function withPastedPairs(page) {
  await page.getByRole("tab", { name: "Cluster" }).click();
  await press(page, "Use the built-in ones");
  await press(page, "Paste…");
  const sample = samplePairs();
  const many = Array.from({ length: 30_000 }, (_, i) => `${sample[i % 3000].head}\t${sample[Math.floor(i / 10)].tail}`);
  await page
    .getByLabel("Pairs, one to a line")
    .evaluate((box, text) => Object.assign(box, { value: text, hidden: true }), many.join("\n"));
  await press(page, "Use these pairs");
  await page.getByText("30,000 pairs").waitFor();
  await page.locator("#progress:not([aria-valuenow='0'])").waitFor();
  await press(page, "Cancel");
  await idle(page);
  assert.equal([await page.locator(".card").count(), await page.getByRole("alert").count()], [0, 0]);

  await press(page, "Paste…");
  await page.locator("textarea").evaluate((box) => Object.assign(box, { value: "", hidden: false }));
  await page
    .getByLabel("Pairs, one to a line")
    .fill("wheel, car\npage, book\noak, tree\ntrout, fish\nhot, cold\nup, down");
  await press(page, "Use these pairs");
  await page.setViewportSize({ width: 360, height: 700 });
  await assertDrawn(page, "Dendrogram");
  assert.is((await rowsOf(panel(page, "Map"))).length, 6);
}

async function tour(server, path, { isolated, inWorker, allowed }) {
  const visit = async (page) => {
    assert.is(await page.evaluate(() => crossOriginIsolated), isolated);
    await withTheSample(page);
    assert.is(
      page.workers().some((worker) => worker.url().endsWith("/worker.js")),
      inWorker,
    );
    await withWrongFiles(page);
    await withOwnFiles(page);
    await withPastedPairs(page);
  };
  await onCleanPage(await browser, server.url + path, visit, { allowed }).finally(server.close);
}

const staticHost = (headers) => serve({ "/some/folder/": "dist/playground" }, headers);

test("the whole playground works from its own server, with cross-origin isolation", async () => {
  await tour(await startPlayground(), "", { isolated: true, inWorker: true });
});

test("it works in a folder of a static host that sends no headers", async () => {
  await tour(await staticHost(), "/some/folder/index.html", { isolated: false, inWorker: true });
});

test("it works under a policy that allows no worker and no markup from strings", async () => {
  const policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; worker-src 'none'; require-trusted-types-for 'script'";
  const server = await staticHost({ "content-security-policy": policy });
  await tour(server, "/some/folder/index.html", {
    isolated: false,
    inWorker: false,
    allowed: /TrustedScriptURL|worker-src/,
  });
});

test.run();
