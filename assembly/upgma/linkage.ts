// Average linkage, or UPGMA (Sokal and Michener 1958): always merge the two clusters whose points are the most similar
// on average. This is Müllner's generic algorithm (2011, "Modern hierarchical, agglomerative clustering algorithms"),
// with a short list of neighbours for each cluster in place of one.
//
// 1. Each point is a cluster, and lists its nearest among the points before it (`listFirst`; tables.ts, lists.ts).
// 2. A priority queue ranks the clusters by the first similarity in their lists. A merged cluster is never more similar
//    to a third than the nearer of its parts was, so an old similarity is an upper bound.
// 3. If the top cluster's first entry is current, no two clusters are more similar, and they merge. The new cluster
//    inherits both lists. If the entry is old, it is brought up to date and the queue decides again (`step`).
// 4. A cluster whose list has run out is compared with all others (`listRow`), in a batch (`chooseQueries`).
//
// The similarity of two clusters comes from a stored matrix (triangle.ts) or from their mean vectors (means.ts), which
// are first screened in 16-bit integers (screen.ts). src/methods/upgma/agglomerate.ts makes the calls.
import { Floats, Ints } from "../pointer";
import { copy, row } from "../vector";
import { countFrom, dropNearest, list, nodeOf, offer } from "./lists";
import { compareMeans, mergeMeans } from "./means";
import { Clusters } from "./clusters";
import { similarityRow, Tables } from "./tables";
import { cell, mergeInTriangle, readTriangle, triangleRow } from "./triangle";

function compare(clusters: Clusters, a: i32, b: i32): f32 {
  return clusters.triangle ? load<f32>(cell(clusters.triangle, a, b)) : compareMeans(clusters, a, b);
}

/** The node that now contains `node`. */
function rootOf(clusters: Clusters, node: i32): i32 {
  const parents = clusters.parents;
  for (let parent = parents[node]; parent != node; parent = parents[node]) {
    parents[node] = parents[parent];
    node = parents[parent];
  }
  return node;
}

function setKey(clusters: Clusters, slot: i32, key: f32): void {
  const keys = clusters.keys;
  for (let i = clusters.firstLeaf + slot; i > 0; i >>= 1) {
    keys[i] = key;
    const rival = keys[i ^ 1];
    key = key > rival ? key : rival;
  }
}

/** Ranks a cluster by the most that it can be similar to any cluster for which its list answers. */
function rank(clusters: Clusters, slot: i32): void {
  const listed = clusters.lengths[slot] > 0;
  setKey(clusters, slot, listed ? clusters.similaritiesOf(slot)[0] : clusters.bounds[slot]);
}

/** The lowest slot with the highest key. */
function topSlot(clusters: Clusters): i32 {
  const keys = clusters.keys;
  let i = 1;
  while (i < clusters.firstLeaf) i = 2 * i + <i32>(keys[2 * i] < keys[2 * i + 1]);
  return i - clusters.firstLeaf;
}

/** Makes each point a cluster. */
export function initialise(clusters: Clusters): void {
  for (let i = 0; i < clusters.points; i++) {
    clusters.nodes[i] = i;
    clusters.parents[i] = i;
    clusters.slots[i] = i;
    clusters.order[i] = i;
    clusters.places[i] = i;
    clusters.queries[i] = i;
  }
  for (let i = 0; i < 2 * clusters.firstLeaf; i++) clusters.keys[i] = -Infinity;
}

/** Lists the neighbours of point `first + task` among the points before it, so that each two are compared once. */
export function listFirst(task: i32, clusters: Clusters, tables: Tables, first: i32): void {
  const slot = first + task;
  const values = similarityRow(tables, slot, slot);
  if (clusters.triangle) copy(triangleRow(clusters.triangle, slot), values, slot);
  list(clusters, slot, values, slot, tables.screened);
}

/** Lists the neighbours of one query among all clusters. With means, `found` must have been filled. */
export function listRow(task: i32, clusters: Clusters): void {
  const slot = clusters.queries[task];
  const values = row(clusters.found, task, clusters.stride);
  if (clusters.triangle) readTriangle(changetype<Floats>(values), clusters, slot);
  list(clusters, slot, values, clusters.count, !clusters.triangle);
}

/** Offers the cluster in `slot` each of entries[count] as it now is, once. */
function inherit(clusters: Clusters, slot: i32, entries: Ints, count: i32): void {
  const own = clusters.nodes[slot];
  for (let i = 0; i < count; i++) {
    const node = rootOf(clusters, nodeOf(entries[i]));
    const other = clusters.slots[node];
    if (node == own || clusters.seen[other] == own) continue;
    clusters.seen[other] = own;
    offer(clusters, slot, node, compare(clusters, slot, other));
  }
}

