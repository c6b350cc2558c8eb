// The views on names as long as real ones, on a phone and on a desk.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { audit, cluster, compare, evaluate, explain, report, suggest, train } from "../../dist/index.js";
import { launchChromium, launchFirefox } from "../support/browser.js";
import { relvec, scratch } from "../support/cli.js";
import { citizens, keyOf, triple, withhold } from "../support/graphs.js";
import { assertDrawn, assertReadable, onCleanPage, panel, rowsOf } from "./browser.js";
import { DEFINITION, longNames } from "./support.js";

const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };
const chromium = launchChromium();
test.after(async () => (await chromium).close());

const { pairs, relations, labels, options } = longNames({ each: 30, flipped: 4 });
const bare = pairs.map(({ sentence, ...pair }) => pair);
const stray = { head: "no vector", tail: "none either" };
const [graph] = withhold(citizens(120), 0.1);
const places = new Map([
  ["born_in", relations[0]],
  ["citizen_of", relations[1]],
  ...graph.map(({ head }) => [head, `Honorary Keeper of the Northern Lighthouses ${head}`] as const),
]);
const model = train(bare, { ...options, model: "logistic" });

/** Each kind of result, with the last panel of its report. */
const RESULTS = {
  cluster: [cluster([...pairs, stray], { ...options, k: [4, 8] }), "Scores by k"],
  train: [model, "Weight of each dimension"],
  evaluate: [model.then(({ model }) => evaluate(model, pairs, { ...options, relation: relations[0] })), "Calibration"],
  explain: [explain(bare, { ...options, relation: relations[0] }), "Scores by relation"],
  audit: [audit([...pairs, stray], { ...options, features: ["concat"] }), "Spread of suspicion"],
  suggest: [suggest(graph, { terms: places, vectors: "none", relation: "citizen_of" }), "Scores by relation"],
  compare: [compare(bare, { ...options, measures: ["add", "diff"], k: [2, 3, 4, 5, 6] }), "Vectors"],
};

async function open(kind, work, { browser = chromium, naming = {}, change = (result) => result, ...device } = {}) {
  const [own, lastPanel] = RESULTS[kind];
  const pending = own.then(change);
  const path = join(scratch(), "report.html");
  writeFileSync(path, await report(await pending, { labels: kind === "explain" ? labels : undefined, ...naming }));
  const visit = async (page) => {
    await assertDrawn(page, lastPanel);
    await work(page, await pending);
  };
  await onCleanPage(await browser, pathToFileURL(path).href, visit, device);
}

/** Waits until the views have been fitted to a new width. */
async function resize(page, width) {
  await page.setViewportSize({ width, height: 800 });
  await page.waitForFunction(
    () =>
      [...document.querySelectorAll(".chart > svg")].every(
        (svg) => Math.abs(svg.clientWidth - svg.parentNode.clientWidth) < 2,
      ) &&
      [...document.querySelectorAll(".table")].every((table) => table.firstChild.offsetWidth <= table.clientWidth + 1),
  );
}

/** The titles of the columns whose values the first row shows. */
const shownColumns = (scope) =>
  scope
    .locator("tbody tr")
    .first()
    .locator("td")
    .filter({ visible: true })
    .evaluateAll((cells) => cells.map((cell) => cell.dataset.title));

async function assertFits(page, kind) {
  const columns = async () => Promise.all((await page.locator(".table").all()).map(shownColumns));
  await assertReadable(page);
  const wide = await columns();
  await resize(page, 390);
  await assertDrawn(page, RESULTS[kind][1]);
  await assertReadable(page);
  assert.equal(await columns(), wide);
  assert.not.match(await page.locator("main").innerText(), /\/m\/0/);
}

for (const kind of Object.keys(RESULTS)) {
  test(`${kind}: no text is clipped without a way to read it, and no column is lost, at 1,280 and 390 px`, () =>
    open(kind, (page) => assertFits(page, kind)));
}

test("the test of clipping fails on a text that is cut", () =>
  open("compare", async (page) => {
    const cut = { display: "block", width: "8px", overflow: "hidden", whiteSpace: "nowrap" };
    await page
      .getByText("diff")
      .first()
      .evaluate(({ style }, cut) => void Object.assign(style, cut), cut);
    assert.equal(await assertReadable(page).catch(({ actual, details }) => /diff/.test(details ?? actual)), true);
  }));

test("on a phone, a tap shows the whole of a matrix's label, and the matrix opens on the commonest mistake", () =>
  open(
    "train",
    async (page, { scores }) => {
      const matrix = panel(page, "Confusion matrix");
      const { relation, predicted } = scores.confusion.find((cell) => cell.relation !== cell.predicted);
      assert.is(await matrix.locator(".caption h3").textContent(), `${relation} taken for ${predicted}`);
      assert.ok((await assertReadable(page)) > 0);
      assert.equal(await matrix.locator(".matrix-top b").allTextContents(), ["1", "2", "3", "4"]);
      assert.is(new Set(await matrix.locator(".matrix-side .clamped").allTextContents()).size, 4);
      for (const side of [".matrix-top", ".matrix-side"]) {
        await matrix.locator(side).getByTitle(relations[2], { exact: true }).tap();
        assert.is(await page.getByRole("tooltip").textContent(), relations[2]);
        await page.keyboard.press("Escape");
        await page.getByRole("tooltip").waitFor({ state: "detached" });
      }
    },
    PHONE,
  ));

