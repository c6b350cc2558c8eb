// The longest task on a page's main thread, in the playground and in large reports.
// Usage: node --import tsx bench/page.ts [DATA]   (DATA holds semeval2010/, as for the other benchmarks)
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { audit, cluster, readPairs, report, train } from "../dist/index.js";
import { ISOLATED, launchChromium, serve } from "../test/support/browser.js";
import { graph } from "./inputs.js";
import { type Cell, markdownTable } from "./table.js";

const [data] = process.argv.slice(2);
const browser = await launchChromium();
const rows: Cell[][] = [];

/** A task's time on the clock includes any time that the system gave to other threads; its CPU time does not. */
async function trace(name: string, url: string, work: (page: Page) => Promise<void>): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(600_000);
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
  await page.goto(url);
  await work(page);
  await page.evaluate(() => void performance.mark("page"));
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  await page.close();
  const { pid, tid } = traceEvents.find((event) => event.name === "page");
  const tasks = traceEvents.filter((event) => event.name === "RunTask" && event.pid === pid && event.tid === tid);
  const longest = (key: string): number =>
    Math.round(tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000);
  rows.push([name, tasks.length, longest("dur"), longest("tdur")]);
}

// Playwright's own selectors would run long tasks in the page, so these steps use plain script.
const until = (page: Page, selector: string) =>
  page.waitForFunction((s) => document.querySelector(s), selector, { polling: 200 });

async function settle(page: Page): Promise<void> {
  await page.waitForTimeout(1500);
  await until(page, "main:not(:has(#job:not([hidden]), [aria-busy=true], .chart:empty)) .chart");
}

async function enter(page: Page, selector: string, value: string): Promise<void> {
  const type = ([selector, value]: string[]) =>
    Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event("input"));
  await page.evaluate(type, [selector, value]);
  await settle(page);
}

async function playground(name: string, pairs: string, vectors: string[], headers: object): Promise<void> {
  const server = await serve({ "/": "dist/playground" }, headers);
  await trace(name, `${server.url}/index.html`, async (page) => {
    await page.setInputFiles("#vectors-file", vectors);
    await until(page, "#builtin:not([hidden])");
    await page.setInputFiles("#pairs-file", pairs);
    await settle(page);
    for (const k of ["9", "30"]) await enter(page, "#k-slider", k);
    await enter(page, "[type=search]", "a");
  });
  server.close();
}

if (data) {
  const [pairs, ...vectors] = ["pairs.tsv", "cbow-in.bin", "cbow-out.bin"].map((name) =>
    join(data, "semeval2010", name),
  );
  await playground("Playground, SemEval, isolated", pairs, vectors, ISOLATED);
  await playground("Playground, SemEval", pairs, vectors, {});
}

const large = await graph({ pairs: 100_000, tests: 100_000, dimensions: 50, relations: 237 });
const { vectors } = large;
await playground("Playground, 100,000 pairs, 237 relations", large.pairs, [vectors], ISOLATED);
const pairs = await readPairs(large.pairs);
const results = {
  cluster: () => cluster(pairs, { vectors }),
  train: async () => train(pairs.slice(0, 20_000), { vectors, test: await readPairs(large.test) }),
  audit: () => audit(pairs, { vectors }),
};
for (const [kind, result] of Object.entries(results)) {
  const path = join(dirname(vectors), `${kind}.html`);
  const html = await report(await result());
  writeFileSync(path, html);
  await trace(
    `Report of ${kind}, the same, ${(html.length / 1e6).toFixed(1)} MB`,
    pathToFileURL(path).href,
    async (page) => {
      await settle(page);
      await enter(page, "[type=search]", "a");
    },
  );
}
await browser.close();
console.log(markdownTable(["Page", "Tasks", "Longest, ms", "Longest, ms of CPU"], rows));
