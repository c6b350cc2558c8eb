// A pair's sparse features: which vectors it has, their cosine, and what the graph says of its terms.
import { Graph } from "../graph";
import { dot } from "../vector";
import { Network } from "./layers";
import { append, closeList } from "./sparse";

/** One of a pair's terms, as the network is to see it. */
@unmanaged
export class Side {
  /** Its row among the vectors, or −1. */
  vector: i32;
  /** Its term in the graph, or −1. */
  node: i32;
  /** The key of the edges to leave out, or −1. */
  without: i32;
}

// The numbers in this file are part of the model format: saved weights rest on them.
const BIAS = 0;
const NO_VECTOR = 1;
const NO_NEIGHBOURS = 3;
const COSINE = 5;
const SAME_VECTOR = 6;
const PATH_COUNT = 7;
const LONG_PATH_COUNT = 8;
/** After these come groups of one feature for each role. */
export const FIXED_FEATURES = 9;
const HAS_ROLE = 0;
const ROLE_COUNT = 2;
const REVERSE_EDGE = 4;
const PATH_ROLE = 5;
const LONG_PATH_ROLE = 7;
export const ROLE_GROUPS = LONG_PATH_ROLE + 3;

/** The bounds that keep a pair of hubs as cheap as any other. */
const MOST_NEIGHBOURS = 32;
const MOST_PATHS = 6;
const MOST_LONG_PATH_NEIGHBOURS = 8;
export const MOST_PATH_FEATURES = (2 + 3) * MOST_PATHS;

/** The value of a flag: as long as a whole vector. */
const STRENGTH: f32 = 2;

/** The cosine says more than any one dimension. It enters as its distance from a usual value, much enlarged. */
const USUAL_COSINE: f32 = 0.15;
const COSINE_STRENGTH: f32 = 16;


@inline
function feature(network: Network, group: i32, role: i32): i32 {
  return FIXED_FEATURES + 2 * network.relations * group + role;
}

/** Appends the roles that a term has, and the logarithm of how often. `which` is 0 for the head, 1 for the tail. */
function appendRoles(end: usize, network: Network, graph: Graph, side: Side, which: i32): usize {
  if (side.node < 0) return end;
  let own = graph.seek(side.node, side.without);
  const ownEnd = graph.seek(side.node, side.without + 1);
  const last = graph.tallyStarts[side.node + 1];
  for (let i = graph.tallyStarts[side.node]; i < last; i++) {
    const role = graph.tallies[2 * i];
    let count = graph.tallies[2 * i + 1];
    for (; own < ownEnd && graph.roles[own] == role; own++) count--;
    if (count > 0) end = append(end, feature(network, HAS_ROLE + which, role), STRENGTH);
    if (count > 1) end = append(end, feature(network, ROLE_COUNT + which, role), Mathf.log(<f32>count));
  }
  return end;
}

/** Whether an edge of `side` is in sight and leads to a third term. */
@inline
function leadsOn(key: i32, side: Side, other: Side): bool {
  return key != side.without && key >> 1 != side.node && key >> 1 != other.node;
}

/** Appends the roles at both ends of the paths through one other term, walking from the term with fewer edges. */
function appendPaths(end: usize, network: Network, graph: Graph, head: Side, tail: Side): usize {
  const fromTail =
    graph.edgeStarts[tail.node + 1] - graph.edgeStarts[tail.node] <
    graph.edgeStarts[head.node + 1] - graph.edgeStarts[head.node];
  const near = fromTail ? tail : head;
  const far = fromTail ? head : tail;
  const last = min(graph.edgeStarts[near.node + 1], graph.edgeStarts[near.node] + MOST_NEIGHBOURS);
  let paths: i32 = 0;
  for (let edge = graph.edgeStarts[near.node]; edge < last; edge++) {
    const key = graph.keys[edge];
    if (!leadsOn(key, near, far)) continue;
    let other = graph.seek(far.node, key & ~1);
    const farEnd = graph.edgeStarts[far.node + 1];
    while (other < farEnd && graph.keys[other] == far.without) other++;
    if (other == farEnd || graph.keys[other] >> 1 != key >> 1 || ++paths > MOST_PATHS) continue;
    end = append(end, feature(network, PATH_ROLE + <i32>fromTail, graph.roles[edge]), 1);
    end = append(end, feature(network, PATH_ROLE + <i32>!fromTail, graph.roles[other]), 1);
  }
  return append(end, PATH_COUNT, STRENGTH * Mathf.log(<f32>(paths + 1)));
}