test("on a phone, sorted scores keep their relations' names", () =>
  open(
    "train",
    async (page, { scores }) => {
      const table = panel(page, "Scores by relation");
      await table.getByRole("button", { name: "Lookup of both" }).tap();
      await table.getByRole("button", { name: "Recall" }).tap();
      const best = scores.relations.toSorted((a, b) => b.recall - a.recall)[0];
      const { x, width } = await table.locator("tbody td").first().boundingBox();
      const [[name, , , recall]] = await rowsOf(table);
      assert.equal([name, recall, x > 0 && x + width < 390], [best.relation, best.recall.toFixed(3), true]);
    },
    PHONE,
  ));

test("an evaluation of one relation gives the AUC and the kind of model, and its pairs have their sentences", () =>
  open("evaluate", async (page, { scores }) => {
    assert.match(await page.locator(".figures").textContent(), `AUC${scores.auc.toFixed(3)}`);
    assert.match(await page.locator(".facts").textContent(), `logistic regression${relations[0]} against the rest`);
    assert.is(await panel(page, "Confusion matrix").locator("mark.tail").first().textContent(), "the prize");
  }));

test("a search finds a pair by its terms, its ids or its cluster, and says why one was left out", () =>
  open(
    "cluster",
    async (page, { clusters }) => {
      const map = panel(page, "Map");
      const search = async (query) => {
        await map.getByRole("searchbox").fill(query);
        return [await map.getByRole("status").textContent(), await map.locator("tbody .pair").first().textContent()];
      };
      const [head, tail] = ["/m/0h1", "/m/0t1"].map((id) => labels.get(id));
      const queries = [`${head} → ${tail}`, `${head}->${tail}`, `${head}, ${tail}`, "/m/0h1", "/m/0h1, /m/0t1"];
      for (const query of queries) assert.is((await search(query))[1], `${head} → ${tail}`, query);
      assert.equal(await map.locator("tbody mark").allTextContents(), ["the prize", "body 1"]);
      for (const query of ["donations", "cluster 2", clusters[1].name]) {
        assert.is((await search(query))[0], `${clusters[1].size} of 120 pairs`);
      }
      await map.getByRole("searchbox").fill("/m/0t1 → /m/0h1");
      assert.equal(await rowsOf(map), [["Nothing matches."]]);
      await map.getByRole("searchbox").fill("no vector → none either");
      await map.getByText("no vector → none either was left out: there is no vector for its terms.").waitFor();

      await search("shallow water");
      await map.locator("tbody").getByTitle(DEFINITION).click();
      assert.is(await page.locator(".whole").textContent(), DEFINITION);
    },
    { naming: { names: ["", "Gifts and donations"] } },
  ));

test("a zoomed map moves to what is chosen, colours by relation have a legend, and a branch keeps its number", () =>
  open("cluster", async (page) => {
    const map = panel(page, "Map");
    const isRinged = async () => {
      await map.locator("tbody tr").last().focus();
      return map.locator(".ring").isVisible();
    };
    for (const cluster of [1, 2, 3, 4]) {
      for (let i = 0; i < 5; i++) await map.locator("canvas").press("+");
      await page.getByRole("button", { name: `Show cluster ${cluster} on the map` }).click();
      assert.ok(await isRinged(), `cluster ${cluster}`);
    }
    await map.locator(".chip").click();
    for (const id of ["/m/0h5", "/m/0h6"]) {
      await map.getByRole("searchbox").fill(id);
      assert.ok(await isRinged(), id);
    }
    assert.is(await map.locator(".zoomed").count(), 1);

    await map.getByRole("button", { name: "By relation" }).click();
    const colours = (scope) =>
      scope.locator(".swatch").evaluateAll((all) => all.map((one) => [one.textContent, one.style.cssText]));
    const legend = new Map(await colours(map.locator(".legend")));
    assert.equal([...legend.keys()].sort(), relations.toSorted());
    assert.equal(await colours(map.locator("tbody")), [[relations[2], legend.get(relations[2])]]);

    const branch = page.locator(".branches button").last();
    await branch.click();
    const number = await branch.locator(".number").textContent();
    assert.is(await map.locator(".chip").textContent(), `A branch of cluster ${number}`);
  }));

async function savedDecisions(page) {
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download the decisions" }).click();
  return readFileSync(await (await saving).path(), "utf8");
}

const isGuarded = (page) => page.evaluate(() => Boolean(window.onbeforeunload));

