import { appendFileSync, closeSync, openSync, renameSync, writeSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Run } from "../../src/engine/run.js";
import { embed, loadVectors } from "../../src/index.js";
import { checkCoverage } from "../../src/vectors/lookup/coverage.js";
import { usesNoVectors } from "../../src/vectors/recipe.js";
import { embedTerms, openEmbedder } from "../../src/vectors/terms.js";
import { close, rejects } from "../support/assert.js";
import { scratch } from "../support/cli.js";
import { binaryFile, fastTextFile, npyHeader, pairsOf, rowsOf, table, textFile, withServer } from "./files.js";

const ROWS = table(["wheel", "car", "leaf"], 3);
const numbered = (n) => Array.from({ length: n }, (_, i) => `word${i}x`);
const embedded = (terms, options) => embedTerms(terms, options, new Run());

test("every form of vectors in memory gives the same table", async () => {
  const [words, input] = [0, 1].map((i) => ROWS.map((row) => row[i]));
  const map = new Map(ROWS);
  const forms = [
    map,
    Object.fromEntries(ROWS),
    { words, input },
    { words, input: Float64Array.from(input.flat()) },
    new Blob([textFile(ROWS)]),
    async (texts) => texts.map((text) => map.get(text)),
  ];
  for (const vectors of forms) {
    assert.equal([...(await embedded(["leaf", "wheel"], { vectors })).input], [...input[2], ...input[0]]);
  }
});

test("a function gets each term's text once, in batches", async () => {
  const batches = [];
  const vectors = (texts) => {
    batches.push(texts);
    return texts.map((text) => [text.length]);
  };
  const { input } = await embedded(["Q1", ...numbered(299)], { vectors, terms: { Q1: "universe" } });
  assert.equal(batches.flat(), ["universe", ...numbered(299)]);
  assert.equal([batches.length, input[0], input[299]], [2, 8, 8]);
});

test("sources are joined side by side: any may know a term, or under `paper` all must", async () => {
  const vectors = [{ a: [1, 2], b: [3, 4] }, { a: [5] }];
  assert.equal([...(await embedded(["a", "b"], { vectors })).input], [1, 2, 5, 3, 4, 0]);
  assert.equal([...(await embedded(["a", "b"], { vectors, paper: true })).found], [1, 0]);
});

test("context vectors beside a file are found, and matched by word", async () => {
  const context = table(["leaf", "wheel", "car"], 3, 2);
  const folder = scratch({ "x.bin": binaryFile(ROWS), "x.context.bin": binaryFile(context) });
  const vectors = `${folder}/x.bin`;
  assert.equal([...(await loadVectors(vectors)).getContext("leaf")], context[0][1]);
  assert.equal([...(await embedded(["Cars"], { vectors, context: true })).context], context[2][1]);
  assert.is((await embedded(["car"], { vectors })).context, undefined);
});

test("a recipe finds its vectors and names again, and says when it cannot", async () => {
  const folder = scratch({ "x.bin": binaryFile(ROWS) });
  const first = await embedded(["Q1"], { vectors: `${folder}/x.bin`, terms: { Q1: "car", Q2: "leaf" } });
  const recipe = JSON.parse(JSON.stringify(first.recipe));
  assert.equal([...(await embedded(["Q2"], { recipe })).input], ROWS[2][1]);
  await rejects(embedded(["Q2"], { recipe, vectors: { leaf: [1] } }), /3 dimensions, but .* has 1/);
  renameSync(`${folder}/x.bin`, `${folder}/y.bin`);
  await rejects(embedded(["Q2"], { recipe }), /x\.bin, which is no longer there.*`vectors`/);
});

test("an embedder reads a large file's rows on demand, and notices a change", async () => {
  const rows = table(numbered(1100), 200);
  const wide = table(numbered(1100), 1000);
  for (const [all, write] of [
    [rows, textFile],
    [wide, binaryFile],
  ]) {
    const vectors = `${scratch({ x: write(all) })}/x`;
    const embedder = await openEmbedder({ vectors }, new Run());
    for (const i of [1099, 0, 500]) {
      assert.equal([...(await embedder.embed([`WORD${i}x`], new Run())).input], all[i][1]);
    }
    appendFileSync(vectors, "\n");
    await rejects(embedder.embed(["word1x"], new Run()), /has changed/);
  }
});

