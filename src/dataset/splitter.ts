// Where a job's test rows come from: a file, one split or folds.

import type { Run } from "../engine/run.js";
import { oneOf, RelvecError, wholeNumber } from "../util/errors.js";
import { seedOf } from "../util/random.js";
import { count } from "../util/text.js";
import type { Data, DataOptions } from "./data.js";
import { crossFolds, holdOut, SPLITS, type Split, type SplitKind } from "./split.js";

export interface SplitOptions {
  /** The share of the triples to score on, when there is no `test`. Default: 0.2. With 0, nothing is scored. */
  testShare?: number;
  /** `terms` keeps the terms of training and test apart. Default: `random`, stratified by relation. */
  split?: SplitKind;
  /** Scores by cross-validation with this many folds, in place of one split. */
  folds?: number;
  seed?: number;
}

/** How the scores came about. */
export interface SplitSummary {
  /** `file` is the caller's own test triples. */
  kind: SplitKind | "file";
  /** Rows fitted on and scored on. With folds, `train` is a fold's mean and `test` their sum. */
  train: number;
  test: number;
  /** Each fold's accuracy. */
  folds?: number[];
}

/**
 * Checks the options, and returns a function that splits the data: training rows of `given`, and test rows of `test`
 * or else of `given`. It gives no splits if nothing is to be scored, or if there are too few triples to spare any.
 */
export function splitter(options: SplitOptions & DataOptions): (data: Data, run: Run) => Split[] {
  const { testShare = 0.2, folds, paper = false } = options;
  const kind = oneOf("split", options.split ?? "random", SPLITS);
  if (!(testShare >= 0 && testShare < 1))
    throw new RelvecError(`testShare must be from 0 to below 1; got ${testShare}.`);
  if (folds !== undefined) wholeNumber("folds", folds, 2, 1000);
  const ways = [options.test, options.testShare, folds].filter((way) => way !== undefined);
  if (ways.length > 1 || (options.test && kind === "terms")) {
    throw new RelvecError("Choose one way to get test rows: --test, or a --split with either --test-share or --folds.");
  }
  return ({ given, test, terms, relationCount }, run) => {
    const every = ({ length }: Int32Array): Int32Array => new Int32Array(length).map((_, i) => i);
    if (test) return [{ train: every(given.rows), test: every(test.rows) }];
    if (!testShare) return [];
    const plan = { kind, termCount: terms.length, relationCount, paper, seed: seedOf(options) };
    const splits = folds ? crossFolds(given.triples, folds, plan) : [holdOut(given.triples, testShare, plan)];
    if (splits.every((split) => split.train.length && split.test.length)) return splits;
    const cause = kind === "terms" ? "too few, or share too many terms," : "too few";
    const message = `The ${count(given.rows.length, "triple")} are ${cause} to split into ${folds ? `${folds} folds` : "training and test rows"}`;
    if (folds || kind === "terms")
      throw new RelvecError(`${message}. Use ${folds ? "fewer --folds" : "--split random"}.`);
    run.warn(`${message}, so the model has no score.`);
    return [];
  };
}
