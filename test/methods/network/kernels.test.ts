import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../../src/engine/engine.js";
import { Run } from "../../../src/engine/run.js";
import { Sample } from "../../../src/generated/assembly/network/sampler.js";
import { HeldOut } from "../../../src/generated/assembly/network/validation.js";
import { networkKernels } from "../../../src/generated/network.js";
import { FEATURES } from "../../../src/methods/features.js";
import { AS_GIVEN, AUGMENTED, Sampler } from "../../../src/methods/network/sampler.js";
import { openNetwork } from "../../../src/methods/network/scorer.js";
import { networkSettings } from "../../../src/methods/network/settings.js";
import { graphArrays } from "../../../src/methods/network/stored.js";
import { Trainer } from "../../../src/methods/network/trainer.js";
import { joined, range } from "../../../src/util/arrays.js";
import { Random } from "../../../src/util/random.js";
import { close } from "../../support/assert.js";
import { randomValues, seeded } from "../../support/random.js";
import { inputsOf, logitsOf, softmax, standardised } from "./naive.js";

const SAMPLE_WORDS = Sample.bytes / 4;
const TERMS = 7;
const TRIPLES = 8;
const run = new Run({ threads: 1 });

const designs = fc.record({
  dimensions: fc.integer({ min: 2, max: 21 }),
  relationCount: fc.integer({ min: 2, max: 18 }),
  hidden: fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 3 }),
  activation: fc.constantFrom("relu", "sigmoid"),
  features: fc.subarray(
    FEATURES.filter((feature) => feature !== "sentence"),
    { minLength: 1 },
  ),
  paper: fc.boolean(),
  seed: fc.integer({ min: 1, max: 1000 }),
});

/** Calls `check` with a small network whose every weight is random, and a batch of true and corrupted samples. */
function withNetwork(design, changes, check) {
  const { dimensions, relationCount, seed } = design;
  const random = new Random(seed);
  const column = (bound) => Int32Array.from({ length: TRIPLES }, () => random.below(bound));
  const train = { heads: column(TERMS), tails: column(TERMS), relations: column(Math.min(3, relationCount)) };
  const found = new Uint8Array(TERMS).fill(1, 1);
  const table = { dimensions, found, input: randomValues(TERMS * dimensions, seed).fill(0, 0, dimensions) };
  const classWeights = randomValues(relationCount, seed).map((value) => 1.5 + value);
  const training = { ...design, table, train, classWeights };
  return runJob(networkKernels, run, async (engine) => {
    const plain = { batchSize: 3 * TRIPLES, dropout: 0, inputDropout: 0, decay: 0, ...changes };
    const trainer = await Trainer.open(engine, training, { ...networkSettings(training, design), ...plain });

    const used = Array.from(
      { length: design.hidden[0] * trainer.depth },
      (_, i) => i % trainer.depth < trainer.architecture.blocks.length * dimensions,
    );
    for (const { inputs, width, units } of trainer.layers)
      for (let i = 0; i < inputs * width; i++) used.push(i % width < units);
    const weights = randomValues(used.length, seed + 1).map((value, i) => (used[i] ? value / 4 : 0));
    const setWeights = async (values) => {
      await trainer.restart();
      await trainer.setWeights(values);
    };
    await setWeights(weights);

    const sampler = await Sampler.open(trainer, train);
    const samples = await sampler.draw(await sampler.shuffledRows(), { ...AUGMENTED, corrupt: !design.paper });
    const vectors = standardised(training);
    const naive = async (block) => {
      const words = new Int32Array((await engine.read(block)).buffer);
      return Array.from({ length: words.length / SAMPLE_WORDS }, (_, i) => {
        const own = words.subarray(i * SAMPLE_WORDS);
        return { ...inputsOf(own, vectors, training, trainer), relation: own[6], link: own[7] };
      });
    };
    // After one step, Adam's first moment is a tenth of the gradient.
    const gradient = async () =>
      (await engine.read(trainer.state)).subarray(used.length, 2 * used.length).map((m) => 10 * m);
    return check({ engine, trainer, training, samples, naive, weights, setWeights, gradient, random });
  });
}

function property(runs, check, changes = {}, arbitrary = designs) {
  return fc.assert(
    fc.asyncProperty(arbitrary, (design) => withNetwork(design, changes, check)),
    seeded(runs),
  );
}

