// What results are called, in the terminal, the reports and the playground alike.

import type { Labels } from "../dataset/labels.js";
import type { PairCounts } from "../dataset/rows.js";
import type { SplitSummary } from "../dataset/splitter.js";
import type { Averages, Baseline, Baselines } from "../metrics/classes.js";
import { count, lastPart } from "../util/text.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import { NO_VECTORS } from "../vectors/lookup/coverage.js";

const BASELINE_NAMES: [Baseline, string][] = [
  ["majority", "commonest relation"],
  ["headLookup", "head lookup"],
  ["tailLookup", "tail lookup"],
  ["bothLookup", "lookup of both"],
];

/** Those baselines that there are, by their names. */
export function namedBaselines<T>(baselines: Baselines<T> | undefined): [name: string, scores: T][] {
  return BASELINE_NAMES.flatMap(([key, name]) => (baselines?.[key] === undefined ? [] : [[name, baselines[key]]]));
}

export const MODEL_NAMES: Record<string, string> = {
  mlp: "neural network",
  logistic: "logistic regression",
  centroids: "nearest cluster",
};

const SCORE_NAMES: Record<string, string> = {
  f1: "F1",
  auc: "AUC",
  macroF1: "macro F1",
  weightedF1: "weighted F1",
  harmonicF1: "harmonic F1",
  relatedMicroF1: "micro F1",
  relatedMacroF1: "macro F1",
  officialF1: "SemEval's official F1",
  macroPrecision: "macro precision",
  macroRecall: "macro recall",
  vMeasure: "V-measure",
  ari: "ARI",
  bCubed: "B-cubed",
  classesFound: "relations found",
  largestShare: "largest cluster",
};

export const RANK_SCORES = [
  ["mrr", "MRR"],
  ["hitsAt1", "Hits@1"],
  ["hitsAt3", "Hits@3"],
  ["hitsAt10", "Hits@10"],
] as const;

export function scoreName(key: string): string {
  return SCORE_NAMES[key] ?? key;
}

export function capital(text: string): string {
  return text === "k" ? text : text[0].toUpperCase() + text.slice(1);
}

/** A label may be a whole definition. */
const LONGEST_LABEL = 48;

/** A term or a relation as people read it: its label, or the last part of its IRI. */
export function shortName(name: string, labels: Labels | undefined): string {
  const label = [...(labels?.get(name) ?? "")];
  if (!label.length) return lastPart(name);
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL).join("").trimEnd()}…` : label.join("");
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** "40 pairs", or "38 of 40 pairs". */
export function someOf(part: number, whole: number, noun: string): string {
  return `${part === whole ? "" : `${count(part)} of `}${count(whole, noun)}`;
}

const LEFT_OUT = [
  ["repeats", "repeated"],
  ["unlabelled", "with no relation"],
  ["excluded", "of other relations"],
  ["unusable", "without vectors"],
] as const;

export function describeCounts(counts: Pick<PairCounts, "read" | "used"> & Partial<PairCounts>, noun: string): string {
  const left = counts.guessed ? LEFT_OUT.filter(([key]) => key !== "unlabelled") : LEFT_OUT;
  const others = left.flatMap(([key, why]) => (counts[key] ? `${count(counts[key])} ${why}` : []));
  const guessed = counts.guessed ? `; also learnt from ${count(counts.guessed, "unlabelled row")}` : "";
  const read = counts.mentions ? `, ${count(counts.mentions)} with their sentences` : "";
  return `used ${someOf(counts.used, counts.read, noun)}${read}${guessed}${others.length ? `; left out ${others.join(", ")}` : ""}`;
}

/** The scores that leave out the class for "no relation", such as "micro F1 0.812". */
export function relatedScores(scores: Averages): string[] {
  const keys = ["officialF1", "relatedMicroF1", "relatedMacroF1"] as const;
  return keys.flatMap((key) => (scores[key] === undefined ? [] : `${scoreName(key)} ${scores[key].toFixed(3)}`));
}

export function describeCoverage({ vectors, terms, found }: Coverage): string {
  if (vectors === NO_VECTORS) return "used no vectors";
  return `found ${found === terms ? "all " : ""}${someOf(found, terms, "term")} in ${vectors}`;
}

export function describeSplit({ kind, train, test, folds, ofClusters }: SplitSummary): string {
  const fitted = folds ? ` of ${folds.length} folds, each fitted on about` : ", fitted on";
  const apart = kind === "terms" ? ", with no term in common" : "";
  return `${ofClusters ? "agreement with the clustering" : "scores"} on ${count(test, "test row")}${fitted} ${count(train)}${apart}`;
}

/** "12 of 15", since a share alone hides how few rows it may rest on. */
export function outOf(part: number, whole: number): string {
  return `${count(part)} of ${count(whole)}`;
}

export function describeMethod({ method, paper }: { method: string; paper: boolean }): string {
  return method === "default" ? "the default method" : `${method} on ${paper ? "raw" : "centred"} vectors`;
}
