import { Random } from "../../src/util/random.js";

/** Pairs whose heads and tails scatter round two centres for each relation, and the vectors of their terms. */
export function planted({
  pairs: n = 240,
  relations = 4,
  dimensions = 19,
  noise = 0.6,
  context = false,
  seed = 1,
} = {}) {
  const random = new Random(seed);
  const around = (centre, spread) => centre.map((x) => x + spread * (2 * random.unit() - 1));
  // Real vectors share a large mean too.
  const origin = around(Array(dimensions).fill(0), 1);
  const centres = Array.from({ length: 2 * relations }, () => around(origin, 1));
  const pairs = Array.from({ length: n }, (_, i) => ({
    head: `head${i}x`,
    tail: `tail${i}x`,
    relation: `r${i % relations}`,
  }));
  const words = pairs.flatMap(({ head, tail }) => [head, tail]);
  const table = () => Float32Array.from(words.flatMap((_, i) => around(centres[i % centres.length], noise)));
  return { pairs, vectors: { words, input: table(), context: context ? table() : undefined } };
}

/** The vectors as a word2vec text file. */
export function vectorText({ words, input }, values = input) {
  const d = values.length / words.length;
  return `${words.length} ${d}\n${words.map((word, i) => `${word} ${values.subarray(i * d, (i + 1) * d).join(" ")}\n`).join("")}`;
}

export const unlabelled = (pairs) => pairs.map(({ head, tail }) => ({ head, tail }));

export const rowsOf = (values, width) =>
  Array.from({ length: values.length / width }, (_, i) => [...values.subarray(i * width, (i + 1) * width)]);
export const dot = (x, y) => x.reduce((sum, value, i) => sum + value * y[i], 0);
export const unit = (x) => x.map((value) => value && value / Math.sqrt(dot(x, x)));
export const sum = (rows) => rows.reduce((total, row) => total.map((value, i) => value + row[i]));
export const mean = (rows) => sum(rows).map((value) => value / rows.length);
export const minus = (x, y) => x.map((value, i) => value - y[i]);