/** Merges slots a < b. */
function merge(clusters: Clusters, a: i32, b: i32, similarity: f32): void {
  const step = clusters.points - clusters.count;
  const node = clusters.points + step;
  clusters.merges[2 * step] = clusters.nodes[a];
  clusters.merges[2 * step + 1] = clusters.nodes[b];
  clusters.mergeSimilarities[step] = similarity;
  clusters.parents[clusters.nodes[a]] = node;
  clusters.parents[clusters.nodes[b]] = node;
  clusters.parents[node] = node;
  clusters.slots[node] = a;
  clusters.nodes[a] = node;

  const weightB = clusters.weights[b];
  const weight = clusters.weights[a] + weightB;
  clusters.weights[a] = weight;
  if (clusters.triangle) mergeInTriangle(clusters, a, b, <f32>(weightB / weight));
  else mergeMeans(clusters, a, b, <f32>(weightB / weight));
  clusters.count--;

  // A neighbour that was below the new bound for both parts is below it for the whole.
  const bound = max(clusters.bounds[a], clusters.bounds[b]);
  const lengthA = countFrom(clusters, a, bound);
  const lengthB = countFrom(clusters, b, bound);
  // The similarities in b's list are of no more use, so a's neighbours can wait there.
  const waiting = changetype<Ints>(clusters.similaritiesOf(b));
  copy(waiting.at(0), clusters.neighboursOf(a).at(0), lengthA);
  clusters.lengths[a] = 0;
  clusters.bounds[a] = bound;
  inherit(clusters, a, waiting, lengthA);
  inherit(clusters, a, clusters.neighboursOf(b), lengthB);
  rank(clusters, a);
  setKey(clusters, b, -Infinity);
}

/** Merges the top cluster with its nearest neighbour, or updates that. Returns false if it has none listed. */
function step(clusters: Clusters): bool {
  const slot = topSlot(clusters);
  if (clusters.lengths[slot] == 0) return false;
  const listed = clusters.neighboursOf(slot)[0];
  const node = rootOf(clusters, nodeOf(listed));
  const other = clusters.slots[node];
  if (node == listed) {
    merge(clusters, min(slot, other), max(slot, other), clusters.similaritiesOf(slot)[0]);
    return true;
  }
  dropNearest(clusters, slot);
  let known = false;
  for (let i = 0; i < clusters.lengths[slot]; i++) known = known || clusters.neighboursOf(slot)[i] == node;
  if (!known) offer(clusters, slot, node, compare(clusters, slot, other));
  rank(clusters, slot);
  return true;
}

/** Whether a cluster's list is known to name its nearest neighbour. */
function isReady(clusters: Clusters, slot: i32): bool {
  const entry = clusters.neighboursOf(slot)[0];
  return clusters.lengths[slot] > 0 && entry >= 0 && clusters.parents[entry] == entry;
}

/**
 * Makes queries of the top cluster, whose list has run out, and of those with the next highest bounds, whose lists
 * will: searches share their reading of the means. Returns how many there are, up to `most`.
 */
function chooseQueries(clusters: Clusters, most: i32): i32 {
  const queries = clusters.queries;
  const bounds = clusters.bounds;
  const top = topSlot(clusters);
  queries[0] = top;
  let chosen = 1;
  let least: f32 = -Infinity;
  for (let place = 0; place < clusters.count; place++) {
    const slot = clusters.order[place];
    const bound = bounds[slot];
    if (bound <= least || slot == top || isReady(clusters, slot)) continue;
    let i = chosen < most ? chosen++ : most - 1;
    for (; i > 1 && bounds[queries[i - 1]] < bound; i--) queries[i] = queries[i - 1];
    queries[i] = slot;
    if (chosen == most) least = bounds[queries[most - 1]];
  }
  return chosen;
}

/**
 * Takes in the new lists of the `searched` queries, and goes on for some steps.
 * Returns how many queries, up to `most`, must be searched before the next call.
 */
export function advance(clusters: Clusters, searched: i32, steps: i32, most: i32): i32 {
  for (let i = 0; i < searched; i++) rank(clusters, clusters.queries[i]);
  for (; steps > 0 && clusters.count > 1; steps--) {
    if (!step(clusters)) return chooseQueries(clusters, most);
  }
  return 0;
}
