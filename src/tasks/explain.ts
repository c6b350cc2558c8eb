// Which dimensions of the vectors carry one relation: section 4.1.2 and Table 4 of Antonov and Buscaldi.

import type { DataOptions } from "../dataset/dataset.js";
import { loadTriples } from "../dataset/dataset.js";
import { protocolOf } from "../dataset/protocol.js";
import {
  againstRest,
  type ClassWeights,
  findRelation,
  noSuchRelation,
  restNames,
  weighClasses,
} from "../dataset/relations.js";
import type { PairCounts, Rows } from "../dataset/rows.js";
import {
  checkSplitOptions,
  type SplitOptions,
  type SplitSummary,
  splitDataset,
  summariseSplits,
} from "../dataset/splitter.js";
import { Run, type Seconds } from "../engine/run.js";
import type { Feature } from "../methods/features.js";
import type { Training } from "../methods/learner.js";
import { fitLogistic, standardTable } from "../methods/logistic/fit.js";
import { type LogisticArrays, lanesFor } from "../methods/logistic/scorer.js";
import type { LogisticOptions } from "../methods/logistic/settings.js";
import { type Answered, areaUnderCurve, scoreAnswers } from "../metrics/classes.js";
import { answer, type Tested, tested } from "../model/testing.js";
import type { Pair } from "../pairs/pair.js";
import { indicesWhere, joined, tally } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { seedOf } from "../util/random.js";
import { checkOptions } from "../util/rules.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import type { TermTable } from "../vectors/table.js";
import { OPTIONS } from "./options.js";

export interface ExplainOptions extends Omit<DataOptions, "validation">, Omit<SplitOptions, "folds">, LogisticOptions {
  /** The relation to tell from all the rest. */
  relation: string;
  /** Retrains on this many of the weightiest dimensions, for each number. Default: 1, 3, 10, 30, 100. */
  top?: readonly number[];
  classWeights?: ClassWeights;
}

export interface Dimension {
  rank: number;
  side: "head" | "tail";
  /** Its position in that term's vector, from 0. */
  dimension: number;
  /** Positive if a high value speaks for the relation. */
  weight: number;
  /** For the first ten: the terms on that side with the highest values, and with the lowest. */
  highest?: string[];
  lowest?: string[];
}

/** The test scores of a model of some dimensions. Precision, recall and F1 are the relation's own. */
export interface Retrained {
  dimensions: number;
  accuracy: number;
  precision: number;
  recall: number;
  f1: number;
  auc?: number;
}

/** `scores`, `rows` and `cells` are those of the model of all dimensions. */
export interface ExplainResult extends Tested {
  kind: "explain";
  relation: string;
  /** All of them, by falling size of weight. */
  dimensions: Dimension[];
  /** The same weights in the order of the head's vector, then the tail's. */
  dimensionWeights: Float32Array;
  /** By rising size. The last is the full model. */
  retrained: Retrained[];
  pairs: PairCounts;
  split: SplitSummary;
  coverage: Coverage;
  seconds: Seconds;
  warnings: string[];
}

const DESCRIBED = 10;
const EXAMPLES = 5;

