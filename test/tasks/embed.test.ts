import { readdirSync, readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { embed, formatVectors, loadVectors } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { binaryFile, pairsOf, rowsOf, table, textFile } from "../vectors/files.js";

const WORDS = ["the", "dog", "ice", "cream", "ice_cream", "car", "wheel"];
const ROWS = table(WORDS, 4);
const vectors = new Map(ROWS);
const fileOf = (found, path) => new Blob([...formatVectors(found.vectors, path)]);

test("a written file gives each term the vector that its source gave it", async () => {
  const pairs = pairsOf("ice cream", "ice_cream", "cream\nice", "Cars", "Q1", "dog");
  const terms = { Q1: "dog", dog: "wheel", ice_cream: "ice" };
  const found = await embed(pairs, { vectors, terms });
  for (const path of ["x.bin", "x.txt"]) {
    // A saved model applies its names again, and must not get "dog" for Q1, which now holds "wheel".
    for (const names of [terms, undefined]) {
      const again = await embed(pairs, { vectors: fileOf(found, path), terms: names });
      assert.equal(again.vectors.input, found.vectors.input);
    }
  }
});

test("a text file has a two-number header, and one field for each word, as gensim needs", async () => {
  const text = await fileOf(await embed(pairsOf("dog car", "ice"), { vectors }), "x.txt").text();
  const widths = text
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd().split(" ").length);
  assert.equal(widths, [2, 5, 5]);
});

test("`first` adds the source's first words, for terms typed later", async () => {
  const found = await embed(pairsOf("wheel", "the"), { vectors: binaryFile(ROWS), first: 2 });
  assert.equal(found.vectors.words, ["wheel", "the", "dog"]);
  const later = await embed(pairsOf("Dogs"), { vectors: fileOf(found, "x.bin") });
  assert.equal([...later.vectors.input], ROWS[1][1]);
  await rejects(embed(pairsOf("a"), { vectors: () => [[1]], first: 2 }), /`first` needs word vectors/);
});

const inputs = () => ({
  "pairs.csv": "head,tail\n007,car\nwheel,zavrik\n",
  "names.tsv": "id\tname\n007\tdog\n",
  "all.txt": textFile(ROWS),
  "all.context.txt": textFile(table(WORDS, 4, 2)),
});

test("the command takes names from --terms, and writes context vectors beside the file", async () => {
  const folder = scratch(inputs());
  const args = "embed pairs.csv --vectors all.txt --terms names.tsv -o x.bin --json";
  const { stdout, stderr } = relvec(folder, args.split(" "));
  assert.equal(JSON.parse(stdout).pairs, { read: 2, used: 1 });
  assert.match(stderr, /No vector .*"zavrik"/);
  const written = await loadVectors(`${folder}/x.bin`);
  assert.equal(rowsOf(written), [["007", ROWS[1][1]], ROWS[5], ROWS[6]]);
  assert.equal([...written.getContext("car")], table(WORDS, 4, 2)[5][1]);
});

test("the command replaces no input, and leaves no stale context file in force", () => {
  const folder = scratch({ ...inputs(), "x.bin": "earlier", "x.context.bin": "earlier" });
  const run = (...args) => relvec(folder, ["embed", "pairs.csv", "--vectors", "all.txt", ...args]);
  assertFails(run("-o", "all.context.txt"), /also an input/);
  assertFails(run("-o", "x.bin", "--no-context"), /x\.context\.bin would pass for/);
  assert.is(readFileSync(`${folder}/x.bin`, "utf8"), "earlier");
  assert.is(readdirSync(folder).length, 6);
});

test("a saved model predicts the same in another folder that has only the written file", () => {
  const triples = WORDS.flatMap((_, i) => WORDS.map((tail, j) => `Q${i}\t${i < j ? "before" : "after"}\t${tail}\n`));
  const shared = { "t.tsv": `head\trelation\ttail\n${triples.join("")}` };
  const names = WORDS.map((word, i) => `Q${i}\tthe ${word}s\n`).join("");
  const here = scratch({ ...shared, "names.tsv": names, "all.bin": binaryFile(ROWS) });
  const run = (folder, line) => relvec(folder, line.split(" "));
  run(here, "train t.tsv --vectors all.bin --terms names.tsv --model logistic -o m");
  run(here, "embed t.tsv --vectors all.bin --terms names.tsv -o x.txt");
  const there = scratch({ ...shared, m: readFileSync(`${here}/m`), "x.txt": readFileSync(`${here}/x.txt`) });
  const { stdout, status, stderr } = run(there, "predict m t.tsv --vectors x.txt");
  assert.is(status, 0, stderr);
  assert.is(stdout, run(here, "predict m t.tsv").stdout);
});

test.run();
