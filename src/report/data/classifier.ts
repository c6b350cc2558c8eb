import type { Labels } from "../../dataset/labels.js";
import type { Fit } from "../../methods/learner.js";
import type { ClassifierScores } from "../../metrics/classes.js";
import type { Tested } from "../../model/testing.js";
import type { EvaluateResult } from "../../tasks/evaluate.js";
import type { ExplainResult } from "../../tasks/explain.js";
import type { TrainResult, UnscoredResult } from "../../tasks/train.js";
import { describeSplit, MODEL_NAMES } from "../wording.js";
import { labelled, labelOf } from "./labels.js";
import { type PairColumns, pairColumns, shown } from "./pairs.js";
import { type ReportHeading, summaryOf } from "./summary.js";

/** The rows that were scored, the surest answer first. */
export interface TestData {
  scores: ClassifierScores;
  pairs: PairColumns;
  /** Each row's index in `scores.confusion`. */
  cells: number[];
  /** −1 where there is no answer. */
  probability: number[];
}

export interface ClassifierData extends ReportHeading {
  kind: "train" | "evaluate";
  test?: TestData;
  curve?: Fit["curve"];
  /** What one point of the curve is. */
  step?: "epoch" | "iteration";
  /** The head's dimensions, then the tail's. */
  weights?: number[];
}

export interface ExplainData extends ReportHeading, Pick<ExplainResult, "relation" | "retrained" | "dimensions"> {
  kind: "explain";
  test: TestData;
  weights: number[];
}

function testData({ scores, rows, cells }: Tested, labels?: Labels): TestData {
  const probability = (row: number): number => rows[row].probability ?? -1;
  const order = [...rows.keys()].filter((row) => cells[row] >= 0).sort((a, b) => probability(b) - probability(a));
  return {
    scores,
    pairs: pairColumns(
      order.map((row) => rows[row]),
      labels,
    ),
    cells: order.map((row) => cells[row]),
    probability: order.map((row) => shown(probability(row))),
  };
}

const significant = (weights: Float32Array): number[] => Array.from(weights, (weight) => Number(weight.toPrecision(4)));

export function trainData(result: UnscoredResult & Partial<TrainResult>, labels?: Labels): ClassifierData {
  const { method, features, split, curve } = result;
  const model = `${MODEL_NAMES[method]} on ${features.join(", ")}`;
  return {
    kind: "train",
    ...summaryOf(result, "triple", model, split ? describeSplit(split) : "not scored"),
    test: result.scores && result.model.relations.length > 1 ? testData(result as Tested, labels) : undefined,
    curve,
    step: method === "mlp" ? "epoch" : "iteration",
    weights: significant(result.dimensionWeights),
  };
}

export function evaluateData(result: EvaluateResult, labels?: Labels): ClassifierData {
  const { method, scores } = result;
  // With an AUC there are two relations: the one that was asked for, and "not" that one.
  const [target] = scores.relations.map(({ relation }) => relation).sort((a, b) => a.length - b.length);
  const task = scores.auc !== undefined && `${labelOf(target, labels)} against the rest`;
  return {
    kind: "evaluate",
    ...summaryOf(result, "triple", MODEL_NAMES[method] ?? method, task),
    test: testData(result, labels),
  };
}

export function explainData(result: ExplainResult, labels?: Labels): ExplainData {
  const { relation, retrained, split } = result;
  const show = (terms?: string[]) => terms?.map((term) => labelled(term, labels));
  return {
    kind: "explain",
    ...summaryOf(result, "triple", `${labelOf(relation, labels)} against the rest`, describeSplit(split)),
    relation,
    retrained,
    dimensions: result.dimensions.map((each) => ({ ...each, highest: show(each.highest), lowest: show(each.lowest) })),
    test: testData(result, labels),
    weights: significant(result.dimensionWeights),
  };
}
