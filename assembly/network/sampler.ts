// What the network is shown: true triples, and the corrupted ones from which it learns what is plausible.
// Each sample leaves out of its terms' neighbourhoods the edge that it was made from.
import { edgeKey, Graph } from "../graph";
import { Ints, Pointer } from "../pointer";
import { Side } from "./features";
import { Link } from "./layers";
import { Random } from "./random";

const NONE = -1;

/** A pair to learn from, with what it should be called. A target of −1 is not learned. */
@unmanaged
export class Sample {
  headVector: i32;
  headNode: i32;
  headWithout: i32;
  tailVector: i32;
  tailNode: i32;
  tailWithout: i32;
  relation: i32;
  link: Link;
  /** The key of its mention, or −1. */
  mention: i32;


  @inline get head(): Side {
    return changetype<Side>(this);
  }


  @inline get tail(): Side {
    return changetype<Side>(changetype<usize>(this) + offsetof<Side>());
  }
}


@inline
export function sampleAt(samples: usize, index: i32): Sample {
  return changetype<Sample>(samples + <usize>index * offsetof<Sample>());
}

/** What is hidden from the network: nothing, every neighbourhood, or some neighbourhoods and vectors by chance. */
export enum Mask {
  None,
  Neighbourhoods,
  Random,
}

/** A set of triples to draw from. The chances are those of `SAMPLING` in src/methods/network/settings.ts. */
@unmanaged
export class Sampler {
  random: Random;
  graph: Graph;
  /** [terms]: whether each has a vector. */
  found: Pointer<u8>;
  heads: Ints;
  tails: Ints;
  relations: Ints;
  /** Null if no row is a mention. */
  mentions: Ints;
  count: i32;
  /** Whether a head, and a tail, may be given the neighbourhood of another. */
  substituteHeads: bool;
  substituteTails: bool;
  substitute: f64;
  swap: f64;
  near: f64;
  reversal: f64;
  keepEdges: f64;
  bothNew: f64;
  oneNew: f64;
  noVector: f64;
}

// Where the current call writes next, and what it hides.
let next: usize = 0;
let mask = Mask.None;

function setSide(side: Side, sampler: Sampler, term: i32, without: i32, isNew: bool): void {
  const hidden = mask == Mask.Random && sampler.random.unit() < sampler.noVector;
  side.vector = sampler.found[term] && !hidden ? term : NONE;
  side.node = isNew ? NONE : sampler.graph.node(term);
  side.without = without;
}

function add(sampler: Sampler, head: i32, headWithout: i32, tail: i32, tailWithout: i32, link: Link): Sample {
  const chance = mask == Mask.Random ? sampler.random.unit() : <f64>(mask == Mask.None);
  const headIsNew = chance < sampler.bothNew + sampler.oneNew / 2;
  const tailIsNew = chance < sampler.bothNew || (chance < sampler.bothNew + sampler.oneNew && !headIsNew);
  const sample = changetype<Sample>(next);
  next += offsetof<Sample>();
  setSide(sample.head, sampler, head, headWithout, headIsNew);
  setSide(sample.tail, sampler, tail, tailWithout, tailIsNew);
  sample.relation = NONE;
  sample.link = link;
  sample.mention = NONE;
  return sample;
}

function keyOf(sampler: Sampler, row: i32, reversed: bool): i32 {
  return sampler.mentions && sampler.mentions[row] >= 0 ? 2 * sampler.mentions[row] + <i32>reversed : NONE;
}

/** Adds the pair of a row, as it is stated or the other way round. */
function addRow(sampler: Sampler, row: i32, reversed: bool): Sample {
  const head = reversed ? sampler.tails[row] : sampler.heads[row];
  const tail = reversed ? sampler.heads[row] : sampler.tails[row];
  const link = reversed ? Link.Reversed : Link.AsTyped;
  const sample = add(sampler, head, edgeKey(head, tail, reversed), tail, edgeKey(tail, head, !reversed), link);
  if (!reversed) sample.relation = sampler.relations[row];
  sample.mention = keyOf(sampler, row, reversed);
  return sample;
}

