import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadVectors } from "../../src/index.js";
import { close } from "../support/assert.js";
import { seeded } from "../support/random.js";
import * as files from "./files.js";

const { binaryFile, fastTextFile, inChunks, npyFile, pairsOf, rowsOf, table, textFile, wordList } = files;

const WRITERS = {
  "word2vec text": textFile,
  GloVe: (rows) => textFile(rows, { header: false }),
  "text with CRLF and tabs": (rows) => textFile(rows, { lineEnd: "\r\n", separator: "\t" }),
  "text with CR": (rows) => textFile(rows, { lineEnd: "\r" }),
  "padded text with empty lines": (rows) =>
    Buffer.from(`\ufeff${textFile(rows, { lineEnd: " \n\n", separator: "  " })}`),
  "word2vec binary": binaryFile,
  "gensim binary": (rows) => binaryFile(rows, { lineEnd: "" }),
  "gzipped binary": (rows) => gzipSync(binaryFile(rows)),
  fastText: fastTextFile,
  ".npy": npyFile,
  ".npy by column, in big-endian doubles": (rows) => npyFile(rows, { type: ">f8", byColumn: true }),
};

const word = fc.string({ unit: fc.constantFrom(..."abZ_'#é東🌿\u00a0\u0085"), minLength: 1, maxLength: 20 });
const tables = fc
  .tuple(fc.uniqueArray(word, { minLength: 1, maxLength: 12 }), fc.integer({ min: 1, max: 21 }), fc.nat())
  .map(([words, dimensions, seed]) => table(words, dimensions, seed));
const SMALL = table(["wheel", "żółk", "car"], 2);

/** The rows, or undefined after a clear error. Anything else that is thrown fails the test. */
async function outcome(source, rows) {
  try {
    return rowsOf(await loadVectors(source, { vectorWords: wordList(rows) }));
  } catch (error) {
    if (error.name !== "RelvecError") throw error;
    assert.match(error.message, /the input/);
  }
}

for (const [name, write] of Object.entries(WRITERS)) {
  test(`${name}: any table is read back, whole or in chunks`, () =>
    fc.assert(
      fc.asyncProperty(tables, fc.nat(200), async (rows, size) => {
        const vectors = await loadVectors(size ? inChunks(write(rows), size) : write(rows), {
          vectorWords: inChunks(wordList(rows), size + 1),
        });
        assert.equal(rowsOf(vectors), rows);
      }),
      seeded(15),
    ));

  test(`${name}: the needed rows are the same as in the whole`, async () => {
    const rows = table(["a", "b", "c", "d", "e"], 5);
    for (const source of [write(rows), inChunks(write(rows), 9)]) {
      const vectors = await loadVectors(source, { pairs: pairsOf("e", "B", "x"), vectorWords: wordList(rows) });
      assert.equal(rowsOf(vectors), [rows[1], rows[4]]);
    }
  });

  test(`${name}: a mutated file gives finite vectors or a clear error, the same in chunks`, () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.nat(3),
        fc.uint8Array({ maxLength: 3 }),
        fc.nat(30),
        async (n, drop, added, size) => {
          const whole = write(SMALL);
          const at = n % whole.length;
          const mutated = Buffer.concat([whole.subarray(0, at), added, whole.subarray(at + drop)]);
          const rows = await outcome(mutated, SMALL);
          assert.ok((rows ?? []).every(([, values]) => values.every(Number.isFinite)));
          assert.equal(await outcome(inChunks(mutated, size + 1), SMALL), rows);
        },
      ),
      seeded(20),
    ));
}

for (const name of ["word2vec text", "gensim binary", "gzipped binary", "fastText", ".npy"]) {
  test(`${name}: chunks of every size give the same rows, and every cut is an error`, async () => {
    // With values of one digit, no cut leaves a shorter number that is as good.
    const rows = name.endsWith("text") ? SMALL.map(([word], i) => [word, [i, 7]]) : SMALL;
    const whole = WRITERS[name](rows);
    for (let n = 1; n < whole.length; n++) {
      assert.equal(await outcome(inChunks(whole, n), rows), rows);
      const cut = whole.subarray(0, n);
      const expected = name.endsWith("text") && n === whole.length - 1 ? rows : undefined;
      assert.equal(await outcome(n % 2 ? cut : inChunks(cut, 5), rows), expected, `cut at ${n}`);
    }
  });
}

