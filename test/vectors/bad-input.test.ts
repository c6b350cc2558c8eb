import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { embed, loadVectors } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { scratch } from "../support/cli.js";
import { binaryFile, fastTextFile, inChunks, npyFile, npyHeader, pairsOf, table, wordList } from "./files.js";

const ROWS = table(["a", "b", "c"], 4);
const latin1 = (text) => Buffer.from(text, "latin1");
const edited = (file, from, to) => latin1(file.toString("latin1").replace(from, to));

const BAD = [
  ["an empty file", "", /empty/],
  ["a header alone", "0 300\n", /holds no vectors/],
  ["a zip", "PK\x03\x04\x14\0\0\0", /zip archive.*Unpack/],
  ["a tar", `${"glove.txt".padEnd(257, "\0")}ustar`, /tar archive/],
  ["a bzip2 file", "BZh91AY&SY", /not with gzip/],
  ["a file gzipped twice", gzipSync(gzipSync("a 1 2\n")), /gzipped twice/],
  ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", /Git LFS/],
  ["safetensors", '\x10\0\0\0\0\0\0\0{"a":{}}', /model's weights.*hf:/],
  ["HDF5", "\x89HDF\r\n\x1a\n", /HDF5/],
  ["UTF-16", Buffer.from("\ufeffa 1 2\n", "utf16le"), /UTF-16.*UTF-8/],
  ["a file of pairs", "wheel\tcar\nleaf\ttree\n", /not a vector file/],
  ["a matrix with too few rows", "0.5 0.25\n-1.5 2.5\n", /2 rows, but .* 3 lines/],
  ["decimal commas", "2 2\na 0,5 0,25\nb 1,5 2,5\n", /line 2, word "a": "0,5" has a decimal comma/],
  ["a value that is no number", "2 2\na 1 2\nb 1 x\n", /line 3, word "b": "x" is not a number/],
  ["a value beyond f32", "a 1 2\nb 1e39 1\n", /line 2, word "b": non-finite/],
  ["a row with a value too many", "a 1 2\nb -0.5 1 2\nc 1 2\n", /line 2, word "b": expected 2 values, found 3/],
  ["a text header with too few dimensions", "2 2\na 1 2 3\nb 1 2 3\n", /declares 2 dimensions, but the rows have 3/],
  ["a binary header with too few dimensions", edited(binaryFile(ROWS), "3 4", "3 3"), /dimensions may be wrong/],
  ["a binary NaN", binaryFile([...ROWS, ["d", [1, Number.NaN, 0, 0]]]), /row 4, word "d": non-finite/],
  ["a billion rows", "1000000000 300\na 1\n", /claims 1,000,000,000 rows.*limits/],
  ["a million dimensions", "1 1000000\na 1\n", /1,000,000 dimensions.*limits/],
  ["a header that claims what the limits allow", edited(binaryFile(ROWS), "3 4", "99999999 4"), /looks truncated/],
  ["a billion buckets", fastTextFile(ROWS, { buckets: 1e9 }), /claims 1,000,000,000 rows/],
  ["buckets that are not there", fastTextFile(ROWS, { buckets: 9e7 }), /truncated/],
  ["a .npy of a billion rows", npyHeader("<f4", [1e9, 300]), /claims 1,000,000,000 rows/],
  ["a .npy of objects", npyHeader("|O", [3]), /pickle/],
  ["a .npy of integers", npyHeader("<i8", [3, 4]), /"i8".*float32/],
  ["a .npy of three axes", npyHeader("<f4", [3, 4, 5]), /shape is \(3,4,5\)/],
  ["a .npy with more rows than words", npyFile(table([..."abcd"], 2)), /4 rows, but .* 3 lines/],
];

for (const [name, content, pattern] of BAD) {
  test(`${name} is named`, async () => {
    const bytes = latin1(content);
    for (const source of [bytes, inChunks(bytes, 50)]) {
      await rejects(loadVectors(source, { vectorWords: wordList(ROWS) }), pattern);
    }
  });
}

test("a line with no end is refused after a few megabytes, in every format", async () => {
  for (const start of [
    "",
    "2 2\na 1 2\n",
    edited(binaryFile(ROWS), "3 4", "9 4"),
    fastTextFile(ROWS).subarray(0, 92),
  ]) {
    let given = 0;
    async function* endless() {
      yield latin1(start);
      for (; ; given++) yield Buffer.alloc(1 << 20, "x");
    }
    await rejects(loadVectors(endless()), /no end within the limit of 4 MiB/);
    assert.ok(given < 12, `${given} MiB were read`);
  }
});

test("an endless gzip bomb of valid rows is refused", async () => {
  const member = gzipSync(`a${" 0".repeat(2000)}\n`.repeat(1000));
  async function* bomb() {
    for (;;) yield member;
  }
  await rejects(loadVectors(bomb(), { pairs: pairsOf("b") }), /compression bomb/);
});

test("a missing file, a .npy with no word list, and a model given as words are named", async () => {
  const folder = scratch({ "x.npy": npyFile(ROWS) });
  await rejects(loadVectors(`${folder}/y.bin`), /y\.bin: there is no such file/);
  await rejects(loadVectors(`${folder}/x.npy`), /no words.*`vectorWords`/);
  await rejects(loadVectors("hf:some/model"), /no list of words/);
});

test("vectors from a program are checked", async () => {
  const run = (vectors) => embed(pairsOf("a", "b"), { vectors });
  await rejects(run({ a: [1, 2], b: [1] }), /"b" has 1 values, not 2/);
  await rejects(run({ a: [1, 2], b: [1, Number.NaN] }), /"b" has a non-finite value/);
  await rejects(run({ words: ["a", "b"], input: [[1]] }), /1 vector do not fit 2 words/);
  await rejects(run({ words: ["a"], vectors: [[1]] }), /\{ words, input \}/);
  await rejects(run(42), /not a path, URL/);
  await rejects(
    run(() => [[1, 2]]),
    /embedding function: 1 vector/,
  );
  await rejects(
    run(() => {}),
    /must return an array of 2 vectors/,
  );
  await rejects(
    run((texts) => texts.map(() => [Infinity])),
    /non-finite/,
  );
});

test("context vectors that do not belong are refused", async () => {
  const run = (contextVectors) => embed(pairsOf("a", "b"), { vectors: binaryFile(ROWS), contextVectors });
  await rejects(run(binaryFile(table(["a"], 3))), /3 dimensions, but .* has 4/);
  await rejects(run(binaryFile(table(["z"], 4))), /none of the words/);
});

test.run();