async function reviewByKey(page, { rows }) {
  const table = panel(page, "Triples, worst first");
  const [[, suspicion, reason, evidence]] = await rowsOf(table);
  assert.equal([suspicion, reason], [rows[0].suspicion.toFixed(3), rows[0].reason]);
  assert.is(evidence, `${rows[0].evidence}Likelier relation: ${rows[0].predicted}`);
  await table.locator("tbody tr").first().focus();
  for (const key of ["n", "Y", "n", "ArrowUp", "u", ...Array(17).fill("ArrowDown"), "y"])
    await page.keyboard.press(key);
  for (let i = 0; i < 3; i++) await page.keyboard.down("n");
  await table.getByText("2 true, 2 false").waitFor();
  assert.ok(await isGuarded(page));
  const decided = [0, 1, 19, 20].map(
    (row, i) => `${keyOf(rows[row]).replaceAll(" ", ",")},${["no", "yes", "yes", "no"][i]}\n`,
  );
  const file = await savedDecisions(page);
  assert.is(file, `head,relation,tail,decision\n${decided.join("")}`);
  assert.not.ok(await isGuarded(page));

  const folder = scratch({ "decisions.csv": file, "graph.json": JSON.stringify(bare) });
  const { stdout, stderr } = relvec(
    folder,
    "audit graph.json --reviewed decisions.csv --remove no.tsv --json".split(" "),
  );
  assert.is(JSON.parse(stdout || "{}").remove, 2, stderr);
  await table.getByRole("searchbox").fill("no vector");
  await table.getByText("was left out: it has no relation").waitFor();
}

test("an audit is reviewed by key, from page to page, and the CLI reads the decisions", () =>
  open("audit", reviewByKey));

test("a likelier tail is in sight on a phone, and one decision holds for both halves of an edge", () => {
  const change = ({ rows: [first], ...result }) => ({
    ...result,
    inverses: [[first.relation, "owns"]],
    rows: [
      { ...first, better: "/m/0t9" },
      { ...first, ...triple(first.tail, "owns", first.head) },
    ],
  });
  const decide = async (page) => {
    await page.getByText(`Likelier tail: ${labels.get("/m/0t9")}`).waitFor();
    await assertReadable(page);
    await page.getByRole("button", { name: "Yes" }).first().tap();
    await page.getByRole("button", { name: "No", exact: true }).last().tap();
    assert.equal(await page.locator(".decision [aria-pressed=true]").allTextContents(), ["No", "No"]);
    await page.getByText("0 true, 1 false").waitFor();
  };
  return open("audit", decide, { ...PHONE, change, naming: { labels } });
});

async function reviewByTap(page, { rows }) {
  const table = panel(page, "Suggestions");
  const drawing = table.getByRole("img").first();
  const nodes = await drawing.locator(".node").allTextContents();
  assert.equal(
    [nodes[0], nodes.at(-1)],
    [`${rows[0].head_label} (${rows[0].head})`, rows[0].tail_label ?? rows[0].tail],
  );
  assert.ok((await drawing.locator(".route").count()) > 1);
  await table.getByRole("button", { name: "Paths" }).nth(1).tap();
  assert.is(await table.getByRole("img").count(), 2);
  await assertReadable(page);

  for (const [name, row] of [
    ["Yes", 0],
    ["No", 1],
    ["No", 2],
    ["No", 1],
  ]) {
    await table.getByRole("button", { name, exact: true }).nth(row).tap();
  }
  assert.equal(await table.getByRole("button", { pressed: true }).allTextContents(), ["Yes", "No"]);
  const lines = (await savedDecisions(page)).trim().replaceAll(",", " ").split("\n");
  assert.equal(lines.slice(1), ["P1 knows P2 no", `${keyOf(rows[0])} yes`, `${keyOf(rows[2])} no`]);
}

const EARLIER = {
  naming: { reviewed: [{ ...triple("P1", "knows", "P2"), Decision: "N" }, triple("P1", "knows", "P3")] },
};

test("suggestions are drawn and reviewed by tap, and the download keeps the earlier decisions", () =>
  open("suggest", reviewByTap, { ...PHONE, ...EARLIER }));

test("in Firefox the views fit too, and are searched and reviewed", async () => {
  const browser = launchFirefox();
  const work = {
    async cluster(page) {
      await page.getByLabel("Search pairs").fill("/m/0h0");
      await panel(page, "Map").locator("tbody").getByTitle(DEFINITION).click();
      assert.is(await page.locator(".whole").textContent(), DEFINITION);
    },
    async suggest(page) {
      await page.locator("tbody tr").first().focus();
      for (const key of ["y", "n", "Enter"]) await page.keyboard.press(key);
      assert.equal(await page.locator(".decision [aria-pressed=true]").allTextContents(), ["Yes", "No"]);
      assert.is(await page.locator(".paths").count(), 2);
    },
  };
  try {
    for (const [kind, use] of Object.entries(work)) {
      await open(kind, (page) => use(page).then(() => assertFits(page, kind)), { browser });
    }
  } finally {
    await (await browser).close();
  }
});

test.run();
