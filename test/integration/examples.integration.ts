import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scratch } from "../support/cli.js";
import { deadLinks } from "../support/links.js";
import { runPage } from "../support/transcript.js";
import { ENV, project, ROOT, run, tool, visitFile } from "./support.js";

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

// These run with the real package and the real npx. The pages below use the files that the guide makes.
for (const page of ["README.md", "docs/guides/web.md"]) {
  test(`the commands of ${page} print what it shows`, async () => {
    folder = await project();
    runPage(join(ROOT, page), folder, { ...ENV, PATH: tool("") + delimiter + ENV.PATH });
  });
}

test("the installed manual has no dead links", () => {
  assert.equal(deadLinks(join(folder, "node_modules/relvec")), []);
});

test("the page with one script tag clusters pairs", async () => {
  const read = (page) => page.waitForSelector("li").then(() => page.locator("li").allTextContents());
  await assertClusters(await visitFile(folder, "cluster.html", read));
});

/** The page in `site` must answer as the CLI does, on so many scripts and bytes. */
async function assertLabels(site, how) {
  const [, [, , predicted, probability]] = rowsOf(await relvec("predict", "relations.model", "new.csv"));
  for (const file of ["relations.model", "vectors.bin"]) copyFileSync(join(folder, file), join(site, file));
  await visitFile(site, "label.html", async (page, scripts) => {
    await page.click("button");
    assert.is(await page.textContent("output:not(:empty)"), `${predicted} (${Math.round(100 * probability)}%)`);
    const size = scripts.reduce((sum, path) => sum + gzipSync(readFileSync(join(site, path))).length, 0);
    const loaded = `${how}, the labelling page loads ${size} bytes of gzipped script in ${scripts.length} files.`;
    console.log(loaded);
    assert.ok(size > 10_000 && size < 55_000 && scripts.length <= 2, loaded);
  });
}

const labelPage = () => readFileSync(join(folder, "label.html"), "utf8");

test("without its files the labelling page says so, and both pages suit a phone and the dark", async () => {
  const read = (page) => page.textContent("output:not(:empty)");
  assert.match(await visitFile(await project(), "label.html", read), /relations\.model.*Make this page's two files/);
  for (const name of ["label.html", "cluster.html"]) {
    assert.match(readFileSync(join(folder, name), "utf8"), /"width=device-width.*content="light dark"/s);
  }
});

test("the labelling page needs only dist/predict*.js, and loads under 55 kB of them", async () => {
  const guide = readFileSync(join(ROOT, "docs/guides/web.md"), "utf8");
  assert.equal(labelPage().match(/npx relvec .+/g), guide.match(/npx relvec .+/g));
  const site = scratch({ "label.html": labelPage().replace("node_modules/relvec/dist/", "") });
  const dist = join(folder, "node_modules/relvec/dist");
  for (const file of readdirSync(dist))
    if (file.startsWith("predict")) copyFileSync(join(dist, file), join(site, file));
  await assertLabels(site, "With no bundler");
});

test("it loads no more once Vite has built it", async () => {
  writeFileSync(
    join(folder, "vite.config.js"),
    'export default { build: { rollupOptions: { input: "label.html" } } };',
  );
  await run(folder, tool("vite"), "build", "--outDir", "vite");
  await assertLabels(join(folder, "vite"), "Built by Vite");
});

test("it loads no more once esbuild has split it", async () => {
  const [start, script] = labelPage().split(/<script type="module">|<\/script>/);
  writeFileSync(join(folder, "label.js"), script);
  const site = scratch({ "label.html": `${start}<script type="module" src="label.js"></script>` });
  const flags = ["--bundle", "--minify", "--splitting", "--format=esm", `--outdir=${site}`];
  await run(folder, join(ROOT, "node_modules/.bin/esbuild"), "label.js", ...flags);
  await assertLabels(site, "Split by esbuild");
});

test.run();
