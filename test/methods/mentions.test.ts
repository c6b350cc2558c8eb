import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { MentionList } from "../../src/dataset/mentions.js";
import { runJob } from "../../src/engine/engine.js";
import { Run } from "../../src/engine/run.js";
import { MOST_NGRAMS, WORD_BLOCKS } from "../../src/generated/assembly/mentions.js";
import { Sample } from "../../src/generated/assembly/network/sampler.js";
import { clusterKernels } from "../../src/generated/cluster.js";
import { networkKernels } from "../../src/generated/network.js";
import { sumWords } from "../../src/methods/clustering/words.js";
import { mentionKeys, mentionWriter } from "../../src/methods/mentions.js";
import { joinHalves } from "../../src/methods/network/ensemble.js";
import { AS_GIVEN, Sampler } from "../../src/methods/network/sampler.js";
import { openNetwork } from "../../src/methods/network/scorer.js";
import { MENTIONS, mentionSettings } from "../../src/methods/network/settings.js";
import { Trainer } from "../../src/methods/network/trainer.js";
import { range } from "../../src/util/arrays.js";
import { close } from "../support/assert.js";
import { minus, rowsOf, unit } from "../support/planted.js";
import { randomValues, seeded } from "../support/random.js";
import { softmax } from "./network/naive.js";

const run = new Run({ threads: 1 });
const part = (minLength, maxLength) =>
  fc.array(fc.constantFrom("of", "by", "made", "shade", "shaded", "in", "火"), { minLength, maxLength, size: "max" });
const mention = fc.record({
  ...{ before: part(0, 12), first: part(1, 6), between: part(0, 24), second: part(1, 6), after: part(0, 12) },
  tailFirst: fc.boolean(),
});
const cases = [fc.array(mention, { minLength: 2, maxLength: 20 }), fc.integer({ min: 2, max: 21 })];

function mentionsOf(all, dimensions) {
  const list = new MentionList();
  for (const { before, first, between, second, after, tailFirst } of all) {
    const tokens = [...before, ...first, ...between, ...second, ...after];
    const spans = [
      [before.length, before.length + first.length],
      [tokens.length - after.length - second.length, tokens.length - after.length],
    ];
    list.add({ tokens, head: spans[Number(tailFirst)], tail: spans[Number(!tailFirst)] });
  }
  return list.withVectors({ dimensions, input: randomValues(list.words.names.length * dimensions, 1) });
}

test("a block is the unit sum of its centred words, either way round", () => {
  const check = (all, dimensions) =>
    runJob(clusterKernels, run, async (engine) => {
      const mentions = mentionsOf(all, dimensions);
      const mean = randomValues(dimensions, 2).map((value) => value / 9);
      const vectors = rowsOf(mentions.table.input, dimensions).map((vector) => unit(minus(unit(vector), mean)));
      const sumOf = (words) => {
        const sum = Array.from(mean, (_, j) =>
          words.reduce((total, word) => total + vectors[mentions.words.indexOf(word)][j], 0),
        );
        return words.length ? unit(sum) : sum;
      };
      const expected = Array.from(range(2 * all.length), (key) => {
        const { before, first, between, second, after, tailFirst } = all[key >> 1];
        const reversed = tailFirst !== (key % 2 === 1);
        const ordered = (both) => (reversed ? both.reverse() : both);
        const near = ordered([between.slice(0, 2), between.slice(-2)]);
        const outside = [
          [...before.slice(-2), ...after.slice(0, 2)],
          [...before, ...after],
        ];
        return [between, ...near, ...outside, ...ordered([first.slice(-1), second.slice(-1)])].map(sumOf);
      });
      const record = await mentionWriter(engine, await engine.put(mean))(mentions);
      for (let block = 0; block < WORD_BLOCKS; block++) {
        const { values } = await sumWords(engine, record, range(2 * all.length), block, dimensions);
        close(
          await engine.read(values),
          expected.flatMap((blocks) => blocks[block]),
          1e-3,
        );
      }
    });
  return fc.assert(fc.asyncProperty(...cases, check), seeded(15));
});

/** In the kernel's order. */
function naiveNgrams({ before, first, between, second, after, tailFirst: order }) {
  const inner = [...between, undefined].flatMap((word, i) => {
    const own = word ? [`stem ${word.slice(0, 5)}`, `word ${word}`, `word ${order} ${word}`] : [];
    return [`bigram ${order} ${between[i - 1]} ${word}`, ...own];
  });
  const distance = between.length < 8 ? between.length : `2^${Math.floor(Math.log2(between.length))}`;
  const placed = [distance, `${before.at(-2)} ${before.at(-1)}`, `${between[0]} ${between.at(-1)}`];
  placed.push(before.at(-2), before.at(-1), between[1], between.at(-2), after[0], after[1]);
  const ofTerm = (words, isTail) =>
    [words.length, ...words, `-${words.at(-1).slice(-3)}`].map((own) => `term ${isTail} ${own}`);
  return [
    ...inner,
    ...placed.map((own, i) => `${i} ${order} ${own}`),
    ...ofTerm(first, order),
    ...ofTerm(second, !order),
  ];
}

