// Tasks that prepare vectors, 64 rows each. `vectors` is [terms × depth], and `terms`, `heads` and `tails` index it.
import { pack, PANEL } from "../matrix";
import { thread } from "../task";
import { at, axpy, normalise, row, scale } from "../vector";

export const ROWS: i32 = 64;


@inline
export function int(array: usize, index: i32): i32 {
  return load<i32>(at<i32>(array, index));
}


@inline
export function float(array: usize, index: i32): f32 {
  return load<f32>(at<f32>(array, index));
}


@inline
export function set<T>(array: usize, index: i32, value: T): void {
  store<T>(at<T>(array, index), value);
}

/** Scales each row to unit length, and writes lengths[count]. */
export function normaliseRows(task: i32, vectors: usize, lengths: usize, count: i32, depth: i32): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    set<f32>(lengths, i, normalise(row(vectors, i, depth), row(vectors, i, depth), depth));
  }
}

/** out[count × depth] = head − tail. */
export function subtractRows(
  task: i32,
  out: usize,
  vectors: usize,
  heads: usize,
  tails: usize,
  count: i32,
  depth: i32,
): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    scale(row(out, i, depth), 1, row(vectors, int(heads, i), depth), depth);
    axpy(row(out, i, depth), -1, row(vectors, int(tails, i), depth), depth);
  }
}

/** shares[count] = |own| / |own ⊕ other|: how long a term's part is in the unit vector of a concatenated pair. */
export function shareLengths(task: i32, shares: usize, lengths: usize, own: usize, other: usize, count: i32): void {
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i++) {
    const a = <f64>float(lengths, int(own, i));
    const b = <f64>float(lengths, int(other, i));
    set<f32>(shares, i, a > 0 && isFinite(a) ? <f32>(a / sqrt(a * a + b * b)) : 0);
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

/** Packs the vectors of terms[count] for `multiply`. `scratch` is [threads × 8 × depth]. */
export function packRows(
  task: i32,
  panels: usize,
  scratch: usize,
  vectors: usize,
  terms: usize,
  count: i32,
  depth: i32,
): void {
  const rows = row(scratch, thread * PANEL, depth);
  for (let i = task * ROWS; i < min(count, (task + 1) * ROWS); i += PANEL) {
    const width = min(PANEL, count - i);
    gatherRows(0, rows, depth, vectors, at<i32>(terms, i), 0, width, depth);
    pack(row(panels, i, depth), rows, depth, 1, width, depth);
  }
}
