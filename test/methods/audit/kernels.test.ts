import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../../src/engine/engine.js";
import { Run } from "../../../src/engine/run.js";
import { Evidence } from "../../../src/generated/assembly/audit/posterior.js";
import { Judged } from "../../../src/generated/assembly/links/judge.js";
import { linksKernels } from "../../../src/generated/links.js";
import { learnDecisions } from "../../../src/methods/audit/review.js";
import { PRIORS } from "../../../src/methods/audit/settings.js";
import { classifyTriples, spellingsOf } from "../../../src/methods/network/audit.js";
import { range } from "../../../src/util/arrays.js";
import { Random } from "../../../src/util/random.js";
import { randomValues } from "../../support/random.js";

const run = new Run({ threads: 1 });
const sum = (values) => values.reduce((a, b) => a + b, 0);
const near = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) < tolerance, `${actual} is not ${expected}`);

test("the odds settle where each fault's share is its mean posterior", () =>
  runJob(linksKernels, run, async (engine) => {
    const n = 2000;
    // 3% speak for another relation and 1% for reversal; a few more are in doubt.
    const ratios = Array.from({ length: n }, (_, i) => [i < 60 ? 900 : 0.01, i >= 1980 ? 900 : 0.01, i % 9 ? 0.1 : 5]);
    const out = {
      odds: engine.alloc(Float32Array, 3),
      logOdds: engine.alloc(Float32Array, n),
      faults: engine.alloc(Int32Array, n),
    };
    const fields = {
      ...PRIORS.stated,
      ...out,
      count: n,
      ratios: await engine.put(Float32Array.from(ratios.flat())),
    };
    const evidence = await engine.putRecords(Evidence, fields);
    const [all, totals] = [await engine.put(range(n)), engine.alloc(Float64Array, 3)];
    await engine.call("findPosteriors", evidence, all, n, out.odds, totals);

    const [odds, logOdds, faults] = await Promise.all(Object.values(out).map((block) => engine.read(block)));
    const weights = ratios.map((own) => own.map((ratio, fault) => ratio * odds[fault]));
    for (const [fault, share] of [0.03, 0.01, 0.005].entries()) {
      const found = sum(weights.map((own) => own[fault] / (1 + sum(own))));
      near(odds[fault] / (1 + sum(odds)), 0.0005 + (found + 1) / (n + 100), 1e-5);
      near(odds[fault], share, 0.003);
    }
    for (const [i, own] of weights.entries()) {
      near(logOdds[i], Math.log(sum(own)), 1e-5);
      assert.is(faults[i], own.indexOf(Math.max(...own)));
    }
  }));

test("the classifier tells a wrong tail by the spelling of the terms' names, and by their neighbours' vectors", async () => {
  const random = new Random(1);
  const n = 400;
  const stems = Array.from({ length: n }, () => String.fromCharCode(...range(7).map(() => 97 + random.below(26))));
  // Term 3i leads to 3i + 1, which leads to 3i + 2. The last 20 triples join two such chains.
  const heads = Int32Array.from([
    ...range(n).map((i) => 3 * i),
    ...range(n - 20).map((i) => 3 * i + 1),
    ...range(20).map((i) => 3 * (n - 1 - i) + 1),
  ]);
  const tails = heads.map((head, row) => (row < 2 * n - 20 ? head + 1 : 3 * (n - 1 - ((row + 1) % 20)) + 2));
  const train = { heads, tails, relations: heads.map((head) => head % 3) };
  const terms = Array.from(range(3 * n), String);
  const found = async (nameOf, seedOf) => {
    const input = Float32Array.from(terms.flatMap((_, i) => [...randomValues(32, 1 + seedOf(i))]));
    const table = { dimensions: 32, input, found: new Uint8Array(3 * n).fill(1) };
    const spellings = spellingsOf(
      terms,
      terms.map((_, i) => ({ name: nameOf(i) })),
    );
    const { ratios } = await classifyTriples(
      { table, train, relationCount: 2, paper: false, seed: 1 },
      train,
      { folds: 2, spellings },
      run,
    );
    const worst = range(2 * n).sort((a, b) => ratios[3 * b + 2] - ratios[3 * a + 2]);
    // By vectors alone, the other edge of a broken chain is as suspect.
    return worst.subarray(0, 45).filter((row) => row >= 2 * n - 20).length;
  };
  const [unnamed, unlike] = [() => "", (i) => i];
  assert.ok((await found(unnamed, unlike)) < 6);
  assert.ok((await found((i) => stems[Math.floor(i / 3)] + "xyz"[i % 3], unlike)) > 16);
  assert.ok((await found(unnamed, (i) => (i % 3 === 2 ? i - 2 : i))) > 16);
});

test("many decisions teach a rule for each relation, and one changes little", () =>
  runJob(linksKernels, run, async (engine) => {
    const n = 600;
    const rows = Float32Array.from(randomValues(n * Judged.Count, 1), (value) => 5 * value);
    const relations = range(n).map((i) => i % 2);
    const rejected = relations.map((relation, i) => Number(rows[i * Judged.Count + Judged.Tails] > 0) ^ relation);
    const learn = async (decided) =>
      learnDecisions(engine, {
        rows: await engine.put(rows),
        relations,
        logOdds: new Float32Array(n),
        decisions: range(decided),
        rejected,
      });
    const unseen = (await learn(400)).subarray(400);
    assert.ok(unseen.filter((logOdds, i) => Number(logOdds > 0) === rejected[400 + i]).length > 180);
    assert.ok((await learn(1)).subarray(1).every((logOdds) => Math.abs(logOdds) < 1.5));
  }));

test.run();
