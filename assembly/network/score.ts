// Applies a trained network.
import { edgeKey } from "../graph";
import { pack } from "../matrix";
import { Mentions, WORD_BLOCKS, writeBlock } from "../mentions";
import { Floats, Ints, Pointer } from "../pointer";
import { softmax } from "../softmax";
import { thread } from "../task";
import { at, axpy, centre, row, scale } from "../vector";
import { listFeatures, Side } from "./features";
import { addProducts, integerRow, quantiseRow } from "./integers";
import { activateRow, blend, CHUNK, Link, LINKS, Network, sumInputs } from "./layers";
import { addNgrams } from "./ngrams";


@unmanaged
export class Scorer {
  network: Network;
  /** Null if vectors are used as they are. */
  centre: usize;
  /** The length of a vector, with padding. */
  depth: i32;
  /** The weights of the head, the tail and their product, from `packWeights`. The last may be null. */
  headWeights: usize;
  tailWeights: usize;
  productWeights: usize;
  /** Likewise those of each block of words, `packedSize` floats apart. */
  wordWeights: usize;
  packedSize: i32;
  /** For each slot: its vector, what it adds to the first hidden layer as a head and as a tail, and its graph term. */
  vectors: usize;
  asHead: usize;
  asTail: usize;
  nodes: Ints;
  /** Whether each slot has a vector. */
  found: Pointer<bool>;
  /** The inverse temperatures of the relations with a neighbourhood and without, and of the links. */
  inverseTemperatures: Floats;
  /** The share of the probability that goes to the edges of the model's own graph. */
  statedShare: f32;
  /** For each thread, this many bytes: CHUNK steps, CHUNK rows of integers, and room for floats. */
  scratch: usize;
  scratchBytes: usize;


  @inline get steps(): usize {
    return this.scratch + <usize>thread * this.scratchBytes;
  }


  @inline integers(index: i32): usize {
    return integerRow(at<f32>(this.steps, CHUNK), index, this.depth);
  }


  @inline get floats(): usize {
    return this.integers(CHUNK);
  }

  /** Rounds x[dimensions], times y[dimensions] unless that is null, into a row of the scratch. */
  stage(index: i32, x: usize, y: usize): void {
    const dimensions = this.network.dimensions;
    const floats = this.floats;
    blend(floats, x, y ? y : x, dimensions, y ? 0 : 1, 0, y ? 1 : 0);
    for (let j = dimensions; j < this.depth; j++) store<f32>(at<f32>(floats, j), 0);
    store<f32>(at<f32>(this.steps, index), quantiseRow(this.integers(index), floats, this.depth));
  }

  /** out[rows × width of the first hidden layer] += the rows of the scratch · weightsᵀ. */
  project(out: usize, weights: usize, rows: i32): void {
    const layer = this.network.input.above;
    const panels = at<f32>(weights, layer.width);
    const inputs = this.integers(0);
    addProducts(out, inputs, this.steps, panels, weights, this.floats, rows, layer.units, layer.width, this.depth);
  }
}

/** Rounds the task's CHUNK of weights[units × dimensions]. `out` has each unit's step, and then the packed integers. */
export function packWeights(task: i32, scorer: Scorer, out: usize, weights: usize): void {
  const layer = scorer.network.input.above;
  const first = task * CHUNK;
  const units = min(CHUNK, layer.units - first);
  const words = scorer.depth >> 1;
  for (let i = 0; i < units; i++) scorer.stage(i, row(weights, first + i, scorer.network.dimensions), 0);
  memory.copy(at<f32>(out, first), scorer.steps, units << 2);
  pack(row(at<f32>(out, layer.width), first, words), scorer.integers(0), words, 1, units, words);
}

/** The work on the task's share of `count` slots from `start` on, whose vectors have just been written. */
export function prepareSlots(task: i32, scorer: Scorer, start: i32, count: i32): void {
  const dimensions = scorer.network.dimensions;
  const width = scorer.network.input.above.width;
  const first = start + task * CHUNK;
  const rows = min(CHUNK, count - task * CHUNK);
  for (let slot = first; slot < first + rows; slot++) {
    const vector = row(scorer.vectors, slot, dimensions);
    if (scorer.centre && scorer.found[slot]) centre(vector, scorer.centre, dimensions);
    scorer.stage(slot - first, vector, 0);
  }
  for (let side = 0; side < 2; side++) {
    const out = row(side ? scorer.asTail : scorer.asHead, first, width);
    memory.fill(out, 0, row(0, rows, width));
    scorer.project(out, side ? scorer.tailWeights : scorer.headWeights, rows);
  }
}

/** Describes a slot's term, leaving out its edges with the pair's other term. */
function setSide(side: Side, scorer: Scorer, slot: i32, otherSlot: i32, isTail: bool): void {
  side.vector = scorer.found[slot] ? slot : -1;
  side.node = scorer.nodes[slot];
  side.without = edgeKey(side.node, scorer.nodes[otherSlot], isTail);
}

