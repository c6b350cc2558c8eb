// The scores of a classifier on test rows, beside what it has to beat.

import { otherRelations } from "../dataset/filter.js";
import type { Rows } from "../dataset/rows.js";
import type { Triples } from "../dataset/triples.js";
import { firstAlike, tally } from "../util/arrays.js";
import type { BaselineAnswers } from "./baselines.js";
import { byFrequency, firstAllowed } from "./baselines.js";

export interface Averages {
  accuracy: number;
  /** Means over the relations that are stated or predicted for some row. */
  macroPrecision: number;
  macroRecall: number;
  macroF1: number;
  /** The harmonic mean of macro precision and macro recall: Antonov and Buscaldi's F1. */
  harmonicF1: number;
  /** The mean F1, weighted by support. */
  weightedF1: number;
  /** Where a class means "no relation": micro and macro F1 over the others, as on TACRED. */
  relatedMicroF1?: number;
  relatedMacroF1?: number;
  /** Where relations also end in `(e1,e2)` or `(e2,e1)`: the official score of SemEval-2010 Task 8. */
  officialF1?: number;
}

/** The test rows' commonest relation, and the relation that training most often gives the head, the tail, or both. */
export type Baseline = "majority" | "headLookup" | "tailLookup" | "bothLookup";

/** The lookups are absent for a saved model that does not hold its training triples. */
export type Baselines<T> = { majority: T } & Partial<Record<Baseline, T>>;

export interface RelationScores {
  relation: string;
  /** Its number of test rows. */
  support: number;
  precision: number;
  recall: number;
  f1: number;
  /** Each baseline's F1 on this relation. */
  baselines: Baselines<number>;
}

/** A cell of the confusion matrix that is not empty. */
export interface ConfusionCell {
  relation: string;
  /** Absent for rows that the model could not use. */
  predicted?: string;
  count: number;
}

/** The rows whose highest probability is above `from` and at most `to`. */
export interface CalibrationBin {
  from: number;
  to: number;
  count: number;
  /** Their mean probability. */
  confidence: number;
  accuracy: number;
}

export interface Subset {
  count: number;
  /** Absent if there are no such rows. */
  accuracy?: number;
}

export interface ClassifierScores extends Averages {
  /** The number of test rows. */
  count: number;
  /** How many of them the model could not use. They count as wrong. */
  unanswered: number;
  /** Wilson's 95% interval. */
  accuracyInterval: [number, number];
  /** The accuracy of a uniform guess among the test rows' relations. */
  chance: number;
  baselines: Baselines<Averages>;
  /** The shares of test rows whose pair, or its reverse, is in training. Absent if a saved model cannot tell. */
  leakage?: { duplicate: number; reverse: number };
  /** Rows with both terms in training. */
  knownTerms: Subset;
  /** Rows with a term that is not. */
  newTerms: Subset;
  /** The expected calibration error: the gap between confidence and accuracy, averaged over the bins' rows. */
  calibrationError: number;
  /** Those of ten equal bins that are not empty. */
  calibration: CalibrationBin[];
  /** The class that means "no relation", if the test rows have one. */
  noRelation?: string;
  /** For one relation against the rest: the area under the ROC curve. */
  auc?: number;
  /** By falling support. */
  relations: RelationScores[];
  /** By falling count. */
  confusion: ConfusionCell[];
}

/** Test rows with a model's answers: its likeliest relation, or −1, and that one's probability. */
export interface Answered extends Rows, BaselineAnswers {
  predicted: Int32Array;
  probability: Float32Array;
  /** 1 if both terms are in training. */
  known: Int32Array;
}

const BINS = 10;
export const NO_RELATION = /^(?:other|no[\s_-]?relation|none|n\/?a|unrelated)$/i;
export const DIRECTION = /\(e[12],e[12]\)$/;

const ratio = (part: number, whole: number): number => (whole ? part / whole : 0);
const harmonicMean = (a: number, b: number): number => ratio(2 * a * b, a + b);
const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

/** Also returns each row's index in `confusion`. The answers must have set aside what the `stated` triples say. */
export function scoreAnswers(
  rows: Answered,
  names: readonly string[],
  stated: Triples[],
): { scores: ClassifierScores; cells: Int32Array } {
  const n = rows.relations.length;
  const judge = (answers: Int32Array) => measure(rows.relations, answers, names);
  const model = judge(rows.predicted);
  const [ranked, setAside] = [byFrequency(rows.relations, names.length), otherRelations(rows, stated)];
  const majority = rows.relations.map((_, row) => firstAllowed(ranked, setAside(row)) ?? -1);
  const { headLookup, tailLookup, bothLookup } = rows;
  const others = Object.entries({ majority, headLookup, tailLookup, bothLookup }).flatMap(([name, answers]) =>
    answers ? { name, ...judge(answers) } : [],
  );
  const eachBaseline = <T>(pick: (baseline: typeof model) => T) =>
    Object.fromEntries(others.map((own) => [own.name, pick(own)])) as Baselines<T>;
  const right = rows.relations.map((relation, i) => Number(relation === rows.predicted[i]));
  const subset = (member: (row: number) => boolean): Subset => {
    const own = right.filter((_, i) => member(i));
    return { count: own.length, accuracy: own.length ? sum(own) / own.length : undefined };
  };
  const calibration = calibrationBins(rows, right);
  const unanswered = n - sum(calibration.map(({ count }) => count));
  const gaps = calibration.map(({ count, confidence, accuracy }) => count * Math.abs(confidence - accuracy));
  const { confusion, cells } = confusionOf(rows.relations, rows.predicted, names);
  const scores: ClassifierScores = {
    count: n,
    unanswered,
    ...model.averages,
    ...(model.noRelation && { noRelation: model.noRelation }),
    accuracyInterval: wilson(model.averages.accuracy, n),
    chance: 1 / new Set(rows.relations).size,
    baselines: eachBaseline(({ averages }) => averages),
    leakage: rows.duplicate && rows.reverse && { duplicate: sum(rows.duplicate) / n, reverse: sum(rows.reverse) / n },
    knownTerms: subset((i) => rows.known[i] > 0),
    newTerms: subset((i) => !rows.known[i]),
    calibrationError: ratio(sum(gaps), n - unanswered),
    calibration,
    relations: model.present
      .map((k) => ({
        relation: names[k],
        ...model.classes[k],
        baselines: eachBaseline(({ classes }) => classes[k].f1),
      }))
      .sort((a, b) => b.support - a.support),
    confusion,
  };
  return { scores, cells };
}

