// Weighs a stated triple against three ways of being wrong, by Bayes' rule.
import { at, row } from "../vector";
import { argmax } from "./judge";
import { LINKS, softmax } from "./layers";
import { sampleAt, Trainer } from "./trainer";

/**
 * Each of the `count` triples has two samples and two rows of logits: as stated, and the other way round.
 * alike[count] is the number of relations stated for its pair, and sizes[relations] that of each relation's triples,
 * `total` in all. `odds` has the prior odds of each fault, over the rate at which training showed it.
 * Writes the probability that the triple is wrong, the likeliest fault, and the likeliest relation: that of the
 * reversed pair if the triple is probably the wrong way round.
 */
export function suspect(
  trainer: Trainer,
  suspicions: usize,
  faults: usize,
  predictions: usize,
  samples: usize,
  logits: usize,
  alike: usize,
  count: i32,
  sizes: usize,
  total: f32,
  odds: usize,
  sharpness: f32,
  linkSharpness: f32,
): void {
  const relations = trainer.network.relations;
  const width = trainer.network.output.width;
  const stated = trainer.scratch;
  const turned = at<f32>(stated, width);
  const links = at<f32>(turned, width);
  const weights = at<f32>(links, LINKS);
  for (let i = 0; i < count; i++) {
    const relation = sampleAt(samples, 2 * i).relation;
    softmax(stated, row(logits, 2 * i, width), relations, sharpness);
    softmax(turned, row(logits, 2 * i + 1, width), relations, sharpness);
    softmax(links, at<f32>(row(logits, 2 * i, width), relations), LINKS, linkSharpness);
    const size = <f32>load<i32>(at<i32>(sizes, relation));
    // The chance that a wrong label is this one: picked evenly, or as often as it is used.
    const mistaken: f32 = (1 / <f32>relations + size / total) / 2;
    const fits = min<f32>(1, load<f32>(at<f32>(stated, relation)) * <f32>load<i32>(at<i32>(alike, i)));
    // The network cannot know a relation of very few triples, which therefore gets the benefit of the doubt.
    const right = load<f32>(links) * (fits + mistaken / (size * size));
    store<f32>(weights, (1 - fits) * mistaken);
    store<f32>(weights, load<f32>(at<f32>(turned, relation)), 4);
    store<f32>(weights, (fits + mistaken) / 2, 8);
    let wrong: f32 = 0;
    for (let fault = 0; fault < LINKS; fault++) {
      const weight = at<f32>(weights, fault);
      store<f32>(weight, load<f32>(weight) * load<f32>(at<f32>(links, fault)) * load<f32>(at<f32>(odds, fault)));
      wrong += load<f32>(weight);
    }
    const fault = argmax(weights, LINKS);
    store<f32>(at<f32>(suspicions, i), wrong / (wrong + right));
    store<i32>(at<i32>(faults, i), fault);
    store<i32>(at<i32>(predictions, i), argmax(fault == 1 && wrong > right ? turned : stated, relations));
  }
}
