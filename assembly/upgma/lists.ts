// A cluster's list of neighbours, which is sorted from the most similar down.
import { at, row } from "../vector";
import { float, int, set } from "./arrays";
import { compareMeans } from "./means";
import { Forest, LISTED } from "./state";

/** Dot products of means that differ by less than this, for each cosine in them, differ only by rounding. */
const ROUNDING: f32 = 5e-7;

/** What to list of a row of values. */
enum Keep {
  Similarities,
  UpperBounds,
  /** The true similarities behind upper bounds. */
  Rescored,
}

/** The node that an entry of a list names. */
@inline
export function nodeOf(entry: i32): i32 {
  return entry ^ (entry >> 31);
}

/** Adds a neighbour that is at least as similar as the bound. What falls off the end raises the bound. */
export function offer(forest: Forest, slot: i32, node: i32, similarity: f32): void {
  if (similarity < float(forest.bounds, slot)) return;
  const nodes = row(forest.neighbours, slot, LISTED);
  const values = row(forest.similarities, slot, LISTED);
  let i = int(forest.lengths, slot);
  if (i < LISTED) set<i32>(forest.lengths, slot, i + 1);
  else {
    const least = float(values, --i);
    set<f32>(forest.bounds, slot, min(least, similarity));
    if (similarity <= least) return;
  }
  for (; i > 0 && float(values, i - 1) < similarity; i--) {
    set<i32>(nodes, i, int(nodes, i - 1));
    set<f32>(values, i, float(values, i - 1));
  }
  set<i32>(nodes, i, node);
  set<f32>(values, i, similarity);
}

/** How many of a slot's neighbours are at least this similar. */
export function countFrom(forest: Forest, slot: i32, similarity: f32): i32 {
  let length = int(forest.lengths, slot);
  while (length > 0 && float(forest.similarities, slot * LISTED + length - 1) < similarity) length--;
  return length;
}

export function dropNearest(forest: Forest, slot: i32): void {
  const nodes = row(forest.neighbours, slot, LISTED);
  const values = row(forest.similarities, slot, LISTED);
  const length = int(forest.lengths, slot) - 1;
  set<i32>(forest.lengths, slot, length);
  for (let i = 0; i < length; i++) {
    set<i32>(nodes, i, int(nodes, i + 1));
    set<f32>(values, i, float(values, i + 1));
  }
}


@inline
function highestOfFour(from: usize): v128 {
  return f32x4.pmax(
    f32x4.pmax(v128.load(from), v128.load(from, 16)),
    f32x4.pmax(v128.load(from, 32), v128.load(from, 48)),
  );
}

/**
 * A value that at least 36 of values[count] reach, which is more than a list holds. Each lane keeps its nine highest
 * maxima of eight values. Without this, most of a selection's time goes on values that later ones push off the list.
 */
function floorOf(values: usize, count: i32): f32 {
  let t0 = f32x4.splat(-Infinity);
  let t1 = t0;
  let t2 = t0;
  let t3 = t0;
  let t4 = t0;
  let t5 = t0;
  let t6 = t0;
  let t7 = t0;
  let t8 = t0;
  for (; count >= 32; count -= 32, values += 128) {
    const x = f32x4.pmax(highestOfFour(values), highestOfFour(values + 64));
    t8 = f32x4.pmax(t8, f32x4.pmin(t7, x));
    t7 = f32x4.pmax(t7, f32x4.pmin(t6, x));
    t6 = f32x4.pmax(t6, f32x4.pmin(t5, x));
    t5 = f32x4.pmax(t5, f32x4.pmin(t4, x));
    t4 = f32x4.pmax(t4, f32x4.pmin(t3, x));
    t3 = f32x4.pmax(t3, f32x4.pmin(t2, x));
    t2 = f32x4.pmax(t2, f32x4.pmin(t1, x));
    t1 = f32x4.pmax(t1, f32x4.pmin(t0, x));
    t0 = f32x4.pmax(t0, x);
  }
  const halves = f32x4.pmin(t8, v128.shuffle<f32>(t8, t8, 2, 3, 0, 1));
  return min(f32x4.extract_lane(halves, 0), f32x4.extract_lane(halves, 1));
}

/** One bit for each of four values that may be listed. */
@inline
function passing(from: usize, floor: v128, bound: v128): i32 {
  const x = v128.load(from);
  return i32x4.bitmask(v128.and(f32x4.ge(x, floor), f32x4.gt(x, bound)));
}

function select(forest: Forest, slot: i32, values: usize, count: i32, keep: Keep): void {
  set<i32>(forest.lengths, slot, 0);
  set<f32>(forest.bounds, slot, -Infinity);
  const floor = f32x4.splat(keep == Keep.Rescored ? -Infinity : floorOf(values, count));
  let bound = f32x4.splat(-Infinity);
  let rescored = 0;
  // Backwards, since pairs that share a term are close in order: the bound rises early.
  for (let first = (count - 1) & -16; first >= 0; first -= 16) {
    const from = at<f32>(values, first);
    let hits = 0;
    if (first + 16 > count) hits = (1 << (count - first)) - 1;
    else if (v128.any_true(f32x4.ge(highestOfFour(from), floor))) hits = 0xffff;
    else continue;
    hits &=
      passing(from, floor, bound) |
      (passing(from + 16, floor, bound) << 4) |
      (passing(from + 32, floor, bound) << 8) |
      (passing(from + 48, floor, bound) << 12);
    while (hits) {
      const lane = 31 - clz(hits);
      hits ^= 1 << lane;
      let value = float(from, lane);
      const other = int(forest.order, first + lane);
      if (other == slot) continue;
      if (keep == Keep.Rescored) {
        value = compareMeans(forest, slot, other);
        rescored++;
      }
      const node = int(forest.nodes, other);
      offer(forest, slot, keep == Keep.UpperBounds ? ~node : node, value);
    }
    bound = f32x4.splat(float(forest.bounds, slot));
  }
  if (rescored) atomic.add<i32>(changetype<usize>(forest), rescored, offsetof<Forest>("rescored"));
}

function compareListed(forest: Forest, slot: i32, position: i32): f32 {
  return compareMeans(forest, slot, int(forest.slots, nodeOf(int(forest.neighbours, slot * LISTED + position))));
}

/** Makes a new list from values[count]: a slot's similarities to the first clusters in `order`, or bounds on them. */
export function list(forest: Forest, slot: i32, values: usize, count: i32, screened: bool): void {
  select(forest, slot, values, count, screened ? Keep.UpperBounds : Keep.Similarities);
  if (forest.triangle || int(forest.lengths, slot) < LISTED) return;
  if (screened) {
    // Upper bounds will do, unless they are so close that the true values would drop off the list.
    if (compareListed(forest, slot, LISTED / 2) > float(forest.bounds, slot)) return;
    select(forest, slot, values, count, Keep.Rescored);
  }
  // Among many ties, a bound that rounding had put above the rest would call for one search after another.
  const bound = min(float(forest.bounds, slot), compareListed(forest, slot, LISTED - 1));
  set<f32>(forest.bounds, slot, bound - ROUNDING * <f32>forest.factors);
}

/** How many upper bounds were rescored since the last call. */
export function takeRescored(state: usize): i32 {
  return atomic.xchg<i32>(state, 0, offsetof<Forest>("rescored"));
}
