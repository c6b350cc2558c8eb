// What happens before the first step and after the last.
import { WORD_BLOCKS } from "../mentions";
import { Floats, Ints } from "../pointer";
import { randomUnit } from "../random";
import { at, axpy, centre, copy, row } from "../vector";
import { drawStream, Random } from "./random";
import { Trainer } from "./trainer";

export const STANDARDISED_ROWS: i32 = 1024;

/** Centres the task's rows of vectors[count × n] on mean[n], and gives them unit length. */
export function standardiseRows(task: i32, vectors: usize, count: i32, mean: usize, n: i32): void {
  const first = task * STANDARDISED_ROWS;
  for (let i = first; i < min(count, first + STANDARDISED_ROWS); i++) centre(row(vectors, i, n), mean, n);
}

/** Fills the first columns of weights[rows × stride] uniformly within ±1 / √fanIn, as PyTorch does. */
export function initialise(weights: usize, rows: i32, columns: i32, stride: i32, fanIn: i32, random: Random): void {
  const stream = drawStream(random);
  const bound: f32 = 1 / sqrt<f32>(<f32>fanIn);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      store<f32>(at<f32>(row(weights, i, stride), j), bound * (2 * randomUnit(stream, i * columns + j) - 1));
    }
  }
}

export function clear(start: usize, bytes: usize): void {
  memory.fill(start, 0, bytes);
}

export function sum(values: Floats, n: i32): f64 {
  let total: f64 = 0;
  for (let i = 0; i < n; i++) total += values[i];
  return total;
}

/** The least mean loss of a model that ignores the terms, given sizes[relations], each relation's triples. */
export function guessingLoss(trainer: Trainer, sizes: Ints): f64 {
  let triples: f64 = 0;
  let total: f64 = 0;
  let logarithms: f64 = 0;
  for (let i = 0; i < trainer.network.relations; i++) {
    const size = <f64>sizes[i];
    const weight = size * trainer.classWeights[i];
    triples += size;
    total += weight;
    if (weight > 0) logarithms += weight * Math.log(weight);
  }
  return (total * Math.log(total) - logarithms) / triples;
}

/**
 * Collects the dense weights by what they multiply: folded[3 × units × dimensions] is for the head, the tail and their
 * product, and any blocks of words follow. sizes[2 × dimensions] gets the length of the weights on each dimension of the head, then of the tail.
 */
export function fold(folded: usize, sizes: usize, trainer: Trainer): void {
  const dimensions = trainer.network.dimensions;
  const units = trainer.network.input.above.units;
  for (let part = 0; part < 3; part++) {
    for (let unit = 0; unit < units; unit++) {
      const to = row(folded, part * units + unit, dimensions);
      for (let block = 0; block < trainer.blocks; block++) {
        const from = row(row(trainer.denseWeights, unit, trainer.depth), block, dimensions);
        axpy(to, trainer.mixes[3 * block + part], from, dimensions);
      }
    }
  }
  for (let block = 0; trainer.mentions && block < WORD_BLOCKS; block++) {
    for (let unit = 0; unit < units; unit++) {
      const from = row(row(trainer.denseWeights, unit, trainer.depth), trainer.blocks + block, dimensions);
      copy(row(folded, (3 + block) * units + unit, dimensions), from, dimensions);
    }
  }
  for (let i = 0; i < 2 * dimensions; i++) {
    let squares: f32 = 0;
    for (let unit = 0; unit < units; unit++) {
      const own = load<f32>(at<f32>(row(folded, (i / dimensions) * units + unit, dimensions), i % dimensions));
      // A product's weight meets the other term's value, whose square is 1 / dimensions on average.
      const shared = load<f32>(at<f32>(row(folded, 2 * units + unit, dimensions), i % dimensions));
      squares += own * own + (shared * shared) / <f32>dimensions;
    }
    store<f32>(at<f32>(sizes, i), sqrt<f32>(squares));
  }
}