test("rows beyond 4 GiB are reached by offset", async () => {
  const [height, dimensions] = [20_000, 60_000];
  const header = npyHeader("<f4", [height, dimensions]);
  const folder = scratch({ "x.npy": header, "x.vocab": numbered(height).join("\n") });
  // The rest of the file is a hole, which takes no room.
  const file = openSync(`${folder}/x.npy`, "r+");
  writeSync(file, Float32Array.of(2.5), 0, 4, header.length + 4 * (height * dimensions - 1));
  closeSync(file);
  const vectors = await loadVectors(`${folder}/x.npy`, { pairs: pairsOf("word19999x") });
  assert.is(vectors.input.at(-1), 2.5);
});

test("a URL is read gzipped or not, and a failed or cut download is an error that hides the token", () => {
  const whole = textFile(ROWS, { header: false });
  const handle = ({ url }, response) => {
    if (url.startsWith("/gone")) return response.writeHead(404).end();
    if (url !== "/cut") return response.end(url === "/gzip" ? gzipSync(whole) : whole);
    response.writeHead(200, { "content-length": 2 * whole.length }).write(whole, () => response.destroy());
  };
  return withServer(handle, async (url) => {
    for (const path of ["/plain", "/gzip"]) assert.equal(rowsOf(await loadVectors(url + path)), ROWS);
    await rejects(loadVectors(`${url}/gone?token=secret`), /\/gone: the server answered 404/);
    await rejects(loadVectors(`${url}/cut`), /download/);
  });
});

test("a fastText model is read by offset from a server that has ranges", async () => {
  const whole = fastTextFile(table(["a", "b"], 100), { ngrams: table(Array(12_000).fill(""), 100) });
  let sent = 0;
  const handle = ({ headers }, response) => {
    const [start, end] = headers.range?.match(/\d+/g).map(Number) ?? [];
    // The rest of the first answer never comes, so only ranges can supply the rows.
    if (!headers.range) {
      response.writeHead(200, { "content-length": whole.length, "accept-ranges": "bytes" });
      return response.write(whole.subarray(0, 1 << 16));
    }
    sent += end + 1 - start;
    response.writeHead(206).end(whole.subarray(start, end + 1));
  };
  await withServer(handle, async (url) => {
    const { vectors } = await embed(pairsOf("b", "z"), { vectors: `${url}/x.bin` });
    close(vectors.get("z"), (await loadVectors(whole)).get("z"), 0);
  });
  assert.ok(sent < whole.length / 4);
});

test("a signal stops a load that would never end", async () => {
  const controller = new AbortController();
  async function* endless() {
    for (let i = 0; ; i++) {
      if (i === 5) controller.abort(new Error("enough"));
      yield Buffer.from("a 1 2\n".repeat(1000));
    }
  }
  assert.is((await loadVectors(endless(), { signal: controller.signal }).catch((error) => error)).message, "enough");
});

test("a signal stops a call whose function never answers", async () => {
  const controller = new AbortController();
  const vectors = () => new Promise(() => controller.abort(new Error("enough")));
  const stopped = await embed(pairsOf("a"), { vectors, signal: controller.signal }).catch((error) => error);
  assert.is(stopped.message, "enough");
});

test("with `none` no term is found, nothing is said of it, and a recipe remembers", async () => {
  const { recipe, found, input, coverage } = await embedded(["a", "b"], { vectors: "none" });
  assert.equal([[...found], [...input], usesNoVectors(recipe)], [[0, 0], [0, 0], true]);
  const run = new Run();
  checkCoverage(coverage, run, { refuse: false });
  assert.equal(run.warnings, []);
  assert.equal([...(await embedded(["car"], { recipe })).found], [0]);
  await rejects(embed(pairsOf("a"), { vectors: "none" }), /needs vectors/);
  await rejects(embedded(["a"], { vectors: ["none", "builtin"] }), /no others/);
});

test("a term's longer text comes before its label, also from a recipe, but not under `paper`", async () => {
  const terms = {
    labels: new Map(Object.entries({ Q1: "car", Q2: "leaf" })),
    texts: new Map([["Q1", "car: a blorp"]]),
  };
  const vectors = [new Map(ROWS), (texts) => texts.map((text) => [text.length])];
  const { input, recipe, coverage } = await embedded(["Q1", "Q2"], { vectors, terms });
  assert.equal([...input], [...ROWS[1][1], 12, ...ROWS[2][1], 4]);
  assert.equal((await embedded(["Q1", "Q2"], { vectors, recipe })).input, input);
  assert.is((await embedded(["Q1"], { vectors, recipe, terms: { Q1: "wheel" } })).input[3], 5);
  assert.is((await embedded(["Q1"], { vectors, terms, paper: true })).input[3], 3);
  const alone = await embedded(["Q1"], { vectors: vectors[0], terms });
  assert.equal([coverage.found, alone.coverage.partial.count], [2, 0]);
});

test.run();