test("the sampler's generator draws what the shell's does", () =>
  property(5, async ({ engine, training: { seed } }) => {
    const own = await engine.put(Int32Array.of(await engine.call("mixBits", 2 ** 32 - seed)));
    const twin = new Random(2 ** 32 - seed);
    const order = engine.alloc(Int32Array, seed);
    await engine.call("drawOrder", order, own, seed);
    assert.equal(await engine.read(order), twin.shuffle(range(seed)));
    assert.is(await engine.call("drawStream", own), twin.below(2 ** 31));
  }));

test("a corrupted sample is never an edge of the graph, and a true one leaves out its own edge", () =>
  property(10, async ({ engine, trainer, training: { train } }) => {
    const sampler = await Sampler.open(trainer, train);
    const rows = await engine.put(range(50 * TRIPLES).map((i) => i % TRIPLES));
    const words = new Int32Array((await engine.read(await sampler.draw(rows, { ...AS_GIVEN, corrupt: true }))).buffer);
    const stated = (head, tail) => train.relations.filter((_, i) => train.heads[i] === head && train.tails[i] === tail);
    const links = [0, 0, 0];
    for (let at = 0; at < words.length; at += SAMPLE_WORDS) {
      const [, head, headWithout, , tail, , relation, link] = words.subarray(at);
      links[link]++;
      if (link === 0) assert.ok(stated(head, tail).includes(relation) && headWithout === 2 * tail);
      else assert.equal([stated(head, tail).length, stated(tail, head).length > 0, relation], [0, link === 1, -1]);
    }
    assert.ok(links[0] === rows.length && links[1] > 0);
  }));

test("analytic gradients equal finite differences of a naive loss", () =>
  property(25, async ({ trainer, training, samples, naive, weights, gradient, random }) => {
    const { relationCount, classWeights, paper } = training;
    const batch = await naive(samples);
    const loss = (values) =>
      batch.reduce((sum, sample) => {
        const logits = logitsOf(sample, values, trainer);
        const { relation, link } = sample;
        if (relation >= 0) sum -= classWeights[relation] * Math.log(softmax(logits.slice(0, relationCount))[relation]);
        return paper ? sum : sum - Math.log(softmax(logits.slice(relationCount))[link]);
      }, 0) / batch.length;
    await trainer.learn(samples, 0, 0);
    const analytic = await gradient();

    // Along a random direction in each layer, so that every weight counts.
    let start = 0;
    for (const size of [trainer.layers[0].units * trainer.depth, ...trainer.layers.map((l) => l.inputs * l.width)]) {
      const direction = weights.map((weight, i) =>
        weight && i >= start && i < start + size ? random.unit() - 0.5 : 0,
      );
      const moved = (step) => loss(Float64Array.from(weights, (weight, i) => weight + step * direction[i]));
      const slope = direction.reduce((sum, share, i) => sum + share * analytic[i], 0);
      close(slope, (moved(1e-7) - moved(-1e-7)) / 2e-7, 2e-4 + 2e-3 * Math.abs(slope));
      start += size;
    }
  }));

test("with dropout, the gradient is that of the loss under the same masks", () =>
  property(
    8,
    async ({ engine, trainer, samples, weights, setWeights, gradient }) => {
      const lossAt = async (values) => {
        await setWeights(values);
        await engine.write(trainer.random, Uint8Array.of(1, 0, 0, 0));
        return (await trainer.learn(samples, 0, 0)) / TRIPLES;
      };
      await lossAt(weights);
      const analytic = await gradient();
      const length = Math.hypot(...analytic);
      const moved = (step) => lossAt(weights.map((weight, i) => weight + (step * analytic[i]) / length));
      close(((await moved(0.02)) - (await moved(-0.02))) / 0.04, length, 0.02 * length);
    },
    { dropout: 0.4, inputDropout: 0.3 },
    designs.map((design) => ({ ...design, paper: true, activation: "sigmoid" })),
  ));

test("a batch that is summed in several spans has the gradient of its rows", () =>
  property(
    4,
    async ({ engine, trainer, samples, weights, setWeights, gradient }) => {
      await trainer.learn(samples, 0, 0);
      const once = await gradient();
      await setWeights(weights);
      await trainer.learn(await engine.put(joined(...Array(40).fill(await engine.read(samples)))), 0, 0);
      close(await gradient(), once, 0.01 * Math.max(...once.map(Math.abs)));
    },
    { batchSize: 1000 },
  ));

