// A small network that gives each row of evidence a logit. It serves as the ranker, whose loss is a softmax over a
// query's candidates and "none of these", and as the calibrator, which tells missing edges from other candidates.
import { adam, beginStep } from "../adam";
import { multiply, pack } from "../matrix";
import { Floats, Ints } from "../pointer";
import { randomUnit } from "../random";
import { softmax } from "../softmax";
import { round } from "../task";
import { axpy, copy, dot, scale } from "../vector";
import { Feature, SHORTLIST } from "./candidates";
import { reserve } from "./index";

const WIDE: i32 = 64;
const NARROW: i32 = 32;
/** The tasks among which a step's examples are divided, and the rows that each takes. */
export const STEP_TASKS: i32 = 8;
export const TASK_ROWS: i32 = 128;
const MAX_ROWS: i32 = SHORTLIST + 8;

// Where each part lies among the weights. The first layer and the roles' biases follow these.
const SECOND: i32 = 0;
const SECOND_BIAS: i32 = SECOND + WIDE * NARROW;
const OUTPUT: i32 = SECOND_BIAS + NARROW;
const OUTPUT_BIAS: i32 = OUTPUT + NARROW;
const FIRST_BIAS: i32 = OUTPUT_BIAS + 32;
const FIRST: i32 = FIRST_BIAS + WIDE;


@unmanaged
export class Network {
  /** A multiple of 4. Each is seen twice: as its standardised logarithm, and as its share of the query's peak. */
  features: i32;
  /** The rows of biases in the first layer, of which each role has one. */
  biases: i32;
  /** [weightCount], then each feature's mean and 1 / deviation; in training, Adam's moments follow. */
  weights: Floats;


  @inline get roleBiases(): i32 {
    return FIRST + 2 * this.features * WIDE;
  }


  @inline get size(): i32 {
    return this.roleBiases + this.biases * WIDE;
  }
}

export function weightCount(features: i32, biases: i32): i32 {
  return FIRST + (2 * features + biases) * WIDE + 2 * features;
}

/** One query to learn from. Its peaks follow it, and then for each row its features and what to add to its logit. */
@unmanaged
export class Example {
  bias: i32;
  rows: i32;
  /** Whether the first row is the true tail. If not, none is. */
  found: i32;


  @inline get peaks(): Floats {
    return changetype<Floats>(changetype<usize>(this) + offsetof<Example>());
  }


  @inline row(index: i32, features: i32): Floats {
    return this.peaks.from(features + index * (features + 1));
  }
}

export function exampleBytes(rows: i32, features: i32): i32 {
  return offsetof<Example>() + 4 * (features + rows * (features + 1));
}


@unmanaged
export class Training {
  network: Network;
  examples: usize;
  /** The most rows in an example: a divisor of TASK_ROWS. */
  rows: i32;
  /** [count]: the examples in the order of learning. */
  order: Ints;
  count: i32;
  /** [STEP_TASKS × weights]. */
  gradients: Floats;
  rate: f32;
  decay: f32;
  /** For the calibrator: the odds that a row whose logit is 0 is a hidden edge. Otherwise 0. */
  sureOdds: f32;


  @inline example(index: i32): Example {
    return changetype<Example>(this.examples + <usize>index * exampleBytes(this.rows, this.network.features));
  }
}

let inputs = changetype<Floats>(0);
let wide = changetype<Floats>(0);
let narrow = changetype<Floats>(0);
let back = changetype<Floats>(0);
let panels: usize = 0;
let deltas = changetype<Floats>(0);
/** One for each row, and room for a zero after them. */
export let logits = changetype<Floats>(0);

export function reserveNetwork(): void {
  inputs = reserve<Floats>(8 * MAX_ROWS * Feature.Count);
  wide = reserve<Floats>(4 * MAX_ROWS * WIDE);
  narrow = reserve<Floats>(4 * MAX_ROWS * NARROW);
  back = reserve<Floats>(4 * MAX_ROWS * WIDE);
  panels = reserve<usize>(4 * MAX_ROWS * WIDE);
  deltas = reserve<Floats>(4 * MAX_ROWS);
  logits = reserve<Floats>(4 * MAX_ROWS);
}