/** Likewise for the paths through two other terms. */
function appendLongPaths(end: usize, network: Network, graph: Graph, head: Side, tail: Side): usize {
  const headEnd = min(graph.edgeStarts[head.node + 1], graph.edgeStarts[head.node] + MOST_LONG_PATH_NEIGHBOURS);
  const tailEnd = min(graph.edgeStarts[tail.node + 1], graph.edgeStarts[tail.node] + MOST_LONG_PATH_NEIGHBOURS);
  let paths: i32 = 0;
  for (let first = graph.edgeStarts[head.node]; first < headEnd; first++) {
    if (!leadsOn(graph.keys[first], head, tail)) continue;
    const via = graph.keys[first] >> 1;
    for (let last = graph.edgeStarts[tail.node]; last < tailEnd; last++) {
      const key = graph.keys[last];
      if (!leadsOn(key, tail, head)) continue;
      const middle = graph.seek(via, key & ~1);
      if (middle == graph.edgeStarts[via + 1] || graph.keys[middle] >> 1 != key >> 1 || ++paths > MOST_PATHS) continue;
      end = append(end, feature(network, LONG_PATH_ROLE, graph.roles[first]), 1);
      end = append(end, feature(network, LONG_PATH_ROLE + 1, graph.roles[middle]), 1);
      end = append(end, feature(network, LONG_PATH_ROLE + 2, graph.roles[last]), 1);
    }
  }
  return append(end, LONG_PATH_COUNT, STRENGTH * Mathf.log(<f32>(paths + 1)));
}

/**
 * Writes a pair's list of features, given the head's vector x and the tail's y.
 * Returns whether the graph has anything to say of either term.
 */
export function listFeatures(list: usize, network: Network, head: Side, tail: Side, x: usize, y: usize): bool {
  const graph = network.graph;
  let end = append(list + 8, BIAS, 1);
  if (network.withFlags) {
    if (head.vector < 0) end = append(end, NO_VECTOR, STRENGTH);
    if (tail.vector < 0) end = append(end, NO_VECTOR + 1, STRENGTH);
  }
  if (network.withCosine) {
    const cosine = dot(x, y, network.dimensions);
    end = append(end, COSINE, COSINE_STRENGTH * (cosine - USUAL_COSINE));
    if (cosine > 0.999) end = append(end, SAME_VECTOR, STRENGTH);
  }
  let hasNeighbours = false;
  if (graph) {
    for (let which = 0; which < 2; which++) {
      const start = end;
      end = appendRoles(end, network, graph, which ? tail : head, which);
      if (end == start) end = append(end, NO_NEIGHBOURS + which, STRENGTH);
      else hasNeighbours = true;
    }
    if (head.node >= 0 && tail.node >= 0) {
      const key = 2 * tail.node + 1;
      const last = key == head.without ? 0 : graph.seek(head.node, key + 1);
      for (let edge = graph.seek(head.node, key); edge < last; edge++) {
        end = append(end, feature(network, REVERSE_EDGE, graph.roles[edge]), 2 * STRENGTH);
      }
      end = appendPaths(end, network, graph, head, tail);
      end = appendLongPaths(end, network, graph, head, tail);
    }
  }
  closeList(list, end);
  return hasNeighbours;
}
