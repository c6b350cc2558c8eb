// Each kind of user's way through the playground, in each kind of browser and host.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { changes, loadModel, readPairs } from "../../dist/index.js";
import { assertDrawn, assertReadable, onCleanPage, panel } from "../report/browser.js";
import { dataOf, HOSTILE, HOSTILE_RELATION, plantedFiles } from "../report/support.js";
import { launchChromium, launchFirefox, serve } from "../support/browser.js";
import { startPlayground } from "../support/playground.js";
import {
  activate,
  clusters,
  current,
  download,
  drop,
  enter,
  example,
  FIREFOX_DOWNLOADS,
  field,
  openTab,
  press,
  setK,
  text,
} from "./page.js";

const chromium = launchChromium();
test.after(async () => (await chromium).close());

const sample = (page, name) => activate(page.getByRole("button", { name }));

async function assertShown(page, task, lastPanel) {
  await current(page, task);
  await assertDrawn(page, lastPanel);
  await assertReadable(page);
}

async function answerTo(page, head, tail, relation) {
  await field(page, "Head").fill(head);
  await field(page, "Tail").fill(tail);
  await page.locator(".answers li:first-child").getByText(relation, { exact: true }).waitFor();
}

/** Decides on the first row that has these words. */
async function decide(page, table, words, answer) {
  const row = panel(page, table).locator("tbody tr").filter({ hasText: words }).first();
  if (await page.evaluate(() => navigator.maxTouchPoints)) await row.getByRole("button", { name: answer }).tap();
  else await row.press(answer[0].toLowerCase());
}

async function asGraphEngineer(page) {
  await sample(page, "Check a graph");
  await assertShown(page, "audit", "Spread of suspicion");
  await decide(page, "Triples, worst first", /Peru.*inCountry.*Lima/, "No");
  const atlas = "http://example.org/atlas/";
  await field(page, "Audit")
    .locator("[type=file]")
    .setInputFiles({
      name: "reviewed.tsv",
      mimeType: "text/plain",
      buffer: Buffer.from(
        `head\ttail\trelation\tsuspicion\tdecision\n${atlas}Italy\t${atlas}euro\t${atlas}language\t0.9\tno\n`,
      ),
    });
  await text(page, "0 true, 2 false");
  await press(page, "Dismiss");

  await openTab(page, "Suggest");
  await press(page, "Find missing triples");
  await assertShown(page, "suggest", "Scores by relation");
  await field(page, "Relation").fill("onContinent");
  await enter(page, "Head", "Milan");
  await text(page, "Milan –onContinent→ ?");
  await decide(page, "Suggestions", /Milan.*Europe/, "Yes");
  await text(page, "Your 3 decisions");

  await page.reload();
  await text(page, "Your 3 decisions");
  const graph = await readPairs(new Blob(Object.values(example("atlas.ttl"))));
  const { add, remove } = await changes(graph, await readPairs(await download(page, "Decisions")));
  assert.equal([add.length, remove.length], [1, 2]);
  assert.match(await (await download(page, "Triples to add")).text(), /\n:Milan :onContinent :Europe \.\n$/);
  await page.locator("#suggest summary").click();
  await activate(page.getByRole("row", { name: "Italy" }).getByRole("button", { name: "Undo" }));
  await text(page, "Your 2 decisions");
}

async function asAnalyst(page) {
  await press(page, "More samples…");
  await sample(page, "Start from documents");
  await press(page, "Open the new pairs");
  await text(page, "110 pairs");
  await assertShown(page, "cluster", "Dendrogram");
  await openTab(page, "Label");
  await press(page, "Pick rows to label");
  await assertShown(page, "label", "Rows to label");
  const rows = page.locator(".round li");
  assert.is(await rows.locator("mark").count(), 20);
  for (const [i, sentence] of (await rows.locator(".sentence").allTextContents()).entries()) {
    const relation = / by /.test(sentence) ? "^eats" : /live|nest/.test(sentence) ? "lives in" : "eats";
    if (i) await enter(page, `Relation of pair ${i + 1}`, relation);
  }
  await rows.first().getByRole("button", { name: "none" }).click();
  await press(page, "Score, and pick more");
  await panel(page, "Score so far").getByText("commonest relation").waitFor();
  const next = await rows.locator(".sentence").allTextContents();
  await page.reload();
  const labels = await readPairs(await download(page, "Labels"));
  assert.equal([labels.length, labels.at(-1).relation], [10, "none"]);
  assert.equal([next.length, labels.filter(({ sentence }) => next.includes(sentence))], [10, []]);
}

