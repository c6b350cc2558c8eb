// The first half of a training step: each task takes some of the batch's rows up the network and their errors down.
import { clearFloats, WORD_BLOCKS, writeBlock } from "../mentions";
import { Ints } from "../pointer";
import { randomBits } from "../random";
import { softmax } from "../softmax";
import { round } from "../task";
import { at, row, scale } from "../vector";
import { listFeatures } from "./features";
import { addProducts, combineRounded, integerRow, listedDots, quantiseRow, quantiseRows, roundList } from "./integers";
import { activateRow, blend, CHUNK, dropOut, LINKS, Network, sumInputs } from "./layers";
import { addLikeness } from "./likeness";
import { addNgrams } from "./ngrams";
import { sampleAt } from "./sampler";
import { Trainer } from "./trainer";

/** Computes the sums of the first hidden layer. */
function enterRows(trainer: Trainer, samples: usize, first: i32, rows: i32, dropout: f32, stream: u32): void {
  const network = trainer.network;
  const layer = network.input.above;
  const dimensions = network.dimensions;
  const depth = trainer.depth;
  const mentions = trainer.mentions;
  const used = (trainer.blocks + (mentions ? WORD_BLOCKS : 0)) * dimensions;
  const sums = trainer.ownScratch;
  const input = row(sums, CHUNK, layer.width);
  for (let i = 0; i < rows; i++) {
    const sample = sampleAt(samples, first + i);
    const head = trainer.vector(sample.headVector);
    const tail = trainer.vector(sample.tailVector);
    listFeatures(network.input.list(first + i), network, sample.head, sample.tail, head, tail);
    if (trainer.spellings) addLikeness(network.input.list(first + i), trainer, sample, changetype<Ints>(sums));
    for (let block = 0; block < trainer.blocks; block++) {
      const mix = trainer.mixes.from(3 * block);
      blend(row(input, block, dimensions), head, tail, dimensions, mix[0], mix[1], mix[2]);
    }
    for (let block = 0; mentions && block < WORD_BLOCKS; block++) {
      writeBlock(row(input, trainer.blocks + block, dimensions), mentions, sample.mention, block, network.blockLength);
    }
    for (let j = used; j < depth; j++) store<f32>(at<f32>(input, j), 0);
    dropOut(input, depth, dropout, stream + first + i);
    const step = quantiseRow(integerRow(trainer.inputs, first + i, depth), input, depth);
    store<f32>(at<f32>(trainer.inputSteps, first + i), step);
  }
  sumInputs(layer, first, rows);
  const inputs = integerRow(trainer.inputs, first, depth);
  const steps = at<f32>(trainer.inputSteps, first);
  const out = layer.output(first);
  addProducts(out, inputs, steps, layer.roundedWeights, layer.weightSteps, sums, rows, layer.units, layer.width, depth);
}

/** Takes rows from the sums of the first hidden layer to the logits. */
function forward(network: Network, first: i32, rows: i32, dropout: f32, stream: u32): void {
  for (let layer = network.input.above; layer != network.output; layer = layer.above) {
    const above = layer.above;
    stream = randomBits(stream, 0);
    for (let i = first; i < first + rows; i++) {
      activateRow(layer, i, network.sigmoid, dropout, stream);
      roundList(layer.list(i), above.weightSteps);
    }
    const lists = layer.list(first);
    combineRounded(above.output(first), lists, layer.capacity, rows, above.roundedWeights, above.width, false);
  }
}

function enterNgrams(trainer: Trainer, samples: usize, first: i32, rows: i32, dropout: f32, stream: u32): void {
  const network = trainer.network;
  for (let i = first; network.ngrams && i < first + rows; i++) {
    const key = sampleAt(samples, i).mention;
    addNgrams(network.output.output(i), network.ngrams, i, trainer.mentions, key, dropout, stream + i);
  }
}

