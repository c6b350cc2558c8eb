// Tests a stated triple against three faults, one for each link: another relation, reversal and unrelated terms.
import { Doubles, Floats, Ints } from "../pointer";
import { softmax } from "../softmax";
import { dot } from "../vector";
import { Link, LINKS } from "./layers";
import { sampleAt } from "./sampler";
import { Trainer } from "./trainer";
import { HeldOut } from "./validation";


@unmanaged
export class Audit {
  count: i32;
  /** [count]: each triple's number of relations that are stated for its pair. */
  stated: Ints;
  /** [relations]: each one's number of triples. */
  sizes: Ints;
  /** [count × LINKS]: how much likelier each triple is with each fault than with none. */
  ratios: Floats;
  /** [count × 2]: the likeliest relation of each pair as stated, and reversed. */
  likeliest: Ints;
  /** [LINKS]: the prior odds of each fault against none. */
  odds: Floats;
  /** The rest are `AUDIT` of src/methods/network/settings.ts. */
  swap: f32;
  relationPower: f32;
  reversalPower: f32;
  unrelatedPower: f32;
  priorTriples: f64;
  priorShare: f64;
  leastShare: f64;
  mostShare: f64;
}

/** The first index of the largest of values[n]. */
function argmax(values: Floats, n: i32): i32 {
  let best = 0;
  for (let i = 1; i < n; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** Fills in `ratios` and `likeliest` for some rows. Each has two samples: as stated, and reversed. */
export function findRatios(
  audit: Audit,
  trainer: Trainer,
  rows: Ints,
  held: HeldOut,
  scale: f32,
  linkScale: f32,
): void {
  const relations = trainer.network.relations;
  const width = trainer.network.output.width;
  const stated = changetype<Floats>(trainer.scratch);
  const turned = stated.from(width);
  const links = stated.from(relations);
  const turnedLinks = turned.from(relations);
  for (let i = 0; i < held.count / 2; i++) {
    for (let way = 0; way < 2; way++) {
      const logits = held.logits.from((2 * i + way) * width);
      softmax(stated.at(way * width), logits.at(0), relations, audit.relationPower * scale);
      softmax(links.at(way * width), logits.at(relations), LINKS, linkScale);
      audit.likeliest[2 * rows[i] + way] = argmax(stated.from(way * width), relations);
    }
    const relation = sampleAt(held.samples, 2 * i).relation;
    const size = <f32>audit.sizes[relation];
    // The chance that a wrong label is this one: picked evenly, or as often as it is used.
    const mistaken: f32 = (1 / <f32>relations + size / <f32>audit.count) / 2;
    const fits = min<f32>(1, stated[relation] * <f32>audit.stated[rows[i]]);
    // The network cannot know a relation of very few triples, which therefore gets the benefit of the doubt.
    const right = fits + mistaken / (size * size);
    // Each way round gives the odds of a reversal. In their geometric mean, training's share of reversals cancels.
    const forReversal = links[Link.Reversed] * turnedLinks[Link.AsTyped];
    const reversal = sqrt<f32>(forReversal / (links[Link.AsTyped] * turnedLinks[Link.Reversed]));
    const unrelated = links[Link.Unrelated] / (links[Link.AsTyped] * audit.swap);

    const ratios = audit.ratios.from(LINKS * rows[i]);
    ratios[Link.AsTyped] = ((1 - fits) * mistaken) / right;
    ratios[Link.Reversed] = (Mathf.pow(reversal, audit.reversalPower) * turned[relation]) / right;
    ratios[Link.Unrelated] = (Mathf.pow(unrelated, audit.unrelatedPower) * (fits + mistaken)) / (2 * right);
  }
}

/** One step of expectation-maximisation on the prior odds. totals[LINKS] is scratch. */
export function updateOdds(audit: Audit, totals: Doubles): void {
  for (let i = 0; i < audit.count; i++) {
    const ratios = audit.ratios.from(LINKS * i);
    const total = <f64>dot(audit.odds.at(0), ratios.at(0), LINKS) + 1;
    for (let fault = 0; fault < LINKS; fault++) totals[fault] += <f64>ratios[fault] / total;
  }
  for (let fault = 0; fault < LINKS; fault++) {
    const found = <f64>audit.odds[fault] * totals[fault] + audit.priorShare * audit.priorTriples;
    const share = min(audit.mostShare, audit.leastShare + found / (audit.priorTriples + audit.count));
    audit.odds[fault] = <f32>(share / (1 - share));
    totals[fault] = 0;
  }
}

/**
 * Bayes' rule. For each triple: the probability that it is wrong, its likeliest fault, and its likeliest relation,
 * which is that of the reversed pair if the triple is probably the wrong way round. `ratios` become posterior odds.
 */
export function findPosteriors(suspicions: Floats, faults: Ints, predictions: Ints, audit: Audit): void {
  for (let i = 0; i < audit.count; i++) {
    const odds = audit.ratios.from(LINKS * i);
    for (let fault = 0; fault < LINKS; fault++) odds[fault] *= audit.odds[fault];
    const wrong = odds[0] + odds[1] + odds[2];
    suspicions[i] = wrong / (wrong + 1);
    faults[i] = argmax(odds, LINKS);
    predictions[i] = audit.likeliest[2 * i + <i32>(faults[i] == Link.Reversed && wrong > 1)];
  }
}
