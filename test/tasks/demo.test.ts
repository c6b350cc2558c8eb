import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readPairs } from "../../src/index.js";
import { samplePairs } from "../../src/pairs/sample/pairs.js";
import { demo } from "../../src/tasks/demo.js";
import { CLI, relvec, scratch } from "../support/cli.js";

const keyOf = ({ head, tail }) => [head, tail].sort().join().toLowerCase();

test("the demo beats its baselines, and labels pairs that are not in its sample", async () => {
  const { pairs, clustered, trained, predictions } = await demo();
  const known = new Set(pairs.map(keyOf));
  assert.is(known.size, pairs.length);
  assert.equal([clustered.pairs.used, clustered.warnings], [pairs.length, []]);
  assert.ok(clustered.scores.vMeasure > 0.25);
  assert.ok(trained.scores.accuracy > trained.scores.baselines.tailLookup.accuracy + 0.2);
  assert.ok(predictions.every((pair) => pair.predicted && !known.has(keyOf(pair))));
  assert.is(predictions.find(({ head }) => head === "Chopin").predicted, "instance_of");
});

test("the command prints its three steps, warns of nothing, and can write the sample", async () => {
  const folder = scratch();
  const { stdout, stderr } = relvec(folder, ["demo", "-o", "sample.csv"]);
  assert.is(stderr, "");
  assert.match(stdout, /1\. Cluster.*2\. Train.*3\. Predict.*relvec cluster sample\.csv/s);
  assert.equal(await readPairs(join(folder, "sample.csv")), samplePairs());
});

test("a bare npm start runs it, and its hints go through npm", () => {
  const env = { ...process.env, npm_lifecycle_event: "start" };
  assert.match(execFileSync(process.execPath, [CLI], { env, encoding: "utf8" }), /3\. Predict.*npm start -- cluster/s);
});

test.run();