/** Moves `share` of the probabilities to the relations that the graph states for a pair. Returns what it moved. */
function favourStated(probabilities: Floats, network: Network, head: i32, tail: i32, share: f32): f32 {
  const graph = network.graph;
  if (!graph || share == 0 || !graph.links(head, tail)) return 0;
  const first = graph.seek(head, 2 * tail);
  const end = graph.seek(head, 2 * tail + 1);
  let stated: f32 = 0;
  for (let edge = first; edge < end; edge++) stated += probabilities[graph.roles[edge] >> 1];
  scale(probabilities.at(0), 1 - share, probabilities.at(0), network.relations);
  for (let edge = first; edge < end; edge++) {
    const relation = graph.roles[edge] >> 1;
    probabilities[relation] = min<f32>(1, probabilities[relation] * (1 + share / ((1 - share) * stated)));
  }
  return share;
}

/** Reads a word in each cache line of x[n]. WebAssembly has no prefetch, but loads that nothing waits for overlap. */
@inline
function fetch(x: usize, n: i32): i32 {
  let sum = 0;
  for (let i = 0; i < n; i += 16) sum += load<i32>(at<i32>(x, i));
  return sum;
}

/** Pairs of slots, and room for their scores. */
@unmanaged
export class Batch {
  count: i32;
  heads: Ints;
  tails: Ints;
  /** For a network that reads them: the mentions, and each pair's key. */
  mentions: Mentions;
  keys: Ints;
  /** [count × relations]. */
  probabilities: Floats;
  /** [count] each, written if the network has links. */
  plausibility: Floats;
  asTyped: Floats;
}

/** Scores the task's CHUNK of pairs. A pair's own edges are left out of its features, as they were in training. */
export function scorePairs(task: i32, scorer: Scorer, batch: Batch): void {
  const network = scorer.network;
  const layer = network.input.above;
  const relations = network.relations;
  const start = task * CHUNK;
  const rows = min(CHUNK, batch.count - start);
  const heads = batch.heads.from(start);
  const tails = batch.tails.from(start);
  const first = thread * CHUNK;
  const links = changetype<Floats>(scorer.floats);
  const head = changetype<Side>(links.at(4));
  const tail = changetype<Side>(links.at(8));

  let fetched = 0;
  for (let i = 0; i < rows; i++) {
    fetched += fetch(row(scorer.vectors, heads[i], network.dimensions), network.dimensions);
    fetched += fetch(row(scorer.vectors, tails[i], network.dimensions), network.dimensions);
    fetched += fetch(row(scorer.asHead, heads[i], layer.width), layer.units);
    fetched += fetch(row(scorer.asTail, tails[i], layer.width), layer.units);
  }
  store<i32>(scorer.floats, fetched);

  let haveNeighbours = 0;
  for (let i = 0; i < rows; i++) {
    setSide(head, scorer, heads[i], tails[i], false);
    setSide(tail, scorer, tails[i], heads[i], true);
    const x = row(scorer.vectors, heads[i], network.dimensions);
    const y = row(scorer.vectors, tails[i], network.dimensions);
    if (listFeatures(network.input.list(first + i), network, head, tail, x, y)) haveNeighbours |= 1 << i;
    if (scorer.productWeights) scorer.stage(i, x, y);
  }
  sumInputs(layer, first, rows);
  for (let i = 0; i < rows; i++) {
    axpy(layer.output(first + i), 1, row(scorer.asHead, heads[i], layer.width), layer.units);
    axpy(layer.output(first + i), 1, row(scorer.asTail, tails[i], layer.width), layer.units);
  }
  if (scorer.productWeights) scorer.project(layer.output(first), scorer.productWeights, rows);
  for (let block = 0; batch.mentions && block < WORD_BLOCKS; block++) {
    for (let i = 0; i < rows; i++) {
      writeBlock(scorer.floats, batch.mentions, batch.keys[start + i], block, network.blockLength);
      scorer.stage(i, scorer.floats, 0);
    }
    scorer.project(layer.output(first), row(scorer.wordWeights, block, scorer.packedSize), rows);
  }
  for (let hidden = layer; hidden != network.output; hidden = hidden.above) {
    for (let i = first; i < first + rows; i++) activateRow(hidden, i, network.sigmoid, 0, 0);
    sumInputs(hidden.above, first, rows);
  }

  for (let i = 0; i < rows; i++) {
    const logits = network.output.output(first + i);
    if (batch.mentions) addNgrams(logits, network.ngrams, first + i, batch.mentions, batch.keys[start + i], 0, 0);
    const out = batch.probabilities.from((start + i) * relations);
    softmax(out.at(0), logits, relations, scorer.inverseTemperatures[(haveNeighbours >> i) & 1 ? 0 : 1]);
    const stated = favourStated(out, network, scorer.nodes[heads[i]], scorer.nodes[tails[i]], scorer.statedShare);
    if (network.output.units == relations) continue;
    softmax(links.at(0), at<f32>(logits, relations), LINKS, scorer.inverseTemperatures[2]);
    batch.plausibility[start + i] = 1 - (1 - stated) * links[Link.Unrelated];
    batch.asTyped[start + i] = stated + (1 - stated) * links[Link.AsTyped];
  }
}