test("two n-grams have one hash just where they are the same", () => {
  const longest = {
    before: [],
    first: Array(6).fill("a"),
    between: Array(24).fill("b"),
    second: Array(6).fill("c"),
    after: [],
    tailFirst: false,
  };
  const check = (some, dimensions) =>
    runJob(networkKernels, run, async (engine) => {
      const all = [...some, longest];
      const record = await mentionWriter(engine, engine.alloc(Float32Array, dimensions))(mentionsOf(all, dimensions));
      const out = engine.alloc(Int32Array, all.length * MOST_NGRAMS);
      await engine.call("listNgrams", out, record, await engine.put(range(all.length)), all.length);
      const numbered = (items) => items.map((item) => items.indexOf(item));
      assert.equal(
        numbered([...(await engine.read(out))].filter((hash) => hash >= 0)),
        numbered(all.flatMap(naiveNgrams)),
      );
    });
  return fc.assert(fc.asyncProperty(...cases, check), seeded(10));
});

test("two saved networks, joined, score mentions by the mean of the logits that they had in training", () => {
  const check = async (all, dimensions) => {
    const rows = range(all.length);
    const mentions = mentionsOf(all, dimensions);
    const table = { dimensions, input: randomValues(3 * dimensions, 3), found: Uint8Array.of(1, 1, 1) };
    const [heads, tails] = [0, 1].map((side) => rows.map((i) => (i + side) % 3));
    const train = { heads, tails, relations: heads, mentions: rows, sentences: rows };
    const training = {
      table,
      train,
      mentions,
      relationCount: 3,
      features: ["concat", "product"],
      paper: false,
      seed: 1,
    };
    const [fitted, logits] = await runJob(networkKernels, run, async (engine) => {
      const trainer = await Trainer.open(engine, training, mentionSettings(training, { hidden: [21] }));
      const samples = await (await Sampler.open(trainer, train)).draw(await engine.put(rows), AS_GIVEN);
      const trainHalf = async () => {
        await trainer.restart();
        for (let epoch = 0; epoch < 5; epoch++) await trainer.learn(samples, 0.01, 0.01);
        const out = engine.alloc(Float32Array, (samples.bytes / Sample.bytes) * trainer.outputWidth);
        await trainer.infer(samples, out);
        return { ...(await trainer.save()), logits: await engine.read(out) };
      };
      const [first, second] = [await trainHalf(), await trainHalf()];
      const arrays = { ...joinHalves(first, second, trainer.architecture).arrays, sharpness: Float32Array.of(1, 1, 1) };
      const mean = first.logits.map((logit, i) => (logit + second.logits[i]) / 2);
      return [{ settings: { ...trainer.settings.shape, hidden: [42] }, arrays }, rowsOf(mean, trainer.outputWidth)];
    });
    const scorer = await openNetwork(fitted, { slots: 3, light: true }, run);
    await scorer.setTerms(0, table, range(3), run);
    const { probabilities } = await scorer.score(heads, tails, run, { mentions, keys: mentionKeys(rows) });
    close(
      probabilities,
      logits.flatMap((row) => softmax(row.slice(0, 3))),
      2e-3,
    );
  };
  return fc.assert(fc.asyncProperty(...cases, check), seeded(10));
});

test("an n-gram's weights take AdaGrad's steps", () => {
  const check = (all, dimensions) =>
    runJob(networkKernels, run, async (engine) => {
      const zeros = new Int32Array(2);
      const table = { dimensions, input: randomValues(dimensions, 3), found: Uint8Array.of(1) };
      const train = { heads: zeros, tails: zeros, relations: zeros, mentions: zeros, sentences: range(2) };
      const training = { table, train, mentions: mentionsOf(all, dimensions), relationCount: 2, seed: 1 };
      const settings = { ...mentionSettings(training, { dropout: 0 }), inputDropout: 0 };
      const trainer = await Trainer.open(engine, training, settings);
      await trainer.restart();
      const sample = await (await Sampler.open(trainer, train)).draw(await engine.put(range(1)), AS_GIVEN);
      const out = engine.alloc(Float32Array, trainer.outputWidth);
      await trainer.infer(sample, out);
      const logits = [...(await engine.read(out))];
      const [right, wrong] = softmax(logits.slice(0, 2));
      const [asTyped, ...others] = softmax(logits.slice(2, 5));
      const gradient = [right - 1, wrong, asTyped - 1, ...others];
      const square = Math.hypot(...gradient) ** 2;
      await trainer.learn(sample, 0.01, 0.01);

      // Dropout leaves some of the rows alone. An n-gram that the mention has twice takes a second, smaller step.
      const rows = rowsOf((await trainer.save()).arrays.ngramWeights, trainer.outputWidth);
      const moved = rows.filter((row) => row[0]).sort((a, b) => a[0] - b[0]);
      const step = (0.01 * MENTIONS.ngramRate) / Math.sqrt(1 + square);
      close(
        moved[0].slice(0, 5),
        gradient.map((slope) => -step * slope),
        1e-4,
      );
      assert.ok(moved.length < rows.length);
    });
  return fc.assert(fc.asyncProperty(...cases, check), seeded(5));
});

test.run();
