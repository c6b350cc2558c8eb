// The state of training. src/methods/network/trainer.ts writes these records.
import { Graph } from "../graph";
import { row } from "../vector";
import { Side } from "./features";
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


  @inline vector(index: i32): usize {
    return row(this.vectors, index + 1, this.network.dimensions);
  }
}
