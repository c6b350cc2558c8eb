// Bayes' rule over the ways in which a triple can be wrong, from the evidence of the classifier and of the ranker.
// The weights are from a logistic regression on planted faults: see "Quality" in docs/methods/audit.md.
import { Judged } from "../links/judge";
import { sigmoid } from "../links/ranker";
import { argmax } from "../network/audit";
import { Link, LINKS } from "../network/layers";
import { Doubles, Floats, Ints } from "../pointer";
import { copy, dot } from "../vector";

/** The ranker misses an edge whose tail has so many likelier ones. */
export const MISS_RANK: f32 = 10;
/** No fault is ruled out. */
const LEAST_SHARE: f64 = 0.0005;
const PRIOR_STEPS: i32 = 40;


@unmanaged
export class Evidence {
  count: i32;
  /** [count × LINKS]: the classifier's logarithms of likelihood ratios, and after `weigh` the ratios of all the evidence. */
  ratios: Floats;
  /** [count]: each triple's row of `judged`, or −1. */
  slots: Ints;
  judged: Floats;
  /** [count]: where people state a relation from both ends, 1 for an edge that lacks its other half, −1 for one that has it. */
  halves: Ints;
  /** [count]: the results. */
  logOdds: Floats;
  faults: Ints;
  /** Before any evidence, a fault has `priorShare`, as if it had been seen in `priorTriples`. */
  priorShare: f64;
  priorTriples: f64;
  mostShare: f64;

  row(triple: i32): Floats {
    return this.judged.from(this.slots[triple] * Judged.Count);
  }
}

/** How little of the ranker's softmax a tail has, allowing for how many tails a head usually has. */
function surprise(row: Floats): f32 {
  return -0.67 * row[Judged.Share] - 1.46 * row[Judged.FanOut] - 0.35 * row[Judged.Crowded];
}

/** sample[size] are stated edges. They show how well the ranker knows this graph: the worse, the more the classifier counts. */
export function weigh(evidence: Evidence, sample: Ints, size: i32): void {
  let usual: f32 = 0;
  let misses: f32 = size ? 0 : 0.4;
  for (let i = 0; i < size; i++) {
    usual += surprise(evidence.row(sample[i])) / <f32>size;
    misses += f32(evidence.row(sample[i])[Judged.Rank] >= MISS_RANK) / <f32>size;
  }
  for (let i = 0; i < evidence.count; i++) {
    const ratios = evidence.ratios.from(LINKS * i);
    let ranked: f32 = -0.38 * usual - 0.3;
    if (evidence.slots[i] >= 0) {
      const row = evidence.row(i);
      copy(row.at(Judged.Ratios), ratios.at(0), LINKS);
      // A tail that takes nearly all of the softmax is hardly ever wrong. One that loses it to a few rivals often is.
      const lead = Mathf.log(1.02 - Mathf.exp(row[Judged.Share]));
      const loss = -row[Judged.Share] - 1.5 * Mathf.log(1 + row[Judged.Rank]) - row[Judged.FanOut] - 1;
      ranked = 0.73 * surprise(row) - 1.11 * usual + 1.84 * lead + 0.38 * max<f32>(loss, 0);
    }
    // The classifier cannot see near misses, so its word counts for more against a tail than for it.
    const trust = max<f32>(2.9 * misses, ratios[Link.Unrelated] > 0 ? 0.7 : 0);
    const blend: f32 = trust * ratios[Link.Unrelated] + (1 - misses) * ranked;
    const half = <f32>evidence.halves[i];
    ratios[Link.AsTyped] = 1.17 * ratios[Link.AsTyped] + 1.5;
    ratios[Link.Reversed] = 1.7 * ratios[Link.Reversed] + 0.4 + min<f32>(4 * half, 0);
    ratios[Link.Unrelated] = blend + 0.12 + min<f32>(3 * half, 0.8 * half);
    for (let fault = 0; fault < LINKS; fault++) {
      // Some true edges look just like wrong ones, so past a point more evidence counts for less.
      const point: f32 = fault == Link.Unrelated ? 3 : 4.3;
      ratios[fault] = Mathf.exp(min<f32>(ratios[fault], point + 0.4 * (ratios[fault] - point)));
    }
  }
}

/**
 * Finds the prior odds[LINKS] of each fault against none, by expectation-maximisation over triples[size]. Then fills in
 * `logOdds`, and each triple's likeliest fault. totals[LINKS] is scratch, and `ratios` become posterior odds.
 */
export function findPosteriors(evidence: Evidence, triples: Ints, size: i32, odds: Floats, totals: Doubles): void {
  for (let step = 0; step < PRIOR_STEPS; step++) {
    for (let fault = 0; fault < LINKS; fault++) totals[fault] = 0;
    for (let i = 0; i < size; i++) {
      const ratios = evidence.ratios.from(LINKS * triples[i]);
      const total = <f64>dot(odds.at(0), ratios.at(0), LINKS) + 1;
      for (let fault = 0; fault < LINKS; fault++) totals[fault] += <f64>ratios[fault] / total;
    }
    let right: f64 = 1;
    for (let fault = 0; fault < LINKS; fault++) {
      const found = <f64>odds[fault] * totals[fault] + evidence.priorShare * evidence.priorTriples;
      totals[fault] = min(evidence.mostShare, LEAST_SHARE + found / (evidence.priorTriples + size));
      right -= totals[fault];
    }
    for (let fault = 0; fault < LINKS; fault++) odds[fault] = <f32>(totals[fault] / max(right, 0.05));
  }
  for (let i = 0; i < evidence.count; i++) {
    const own = evidence.ratios.from(LINKS * i);
    for (let fault = 0; fault < LINKS; fault++) own[fault] *= odds[fault];
    evidence.logOdds[i] = Mathf.log(own[0] + own[1] + own[2] + 1e-20);
    evidence.faults[i] = argmax(own, LINKS);
  }
}

export function toProbabilities(out: Floats, logOdds: Floats, count: i32): void {
  for (let i = 0; i < count; i++) out[i] = sigmoid(logOdds[i]);
}
