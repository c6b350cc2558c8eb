import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { corpusOf } from "../../scripts/builtin/corpus.js";
import { packVectors } from "../../scripts/builtin/pack.js";
import { analogy, loadVectors, Vectors } from "../../src/index.js";
import { loadBuiltin } from "../../src/vectors/sources/builtin/index.js";
import { openPacked } from "../../src/vectors/sources/builtin/packed.js";
import { close, rejects } from "../support/assert.js";
import { relvec, scratch } from "../support/cli.js";
import { randomValues } from "../support/random.js";

const FILE = readFileSync(new URL("../../src/vectors/sources/builtin/wordnet.rvq", import.meta.url));
const open = (bytes) => openPacked((start, end) => bytes.subarray(start, end), "the vectors");

/** A vector of the file, read as its layout is documented. */
function naiveVector(row, side) {
  const [size, dimensions, spellingBytes] = [8, 12, 16].map((at) => FILE.readUInt32LE(at));
  const at = 24 + 8 * dimensions + 8 * size + spellingBytes + (2 * row + side) * (2 + dimensions / 2);
  const step = Buffer.of(0, 0, FILE[at], FILE[at + 1]).readFloatLE();
  const levels = [...FILE.subarray(at + 2, at + 2 + dimensions / 2)].flatMap((byte) => [byte % 16, byte >> 4]);
  return levels.map((level, j) => FILE.readFloatLE(20 + 4 * (side * dimensions + j)) + step * (level - 7.5));
}

test("the file never changes, since saved models depend on it", () => {
  assert.is(
    createHash("sha256").update(FILE).digest("hex"),
    "9c4472b8fc5a92b168b535d4cd2757efb789edc0cb2a0dbda24d4841aa8a8e22",
  );
});

test("words are found, and unpacked as the layout says", async () => {
  const builtin = await loadBuiltin();
  const all = await loadVectors();
  assert.is(new Set(all.words).size, builtin.size);
  for (let row = builtin.size - 1; row >= 0; row -= 499) {
    const word = all.words[row];
    assert.is(builtin.indexOf(word), row);
    for (const source of [builtin, all]) {
      close(source.get(word), naiveVector(row, 0), 1e-5);
      close(source.getContext(word), naiveVector(row, 1), 1e-5);
    }
  }
  for (const word of ["", "~", "wheelx", "é"]) assert.is(builtin.get(word), undefined);
});

test("packing keeps each value to within a step", async () => {
  const words = ["pear", "apple", "fig", "a", "apples"];
  const vectors = new Vectors({ words, input: randomValues(5 * 30, 1), context: randomValues(5 * 30, 2) });
  const unpacked = (await open(packVectors(vectors))).unpack(true);
  assert.equal(unpacked.words, words);
  close(unpacked.input, vectors.input, 0.2);
  close(unpacked.context, vectors.context, 0.2);
  await rejects(open(new Uint8Array(100)), /damaged/);
});

test("the CLI, which reads the file its own way, gets the library's vectors", async () => {
  const folder = scratch({ "pairs.tsv": "head\ttail\nWheels\tcar\nzygote\tthe\n" });
  const { status, stderr } = relvec(folder, ["embed", "pairs.tsv", "-o", "x.bin"]);
  assert.is(status, 0, stderr);
  const written = await loadVectors(join(folder, "x.bin"));
  const needed = await loadVectors("builtin", { pairs: [{ head: "zygote", tail: "the" }] });
  assert.equal(needed.words, ["the", "zygote"]);
  for (const word of needed.words) {
    assert.equal([written.get(word), written.getContext(word)], [needed.get(word), needed.getContext(word)]);
  }
});

test("they know some English", async () => {
  const { answers } = await analogy("France", "French", "Germany");
  assert.ok(answers.some(({ word }) => word === "german"));
});

test("a synset's line has its lemmas on both sides of the definition, and no name that occurs once", () => {
  const synsets = [
    { lemmas: ["vial", "glass_bottle"], gloss: `a small bottle; "Ann's small glass"` },
    { lemmas: ["Zama"], gloss: "a battle" },
  ];
  assert.equal(corpusOf(synsets), ["vial glass bottle a small bottle vial glass bottle small glass", "a"]);
});

test.run();
