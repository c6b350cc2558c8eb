// The second half of a training step: each task finds the gradient of some rows of weights and applies it at once.
import { adam, beginStep } from "../adam";
import { pack, PANEL } from "../matrix";
import { clearFloats } from "../mentions";
import { Floats } from "../pointer";
import { round } from "../task";
import { at, axpy, row } from "../vector";
import { combineRounded, integerRow, quantiseRows, roundList } from "./integers";
import { Layer } from "./layers";
import { updateNgrams } from "./ngrams";
import { Entry, listBytes, listEnd, listNonZero } from "./sparse";
import { Trainer } from "./trainer";

/** The rows of weights in one task: a multiple of PANEL. */
export const SLICE: i32 = 32;

/** The sparse features are dealt out to this many tasks: a power of two. */
export const FEATURE_TASKS: i32 = 4;

/** The most samples that are summed in integers at a time. More would leave each too few bits. */
export const SPAN: i32 = 256;

/** Updates weights[rows × width], whose gradient is sparse[size × rows]ᵀ · dense[size × width], in integers. */
function updateRows(
  trainer: Trainer,
  weights: usize,
  rows: i32,
  sparse: usize,
  sparseStride: i32,
  dense: usize,
  steps: usize,
  width: i32,
  size: i32,
): void {
  if (size == 0) return;
  const gradients = trainer.ownScratch;
  const lists = row(gradients, SLICE, width);
  for (let from = 0; from < size; from += SPAN) {
    for (let i = 0; i < rows; i++) {
      const list = lists + <usize>i * listBytes(SPAN + 1);
      listNonZero(list, at<f32>(row(sparse, from, sparseStride), i), sparseStride, min(SPAN, size - from));
      roundList(list, at<f32>(steps, from));
    }
    combineRounded(gradients, lists, SPAN + 1, rows, integerRow(dense, from, width), width, from > 0);
  }
  adam(weights, gradients, rows * width, trainer.momentOffset);
}

/** Updates the weights of those of the task's features that are in the batch. The others cost nothing. */
function updateFeatures(task: i32, trainer: Trainer, size: i32): void {
  const input = trainer.network.input;
  const layer = input.above;
  for (let pass = 0; pass < 2; pass++) {
    for (let i = 0; i < size; i++) {
      for (let entry = input.list(i) + 8; entry != listEnd(input.list(i)); entry += 8) {
        const feature = changetype<Entry>(entry).index;
        if ((feature & (FEATURE_TASKS - 1)) != task) continue;
        const gradients = row(trainer.featureGradients, feature, layer.width);
        // The last column is padding, so it can say whether the row is in use.
        const mark = at<f32>(gradients, layer.width - 1);
        if (pass == 0) {
          axpy(gradients, changetype<Entry>(entry).value, layer.delta(i), layer.width);
          store<f32>(mark, 1);
        } else if (load<f32>(mark) != 0) {
          store<f32>(mark, 0);
          adam(row(layer.weights, feature, layer.width), gradients, layer.width, trainer.momentOffset);
          clearFloats(gradients, layer.width);
        }
      }
    }
  }
}

/** Brings the packed integers of `rows` units from `first` on up to date with their dense weights. */
function packUnits(trainer: Trainer, first: i32, rows: i32): void {
  const layer = trainer.network.input.above;
  const depth = trainer.depth;
  const integers = trainer.ownScratch;
  for (let unit = first; unit < first + rows; unit += PANEL) {
    const units = min(PANEL, first + rows - unit);
    quantiseRows(integers, at<f32>(layer.weightSteps, unit), row(trainer.denseWeights, unit, depth), 0, units, depth);
    pack(integerRow(layer.roundedWeights, unit, depth), integers, depth >> 1, 1, units, depth >> 1);
  }
}

/**
 * One task of this round's step. First come the slices of the dense weights, then the sparse features, then the
 * slices of each later layer. `step` counts the steps before round 0, and the rate changes by `slope` a round.
 * With no samples, it only rounds the weights afresh.
 */
export function update(task: i32, trainer: Trainer, count: i32, step: i32, rate: f32, slope: f32, decay: f32): void {
  const size = min(trainer.batchSize, count - round * trainer.batchSize);
  rate += slope * <f32>round;
  beginStep(step + round + 1, rate, decay);

  let layer = trainer.network.input.above;
  let first = task * SLICE;
  if (first < layer.units) {
    const weights = row(trainer.denseWeights, first, trainer.depth);
    const rows = min(SLICE, layer.units - first);
    const deltas = at<f32>(layer.deltas, first);
    updateRows(trainer, weights, rows, deltas, layer.width, trainer.inputs, trainer.inputSteps, trainer.depth, size);
    packUnits(trainer, first, rows);
    return;
  }
  task -= slices(layer.units);
  if (task < FEATURE_TASKS) {
    updateFeatures(task, trainer, size);
    const ngrams = trainer.network.ngrams;
    for (let i = 0; ngrams && task == 0 && i < size; i++) {
      const squares = changetype<Floats>(ngrams.weights + trainer.momentOffset);
      updateNgrams(ngrams, i, squares, trainer.network.output.delta(i), <f32>size, rate * trainer.ngramRate);
    }
    return;
  }
  for (task -= FEATURE_TASKS; task >= slices(layer.units + 1); layer = layer.above) task -= slices(layer.units + 1);
  first = task * SLICE;
  const above: Layer = layer.above;
  const weights = row(above.weights, first, above.width);
  const rows = min(SLICE, layer.units + 1 - first);
  const outputs = at<f32>(layer.outputs, first);
  updateRows(trainer, weights, rows, outputs, layer.width, above.roundedDeltas, above.deltaSteps, above.width, size);
  quantiseRows(above.roundedWeights, above.weightSteps, above.weights, first, rows, above.width);
}


@inline
function slices(rows: i32): i32 {
  return (rows + SLICE - 1) / SLICE;
}