/** Fits logistic regression to one relation against the rest, ranks its weights, and refits on the largest. */
export async function explain(pairs: readonly Pair[], options: ExplainOptions): Promise<ExplainResult> {
  checkOptions(options, OPTIONS.explain);
  checkSplitOptions(options);
  const run = new Run(options);
  const { paper = false, top = [1, 3, 10, 30, 100] } = options;
  const protocol = protocolOf(paper);
  const data = await loadTriples(
    pairs,
    options,
    { ...protocol, scoreUnusable: protocol.scoreUnusable && Boolean(options.test) },
    run,
  );
  const known = data.relations.slice(0, data.relationCount);
  const relation = findRelation(options.relation, new Set(known), data.naming);
  const target = known.indexOf(relation);
  if (target < 0) throw noSuchRelation([relation], known);
  const [split] = splitDataset(data, { ...options, testShare: options.testShare ?? 0.2 }, protocol);
  if (!split) throw new RelvecError("There are no test rows to score the dimensions on. Give more triples, or `test`.");
  const [train, test] = [split.train, split.test].map((rows) => againstRest(rows, target, protocol));
  const counts = tally(train.relations, 2);
  if (counts.includes(0)) throw new RelvecError(`The training rows need pairs with ${relation} and pairs without it.`);

  run.stage("train");
  const names = restNames(relation);
  const scoring = { names, labels: data.labels, protocol, stated: [] };
  const table = paper ? data.table : await standardTable(data.table, train, run);
  const common = { relationCount: 2, classWeights: weighClasses(options.classWeights, counts), seed: seedOf(options) };
  /** The table is scaled already, so it is fitted as it is. */
  const fit = async (table: TermTable, feature: Feature, place: (rows: Rows) => Rows) => {
    const training: Training = { ...common, table, train: place(train), features: [feature], paper: true };
    const own = await fitLogistic(training, options, run);
    return { fitted: own.fitted, answered: await answer(own, training, place(test), scoring, run) };
  };
  const { fitted, answered } = await fit(table, "concat", (rows) => rows);
  const dimensionWeights = contrast(fitted.arrays as LogisticArrays, table.dimensions);
  const order = [...dimensionWeights.keys()].sort(
    (a, b) => Math.abs(dimensionWeights[b]) - Math.abs(dimensionWeights[a]),
  );

  const retrained: Retrained[] = [];
  const apart = (rows: Rows): Rows => ({ ...rows, tails: rows.tails.map((term) => term + table.found.length) });
  for (const n of [...new Set(top)].filter((n) => n < order.length).sort((a, b) => a - b)) {
    run.stage("retrain");
    const { predicted, probability } = (await fit(keepFeatures(table, order.slice(0, n)), "diff", apart)).answered;
    retrained.push(summarise(n, { ...answered, predicted, probability }, names));
  }
  const whole = summarise(order.length, answered, names);
  const result = tested(answered, data.test ?? data.given, scoring, Boolean(data.test));
  result.scores.auc = whole.auc;
  const dimensions = order.map((feature, rank): Dimension => {
    const [side, dimension] =
      feature < table.dimensions ? (["head", feature] as const) : (["tail", feature - table.dimensions] as const);
    const ends =
      rank < DESCRIBED && extremes(table, data.terms, side === "head" ? train.heads : train.tails, dimension);
    return { rank: rank + 1, side, dimension, weight: dimensionWeights[feature], ...ends };
  });
  return {
    kind: "explain",
    relation,
    dimensions,
    dimensionWeights,
    retrained: [...retrained, whole],
    pairs: data.given.counts,
    split: summariseSplits([split], options),
    coverage: data.coverage,
    ...result,
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}

/** The weights of the first of two relations against the second. */
function contrast({ weights }: LogisticArrays, dimensions: number): Float32Array {
  const side = (start: number): Float32Array =>
    weights.subarray(start, start + dimensions).map((weight, j) => weight - weights[start + dimensions + j]);
  return joined(side(0), side(lanesFor(2) * dimensions));
}

/**
 * A table with each term twice: as a head, with only the chosen features of a head, and then as a tail. The
 * difference of a head's row and a tail's is those features side by side, but for signs.
 */
function keepFeatures({ input, found, dimensions }: TermTable, features: number[]): TermTable {
  const [terms, width] = [found.length, features.length];
  const kept = new Float32Array(2 * terms * width);
  for (let term = 0; term < terms; term++) {
    for (let j = 0; j < width; j++) {
      const row = features[j] < dimensions ? term : terms + term;
      kept[row * width + j] = input[term * dimensions + (features[j] % dimensions)];
    }
  }
  return { dimensions: width, input: kept, found: Uint8Array.from([...found, ...found]) };
}

function summarise(dimensions: number, answered: Answered, names: string[]): Retrained {
  const { accuracy, relations } = scoreAnswers(answered, names, []).scores;
  const { precision = 0, recall = 0, f1 = 0 } = relations.find(({ relation }) => relation === names[0]) ?? {};
  const chances = answered.probability.map((p, i) =>
    answered.predicted[i] < 0 ? 0 : answered.predicted[i] ? 1 - p : p,
  );
  return { dimensions, accuracy, precision, recall, f1, auc: areaUnderCurve(chances, (i) => !answered.relations[i]) };
}

/** Terms that share a value, as the senses of a word do, are listed once. */
function extremes({ input, found, dimensions }: TermTable, names: string[], terms: Int32Array, dimension: number) {
  const uses = tally(terms, found.length);
  const byValue = new Map<number, number>();
  for (const term of indicesWhere(found.length, (term) => uses[term] && found[term]).reverse()) {
    byValue.set(input[term * dimensions + dimension], term);
  }
  const values = Float32Array.from(byValue.keys()).sort();
  const named = (own: Float32Array): string[] => Array.from(own, (value) => names[byValue.get(value) as number]);
  return { highest: named(values.slice(-EXAMPLES).reverse()), lowest: named(values.slice(0, EXAMPLES)) };
}
