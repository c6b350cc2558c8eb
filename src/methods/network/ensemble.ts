// Two networks with one hidden layer each are one network with the units of both, whose logits are the sum of theirs.
// Trained apart, they make different mistakes, and each costs half as much as the whole.
import { joined } from "../../util/arrays.js";
import { layersOf, padded } from "./layers.js";
import type { Architecture } from "./settings.js";
import type { Saved } from "./trainer.js";

/** `half` is the architecture of each. The result has the mean of their logits. */
export function joinHalves(first: Saved, second: Saved, half: Architecture): Saved {
  const [{ units, width }, output] = layersOf(half);
  const [a, b] = [first, second].map(({ arrays }) => arrays as Record<string, Float32Array>);
  const arrays = { ...a };
  const size = units * half.dimensions;
  for (const name of ["head", "tail", "product", "words"]) {
    if (a[name]) arrays[name] = sideBySide(a[name], b[name], size, size, 2 * size);
  }
  arrays.layer0 = sideBySide(a.layer0, b.layer0, units, width, padded(2 * units + 1));
  const bias = units * output.width;
  const halved = joined(a.layer1.subarray(0, bias), b.layer1.subarray(0, bias)).map((weight) => weight / 2);
  arrays.layer1 = joined(halved, mean(a.layer1.subarray(bias), b.layer1.subarray(bias)));
  if (a.ngramWeights) arrays.ngramWeights = mean(a.ngramWeights, b.ngramWeights);
  return { arrays, dimensionWeights: mean(first.dimensionWeights, second.dimensionWeights) };
}

function mean(a: Float32Array, b: Float32Array): Float32Array {
  return a.map((value, i) => (value + b[i]) / 2);
}

/** Rows of `width`, with the first `columns` of a row of a, and then those of b. Their own rows are `stride` apart. */
function sideBySide(a: Float32Array, b: Float32Array, columns: number, stride: number, width: number): Float32Array {
  const both = new Float32Array((a.length / stride) * width);
  for (let from = 0, to = 0; from < a.length; from += stride, to += width) {
    both.set(a.subarray(from, from + columns), to);
    both.set(b.subarray(from, from + columns), to + columns);
  }
  return both;
}
