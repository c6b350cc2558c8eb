// Writes the file that packed.ts describes. Only make-vectors.ts and the tests use it.
import { bytesOf } from "../../src/engine/block.js";
import { concatBytes } from "../../src/platform/source.js";
import { MAGIC, VERSION } from "../../src/vectors/sources/builtin/packed.js";
import type { Vectors } from "../../src/vectors/vectors.js";

const MIDDLE_LEVEL = 7.5;
/** Steps to try, in standard deviations. For normal values, sixteen levels lose least at 0.335. */
const STEPS = [0.28, 0.3, 0.32, 0.34, 0.36, 0.38, 0.41, 0.45];

function quantise(values: Float32Array): { highHalf: number; levels: Uint8Array; error: number } {
  const deviation = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
  const tries = STEPS.map((share) => {
    const float = Float32Array.of(share * deviation);
    const bits = new Uint32Array(float.buffer);
    bits[0] &= 0xffff0000;
    const [step] = float;
    const levels = new Uint8Array(values.length);
    let error = 0;
    for (let j = 0; j < values.length; j++) {
      levels[j] = Math.max(0, Math.min(15, Math.round(values[j] / step + MIDDLE_LEVEL)));
      const lost = values[j] - step * (levels[j] - MIDDLE_LEVEL);
      error += lost * lost;
    }
    return { highHalf: bits[0] >>> 16, levels, error };
  });
  return tries.reduce((best, next) => (next.error < best.error ? next : best));
}

/** The words must be ASCII, and have input and context vectors of an even length. */
export function packVectors(vectors: Vectors): Uint8Array<ArrayBuffer> {
  const { words, dimensions } = vectors;
  const rows = words.map((word) => [vectors.get(word), vectors.getContext(word)] as Float32Array[]);
  const means = [0, 1].map((side) =>
    Float32Array.from({ length: dimensions }, (_, j) => rows.reduce((sum, row) => sum + row[side][j], 0) / rows.length),
  );
  const quantised = rows.flatMap((row) =>
    row.map((vector, side) => quantise(vector.map((value, j) => value - means[side][j]))),
  );
  const starts = [0];
  for (const word of words) starts.push(starts[starts.length - 1] + word.length);
  const spellings = new TextEncoder().encode(words.join(""));
  if (spellings.length !== starts.at(-1)) throw new RangeError("Every word must be ASCII.");
  const sections = [
    Uint32Array.of(MAGIC, VERSION, rows.length, dimensions, spellings.length),
    ...means,
    Uint32Array.from(starts),
    Uint32Array.from(rows.keys()).sort((a, b) => (words[a] < words[b] ? -1 : 1)),
    spellings,
    ...quantised.flatMap(({ highHalf, levels }) => [
      Uint16Array.of(highHalf),
      new Uint8Array(dimensions / 2).map((_, j) => levels[2 * j] | (levels[2 * j + 1] << 4)),
    ]),
  ];
  return concatBytes(sections.map(bytesOf));
}
