// Scores and calibrates the logits of held-out samples.
import { Floats } from "../pointer";
import { softmax } from "../softmax";
import { dot } from "../vector";
import { LINKS } from "./layers";
import { sampleAt } from "./sampler";
import { Trainer } from "./trainer";


@unmanaged
export class HeldOut {
  samples: usize;
  count: i32;
  /** [count × width of the output layer]. */
  logits: Floats;
  /** Whether it is the links that are scored, and not the relations. */
  links: bool;
}

/** The mean cross-entropy at some inverse temperature, or with `slope` its derivative by that. */
export function meanLoss(trainer: Trainer, held: HeldOut, inverseTemperature: f32, slope: bool): f64 {
  const network = trainer.network;
  const n = held.links ? LINKS : network.relations;
  let total: f64 = 0;
  for (let i = 0; i < held.count; i++) {
    const sample = sampleAt(held.samples, i);
    const logits = held.logits.from(i * network.output.width + (held.links ? network.relations : 0));
    const right = logits[held.links ? sample.link : sample.relation];
    const loss = softmax(trainer.scratch, logits.at(0), n, inverseTemperature) - inverseTemperature * right;
    const weight: f32 = held.links ? 1 : trainer.classWeights[sample.relation];
    total += weight * (slope ? dot(trainer.scratch, logits.at(0), n) - right : loss);
  }
  return total / held.count;
}

/**
 * Temperature scaling (Guo et al. 2017): the inverse temperature s with the least loss, found by bisection on the
 * slope. A few rows that are all right would ask for certainty, so the summed loss has a penalty of s + 1 / s.
 */
export function calibrate(trainer: Trainer, held: HeldOut): f32 {
  let low: f32 = 1.0 / 32;
  let high: f32 = 32;
  for (let i = 0; i < 9; i++) {
    const middle = sqrt<f32>(low * high);
    const penalty = <f64>(1 - 1 / (middle * middle)) / held.count;
    if (meanLoss(trainer, held, middle, true) + penalty > 0) high = middle;
    else low = middle;
  }
  return sqrt<f32>(low * high);
}
