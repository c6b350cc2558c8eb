// Tasks that prepare vectors, 64 rows each. `vectors` is [terms × depth], and `terms`, `heads` and `tails` index it.
import { pack, PANEL } from "../matrix";
import { Floats, Ints } from "../pointer";
import { thread } from "../task";
import { axpy, copy, normalise, row, scale } from "../vector";
import { quantiseDirection, wordsOf } from "./screen";

export const ROWS: i32 = 64;

/** Scales each row to unit length, and writes lengths[count]. */
export function normaliseRows(task: i32, vectors: usize, lengths: Floats, count: i32, depth: i32): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    lengths[i] = normalise(row(vectors, i, depth), row(vectors, i, depth), depth);
  }
}

/** out[count × depth] += factor · the terms' vectors. */
export function addRows(task: i32, out: usize, factor: f32, vectors: usize, terms: Ints, count: i32, depth: i32): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    axpy(row(out, i, depth), factor, row(vectors, terms[i], depth), depth);
  }
}

/** Quantises each row where it is, and writes lengths[count]. */
export function quantiseRows(task: i32, vectors: usize, lengths: Floats, count: i32, depth: i32): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    lengths[i] = quantiseDirection(row(vectors, i, depth), row(vectors, i, depth), depth);
  }
}

/** shares[count] = |own| / |own ⊕ other|: how long a term's part is in the unit vector of a concatenated pair. */
export function shareLengths(task: i32, shares: Floats, lengths: Floats, own: Ints, other: Ints, count: i32): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    const a = <f64>lengths[own[i]];
    const b = <f64>lengths[other[i]];
    shares[i] = a > 0 ? <f32>(a / sqrt(a * a + b * b)) : 0;
  }
}

/** out[count × depth], with rows `stride` apart = the terms' vectors, times shares[count] if that is not null. */
export function gatherRows(
  task: i32,
  out: usize,
  stride: i32,
  vectors: usize,
  terms: Ints,
  shares: Floats,
  count: i32,
  depth: i32,
): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    scale(row(out, i, stride), shares ? shares[i] : 1, row(vectors, terms[i], depth), depth);
  }
}

/** Packs the vectors of terms[count] for `multiply`, quantised if `screened`. `scratch` is [threads × 8 × depth]. */
export function packRows(
  task: i32,
  panels: usize,
  scratch: usize,
  vectors: usize,
  terms: Ints,
  count: i32,
  depth: i32,
  screened: bool,
): void {
  const rows = row(scratch, thread * PANEL, depth);
  const words = screened ? wordsOf(depth) : depth;
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i += PANEL) {
    const width = min(PANEL, count - i);
    for (let j = 0; j < width; j++) {
      const vector = row(vectors, terms[i + j], depth);
      if (screened) quantiseDirection(row(rows, j, depth), vector, depth);
      else copy(row(rows, j, depth), vector, depth);
    }
    pack(row(panels, i, words), rows, depth, 1, width, words);
  }
}
