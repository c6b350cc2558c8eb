// Similarities of pairs from tables of cosines between terms, for one strip of pairs at a time.
import { multiply } from "../matrix";
import { thread } from "../task";
import { at, row } from "../vector";
import { float, int } from "./rows";

/** A task's columns stay in the L2 cache. */
const WIDTH: i32 = 128;
/** Writing to more rows at once would thrash the L1 cache. */
const HEIGHT: i32 = 16;

/** One cosine of a measure. Its arrays have an entry for each pair. Laid out by `sweep`. */
@unmanaged
class Factor {
  /** [the strip's terms × stride]. */
  table: usize;
  stride: i32;
  rows: usize;
  columns: usize;
  rowShares: usize;
  columnShares: usize;
}


@unmanaged
export class Tables {
  factors: usize;
  count: i32;
  multiplies: i32;
  /** [threads × stride], with room for a row of similarities rounded up to four. */
  scratch: usize;
  stride: i32;
}

/** The task's columns of table[rows × columns] = a[rows × depth] · the packed terms. */
export function fillTable(
  task: i32,
  table: usize,
  stride: i32,
  a: usize,
  panels: usize,
  rows: i32,
  columns: i32,
  depth: i32,
): void {
  const j = task * WIDTH;
  const width = min(WIDTH, columns - j);
  for (let i = 0; i < rows; i += HEIGHT) {
    const out = at<f32>(row(table, i, stride), j);
    const height = min(HEIGHT, rows - i);
    multiply<f32>(out, stride, row(a, i, depth), depth, 1, row(panels, j, depth), height, width, depth, false);
  }
}

/** Sets out[count] to the factor's cosines for one pair, or adds or multiplies them in. */
function applyFactor(out: usize, factor: Factor, pair: i32, count: i32, first: bool, multiplies: bool): void {
  const cosines = row(factor.table, int(factor.rows, pair), factor.stride);
  const share = f32x4.splat(float(factor.rowShares, pair));
  let columns = factor.columns;
  let shares = factor.columnShares;
  for (const end = at<f32>(out, count); out < end; out += 16, columns += 16, shares += 16) {
    let x = v128.load32_zero(at<f32>(cosines, load<i32>(columns)));
    x = v128.load32_lane(at<f32>(cosines, load<i32>(columns, 4)), x, 1);
    x = v128.load32_lane(at<f32>(cosines, load<i32>(columns, 8)), x, 2);
    x = v128.load32_lane(at<f32>(cosines, load<i32>(columns, 12)), x, 3);
    x = f32x4.mul(x, f32x4.mul(share, v128.load(shares)));
    if (first) v128.store(out, x);
    else if (multiplies) v128.store(out, f32x4.mul(x, v128.load(out)));
    else v128.store(out, f32x4.add(x, v128.load(out)));
  }
}

/** The similarities of a pair in the current strip to the first `count` pairs, in this thread's scratch space. */
export function similarityRow(tables: Tables, pair: i32, count: i32): usize {
  const out = row(tables.scratch, thread, tables.stride);
  for (let f = 0; f < tables.count; f++) {
    const factor = changetype<Factor>(tables.factors + <usize>f * offsetof<Factor>());
    applyFactor(out, factor, pair, count, f == 0, tables.multiplies != 0);
  }
  return out;
}

export function copyFloats(to: usize, from: usize, count: i32): void {
  for (; count >= 4; count -= 4, to += 16, from += 16) v128.store(to, v128.load(from));
  for (; count > 0; count--, to += 4, from += 4) store<u32>(to, load<u32>(from));
}

/** Row `task` of out[· × count] = the similarities of pair `first + task`. */
export function storeRow(task: i32, out: usize, tables: usize, first: i32, count: i32): void {
  copyFloats(row(out, task, count), similarityRow(changetype<Tables>(tables), first + task, count), count);
}
