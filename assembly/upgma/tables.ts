// Similarities of pairs from tables of products between terms, for one strip of pairs at a time.
import { multiply } from "../matrix";
import { Floats, Ints } from "../pointer";
import { thread } from "../task";
import { at, copy, row } from "../vector";
import { slackOf, UNIT, wordsOf } from "./screen";

/** A task's columns stay in the L2 cache. */
export const WIDTH: i32 = 128;
/** Writing to more rows at once would thrash the L1 cache. */
const HEIGHT: i32 = 16;

/** One of the products that make up a measure. */
@unmanaged
export class Factor {
  /** [the strip's vectors × stride]. */
  table: usize;
  stride: i32;
  /** By row of a screened table: the length of its vector. */
  lengths: Floats;
  /** By pair: its row and its column in the table. Null `columns` means that each pair has its own. */
  rows: Ints;
  columns: usize;
  /** By pair: what its products are multiplied by. */
  rowShares: Floats;
  columnShares: usize;
}


@unmanaged
export class Tables {
  factors: usize;
  count: i32;
  multiplies: bool;
  /** Whether the vectors are quantised, so that the similarities are upper bounds. */
  screened: bool;
  depth: i32;
  /** [threads × stride], with room for a row of similarities rounded up to four. */
  scratch: usize;
  stride: i32;
}


@inline
function factorOf(tables: Tables, index: i32): Factor {
  return changetype<Factor>(tables.factors + <usize>index * offsetof<Factor>());
}

/** The task's columns of a factor's table[rows × columns] = a[rows × depth] · the packed terms. */
export function fillTable(
  task: i32,
  tables: Tables,
  index: i32,
  a: usize,
  panels: usize,
  rows: i32,
  columns: i32,
): void {
  const stride = factorOf(tables, index).stride;
  const depth = tables.depth;
  const words = tables.screened ? wordsOf(depth) : depth;
  const j = task * WIDTH;
  const b = row(panels, j, words);
  const width = min(WIDTH, columns - j);
  for (let i = 0; i < rows; i += HEIGHT) {
    const out = at<f32>(row(factorOf(tables, index).table, i, stride), j);
    const height = min(HEIGHT, rows - i);
    if (tables.screened) multiply<i32>(out, stride, row(a, i, depth), depth, 1, b, height, width, words, false);
    else multiply<f32>(out, stride, row(a, i, depth), depth, 1, b, height, width, words, false);
  }
}


@inline
function gather(values: usize, indices: usize): v128 {
  let x = v128.load32_zero(at<f32>(values, load<i32>(indices)));
  x = v128.load32_lane(at<f32>(values, load<i32>(indices, 4)), x, 1);
  x = v128.load32_lane(at<f32>(values, load<i32>(indices, 8)), x, 2);
  return v128.load32_lane(at<f32>(values, load<i32>(indices, 12)), x, 3);
}

/** Sets out[count] to the first factor's products for one pair, or adds or multiplies a later one's in. */
function applyFactor<T>(out: usize, tables: Tables, index: i32, pair: i32, count: i32): void {
  const factor = factorOf(tables, index);
  const own = factor.rows[pair];
  const products = row(factor.table, own, factor.stride);
  const share = f32x4.splat(factor.rowShares[pair] * (isFloat<T>() ? 1 : UNIT * factor.lengths[own]));
  const slack = i32x4.splat(slackOf(tables.depth));
  const columns = factor.columns;
  const shares = factor.columnShares;
  const multiplies = tables.multiplies;
  for (let i: usize = 0, end = (<usize>count) << 2; i < end; i += 16) {
    let x = columns ? gather(products, columns + i) : v128.load(products + i);
    if (!isFloat<T>()) x = f32x4.convert_i32x4_s(i32x4.add(x, slack));
    x = f32x4.mul(x, f32x4.mul(share, v128.load(shares + i)));
    if (index == 0) v128.store(out + i, x);
    else if (isFloat<T>() && multiplies) v128.store(out + i, f32x4.mul(x, v128.load(out + i)));
    else v128.store(out + i, f32x4.add(x, v128.load(out + i)));
  }
}

/** The similarities of a pair in the current strip to the first `count` pairs, in this thread's scratch space. */
export function similarityRow(tables: Tables, pair: i32, count: i32): usize {
  const out = row(tables.scratch, thread, tables.stride);
  for (let index = 0; index < tables.count; index++) {
    if (tables.screened) applyFactor<i32>(out, tables, index, pair, count);
    else applyFactor<f32>(out, tables, index, pair, count);
  }
  return out;
}

/** Row `task` of out[· × count] = the similarities of pair `first + task`. */
export function storeRow(task: i32, out: usize, tables: Tables, first: i32, count: i32): void {
  copy(row(out, task, count), similarityRow(tables, first + task, count), count);
}
