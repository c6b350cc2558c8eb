// Bayes' rule over the ways in which a triple can be wrong, from the evidence of the classifier and of the ranker.
import { Judged } from "../links/judge";
import { sigmoid } from "../links/ranker";
import { argmax } from "../network/audit";
import { Link, LINKS } from "../network/layers";
import { Doubles, Floats, Ints } from "../pointer";
import { copy, dot } from "../vector";


@unmanaged
export class Evidence {
  count: i32;
  /** [count × LINKS]: the classifier's logarithms of likelihood ratios, and after `weigh` the ratios of all the evidence. */
  ratios: Floats;
  /** [count]: each triple's row of `judged`, or −1, and what its other half adds to its log-odds. */
  slots: Ints;
  halves: Floats;
  judged: Floats;
  /** [LINKS]: the prior odds of each fault against none. */
  odds: Floats;
  /** [count]: the results. */
  logOdds: Floats;
  faults: Ints;
  /** The rest are `WEIGHTS` and a prior of src/methods/audit/settings.ts. */
  share: f32;
  fanOut: f32;
  crowded: f32;
  typical: f32;
  relation: f32;
  relationBias: f32;
  reversal: f32;
  reversalBias: f32;
  unrelated: f32;
  tailBias: f32;
  undetectable: f32;
  priorTriples: f64;
  priorShare: f64;
  leastShare: f64;
  mostShare: f64;
  mostTailShare: f64;

  row(triple: i32): Floats {
    return this.judged.from(this.slots[triple] * Judged.Count);
  }
}

function surprise(evidence: Evidence, triple: i32): f32 {
  const row = evidence.row(triple);
  const expected = evidence.fanOut * row[Judged.FanOut] + evidence.crowded * row[Judged.Crowded];
  return -evidence.share * row[Judged.Share] - expected;
}

/** sample[size] are stated edges, which show how surprising an edge of this graph usually is. */
export function weigh(evidence: Evidence, sample: Ints, size: i32): void {
  let usual: f32 = 0;
  for (let i = 0; i < size; i++) usual += surprise(evidence, sample[i]) / <f32>size;
  for (let i = 0; i < evidence.count; i++) {
    const ratios = evidence.ratios.from(LINKS * i);
    const asked = evidence.slots[i] >= 0;
    if (asked) copy(evidence.row(i).at(Judged.Ratios), ratios.at(0), LINKS);
    const ranked = (asked ? surprise(evidence, i) : usual) - evidence.typical * usual;
    // The classifier tells unrelated terms but not near misses, so its word counts only against a tail.
    const unrelated = Mathf.log(1 + Mathf.exp(evidence.unrelated * ratios[Link.Unrelated]));
    ratios[Link.AsTyped] = evidence.relation * ratios[Link.AsTyped] + evidence.relationBias;
    ratios[Link.Reversed] = evidence.reversal * ratios[Link.Reversed] + evidence.reversalBias;
    ratios[Link.Unrelated] = ranked + unrelated + evidence.tailBias;
    for (let fault = 0; fault < LINKS; fault++) {
      // The classifier has seen that an edge lacks its other half, and the ranker has not.
      const half = fault == Link.Unrelated ? evidence.halves[i] : min<f32>(evidence.halves[i], 0);
      ratios[fault] = Mathf.exp(min<f32>(ratios[fault] + half, 40));
    }
    ratios[Link.Unrelated] += evidence.undetectable;
  }
}

/** One step of expectation-maximisation on the prior odds, over triples[size]. totals[LINKS] is scratch. */
export function updateOdds(evidence: Evidence, triples: Ints, size: i32, totals: Doubles): void {
  for (let i = 0; i < size; i++) {
    const ratios = evidence.ratios.from(LINKS * triples[i]);
    const total = <f64>dot(evidence.odds.at(0), ratios.at(0), LINKS) + 1;
    for (let fault = 0; fault < LINKS; fault++) totals[fault] += <f64>ratios[fault] / total;
  }
  let right: f64 = 1;
  for (let fault = 0; fault < LINKS; fault++) {
    const found = <f64>evidence.odds[fault] * totals[fault] + evidence.priorShare * evidence.priorTriples;
    const most = fault == Link.Unrelated ? evidence.mostTailShare : evidence.mostShare;
    totals[fault] = min(most, evidence.leastShare + found / (evidence.priorTriples + size));
    right -= totals[fault];
  }
  for (let fault = 0; fault < LINKS; fault++) {
    evidence.odds[fault] = <f32>(totals[fault] / max(right, 0.05));
    totals[fault] = 0;
  }
}

/** Fills in `logOdds`, and each triple's likeliest fault. `ratios` become posterior odds. */
export function findPosteriors(evidence: Evidence): void {
  for (let i = 0; i < evidence.count; i++) {
    const odds = evidence.ratios.from(LINKS * i);
    for (let fault = 0; fault < LINKS; fault++) odds[fault] *= evidence.odds[fault];
    evidence.logOdds[i] = Mathf.log(odds[0] + odds[1] + odds[2] + 1e-20);
    evidence.faults[i] = argmax(odds, LINKS);
  }
}

export function toProbabilities(out: Floats, logOdds: Floats, count: i32): void {
  for (let i = 0; i < count; i++) out[i] = sigmoid(logOdds[i]);
}
