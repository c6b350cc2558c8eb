// What the graph says of each candidate. The `propose` functions find candidates; the `weigh` functions fill in what
// is too costly to know of any but the shortlist.
import { Floats, Ints, Pointer } from "../pointer";
import { addTop, candidate, credit, Feature, listed, shortlist, termOf, Witness, witnesses } from "./candidates";
import { index, Record, reserve } from "./index";
import {
  alsoHeads,
  alsoTails,
  degrees,
  groupOf,
  head,
  headGroup,
  isLinked,
  isLinkedBy,
  listOf,
  ownGroupsEnd,
  role,
  storedList,
  tailGroup,
} from "./view";
import { diffuse, followRule, frontier, LONGEST_WALK, MAX_REACHED, offer, restart, seed, spread } from "./walk";

/** Imagined misses, which keep a record of few cases from counting for much. */
const RULE_DOUBT: f32 = 5;
const SHARE_DOUBT: f32 = 3;

// Budgets, in edges followed.
const COMMON_TAILS: i32 = 100;
const NEAR_BUDGET: i32 = 400;
const SPARSE: i32 = 100;
const VOTE_BUDGET: i32 = 1500;
const PEER_BUDGET: i32 = 3000;
const LONGEST_SHARED: i32 = 4096;
const KIN_BUDGET: i32 = 512;

/** The head's edges that are compared with other terms': one bit each. */
const SHARED: i32 = 64;

/** [nodes]: for each head of the role, the edges that it shares with the query's, and how alike that makes them. */
let sharedBits = changetype<Pointer<u64>>(0);
export let likeness = changetype<Floats>(0);
let alike = changetype<Ints>(0);
let alikeCount = 0;
/** [SHARED]: the group of the terms that have each edge, how many of them are heads of the role, and a tally. */
let sharedGroups = changetype<Ints>(0);
let sharedSizes = changetype<Floats>(0);
let sharedTallies = changetype<Floats>(0);
let sharedCount = 0;
/** [groups]: how many of the head's known tails are in each group. */
let peerCounts = changetype<Floats>(0);
let peerGroups = changetype<Ints>(0);
let peerGroupCount = 0;
let peers: f32 = 0;
/** [nodes]: `kinStamp` where the latest `reach` came. */
let kin = changetype<Ints>(0);
let kinQueue = changetype<Ints>(0);
let kinStamp = 0;

export function reserveEvidence(): void {
  sharedBits = reserve<Pointer<u64>>(8 * index.nodes);
  likeness = reserve<Floats>(4 * index.nodes);
  alike = reserve<Ints>(4 * index.nodes);
  sharedGroups = reserve<Ints>(4 * SHARED);
  sharedSizes = reserve<Floats>(4 * SHARED);
  sharedTallies = reserve<Floats>(4 * SHARED);
  peerCounts = reserve<Floats>(4 * index.groupStarts[index.nodes]);
  peerGroups = reserve<Ints>(4 * MAX_REACHED);
  kin = reserve<Ints>(4 * index.nodes);
  kinQueue = reserve<Ints>(4 * index.nodes);
}

/** The role's commonest tails, the head itself where the role has loops, and the tails of the role's twin. */
export function proposeCommon(): void {
  const inverse = index.role(role ^ 1);
  const groups = index.roleGroups.from(inverse.first);
  // Judged by its visible size, a tail cannot owe its place here to the hidden edge.
  const least = inverse.heads > COMMON_TAILS ? storedList(groups[COMMON_TAILS]).size : 0;
  for (let i = 0; i < min(inverse.heads, COMMON_TAILS); i++) {
    const size = listOf(groups[i]).size;
    if (size > least) candidate(index.groupNodes[groups[i]])[Feature.TailHeads] = <f32>size;
  }
  if (inverse.loops > 1) candidate(head)[Feature.Loop] = <f32>inverse.loops / <f32>inverse.edges;
  const halves = listOf(groupOf(head, index.role(role).twin));
  for (let edge = 0; edge < halves.size; edge++) {
    candidate(halves.node(edge))[Feature.Loop] = 1;
    candidate(halves.node(edge))[Witness.Half] = 1;
  }
}


@inline
function confidence(record: Record): f32 {
  return record.hits / (record.reached + RULE_DOUBT);
}

