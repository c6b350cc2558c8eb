// CBOW and skip-gram over spans of tokens. Threads share both matrices and take no locks (Recht et al. 2011).
import { Doubles, Floats, Ints } from "../pointer";
import { randomBelow, randomBits, randomUnit } from "../random";
import { thread } from "../task";
import { at, row } from "../vector";
import { Context, contextAt, gatherMeans, LINE, scatterErrors } from "./context";
import { drawNoise } from "./sampling";
import { GROUP, step } from "./step";

/**
 * Negatives come from a ring of samples that gains one a step and is read at even spaces. So one row a step misses
 * the cache instead of five, and yet neighbouring words share no negative, which would cost accuracy.
 */
const RING: u32 = 128;

/** How many words, or negatives, are brought into the cache at a time. */
const AHEAD: i32 = 16;

/** CBOW takes this many words' means at once, and then updates their contexts at once. */
const CHUNK: i32 = 48;


@unmanaged
export class Word2vecModel {
  /** [words × stride] */
  input: usize;
  /** [words × stride] */
  output: usize;
  /** For each token, its word's row; −1 for a word that is too rare. */
  rowOfToken: Ints;
  keep: Floats;
  noise: usize;
  /** A Worker for each thread. */
  scratch: usize;
  scratchBytes: usize;
  span: i32;
  words: i32;
  dimensions: i32;
  /** The dimensions, padded with zeros to a whole number of cache lines. */
  stride: i32;
  window: i32;
  negatives: i32;
  skipGram: bool;
}

/** One thread's state during a task, followed by its tables. */
@unmanaged
class Worker {
  model: Word2vecModel;
  stream: u32;
  draws: u32;
  steps: u32;
  /** Written so that the compiler keeps the loads of `fetchRows`. */
  sink: u32;
  /** The loss so far is `loss` − ln `likelihood`: multiplying saves a logarithm a step. */
  loss: f64;
  likelihood: f64;


  @inline get rows(): usize {
    return changetype<usize>(this) + 64;
  }


  @inline get labels(): usize {
    return changetype<usize>(this) + 128;
  }


  @inline get ring(): Ints {
    return changetype<Ints>(changetype<usize>(this) + 256);
  }


  @inline get contexts(): usize {
    return this.ring.at(RING);
  }

  /** Row 0 fills the unused lanes of a step. The next CHUNK + 1 hold CBOW's means and errors. */
  @inline spare(index: i32): usize {
    return row(this.contexts + <usize>CHUNK * offsetof<Context>(), index, this.model.stride);
  }


  @inline get sums(): usize {
    return this.spare(CHUNK + 2);
  }

  /** The addresses of the input rows that a chunk's contexts cover. */
  @inline get covered(): usize {
    return this.sums + <usize>(CHUNK + 2 * this.model.window + 1) * LINE;
  }

  /** The words that subsampling has kept. */
  @inline get sentence(): Ints {
    return changetype<Ints>(at<usize>(this.covered, CHUNK + 2 * this.model.window));
  }


  @inline drawReach(): i32 {
    return 1 + randomBelow(this.stream, this.draws++, this.model.window);
  }
}

/**
 * Brings the rows of words[count] into the cache. Wasm cannot prefetch, but loads that depend on nothing miss at the
 * same time, where training would wait for each row in turn.
 */
function fetchRows(worker: Worker, matrix: usize, words: Ints, count: i32): void {
  const stride = worker.model.stride;
  let bits: u32 = 0;
  for (let column = 0; column < stride; column += 16) {
    const first = at<f32>(matrix, column);
    for (let i = 0; i < count; i++) bits |= load<u32>(row(first, words[i], stride));
  }
  worker.sink = bits;
}

/** Bytes for each thread: the Worker and its tables, on cache lines of their own. */
export function workerBytes(stride: i32, window: i32, span: i32): usize {
  const covered = <usize>(CHUNK + 2 * window + 1) * (LINE + 4);
  const tables = <usize>CHUNK * offsetof<Context>() + 4 * <usize>(<i32>RING + (CHUNK + 2) * stride + span) + covered;
  return (256 + tables + 2 * LINE) & ~(LINE - 1);
}

function drawNegatives(worker: Worker, negatives: Ints, count: i32): void {
  const model = worker.model;
  for (let i = 0; i < count; i++) {
    negatives[i] = drawNoise(model.noise, model.words, worker.stream, worker.draws++);
  }
  fetchRows(worker, model.output, negatives, count);
}

/** Trains `hidden` to tell `word` from noise, and adds its move to `error`. */
function predict(worker: Worker, error: usize, hidden: usize, word: i32, rate: f32): void {
  const model = worker.model;
  const negatives = model.negatives;
  const target = row(model.output, word, model.stride);
  const unused = worker.spare(0);
  const bytes = ((<usize>(model.dimensions + 3)) & ~3) << 2;
  const spacing = RING / <u32>negatives;
  let slot = worker.steps++;
  if (slot % AHEAD == 0) drawNegatives(worker, worker.ring.from(slot % RING), AHEAD);

  store<usize>(worker.rows, target);
  store<f32>(worker.labels, 1);
  for (let lane = 1, left = negatives; left > 0; lane = 0) {
    for (; lane < GROUP; lane++, left--, slot -= spacing) {
      const negative = row(model.output, worker.ring[slot % RING], model.stride);
      const used = left > 0 && negative != target;
      store<usize>(at<usize>(worker.rows, lane), used ? negative : unused);
      store<f32>(at<f32>(worker.labels, lane), used ? -1 : 0);
    }
    worker.likelihood *= step(error, hidden, worker.rows, worker.labels, rate, bytes);
    if (worker.likelihood < 1e-200) {
      worker.loss -= Math.log(worker.likelihood);
      worker.likelihood = 1;
    }
  }
}

