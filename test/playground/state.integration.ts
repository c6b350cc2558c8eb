// Nothing on the page goes stale, stops or is lost without the user being told.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { onCleanPage } from "../report/browser.js";
import { plantedFiles } from "../report/support.js";
import { launchChromium } from "../support/browser.js";
import { startPlayground } from "../support/playground.js";
import {
  assertNoFlags,
  clusters,
  control,
  current,
  download,
  drop,
  enter,
  field,
  guardsLeaving,
  hold,
  namesOn,
  openTab,
  press,
  setK,
  text,
} from "./page.js";

const [browser, server] = [launchChromium(), startPlayground()];
test.after(async () => {
  (await server).close();
  await (await browser).close();
});

const { "triples.jsonl": all, "vectors.txt": vectors } = plantedFiles({ each: 12 });
// The first triple has a term that needs a table of names.
const triples = all.replace(/.*\n/, "");

const onPage = async (work) => onCleanPage(await browser, (await server).url, work);

const withClusters = (work) =>
  onPage(async (page) => {
    await drop(page, "#vectors", { "vectors.txt": vectors });
    await drop(page, "#pairs", { "triples.jsonl": triples });
    await clusters(page, 4);
    await work(page);
  });

async function startTraining(page, lesson = "the clusters") {
  await openTab(page, "Train");
  await page.getByLabel("Learn").selectOption(lesson);
  await field(page, "Model").selectOption("logistic regression");
  await press(page, "Train");
}

async function nameAll(page, k, prefix) {
  const names = Array.from({ length: k }, (_, i) => `${prefix}${i}`);
  for (const [i, name] of names.entries()) await enter(page, `Name of cluster ${i + 1}`, name);
  return names;
}

test("a model of the clusters is marked once k, the measure or a name changes, and is current again when they return", () =>
  withClusters(async (page) => {
    const after = async (change) => {
      await openTab(page, "Cluster");
      await change();
      await current(page, "cluster");
      await openTab(page, "Train");
      const offered = [control(page, "Model").isEnabled(), field(page, "Head").isVisible()];
      return [await page.locator("#train-outdated").textContent(), ...(await Promise.all(offered))];
    };
    const marked = (what) => [`Out of date: you changed ${what} since this was made.`, false, false];
    await startTraining(page);
    await current(page, "train");
    assert.equal(await after(() => setK(page, 3)), marked("the number of clusters"));
    assert.equal(await after(() => setK(page, 4)), ["", true, true]);
    assert.equal(await after(() => page.getByLabel("Measure").selectOption("add")), marked("the measure"));
    assert.equal(await after(() => page.getByLabel("Measure").selectOption("default")), ["", true, true]);
    assert.equal(await after(() => enter(page, "Name of cluster 1", "parts")), marked("a cluster's name"));
    await press(page, "Train");
    await current(page, "train");
    assert.match(await (await download(page, "Test rows")).text(), ",parts,parts,");
  }));

test("a table whose header says nothing of pairs gets a choice of columns, and no message names a flag", () =>
  onPage(async (page) => {
    const rows = ["car,wheel", "book,page", "house,roof", "bird,wing", "car,door", "tree,branch"];
    const sheet = (id) => ["ID,Product,Component", ...rows.map((row, i) => `${id}${i + 1},${row}`)].join("\n");
    const roles = () => page.locator("#chooser select").evaluateAll((all) => all.map(({ value }) => value));
    await drop(page, "#pairs", { "parts.csv": sheet("P-0") });
    await text(page, "cannot tell which column");
    await assertNoFlags(page);
    assert.ok(await control(page, "Read it this way").isDisabled());
    await field(page, "Column 3").selectOption("head");
    await field(page, "Column 2").selectOption("tail");
    await press(page, "Read it this way");
    await current(page, "cluster");
    assert.match(await (await download(page, "Rows")).text(), /^head,tail,cluster,fit,ID\nwheel,car,.*,P-01\n/);
    await press(page, "Columns…");
    await text(page, "Columns of parts.csv");
    assert.equal(await roles(), ["", "tail", "head"]);

    await drop(page, "#pairs", { "numbered.csv": sheet("") });
    await text(page, "Columns of numbered.csv");
    assert.equal(await roles(), ["", "head", "tail"]);
    await current(page, "cluster");
    await drop(page, "#pairs", { "ids.csv": "head,tail\nQ1,Q2\nQ3,Q4\nQ5,Q6" });
    await text(page, /names with “Names for terms…”/);
    await assertNoFlags(page);
    const [rdf, owl] = ["http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2002/07/owl#"];
    await drop(page, "#pairs", { "schema.nt": `<http://example.org/cat> <${rdf}type> <${owl}Class> .` });
    await text(page, /leaves no pairs. “Keep the schema”/);
    await assertNoFlags(page);
    await page.getByLabel("Keep the schema").check();
    await press(page, "Read it this way");
    await text(page, "1 pair, 1 relation");
  }));