export function proposeByRules(): void {
  restart();
  seed(head, 1);
  const first = index.role(role).firstRule;
  for (let number = first; number < first + index.role(role).rules && index.rule(number).steps; number++) {
    const rule = index.rule(number);
    const reached = followRule(rule);
    const byLength = Feature.ByLength + rule.length - 1;
    const apart = rule.record(false);
    const together = rule.record(true);
    const confidenceApart = confidence(apart);
    const confidenceTogether = confidence(together);
    const massApart = apart.mass / (apart.walks + RULE_DOUBT);
    const massTogether = together.mass / (together.walks + RULE_DOUBT);
    for (let i = 0; i < reached.size; i++) {
      const visit = reached.visit(i);
      const linked = isLinked(visit.node);
      const sure = select(confidenceTogether, confidenceApart, linked);
      if (sure == 0) continue;
      const mass = visit.mass * (sure + select(massTogether, massApart, linked));
      const row = candidate(visit.node);
      v128.store(row.at(Feature.ConfidenceTop), addTop(v128.load(row.at(Feature.ConfidenceTop)), sure));
      v128.store(row.at(Feature.MassTop), addTop(v128.load(row.at(Feature.MassTop)), mass));
      row[byLength] += mass;
      // Of rules that are about as good, the shortest is the plainest evidence.
      const score = (sure + mass) * (1 - 0.05 * <f32>rule.length);
      if (score <= row[Witness.RuleScore]) continue;
      row[Witness.RuleScore] = score;
      witnesses(row)[Witness.Rule] = number;
    }
  }
}

/** Terms a few steps away by any relation, and the tails of those. */
export function proposeNear(): void {
  restart();
  seed(head, 1);
  diffuse(0, NEAR_BUDGET);
  credit(diffuse(1, NEAR_BUDGET), Feature.NearTwo);
  credit(diffuse(2, NEAR_BUDGET), Feature.NearThree);
  // Only where the graph is sparse do longer walks say anything.
  let far = 3;
  for (; far < LONGEST_WALK && frontier(2).size < SPARSE; far++) credit(diffuse(far, NEAR_BUDGET), Feature.NearFar);
  for (let steps = 1; steps <= far; steps++) {
    for (let i = 0; i < frontier(steps).size; i++) {
      const visit = frontier(steps).visit(i);
      const group = headGroup(visit.node);
      if (group >= 0) offer(group, visit.mass / <f32>listOf(group).size);
    }
  }
  credit(spread(frontier(1), NEAR_BUDGET), Feature.NearVote);
}

/** Notes the heads of the role that are in a group, as having one more edge in common with the query's head. */
function share(group: i32): void {
  const list = listOf(group);
  if (list.size < 2 || list.size > LONGEST_SHARED || sharedCount == SHARED) return;
  const bit = (<u64>1) << sharedCount;
  const rarity = Mathf.log(1 + <f32>index.terms / <f32>list.size);
  const weight = rarity * rarity;
  let size = 0;
  for (let edge = 0; edge < list.size; edge++) {
    const term = list.node(edge);
    if (headGroup(term) < 0 || term == head) continue;
    if (!sharedBits[term]) alike[alikeCount++] = term;
    sharedBits[term] |= bit;
    likeness[term] += weight;
    size++;
  }
  if (size == 0) return;
  sharedGroups[sharedCount] = group;
  sharedSizes[sharedCount++] = <f32>size;
}

/** A vote of the terms that have most edges in common with the head. */
export function proposeByLikeTerms(): void {
  for (; alikeCount > 0; alikeCount--) {
    sharedBits[alike[alikeCount - 1]] = 0;
    likeness[alike[alikeCount - 1]] = 0;
  }
  sharedCount = 0;
  // The roles take turns, so that one with many edges does not crowd out the rest. The query's own goes twice.
  const own = listOf(headGroup(head));
  for (let edge = 0; edge < min(own.size, SHARED / 4); edge++) share(own.opposite(edge));
  for (let turn = 0, more = true; more && turn < SHARED && sharedCount < SHARED; turn++) {
    more = false;
    for (let group = index.groupStarts[head]; group < index.groupStarts[head + 1]; group++) {
      const edge = listOf(group) == own ? turn + SHARED / 4 : turn;
      if (edge >= listOf(group).size) continue;
      share(listOf(group).opposite(edge));
      more = true;
    }
  }
  let best: f32 = 0;
  for (let i = 0; i < alikeCount; i++) {
    const term = alike[i];
    likeness[term] /= sqrt(<f32>(degrees[term] + 10));
    best = max(best, likeness[term]);
  }
  let sum: f32 = 0;
  for (let i = 0; i < alikeCount; i++) sum += cube(likeness[alike[i]] / best);
  for (let i = 0; i < alikeCount; i++) {
    const weight = cube(likeness[alike[i]] / best);
    if (weight > 0.001) offer(headGroup(alike[i]), weight / sum);
  }
  credit(spread(frontier(1), VOTE_BUDGET), Feature.LikeVote);
}


