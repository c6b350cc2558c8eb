// The state of training. src/classify/network/trainer.ts writes these records.
import { dot, row } from "../vector";
import { Graph, Side } from "./features";
import { Network } from "./layers";

/** A pair to learn from, with what it should be called. A target of −1 is not learned. */
@unmanaged
export class Sample {
  headVector: i32;
  headNode: i32;
  headWithout: i32;
  tailVector: i32;
  tailNode: i32;
  tailWithout: i32;
  relation: i32;
  link: i32;


  @inline get head(): Side {
    return changetype<Side>(this);
  }


  @inline get tail(): Side {
    return changetype<Side>(changetype<usize>(this) + offsetof<Side>());
  }
}


@inline
export function sampleAt(samples: usize, index: i32): Sample {
  return changetype<Sample>(samples + <usize>index * offsetof<Sample>());
}


@unmanaged
export class Trainer {
  /** Null without that feature. */
  graph: Graph;
  network: Network;
  /** [terms × dimensions], after one row of zeros that stands for a missing vector. */
  vectors: usize;
  classWeights: usize;
  batchSize: i32;
  /** [blocks × 3]: the dense input is blocks of a · head + b · tail + c · head ∘ tail. */
  mixes: usize;
  blocks: i32;
  /** The length of a dense input, with padding. */
  depth: i32;
  /** [batchSize × depth]. */
  inputs: usize;
  /** [units of the first hidden layer × depth]. */
  denseWeights: usize;
  /** The same as packed 16-bit integers, and what one step of each unit's integers is worth. */
  panels: usize;
  unitScales: usize;
  /** Adam's first moment of a weight lies this many bytes after it, and the second as far again. */
  momentOffset: usize;
  /** [features × width of the first hidden layer], zero between steps. */
  featureGradients: usize;
  /** For each thread, this many bytes. */
  scratch: usize;
  scratchBytes: usize;


  @inline vector(index: i32): usize {
    return row(this.vectors, index + 1, this.network.dimensions);
  }
}

/** Rounds x[n] to 16-bit integers, and returns what one step is worth. n is a multiple of 8. */
export function quantise(out: usize, x: usize, n: i32): f32 {
  // Scaled by its length and not its largest value, no dot product of two such rows can overflow 32 bits.
  const step = sqrt<f32>(dot(x, x, n)) / 32000;
  const factor = f32x4.splat(step > 1e-30 ? 1 / step : 0);
  // Adding 1.5 · 2^23 rounds to an integer, and leaves that integer in the low bits.
  const shift = f32x4.splat(12582912);
  for (; n > 0; n -= 8, x += 32, out += 16) {
    const low = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x), factor), shift), shift);
    const high = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x, 16), factor), shift), shift);
    v128.store(out, i16x8.narrow_i32x4_s(low, high));
  }
  return step;
}
