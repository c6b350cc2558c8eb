import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scratch } from "./support/cli.js";

test("relvec/predict holds no training code", async () => {
  const settings = {
    bundle: true,
    minify: true,
    splitting: true,
    format: "esm",
    outdir: "out",
    write: false,
    metafile: true,
  };
  const { metafile } = await build({
    ...settings,
    entryPoints: ["src/predict.ts"],
    external: ["@huggingface/transformers", "*/wordnet.js", "*/word-table.js"],
  });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  assert.ok(bundled.includes("src/generated/networkScorer.ts"));
  assert.equal(
    bundled.filter((path) => /\/(train|fit|trainer|logistic|network|cluster|linkage)\.ts$/.test(path)),
    [],
  );
});

test("relvec/predict starts with two files, of under 55 kB gzipped", () => {
  const files = new Set(["predict.js"]);
  let size = 0;
  for (const file of files) {
    const text = readFileSync(`dist/${file}`, "utf8");
    size += gzipSync(text).length;
    for (const [, name] of text.matchAll(/(?:from|import)"\.\/([^"]+)"/g)) files.add(name);
  }
  assert.is(files.size, 2);
  assert.ok(size < 55_000, `${size} bytes`);
});

test("relvec/predict takes the built-in vectors that relvec has loaded, and else reads them itself", () => {
  const files = readdirSync("dist").filter((file) => file.startsWith("predict"));
  const copies = Object.fromEntries(files.map((file) => [file, readFileSync(`dist/${file}`)]));
  const withoutVectors = `${scratch({ ...copies, "package.json": '{ "type": "module" }' })}/predict.js`;
  const load = (entry) => `await (await import("${pathToFileURL(entry)}")).loadVectors("builtin", { pairs: [] })`;
  const tryEach = (...entries) => {
    const script = entries.map((entry) => `try { ${load(entry)}; console.log("yes") } catch { console.log("no") }`);
    return execFileSync(process.execPath, ["--input-type=module", "-e", script.join("")], { encoding: "utf8" });
  };
  assert.is(tryEach(withoutVectors, "dist/index.js", withoutVectors), "no\nyes\nyes\n");
  assert.is(tryEach("dist/predict.js"), "yes\n");
});

test.run();
