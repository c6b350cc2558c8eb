import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../../src/engine/engine.js";
import { firstEqualRows } from "../../../src/engine/equal.js";
import { Run } from "../../../src/engine/run.js";
import { logisticKernels } from "../../../src/generated/logistic.js";
import { fitLogistic } from "../../../src/methods/logistic/fit.js";
import { openObjective } from "../../../src/methods/logistic/objective.js";
import { cutShards } from "../../../src/methods/logistic/shards.js";
import { scoreBatches } from "../../../src/model/scorers.js";
import { Random } from "../../../src/util/random.js";
import { close, rejects } from "../../support/assert.js";
import { randomValues, seeded } from "../../support/random.js";
import { triplesOf } from "../../support/world.js";

const MIXES = {
  concat: [
    [1, 0, 0],
    [0, 1, 0],
  ],
  mean: [[0.5, 0.5, 0]],
  diff: [[-1, 1, 0]],
  product: [[0, 0, 1]],
};

function generate({ terms, rows, dimensions, relations, seed }) {
  const random = new Random(seed);
  const input = randomValues(terms * dimensions, seed);
  // One term has no vector, and two share theirs.
  input.fill(0, 0, dimensions).copyWithin(dimensions, 2 * dimensions, 3 * dimensions);
  const row = (_, i) => [random.below(terms), random.below(terms), i < relations ? i : random.below(relations)];
  return {
    table: { dimensions, input, found: new Uint8Array(terms).fill(1) },
    triples: triplesOf(Array.from({ length: rows }, row)),
  };
}

function naiveFeatures({ input, dimensions }, blocks, head, tail) {
  const [h, t] = [head, tail].map((term) => [...input.subarray(term * dimensions, (term + 1) * dimensions)]);
  return [...blocks.flatMap(([a, b, c]) => h.map((x, j) => a * x + b * t[j] + c * x * t[j])), 1];
}

function naiveSoftmax(parameters, x) {
  const powers = Array.from({ length: parameters.length / x.length }, (_, k) =>
    Math.exp(x.reduce((sum, value, j) => sum + value * parameters[k * x.length + j], 0)),
  );
  const total = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / total);
}

function naiveLoss(parameters, features, labels, shares, ridge) {
  const width = features[0].length;
  const penalty = parameters.reduce((sum, w, i) => sum + ((i + 1) % width ? w * w : 0), 0);
  return features.reduce(
    (sum, x, i) => sum - shares[labels[i]] * Math.log(naiveSoftmax(parameters, x)[labels[i]]),
    (ridge * penalty) / 2,
  );
}

test("the loss equals its naive twin, and the gradient equals finite differences", () => {
  const cases = fc.record({
    terms: fc.integer({ min: 3, max: 300 }),
    rows: fc.integer({ min: 9, max: 300 }),
    dimensions: fc.integer({ min: 1, max: 19 }),
    relations: fc.integer({ min: 2, max: 9 }),
    seed: fc.nat(),
    features: fc.subarray(Object.keys(MIXES), { minLength: 1 }),
    shardSize: fc.constantFrom(60, 1e6),
  });
  const check = async (size) => {
    const { table, triples } = generate(size);
    const blocks = size.features.flatMap((name) => MIXES[name]);
    const features = Array.from(triples.heads, (head, i) => naiveFeatures(table, blocks, head, triples.tails[i]));
    const shares = randomValues(size.relations, 2).map((value) => (1.5 + value) / size.rows);
    const point = randomValues(size.relations * features[0].length, 3).map((value) => value / 2);
    const lossAt = (parameters) => naiveLoss(parameters, features, triples.relations, shares, 0.01);
    const run = new Run({ threads: 1 });
    await runJob(logisticKernels, run, async (engine) => {
      const x = await engine.put(table.input);
      const shards = await cutShards(await firstEqualRows(engine, x, size.dimensions), triples, size.shardSize, run);
      const problem = {
        x,
        dimensions: size.dimensions,
        blocks,
        triples,
        shards,
        shares,
        ridge: 0.01,
      };
      const objective = await openObjective(engine, problem);
      const [parameters, slope] = [await engine.put(point), engine.alloc(Float32Array, point.length)];
      close(await objective.evaluate(parameters, slope), lossAt([...point]), 1e-4);
      const gradient = await engine.read(slope);
      for (let i = point.length - 1; i >= 0; i -= Math.ceil(point.length / 23)) {
        const moved = (by) => lossAt([...point].with(i, point[i] + by));
        close(gradient[i], (moved(1e-5) - moved(-1e-5)) / 2e-5, 1e-4);
      }
    });
  };
  const examples = [
    [
      {
        terms: 2500,
        rows: 2500,
        dimensions: 3,
        relations: 3,
        seed: 1,
        features: ["concat", "product"],
        shardSize: 1e6,
      },
    ],
  ];
  return fc.assert(fc.asyncProperty(cases, check), { ...seeded(20), examples });
});

