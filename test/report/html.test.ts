import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cluster, report, train } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { dataOf, HOSTILE, HOSTILE_RELATION, planted } from "./support.js";

const { pairs, vectors } = planted();
const clusters = (options = {}) =>
  cluster(
    pairs.map((pair) => ({ ...pair, secret: "not for the page" })),
    { vectors, k: 4, ...options },
  );

test("hostile terms, relations, names and titles add no element to the page, and come back unchanged", async () => {
  const html = await report(await clusters(), { title: HOSTILE_RELATION + HOSTILE, names: [HOSTILE] });
  const { document } = parseHTML(html);
  assert.equal(
    ["script", "img", "svg"].map((tag) => document.querySelectorAll(tag).length),
    [2, 0, 0],
  );
  assert.is(document.querySelector("h1").textContent, HOSTILE_RELATION + HOSTILE);
  // After this, a browser would not end a script at its closing tag.
  assert.not.match(html, "<!--");
  const data = dataOf(html);
  assert.ok(data.pairs.terms.includes(HOSTILE) && data.pairs.relations.includes(HOSTILE_RELATION));
  assert.equal(data.cut.names, [HOSTILE, "", "", ""]);
});

test("the page's policy allows its own script and style, and nothing else", async () => {
  const { document } = parseHTML(await report(await train(pairs, { vectors, model: "logistic" })));
  const hash = (selector) => createHash("sha256").update(document.querySelector(selector).textContent).digest("base64");
  assert.match(
    document.querySelector("meta[http-equiv]").getAttribute("content"),
    `default-src 'none'; script-src 'sha256-${hash("script:not([type])")}'; style-src 'sha256-${hash("style")}';`,
  );
  assert.is(document.querySelectorAll("[src], [href]").length, 0);
});

test("a report is the same on any number of threads, and leaves out the input's other columns", async () => {
  const html = await report(await clusters({ threads: 1 }));
  assert.ok(html === (await report(await clusters({ threads: 3 }))));
  assert.not.match(html, "not for the page");
});

test("a page with a few other characters is written in ASCII, and they come back", async () => {
  const html = await report(await clusters(), { title: "Café 😀", names: ["naïve → 😀"] });
  assert.not.match(html, /[\x80-\uffff]/);
  assert.equal([parseHTML(html).document.title, dataOf(html).cut.names[0]], ["Café 😀", "naïve → 😀"]);
});

test("anything but a whole result is refused", async () => {
  const result = await clusters();
  for (const wrong of [undefined, "text", pairs, result.scores, JSON.parse(JSON.stringify(result))]) {
    await rejects(report(wrong), /needs the whole result of cluster, train/);
  }
});

test("neither entry of the library, nor the CLI, loads the views at its start", async () => {
  const sign = "Confusion matrix";
  assert.match(await report(await clusters()), sign);
  const eager = (url) => {
    const text = readFileSync(url, "utf8");
    const imports = [...text.matchAll(/\b(?:import|from) ?"(\.[^"]+)"/g)];
    return [text, ...imports.flatMap(([, path]) => eager(new URL(path, url)))];
  };
  for (const entry of ["index.js", "predict.js", "cli.js"]) {
    const texts = eager(new URL(`../../dist/${entry}`, import.meta.url));
    assert.not.ok(
      texts.some((text) => text.includes(sign)),
      entry,
    );
  }
});

test.run();
