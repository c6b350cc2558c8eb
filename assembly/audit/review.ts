// Learns from a curator's decisions: a ridge logistic regression on the ranker's evidence, added to the log-odds that
// triples have without it. A few decisions therefore move them a little, and many a lot.
import { adam, beginStep } from "../adam";
import { Judged } from "../links/judge";
import { sigmoid } from "../links/ranker";
import { Floats, Ints } from "../pointer";
import { axpy, dot, scale } from "../vector";

/** All relations share a weight for each column. For those from `Judged.Bias` on, each relation has one more. */
export const SHARED_WEIGHTS: i32 = Judged.Count;
export const OWN_WEIGHTS: i32 = Judged.Share - Judged.Bias;


@unmanaged
export class Review {
  /** [count × Judged.Count], and each row's relation and log-odds of being false. */
  rows: Floats;
  relations: Ints;
  logOdds: Floats;
  count: i32;
  /** [decided]: the rows that have a decision, and 1 for each that is false. */
  decisions: Ints;
  rejected: Ints;
  decided: i32;
  /** [4 × size]: the weights, Adam's two moments and the gradient. */
  weights: Floats;
  size: i32;
  penalty: f32;
  steps: i32;

  row(index: i32): Floats {
    return this.rows.from(index * Judged.Count);
  }

  own(index: i32): i32 {
    return SHARED_WEIGHTS + OWN_WEIGHTS * this.relations[index];
  }

  corrected(index: i32): f32 {
    const row = this.row(index);
    const own = dot(row.at(Judged.Bias), this.weights.at(this.own(index)), OWN_WEIGHTS);
    return this.logOdds[index] + dot(row.at(0), this.weights.at(0), SHARED_WEIGHTS) + own;
  }
}

/** Standardises the rows. The columns that sum up the others are made larger, and so are penalised less. */
export function prepareReview(review: Review): void {
  for (let i = 0; i < review.count; i++) review.row(i)[Judged.Odds] = review.logOdds[i];
  for (let column = 0; column < Judged.Count; column++) {
    let mean: f64 = 0;
    let square: f64 = 0;
    for (let i = 0; i < review.count; i++) {
      const value = <f64>review.row(i)[column];
      mean += value / review.count;
      square += (value * value) / review.count;
    }
    const factor = (column < Judged.Bias ? 1.0 : 2.0) / sqrt(square - mean * mean + 1);
    for (let i = 0; i < review.count; i++) {
      review.row(i)[column] = column == Judged.Bias ? 4 : <f32>((review.row(i)[column] - mean) * factor);
    }
  }
}

/** Step `step`, from 0, of Adam on all the decisions. */
export function learnReview(review: Review, step: i32): void {
  const gradient = review.weights.from(3 * review.size);
  scale(gradient.at(0), review.penalty, review.weights.at(0), review.size);
  for (let i = 0; i < review.decided; i++) {
    const index = review.decisions[i];
    const error = sigmoid(review.corrected(index)) - <f32>review.rejected[i];
    axpy(gradient.at(0), error, review.row(index).at(0), SHARED_WEIGHTS);
    axpy(gradient.at(review.own(index)), error, review.row(index).at(Judged.Bias), OWN_WEIGHTS);
  }
  beginStep(step + 1, 0.03 * (1 - <f32>step / <f32>review.steps), 0);
  adam(review.weights.at(0), gradient.at(0), review.size, 4 * review.size);
}

export function applyReview(review: Review): void {
  for (let i = 0; i < review.count; i++) review.logOdds[i] = review.corrected(i);
}

/** Turns values[count] from probabilities of being true into log-odds of being false, or `back`. */
export function convertOdds(values: Floats, count: i32, back: bool): void {
  for (let i = 0; i < count; i++) {
    values[i] = back ? sigmoid(-values[i]) : Mathf.log((1.000001 - values[i]) / (values[i] + 0.000001));
  }
}
