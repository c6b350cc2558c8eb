// One step of a random walk, within a budget. Rules, votes and diffusion all take their steps here.
import { Ints } from "../pointer";
import { index, recordAt, reserve, Rule } from "./index";
import { groupOf, head, listOf, ownGroupsEnd } from "./view";

/** The largest budget of a step, in edges; and so the most nodes that it reaches. */
export const MAX_REACHED: i32 = 8192;

export const LONGEST_WALK: i32 = 6;

/** The edges that one step of a rule may follow. */
const RULE_BUDGET: i32 = 512;

/** Weights are told apart to an eighth of a factor of two: by their exponent and three more bits. */
const LEVELS: i32 = 2048;

/** A node that a walk has reached, or a group that it is about to follow. */
@unmanaged
export class Visit {
  node: i32;
  mass: f32;
  /** The group that first brought the walk here, and the visit of the step before to which it belongs. */
  group: i32;
  from: i32;
  /** The only node from which the walk came, to which it does not return; or −1. */
  back: i32;
}


@unmanaged
export class Frontier {
  size: i32;


  @inline visit(i: i32): Visit {
    return recordAt(changetype<Visit>(changetype<usize>(this) + 4), i);
  }
}

const FRONTIER_BYTES: i32 = 64 + MAX_REACHED * 20;

let frontiers: usize = 0;
let offers = changetype<Frontier>(0);
let offered = 0;
/** [nodes]: where a node is in the latest frontier, if it is there. */
let places = changetype<Ints>(0);
let levels = changetype<Ints>(0);
/** The steps that the frontiers hold. */
let walked: u64 = 0;
/** Grows with the time that walks take. Only differences mean anything. */
export let work = 0;

export function reserveWalk(): void {
  frontiers = reserve<usize>((LONGEST_WALK + 1) * FRONTIER_BYTES);
  offers = reserve<Frontier>(FRONTIER_BYTES);
  places = reserve<Ints>(4 * index.nodes);
  levels = reserve<Ints>(4 * LEVELS);
}

/** Where a walk is after `steps` steps. */
@inline
export function frontier(steps: i32): Frontier {
  return changetype<Frontier>(frontiers + steps * FRONTIER_BYTES);
}

/** Empties frontier 0, for `seed` to fill. */
export function restart(): void {
  frontier(0).size = 0;
  walked = 0;
}

export function seed(node: i32, mass: f32): void {
  const visit = frontier(0).visit(frontier(0).size++);
  visit.node = node;
  visit.mass = mass;
  visit.back = -1;
}

/** Proposes that the next step gives `mass` to each node of a group. */
@inline
export function offer(group: i32, mass: f32, from: i32 = 0, back: i32 = -1): void {
  const size = listOf(group).size;
  // Without a branch, which would often be mispredicted: the next offer overwrites one that does not count.
  const counts = i32(size > 0) & i32(offers.size < MAX_REACHED);
  const visit = offers.visit(offers.size);
  visit.group = group;
  visit.mass = mass;
  visit.from = from;
  visit.back = back;
  offers.size += counts;
  offered += counts * min(size, MAX_REACHED);
}


@inline
function levelOf(mass: f32): i32 {
  return (reinterpret<i32>(mass) >> 20) & (LEVELS - 1);
}

/** Follows the offers that give each node most, as far as `budget` edges go. It never enters the head. */
export function spread(to: Frontier, budget: i32): Frontier {
  const count = offers.size;
  let lowest = 0;
  let spare = budget;
  if (offered > budget) {
    for (let i = 0; i < count; i++) {
      const level = levelOf(offers.visit(i).mass);
      levels[level] += min(listOf(offers.visit(i).group).size, MAX_REACHED);
      lowest = max(lowest, level);
    }
    for (; levels[lowest] <= spare; lowest--) spare -= levels[lowest];
    for (let i = 0; i < count; i++) levels[levelOf(offers.visit(i).mass)] = 0;
  }
  const at = places;
  const start = head;
  let size = 0;
  for (let i = 0; i < count; i++) {
    const source = offers.visit(i);
    const mass = source.mass;
    if (levelOf(mass) < lowest) continue;
    const list = listOf(source.group);
    let edges = list.size;
    if (levelOf(mass) == lowest) spare -= edges = min(edges, spare);
    const owner = index.groupNodes[source.group];
    const back = source.back;
    for (let edge = 0; edge < edges; edge++) {
      const node = list.node(edge);
      if (i32(node == start) | i32(node == back) | i32(node == owner)) continue;
      let visit = to.visit(at[node]);
      if (i32(at[node] < size) & i32(visit.node == node)) {
        visit.mass += mass;
        visit.back = -1;
        continue;
      }
      at[node] = size;
      visit = to.visit(size++);
      visit.node = node;
      visit.mass = mass;
      visit.group = source.group;
      visit.from = source.from;
      visit.back = owner;
    }
  }
  work += min(offered, budget) + size;
  offers.size = offered = 0;
  to.size = size;
  return to;
}

/** From frontier `steps` to the next, along one role. Each node shares its mass among its edges. */
export function follow(steps: i32, role: i32, budget: i32): Frontier {
  const from = frontier(steps);
  const table = changetype<Ints>(index.groupTables[role]);
  work += from.size;
  for (let i = 0; i < from.size; i++) {
    const visit = from.visit(i);
    const group = table ? table[visit.node] - 1 : groupOf(visit.node, role);
    offer(group, visit.mass / <f32>listOf(group).size, i, visit.back);
  }
  return spread(frontier(steps + 1), budget);
}

/** The same along all of the graph's own roles, each of which gets an equal share. */
export function diffuse(steps: i32, budget: i32): Frontier {
  const from = frontier(steps);
  for (let i = 0; i < from.size; i++) {
    const visit = from.visit(i);
    const first = index.groupStarts[visit.node];
    const end = ownGroupsEnd(visit.node);
    let roles = 0;
    for (let group = first; group < end; group++) roles += i32(listOf(group).size > 0);
    for (let group = first; group < end; group++) {
      offer(group, visit.mass / (<f32>roles * <f32>listOf(group).size), i, visit.back);
    }
  }
  return spread(frontier(steps + 1), budget);
}

/** Where a rule leads from the seeds. It reuses the steps that it shares with the rule before it. */
export function followRule(rule: Rule): Frontier {
  const length = rule.length;
  for (let step = (<i32>clz(rule.steps ^ walked)) >> 4; step < length; step++) {
    if (frontier(step).size > 0) follow(step, rule.role(step), RULE_BUDGET);
    else frontier(step + 1).size = 0;
  }
  walked = rule.steps;
  return frontier(length);
}

/** The node's visit in a frontier, or null. */
export function find(among: Frontier, node: i32): Visit {
  for (let i = 0; i < among.size; i++) if (among.visit(i).node == node) return among.visit(i);
  return changetype<Visit>(0);
}
