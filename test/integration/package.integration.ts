import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { serve } from "../support/browser.js";
import { scratch } from "../support/cli.js";
import { ENV, EXAMPLES, project, ROOT, run, tarball, tool, visit, visitFile } from "./support.js";

const CSV = JSON.stringify(readFileSync(join(EXAMPLES, "pairs.csv"), "utf8").replace("wheel", '"wheel"'));
/** Uses both entries, the built-in vectors, and readers that are loaded late. */
const APP = `
import { cluster, loadVectors, readPairs, train } from "relvec";
import { loadModel } from "relvec/predict";

async function main() {
  const pairs = await readPairs(new Blob([${CSV}]));
  const turtle = await readPairs(new Blob(["@prefix x: <urn:x:> . x:a x:b x:c ."]));
  const { rows } = await cluster(pairs, { k: 3 });
  const { model } = await train(pairs, { model: "logistic" });
  const maple = [{ head: "maple", tail: "tree" }];
  const vectors = await loadVectors("builtin", { pairs: [...pairs, ...maple] });
  const [answer] = await (await loadModel(model.toBytes(), globalThis.given ? { vectors } : {})).predict(maple);
  const text = [turtle[0].tail, rows.map((row) => row.cluster).join(""), answer.predicted, answer.probability].join();
  if (globalThis.document) document.body.appendChild(document.createElement("output")).textContent = text;
  else console.log(text);
}
main();
`;
const TYPED = `
import { cluster, loadVectors, type Pair, readPairs, RelvecError, train } from "relvec";
import { loadModel } from "relvec/predict";

const pairs: Pair[] = await readPairs(new Blob([]));
const vectors = await loadVectors("glove.txt", { pairs });
export const wheel: Float32Array | undefined = vectors.get("wheel");
export const size: number = (await cluster(pairs, { vectors, k: 9 })).clusters[0].size;
const model = await loadModel((await train(pairs, { vectors })).model.toBytes(), { vectors });
export const id: number = (await model.predict([{ head: "a", tail: "b", id: 1 }]))[0].id;
export const error: Error = new RelvecError("");
// @ts-expect-error
await cluster(pairs, { measure: "none" });
`;
const page = (script) => `<!doctype html><body><script type="module" src="${script}"></script>`;
const shown = (tab) => tab.textContent("output");
const devTool = (name) => join(ROOT, "node_modules/.bin", name);

let [folder, expected] = [scratch(), "nothing yet"];

test("the tarball installs, and Node runs a program that uses it", async () => {
  folder = await project({
    "app.js": APP,
    "typed.ts": TYPED,
    "index.html": page("./app.js"),
  });
  expected = (await run(folder, "node", "app.js")).trim();
  assert.match(expected, /^urn:x:c,[123]{60},kind of,0\.\d+$/);
});

test("publint and attw find nothing", async () => {
  assert.match(await run(folder, tool("publint"), "--strict", await tarball()), "All good");
  await run(folder, tool("attw"), await tarball(), "--profile", "esm-only", "--no-definitely-typed");
});

test("a strict TypeScript project compiles, with no types but relvec's", async () => {
  for (const module of ["nodenext", "preserve"]) {
    await run(folder, devTool("tsc"), "--strict", "--noEmit", "--target", "es2022", "--module", module, "typed.ts");
  }
});

test("a project with Node's types and no DOM compiles too", async () => {
  const node = ["--lib", "es2022", "--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
  await run(folder, devTool("tsc"), "--strict", "--noEmit", "--module", "nodenext", ...node, "typed.ts");
});

test("Deno runs it", async () => {
  assert.is((await run(folder, tool("deno"), "run", "--allow-read", "app.js")).trim(), expected);
});

test("Vite's development server runs it", async () => {
  const vite = spawn(tool("vite"), ["--host", "127.0.0.1"], {
    cwd: folder,
    env: ENV,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exit = once(vite, "exit");
  try {
    let output = "";
    const url = await new Promise((resolve, reject) => {
      vite.stdout.on("data", (text) => {
        output += text;
        const found = /http:\/\/127\.0\.0\.1:\d+\//.exec(output);
        if (found) resolve(found[0]);
      });
      exit.then(() => reject(new Error(output)));
    });
    assert.is(await visit(url, shown), expected);
  } finally {
    vite.kill();
    await exit;
  }
});

test("Vite's build runs it", async () => {
  await run(folder, tool("vite"), "build");
  assert.is(await visitFile(join(folder, "dist"), "index.html", shown), expected);
});

test("webpack's build runs it", async () => {
  await run(folder, tool("webpack"), "./app.js", "--mode", "production", "-o", "webpack");
  writeFileSync(join(folder, "webpack/index.html"), page("main.js"));
  assert.is(await visitFile(join(folder, "webpack"), "index.html", shown), expected);
});

test("esbuild's bundle runs it", async () => {
  await run(folder, devTool("esbuild"), "app.js", "--bundle", "--outdir=esbuild");
  // esbuild copies no files, so relvec/predict must be given its vectors.
  writeFileSync(join(folder, "esbuild/index.html"), `<script>given = true</script>${page("app.js")}`);
  assert.is(await visitFile(join(folder, "esbuild"), "index.html", shown), expected);
});

test("a page runs it from another origin", async () => {
  const { url, close } = await serve({ "/": folder }, { "access-control-allow-origin": "*" });
  const dist = `${url}/node_modules/relvec/dist`;
  const imports = { relvec: `${dist}/index.js`, "relvec/predict": `${dist}/predict.js` };
  const site = scratch({
    "index.html": `<script type="importmap">${JSON.stringify({ imports })}</script>${page(`${url}/app.js`)}`,
  });
  assert.is(await visitFile(site, "index.html", shown).finally(close), expected);
});

test.run();
