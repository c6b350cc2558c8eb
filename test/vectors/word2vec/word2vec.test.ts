import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { word2vec } from "../../../src/index.js";
import { Random } from "../../../src/util/random.js";
import { BATCH_TOKENS, TokenStore } from "../../../src/vectors/word2vec/token-store.js";
import { rejects } from "../../support/assert.js";
import { seeded } from "../../support/random.js";

const QUICK = { dimensions: 4, epochs: 1, window: 2, minCount: 1, sample: 0, threads: 1 };
const utf8 = (text) => new TextEncoder().encode(text);

/** Each line has ten words of one topic, such as t2w7. */
function topics(length) {
  const random = new Random(1);
  return Array.from({ length }, (_, i) => Array.from({ length: 10 }, () => `t${i % 4}w${random.below(12)}`).join(" "));
}

async function countsOf(corpus, options = {}) {
  const { vectors, counts } = await word2vec(corpus, { ...QUICK, ...options });
  return new Map(vectors.words.map((word, i) => [word, counts[i]]));
}

const wordsOf = async (text, options) => [...(await countsOf(utf8(text), options)).keys()].join(" ");

function cosine(x, y) {
  const dot = (a, b) => a.reduce((sum, value, j) => sum + value * b[j], 0);
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

for (const [skipGram, threads] of [
  [false, 1],
  [true, 1],
  [false, 2],
]) {
  test(`${skipGram ? "skip-gram" : "CBOW"} on ${threads} thread(s) brings a topic's words together`, async () => {
    const options = { ...QUICK, dimensions: 18, window: 4, epochs: 3, skipGram, threads };
    const { vectors, losses, tokens } = await word2vec({ lines: topics(4000) }, options);
    assert.equal(tokens, { read: 40000, used: 40000 });
    assert.ok(losses[2] < losses[0]);
    for (const word of vectors.words) {
      for (const get of [(other) => vectors.get(other), (other) => vectors.getContext(other)]) {
        const nearest = vectors.words.toSorted(
          (a, b) => cosine(vectors.get(word), get(b)) - cosine(vectors.get(word), get(a)),
        );
        assert.ok(
          nearest.slice(0, 12).every((other) => other[1] === word[1]),
          word,
        );
      }
    }
  });
}

test("one thread repeats bit for bit, however the text arrives, and the seed matters", async () => {
  const lines = topics(2000);
  const text = lines.join("\n");
  const train = async (corpus, seed) => (await word2vec(corpus, { ...QUICK, seed })).vectors;
  async function* dribbled() {
    for (let at = 0; at < text.length; at += 777) yield utf8(text.slice(at, at + 777));
  }
  const expected = await train({ lines });
  const halves = [{ lines: lines.slice(0, 900) }, utf8(lines.slice(900).join("\n"))];
  const windows = utf8(`\ufeff${lines.join("\r\n\r\n")}\r\n`);
  for (const corpus of [utf8(text), gzipSync(text), dribbled(), halves, windows]) {
    const { input, context } = await train(corpus);
    assert.equal([input, context], [expected.input, expected.context]);
  }
  assert.not.equal((await train({ lines }, 2)).input, expected.input);
});

test("counts match a plain split, most frequent first", () => {
  const text = fc.string({ unit: fc.constantFrom(..."abé日𝐀7'-., \n"), maxLength: 300, size: "max" });
  const property = fc.asyncProperty(text, fc.boolean(), async (given, verbatim) => {
    const text = `x y ${verbatim ? given : given.replaceAll("日", "")}`;
    const expected = new Map();
    const word = verbatim ? /\S+/g : /(?:[\p{L}\d]|(?<=[\p{L}\d])['-](?=[\p{L}\d])|(?<=\d)[.,](?=\d))+/gu;
    for (const found of text.match(word)) expected.set(found, (expected.get(found) ?? 0) + 1);
    assert.equal(
      [...(await countsOf(utf8(text), { verbatim }))],
      [...expected].sort((a, b) => b[1] - a[1]),
    );
  });
  return fc.assert(property, seeded(20));
});

test("prose is split in any script", async () => {
  assert.is(await wordsOf("“Don’t” re‑use 3.14, (Cafe\u0301) hy\xadphen."), "don't re-use 3.14 café hyphen");
  assert.is(await wordsOf("Привет, МИР! हिन्दी भाषा مرحبا"), "привет мир हिन्दी भाषा مرحبا");
  assert.is(await wordsOf("我们喜欢音乐。"), "我们 喜欢 音乐");
  assert.is(await wordsOf("Paris paris", { keepCase: true }), "Paris paris");
  assert.is(await wordsOf("<http://a.org/B> x,y", { verbatim: true }), "<http://a.org/B> x,y");
});

test("one long line of many distinct words loses nothing", async () => {
  const words = Array.from({ length: 300_000 }, (_, i) => `é${i.toString(36)}`);
  const counts = await countsOf(utf8([...words, ...words.slice(0, 1000)].join(" ")), { dimensions: 1, negative: 1 });
  assert.is(counts.size, words.length);
  assert.ok(words.every((word, i) => counts.get(word) === (i < 1000 ? 2 : 1)));
});

test("rare, surplus and overlong words are left out", async () => {
  assert.is(await wordsOf("a b b c c c", { minCount: 2 }), "c b");
  assert.is(await wordsOf("a b b c c c", { maxWords: 1 }), "c");
  const { vectors, warnings } = await word2vec(utf8(`a ${"x".repeat(200_000)} b`), QUICK);
  assert.equal(vectors.words, ["a", "b"]);
  assert.match(warnings[0], /Left out .* more than 1,000 bytes/);
});

test("tokens that overflow to disk come back in any order", async () => {
  const spool = new TokenStore(1);
  const tokens = new Int32Array(3 * BATCH_TOKENS + 5).map((_, i) => i);
  for (let at = 0; at < tokens.length; at += 700_001) await spool.append(tokens.subarray(at, at + 700_001));
  assert.is(spool.batches, 4);
  for (const batch of [2, 0, 3, 1]) {
    const read = await spool.read(batch);
    assert.is(read.length, batch === 3 ? 5 : BATCH_TOKENS);
    assert.ok(read.every((token, i) => token === batch * BATCH_TOKENS + i));
  }
  await spool.close();
});

test("bad input names its cause", async () => {
  await rejects(word2vec(utf8("")), /corpus is empty/);
  await rejects(word2vec(utf8(" ... \n")), /corpus is empty/);
  await rejects(word2vec(utf8("a b a")), /No word .* occurs 5 times.* occurs 2 times.*`minCount`/);
  await rejects(word2vec(Uint8Array.of(0x50, 0x4b, 3, 4, 0, 0)), /not UTF-8 text/);
  await rejects(word2vec(Buffer.from("un café noir", "latin1")), /not UTF-8 text.*iconv/);
  await rejects(word2vec(utf8("a\nb\n"), QUICK), /no line kept two words/);
  await rejects(word2vec({ lines: [["a", "b"]] }), /each line must be a string/);
  await rejects(word2vec({ lines: topics(2000) }, { ...QUICK, dimensions: 50, rate: 5 }), /diverged.*`rate`/);
  const many = { lines: Array.from({ length: 10_000 }, (_, i) => `w${i}`) };
  await rejects(word2vec(many, { ...QUICK, dimensions: 60_000 }), /10,000 words .* 4 GiB.*`minCount`/);
  for (const name of ["dimensions", "window", "epochs", "negative", "minCount", "maxWords", "sample", "rate"]) {
    await rejects(word2vec(many, { [name]: -1 }), new RegExp(`^.${name}. must`));
  }
});

test("progress gives the speed and the loss, and a signal stops the work", async () => {
  const controller = new AbortController();
  const onProgress = ({ detail }) => /words\/s, loss \d/.test(detail) && controller.abort(new Error("enough"));
  const work = word2vec({ lines: topics(100) }, { ...QUICK, epochs: 1e6, onProgress, signal: controller.signal });
  assert.is((await work.catch((error) => error)).message, "enough");
});

test.run();
