// Applies a trained network. src/methods/network/scorer.ts writes the record.
import { Graph } from "../graph";
import { pack } from "../matrix";
import { thread } from "../task";
import { at, axpy, row, scale } from "../vector";
import { listFeatures, Side } from "./features";
import { addProducts, integerRow, quantise } from "./integers";
import { blend, CHUNK, fire, LINKS, Network, softmax, standardise, sumInputs } from "./layers";


@unmanaged
class Scorer {
  network: Network;
  graph: Graph;
  /** Null if vectors are used as they are. */
  centre: usize;
  /** The length of a vector, with padding. */
  depth: i32;
  /** The weights of the head, the tail and their product, from `packWeights`. The last may be null. */
  headWeights: usize;
  tailWeights: usize;
  productWeights: usize;
  /** For each slot: its vector, what it adds to the first hidden layer as a head and as a tail, and its graph term. */
  vectors: usize;
  asHead: usize;
  asTail: usize;
  nodes: usize;
  /** A byte for each slot: whether it has a vector. */
  found: usize;
  /** The inverse temperatures of the relations with context and without, and of the links. */
  sharpness: usize;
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
    store<f32>(at<f32>(this.steps, index), quantise(this.integers(index), floats, this.depth));
  }

  /** out[rows × width of the first hidden layer] += the rows of the scratch · weightsᵀ. */
  project(out: usize, weights: usize, rows: i32): void {
    const layer = this.network.input.above;
    const panels = at<f32>(weights, layer.width);
    addProducts(
      out,
      this.integers(0),
      this.steps,
      panels,
      weights,
      this.floats,
      rows,
      layer.units,
      layer.width,
      this.depth,
    );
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
    if (scorer.centre && load<bool>(scorer.found + slot)) standardise(vector, scorer.centre, dimensions);
    scorer.stage(slot - first, vector, 0);
  }
  for (let side = 0; side < 2; side++) {
    const out = row(side ? scorer.asTail : scorer.asHead, first, width);
    memory.fill(out, 0, row(0, rows, width));
    scorer.project(out, side ? scorer.tailWeights : scorer.headWeights, rows);
  }
}

function describe(side: Side, scorer: Scorer, slot: i32): void {
  side.vector = load<bool>(scorer.found + slot) ? slot : -1;
  side.node = load<i32>(at<i32>(scorer.nodes, slot));
}

/** Moves the share `trust` of the probabilities to the relations of the edges from `first` up to `end`. */
function favourStated(probabilities: usize, n: i32, graph: Graph, first: i32, end: i32, trust: f32): void {
  let stated: f32 = 0;
  for (let edge = first; edge < end; edge++) stated += load<f32>(at<f32>(probabilities, graph.roles[edge] >> 1));
  scale(probabilities, 1 - trust, probabilities, n);
  for (let edge = first; edge < end; edge++) {
    const to = at<f32>(probabilities, graph.roles[edge] >> 1);
    store<f32>(to, min<f32>(1, load<f32>(to) * (1 + trust / ((1 - trust) * stated))));
  }
}

/**
 * The task's share of `count` pairs of slots: probabilities[count × relations], and plausibility[count] and
 * asTyped[count] if the network has them. A pair's own edges are left out of its context, as they were in training,
 * and then believed as far as `trust` says.
 */
export function scorePairs(
  task: i32,
  scorer: Scorer,
  probabilities: usize,
  plausibility: usize,
  asTyped: usize,
  heads: usize,
  tails: usize,
  count: i32,
  trust: f32,
): void {
  const network = scorer.network;
  const graph = scorer.graph;
  const layer = network.input.above;
  const dimensions = network.dimensions;
  const relations = network.relations;
  const start = task * CHUNK;
  const rows = min(CHUNK, count - start);
  const first = thread * CHUNK;
  const links = scorer.floats;
  const head = changetype<Side>(links + 16);
  const tail = changetype<Side>(links + 32);

  let inContext = 0;
  for (let i = 0; i < rows; i++) {
    const headSlot = load<i32>(at<i32>(heads, start + i));
    const tailSlot = load<i32>(at<i32>(tails, start + i));
    describe(head, scorer, headSlot);
    describe(tail, scorer, tailSlot);
    head.without = 2 * tail.node;
    tail.without = 2 * head.node + <i32>(head.node != tail.node);
    const headVector = row(scorer.vectors, headSlot, dimensions);
    const tailVector = row(scorer.vectors, tailSlot, dimensions);
    if (listFeatures(network.input.list(first + i), network, graph, head, tail, headVector, tailVector))
      inContext |= 1 << i;
    if (scorer.productWeights) scorer.stage(i, headVector, tailVector);
  }
  sumInputs(layer, first, rows);
  for (let i = 0; i < rows; i++) {
    axpy(
      layer.output(first + i),
      1,
      row(scorer.asHead, load<i32>(at<i32>(heads, start + i)), layer.width),
      layer.units,
    );
    axpy(
      layer.output(first + i),
      1,
      row(scorer.asTail, load<i32>(at<i32>(tails, start + i)), layer.width),
      layer.units,
    );
  }
  if (scorer.productWeights) scorer.project(layer.output(first), scorer.productWeights, rows);
  for (let hidden = layer; hidden != network.output; hidden = hidden.above) {
    for (let i = first; i < first + rows; i++) fire(hidden, i, network.sigmoid != 0, 0, 0);
    sumInputs(hidden.above, first, rows);
  }

  for (let i = 0; i < rows; i++) {
    const logits = network.output.output(first + i);
    const out = row(probabilities, start + i, relations);
    softmax(out, logits, relations, load<f32>(at<f32>(scorer.sharpness, (inContext >> i) & 1 ? 0 : 1)));
    describe(head, scorer, load<i32>(at<i32>(heads, start + i)));
    describe(tail, scorer, load<i32>(at<i32>(tails, start + i)));
    let belief: f32 = 0;
    if (changetype<usize>(graph) && head.node >= 0) {
      const edge = graph.seek(head.node, 2 * tail.node);
      const end = graph.seek(head.node, 2 * tail.node + 1);
      if (edge < end) favourStated(out, relations, graph, edge, end, (belief = trust));
    }
    if (network.output.units == relations) continue;
    softmax(links, at<f32>(logits, relations), LINKS, load<f32>(scorer.sharpness, 8));
    store<f32>(at<f32>(plausibility, start + i), 1 - (1 - belief) * load<f32>(links, 8));
    store<f32>(at<f32>(asTyped, start + i), belief + (1 - belief) * load<f32>(links));
  }
}
