import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { audit, cluster, compare, evaluate, explain, report, suggest, train } from "../../dist/index.js";
import { launchChromium } from "../support/browser.js";
import { scratch } from "../support/cli.js";
import { taxonomy, triple } from "../support/graphs.js";
import { assertDrawn, onCleanPage, panel, rowsOf } from "./browser.js";
import { HOSTILE, HOSTILE_RELATION, planted } from "./support.js";

const browser = launchChromium();
test.after(async () => (await browser).close());
const { pairs, vectors } = planted({ flipped: 4 });

/** Opens the report from a file with no network, works on it, and then checks it on a narrow screen. */
async function open(result, lastPanel, work = async (_) => {}) {
  const path = join(scratch(), "report.html");
  writeFileSync(path, await report(result, { title: HOSTILE }));
  const visit = async (page) => {
    await assertDrawn(page, lastPanel);
    assert.is(await page.title(), HOSTILE);
    await work(page);
    await page.setViewportSize({ width: 360, height: 700 });
    await page.waitForFunction(() =>
      [...document.querySelectorAll(".chart > svg")].every((svg) => svg.clientWidth < 360),
    );
    await assertDrawn(page, lastPanel);
  };
  await onCleanPage(await browser, pathToFileURL(path).href, visit, { offline: true });
}

test("clusters: the map is searched, hovered and zoomed, and cards, branches and cells lead to their pairs", async () => {
  const result = await cluster(pairs, { vectors, k: [4, 8] });
  await open(result, "Scores by k", async (page) => {
    const map = panel(page, "Map");
    await map.getByRole("searchbox").fill('ONERROR="window.');
    assert.equal(
      (await rowsOf(map)).map(([pair]) => pair),
      [`${HOSTILE} → t0x`],
    );
    await map.locator("tbody tr").focus();
    const ring = await map.locator(".ring").boundingBox();
    await map.getByRole("searchbox").focus();
    assert.not.ok(await map.getByRole("tooltip").isVisible());
    await page.mouse.move(ring.x + ring.width / 2, ring.y + ring.height / 2);
    assert.match(await map.getByRole("tooltip").textContent(), HOSTILE);

    await map.getByRole("searchbox").clear();
    await map.getByRole("button", { name: "By relation" }).click();
    await map.locator(".landmarks").getByText(HOSTILE_RELATION).waitFor();
    const picture = () =>
      map
        .locator("canvas")
        .evaluate((canvas) => new Promise((done) => requestAnimationFrame(() => done(canvas.toDataURL()))));
    const whole = await picture();
    await map.locator("canvas").press("+");
    assert.ok((await picture()) !== whole);
    await map.locator("canvas").press("0");
    assert.ok((await picture()) === whole);

    await page.getByRole("button", { name: "Show cluster 2 on the map" }).press("Enter");
    assert.is(await map.getByRole("status").textContent(), "Cluster 260 of 240 pairs");
    assert.equal(new Set((await rowsOf(map)).map((cells) => cells[1])), new Set(["2"]));
    await page.keyboard.press("Enter");
    assert.is(await map.getByRole("status").textContent(), "240 pairs");

    const branch = page.locator(".branches button").first();
    await branch.click();
    assert.match(await map.getByRole("status").textContent(), `${await branch.locator(".size").textContent()} of 240`);

    const matrix = panel(page, "Clusters against relations");
    await matrix.locator(".cell", { hasText: /^1$/ }).first().click();
    const [[stray], ...others] = await rowsOf(matrix);
    assert.equal([/ → t[0-3]x$/.test(stray), others], [true, []]);
  });
});

test("clusters: pairs with no relations, a single cluster and the fewest pairs", async () => {
  const bare = pairs.map(({ head, tail }) => ({ head, tail }));
  await open(await cluster(bare, { vectors }), "Number of clusters", async (page) => {
    assert.is(await panel(page, "Clusters against relations").count(), 0);
    const colour = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await colour();
    await page.getByRole("button", { name: "Switch between light and dark" }).click();
    const dark = await colour();
    assert.is.not(dark, light);
    await page.emulateMedia({ colorScheme: "dark" });
    await page.reload();
    assert.is(await colour(), dark);
  });
  await open(await cluster(bare.slice(0, 2), { vectors, k: 1 }), "Dendrogram");
  await open(await cluster(Array(3).fill(pairs[0]), { vectors, k: 2 }), "Dendrogram");
});