function measure(truth: Int32Array, answers: Int32Array, names: readonly string[]) {
  const relationCount = names.length;
  const support = tally(truth, relationCount);
  const given = tally(
    answers.filter((answer) => answer >= 0),
    relationCount,
  );
  const hits = tally(
    truth.filter((relation, i) => relation === answers[i]),
    relationCount,
  );
  const classes = Array.from(hits, (hit, k) => {
    const [precision, recall] = [ratio(hit, given[k]), ratio(hit, support[k])];
    return { support: support[k], precision, recall, f1: harmonicMean(precision, recall) };
  });
  const present = [...classes.keys()].filter((k) => support[k] + given[k] > 0);
  const macro = (key: "precision" | "recall" | "f1"): number =>
    sum(present.map((k) => classes[k][key])) / present.length;
  const averages: Averages = {
    accuracy: sum(hits) / truth.length,
    macroPrecision: macro("precision"),
    macroRecall: macro("recall"),
    macroF1: macro("f1"),
    harmonicF1: harmonicMean(macro("precision"), macro("recall")),
    weightedF1: sum(classes.map((own) => own.support * own.f1)) / truth.length,
  };
  const none = present.find((k) => support[k] > 0 && NO_RELATION.test(names[k]));
  const related = present.filter((k) => !NO_RELATION.test(names[k]));
  if (none === undefined || !related.length) return { classes, present, averages };

  // A wrong direction counts against both the precision and the recall of its relation.
  const f1 = (group: number[]): number =>
    ratio(2 * sum(group.map((k) => hits[k])), sum(group.map((k) => support[k] + given[k])));
  const meanF1 = (groups: number[][]): number => sum(groups.map(f1)) / groups.length;
  const undirected = (k: number): string => names[k].replace(DIRECTION, "");
  averages.relatedMicroF1 = f1(related);
  averages.relatedMacroF1 = meanF1(related.map((k) => [k]));
  if (related.every((k) => DIRECTION.test(names[k]))) {
    const stated = new Set(related.filter((k) => support[k]).map(undirected));
    if (stated.size)
      averages.officialF1 = meanF1([...stated].map((name) => related.filter((k) => undirected(k) === name)));
  }
  return { classes, present, averages, noRelation: names[none] };
}

function wilson(share: number, n: number): [number, number] {
  const spread = (1.959964 * 1.959964) / n;
  const half = Math.sqrt(spread * share * (1 - share) + (spread * spread) / 4);
  const [low, high] = [-half, half].map((offset) => (share + spread / 2 + offset) / (1 + spread));
  return [Math.max(0, low), Math.min(1, high)];
}

function calibrationBins({ predicted, probability }: Answered, right: Int32Array): CalibrationBin[] {
  const bins = Array.from({ length: BINS }, (_, i) => ({
    from: i / BINS,
    to: (i + 1) / BINS,
    count: 0,
    p: 0,
    hits: 0,
  }));
  probability.forEach((p, i) => {
    if (predicted[i] < 0) return;
    const bin = bins[Math.max(0, Math.min(BINS, Math.ceil(p * BINS)) - 1)];
    bin.count++;
    bin.p += p;
    bin.hits += right[i];
  });
  return bins
    .filter(({ count }) => count)
    .map(({ p, hits, ...bin }) => ({ ...bin, confidence: p / bin.count, accuracy: hits / bin.count }));
}

function confusionOf(truth: Int32Array, predicted: Int32Array, names: readonly string[]) {
  const firsts = firstAlike(
    truth,
    predicted.map((relation) => relation + 1),
  );
  const counts = tally(firsts, firsts.length);
  const leaders = [...firsts.filter((first, i) => first === i)].sort((a, b) => counts[b] - counts[a]);
  const places = new Map(leaders.map((row, place) => [row, place]));
  const confusion: ConfusionCell[] = leaders.map((row) => ({
    relation: names[truth[row]],
    predicted: names[predicted[row]],
    count: counts[row],
  }));
  return { confusion, cells: firsts.map((first) => places.get(first) as number) };
}

/** The chance that a row which `is` the relation has a higher score than one which is not. Ties count half. */
export function areaUnderCurve(scores: Float32Array, is: (row: number) => boolean): number | undefined {
  const [positives, negatives] = [true, false].map((side) => scores.filter((_, i) => is(i) === side).sort());
  let [below, notAbove, wins] = [0, 0, 0];
  for (const score of positives) {
    while (negatives[below] < score) below++;
    while (negatives[notAbove] <= score) notAbove++;
    wins += (below + notAbove) / 2;
  }
  return positives.length && negatives.length ? wins / positives.length / negatives.length : undefined;
}
