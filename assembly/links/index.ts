// What the kernels know of a graph. src/methods/links writes these records, and docs/methods/suggest.md tells the method.
// A role is a relation read in one direction: 2 · relation from the head, and 1 more from the tail.
import { Ints, Pointer } from "../pointer";

/** The most steps in a path. */
export const MAX_STEPS: i32 = 4;

/** Words are nodes after the terms, joined to them by these relations, which come after the graph's own. */
export enum WordRelation {
  Name,
  LastOfName,
  Text,
  Opening,
  Count,
}

/** Element `index` of an array of records. */
@inline
export function recordAt<T>(first: T, index: i32): T {
  return changetype<T>(changetype<usize>(first) + <usize>index * offsetof<T>());
}


@unmanaged
export class Role {
  edges: i32;
  /** Its groups are `roleGroups[first … first + heads)`, the largest first. */
  first: i32;
  heads: i32;
  /** The heads that have more than one tail. */
  crowded: i32;
  loops: i32;
  /** The role that states the same edges again, or −1, and how many of this one's edges it has. */
  twin: i32;
  mirrored: i32;
  /** In a hierarchy, whichever of this role and its inverse leads to the roots; otherwise −1. */
  upward: i32;
  /** Its row of the ranker's biases. */
  bias: i32;
  /** Its rules are `rules[firstRule … firstRule + rules)`. */
  firstRule: i32;
  rules: i32;
}

/** How a rule did on the sampled edges. */
@unmanaged
export class Record {
  hits: f32 = 0;
  reached: f32 = 0;
  /** The walk's probability of the true tail, summed over the walks that reached anything. */
  mass: f32 = 0;
  walks: f32 = 0;
}

/** Roles that lead from a head to its tail. Two records follow it: on terms with no edge to the head, and with one. */
@unmanaged
export class Rule {
  /** Each step's role plus 1, in 16 bits, the first step highest. */
  steps: u64 = 0;


  @inline get length(): i32 {
    return MAX_STEPS - ((<i32>ctz(this.steps)) >> 4);
  }


  @inline role(step: i32): i32 {
    return <i32>((this.steps >> (48 - 16 * step)) & 0xffff) - 1;
  }


  @inline record(linked: bool): Record {
    return recordAt(changetype<Record>(changetype<usize>(this) + offsetof<Rule>()), i32(linked));
  }
}

export const RULE_BYTES: i32 = 40;

/** What is taken out of the graph while a query's evidence is gathered. */
export enum Hide {
  Nothing,
  /** The edge to its tail, with that edge's twin. */
  Edge,
  /** All of the head's edges, as if it were a new term. */
  Head,
  /** Those, and the words of its description. */
  AllButName,
}

/** (head, role, ?). */
@unmanaged
export class Query {
  head: i32;
  role: i32;
  /** The true tail, or −1. */
  tail: i32;
  hide: Hide;
}

/** A group is the edges that one node has in one role. */
@unmanaged
export class Index {
  /** Only terms below this number can be answers. New terms follow them, and then words. */
  answers: i32;
  terms: i32;
  nodes: i32;
  /** Twice the number of the graph's own relations. */
  roleCount: i32;
  maxDegree: i32;
  /** [terms]: the edges, without those to words. */
  degrees: Ints;
  /** [nodes + 1]: each node's groups, in order of role. */
  groupStarts: Ints;
  groupRoles: Ints;
  groupNodes: Ints;
  /** [roles]: for a common role, 1 + each node's group in it; otherwise null. */
  groupTables: Pointer<usize>;
  /** [groups], into `lists`: a group's size, and then for each edge the other node and that node's group. */
  listStarts: Ints;
  lists: Ints;
  roles: Role;
  roleGroups: Ints;
  rules: usize;
  /** How many of the features this graph has. */
  features: i32;
  /** [terms × words]: unit vectors, two i16 to a word; and those of the answers, packed. Null without vectors. */
  vectors: Ints;
  panels: Ints;
  words: i32;
  /** For each thread, `scratchBytes` of zeros. */
  scratch: usize;
  scratchBytes: usize;


  @inline role(role: i32): Role {
    return recordAt(this.roles, role);
  }


  @inline rule(index: i32): Rule {
    return changetype<Rule>(this.rules + <usize>index * RULE_BYTES);
  }


  @inline wordRole(relation: WordRelation): i32 {
    return this.roleCount + 2 * relation;
  }
}

/** The index of this thread's engine. */
export let index: Index = changetype<Index>(0);
export let scratchEnd: usize = 0;

export function openScratch(graph: Index, at: usize): void {
  index = graph;
  scratchEnd = at;
}

/** The next `bytes` of this thread's scratch space. */
export function reserve<T>(bytes: i32): T {
  const at = scratchEnd;
  scratchEnd += (bytes + 63) & ~63;
  return changetype<T>(at);
}