function skipGram(worker: Worker, length: i32, rate: f32): void {
  const model = worker.model;
  for (let i = 0; i < length; i++) {
    if (i % AHEAD == 0) {
      fetchRows(worker, model.input, worker.sentence.from(i), min(AHEAD, length - i));
      fetchRows(worker, model.output, worker.sentence.from(i), min(AHEAD, length - i));
    }
    const reach = worker.drawReach();
    for (let j = max(0, i - reach); j < min(length, i + reach + 1); j++) {
      const input = row(model.input, worker.sentence[j], model.stride);
      if (j != i) predict(worker, input, input, worker.sentence[i], rate);
    }
  }
}

/** Predicts `count` words of the sentence, from position `first` on. */
function cbow(worker: Worker, first: i32, count: i32, length: i32, rate: f32): void {
  const model = worker.model;
  const bytes = (<usize>model.stride) << 2;
  let low = first;
  let high = first;
  for (let i = 0; i < count; i++) {
    const reach = worker.drawReach();
    const context = contextAt(worker.contexts, i);
    const start = max(0, first + i - reach);
    const end = min(length, first + i + reach + 1);
    context.start = <usize>start * LINE;
    context.centre = <usize>(first + i) * LINE;
    context.end = <usize>end * LINE;
    context.share = 1 / <f32>(end - start - 1);
    low = min(low, start);
    high = max(high, end);
  }
  for (let i = 0; i < count; i++) {
    const context = contextAt(worker.contexts, i);
    context.start -= <usize>low * LINE;
    context.centre -= <usize>low * LINE;
    context.end -= <usize>low * LINE;
  }
  for (let p = low; p < high; p++) {
    store<usize>(at<usize>(worker.covered, p - low), row(model.input, worker.sentence[p], model.stride));
  }

  gatherMeans(worker.spare(2), worker.contexts, count, worker.covered, high - low, worker.sums, bytes);
  for (let i = 0; i < count; i++) {
    if (i % AHEAD == 0) fetchRows(worker, model.output, worker.sentence.from(first + i), min(AHEAD, count - i));
    // Each error takes the place of the mean before it, which is done with and still in the cache.
    memory.fill(worker.spare(1 + i), 0, bytes);
    predict(worker, worker.spare(1 + i), worker.spare(2 + i), worker.sentence[first + i], rate);
  }
  scatterErrors(worker.spare(1), worker.contexts, count, worker.covered, high - low, worker.sums, bytes);
}

function trainSentence(worker: Worker, length: i32, rate: f32): void {
  if (length < 2) return;
  if (worker.model.skipGram) skipGram(worker, length, rate);
  else
    for (let first = 0; first < length; first += CHUNK) cbow(worker, first, min(CHUNK, length - first), length, rate);
}

/**
 * Trains on span order[task] of tokens[count], in which 0 ends a sentence. The rate falls by `decay` a task.
 * Writes the span's loss and its number of predictions to results[task × 2].
 */
export function trainSpan(
  task: i32,
  results: Doubles,
  model: Word2vecModel,
  tokens: Ints,
  count: i32,
  order: Ints,
  firstRate: f64,
  decay: f64,
  seed: u32,
): void {
  const worker = changetype<Worker>(model.scratch + <usize>thread * model.scratchBytes);
  worker.model = model;
  worker.stream = randomBits(seed, task);
  worker.draws = worker.steps = 0;
  worker.loss = 0;
  worker.likelihood = 1;
  drawNegatives(worker, worker.ring, RING);

  const rate = <f32>(firstRate - decay * task);
  const start = order[task] * model.span;
  const end = min(count, start + model.span);
  let length = 0;
  for (let i = start; i <= end; i++) {
    const token = i < end ? tokens[i] : 0;
    if (token == 0) {
      trainSentence(worker, length, rate);
      length = 0;
      continue;
    }
    const word = model.rowOfToken[token];
    if (word < 0) continue;
    worker.sentence[length] = word;
    length += i32(randomUnit(worker.stream, worker.draws++) < model.keep[word]);
  }
  results[2 * task] = worker.loss - Math.log(worker.likelihood);
  results[2 * task + 1] = <f64>worker.steps;
}

/** Fills the task's `height` rows of input[words × stride] with values uniform in ±1 / dimensions. */
export function initialise(task: i32, model: Word2vecModel, height: i32, seed: u32): void {
  const dimensions = model.dimensions;
  for (let word = task * height; word < min(model.words, (task + 1) * height); word++) {
    for (let j = 0; j < dimensions; j++) {
      const value = (randomUnit(seed, word * dimensions + j) * 2 - 1) / <f32>dimensions;
      store<f32>(at<f32>(row(model.input, word, model.stride), j), value);
    }
  }
}
