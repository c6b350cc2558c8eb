// The longest task on a page's main thread, in the playground and in large reports.
// Usage: node --import tsx bench/page.ts [DATA] [--only cluster,label,train,audit,suggest,reports]
// DATA holds semeval2010/, as for the other benchmarks.
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import type { Page } from "playwright-core";
import { audit, cluster, readPairs, report, train } from "../dist/index.js";
import { ISOLATED, launchChromium, serve } from "../test/support/browser.js";
import { graph } from "./inputs.js";
import { type Cell, markdownTable } from "./table.js";

const { values, positionals } = parseArgs({ options: { only: { type: "string" } }, allowPositionals: true });
const [{ only }, [data]] = [values, positionals];
const browser = await launchChromium();
const rows: Cell[][] = [];

/** A task's time on the clock includes any time that the system gave to other threads; its CPU time does not. */
async function trace(name: string, page: Page, work: () => Promise<unknown>): Promise<void> {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
  await work();
  await settle(page);
  await page.evaluate(() => void performance.mark("page"));
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  const { pid, tid } = traceEvents.find((event) => event.name === "page");
  const tasks = traceEvents.filter((event) => event.name === "RunTask" && event.pid === pid && event.tid === tid);
  const longest = (key: string): number =>
    Math.round(tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000);
  rows.push([name, tasks.length, longest("dur"), longest("tdur")]);
  console.error(rows.at(-1).join("\t"));
}

async function newPage(): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(1_200_000);
  return page;
}

// Playwright's own selectors would run long tasks in the page, so these steps use plain script.
async function settle(page: Page): Promise<void> {
  await page.waitForTimeout(1500);
  const isIdle = (busy: string) => ![...document.querySelectorAll(busy)].some((one) => one.clientWidth);
  await page.waitForFunction(isIdle, ".job, [aria-busy=true], .chart:empty", { polling: 200 });
  const error = await page.evaluate(() => document.getElementById("error-text")?.textContent);
  if (error) throw new Error(error);
}

/** Sets a control's value and fires `event` on it. With no value, clicks it. */
async function use(page: Page, selector: string, value?: string, event = "input"): Promise<void> {
  const act = ([selector, value, event]: string[]) => {
    const control = document.querySelector<HTMLElement>(selector);
    if (value === undefined) control.click();
    else Object.assign(control, { value }).dispatchEvent(new Event(event));
  };
  await page.evaluate(act, [selector, value, event]);
  await settle(page);
}

async function review(page: Page, tab: string): Promise<void> {
  await use(page, `#${tab} button.yes`);
  await use(page, `#${tab} [type=search]`, "a");
}

/** What a user does in each tab once it has run. */
const TABS: Record<string, (page: Page) => Promise<void>> = {
  async cluster(page) {
    for (const k of ["9", "30"]) await use(page, "#k-slider", k);
    await use(page, ".card input", "a name", "change");
    await use(page, "#cluster [type=search]", "a");
  },
  label: (page) => use(page, ".round input", "a relation", "change"),
  train: (page) => use(page, "#head", "a"),
  audit: (page) => review(page, "audit"),
  suggest: (page) => review(page, "suggest"),
};

async function playground(name: string, pairs: string, vectors: string[], headers: object, tabs = ["cluster"]) {
  const server = await serve({ "/": "dist/playground" }, headers);
  const page = await newPage();
  await page.goto(`${server.url}/index.html`);
  await page.setInputFiles("#vectors-choose-file", vectors);
  for (const tab of tabs) {
    await trace(`Playground, ${name}: ${tab}`, page, async () => {
      await use(page, `[aria-controls=${tab}]`);
      if (tab === tabs[0]) await page.setInputFiles("#pairs-choose-file", pairs);
      await settle(page);
      if (tab !== "cluster") await use(page, `#${tab}-run`);
      await TABS[tab](page);
    });
  }
  await page.close();
  server.close();
}

if (data) {
  const [pairs, ...vectors] = ["pairs.tsv", "cbow-in.bin", "cbow-out.bin"].map((name) =>
    join(data, "semeval2010", name),
  );
  await playground("SemEval, isolated", pairs, vectors, ISOLATED);
  await playground("SemEval", pairs, vectors, {});
}

const large = await graph({ pairs: 100_000, tests: 100_000, dimensions: 50, relations: 237 });
const { vectors } = large;
/** Rows with sentences are the heaviest. */
const withSentences = async (path: string) =>
  (await readPairs(path)).map((pair, i) => ({
    ...pair,
    sentence: `It was noted in report ${i} that ${pair.head} has had much to do with ${pair.tail} for some years now.`,
  }));
const pairs = await withSentences(large.pairs);
const file = join(dirname(vectors), "sentences.jsonl");
// A few rows are left to label.
writeFileSync(file, pairs.map((pair, i) => JSON.stringify(i % 100 ? pair : { ...pair, relation: "" })).join("\n"));
const chosen = (names: string[]): string[] => names.filter((name) => only?.split(",").includes(name) ?? true);
await playground("100,000 sentences, 237 relations", file, [vectors], ISOLATED, chosen(Object.keys(TABS)));

const results = {
  cluster: () => cluster(pairs, { vectors }),
  train: async () => train(pairs.slice(0, 20_000), { vectors, test: await withSentences(large.test) }),
  audit: () => audit(pairs, { vectors }),
};
for (const [kind, result] of chosen(["reports"]).length ? Object.entries(results) : []) {
  const path = join(dirname(vectors), `${kind}.html`);
  const html = await report(await result());
  writeFileSync(path, html);
  const page = await newPage();
  await trace(`Report of ${kind}, the same, ${(html.length / 1e6).toFixed(1)} MB`, page, async () => {
    await page.goto(pathToFileURL(path).href);
    await page.waitForFunction(() => document.querySelector(".chart"), undefined, { polling: 200 });
    await use(page, "[type=search]", "a");
  });
  await page.close();
}
await browser.close();
console.log(markdownTable(["Page", "Tasks", "Longest, ms", "Longest, ms of CPU"], rows));
