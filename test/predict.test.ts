import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";

test("relvec/predict holds no training code, and is under 60 kB gzipped apart from its data", async () => {
  const settings = {
    bundle: true,
    minify: true,
    splitting: true,
    format: "esm",
    outdir: "out",
    write: false,
    metafile: true,
  };
  const { outputFiles, metafile } = await build({
    ...settings,
    entryPoints: ["src/predict.ts"],
    external: ["@huggingface/transformers", "*/wordnet.js"],
  });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  assert.ok(bundled.includes("src/generated/networkScorer.ts"));
  assert.equal(
    bundled.filter((path) => /\/(train|fit|trainer|logistic|network|cluster|linkage)\.ts$/.test(path)),
    [],
  );
  const size = gzipSync(Buffer.concat(outputFiles.map(({ contents }) => contents))).length;
  assert.ok(size < 60_000, `${size} bytes`);
});

test.run();