const fit = ({ table, triples }, relationCount, features, options = {}, run = new Run({ threads: 1 })) =>
  fitLogistic({ table, train: triples, relationCount, features, paper: true, seed: 1 }, options, run);

test("reaches the minimum that plain gradient descent reaches, and scores as its weights say", async () => {
  const data = generate({ terms: 30, rows: 60, dimensions: 3, relations: 3, seed: 5 });
  const { heads, tails, relations } = data.triples;
  const features = Array.from(heads, (head, i) =>
    naiveFeatures(data.table, [...MIXES.concat, ...MIXES.product], head, tails[i]),
  );
  let point = Array(30).fill(0);
  for (let step = 0; step < 400; step++) {
    const all = features.map((x) => naiveSoftmax(point, x));
    point = point.map((w, at) => {
      const [k, j] = [Math.floor(at / 10), at % 10];
      return (
        w - features.reduce((sum, x, i) => sum + (all[i][k] - Number(relations[i] === k)) * x[j], j < 9 ? w : 0) / 60
      );
    });
  }
  const { loss, fitted } = await fit(data, 3, ["concat", "product"]);
  close(loss, naiveLoss(point, features, relations, Array(3).fill(1 / 60), 1 / 60), 1e-4);
  const scored = [];
  await scoreBatches(fitted, { table: data.table, relationCount: 3 }, data.triples, new Run(), (own) => {
    scored.push(...own.probabilities);
  });
  close(
    scored,
    features.flatMap((x) => naiveSoftmax(point, x)),
    3e-3,
  );
});

test("with two relations, the penalty is on one vector of weights, as in scikit-learn", async () => {
  // By symmetry the intercept is 0, and w minimises log(1 + e^−w) + w² / 4.
  const table = { dimensions: 1, input: Float32Array.of(0, 1, -1), found: new Uint8Array(3).fill(1) };
  const { loss } = await fit(
    {
      table,
      triples: triplesOf([
        [1, 0, 0],
        [2, 0, 1],
      ]),
    },
    2,
    ["diff"],
  );
  const losses = Array.from({ length: 2000 }, (_, i) => Math.log(1 + Math.exp(-i / 1000)) + (i / 1000) ** 2 / 4);
  close(loss, Math.min(...losses), 1e-5);
});

test("gives the same weights on any number of threads", async () => {
  const data = generate({ terms: 4000, rows: 9000, dimensions: 40, relations: 6, seed: 1 });
  const on = async (threads) => (await fit(data, 6, ["concat", "product"], {}, new Run({ threads }))).fitted;
  assert.equal(await on(1), await on(3));
});

test("by default, the scale of the vectors does not matter", async () => {
  const { table, triples } = generate({ terms: 30, rows: 60, dimensions: 5, relations: 3, seed: 1 });
  const lossAt = async (scale) => {
    const scaled = { ...table, input: table.input.map((value) => scale * value) };
    return (await fitLogistic({ table: scaled, train: triples, relationCount: 3 }, {}, new Run({ threads: 1 }))).loss;
  };
  for (const scale of [1e-30, 1e20]) close(await lossAt(scale), await lossAt(1), 1e-4);
});

test("says when it has not converged, and refuses a loss that is not finite", async () => {
  const data = generate({ terms: 30, rows: 60, dimensions: 5, relations: 3, seed: 1 });
  const run = new Run();
  await fit(data, 3, ["concat"], { epochs: 1 }, run);
  assert.match(run.warnings[0], /not converged after 1 iteration/);
  data.table.input.fill(3e38, 20);
  await rejects(fit(data, 3, ["concat"]), /not a finite number/);
});

test.run();
