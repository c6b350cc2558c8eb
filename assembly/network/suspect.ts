// Weighs a stated triple against three faults, one for each link: another relation, reversal and unrelated terms.
import { at, dot, row } from "../vector";
import { argmax } from "./judge";
import { LINKS, softmax } from "./layers";
import { sampleAt, Trainer } from "./trainer";

// A network that learns from faulty triples learns to expect some. These powers restore its surprise.
const RELATION_POWER: f32 = 1.7;
const REVERSAL_POWER: f32 = 1.7;
const UNRELATED_POWER: f32 = 1.2;

/** Before any evidence, a fault's share is as if it had been seen in so many triples. */
const PRIOR_TRIPLES: f64 = 100;
const PRIOR_SHARE: f64 = 0.02;
/** No fault is ruled out. Nor is one taken for common, since a hard graph looks like a faulty one. */
const LEAST_SHARE: f64 = 0.001;
const MOST_SHARE: f64 = 0.05;

/** What is known of one triple. src/methods/network/examine.ts allots these records. */
@unmanaged
class Evidence {
  /** For each fault, how much likelier the triple is with it than with none. */
  relation: f32;
  reversal: f32;
  unrelated: f32;
  /** The likeliest relation of the pair as stated, and reversed. */
  likeliest: i32;
  likeliestReversed: i32;
}


@inline
function evidenceAt(base: usize, index: i32): Evidence {
  return changetype<Evidence>(base + <usize>index * offsetof<Evidence>());
}

/**
 * Writes the evidence on the triples rows[count]. Each has two samples and two rows of logits: as stated, and reversed.
 * alike[count] is the number of relations stated for its pair, and sizes[relations] that of each relation's triples,
 * `total` in all. `swaps` is how many unrelated pairs training showed for each true one.
 */
export function weigh(
  trainer: Trainer,
  evidence: usize,
  rows: usize,
  samples: usize,
  logits: usize,
  alike: usize,
  count: i32,
  sizes: usize,
  total: f32,
  swaps: f32,
  sharpness: f32,
  linkSharpness: f32,
): void {
  const relations = trainer.network.relations;
  const width = trainer.network.output.width;
  const stated = trainer.scratch;
  const turned = at<f32>(stated, width);
  const links = at<f32>(stated, relations);
  const turnedLinks = at<f32>(turned, relations);
  for (let i = 0; i < count; i++) {
    for (let way = 0; way < 2; way++) {
      const from = row(logits, 2 * i + way, width);
      softmax(row(stated, way, width), from, relations, RELATION_POWER * sharpness);
      softmax(row(links, way, width), at<f32>(from, relations), LINKS, linkSharpness);
    }
    const relation = sampleAt(samples, 2 * i).relation;
    const size = <f32>load<i32>(at<i32>(sizes, relation));
    // The chance that a wrong label is this one: picked evenly, or as often as it is used.
    const mistaken: f32 = (1 / <f32>relations + size / total) / 2;
    const fits = min<f32>(1, load<f32>(at<f32>(stated, relation)) * <f32>load<i32>(at<i32>(alike, i)));
    // The network cannot know a relation of very few triples, which therefore gets the benefit of the doubt.
    const right = fits + mistaken / (size * size);
    // Each way round gives the odds of a reversal. In their geometric mean, training's share of reversals cancels.
    const reversal = sqrt<f32>(
      (load<f32>(links, 4) * load<f32>(turnedLinks)) / (load<f32>(links) * load<f32>(turnedLinks, 4)),
    );
    const unrelated = load<f32>(links, 8) / (load<f32>(links) * swaps);

    const own = evidenceAt(evidence, load<i32>(at<i32>(rows, i)));
    own.relation = ((1 - fits) * mistaken) / right;
    own.reversal = (Mathf.pow(reversal, REVERSAL_POWER) * load<f32>(at<f32>(turned, relation))) / right;
    own.unrelated = (Mathf.pow(unrelated, UNRELATED_POWER) * (fits + mistaken)) / (2 * right);
    own.likeliest = argmax(stated, relations);
    own.likeliestReversed = argmax(turned, relations);
  }
}

/** One step of expectation-maximisation on odds[3], those of each fault among the `count` triples against none. */
export function reviseOdds(odds: usize, evidence: usize, count: i32): void {
  let relations: f64 = 0;
  let reversals: f64 = 0;
  let unrelated: f64 = 0;
  for (let i = 0; i < count; i++) {
    const own = evidenceAt(evidence, i);
    const total = <f64>dot(odds, changetype<usize>(own), LINKS) + 1;
    relations += <f64>own.relation / total;
    reversals += <f64>own.reversal / total;
    unrelated += <f64>own.unrelated / total;
  }
  for (let fault = 0; fault < LINKS; fault++) {
    const found = <f64>load<f32>(at<f32>(odds, fault)) * (fault == 0 ? relations : fault == 1 ? reversals : unrelated);
    const share = min(MOST_SHARE, LEAST_SHARE + (found + PRIOR_SHARE * PRIOR_TRIPLES) / (PRIOR_TRIPLES + count));
    store<f32>(at<f32>(odds, fault), <f32>(share / (1 - share)));
  }
}

/**
 * Bayes' rule. For each of `count` triples: the probability that it is wrong, its likeliest fault, and its likeliest
 * relation, which is that of the reversed pair if the triple is probably the wrong way round.
 */
export function suspect(
  suspicions: usize,
  faults: usize,
  predictions: usize,
  odds: usize,
  evidence: usize,
  count: i32,
): void {
  for (let i = 0; i < count; i++) {
    const own = evidenceAt(evidence, i);
    const relation = load<f32>(odds) * own.relation;
    const reversal = load<f32>(odds, 4) * own.reversal;
    const unrelated = load<f32>(odds, 8) * own.unrelated;
    const wrong = relation + reversal + unrelated;
    const fault = relation >= max(reversal, unrelated) ? 0 : reversal >= unrelated ? 1 : 2;
    store<f32>(at<f32>(suspicions, i), wrong / (wrong + 1));
    store<i32>(at<i32>(faults, i), fault);
    store<i32>(at<i32>(predictions, i), fault == 1 && wrong > 1 ? own.likeliestReversed : own.likeliest);
  }
}