test("a classifier: a cell shows its pairs, by click or by arrow keys, and rows with no answer have a column", async () => {
  const trained = await train(pairs.slice(4), { vectors });
  await open(trained, "Weight of each dimension", async (page) => {
    for (const name of ["Against the baselines", "Scores by relation", "Learning curve", "Calibration"]) {
      assert.ok(await panel(page, name).isVisible(), name);
    }
    await panel(page, "Learning curve").locator(".chart").hover();
    await page.getByText(/Training loss: \d/).waitFor();
  });
  await open(await train(pairs, { vectors, testShare: 0, model: "logistic" }), "Weight of each dimension");

  const unknown = { head: "no", tail: "vector", relation: "link 3" };
  await open(await evaluate(trained.model, [...pairs, unknown]), "Calibration", async (page) => {
    const matrix = panel(page, "Confusion matrix");
    await matrix.getByTitle(`=1+1 → ${HOSTILE_RELATION}: 1 pair`).click();
    assert.is((await rowsOf(matrix))[0][0], `${HOSTILE} → t0x`);
    await matrix.getByTitle("link 3 → link 3").click();
    for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowRight");
    assert.match(await matrix.getByRole("status").textContent(), "link 3, with no answer");
    assert.equal(await rowsOf(matrix), [["no → vector", "–"]]);
  });
});

test("237 relations: the matrix draws what is in sight and reaches its last row, and the table is searched", async () => {
  const { pairs, vectors } = planted({ relations: 237, each: 10, flipped: 300 });
  const result = await train(pairs, { vectors, model: "logistic" });
  await open(result, "Weight of each dimension", async (page) => {
    const matrix = panel(page, "Confusion matrix");
    assert.ok((await matrix.locator(".matrix-side > div").count()) < 30);
    const worst = result.scores.confusion.find(({ relation, predicted }) => relation !== predicted);
    await matrix
      .locator(".cell.current")
      .and(page.getByTitle(`${worst.relation} → ${worst.predicted}:`))
      .waitFor();
    await matrix.locator(".matrix").focus();
    for (let i = 0; i < 237; i++) await page.keyboard.press("ArrowDown");
    const last = result.scores.relations.findLast(({ support }) => support).relation;
    await matrix.locator(".matrix-side .current").getByText(last, { exact: true }).waitFor();
    await matrix.getByLabel("Go to a row").selectOption("link 120");
    await matrix.locator(".matrix-side .current").getByText("link 120").waitFor();
    const table = panel(page, "Scores by relation");
    await table.getByRole("button", { name: "F1" }).click();
    await table.getByRole("button", { name: "F1" }).click();
    const least = Math.min(...result.scores.relations.map(({ f1 }) => f1));
    assert.is((await rowsOf(table))[0][4], least.toFixed(3));
    await table.getByRole("searchbox").fill("link 236");
    assert.equal(
      (await rowsOf(table)).map(([relation]) => relation),
      ["link 236"],
    );
  });
});

test("explain lists the heaviest dimension first", async () => {
  const result = await explain(pairs, { vectors, relation: HOSTILE_RELATION });
  await open(result, "Scores by relation", async (page) => {
    const [{ side, dimension }] = result.dimensions;
    assert.is((await rowsOf(panel(page, "Heaviest dimensions")))[0][1], `${side} ${dimension}`);
  });
});

test("an audit lists the worst first, a page at a time", async () => {
  const result = await audit(pairs, { vectors });
  await open(result, "Spread of suspicion", async (page) => {
    const triples = panel(page, "Triples, worst first");
    const lines = async () => (await rowsOf(triples)).map((cells) => Number(cells[4]));
    assert.equal((await lines()).slice(0, 4).sort(), [1, 2, 3, 4]);
    await triples.getByRole("button", { name: "Next page" }).click();
    assert.equal(
      await lines(),
      result.rows.slice(20, 40).map(({ line }) => line),
    );
    await triples.getByRole("button", { name: "Another relation" }).click();
    assert.is((await lines()).length, result.reasons["another relation"]);
  });
});

test("a comparison shows each score as a grid, with a gap for a cell that could not be run", async () => {
  const result = await compare(pairs, { vectors, measures: ["add", "diff", "in-out-add"], k: [2, 4] });
  await open(result, "Vectors", async (page) => {
    const grid = panel(page, "Grid");
    await grid.getByRole("button", { name: "V-measure" }).click();
    const scores = (measure) =>
      result.rows.filter((row) => row.measure === measure).map((row) => row.vMeasure.toFixed(3));
    assert.equal(await rowsOf(grid), [
      ["add", ...scores("add")],
      ["diff", ...scores("diff")],
      ["in-out-add", "–", "–"],
    ]);
  });
  await open(await compare(pairs, { vectors: [vectors, vectors], models: ["logistic"] }), "Vectors");
});

test("suggestions: the rows are searched, and hostile terms stay text in the evidence", async () => {
  const rename = (term) => (term === "oak" ? HOSTILE : term);
  const graph = taxonomy().map(({ head, tail }) => triple(rename(head), HOSTILE_RELATION, rename(tail)));
  await open(await suggest(graph, { new: ["white oak"], vectors: "none" }), "Scores by relation", async (page) => {
    const rows = panel(page, "Suggestions");
    await rows.getByRole("searchbox").fill('ONERROR="window.');
    const [[pair, , evidence]] = await rowsOf(rows);
    assert.is(pair, `white oak –${HOSTILE_RELATION}→ ${HOSTILE}`);
    assert.match(evidence, HOSTILE_RELATION);
  });
});

test.run();
