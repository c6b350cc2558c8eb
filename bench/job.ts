// What a benchmark is, and the kinds that run on both generated and real inputs.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Graph } from "./inputs.js";
import { type Answer, cli, type Outcome, peer, SCRATCH, type Task } from "./runners.js";

export interface Trial {
  task: Task;
  peers?: Record<string, () => Promise<Outcome>>;
  /** Throws if the answer is wrong. `theirs` is the first peer's. */
  check(ours: Answer, theirs: Answer): void | Promise<void>;
}

export interface Job {
  name: string;
  size: "small" | "usual" | "large" | "real";
  /** How much input there is, in words. */
  input: string;
  /** Default: all. */
  interfaces?: string[];
  /** Makes the inputs, off the clock. */
  prepare(): Promise<Trial>;
}

export function atLeast(what: string, value: number, least: number): void {
  assert(value >= least, `${what} is ${value}, below ${least}`);
}

export function near(what: string, value: number, expected: number, tolerance: number): void {
  assert(Math.abs(value - expected) <= tolerance, `${what} is ${value}, not ${expected}`);
}

export function shareOf<T>(items: T[], holds: (item: T) => boolean): number {
  return items.filter(holds).length / items.length;
}

type Files = Omit<Graph, "test">;

export function fastcluster({ pairs, vectors, contextVectors }: Files, measure: string, k: number): Trial["peers"] {
  return { fastcluster: () => peer("cluster.py", [pairs], { vectors, contextVectors, measure, k }) };
}

export function paperClustering(files: Files, measure: string, k: number): Trial {
  const { pairs, vectors, contextVectors } = files;
  return {
    task: { command: "cluster", inputs: [pairs], options: { vectors, contextVectors, measure, k, paper: true } },
    peers: fastcluster(files, measure, k),
    check({ scores }, theirs) {
      for (const key of ["vMeasure", "ari", "largestShare"]) near(key, scores[key], theirs.scores[key], 0.01);
    },
  };
}

export function paperLogistic({ pairs, test, vectors }: Graph): Trial {
  return {
    task: { command: "train", inputs: [pairs], options: { test, vectors, model: "logistic", paper: true } },
    peers: { "scikit-learn": () => peer("logistic.py", [pairs], { test, vectors }) },
    check({ loss, scores }, theirs) {
      atLeast("the peer's loss plus 1e-4", theirs.loss + 1e-4, loss);
      // One test row either way is allowed, which on small inputs is more than half a point.
      near("accuracy", scores.accuracy, theirs.scores.accuracy, 0.005 + 1 / scores.count);
    },
  };
}

/** `options` choose relvec's network; the peer's is always the paper's. */
export function network({ pairs, test, vectors }: Graph, options: Task["options"]): Trial {
  return {
    task: { command: "train", inputs: [pairs], options: { test, vectors, ...options } },
    peers: { PyTorch: () => peer("mlp.py", [pairs], { test, vectors }) },
    // Two seeds differ by chance, the more so on few rows.
    check: ({ scores }, theirs) =>
      atLeast("accuracy", scores.accuracy, theirs.scores.accuracy - Math.max(0.01, 1 / Math.sqrt(scores.count))),
  };
}

/** Trains a model, once, for the jobs that apply one. */
export async function savedModel({ pairs, vectors }: Files, options: Task["options"]): Promise<string> {
  const output = join(SCRATCH, `${basename(pairs)}-${options.model ?? "default"}.model`);
  if (existsSync(output)) return output;
  await cli({ command: "train", inputs: [pairs], options: { vectors, ...options, testShare: 0, output } });
  return output;
}

export function prediction(model: string, { pairs, vectors }: Files, unlabelled: string, least: number): Trial {
  return {
    task: { command: "predict", inputs: [model, unlabelled], options: { vectors } },
    peers: { "scikit-learn": () => peer("predict.py", [pairs, unlabelled], { vectors }) },
    check: ({ rows }) =>
      atLeast(
        "accuracy",
        shareOf<Answer>(rows, (row) => row.predicted === row.relation),
        least,
      ),
  };
}

export const GENSIM_VECTORS: string = join(SCRATCH, "gensim.bin");

export function wordTraining(corpus: string, options: Task["options"], check: Trial["check"]): Trial {
  return {
    task: { command: "word2vec", inputs: [corpus], options },
    peers: { gensim: () => peer("word2vec.py", [corpus], { ...options, o: GENSIM_VECTORS }) },
    check(ours, theirs) {
      assert.equal(ours.words, theirs.words);
      return check(ours, theirs);
    },
  };
}
