import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../src/engine/engine.js";
import { Run } from "../../src/engine/run.js";
import { clusterKernels } from "../../src/generated/cluster.js";
import { cluster, pick, train, Vectors } from "../../src/index.js";
import { Random } from "../../src/util/random.js";
import { rejects } from "../support/assert.js";

const [KINDS, DIMENSIONS] = [6, 16];

/** Pairs of six kinds, whose terms lie about their kind's two centres. */
function world(size, noise) {
  const random = new Random(3);
  const draw = (scale) => Array.from({ length: DIMENSIONS }, () => scale * (random.unit() - 0.5));
  const centres = Array.from({ length: 2 * KINDS }, () => draw(1));
  const words = Array.from({ length: 2 * size }, (_, i) => `w${i}`);
  const input = Float32Array.from(words.flatMap((_, i) => draw(noise).map((x, j) => x + centres[i % (2 * KINDS)][j])));
  const pairs = Array.from({ length: size }, (_, i) => ({
    head: words[2 * i],
    tail: words[2 * i + 1],
    relation: `r${i % KINDS}`,
  }));
  const unlabelled = pairs.map(({ head, tail }) => ({ head, tail }));
  return { pairs, unlabelled, options: { vectors: new Vectors({ words, input }), threads: 1 } };
}

test("the greedy step agrees with a plain sum, for any remainder", async () => {
  const random = new Random(1);
  for (const n of [1, 4, 7, 33]) {
    const [rows, covered, weights] = [5 * n, n, n].map((length) => Float32Array.from({ length }, () => random.unit()));
    const gains = [0, 1, 2, 3, 4].map((i) =>
      weights.reduce((sum, w, j) => sum + w * Math.max(0, rows[i * n + j] - covered[j]), 0),
    );
    const best = gains.indexOf(Math.max(...gains));
    await runJob(clusterKernels, new Run({ threads: 1 }), async (engine) => {
      const own = await engine.put(covered);
      assert.is(await engine.call("coverBest", await engine.put(rows), 5, n, own, await engine.put(weights)), best);
      assert.equal(
        await engine.read(own),
        covered.map((value, j) => Math.max(value, rows[best * n + j])),
      );
    });
  }
});

test("the first picks are one of each kind, the same on any thread count", async () => {
  const { pairs, unlabelled, options } = world(300, 0.5);
  const { rows } = await pick(unlabelled, { ...options, top: KINDS });
  assert.is(new Set(rows.map(({ line }) => pairs[line - 1].relation)).size, KINDS);
  assert.ok(rows.every((row) => row.head === pairs[row.line - 1].head && !row.predicted && !row.relation));
  assert.equal((await pick(unlabelled, { ...options, top: KINDS, threads: 2 })).rows, rows);
});

test("later picks go where labels are missing, repeat none, and have guesses", async () => {
  const { pairs, unlabelled, options } = world(300, 0.5);
  const labelled = pairs.slice(0, 30).filter(({ relation }) => relation !== "r2");
  const [first] = (await pick([...unlabelled, ...labelled], { ...options, top: 1 })).rows;
  assert.is(pairs[first.line - 1].relation, "r2");
  const { rows, warnings } = await pick([...unlabelled, ...unlabelled, ...pairs.slice(0, 30)], {
    ...options,
    top: 500,
  });
  assert.equal(
    rows.map(({ line }) => line).sort((a, b) => a - b),
    pairs.map((_, i) => i + 1).slice(30),
  );
  assert.ok(rows.every((row) => row.predicted === pairs[row.line - 1].relation));
  assert.match(warnings.join(), "only 270 rows left");
  await rejects(pick(pairs, options), /Every row has a relation/);
  await rejects(pick([...unlabelled, ...pairs], options), /No row is left/);
});

test("unlabelled rows raise the accuracy, and stay out of the scores and of the model's graph", async () => {
  const { pairs, unlabelled, options } = world(900, 1.8);
  const [labelled, held] = [pairs.slice(0, 12), pairs.slice(600)];
  const alone = await train(labelled, { ...options, test: held });
  const rows = [...unlabelled.slice(0, 600), ...labelled];
  const helped = await train(rows, { ...options, test: held });
  assert.ok(
    helped.scores.accuracy > alone.scores.accuracy + 0.03,
    `${helped.scores.accuracy}, ${alone.scores.accuracy}`,
  );
  assert.equal([helped.pairs.read, helped.pairs.used, helped.pairs.guessed], [600, 12, 588]);
  assert.not.match(helped.warnings.join(), "Left out");
  assert.equal(helped.model.content.terms, alone.model.content.terms);
  assert.is((await train(rows, { ...options, epochs: 2 })).scores.count, 12);
  for (const other of [{ paper: true }, { model: "logistic" }]) {
    const { pairs: counts, warnings } = await train(rows, { ...options, ...other, testShare: 0 });
    assert.is(counts.guessed, undefined);
    assert.match(warnings.join(), "Left out 588 rows with no relation");
  }
});

test("a test row's label does not spread to the rows that its model learns from", async () => {
  const { pairs, unlabelled, options } = world(240, 0.1);
  // Each kind has one label, so a fold that holds it out cannot know it.
  const { scores } = await train([...unlabelled, ...pairs.slice(0, KINDS)], { ...options, folds: 2 });
  assert.is(scores.accuracy, 0);
});

test("scores on clusters, named or not, are called agreement", async () => {
  const { pairs, unlabelled, options } = world(120, 0.5);
  const { rows } = await cluster(unlabelled, { ...options, k: KINDS });
  const isAgreement = async (own, more) => {
    const { split, warnings } = await train(own, { ...options, model: "logistic", ...more });
    assert.is(/agreement with the clustering/.test(warnings.join()), Boolean(split.ofClusters));
    return Boolean(split.ofClusters);
  };
  assert.ok(await isAgreement(rows, { map: { 1: "first" } }));
  assert.ok(await isAgreement(rows.map((row) => ({ ...row, relation: `kind ${row.cluster}` }))));
  assert.not.ok(await isAgreement(rows.map((row, i) => ({ ...row, relation: `kind ${i % 5}` }))));
  assert.not.ok(await isAgreement(rows, { test: pairs }));
});

test("on request, the pairs that fit no cluster get none", async () => {
  const { unlabelled, options } = world(300, 0.3);
  const strays = [0, 2, 4, 6].map((i) => ({ head: `w${i + 1}`, tail: `w${i + 4}` }));
  const { rows, pairs } = await cluster([...unlabelled, ...strays], { ...options, k: KINDS, minFit: 0.8 });
  assert.equal(
    rows.filter((row) => !row.cluster).map(({ head, tail }) => ({ head, tail })),
    strays,
  );
  assert.is(pairs.setAside, strays.length);
});

test.run();
