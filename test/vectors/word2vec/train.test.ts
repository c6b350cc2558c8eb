import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../../src/engine/engine.js";
import { Run } from "../../../src/engine/run.js";
import { word2vecKernels } from "../../../src/generated/word2vec.js";
import { Random } from "../../../src/util/random.js";
import { setUp } from "../../../src/vectors/word2vec/trainer.js";
import { close } from "../../support/assert.js";
import { randomValues, seeded } from "../../support/random.js";

const [RING, AHEAD, CHUNK, GROUP] = [128, 16, 48, 6];

function randomBits(stream, index) {
  const wrap = (z) => BigInt.asUintN(64, z);
  let z = wrap(((BigInt(stream >>> 0) << 32n) + BigInt(index) + 1n) * 0x9e3779b97f4a7c15n);
  z = wrap((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  return Number(wrap((z ^ (z >> 27n)) * 0x94d049bb133111ebn) >> 32n);
}
const randomUnit = (stream, index) => (randomBits(stream, index) >>> 8) / 2 ** 24;
const randomBelow = (stream, index, bound) => Math.floor((randomBits(stream, index) * bound) / 2 ** 32);

const dot = (x, y) => x.reduce((sum, value, j) => sum + value * y[j], 0);
function add(y, factor, x) {
  for (let j = 0; j < y.length; j++) y[j] += factor * x[j];
}

/** word2vec a row and a window at a time, with the kernel's random draws. */
function naiveTraining({ input, output, keep, shares, aliases }, tokens, { skipGram, window, negative, rate, seed }) {
  const stream = randomBits(seed, 0);
  let [draws, steps, loss] = [0, 0, 0];
  const drawNoise = () => {
    const word = randomBelow(stream, draws, input.length);
    return randomUnit(~stream, draws++) < shares[word] ? word : aliases[word];
  };
  const ring = Array.from({ length: RING }, drawNoise);

  function predict(error, hidden, word) {
    const slot = steps++;
    if (slot % AHEAD === 0) for (let i = 0; i < AHEAD; i++) ring[(slot % RING) + i] = drawNoise();
    const noise = Array.from(
      { length: negative },
      (_, i) => ring[(slot + RING - i * Math.floor(RING / negative)) % RING],
    );
    const samples = [[word, 1], ...noise.map((other) => [other, other === word ? 0 : -1])];
    while (samples.length) {
      const group = samples.splice(0, GROUP).filter(([, label]) => label);
      const misses = group.map(([row, label]) => 1 / (1 + Math.exp(label * dot(hidden, output[row]))));
      const before = [...hidden];
      group.forEach(([row, label], i) => {
        loss -= Math.log(1 - misses[i]);
        add(error, rate * label * misses[i], output[row]);
        add(output[row], rate * label * misses[i], before);
      });
    }
  }

  function train(sentence) {
    if (sentence.length < 2) return;
    const contextOf = (i) => {
      const reach = 1 + randomBelow(stream, draws++, window);
      return sentence.filter((_, j) => j !== i && Math.abs(j - i) <= reach).map((word) => input[word]);
    };
    const zeros = () => input[0].map(() => 0);
    if (skipGram) {
      for (const [i, word] of sentence.entries()) for (const row of contextOf(i)) predict(row, row, word);
      return;
    }
    for (let first = 0; first < sentence.length; first += CHUNK) {
      const cases = sentence.slice(first, first + CHUNK).map((word, i) => {
        const [context, mean] = [contextOf(first + i), zeros()];
        for (const row of context) add(mean, 1 / context.length, row);
        return { word, context, mean, error: zeros() };
      });
      for (const { word, mean, error } of cases) predict(error, mean, word);
      for (const { context, error } of cases) for (const row of context) add(row, 1, error);
    }
  }

  let sentence = [];
  for (const token of [...tokens, 0]) {
    if (token === 0) {
      train(sentence);
      sentence = [];
    } else if (token <= input.length && randomUnit(stream, draws++) < keep[token - 1]) sentence.push(token - 1);
  }
  return { loss, steps };
}

/** Token t is word t − 1, and one more token is too rare to be a word. */
function vocabularyOf(counts) {
  return { counts: Float64Array.from(counts), rowOfToken: Int32Array.of(-1, ...counts.keys(), -1) };
}

async function samplingOf(engine, { keep, noise }) {
  const columns = new Float32Array((await engine.read(noise)).buffer);
  return {
    keep: await engine.read(keep),
    shares: columns.filter((_, i) => i % 2 === 0),
    aliases: new Int32Array(columns.buffer).filter((_, i) => i % 2),
  };
}

const withEngine = (work) => runJob(word2vecKernels, new Run({ threads: 1 }), work);

test("training matches plain word2vec, whatever the shape", () => {
  const settings = fc.record({
    skipGram: fc.boolean(),
    dimensions: fc.integer({ min: 1, max: 40 }),
    window: fc.integer({ min: 1, max: 12 }),
    negative: fc.constantFrom(1, 5, 6, 13),
    sample: fc.constantFrom(0, 0.01),
    seed: fc.nat(),
    rate: fc.constant(0.02),
  });
  const property = fc.asyncProperty(settings, (settings) =>
    withEngine(async (engine) => {
      const { dimensions, rate, seed } = settings;
      const counts = Array.from({ length: 30 }, (_, i) => Math.ceil(100 / (i + 1)));
      const random = new Random(seed);
      const tokens = Int32Array.from({ length: 200 }, (_, i) => (i > 120 && i % 17 < 2 ? 0 : 1 + random.below(31)));
      const blocks = await setUp(engine, vocabularyOf(counts), settings);
      const stride = blocks.input.length / counts.length;
      const rowsOf = (values) => counts.map((_, i) => [...values.subarray(i * stride, (i + 1) * stride)]);
      const [input, output] = [1, 2].map((n) =>
        randomValues(blocks.input.length, n).map((x, i) => (i % stride < dimensions ? x / 2 : 0)),
      );
      await engine.write(blocks.input, input);
      await engine.write(blocks.output, output);

      const twin = { input: rowsOf(input), output: rowsOf(output), ...(await samplingOf(engine, blocks)) };
      const { loss, steps } = naiveTraining(twin, tokens, settings);
      const results = engine.alloc(Float64Array, 2);
      const span = [await engine.put(tokens), tokens.length, engine.alloc(Int32Array, 1)];
      await engine.parallel("trainSpan", 1, results, blocks.model, ...span, rate, 0, seed);
      assert.ok(steps > 50);
      close(await engine.read(results), [loss, steps], 0.05);
      close(await engine.read(blocks.input), twin.input.flat(), 1e-4);
      close(await engine.read(blocks.output), twin.output.flat(), 1e-4);
    }),
  );
  return fc.assert(property, seeded(20));
});

test("noise follows the counts to the power 0.75, and subsampling follows word2vec's formula", () => {
  const property = fc.asyncProperty(
    fc.array(fc.integer({ min: 1, max: 1e6 }), { minLength: 1, maxLength: 50 }),
    (counts) =>
      withEngine(async (engine) => {
        counts.sort((a, b) => b - a);
        const settings = { dimensions: 1, window: 1, negative: 1, sample: 0.01, seed: 1 };
        const { keep, shares, aliases } = await samplingOf(engine, await setUp(engine, vocabularyOf(counts), settings));
        const chances = counts.map(() => 0);
        shares.forEach((share, word) => {
          chances[word] += share / counts.length;
          chances[aliases[word]] += (1 - share) / counts.length;
        });
        const sum = (values) => values.reduce((a, b) => a + b);
        const weights = counts.map((count) => count ** 0.75);
        close(
          chances,
          weights.map((weight) => weight / sum(weights)),
          1e-6,
        );
        const threshold = 0.01 * sum(counts);
        const kept = counts.map((count) => Math.min(1, ((Math.sqrt(count / threshold) + 1) * threshold) / count));
        close(
          keep.map((chance) => Math.min(1, chance)),
          kept,
          1e-6,
        );
      }),
  );
  return fc.assert(property, seeded(20));
});

test.run();
