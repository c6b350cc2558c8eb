import { Mentions } from "../mentions";
import { Floats, Ints } from "../pointer";
import { thread } from "../task";
import { row } from "../vector";
import { Network } from "./layers";

/** The state of training. */
@unmanaged
export class Trainer {
  network: Network;
  /** [terms × dimensions], after one row of zeros that stands for a missing vector. */
  vectors: usize;
  /** Null in a network for bare pairs. Their blocks follow the others in the dense input. */
  mentions: Mentions;
  ngramDropout: f32;
  /** For likeness.ts. Null but in an audit. */
  spellings: Ints;
  /** The n-grams' learning rate, as a multiple of Adam's. */
  ngramRate: f32;
  classWeights: Floats;
  batchSize: i32;
  /** [blocks × 3]: the dense input is blocks of a · head + b · tail + c · head ∘ tail. */
  mixes: Floats;
  blocks: i32;
  /** The length of a dense input, with padding. */
  depth: i32;
  /** [batchSize × depth] integers, and what one step is worth in each row. */
  inputs: usize;
  inputSteps: usize;
  /** [units of the first hidden layer × depth]. */
  denseWeights: usize;
  /** Adam's first moment of a weight lies this many bytes after it, and the second as far again. */
  momentOffset: usize;
  /** [features × width of the first hidden layer], zero between steps. */
  featureGradients: usize;
  /** For each thread, this many bytes. */
  scratch: usize;
  scratchBytes: usize;


  @inline get ownScratch(): usize {
    return this.scratch + <usize>thread * this.scratchBytes;
  }


  @inline vector(index: i32): usize {
    return row(this.vectors, index + 1, this.network.dimensions);
  }
}