/** The head of one triple with the tail of another, so that only their combination is unusual. */
function addSwapped(sampler: Sampler): void {
  const i = sampler.random.below(sampler.count);
  const j = sampler.random.below(sampler.count);
  const head = sampler.heads[i];
  const tail = sampler.tails[j];
  if (head == sampler.heads[j] || tail == sampler.tails[i]) return;
  if (sampler.graph.links(head, tail) || sampler.graph.links(tail, head)) return;
  const keep = sampler.random.unit() < sampler.keepEdges;
  const headWithout = keep ? NONE : edgeKey(head, sampler.tails[i], false);
  add(sampler, head, headWithout, tail, keep ? NONE : edgeKey(tail, sampler.heads[j], true), Link.Unrelated);
}

/** The other end of one of the term's edges that arrive, or of those that leave. It may be the term: few are tried. */
function drawNeighbour(sampler: Sampler, term: i32, arriving: bool): i32 {
  const graph = sampler.graph;
  for (let tries = 0; tries < 8; tries++) {
    const first = graph.edgeStarts[term];
    const key = graph.keys[first + sampler.random.below(graph.edgeStarts[term + 1] - first)];
    if ((key & 1) == <i32>arriving) return key >> 1;
  }
  return term;
}

/** A triple with a sibling of its head or of its tail for a tail, as people's mistakes have. */
function addNearMiss(sampler: Sampler): void {
  const row = sampler.random.below(sampler.count);
  const head = sampler.heads[row];
  const own = sampler.tails[row];
  if (sampler.graph.node(own) < 0) return;
  const parent = sampler.random.unit() < 0.5 ? own : drawNeighbour(sampler, own, false);
  const tail = drawNeighbour(sampler, parent, true);
  if (tail == parent || tail == head || sampler.graph.links(head, tail) || sampler.graph.links(tail, head)) {
    addSwapped(sampler);
  } else add(sampler, head, edgeKey(head, own, false), tail, NONE, Link.Unrelated);
}

function addReversed(sampler: Sampler): void {
  const row = sampler.random.below(sampler.count);
  const head = sampler.tails[row];
  const tail = sampler.heads[row];
  if (head == tail || sampler.graph.links(head, tail)) return;
  if (sampler.random.unit() < sampler.keepEdges)
    add(sampler, head, NONE, tail, NONE, Link.Reversed).mention = keyOf(sampler, row, true);
  else addRow(sampler, row, true);
}

function substitute(side: Side, sampler: Sampler, terms: Ints): void {
  if (side.node == NONE || sampler.random.unit() >= sampler.substitute) return;
  side.node = sampler.graph.node(terms[sampler.random.below(sampler.count)]);
}

/** Writes a sample for each of rows[count], and with `corrupt` up to two more. Returns how many it wrote. */
export function drawSamples(samples: usize, sampler: Sampler, rows: Ints, count: i32, hide: Mask, corrupt: bool): i32 {
  next = samples;
  mask = hide;
  for (let i = 0; i < count; i++) {
    const sample = addRow(sampler, rows[i], false);
    if (mask == Mask.Random && sampler.substituteHeads) substitute(sample.head, sampler, sampler.heads);
    if (mask == Mask.Random && sampler.substituteTails) substitute(sample.tail, sampler, sampler.tails);
    // Made from other rows, so that a batch does not hold a triple beside its own corruption.
    const draw = corrupt ? sampler.random.unit() : 1;
    if (draw < sampler.swap * sampler.near) addNearMiss(sampler);
    else if (draw < sampler.swap) addSwapped(sampler);
    if (corrupt && sampler.random.unit() < sampler.reversal) addReversed(sampler);
  }
  return <i32>((next - samples) / offsetof<Sample>());
}

/** samples[2 · count]: each of rows[count] as it is stated, and then the other way round. */
export function drawBothWays(samples: usize, sampler: Sampler, rows: Ints, count: i32): void {
  next = samples;
  mask = Mask.None;
  for (let i = 0; i < 2 * count; i++) addRow(sampler, rows[i >> 1], (i & 1) == 1);
}
