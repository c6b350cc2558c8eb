// The loss of logistic regression and its gradient, without ever forming the triples × features matrix.
// A relation's parameters are its weights on each block of features, then its intercept: [blocks · dimensions + 1].
// Block b is mix[b] · (h, t, h∘t), so that `mean` is (½, ½, 0).
import { multiply, pack } from "../matrix";
import { Doubles, Floats, Ints } from "../pointer";
import { round } from "../task";
import { at, axpy, dot, row, scale } from "../vector";
import { decode, encode, encodeColumns, interleave, wordsFor } from "./codes";
import { addLogits, exponentiate, multiplyElements, productLogits, Regression, ROWS } from "./model";

/** Sums over triples are kept in this many parts, whatever the number of threads. A round gives each a task. */
export const PARTS: i32 = 16;

/** What holds for a whole fit. `projections` are those of one shard's terms. */
@unmanaged
export class FitState extends Regression {
  blocks: i32;
  /** [blocks × 3] */
  mix: Floats;
  /** [relations]: the weight of one triple in the loss. */
  shares: Floats;
  /** A, B and P: [3 × lanes × dimensions]. */
  weights: usize;
  /** See `measureSpreads`. */
  spreads: Floats;
  /** A and B encoded, [2·lanes × words], and the value of each row's step. */
  weightCodes: usize;
  weightSteps: usize;
  /** The loss's derivative by each logit: [a shard's triples × lanes]. */
  residuals: usize;
  /** Its derivatives by Aᵀ, Bᵀ and Pᵀ side by side, with a last row for the bias: [PARTS × (dimensions + 1) × 3·lanes]. */
  parts: usize;
  /** [PARTS] */
  losses: Doubles;
}

/** Some triples and their distinct terms. */
@unmanaged
export class Shard {
  count: i32;
  /** [count]. Heads and tails are rows of `x`. */
  heads: Ints;
  tails: Ints;
  labels: Ints;
  /** [count × 2]: the same terms as rows of `projections`, taken `lanes` wide. */
  ends: Ints;
  /** The triples with end e are members[starts[e] … starts[e + 1]). */
  starts: Ints;
  members: Ints;
  termCount: i32;
  /** [termCount]: each term's row of `x`, its code [× words], and the value of that code's step. */
  terms: Ints;
  codes: usize;
  steps: Floats;
}


@inline
function partOf(p: FitState, part: i32): usize {
  return row(p.parts, part * (p.dimensions + 1), 3 * p.lanes);
}

/** Encodes vector ∘ factors, and returns the value of a step. */
function encodeScaled(p: FitState, code: usize, vector: usize, factors: usize): f32 {
  const words = wordsFor(p.dimensions);
  const values = p.ownScratch;
  memory.fill(row(values, 2, words) - 32, 0, 32);
  multiplyElements(values, vector, factors, p.dimensions);
  return encode(code, values, words);
}

/** Encodes the task's rows of a shard's terms. */
export function encodeTerms(task: i32, p: FitState, shard: Shard): void {
  const d = p.dimensions;
  for (let i = task * ROWS; i < min(shard.termCount, (task + 1) * ROWS); i++) {
    shard.steps[i] = encodeScaled(p, row(shard.codes, i, wordsFor(d)), row(p.x, shard.terms[i], d), p.spreads.at(d));
  }
}

/** One relation's rows of A, B and P, and its bias, from its parameters. */
export function expandWeights(relation: i32, p: FitState, parameters: usize): void {
  const d = p.dimensions;
  const own = row(parameters, relation, p.blocks * d + 1);
  for (let side = 0; side < 3; side++) {
    const to = row(p.weights, side * p.lanes + relation, d);
    memory.fill(to, 0, <usize>d * 4);
    for (let b = 0; b < p.blocks; b++) axpy(to, p.mix[3 * b + side], row(own, b, d), d);
    if (side == 2) break;
    const column = side * p.lanes + relation;
    const code = row(p.weightCodes, column, wordsFor(d));
    store<f32>(at<f32>(p.weightSteps, column), encodeScaled(p, code, to, p.spreads.at(0)));
  }
  store<f32>(at<f32>(p.bias, relation), load<f32>(row(own, p.blocks, d)));
}