/** About log₂(x + 0.001), from the float's bits. */
@inline
function logarithm(x: v128): v128 {
  const bits = i32x4.sub(f32x4.add(x, f32x4.splat(0.001)), f32x4.splat(1));
  return f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(1.0 / 8388608));
}

/** Sets one row of the next `forward`. */
export function setInput(network: Network, index: i32, values: Floats, peaks: Floats, bias: i32): void {
  const features = network.features;
  const input = inputs.from(2 * features * index);
  const means = network.weights.from(network.size);
  for (let i = 0; i < features; i += 4) {
    const value = v128.load(values.at(i));
    const centred = f32x4.sub(logarithm(value), v128.load(means.at(i)));
    v128.store(input.at(i), f32x4.mul(centred, v128.load(means.at(features + i))));
    v128.store(input.at(features + i), f32x4.pmin(f32x4.div(value, v128.load(peaks.at(i))), f32x4.splat(1)));
  }
  copy(wide.at(WIDE * index), network.weights.at(FIRST_BIAS), WIDE);
  axpy(wide.at(WIDE * index), 1, network.weights.at(network.roleBiases + WIDE * bias), WIDE);
}

/** x[n] = 0 wherever gate[n] is not positive. */
function rectify(x: Floats, gate: Floats, n: i32): void {
  for (let i = 0; i < n; i += 4) {
    v128.store(x.at(i), v128.and(v128.load(x.at(i)), f32x4.gt(v128.load(gate.at(i)), f32x4.splat(0))));
  }
}

/** c[rows × columns] += a · b[depth × columns], where a is [rows × depth], or if `transposed` [depth × rows]. */
function addProduct(c: Floats, a: Floats, transposed: bool, b: Floats, rows: i32, columns: i32, depth: i32): void {
  pack(panels, b.at(0), 1, columns, columns, depth);
  multiply<f32>(
    c.at(0),
    columns,
    a.at(0),
    transposed ? 1 : depth,
    transposed ? rows : 1,
    panels,
    rows,
    columns,
    depth,
    true,
  );
}

export function forward(network: Network, rows: i32): void {
  const weights = network.weights;
  addProduct(wide, inputs, false, weights.from(FIRST), rows, WIDE, 2 * network.features);
  rectify(wide, wide, rows * WIDE);
  for (let i = 0; i < rows; i++) copy(narrow.at(NARROW * i), weights.at(SECOND_BIAS), NARROW);
  addProduct(narrow, wide, false, weights.from(SECOND), rows, NARROW, WIDE);
  rectify(narrow, narrow, rows * NARROW);
  for (let i = 0; i < rows; i++)
    logits[i] = weights[OUTPUT_BIAS] + dot(narrow.at(NARROW * i), weights.at(OUTPUT), NARROW);
}

/** From the logits' `deltas` to the gradients. Those of the first layer's sums are left in `back`. */
function backward(gradients: Floats, network: Network, rows: i32): void {
  const weights = network.weights;
  for (let i = 0; i < rows; i++) {
    const units = narrow.from(NARROW * i);
    gradients[OUTPUT_BIAS] += deltas[i];
    axpy(gradients.at(OUTPUT), deltas[i], units.at(0), NARROW);
    scale(back.at(0), deltas[i], weights.at(OUTPUT), NARROW);
    rectify(back, units, NARROW);
    copy(units.at(0), back.at(0), NARROW);
    axpy(gradients.at(SECOND_BIAS), 1, units.at(0), NARROW);
  }
  addProduct(gradients.from(SECOND), wide, true, narrow, WIDE, NARROW, rows);
  pack(panels, weights.at(SECOND), NARROW, 1, WIDE, NARROW);
  multiply<f32>(back.at(0), WIDE, narrow.at(0), NARROW, 1, panels, rows, WIDE, NARROW, false);
  rectify(back, wide, rows * WIDE);
  addProduct(gradients.from(FIRST), inputs, true, back, 2 * network.features, WIDE, rows);
}

/** out[n + 1] = the softmax of values[n] and of a zero, which stands for none of them. Returns its log-denominator. */
export function softmaxWithNone(out: Floats, values: Floats, n: i32): f32 {
  const after = values[n];
  values[n] = 0;
  const total = softmax(out.at(0), values.at(0), n + 1, 1);
  values[n] = after;
  return total;
}

