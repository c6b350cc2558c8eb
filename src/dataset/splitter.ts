// Where a job's test rows come from: a file, one split or folds.

import { tally } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { seedOf } from "../util/random.js";
import { count } from "../util/text.js";
import type { DataOptions, EmbeddedDataset } from "./dataset.js";
import type { Protocol } from "./protocol.js";
import type { Rows } from "./rows.js";
import type { Split } from "./split.js";
import { crossFolds, holdOut, type SplitKind } from "./split.js";
import { selectRows } from "./triples.js";

export interface SplitOptions {
  /** The share of the triples to score on, when there is no `test`. Default: 0.2, or five folds of under 500 triples. With 0, nothing is scored. */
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
  /** The test rows' labels are clusters, so the scores are agreement with a clustering. */
  ofClusters?: true;
}

export interface RowSplit {
  train: Rows;
  test: Rows;
}

const TEST_SHARE = 0.2;
/** One split of fewer triples would score under 100 rows, whose accuracy can be ten points off by chance. */
const FEW_ROWS = 500;
const FOLDS = 5;

export function checkSplitOptions({ test, testShare, folds, split }: SplitOptions & DataOptions): void {
  const ways = [test, testShare, folds].filter((way) => way !== undefined);
  if (ways.length > 1 || (test && split === "terms")) {
    throw new RelvecError("Choose one way to get test rows: `test`, or a `split` with either `testShare` or `folds`.");
  }
}

/** It gives no splits if nothing is to be scored. */
export function splitDataset(data: EmbeddedDataset, options: SplitOptions, protocol: Protocol): RowSplit[] {
  const { testShare, folds, split: kind = "random" } = options;
  const { given, test, relationCount } = data;
  if (test) return [{ train: given.rows, test: test.rows }];
  if (testShare === 0) return [];
  // Every model is tested on the same rows, whether or not it can use them, so that their scores compare.
  const { rows } = data.scorable;
  const n = rows.heads.length;
  const plan = {
    kind,
    termCount: data.terms.length,
    relationCount,
    groupPairs: protocol.groupPairs,
    seed: seedOf(options),
  };
  const isWhole = (split: Split): unknown => split.train.length && split.test.length;
  let splits = folds ? crossFolds(rows, folds, plan) : [holdOut(rows, testShare ?? TEST_SHARE, plan)];
  const few = (protocol.refit && n < FEW_ROWS) || !splits.every(isWhole);
  if (few && !folds && !testShare && kind === "random") splits = crossFolds(rows, FOLDS, plan).filter(isWhole);
  if (!splits.length || !splits.every(isWhole)) {
    const cause = kind === "terms" ? "too few, or share too many terms," : "too few";
    const parts = folds ? `${folds} folds` : "training and test rows";
    const wayOut = folds ? "fewer `folds`" : kind === "terms" ? '`split: "random"`' : "more triples";
    throw new RelvecError(`The ${count(n, "triple")} are ${cause} to split into ${parts}. Use ${wayOut}.`);
  }
  const usable = tally(given.rows.positions, given.pairs.length);
  return splits.map((split) => {
    const train = split.train.filter((row) => usable[rows.positions[row]]);
    if (train.length) return { train: selectRows(rows, train), test: selectRows(rows, split.test) };
    throw new RelvecError(
      "Every triple that has vectors fell among the test rows. Use `testShare: 0`, or other `vectors`.",
    );
  });
}

export function summariseSplits(splits: RowSplit[], options: SplitOptions & DataOptions): SplitSummary {
  const total = (side: keyof RowSplit): number => splits.reduce((sum, split) => sum + split[side].heads.length, 0);
  const kind = options.test ? "file" : (options.split ?? "random");
  return { kind, train: Math.round(total("train") / splits.length), test: total("test") };
}
