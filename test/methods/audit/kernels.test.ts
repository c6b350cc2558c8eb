import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../../src/engine/engine.js";
import { Run } from "../../../src/engine/run.js";
import { Evidence } from "../../../src/generated/assembly/audit/posterior.js";
import { Judged } from "../../../src/generated/assembly/links/judge.js";
import { linksKernels } from "../../../src/generated/links.js";
import { learnDecisions } from "../../../src/methods/audit/review.js";
import { PRIORS, WEIGHTS } from "../../../src/methods/audit/settings.js";
import { range } from "../../../src/util/arrays.js";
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
      ...WEIGHTS,
      ...PRIORS.stated,
      ...out,
      count: n,
      ratios: await engine.put(Float32Array.from(ratios.flat())),
    };
    const evidence = await engine.putRecords(Evidence, fields);
    const [all, totals] = [await engine.put(range(n)), engine.alloc(Float64Array, 3)];
    for (let i = 0; i < 30; i++) await engine.call("updateOdds", evidence, all, n, totals);
    await engine.call("findPosteriors", evidence);

    const [odds, logOdds, faults] = await Promise.all(Object.values(out).map((block) => engine.read(block)));
    const weights = ratios.map((own) => own.map((ratio, fault) => ratio * odds[fault]));
    for (const [fault, share] of [0.03, 0.01, 0.005].entries()) {
      const found = sum(weights.map((own) => own[fault] / (1 + sum(own))));
      near(odds[fault] / (1 + sum(odds)), 0.001 + (found + 2) / (n + 100), 1e-5);
      near(odds[fault], share, 0.003);
    }
    for (const [i, own] of weights.entries()) {
      near(logOdds[i], Math.log(sum(own)), 1e-5);
      assert.is(faults[i], own.indexOf(Math.max(...own)));
    }
  }));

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