@inline
function cube(x: f32): f32 {
  return x * x * x;
}

/** Terms that have edges in common with the tails that the head has already: its peers. */
export function proposeByPeers(): void {
  while (peerGroupCount > 0) peerCounts[peerGroups[--peerGroupCount]] = 0;
  const tails = listOf(headGroup(head));
  let budget = MAX_REACHED;
  let done = 0;
  for (; done < tails.size && budget >= 256; done++) {
    const tail = tails.node(done);
    const least = budget - 256;
    for (let group = index.groupStarts[tail]; group < index.groupStarts[tail + 1]; group++) {
      const list = listOf(group);
      for (let edge = 0; edge < min(list.size, 32) && budget > least; edge++, budget--) {
        if (list.opposite(edge) == headGroup(head)) continue;
        if (peerCounts[list.opposite(edge)] == 0) peerGroups[peerGroupCount++] = list.opposite(edge);
        peerCounts[list.opposite(edge)] += 1;
      }
    }
  }
  peers = <f32>done;
  for (let i = 0; i < peerGroupCount; i++) {
    const size = <f32>listOf(peerGroups[i]).size;
    const count = peerCounts[peerGroups[i]];
    if (size > count) offer(peerGroups[i], (count * sqrt(count)) / (peers * (size + SHARE_DOUBT)));
  }
  credit(spread(frontier(1), PEER_BUDGET), Feature.PeerWalk);
}

/** How many of a group's terms are the head's known tails, or for a head with many, of those that were read. */
export function peerCount(group: i32): f32 {
  return peerCounts[group];
}

function weighShared(row: Floats, unmatched: f32): void {
  const heads = listOf(tailGroup(termOf(row)));
  const read = min(heads.size, LONGEST_SHARED);
  let all: u64 = 0;
  let best: f32 = 0;
  let sum: f32 = 0;
  for (let edge = 0; edge < read; edge++) {
    const term = heads.node(edge);
    let bits = sharedBits[term];
    if (!bits) continue;
    all |= bits;
    best = select(likeness[term], best, likeness[term] > best);
    sum += likeness[term];
    for (; bits; bits &= bits - 1) sharedTallies[<i32>ctz(bits)] += 1;
  }
  const prior = (<f32>heads.size + 0.5) / <f32>(index.role(role).heads + 1);
  let top = f32x4.splat(0);
  let lift: f64 = 1;
  for (; all; all &= all - 1) {
    const bit = <i32>ctz(all);
    const count = sharedTallies[bit];
    const share = count / (sharedSizes[bit] + SHARE_DOUBT);
    sharedTallies[bit] = 0;
    if (share > f32x4.extract_lane(top, 0)) witnesses(row)[Witness.Shared] = sharedGroups[bit];
    top = addTop(top, share);
    lift *= 1 + count / (2 * SHARE_DOUBT * prior);
    row[Feature.SharedCover] += (share * count) / (<f32>read + SHARE_DOUBT);
    row[index.groupRoles[sharedGroups[bit]] == (role ^ 1) ? Feature.SharedInRole : Feature.SharedInOthers] += share;
  }
  v128.store(row.at(Feature.SharedTop), top);
  row[Feature.SharedLift] = Mathf.exp((<f32>Math.log(min(lift, 1e300)) + unmatched) / <f32>(sharedCount + 1));
  row[Feature.LikeBest] = best;
  row[Feature.LikeMean] = sum / <f32>(read + 1);
}