/** The task's rows of `projections`. */
export function projectTerms(task: i32, p: FitState, shard: Shard): void {
  const words = wordsFor(p.dimensions);
  const width = 2 * p.lanes;
  const end = min(shard.termCount, (task + 1) * ROWS);
  // A few rows at a time, so that they stay in the L1 cache while the panels pass.
  for (let first = task * ROWS; first < end; first += 16) {
    const rows = min(16, end - first);
    const to = row(p.projections, first, width);
    multiply<i32>(to, width, row(shard.codes, first, words), words, 1, p.termPanels, rows, width, words, false);
    for (let i = 0; i < rows; i++) {
      decode(row(to, i, width), row(to, i, width), p.weightSteps, shard.steps[first + i], width, false);
    }
  }
}

/**
 * Residuals of the task's triples, and their share of the loss and of the gradient by P and the bias.
 * With `curvature`, second derivatives p(1 − p) stand in for the residuals.
 */
export function scoreTriples(part: i32, p: FitState, shard: Shard, curvature: bool): void {
  const d = p.dimensions;
  const lanes = p.lanes;
  const first = (round * PARTS + part) * ROWS;
  const rows = min(ROWS, shard.count - first);
  if (rows <= 0) return;
  const residuals = row(p.residuals, first, lanes);
  const products = p.ownScratch;
  const hasProduct = p.productPanels != 0;
  if (hasProduct) productLogits(residuals, products, p, shard.heads.from(first), shard.tails.from(first), rows);
  const biasGradient = row(partOf(p, part), d, 3 * lanes);
  let loss: f64 = 0;
  for (let i = first; i < first + rows; i++) {
    const z = row(p.residuals, i, lanes);
    const head = row(p.projections, shard.ends[2 * i], lanes);
    const tail = row(p.projections, shard.ends[2 * i + 1], lanes);
    const label = shard.labels[i];
    const share = p.shares[label];
    const largest = addLogits(z, head, tail, p.bias, lanes, hasProduct);
    const margin = largest - load<f32>(at<f32>(z, label));
    const sum = exponentiate(z, largest, lanes);
    loss += <f64>share * <f64>(margin + Mathf.log(sum));
    const factor = f32x4.splat(share / sum);
    if (!curvature) store<f32>(at<f32>(z, label), load<f32>(at<f32>(z, label)) - sum);
    for (let k: usize = 0; k < <usize>lanes * 4; k += 16) {
      let residual = f32x4.mul(factor, v128.load(z + k));
      if (curvature)
        residual = f32x4.mul(residual, f32x4.sub(f32x4.splat(1), f32x4.div(v128.load(z + k), f32x4.splat(sum))));
      v128.store(z + k, residual);
      v128.store(biasGradient + k, f32x4.add(v128.load(biasGradient + k), residual));
    }
  }
  p.losses[part] += loss;
  if (hasProduct) {
    const panels = row(products, ROWS, d);
    pack(panels, residuals, 1, lanes, lanes, rows);
    multiply<f32>(at<f32>(partOf(p, part), 2 * lanes), 3 * lanes, products, 1, d, panels, d, lanes, rows, true);
  }
}

/** The task's terms' share of the gradient by A and B. */
export function gatherGradient(part: i32, p: FitState, shard: Shard): void {
  const d = p.dimensions;
  const words = wordsFor(d);
  const lanes = p.lanes;
  const width = 2 * lanes;
  const first = (round * PARTS + part) * ROWS;
  const rows = min(ROWS, shard.termCount - first);
  if (rows <= 0) return;
  const depth = (rows + 1) >> 1;
  const x = p.ownScratch;
  const sums = row(x, ROWS, words);
  const panels = row(sums, ROWS, width);
  const sumSteps = row(panels, depth, width);
  const products = row(sumSteps, 1, width);
  memory.fill(sums, 0, <usize>depth * width * 8);
  for (let end = 0; end < 2 * rows; end++) {
    const sum = row(sums, end, lanes);
    const step = f32x4.splat(shard.steps[first + (end >> 1)]);
    const range = shard.starts.from(2 * first + end);
    for (let m = range[0]; m < range[1]; m++) {
      const residual = row(p.residuals, shard.members[m], lanes);
      for (let k: usize = 0; k < <usize>lanes * 4; k += 16) {
        v128.store(sum + k, f32x4.add(v128.load(sum + k), f32x4.mul(step, v128.load(residual + k))));
      }
    }
  }
  encodeColumns(panels, sumSteps, sums, depth, width);
  interleave(x, row(shard.codes, first, words), rows, words);
  for (let from = 0; from < d; from += 16) {
    const height = min(16, d - from);
    multiply<i32>(products, width, at<i32>(x, from), 1, 2 * words, panels, height, width, depth, false);
    for (let j = from; j < from + height; j++) {
      const spread = p.spreads[j];
      decode(row(partOf(p, part), j, 3 * lanes), row(products, j - from, width), sumSteps, spread, width, true);
    }
  }
}

