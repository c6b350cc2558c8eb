// A cluster's list of neighbours, which is sorted from the most similar down.
import { floorOf, highestOfFour } from "../select";
import { at } from "../vector";
import { compareMeans } from "./means";
import { Clusters, LISTED } from "./clusters";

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
export function offer(clusters: Clusters, slot: i32, node: i32, similarity: f32): void {
  if (similarity < clusters.bounds[slot]) return;
  const nodes = clusters.neighboursOf(slot);
  const values = clusters.similaritiesOf(slot);
  let i = clusters.lengths[slot];
  if (i < LISTED) clusters.lengths[slot] = i + 1;
  else {
    const least = values[--i];
    clusters.bounds[slot] = min(least, similarity);
    if (similarity <= least) return;
  }
  for (; i > 0 && values[i - 1] < similarity; i--) {
    nodes[i] = nodes[i - 1];
    values[i] = values[i - 1];
  }
  nodes[i] = node;
  values[i] = similarity;
}

/** How many of a slot's neighbours are at least this similar. */
export function countFrom(clusters: Clusters, slot: i32, similarity: f32): i32 {
  let length = clusters.lengths[slot];
  while (length > 0 && clusters.similaritiesOf(slot)[length - 1] < similarity) length--;
  return length;
}

export function dropNearest(clusters: Clusters, slot: i32): void {
  const nodes = clusters.neighboursOf(slot);
  const values = clusters.similaritiesOf(slot);
  const length = clusters.lengths[slot] - 1;
  clusters.lengths[slot] = length;
  for (let i = 0; i < length; i++) {
    nodes[i] = nodes[i + 1];
    values[i] = values[i + 1];
  }
}

/** One bit for each of four values that may be listed. */
@inline
function passing(from: usize, floor: v128, bound: v128): i32 {
  const x = v128.load(from);
  return i32x4.bitmask(v128.and(f32x4.ge(x, floor), f32x4.gt(x, bound)));
}

function select(clusters: Clusters, slot: i32, values: usize, count: i32, keep: Keep): void {
  clusters.lengths[slot] = 0;
  clusters.bounds[slot] = -Infinity;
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
      let value = load<f32>(at<f32>(from, lane));
      const other = clusters.order[first + lane];
      if (other == slot) continue;
      if (keep == Keep.Rescored) {
        value = compareMeans(clusters, slot, other);
        rescored++;
      }
      const node = clusters.nodes[other];
      offer(clusters, slot, keep == Keep.UpperBounds ? ~node : node, value);
    }
    bound = f32x4.splat(clusters.bounds[slot]);
  }
  if (rescored) atomic.add<i32>(changetype<usize>(clusters), rescored, offsetof<Clusters>("rescored"));
}

function compareListed(clusters: Clusters, slot: i32, position: i32): f32 {
  return compareMeans(clusters, slot, clusters.slots[nodeOf(clusters.neighboursOf(slot)[position])]);
}

/** Makes a new list from values[count]: a slot's similarities to the first clusters in `order`, or bounds on them. */
export function list(clusters: Clusters, slot: i32, values: usize, count: i32, screened: bool): void {
  select(clusters, slot, values, count, screened ? Keep.UpperBounds : Keep.Similarities);
  if (clusters.triangle || clusters.lengths[slot] < LISTED) return;
  if (screened) {
    // Upper bounds will do, unless they are so close that the true values would drop off the list.
    if (compareListed(clusters, slot, LISTED / 2) > clusters.bounds[slot]) return;
    select(clusters, slot, values, count, Keep.Rescored);
  }
  // Among many ties, a bound that rounding had put above the rest would call for one search after another.
  const bound = min(clusters.bounds[slot], compareListed(clusters, slot, LISTED - 1));
  clusters.bounds[slot] = bound - ROUNDING * <f32>clusters.factors;
}

/** How many upper bounds were rescored since the last call. */
export function takeRescored(clusters: Clusters): i32 {
  return atomic.xchg<i32>(changetype<usize>(clusters), 0, offsetof<Clusters>("rescored"));
}