export function sigmoid(logit: f32): f32 {
  return 1 / (1 + Mathf.exp(-max<f32>(logit, -30)));
}

/** Multiplies the odds that the network gives every row. */
export function scaleOdds(network: Network, factor: f32): void {
  network.weights[OUTPUT_BIAS] += Mathf.log(factor);
}

/** One task's share of this round's gradient. */
export function findGradient(task: i32, training: Training): void {
  const network = training.network;
  const features = network.features;
  const share = TASK_ROWS / training.rows;
  const first = (round * STEP_TASKS + task) * share;
  const end = min(first + share, training.count);
  let rows = 0;
  for (let i = first; i < end; i++) {
    const example = training.example(training.order[i]);
    for (let j = 0; j < example.rows; j++)
      setInput(network, rows++, example.row(j, features), example.peaks, example.bias);
  }
  if (rows == 0) return;
  forward(network, rows);
  for (let i = first, row = 0; i < end; i++) {
    const example = training.example(training.order[i]);
    for (let j = 0; j < example.rows; j++) logits[row + j] += example.row(j, features)[features];
    if (training.sureOdds > 0) {
      deltas[row] = sigmoid(logits[row] + Mathf.log(training.sureOdds)) - <f32>example.found;
    } else {
      softmaxWithNone(deltas.from(row), logits.from(row), example.rows);
      deltas[row] -= <f32>example.found;
    }
    row += example.rows;
  }
  const gradients = training.gradients.from(task * network.size);
  backward(gradients, network, rows);
  for (let i = first, row = 0; i < end; i++) {
    const example = training.example(training.order[i]);
    for (let j = 0; j < example.rows; j++, row++) {
      axpy(gradients.at(FIRST_BIAS), 1, back.at(WIDE * row), WIDE);
      axpy(gradients.at(network.roleBiases + WIDE * example.bias), 1, back.at(WIDE * row), WIDE);
    }
  }
}

/** Sums the gradients of the task's share of the weights, and takes a step. The rate falls to zero over `rounds`. */
export function applyGradient(task: i32, training: Training, rounds: i32): void {
  const network = training.network;
  const size = network.size / STEP_TASKS;
  const sum = training.gradients.at(task * size);
  for (let other = 1; other < STEP_TASKS; other++) {
    const part = training.gradients.at(other * network.size + task * size);
    axpy(sum, 1, part, size);
    memory.fill(part, 0, 4 * size);
  }
  const schedule = min<f32>(<f32>(round + 1) / 20, 1 - <f32>round / <f32>rounds);
  beginStep(round + 1, training.rate * schedule, training.decay);
  adam(network.weights.at(task * size), sum, size, 4 * weightCount(network.features, network.biases));
  memory.fill(sum, 0, 4 * size);
}

/** Draws the weights, and standardises the features by the first `count` examples of the order. */
export function initialise(training: Training, count: i32, seed: u32): void {
  const network = training.network;
  const features = network.features;
  const weights = network.weights;
  for (let i = 0; i < network.roleBiases; i++) {
    const fanIn = i >= FIRST ? 2 * features : i < SECOND_BIAS ? WIDE : 4 * NARROW;
    weights[i] = (2 * randomUnit(seed, i) - 1) / sqrt(<f32>fanIn);
  }
  for (let i = 0; i < features; i += 4) {
    let sum = f32x4.splat(0);
    let squares = sum;
    let rows: f32 = 0;
    for (let k = 0; k < count; k++) {
      const example = training.example(training.order[k]);
      for (let j = 0; j < example.rows; j++, rows++) {
        const value = logarithm(v128.load(example.row(j, features).at(i)));
        sum = f32x4.add(sum, value);
        squares = f32x4.add(squares, f32x4.mul(value, value));
      }
    }
    const all = f32x4.splat(max<f32>(rows, 1));
    const mean = f32x4.div(sum, all);
    // The 1 keeps a feature that hardly varies here from being blown up where it does.
    const variance = f32x4.add(f32x4.sub(f32x4.div(squares, all), f32x4.mul(mean, mean)), f32x4.splat(1));
    v128.store(weights.at(network.size + i), mean);
    v128.store(weights.at(network.size + features + i), f32x4.div(f32x4.splat(1), f32x4.sqrt(variance)));
  }
}
