// What is made of the logits of held-out samples: logits[count × width of the output layer].
import { at, dot, row } from "../vector";
import { LINKS, softmax } from "./layers";
import { sampleAt, Trainer } from "./trainer";

/** The mean cross-entropy at some sharpness, of the links or else the relations; or its slope in the sharpness. */
function meanOver(
  trainer: Trainer,
  samples: usize,
  count: i32,
  logits: usize,
  links: bool,
  sharpness: f32,
  slope: bool,
): f64 {
  const network = trainer.network;
  const n = links ? LINKS : network.relations;
  let total: f64 = 0;
  for (let i = 0; i < count; i++) {
    const sample = sampleAt(samples, i);
    const from = at<f32>(row(logits, i, network.output.width), links ? network.relations : 0);
    const right = load<f32>(at<f32>(from, links ? sample.link : sample.relation));
    const loss = softmax(trainer.scratch, from, n, sharpness) - sharpness * right;
    const weight: f32 = links ? 1 : load<f32>(at<f32>(trainer.classWeights, sample.relation));
    total += weight * (slope ? dot(trainer.scratch, from, n) - right : loss);
  }
  return total / count;
}

export function meanLoss(
  trainer: Trainer,
  samples: usize,
  count: i32,
  logits: usize,
  links: bool,
  sharpness: f32,
): f64 {
  return meanOver(trainer, samples, count, logits, links, sharpness, false);
}

/**
 * Temperature scaling (Guo et al. 2017): the sharpness s with the least loss, found by bisection on the slope.
 * A few rows that are all right would ask for certainty, so the summed loss bears a price of s + 1 / s.
 */
export function calibrate(trainer: Trainer, samples: usize, count: i32, logits: usize, links: bool): f32 {
  let low: f32 = 1.0 / 32;
  let high: f32 = 32;
  for (let i = 0; i < 9; i++) {
    const middle = sqrt<f32>(low * high);
    const price = <f64>(1 - 1 / (middle * middle)) / count;
    if (meanOver(trainer, samples, count, logits, links, middle, true) + price > 0) high = middle;
    else low = middle;
  }
  return sqrt<f32>(low * high);
}

/** The first index of the largest of values[n]. */
export function argmax(values: usize, n: i32): i32 {
  let best = 0;
  for (let i = 1; i < n; i++) if (load<f32>(at<f32>(values, i)) > load<f32>(at<f32>(values, best))) best = i;
  return best;
}

/** The share of the samples that have their relation ahead of all others. */
export function accuracy(trainer: Trainer, samples: usize, count: i32, logits: usize): f64 {
  const network = trainer.network;
  let right: f64 = 0;
  for (let i = 0; i < count; i++) {
    if (argmax(row(logits, i, network.output.width), network.relations) == sampleAt(samples, i).relation) right++;
  }
  return right / count;
}
