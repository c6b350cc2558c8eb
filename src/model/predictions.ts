// From a model's probabilities to the rows that `predict` gives.
import type { RowLabels } from "../dataset/labels.js";
import type { RunOptions } from "../engine/run.js";
import type { Pair } from "../pairs/pair.js";
import { argmax } from "../util/arrays.js";
import type { ScoredBatch } from "./predictor.js";

export interface PredictOptions extends RunOptions {
  /** Also gives the runners-up, as `predicted2`, `probability2` and so on. Default: 1. */
  top?: number;
  /** Names no relation whose probability is below this. */
  minProbability?: number;
  /** Names no relation for a pair whose plausibility is below this, or unknown. */
  minPlausibility?: number;
  /** Tries each pair both ways round, and says in `reversed` which way the answer holds. */
  eitherOrder?: boolean;
  /** Sets aside the relations that the model's graph states for a pair, and shares their probability among the rest. */
  excludeStated?: boolean;
  /** Adds `probabilities`. */
  probabilities?: boolean;
  /** Rounds to this many decimals. */
  digits?: number;
}

/** What `predict` adds to a pair. All but `unknown` are undefined for a pair of which the model knows too little. */
export interface Answer extends RowLabels {
  /** Also undefined when `probability` is below `minProbability`, or `plausibility` below `minPlausibility`. */
  predicted?: string;
  /** The probability of the likeliest relation, given that the terms are related. */
  probability?: number;
  /** The probability that the terms are related at all, where the model has it and knows both terms. */
  plausibility?: number;
  /** Whether the relation holds from the tail to the head. */
  reversed?: boolean;
  /** The term of which the model knows nothing, or both, as "head, tail". */
  unknown?: string;
  /** Of every relation. */
  probabilities?: Record<string, number>;
  [runnerUp: `predicted${number}`]: string | undefined;
  [runnerUp: `probability${number}`]: number | undefined;
}

export type Prediction<P extends Pair = Pair> = P & Answer;

function runnersUp({ top = 1 }: PredictOptions, relations: number): [`predicted${number}`, `probability${number}`][] {
  const length = Math.min(top, relations) - 1;
  return Array.from({ length }, (_, i) => [`predicted${i + 2}`, `probability${i + 2}`]);
}

/** The fields that are added to each pair, in the order of a file's columns. */
export function answerColumns(options: PredictOptions, relations: number, plausibility: boolean): string[] {
  const optional = [plausibility && "plausibility", options.eitherOrder && "reversed"];
  return [
    "predicted",
    "probability",
    ...optional.filter((name) => typeof name === "string"),
    ...runnersUp(options, relations).flat(),
    "unknown",
  ];
}

/** A row's `unknown`. */
export function unknownTerms({ head, tail }: Pair, knowsHead: unknown, knowsTail: unknown): string | undefined {
  if (knowsHead) return knowsTail ? undefined : tail;
  return knowsTail || head === tail ? head : `${head}, ${tail}`;
}

/** Adding fields to a spread takes ten times as long, but assigning would take `__proto__` for the prototype. */
export function copyPair<P extends Pair>(pair: P): P {
  return pair && Object.hasOwn(pair, "__proto__") ? { ...pair } : Object.assign({}, pair);
}

/** Returns a function that adds the answer to the `i`th pair of a batch. It overwrites the batch's probabilities. */
export function answerWriter(options: PredictOptions, relations: readonly string[]) {
  const { minProbability = 0, minPlausibility = 0, digits } = options;
  const unit = digits === undefined ? 0 : Number(`1e${digits}`);
  const round = (value: number): number => (unit ? Math.round(value * unit) / unit : value);
  const others = runnersUp(options, relations.length);
  const n = relations.length;

  const nameOf = (best: number, probability: number | undefined, plausibility = 0): string | undefined =>
    probability !== undefined && probability >= minProbability && plausibility >= minPlausibility
      ? relations[best]
      : undefined;
  const byName = (own: Float32Array): Record<string, number> =>
    Object.fromEntries(relations.map((name, k) => [name, round(own[k])]));

  return (row: Prediction, batch: ScoredBatch, i: number): void => {
    const { probabilities, plausibility, reversed } = batch;
    const start = i * n;
    const ok = batch.usable[i] > 0;
    const unknown = unknownTerms(row, batch.knowsHead[i], batch.knowsTail[i]);
    let best = argmax(probabilities, start, start + n);
    const probability = ok ? round(probabilities[start + best]) : undefined;
    const plausible = plausibility && ok && unknown === undefined ? round(plausibility[i]) : undefined;
    row.predicted = nameOf(best, probability, plausible);
    row.probability = probability;
    if (plausibility) row.plausibility = plausible;
    if (reversed) row.reversed = ok ? reversed[i] > 0 : undefined;
    if (options.probabilities) row.probabilities = ok ? byName(probabilities.subarray(start, start + n)) : undefined;
    for (const [nameField, probabilityField] of others) {
      probabilities[start + best] = -1;
      best = argmax(probabilities, start, start + n);
      const setAside = options.excludeStated && probabilities[start + best] <= 0;
      row[probabilityField] = ok && !setAside ? round(probabilities[start + best]) : undefined;
      row[nameField] = nameOf(best, row[probabilityField], plausible);
    }
    row.unknown = unknown;
  };
}