test("documents wait for their glossary, and a table of names gets its own choice of columns", () =>
  onPage(async (page) => {
    const notes = { "a.txt": "Q is not here. The fox eats voles.", "b.md": "An *owl* eats mice. Bats eat moths." };
    await drop(page, "#pairs", notes);
    await text(page, "a.txt, b.md");
    await drop(page, "body", { "animals.txt": "fox\nvole\nowl\nmouse\nbat\nmoth\n" });
    await text(page, "3 pairs in 3 of 4 sentences, with 6 terms of animals.txt");
    const names = {
      name: "n.csv",
      mimeType: "text/csv",
      buffer: Buffer.from("Nr,Art,Deutsch\n1,fox,Fuchs\n2,owl,Eule\n"),
    };
    await page.locator("#terms-choose-file").setInputFiles(names);
    await text(page, "cannot tell which two columns");
    await page.getByLabel("The first row names the columns").check();
    await field(page, "Column 2").selectOption("term");
    await field(page, "Column 3").selectOption("name");
    await press(page, "Read it this way");
    await text(page, "n.csv: 2 names");
    await page.locator("#cluster-result").getByText("Fuchs").first().waitFor();
  }));

test("other pairs replace names and a model only after a question, and only the model's download lifts the guard", () =>
  withClusters(async (page) => {
    await enter(page, "Name of cluster 1", "parts");
    await startTraining(page);
    await current(page, "train");
    for (const replace of [() => press(page, "Try the sample"), () => drop(page, "#pairs", { "b.csv": "oak,tree" })]) {
      await replace();
      await text(page, /1 name.*The trained model will be lost/);
      await press(page, "Cancel");
    }
    await download(page, "Report");
    assert.ok(await guardsLeaving(page));
    await download(page, "Model");
    assert.not.ok(await guardsLeaving(page));

    await openTab(page, "Cluster");
    await drop(page, "#pairs", { "fewer.jsonl": triples.replace(/.*\n/, "") });
    await press(page, "Open the new pairs");
    await text(page, "46 pairs");
    await clusters(page, 4);
    assert.equal([await namesOn(page), await page.locator("#train.done").count()], [["", "", "", ""], 0]);
    await drop(page, "#pairs", { "renamed.jsonl": triples });
    await text(page, "47 pairs");
    await clusters(page, 4);
    assert.equal(await namesOn(page), ["parts", "", "", ""]);
  }));

test("each k has the names that were given at it, also after a reload and in another tab, until they are forgotten", () =>
  withClusters(async (page) => {
    const atFour = await nameAll(page, 4, "a");
    await setK(page, 7);
    const atSeven = await nameAll(page, 7, "b");
    await setK(page, 4);
    assert.equal(await namesOn(page), atFour);
    await text(page, "This browser keeps your work: 11 names.");
    await page.reload();
    await clusters(page, 4);
    assert.equal(await namesOn(page), atFour);
    await setK(page, 7);
    assert.equal(await namesOn(page), atSeven);

    const other = await page.context().newPage();
    await other.goto(page.url());
    await clusters(other, 7);
    await enter(other, "Name of cluster 1", "from afar");
    await other.close();
    await page.waitForFunction(() => document.querySelector(".card input").value === "from afar");

    await press(page, "Forget it…");
    await press(page, "Forget it");
    await page.waitForFunction(() => document.querySelector(".card input").value === "");
    await page.reload();
    await drop(page, "#vectors", { "vectors.txt": vectors });
    await text(page, "16 dimensions");
    assert.equal(
      [await page.getByText("Drop a file here").count(), await page.locator("#kept").isVisible()],
      [1, false],
    );
  }));