/** Moves the task's `height` rows of every part into the first part. */
export function sumParts(task: i32, p: FitState, height: i32): void {
  const size = min(height, p.dimensions + 1 - task * height) * 3 * p.lanes;
  const offset = row(0, task * height, 3 * p.lanes);
  for (let part = 1; part < PARTS; part++) {
    axpy(p.parts + offset, 1, partOf(p, part) + offset, size);
    memory.fill(partOf(p, part) + offset, 0, <usize>size * 4);
  }
}

/** The gradient by one relation's parameters, with the penalty ½ · ridge · |weights|². */
export function contractGradient(relation: i32, p: FitState, gradient: usize, parameters: usize, ridge: f32): void {
  const d = p.dimensions;
  const features = p.blocks * d;
  const own = row(gradient, relation, features + 1);
  const column = p.ownScratch;
  scale(own, ridge, row(parameters, relation, features + 1), features);
  for (let side = 0; side < 3; side++) {
    const from = at<f32>(p.parts, side * p.lanes + relation);
    for (let j = 0; j < d; j++) store<f32>(at<f32>(column, j), load<f32>(row(from, j, 3 * p.lanes)));
    for (let b = 0; b < p.blocks; b++) axpy(row(own, b, d), p.mix[3 * b + side], column, d);
  }
  store<f32>(at<f32>(own, features), load<f32>(at<f32>(row(p.parts, d, 3 * p.lanes), relation)));
}

/** Returns the loss with its penalty, and clears the sums for the next evaluation. */
export function takeLoss(p: FitState, parameters: usize, ridge: f32): f64 {
  const features = p.blocks * p.dimensions;
  let loss: f64 = 0;
  for (let part = 0; part < PARTS; part++) loss += p.losses[part];
  for (let relation = 0; relation < p.relations; relation++) {
    const own = row(parameters, relation, features + 1);
    loss += 0.5 * <f64>ridge * <f64>dot(own, own, features);
  }
  memory.fill(p.losses.at(0), 0, PARTS * 8);
  memory.fill(p.parts, 0, partOf(p, 1) - p.parts);
  return loss;
}

/** Sets each intercept to the logarithm of priors[relations], which is the best fit with no weights. */
export function setIntercepts(parameters: usize, priors: Floats, relations: i32, features: i32): void {
  for (let k = 0; k < relations; k++) {
    store<f32>(at<f32>(row(parameters, k, features + 1), features), Mathf.log(priors[k]));
  }
}

/** The task's rows of sample[count × width]: the features from `from` on, of pairs of rows of `x`. */
export function sampleFeatures(
  task: i32,
  p: FitState,
  sample: usize,
  heads: Ints,
  tails: Ints,
  count: i32,
  from: i32,
  width: i32,
): void {
  const d = p.dimensions;
  const product = p.ownScratch;
  const features = row(product, 1, d);
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    const head = row(p.x, heads[i], d);
    const tail = row(p.x, tails[i], d);
    multiplyElements(product, head, tail, d);
    for (let b = from / d; b * d < from + width; b++) {
      const mix = p.mix.from(3 * b);
      scale(row(features, b, d), mix[0], head, d);
      axpy(row(features, b, d), mix[1], tail, d);
      axpy(row(features, b, d), mix[2], product, d);
    }
    scale(row(sample, i, width), 1, at<f32>(features, from), width);
  }
}