test("a small binary file whose floats hold a line feed or a digit is not taken for text", async () => {
  for (const content of ["1 2\na \n\xb0\xab=\xf0)\xcf\xbe", "2 1\na \xf1y\xb0>b 9\n\xab="]) {
    const bytes = Buffer.from(content, "latin1");
    assert.is((await loadVectors(bytes)).input.at(-1), bytes.readFloatLE(bytes.length - 4));
  }
});

test("numbers are parsed as JavaScript parses them", () => {
  const notations = [String, (x) => x.toFixed(6), (x) => x.toExponential(8).toUpperCase(), (x) => x.toPrecision(25)];
  const field = fc
    .tuple(fc.float({ noNaN: true, noDefaultInfinity: true }), fc.constantFrom(...notations))
    .map(([x, notation]) => notation(x));
  return fc.assert(
    fc.asyncProperty(fc.array(field, { minLength: 40, maxLength: 80 }), async (drawn) => {
      const fields = [...drawn, "+1.5", ".5", "-5.", "1e-60", "007"];
      const { input } = await loadVectors(textFile([["word", fields]]));
      assert.equal(input, Float32Array.from(fields, Number));
    }),
    seeded(),
  );
});

test("rows that straddle the reader's window, and rows wider than it, are whole", async () => {
  const long = table(
    Array.from({ length: 900 }, (_, i) => `w${i}`),
    101,
  );
  for (const rows of [long, table(["a", "b"], 40_000)]) {
    const values = Buffer.from(Float32Array.from(rows.flatMap(([, values]) => values)).buffer);
    for (const write of [WRITERS.GloVe, binaryFile]) {
      const { input } = await loadVectors(write(rows));
      assert.ok(values.equals(new Uint8Array(input.buffer, 0, input.byteLength)));
    }
  }
});

test("fastText's vectors are means over n-grams, and its output matrix gives context vectors", async () => {
  const [rows, output] = [1, 2].map((seed) => table(["ab", "né"], 6, seed));
  const ngrams = table(Array(11).fill(""), 6, 3);
  const hash = (text) =>
    new Int8Array(Buffer.from(text)).reduce((h, byte) => Math.imul(h ^ byte, 16777619), 2166136261) >>> 0;
  const parts = [rows[1], ...["<n", "<né", "né", "né>", "é>"].map((gram) => ngrams[hash(gram) % 11])];
  const mean = parts[0][1].map((_, i) => parts.reduce((sum, [, values]) => sum + values[i], 0) / parts.length);
  const vectors = await loadVectors(fastTextFile(rows, { ngrams, output }), { pairs: pairsOf("né") });
  close(vectors.get("né"), mean, 1e-6);
  assert.equal([...vectors.getContext("né")], output[1][1]);
  for (const notWords of [{ loss: 1 }, { model: 3 }]) {
    assert.not.ok((await loadVectors(fastTextFile(rows, notWords))).hasContext);
  }
});

test("GloVe's uncounted <unk> row, and a first word that looks like a page, are read in silence", async () => {
  const onWarning = assert.unreachable;
  assert.equal((await loadVectors(Buffer.from("1 2\na 1 2\n<unk> 3 4\n"), { onWarning })).words, ["a", "<unk>"]);
  assert.equal((await loadVectors(Buffer.from("<html> 1 2\nweb 2.0 3 4\nb 5 6\n"))).words, ["<html>", "web 2.0", "b"]);
});

test("a .npy's word list may be padded, end its lines in any way, or hold counts", async () => {
  const read = async (list) => (await loadVectors(npyFile(SMALL), { vectorWords: Buffer.from(list) })).words;
  for (const list of ["\ufeffa \r\n b\r\nc\r\n \r\n", "a\rb\rc", "a 9\nb 9\nc 2\n"])
    assert.equal(await read(list), [..."abc"]);
  assert.equal(await read("Apollo 8\nApollo 11\nApollo 13\n"), ["Apollo 8", "Apollo 11", "Apollo 13"]);
});

test.run();
