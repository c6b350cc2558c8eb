// Scoring a learner on rows that it was not fitted on.

import type { Protocol } from "../dataset/protocol.js";
import { listNames } from "../dataset/relations.js";
import type { RowSet, Rows } from "../dataset/rows.js";
import { isUsable } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { Fit, Training } from "../methods/learner.js";
import { baselineAnswers, countTraining } from "../metrics/baselines.js";
import { type Answered, type ClassifierScores, scoreAnswers } from "../metrics/classes.js";
import type { Pair } from "../pairs/pair.js";
import { joined, placesOf } from "../util/arrays.js";
import { count } from "../util/text.js";
import { scoreBatches, takeLikeliest } from "./scorers.js";

/** A test row with the model's answer. The answer is absent if the model could not use the row. */
export interface TestRow extends Pair {
  predicted?: string;
  probability?: number;
  /** Absent for a row that was not scored. */
  correct?: boolean;
}

export interface Tested {
  scores: ClassifierScores;
  /** The test rows, in input order. */
  rows: TestRow[];
  /** For each of `rows`, its index in `scores.confusion`; −1 for a repeat, or a row that was not scored. */
  cells: Int32Array;
}

export const TEST_COLUMNS = ["predicted", "probability", "correct"];

/** The answers of a fit, and of the baselines, to test triples that index its own table. */
export async function answer(
  { fitted, features }: Fit,
  training: Training,
  test: Rows,
  { needsBothVectors }: Protocol,
  run: Run,
): Promise<Answered> {
  const { table, relationCount } = training;
  const n = test.heads.length;
  const answers = { predicted: new Int32Array(n), probability: new Float32Array(n) };
  await scoreBatches(fitted, training, test, run, ({ probabilities }, first) =>
    takeLikeliest(probabilities, relationCount, answers, first),
  );
  const counts = countTraining(training.train, table.found.length, relationCount);
  const graph = features.includes("graph");
  const known = (term: number): boolean =>
    table.found[term] > 0 || (graph && (counts.byHead[term] >= 0 || counts.byTail[term] >= 0));
  for (let i = 0; i < n; i++)
    if (!isUsable(known(test.heads[i]), known(test.tails[i]), needsBothVectors)) answers.predicted[i] = -1;
  return { ...test, ...baselineAnswers(counts, test.heads, test.tails), ...answers };
}

/** The answers of several folds as one. */
export function joinAnswers(folds: Answered[]): Answered {
  const keys = Object.keys(folds[0]) as (keyof Answered)[];
  return Object.fromEntries(keys.map((key) => [key, joined(...folds.map((fold) => fold[key] as Int32Array))])) as never;
}

/**
 * Scores the answers to some of the set's rows. A set that is `whole`, as a test file is, gets a row
 * for each of its pairs; otherwise only those that were scored do.
 */
export function tested(
  answered: Answered,
  { pairs, firsts }: RowSet,
  { names, protocol, whole }: { names: readonly string[]; protocol: Protocol; whole: boolean },
): Tested {
  const scored = answered.positions;
  const { scores, cells } = scoreAnswers(answered, names, protocol);
  const places = placesOf(scored, pairs.length);
  const shown = whole ? places.map((_, i) => i) : scored.slice().sort();
  const rows = Array.from(shown, (i): TestRow => {
    const place = places[firsts[i]];
    const cell = scores.confusion[cells[place]];
    const probability = cell?.predicted === undefined ? undefined : answered.probability[place];
    const correct = cell && cell.predicted === cell.relation;
    return Object.assign({}, pairs[i], { predicted: cell?.predicted, probability, correct });
  });
  return { scores, rows, cells: shown.map((i) => cells[places[i]] ?? -1) };
}

/** Names the test relations that the model cannot give. */
export function warnOfUnlearnt(
  test: Int32Array,
  names: readonly string[],
  learnt: (relation: number) => boolean,
  run: Run,
): void {
  const unlearnt = test.filter((relation) => !learnt(relation));
  if (!unlearnt.length) return;
  const which = listNames([...new Set(unlearnt)].map((relation) => names[relation]));
  run.warn(`Counted as wrong: ${count(unlearnt.length, "test row")} with a relation that training lacks (${which}).`);
}