/** delta[n] = weight · the gradient of the cross-entropy, which is returned. */
function crossEntropy(delta: usize, logits: usize, n: i32, target: i32, weight: f32): f32 {
  if (target < 0) {
    clearFloats(delta, n);
    return 0;
  }
  const loss = softmax(delta, logits, n, 1) - load<f32>(at<f32>(logits, target));
  store<f32>(at<f32>(delta, target), load<f32>(at<f32>(delta, target)) - 1);
  scale(delta, weight, delta, n);
  return loss;
}

/** Takes the rows' deltas from the output layer down to the first hidden one. */
function backward(network: Network, first: i32, rows: i32, dropout: f32): void {
  const keep = f32x4.splat(1 - dropout);
  const scaling = f32x4.splat(1 / (1 - dropout));
  for (let layer = network.output.below; layer != network.input; layer = layer.below) {
    const above = layer.above;
    quantiseRows(above.roundedDeltas, above.deltaSteps, above.deltas, first, rows, above.width);
    for (let i = first; i < first + rows; i++) {
      const delta = layer.delta(i);
      const rounded = integerRow(above.roundedDeltas, i, above.width);
      listedDots(delta, layer.list(i), rounded, above.roundedWeights, above.weightSteps, above.width);
      const step = f32x4.splat(load<f32>(at<f32>(above.deltaSteps, i)));
      for (let j = 0; j < layer.units; j += 4) {
        const output = v128.load(at<f32>(layer.output(i), j));
        const slope = network.sigmoid ? f32x4.mul(output, f32x4.sub(f32x4.splat(1), f32x4.mul(output, keep))) : scaling;
        const active = f32x4.ne(output, f32x4.splat(0));
        const to = at<f32>(delta, j);
        v128.store(to, v128.and(f32x4.mul(v128.load(to), f32x4.mul(slope, step)), active));
      }
      for (let j = layer.units; j < layer.width; j++) store<f32>(at<f32>(delta, j), 0);
    }
  }
}

/** The task's rows of this round's batch of samples[count]. losses[count] gets each one's loss on its relation. */
export function propagate(
  task: i32,
  trainer: Trainer,
  samples: usize,
  count: i32,
  losses: usize,
  stream: u32,
  inputDropout: f32,
  dropout: f32,
): void {
  const network = trainer.network;
  const output = network.output;
  const relations = network.relations;
  const start = round * trainer.batchSize;
  const size = min(trainer.batchSize, count - start);
  const first = task * CHUNK;
  const rows = min(CHUNK, size - first);
  if (rows <= 0) return;
  stream = randomBits(stream, round);
  const batch = changetype<usize>(sampleAt(samples, start));
  enterRows(trainer, batch, first, rows, inputDropout, stream);
  forward(network, first, rows, dropout, stream);
  enterNgrams(trainer, batch, first, rows, trainer.ngramDropout, ~stream);
  for (let i = first; i < first + rows; i++) {
    const sample = sampleAt(samples, start + i);
    const weight = trainer.classWeights[max(sample.relation, 0)];
    const loss = crossEntropy(output.delta(i), output.output(i), relations, sample.relation, weight / <f32>size);
    store<f32>(at<f32>(losses, start + i), weight * loss);
    if (output.units > relations) {
      const logits = at<f32>(output.output(i), relations);
      crossEntropy(at<f32>(output.delta(i), relations), logits, LINKS, sample.link, <f32>1 / <f32>size);
    }
  }
  backward(network, first, rows, dropout);
}

/** Likewise, but only forward and without dropout, to logits[count × width of the output layer]. */
export function infer(task: i32, trainer: Trainer, samples: usize, count: i32, logits: usize): void {
  const output = trainer.network.output;
  const start = round * trainer.batchSize;
  const first = task * CHUNK;
  const rows = min(CHUNK, min(trainer.batchSize, count - start) - first);
  if (rows <= 0) return;
  const batch = changetype<usize>(sampleAt(samples, start));
  enterRows(trainer, batch, first, rows, 0, 0);
  forward(trainer.network, first, rows, 0, 0);
  enterNgrams(trainer, batch, first, rows, 0, 0);
  memory.copy(row(logits, start + first, output.width), output.output(first), row(0, rows, output.width));
}