test("a step is Adam's, with decoupled weight decay", () =>
  property(
    5,
    async ({ engine, trainer, samples, weights }) => {
      const n = weights.length;
      let before = await engine.read(trainer.state);
      for (let step = 1; step <= 3; step++) {
        await trainer.learn(samples, 0.01, 0.01);
        const after = await engine.read(trainer.state);
        for (let i = 0; i < n; i++) {
          // The weights of a sparse feature that is not in the batch stay as they are.
          if (!after[2 * n + i] && after[i] === before[i]) continue;
          const gradient = (after[n + i] - 0.9 * before[n + i]) / 0.1;
          const second = 0.999 * before[2 * n + i] + 0.001 * gradient ** 2;
          const change = after[n + i] / (1 - 0.9 ** step) / (Math.sqrt(second / (1 - 0.999 ** step)) + 1e-8);
          close(after[i], before[i] * (1 - 0.01 * 2) - 0.01 * change, 1e-5);
        }
        before = after;
      }
      assert.not.equal(before.subarray(0, n), weights);
    },
    { decay: 2 },
  ));

test("the scorer of a saved network equals a naive forward pass, and believes its own graph", () =>
  property(25, async ({ engine, trainer, training, naive, weights }) => {
    const { table, train, relationCount, paper } = training;
    const graph = trainer.settings.shape.features.includes("graph");
    const { arrays } = await trainer.save();
    Object.assign(arrays, { sharpness: Float32Array.of(0.5, 0.5, 2) }, graph && graphArrays(train));
    const scorer = await openNetwork({ settings: trainer.settings.shape, arrays }, { slots: TERMS, light: true }, run);
    await scorer.setTerms(0, table, Int32Array.from(table.found.keys()), run);
    const every = Int32Array.from({ length: TERMS * TERMS }, (_, i) => i);
    const pairs = { heads: every.map((i) => i / TERMS), tails: every.map((i) => i % TERMS), relations: every };
    const scored = await scorer.score(pairs.heads, pairs.tails, run);

    const samples = await (await Sampler.open(trainer, pairs)).draw(await engine.put(every), AS_GIVEN);
    for (const [i, sample] of (await naive(samples)).entries()) {
      const logits = logitsOf(sample, weights, trainer);
      const own = softmax(logits.slice(0, relationCount).map((logit) => logit / 2));
      const stated = train.relations.filter(
        (_, j) => graph && train.heads[j] === pairs.heads[i] && train.tails[j] === pairs.tails[i],
      );
      const trust = stated.length ? 0.9 : 0;
      const share = own.reduce((sum, p, k) => sum + (stated.includes(k) ? p : 0), 0);
      const expected = own.map((p, k) => (1 - trust) * p + (stated.includes(k) ? (trust * p) / share : 0));
      close(scored.probabilities.subarray(i * relationCount, (i + 1) * relationCount), expected, 1e-4);
      if (paper) continue;
      const [asTyped, , unrelated] = softmax(logits.slice(relationCount).map((logit) => 2 * logit));
      close(
        [scored.asTyped[i], scored.plausibility[i]],
        [trust + (1 - trust) * asTyped, 1 - (1 - trust) * unrelated],
        1e-4,
      );
    }
    assert.is("plausibility" in scored, !paper);
  }));

test("calibration finds the inverse temperature with the least naive loss", () =>
  property(
    10,
    async ({ engine, trainer, training, samples, naive, weights }) => {
      const batch = await naive(samples);
      const logits = engine.alloc(Float32Array, batch.length * trainer.outputWidth);
      const held = [trainer.record, await engine.putRecords(HeldOut, { samples, count: batch.length, logits })];
      await trainer.infer(samples, logits);
      const rows = batch.map((sample) => logitsOf(sample, weights, trainer));
      const loss = (s) =>
        batch.reduce(
          (sum, { relation }, i) =>
            sum - training.classWeights[relation] * Math.log(softmax(rows[i].map((x) => s * x))[relation]),
          0,
        );
      const best = await engine.call("calibrate", ...held);
      close(await engine.call("meanLoss", ...held, best, false), loss(best) / batch.length, 1e-3);
      const priced = (s) => loss(s) + s + 1 / s;
      assert.ok(priced(best) < Math.min(priced(best * 1.05), priced(best / 1.05)));
    },
    {},
    designs.map((design) => ({ ...design, paper: true })),
  ));

test.run();