function weighPeers(row: Floats): void {
  const term = termOf(row);
  let top = f32x4.splat(0);
  let cover: f32 = 0;
  let edges = 0;
  for (let group = index.groupStarts[term]; group < index.groupStarts[term + 1] && edges < 256; group++) {
    const list = listOf(group);
    const read = min(list.size, 32);
    for (let edge = 0; edge < read; edge++) {
      const count = peerCounts[list.opposite(edge)];
      if (count == 0) continue;
      const share = count / (<f32>listOf(list.opposite(edge)).size + SHARE_DOUBT - 1);
      if (share > f32x4.extract_lane(top, 0)) witnesses(row)[Witness.Peer] = list.opposite(edge);
      top = addTop(top, share);
      cover += count;
    }
    edges += read;
  }
  v128.store(row.at(Feature.PeerTop), top);
  row[Feature.PeerMean] = f32x4.extract_lane(top, 3) / <f32>(edges + 1);
  row[Feature.PeerCover] = cover / (peers * <f32>(edges + 1));
}

/** The highest or the lowest share, among the term's roles, of their other heads that `also` counts. */
function fit(term: i32, also: Floats, counted: bool, except: i32, highest: bool): f32 {
  let found: f32 = -1;
  for (let group = index.groupStarts[term], end = ownGroupsEnd(term); group < end; group++) {
    const other = index.groupRoles[group];
    if (other == except || listOf(group).size == 0) continue;
    const share = (also[other] - f32(counted)) / <f32>(index.role(other).heads + 1);
    if (found < 0 || share > found == highest) found = share;
  }
  return max<f32>(found, 0);
}

/** Marks, for `isReached`, what a role and its twin lead to from a term in any number of steps. */
export function reach(from: i32, by: i32, budget: i32): void {
  kinStamp++;
  kinQueue[0] = from;
  const twin = index.role(by).twin;
  for (let next = 0, end = 1; next < end && budget > 0; next++) {
    for (let side = 0; side < (twin < 0 ? 1 : 2); side++) {
      const list = listOf(groupOf(kinQueue[next], side ? twin : by));
      for (let edge = 0; edge < list.size && budget > 0; edge++, budget--) {
        const term = list.node(edge);
        if (term == from || kin[term] == kinStamp) continue;
        kin[term] = kinStamp;
        kinQueue[end++] = term;
      }
    }
  }
}


@inline
export function isReached(term: i32): bool {
  return kin[term] == kinStamp;
}

export function weighGraph(validation: bool): void {
  const stats = index.role(role);
  const headFit = fit(head, alsoHeads, headGroup(head) >= 0, role, true);
  let unmatched: f32 = 0;
  for (let i = 0; i < sharedCount; i++) unmatched -= Mathf.log(1 + sharedSizes[i] / (2 * SHARE_DOUBT));
  for (let j = 0; j < listed; j++) {
    const row = shortlist[j];
    const term = termOf(row);
    row[Feature.HeadTails] = <f32>listOf(headGroup(head)).size;
    row[Feature.HeadDegree] = <f32>degrees[head];
    row[Feature.HeadFit] = headFit;
    row[Feature.HeadHeads] = <f32>listOf(tailGroup(head)).size;
    row[Feature.FanOut] = <f32>stats.edges / <f32>max(stats.heads, 1);
    row[Feature.FanIn] = <f32>stats.edges / <f32>max(index.role(role ^ 1).heads, 1);
    row[Feature.Crowded] = <f32>stats.crowded / <f32>max(stats.heads, 1);
    row[Feature.Validation] = f32(validation);
    row[Feature.TailHeads] = <f32>listOf(tailGroup(term)).size;
    row[Feature.TailDegree] = <f32>degrees[term];
    row[Feature.TailTails] = <f32>listOf(headGroup(term)).size;
    row[Feature.TailFit] = fit(term, alsoTails, tailGroup(term) >= 0, role ^ 1, true);
    row[Feature.TailMisfit] = fit(term, alsoTails, tailGroup(term) >= 0, role ^ 1, false);
    row[Feature.LinkedAlong] = f32(isLinkedBy(term, role & 1));
    row[Feature.LinkedAgainst] = f32(isLinkedBy(term, (role & 1) ^ 1));
    weighShared(row, unmatched);
    if (peers > 0) weighPeers(row);
  }
  if (stats.upward < 0) return;
  for (let side = 0; side < 2; side++) {
    reach(head, role ^ side, KIN_BUDGET);
    for (let j = 0; j < listed; j++) shortlist[j][Feature.Follows + side] = f32(isReached(termOf(shortlist[j])));
  }
}