/** With the user's own files, whose text must stay text. */
async function asResearcher(page) {
  const files = plantedFiles({ each: 15 });
  await openTab(page, "Cluster");
  await drop(page, "body", { "triples.jsonl": files["triples.jsonl"] });
  await press(page, "Open the new pairs");
  await page.locator("#error").getByText("built-in vectors").waitFor();
  await drop(page, "#vectors", { "vectors.txt": files["vectors.txt"] });
  const terms = { name: "terms.tsv", mimeType: "text/plain", buffer: Buffer.from(files["terms.tsv"]) };
  await page.locator("#terms-choose-file").setInputFiles(terms);
  await text(page, "found all 120 terms");
  await setK(page, 3);
  await page.getByRole("slider").press("ArrowRight");
  await clusters(page, 4);
  await enter(page, "Name of cluster 1", HOSTILE);
  await assertShown(page, "cluster", "Dendrogram");
  assert.is(dataOf(await (await download(page, "Report")).text()).cut.names[0], HOSTILE);
}

async function asDeveloper(page) {
  for (const tab of ["Cluster", "Label"]) await page.getByRole("tab", { name: tab }).press("ArrowRight");
  await field(page, "Model").selectOption("logistic regression");
  await press(page, "Train");
  await assertShown(page, "train", "Weight of each dimension");
  await answerTo(page, HOSTILE, "t8x", HOSTILE_RELATION);
  const vectors = new File([plantedFiles({ each: 15 })["vectors.txt"]], "vectors.txt");
  const model = await loadModel(await download(page, "Model"), { vectors });
  assert.is((await model.predict([{ head: "h4x", tail: "t4x" }]))[0].predicted, HOSTILE_RELATION);
}

async function tour(browser, server, path, { isolated, ...options }) {
  const visit = async (page) => {
    assert.is(await page.evaluate(() => crossOriginIsolated), isolated);
    for (const user of [asGraphEngineer, asAnalyst, asResearcher, asDeveloper]) await user(page);
  };
  await onCleanPage(browser, server.url + path, visit, options).finally(server.close);
}

const FOLDER = "/some/folder/index.html";
const staticHost = (headers) => serve({ "/some/folder/": "dist/playground" }, headers);

test("every user gets through in Firefox, from the playground's own server", async () => {
  const firefox = await launchFirefox({ downloadsPath: FIREFOX_DOWNLOADS });
  await tour(firefox, await startPlayground(), "", { isolated: true }).finally(() => firefox.close());
});

test("every user gets through by touch on a phone, from a static host that sends no headers", async () => {
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
  await tour(await chromium, await staticHost(), FOLDER, { isolated: false, ...phone });
});

test("it works under a policy that allows no worker and no markup from strings", async () => {
  const policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; worker-src 'none'; require-trusted-types-for 'script'";
  const server = await staticHost({ "content-security-policy": policy });
  const visit = async (page) => {
    await press(page, "Paste…");
    await field(page, "Pairs, one to a line").fill(
      "wheel, car\npage, book\noak, tree\ntrout, fish\nhot, cold\nup, down",
    );
    await press(page, "Use these pairs");
    await assertShown(page, "cluster", "Dendrogram");
    await press(page, "More samples…");
    await sample(page, "Make a model for a page");
    await assertShown(page, "train", "Weight of each dimension");
    await answerTo(page, "door", "house", "part of");
    assert.equal(page.workers(), []);
  };
  await onCleanPage(await chromium, server.url + FOLDER, visit, { allowed: /TrustedScriptURL|worker-src/ }).finally(
    server.close,
  );
});

test.run();
