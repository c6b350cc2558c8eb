// UPGMA by always merging the most similar two clusters. A merged cluster is never more similar to a third than the
// nearer of its parts was, so old similarities are upper bounds, and are brought up to date only when they are on top.
import { at, row } from "../vector";
import { copyFloats, float, int, set } from "./arrays";
import { countFrom, dropNearest, list, nodeOf, offer } from "./lists";
import { compareMeans, mergeMeans } from "./means";
import { Forest, LISTED } from "./state";
import { similarityRow, Tables } from "./tables";
import { cell, mergeInTriangle, readTriangle, triangleRow } from "./triangle";

function compare(forest: Forest, a: i32, b: i32): f32 {
  return forest.triangle ? load<f32>(cell(forest.triangle, a, b)) : compareMeans(forest, a, b);
}

/** The node that now contains `node`. */
function rootOf(forest: Forest, node: i32): i32 {
  const parents = forest.parents;
  for (let parent = int(parents, node); parent != node; parent = int(parents, node)) {
    set<i32>(parents, node, int(parents, parent));
    node = int(parents, parent);
  }
  return node;
}

function setKey(forest: Forest, slot: i32, key: f32): void {
  const keys = forest.keys;
  for (let i = forest.leaves + slot; i > 0; i >>= 1) {
    set<f32>(keys, i, key);
    const rival = float(keys, i ^ 1);
    key = key > rival ? key : rival;
  }
}

/** Ranks a cluster by the most that it can be similar to any cluster for which its list answers. */
function rank(forest: Forest, slot: i32): void {
  const listed = int(forest.lengths, slot) > 0;
  setKey(forest, slot, listed ? float(forest.similarities, slot * LISTED) : float(forest.bounds, slot));
}

/** The lowest slot with the highest key. */
function topSlot(forest: Forest): i32 {
  const keys = forest.keys;
  let i = 1;
  while (i < forest.leaves) i = 2 * i + <i32>(float(keys, 2 * i) < float(keys, 2 * i + 1));
  return i - forest.leaves;
}

/** Makes each point a cluster. */
export function plant(state: usize): void {
  const forest = changetype<Forest>(state);
  for (let i = 0; i < forest.points; i++) {
    set<i32>(forest.nodes, i, i);
    set<i32>(forest.parents, i, i);
    set<i32>(forest.slots, i, i);
    set<i32>(forest.order, i, i);
    set<i32>(forest.places, i, i);
    set<i32>(forest.queries, i, i);
  }
  for (let i = 0; i < 2 * forest.leaves; i++) set<f32>(forest.keys, i, -Infinity);
}

/** Lists the neighbours of point `first + task` among the points before it, so that each two are compared once. */
export function listFirst(task: i32, state: usize, tables: usize, first: i32): void {
  const forest = changetype<Forest>(state);
  const slot = first + task;
  const values = similarityRow(changetype<Tables>(tables), slot, slot);
  if (forest.triangle) copyFloats(triangleRow(forest.triangle, slot), values, slot);
  list(forest, slot, values, slot, changetype<Tables>(tables).screened != 0);
}

/** Lists the neighbours of one query among all clusters. With means, `found` must have been filled. */
export function listRow(task: i32, state: usize): void {
  const forest = changetype<Forest>(state);
  const slot = int(forest.queries, task);
  const values = row(forest.found, task, forest.stride);
  if (forest.triangle) readTriangle(values, forest, slot);
  list(forest, slot, values, forest.count, !forest.triangle);
}

/** Offers the cluster in `slot` each of entries[count] as it now is, once. */
function inherit(forest: Forest, slot: i32, entries: usize, count: i32): void {
  const own = int(forest.nodes, slot);
  for (let i = 0; i < count; i++) {
    const node = rootOf(forest, nodeOf(int(entries, i)));
    const other = int(forest.slots, node);
    if (node == own || int(forest.seen, other) == own) continue;
    set<i32>(forest.seen, other, own);
    offer(forest, slot, node, compare(forest, slot, other));
  }
}

