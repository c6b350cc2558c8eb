// From a model's probabilities to the rows that `predict` gives.
import type { RunOptions } from "../engine/run.js";
import type { Pair } from "../pairs/pair.js";
import { argmax } from "../util/arrays.js";
import type { ScoredBatch } from "./predictor.js";

export interface PredictOptions extends RunOptions {
  /** Also gives the runners-up, as `predicted2`, `probability2` and so on. Default: 1. */
  top?: number;
  /** Names no relation whose probability is below this. */
  minProbability?: number;
  /** Tries each pair both ways round, and says in `reversed` which way the answer holds. */
  eitherOrder?: boolean;
  /** Adds `probabilities`. */
  probabilities?: boolean;
  /** Rounds to this many decimals. */
  digits?: number;
}

/** What `predict` adds to a pair. All are undefined for a pair of which the model knows too little. */
export interface Answer {
  /** Also undefined when `probability` is below `minProbability`. */
  predicted?: string;
  /** The probability of the likeliest relation, given that the terms are related. */
  probability?: number;
  /** The probability that the terms are related at all, where the model has it. */
  plausibility?: number;
  /** Whether the relation holds from the tail to the head. */
  reversed?: boolean;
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
  ];
}

/** Checks the options, and returns a function that makes the row of the `i`th pair of a batch. It overwrites the probabilities. */
export function rowMaker(options: PredictOptions, relations: readonly string[]) {
  const { minProbability = 0, digits } = options;
  const unit = digits === undefined ? 0 : Number(`1e${digits}`);
  const round = (value: number): number => (unit ? Math.round(value * unit) / unit : value);
  const others = runnersUp(options, relations.length);
  const n = relations.length;

  const nameOf = (best: number, probability: number | undefined): string | undefined =>
    probability !== undefined && probability >= minProbability ? relations[best] : undefined;
  const byName = (own: Float32Array): Record<string, number> =>
    Object.fromEntries(relations.map((name, k) => [name, round(own[k])]));

  return <P extends Pair>(pair: P, batch: ScoredBatch, i: number): Prediction<P> => {
    const { probabilities, plausibility, reversed } = batch;
    const start = i * n;
    const ok = batch.usable[i] > 0;
    // Spreading and then adding fields takes ten times as long.
    const row = Object.assign<Answer, P>({}, pair) as Answer;
    let best = argmax(probabilities, start, start + n);
    const probability = ok ? round(probabilities[start + best]) : undefined;
    row.predicted = nameOf(best, probability);
    row.probability = probability;
    if (plausibility) row.plausibility = ok ? round(plausibility[i]) : undefined;
    if (reversed) row.reversed = ok ? reversed[i] > 0 : undefined;
    if (options.probabilities) row.probabilities = ok ? byName(probabilities.subarray(start, start + n)) : undefined;
    for (const [nameField, probabilityField] of others) {
      probabilities[start + best] = -1;
      best = argmax(probabilities, start, start + n);
      row[probabilityField] = ok ? round(probabilities[start + best]) : undefined;
      row[nameField] = nameOf(best, row[probabilityField]);
    }
    return row as Prediction<P>;
  };
}
