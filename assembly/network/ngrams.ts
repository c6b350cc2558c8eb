// A mention's n-grams go straight to the output layer: each has a row of weights that is added to the logits.
import { hashNgrams, Mentions, MOST_NGRAMS } from "../mentions";
import { Floats, Ints } from "../pointer";
import { randomUnit } from "../random";
import { axpy, dot, row } from "../vector";

/** A hash without its last so many bits is its bucket. */
export const BUCKET_SHIFT: i32 = 15;


@unmanaged
export class Ngrams {
  /** The hashes of those that have weights, in rising order, and where each bucket starts among them. */
  hashes: Ints;
  starts: Ints;
  /** [n-grams × width of the output layer]. */
  weights: usize;
  width: i32;
  /** For each row that the network has room for: how many n-grams it has, and their indices. */
  lists: Ints;


  @inline list(index: i32): Ints {
    return this.lists.from(index * (MOST_NGRAMS + 1));
  }
}

/** logits[width] += the weights of a mention's n-grams, less the share `dropout`. They are listed as row `index`. */
export function addNgrams(
  logits: usize,
  ngrams: Ngrams,
  index: i32,
  mentions: Mentions,
  key: i32,
  dropout: f32,
  stream: u32,
): void {
  const list = ngrams.list(index);
  const count = key < 0 ? 0 : hashNgrams(list.from(1), mentions, key);
  let kept = 0;
  for (let i = 1; i <= count; i++) {
    if (dropout > 0 && randomUnit(stream, i) < dropout) continue;
    const hash = list[i];
    const end = ngrams.starts[(hash >> BUCKET_SHIFT) + 1];
    let found = ngrams.starts[hash >> BUCKET_SHIFT];
    while (found < end && ngrams.hashes[found] != hash) found++;
    if (found < end) list[++kept] = found;
  }
  list[0] = kept;
  for (let i = 1; i <= kept; i++)
    axpy(logits, 1 / (1 - dropout), row(ngrams.weights, list[i], ngrams.width), ngrams.width);
}

/**
 * AdaGrad (Duchi et al. 2011) for the n-grams of row `index`, whose logits have the gradient size · delta[width].
 * squares[n-grams] has one sum for each row of weights. Adam would read four times the memory, and learns no better.
 */
export function updateNgrams(ngrams: Ngrams, index: i32, squares: Floats, delta: usize, size: f32, rate: f32): void {
  const list = ngrams.list(index);
  const square = size * size * dot(delta, delta, ngrams.width);
  for (let i = 1; i <= list[0]; i++) {
    const ngram = list[i];
    squares[ngram] += square;
    const step = (rate * size) / sqrt<f32>(1 + squares[ngram]);
    axpy(row(ngrams.weights, ngram, ngrams.width), -step, delta, ngrams.width);
  }
}
