// Tasks that prepare vectors, 64 rows each. `vectors` is [terms × depth], and `terms`, `heads` and `tails` index it.
import { pack, PANEL } from "../matrix";
import { thread } from "../task";
import { axpy, normalise, row, scale } from "../vector";
import { copyFloats, float, int, set } from "./arrays";
import { quantise, wordsOf } from "./screen";

export const ROWS: i32 = 64;

/** Scales each row to unit length, and writes lengths[count]. */
export function normaliseRows(task: i32, vectors: usize, lengths: usize, count: i32, depth: i32): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    set<f32>(lengths, i, normalise(row(vectors, i, depth), row(vectors, i, depth), depth));
  }
}

/** out[count × depth] += factor · the terms' vectors. */
export function addRows(
  task: i32,
  out: usize,
  factor: f32,
  vectors: usize,
  terms: usize,
  count: i32,
  depth: i32,
): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    axpy(row(out, i, depth), factor, row(vectors, int(terms, i), depth), depth);
  }
}

/** Quantises each row where it is, and writes lengths[count]. */
export function quantiseRows(task: i32, vectors: usize, lengths: usize, count: i32, depth: i32): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    set<f32>(lengths, i, quantise(row(vectors, i, depth), row(vectors, i, depth), depth));
  }
}

/** shares[count] = |own| / |own ⊕ other|: how long a term's part is in the unit vector of a concatenated pair. */
export function shareLengths(task: i32, shares: usize, lengths: usize, own: usize, other: usize, count: i32): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    const a = <f64>float(lengths, int(own, i));
    const b = <f64>float(lengths, int(other, i));
    set<f32>(shares, i, a > 0 ? <f32>(a / sqrt(a * a + b * b)) : 0);
  }
}

/** out[count × depth], with rows `stride` apart = the terms' vectors, times shares[count] if that is not null. */
export function gatherRows(
  task: i32,
  out: usize,
  stride: i32,
  vectors: usize,
  terms: usize,
  shares: usize,
  count: i32,
  depth: i32,
): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    scale(row(out, i, stride), shares ? float(shares, i) : 1, row(vectors, int(terms, i), depth), depth);
  }
}

/** Packs the vectors of terms[count] for `multiply`, quantised if `screened`. `scratch` is [threads × 8 × depth]. */
export function packRows(
  task: i32,
  panels: usize,
  scratch: usize,
  vectors: usize,
  terms: usize,
  count: i32,
  depth: i32,
  screened: bool,
): void {
  const rows = row(scratch, thread * PANEL, depth);
  const words = screened ? wordsOf(depth) : depth;
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i += PANEL) {
    const width = min(PANEL, count - i);
    for (let j = 0; j < width; j++) {
      const vector = row(vectors, int(terms, i + j), depth);
      if (screened) quantise(row(rows, j, depth), vector, depth);
      else copyFloats(row(rows, j, depth), vector, depth);
    }
    pack(row(panels, i, words), rows, depth, 1, width, words);
  }
}
