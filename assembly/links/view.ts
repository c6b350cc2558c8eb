// One thread's view of the graph. Hiding an edge swaps the lists that hold it for shorter copies, so whatever reads
// the graph through this file cannot see it.
import { Floats, Ints, Pointer } from "../pointer";
import { Hide, index, Query, reserve, WordRelation } from "./index";

/** A hidden edge stays in a list longer than this at its tail: no walk returns to the head, so only a size is off. */
export const LONG_LIST: i32 = 4096;

/** The most edges that a head may have for all of them to be hidden. */
export const MAX_HIDDEN: i32 = 16;

/** The edges of one group. */
@unmanaged
export class List {
  size: i32;


  @inline node(edge: i32): i32 {
    return load<i32>(changetype<usize>(this) + ((<usize>edge) << 3), 4);
  }

  /** The group in which the other node has this edge. */
  @inline opposite(edge: i32): i32 {
    return load<i32>(changetype<usize>(this) + ((<usize>edge) << 3), 8);
  }

  has(node: i32): bool {
    for (let edge = 0; edge < this.size; edge++) if (this.node(edge) == node) return true;
    return false;
  }
}

/** [1 + groups]. Group −1 stands for none, and is empty. */
let lists = changetype<Pointer<List>>(0);
export let degrees = changetype<Ints>(0);
let copies = changetype<Ints>(0);
let copied = 0;
/** For each edge that is hidden at one end, its group there. */
let hidden = changetype<Ints>(0);
let hiddenCount = 0;

export let head = -1;
export let role = -1;
/** [nodes]: 1 + each node's group in the query's role, and in its inverse, with nothing hidden. */
let headGroups = changetype<Ints>(0);
let tailGroups = changetype<Ints>(0);
/** [roles]: how many of each role's heads are heads of the query's role, and how many are its tails. */
export let alsoHeads = changetype<Floats>(0);
export let alsoTails = changetype<Floats>(0);
/** [nodes]: where a term has an edge with the head, `stamp`, plus 1 if one leaves the head and 2 if one arrives. */
let links = changetype<Ints>(0);
let stamp = 0;

export function reserveView(): void {
  lists = reserve<Pointer<List>>(4 * index.groupStarts[index.nodes] + 4).from(1);
  degrees = reserve<Ints>(4 * index.nodes);
  copies = reserve<Ints>(8 * (4 * index.maxDegree + (MAX_HIDDEN + 2) * (LONG_LIST + MAX_HIDDEN)));
  hidden = reserve<Ints>(8 * MAX_HIDDEN + 32);
  headGroups = reserve<Ints>(4 * index.nodes);
  tailGroups = reserve<Ints>(4 * index.nodes);
  alsoHeads = reserve<Floats>(4 * index.roleCount);
  alsoTails = reserve<Floats>(4 * index.roleCount);
  links = reserve<Ints>(4 * index.nodes);
}


@inline
export function storedList(group: i32): List {
  return changetype<List>(index.lists.from(index.listStarts[group]));
}

export function openView(): void {
  // `lists` starts with a zero.
  lists[-1] = changetype<List>(index.lists);
  for (let group = 0; group < index.groupStarts[index.nodes]; group++) lists[group] = storedList(group);
  memory.copy(degrees.at(0), index.degrees.at(0), 4 * index.terms);
}


@inline
export function listOf(group: i32): List {
  return lists[group];
}

/** The node's group in a role, or −1. */
@inline
export function groupOf(node: i32, role: i32): i32 {
  const roles = index.groupRoles;
  let low = index.groupStarts[node];
  let size = index.groupStarts[node + 1] - low;
  if (size == 0) return -1;
  for (; size > 1; size -= size >> 1) low = select(low + (size >> 1), low, roles[low + (size >> 1)] <= role);
  return select(low, -1, roles[low] == role);
}

