// Scoring a learner on rows that it was not fitted on.

import { likeliest, otherRelations } from "../dataset/filter.js";
import type { Labels, RowLabels } from "../dataset/labels.js";
import { addLabels } from "../dataset/labels.js";
import type { Protocol } from "../dataset/protocol.js";
import { listNames } from "../dataset/relations.js";
import type { RowSet, Rows } from "../dataset/rows.js";
import type { Triples } from "../dataset/triples.js";
import { isMention, isUsable } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { Fit, Training } from "../methods/learner.js";
import { baselineAnswers } from "../metrics/baselines.js";
import { type Answered, type ClassifierScores, scoreAnswers } from "../metrics/classes.js";
import { withFields } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { joined, placesOf, tally } from "../util/arrays.js";
import { count } from "../util/text.js";
import { scoreBatches } from "./scorers.js";

/** A test row with the model's answer. The answer is absent if the model could not use the row. */
export interface TestRow extends Pair, RowLabels {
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

export interface Scoring {
  names: readonly string[];
  labels: Labels;
  protocol: Protocol;
  /** The triples whose relations are set aside where a test row states another for the same pair. */
  stated: Triples[];
}

export function roundProbabilities(rows: TestRow[]): TestRow[] {
  return rows.map((row) => ({ ...row, probability: row.probability && Number(row.probability.toFixed(4)) }));
}

export const TEST_COLUMNS = ["predicted", "probability", "correct"];

/** The answers of a fit, and of the baselines, to test rows that index its own table. */
export async function answer(
  { fitted, features }: Fit,
  training: Training,
  test: Rows,
  { stated, protocol }: Scoring,
  run: Run,
): Promise<Answered> {
  const { table, train, relationCount } = training;
  const { heads, tails } = test;
  const edges = tally(joined(train.heads, train.tails), table.found.length);
  const known = (term: number): unknown => table.found[term] || (features.includes("graph") && edges[term]);
  const setAside = otherRelations(test, stated);
  const [predicted, probability] = [new Int32Array(heads.length).fill(-1), new Float32Array(heads.length)];
  await scoreBatches(fitted, training, test, run, ({ probabilities }, first) => {
    for (let at = 0, i = first; at < probabilities.length; at += relationCount, i++) {
      const read = features.includes("sentence") && isMention(test, i);
      if (!read && !isUsable(known(heads[i]), known(tails[i]), protocol.needsBothVectors)) continue;
      [predicted[i], probability[i]] = likeliest(probabilities.subarray(at, at + relationCount), setAside(i));
    }
  });
  const bothKnown = heads.map((head, i) => Number(edges[head] > 0 && edges[tails[i]] > 0));
  return {
    ...test,
    ...baselineAnswers(train, test, relationCount, setAside),
    known: bothKnown,
    predicted,
    probability,
  };
}

/**
 * Scores the answers to some of the set's rows. A set that is `whole`, as a test file is, gets a row
 * for each of its pairs; otherwise only those that were scored do.
 */
export function tested(
  answered: Answered,
  { pairs, firsts }: RowSet,
  { names, labels, stated }: Scoring,
  whole: boolean,
): Tested {
  const scored = answered.positions;
  const { scores, cells } = scoreAnswers(answered, names, stated);
  const places = placesOf(scored, pairs.length);
  const shown = whole ? places.map((_, i) => i) : scored.slice().sort();
  const rows = Array.from(shown, (i): TestRow => {
    const place = places[firsts[i]];
    const cell = scores.confusion[cells[place]];
    const probability = cell?.predicted === undefined ? undefined : answered.probability[place];
    const correct = cell && cell.predicted === cell.relation;
    return withFields(pairs[i], { predicted: cell?.predicted, probability, correct });
  });
  return { scores, rows: addLabels(rows, labels), cells: shown.map((i) => cells[places[i]] ?? -1) };
}

/** Names the relations of test rows that the model could not have given. */
export function warnOfUnlearnt(unlearnt: Int32Array, names: readonly string[], run: Run): void {
  if (!unlearnt.length) return;
  const which = listNames([...new Set(unlearnt)].map((relation) => names[relation]));
  run.warn(`Counted as wrong: ${count(unlearnt.length, "test row")} with a relation that training lacks (${which}).`);
}
