// The same input and seed must give the same bytes in every runtime, on any number of threads.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { graph } from "../bench/inputs.js";
import { chromium, deno, node, nodeLts } from "../bench/runners.js";
import { ISOLATED } from "./support/browser.js";
import { scratch } from "./support/cli.js";

const home = scratch();
const NO_WORKERS = { "content-security-policy": "worker-src 'none'" };

const RUNTIMES = {
  "Node on two threads": [node, 2],
  "the newest LTS Node on two threads": [nodeLts, 2],
  "Deno on one thread": [deno, 1],
  "Deno on two threads": [deno, 2],
  "an isolated page on one thread": [(task) => chromium(task, ISOLATED), 1],
  "an isolated page on two threads": [(task) => chromium(task, ISOLATED), 2],
  "a page without isolation": [(task) => chromium(task, {}), 2],
  "a page whose workers are blocked": [(task) => chromium(task, NO_WORKERS), 2],
};

const TASKS = {
  "the paper's tree": ["cluster", { paper: true, measure: "in-out-add", k: 9 }],
  "the default tree and clusters": ["cluster", {}],
  "a logistic model": ["train", { model: "logistic", paper: true }],
  "the paper's perceptron": ["train", { model: "mlp", paper: true, epochs: 3 }],
  "suggestions and their model": ["suggest", {}],
  "the default model": ["train", { epochs: 3 }],
};

for (const [what, [command, own]] of Object.entries(TASKS)) {
  test(`every runtime gives the same bytes for ${what}`, async () => {
    // Large enough that the helper threads start and take tasks.
    const { pairs, vectors, contextVectors } = await graph({ pairs: 4000, dimensions: 101, context: true }, home);
    const digest = async (run, threads, more = {}) => {
      const options = { vectors, ...(command === "cluster" && { contextVectors }), ...own, ...more, threads };
      return (await run({ command, inputs: [pairs], options })).answer.digest;
    };
    const expected = await digest(node, 1);
    assert.is.not(await digest(node, 1, command === "cluster" ? { measure: "first" } : { seed: 2 }), expected);
    for (const [name, [run, threads]] of Object.entries(RUNTIMES))
      assert.is(await digest(run, threads), expected, name);
  });
}

test.run();
