// The forward pass that training and scoring share.
import { Graph } from "../graph";
import { randomBits } from "../random";
import { at, exp4, row } from "../vector";
import { Ngrams } from "./ngrams";
import { combine, listBytes, listNonZero } from "./sparse";

/** The rows that one task takes through the network. */
export const CHUNK: i32 = 16;

/** After the relations, the output layer says whether a pair is related as typed, reversed or unrelated. */
export enum Link {
  AsTyped,
  Reversed,
  Unrelated,
}
export const LINKS: i32 = 3;

/** Layers lie one after the other. The first stands for the sparse features, and has only lists. */
@unmanaged
export class Layer {
  units: i32 = 0;
  /** The length of a row: the units, one more that is always 1 and carries the next layer's bias, and padding. */
  width: i32 = 0;
  /** [units of the layer below, with its bias unit × width]. */
  weights: usize = 0;
  /** [rows × width]. */
  outputs: usize = 0;
  /** For each row, a list of the outputs that are not zero. */
  lists: usize;
  capacity: i32;
  /** [rows × width]: the loss's gradient with respect to each unit's sum. From here on, only in training. */
  deltas: usize = 0;
  /** The deltas as integers, and what one step is worth in each row. */
  roundedDeltas: usize = 0;
  deltaSteps: usize = 0;
  /** Likewise the weights. The first hidden layer has its dense weights here instead, packed, with a step to a unit. */
  roundedWeights: usize = 0;
  weightSteps: usize = 0;


  @inline get above(): Layer {
    return changetype<Layer>(changetype<usize>(this) + offsetof<Layer>());
  }


  @inline get below(): Layer {
    return changetype<Layer>(changetype<usize>(this) - offsetof<Layer>());
  }


  @inline output(index: i32): usize {
    return row(this.outputs, index, this.width);
  }


  @inline delta(index: i32): usize {
    return row(this.deltas, index, this.width);
  }


  @inline list(index: i32): usize {
    return this.lists + <usize>index * listBytes(this.capacity);
  }
}


@unmanaged
export class Network {
  input: Layer;
  output: Layer;
  sigmoid: bool;
  relations: i32;
  dimensions: i32;
  /** How many sparse features there are, and which besides the bias. */
  features: i32;
  withFlags: bool;
  withCosine: bool;
  /** Null without that feature. */
  graph: Graph;
  /** Null in a network for bare pairs. */
  ngrams: Ngrams;
  blockLength: f32;
}

/** The weighted sums of `rows` rows from `first` on, from the lists of the layer below. */
export function sumInputs(layer: Layer, first: i32, rows: i32): void {
  combine(layer.output(first), layer.below.list(first), layer.below.capacity, rows, layer.weights, layer.width);
}

/** Zeroes each of x[n] with probability `rate`, and scales the rest to keep the mean. n is a multiple of 4. */
export function dropOut(x: usize, n: i32, rate: f32, stream: u32): void {
  if (rate == 0) return;
  const seeds = i32x4(randomBits(stream, 0), randomBits(stream, 1), randomBits(stream, 2), randomBits(stream, 3));
  let state = v128.or(seeds, i32x4.splat(1));
  const threshold = i32x4.splat(<i32>((<f64>rate - 0.5) * 4294967295.0));
  const gain = f32x4.splat(1 / (1 - rate));
  const multiplier = i32x4.splat(0x93d765dd);
  for (; n > 0; n -= 4, x += 16) {
    // Lehmer's generator, in each lane. Its high bits are good, and they decide.
    state = i32x4.mul(state, multiplier);
    v128.store(x, v128.and(f32x4.mul(v128.load(x), gain), i32x4.gt_s(state, threshold)));
  }
}

function activate(x: usize, n: i32, sigmoid: bool): void {
  const one = f32x4.splat(1);
  for (; n > 0; n -= 4, x += 16) {
    const sum = v128.load(x);
    if (sigmoid) v128.store(x, f32x4.div(one, f32x4.add(one, exp4(f32x4.pmin(f32x4.neg(sum), f32x4.splat(20))))));
    else v128.store(x, f32x4.pmax(sum, f32x4.splat(0)));
  }
}

/** Turns a hidden layer's sums for one row into its outputs, and lists them. */
export function activateRow(layer: Layer, index: i32, sigmoid: bool, dropout: f32, stream: u32): void {
  const output = layer.output(index);
  activate(output, layer.width, sigmoid);
  dropOut(output, layer.width, dropout, stream + index);
  store<f32>(at<f32>(output, layer.units), 1);
  listNonZero(layer.list(index), output, 1, layer.units + 1);
}

/** out[n] = a · x + b · y + c · x ∘ y. It reads and writes up to three floats more. */
export function blend(out: usize, x: usize, y: usize, n: i32, a: f32, b: f32, c: f32): void {
  for (; n > 0; n -= 4, out += 16, x += 16, y += 16) {
    const left = v128.load(x);
    const right = v128.load(y);
    const factor = f32x4.add(f32x4.splat(a), f32x4.mul(f32x4.splat(c), right));
    v128.store(out, f32x4.add(f32x4.mul(left, factor), f32x4.mul(f32x4.splat(b), right)));
  }
}
