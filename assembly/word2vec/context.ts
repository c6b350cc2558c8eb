// CBOW's context means and their gradients for a chunk of neighbouring words, at a cost that does not grow with the
// window. Both work on one cache line of every row at a time, so that their running sums stay in the L1 cache.
import { at } from "../vector";

export const LINE: usize = 64;

/** The word at `centre` is predicted from the others in start … end − 1. All three are in bytes: position × LINE. */
@unmanaged
export class Context {
  start: usize;
  centre: usize;
  end: usize;
  /** 1 / the number of those words. */
  share: f32;
}


@inline
export function contextAt(contexts: usize, index: i32): Context {
  return changetype<Context>(contexts + <usize>index * offsetof<Context>());
}


@inline
function meanOf(start: v128, centre: v128, after: v128, end: v128, share: v128): v128 {
  return f32x4.mul(f32x4.add(f32x4.sub(centre, start), f32x4.sub(end, after)), share);
}

/**
 * means[count × bytes] of contexts[count], over the words whose input rows are at the addresses rows[length].
 * `sums` is room for length + 1 lines. `bytes` is a multiple of LINE.
 */
export function gatherMeans(
  means: usize,
  contexts: usize,
  count: i32,
  rows: usize,
  length: i32,
  sums: usize,
  bytes: usize,
): void {
  memory.fill(sums, 0, LINE);
  for (let column: usize = 0; column < bytes; column += LINE) {
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let p = 0, to = sums + LINE; p < length; p++, to += LINE) {
      const from = load<usize>(at<usize>(rows, p)) + column;
      v128.store(to, (s0 = f32x4.add(s0, v128.load(from))));
      v128.store(to, (s1 = f32x4.add(s1, v128.load(from, 16))), 16);
      v128.store(to, (s2 = f32x4.add(s2, v128.load(from, 32))), 32);
      v128.store(to, (s3 = f32x4.add(s3, v128.load(from, 48))), 48);
    }
    for (let i = 0, to = means + column; i < count; i++, to += bytes) {
      const context = contextAt(contexts, i);
      const a = sums + context.start;
      const b = sums + context.centre;
      const c = sums + context.end;
      const share = f32x4.splat(context.share);
      v128.store(to, meanOf(v128.load(a), v128.load(b), v128.load(b, 64), v128.load(c), share));
      v128.store(to, meanOf(v128.load(a, 16), v128.load(b, 16), v128.load(b, 80), v128.load(c, 16), share), 16);
      v128.store(to, meanOf(v128.load(a, 32), v128.load(b, 32), v128.load(b, 96), v128.load(c, 32), share), 32);
      v128.store(to, meanOf(v128.load(a, 48), v128.load(b, 48), v128.load(b, 112), v128.load(c, 48), share), 48);
    }
  }
}


@inline
function addLine(to: usize, v0: v128, v1: v128, v2: v128, v3: v128): void {
  v128.store(to, f32x4.add(v128.load(to), v0));
  v128.store(to, f32x4.add(v128.load(to, 16), v1), 16);
  v128.store(to, f32x4.add(v128.load(to, 32), v2), 32);
  v128.store(to, f32x4.add(v128.load(to, 48), v3), 48);
}


@inline
function subtractLine(to: usize, v0: v128, v1: v128, v2: v128, v3: v128): void {
  v128.store(to, f32x4.sub(v128.load(to), v0));
  v128.store(to, f32x4.sub(v128.load(to, 16), v1), 16);
  v128.store(to, f32x4.sub(v128.load(to, 32), v2), 32);
  v128.store(to, f32x4.sub(v128.load(to, 48), v3), 48);
}

/**
 * Adds each of errors[count × bytes] to the input rows of its context; the shapes are those of `gatherMeans`.
 * `changes` holds, for each position, how its total differs from that of the position before.
 */
export function scatterErrors(
  errors: usize,
  contexts: usize,
  count: i32,
  rows: usize,
  length: i32,
  changes: usize,
  bytes: usize,
): void {
  for (let column: usize = 0; column < bytes; column += LINE) {
    memory.fill(changes, 0, <usize>(length + 1) * LINE);
    for (let i = 0, from = errors + column; i < count; i++, from += bytes) {
      const context = contextAt(contexts, i);
      const centre = changes + context.centre;
      const e0 = v128.load(from);
      const e1 = v128.load(from, 16);
      const e2 = v128.load(from, 32);
      const e3 = v128.load(from, 48);
      addLine(changes + context.start, e0, e1, e2, e3);
      subtractLine(centre, e0, e1, e2, e3);
      addLine(centre + LINE, e0, e1, e2, e3);
      subtractLine(changes + context.end, e0, e1, e2, e3);
    }
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let p = 0, from = changes; p < length; p++, from += LINE) {
      s0 = f32x4.add(s0, v128.load(from));
      s1 = f32x4.add(s1, v128.load(from, 16));
      s2 = f32x4.add(s2, v128.load(from, 32));
      s3 = f32x4.add(s3, v128.load(from, 48));
      addLine(load<usize>(at<usize>(rows, p)) + column, s0, s1, s2, s3);
    }
  }
}
