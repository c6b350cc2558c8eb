import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { analogy, Vectors } from "../../src/index.js";
import { close, rejects } from "../support/assert.js";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { randomValues, seeded } from "../support/random.js";

const dot = (x, y) => x.reduce((sum, value, j) => sum + value * y[j], 0);
const cosine = (x, y) => dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
const NAIVE = {
  offset: (x, a, b, c) =>
    cosine(
      x,
      a.map((_, j) => b[j] - a[j] + c[j]),
    ),
  additive: (x, a, b, c) => cosine(x, b) - cosine(x, a) + cosine(x, c),
  multiplicative: (x, ...question) => {
    const [a, b, c] = question.map((y) => (1 + cosine(x, y)) / 2);
    return (b * c) / (a + 0.001);
  },
};

const ROYALS = {
  man: [1, 0, 0],
  king: [1, 0, 1],
  King: [0.1, 1, 1],
  woman: [0, 1, 0],
  apple: [1, -1, -1],
  queen: [0.2, 1, 1],
};
const wordsOf = ({ answers }) => answers.map(({ word }) => word);

async function check(method, size, dimensions, top) {
  const words = Array.from({ length: size }, (_, i) => `w${i}`);
  const vectors = new Vectors({ words, input: randomValues(size * dimensions, size) });
  const question = words.slice(0, 3);
  const scoreOf = (word) => NAIVE[method](...[word, ...question].map((each) => vectors.get(each)));
  const expected = words
    .slice(3)
    .map(scoreOf)
    .sort((a, b) => b - a)
    .slice(0, top);
  const result = await analogy(...question, { vectors, method, top });
  close(
    result.answers.map(({ score }) => score),
    expected,
    1e-3,
  );
  close(wordsOf(result).map(scoreOf), expected, 1e-3);
}

test("each method matches its formula", async () => {
  const sizes = [fc.integer({ min: 3, max: 80 }), fc.integer({ min: 5, max: 40 }), fc.integer({ min: 1, max: 12 })];
  await fc.assert(fc.asyncProperty(fc.constantFrom(...Object.keys(NAIVE)), ...sizes, check), seeded());
  await check("multiplicative", 1000, 300, 1000);
});

test("the question's words are no answer, in any letter case", async () => {
  assert.equal(wordsOf(await analogy("Man", "king", "woman", { vectors: ROYALS })), ["queen", "apple"]);
});

test("a guess at a word is reported, and the paper's look-up makes none", async () => {
  const result = await analogy("man", "kings", "woman", { vectors: ROYALS });
  assert.equal([wordsOf(result), result.warnings], [["queen", "apple"], ['Took "kings" as "king".']]);
  await rejects(analogy("man", "kings", "woman", { vectors: ROYALS, paper: true }), /No vector .* for "kings"/);
  assert.is((await analogy("man", "king", "woman", { vectors: ROYALS, paper: true })).method, "offset");
});

test("bad questions are refused", async () => {
  await rejects(analogy("man", "king", { vectors: ROYALS }), /three words/);
  await rejects(analogy("a", "b", "c", { vectors: () => [] }), /no list of words/);
  await rejects(analogy("a", "b", "c", { method: "best" }), /`method` must be one of/);
  await rejects(analogy("man", "king", "woman", { vectors: { ...ROYALS, man: [Number.NaN, 0, 0] } }), /non-finite/);
});

test("the command searches a file, or its first words", () => {
  const folder = scratch({
    "v.txt": Object.entries(ROYALS)
      .map(([word, values]) => `${word} ${values.join(" ")}\n`)
      .join(""),
  });
  const ask = (...args) => relvec(folder, ["analogy", "--vectors", "v.txt", ...args]);
  assert.match(ask("man", "king", "woman").stdout, /man is to king as woman is to\n +word +score\n +queen /);
  assert.equal(wordsOf(JSON.parse(ask("man", "king", "queen", "--first", "4", "--json").stdout)), ["woman"]);
  assertFails(ask("man", "king", "zebra"), /No vector in v.txt for "zebra"/);
});

test.run();