test("a wrong file or Escape in a field leaves training to go on, and whatever stops it says so", () =>
  withClusters(async (page) => {
    let release = await hold(page, "train");
    await startTraining(page, "the file's relations");
    await drop(page, "#pairs", { "ragged.csv": "head,tail\na,b\nc\n" });
    await text(page, /ragged\.csv.*line 3/);
    for (let i = 0; i < 2; i++) await page.getByLabel("Learn").press("Escape");
    await field(page, "Model").selectOption("a neural network");
    await release();
    await text(page, "Out of date: you changed the kind of model");
    await field(page, "Model").selectOption("logistic regression");
    await current(page, "train");

    const stops = {
      "it was cancelled": () => control(page, "Train").press("Escape"),
      "you changed the vectors": async () => {
        await drop(page, "#vectors", { "others.txt": vectors });
        await text(page, "Out of date: you changed the vectors");
      },
    };
    for (const [reason, stop] of Object.entries(stops)) {
      release = await hold(page, "train");
      await press(page, "Train");
      await stop();
      await release();
      await text(page, `Training stopped: ${reason}.`);
    }
  }));

test("input and output vectors that are dropped one after the other pair up, and k stays", () =>
  withClusters(async (page) => {
    await setK(page, 5);
    await drop(page, "#vectors", { "cbow-in.txt": vectors });
    await page.getByLabel("Measure").selectOption("in-out-add");
    await text(page, /needs output vectors.*Choose vectors…/);
    await assertNoFlags(page);
    await drop(page, "#vectors", { "cbow-out.txt": vectors });
    await text(page, "with the output vectors of cbow-out.txt");
    await text(page, "in-out-add on centred vectors");
    await text(page, "terms in cbow-in.txt");
    await clusters(page, 5);
  }));

test("the slider stays where it is moved to during a job", () =>
  withClusters(async (page) => {
    const release = await hold(page, "cluster");
    await page.getByLabel("Measure").selectOption("add");
    for (let i = 0; i < 2; i++) await page.getByRole("slider").press("ArrowRight");
    await release();
    await text(page, "add on centred vectors");
    await clusters(page, 6);
    assert.equal([await page.getByRole("slider").inputValue(), await field(page, "k").inputValue()], ["6", "6"]);
    await press(page, "Auto");
    await text(page, "Without a k from you");
  }));

test("Escape clears an error, and the focus stays", () =>
  onPage(async (page) => {
    await control(page, "Paste…").focus();
    await drop(page, "#vectors", { "notes.txt": "no vectors\nin this file at all\n" });
    await page.locator("#error").getByText("notes.txt").waitFor();
    await page.keyboard.press("Escape");
    assert.equal(
      [await page.locator("#error").isVisible(), await page.locator(":focus").textContent()],
      [false, "Paste…"],
    );
  }));

test("where the browser refuses storage, the page says so and guards against leaving", () =>
  onPage(async (page) => {
    await page.addInitScript("indexedDB.open = () => { throw new DOMException('Refused', 'SecurityError'); }");
    await page.reload();
    await drop(page, "#vectors", { "vectors.txt": vectors });
    await drop(page, "#pairs", { "triples.jsonl": triples });
    await enter(page, "Name of cluster 1", "parts");
    await text(page, "This browser cannot keep your work (1 name)");
    await download(page, "Report");
    assert.ok(await guardsLeaving(page));
  }));

test.run();