/** Merges slots a < b. */
function merge(forest: Forest, a: i32, b: i32, similarity: f32): void {
  const step = forest.points - forest.count;
  const node = forest.points + step;
  set<i32>(forest.merges, 2 * step, int(forest.nodes, a));
  set<i32>(forest.merges, 2 * step + 1, int(forest.nodes, b));
  set<f32>(forest.levels, step, similarity);
  set<i32>(forest.parents, int(forest.nodes, a), node);
  set<i32>(forest.parents, int(forest.nodes, b), node);
  set<i32>(forest.parents, node, node);
  set<i32>(forest.slots, node, a);
  set<i32>(forest.nodes, a, node);

  const weightB = load<f64>(at<f64>(forest.weights, b));
  const weight = load<f64>(at<f64>(forest.weights, a)) + weightB;
  set<f64>(forest.weights, a, weight);
  if (forest.triangle) mergeInTriangle(forest, a, b, <f32>(weightB / weight));
  else mergeMeans(forest, a, b, <f32>(weightB / weight));
  forest.count--;

  // A neighbour that was below the new bound for both parts is below it for the whole.
  const bound = max(float(forest.bounds, a), float(forest.bounds, b));
  const lengthA = countFrom(forest, a, bound);
  const lengthB = countFrom(forest, b, bound);
  // The similarities in b's list are of no more use, so a's neighbours can wait there.
  const waiting = row(forest.similarities, b, LISTED);
  copyFloats(waiting, row(forest.neighbours, a, LISTED), lengthA);
  set<i32>(forest.lengths, a, 0);
  set<f32>(forest.bounds, a, bound);
  inherit(forest, a, waiting, lengthA);
  inherit(forest, a, row(forest.neighbours, b, LISTED), lengthB);
  rank(forest, a);
  setKey(forest, b, -Infinity);
}

/** Merges the top cluster with its nearest neighbour, or updates that. Returns false if it has none listed. */
function step(forest: Forest): bool {
  const slot = topSlot(forest);
  if (int(forest.lengths, slot) == 0) return false;
  const listed = int(forest.neighbours, slot * LISTED);
  const node = rootOf(forest, nodeOf(listed));
  const other = int(forest.slots, node);
  if (node == listed) {
    merge(forest, min(slot, other), max(slot, other), float(forest.similarities, slot * LISTED));
    return true;
  }
  dropNearest(forest, slot);
  let known = false;
  for (let i = 0; i < int(forest.lengths, slot); i++)
    known = known || int(forest.neighbours, slot * LISTED + i) == node;
  if (!known) offer(forest, slot, node, compare(forest, slot, other));
  rank(forest, slot);
  return true;
}

/** Whether a cluster's list is known to name its nearest neighbour. */
function isReady(forest: Forest, slot: i32): bool {
  const entry = int(forest.neighbours, slot * LISTED);
  return int(forest.lengths, slot) > 0 && entry >= 0 && int(forest.parents, entry) == entry;
}

/**
 * Makes queries of the top cluster, whose list has run out, and of those with the next highest bounds, whose lists
 * will: a search costs less in company. Returns how many there are, up to `most`.
 */
function chooseQueries(forest: Forest, most: i32): i32 {
  const queries = forest.queries;
  const bounds = forest.bounds;
  const top = topSlot(forest);
  set<i32>(queries, 0, top);
  let chosen = 1;
  let least: f32 = -Infinity;
  for (let place = 0; place < forest.count; place++) {
    const slot = int(forest.order, place);
    const bound = float(bounds, slot);
    if (bound <= least || slot == top || isReady(forest, slot)) continue;
    let i = chosen < most ? chosen++ : most - 1;
    for (; i > 1 && float(bounds, int(queries, i - 1)) < bound; i--) set<i32>(queries, i, int(queries, i - 1));
    set<i32>(queries, i, slot);
    if (chosen == most) least = float(bounds, int(queries, most - 1));
  }
  return chosen;
}

/**
 * Takes in the new lists of the `searched` queries, and goes on for some steps.
 * Returns how many queries, up to `most`, must be searched before the next call.
 */
export function advance(state: usize, searched: i32, steps: i32, most: i32): i32 {
  const forest = changetype<Forest>(state);
  for (let i = 0; i < searched; i++) rank(forest, int(forest.queries, i));
  for (; steps > 0 && forest.count > 1; steps--) {
    if (!step(forest)) return chooseQueries(forest, most);
  }
  return 0;
}

export function clustersLeft(state: usize): i32 {
  return changetype<Forest>(state).count;
}