/** The end of the term's groups in the graph's own roles. Those of its words follow. */
export function ownGroupsEnd(term: i32): i32 {
  let end = index.groupStarts[term + 1];
  while (end > index.groupStarts[term] && index.groupRoles[end - 1] >= index.roleCount) end--;
  return end;
}


@inline
export function headGroup(node: i32): i32 {
  return headGroups[node] - 1;
}


@inline
export function tailGroup(node: i32): i32 {
  return tailGroups[node] - 1;
}


@inline
export function isLinked(term: i32): bool {
  return links[term] > stamp;
}

/** `side` is 0 for an edge that leaves the head, and 1 for one that arrives. */
@inline
export function isLinkedBy(term: i32, side: i32): bool {
  return isLinked(term) && ((links[term] >> side) & 1) == 1;
}

function markHeads(groups: Ints, also: Floats, role: i32, present: bool): void {
  memory.fill(also.at(0), 0, 4 * index.roleCount);
  const members = index.roleGroups.from(index.role(role).first);
  for (let i = 0; i < index.role(role).heads; i++) {
    const term = index.groupNodes[members[i]];
    groups[term] = present ? members[i] + 1 : 0;
    if (!present) continue;
    for (let group = index.groupStarts[term], end = ownGroupsEnd(term); group < end; group++) {
      also[index.groupRoles[group]] += 1;
    }
  }
}

/** Takes `node` out of a group, or with −1 every node. */
function remove(group: i32, node: i32): void {
  const list = lists[group];
  if (list.size == 0) return;
  const owner = index.groupNodes[group];
  if (list.size > LONG_LIST && owner != head) return;
  const copy = copies.from(copied);
  let size = 0;
  for (let edge = 0; edge < list.size && node >= 0; edge++) {
    store<u64>(copy.at(1 + 2 * size), load<u64>(changetype<Ints>(list).at(1 + 2 * edge)));
    size += i32(list.node(edge) != node);
  }
  if (size == list.size) return;
  copy[0] = size;
  copied += 1 + 2 * size;
  degrees[owner] -= list.size - size;
  lists[group] = changetype<List>(copy);
  hidden[hiddenCount++] = group;
}

function hideEdge(role: i32, tail: i32): void {
  const leaving = groupOf(head, role);
  const arriving = groupOf(tail, role ^ 1);
  if (leaving < 0 || arriving < 0) return;
  remove(leaving, tail);
  remove(arriving, head);
}

/** Shows the graph as a query sees it. It is quickest when queries come in order of role. */
export function focus(query: Query): void {
  while (hiddenCount > 0) {
    const group = hidden[--hiddenCount];
    lists[group] = storedList(group);
    degrees[index.groupNodes[group]] = index.degrees[index.groupNodes[group]];
  }
  copied = 0;
  if (query.role != role) {
    if (role >= 0) markHeads(headGroups, alsoHeads, role, false);
    if (role >= 0) markHeads(tailGroups, alsoTails, role ^ 1, false);
    role = query.role;
    markHeads(headGroups, alsoHeads, role, true);
    markHeads(tailGroups, alsoTails, role ^ 1, true);
  }
  head = query.head;
  if (query.hide == Hide.Edge) {
    hideEdge(role, query.tail);
    if (index.role(role).twin >= 0) hideEdge(index.role(role).twin, query.tail);
  }
  stamp += 4;
  for (let group = index.groupStarts[head], end = ownGroupsEnd(head); group < end; group++) {
    const list = lists[group];
    for (let edge = 0; edge < list.size; edge++) {
      if (query.hide >= Hide.Head) remove(list.opposite(edge), head);
      else links[list.node(edge)] = max(links[list.node(edge)], stamp) | (1 << (index.groupRoles[group] & 1));
    }
    if (query.hide >= Hide.Head) remove(group, -1);
  }
  if (query.hide != Hide.AllButName) return;
  remove(groupOf(head, index.wordRole(WordRelation.Text)), -1);
  remove(groupOf(head, index.wordRole(WordRelation.Opening)), -1);
  degrees[head] = 0;
}
