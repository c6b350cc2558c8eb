// Finds each role's path rules, and measures them (after Lao and Cohen 2010, and Meilicke et al. 2019).
import { Floats, Ints } from "../pointer";
import { selectLargest } from "../select";
import { index, Query, recordAt, reserve, Rule, RULE_BYTES } from "./index";
import { focus, head, headGroup, isLinked, listOf, role } from "./view";
import { followRule, restart, seed, work } from "./walk";

/** The most rules that a role tries. It keeps as many as follow about `WORK` edges for a query. */
export const MAX_RULES: i32 = 384;
const WORK: f32 = 10000;

/** The paths of one and of two steps that are listed from each end of an edge. */
const HALVES: i32 = 1024;
/** The most paths that are counted for one edge, and the most that it may have for those of four steps to count. */
const PATHS: i32 = 4096;
const LONG_PATHS: i32 = 256;
/** An edge with more paths of two steps than this has no need of longer ones. */
const SHORT_PATHS: i32 = 96;
const TABLE_BITS: i32 = 16;
const TABLE: i32 = 1 << TABLE_BITS;

/** One or two steps from an end of an edge. */
@unmanaged
class Half {
  node: i32;
  /** The node between the two steps, or −1. */
  middle: i32;
  /** The steps as in a rule, read from the head to the tail, and the probability that a walk takes them. */
  steps: u32;
  probability: f32;
  /** The next half from the tail that ends at the same node, plus 1. */
  next: i32;
}

/** A sequence of roles that joins the ends of some sampled edges. */
@unmanaged
class Tally {
  steps: u64;
  edges: i32;
  /** The latest of those edges, and the probability that the walk finds its tail. */
  sample: i32;
  probability: f32;
}

let outward = changetype<Half>(0);
let inward = changetype<Half>(0);
/** [nodes]: the first half from the tail that ends at each node, plus 1. */
let meetings = changetype<Ints>(0);
let tallies = changetype<Tally>(0);
let scores = changetype<Floats>(0);
let tallied = 0;
let chosen = changetype<Ints>(0);
let chosenScores = changetype<Floats>(0);
let costs = changetype<Floats>(0);
let ranks = changetype<Ints>(0);
let values = changetype<Floats>(0);
let known = changetype<Ints>(0);
let stamp = 0;

export function reserveRules(): void {
  outward = reserve<Half>(2 * HALVES * offsetof<Half>());
  inward = reserve<Half>(2 * HALVES * offsetof<Half>());
  meetings = reserve<Ints>(4 * index.nodes);
  tallies = reserve<Tally>(TABLE * offsetof<Tally>());
  scores = reserve<Floats>(4 * TABLE);
  chosen = reserve<Ints>(4 * MAX_RULES);
  chosenScores = reserve<Floats>(4 * MAX_RULES);
  costs = reserve<Floats>(4 * MAX_RULES);
  ranks = reserve<Ints>(4 * MAX_RULES);
  values = reserve<Floats>(4 * MAX_RULES);
  known = reserve<Ints>(4 * index.nodes);
}

/** Adds the halves that go one step on from `from`, by groups of at most `widest` edges. Returns the new count. */
function extend(halves: Half, count: i32, limit: i32, from: Half, widest: i32, fromTail: bool): i32 {
  const node = from.node;
  for (let group = index.groupStarts[node]; group < index.groupStarts[node + 1]; group++) {
    const list = listOf(group);
    if (from.steps && list.size > widest) continue;
    const along = index.groupRoles[group] ^ i32(fromTail);
    // Of twins, one will do: each step would double the rules that say the same.
    if (along < index.roleCount && <u32>index.role(along).twin < <u32>along) continue;
    const step: u32 = along + 1;
    for (let edge = 0; edge < min(list.size, widest) && count < limit; edge++) {
      const other = list.node(edge);
      if (other == node || other == head || other == from.next) continue;
      const half = recordAt(halves, count++);
      half.node = other;
      half.middle = from.steps ? node : -1;
      half.steps = fromTail && from.steps ? (step << 16) | from.steps : (from.steps << 16) | step;
      half.probability = from.probability / <f32>(fromTail ? listOf(list.opposite(edge)).size : list.size);
      half.next = node;
    }
  }
  return count;
}

/** Lists the halves from one end, those of one step first, and returns their number. */
function listHalves(halves: Half, end: i32, fromTail: bool): i32 {
  const root = recordAt(halves, 2 * HALVES - 1);
  root.node = root.next = end;
  root.steps = 0;
  root.probability = 1;
  const firsts = extend(halves, 0, HALVES, root, 32, fromTail);
  let count = firsts;
  for (let i = 0; i < firsts; i++) {
    const share = (2 * HALVES - 1 - count) / (firsts - i);
    count = extend(halves, count, min(count + 4 * share, 2 * HALVES - 1), recordAt(halves, i), share, fromTail);
  }
  return count;
}

/** A rule's score is the sum over the edges of √probability, which favours neither rare paths nor those by hubs. */
function count(steps: u64, probability: f32, sample: i32): void {
  steps <<= clz(steps) & 48;
  let slot = <i32>((steps * 0x9e3779b97f4a7c15 + (steps >> 29) * 0xbf58476d1ce4e5b9) >> (64 - TABLE_BITS));
  while (recordAt(tallies, slot).steps && recordAt(tallies, slot).steps != steps) slot = (slot + 1) & (TABLE - 1);
  const tally = recordAt(tallies, slot);
  if (!tally.steps) {
    // Long sequences must leave room for short ones.
    if (tallied >= (<u32>steps ? TABLE / 2 : TABLE - TABLE / 4)) return;
    tallied++;
    tally.steps = steps;
  }
  if (tally.edges == 0 || tally.sample != sample) {
    tally.edges++;
    tally.sample = sample;
    tally.probability = 0;
  }
  scores[slot] += sqrt(tally.probability + probability) - sqrt(tally.probability);
  tally.probability += probability;
}

/** Counts the paths from the head to `tail`, by meeting in the middle. */
function countPaths(tail: i32, sample: i32): void {
  const outs = listHalves(outward, head, false);
  const ins = listHalves(inward, tail, true);
  for (let i = 0; i < ins; i++) {
    const half = recordAt(inward, i);
    half.next = meetings[half.node];
    meetings[half.node] = i + 1;
  }
  let paths = 0;
  for (let pass = 0; pass < 2 && paths <= LONG_PATHS; pass++) {
    const most = pass ? LONG_PATHS : PATHS;
    for (let i = 0; i < outs && paths < most; i++) {
      const first = recordAt(outward, i);
      if (first.middle >= 0 && recordAt(outward, i - 1).middle < 0 && paths > SHORT_PATHS && pass == 0) paths = PATHS;
      if (first.middle == tail) continue;
      if (first.node == tail && first.middle < 0 && pass == 0) count(first.steps, first.probability, sample);
      for (let next = meetings[first.node]; next; next = recordAt(inward, next - 1).next) {
        const second = recordAt(inward, next - 1);
        const long = second.middle >= 0;
        if (long != (pass == 1) || (long && (first.middle < 0 || first.middle == second.middle))) continue;
        count(((<u64>first.steps) << (long ? 32 : 16)) | second.steps, first.probability * second.probability, sample);
        paths++;
      }
    }
  }
  for (let i = 0; i < ins; i++) meetings[recordAt(inward, i).node] = 0;
}

/** Adds one edge to a rule's records. The head's other tails count neither for nor against it. */
function measure(rule: Rule, tail: i32): void {
  const reached = followRule(rule);
  let seen = 0;
  for (let i = 0; i < reached.size; i++) {
    const visit = reached.visit(i);
    if (known[visit.node] == stamp) continue;
    const linked = isLinked(visit.node);
    const record = rule.record(linked);
    seen |= 1 << i32(linked);
    record.reached += 1;
    if (visit.node != tail) continue;
    record.hits += 1;
    record.mass += visit.mass;
  }
  rule.record(false).walks += <f32>(seen & 1);
  rule.record(true).walks += <f32>(seen >> 1);
}

/** Makes the best of the tallied sequences the role's rules, in order of their steps. Returns their number. */
function adoptRules(first: i32, most: i32): i32 {
  selectLargest(chosen, chosenScores, scores, TABLE, most);
  let rules = 0;
  for (; rules < most && chosenScores[rules] > 0; rules++) {
    const slot = chosen[rules];
    let place = rules;
    for (; place > 0 && recordAt(tallies, chosen[place - 1]).steps > recordAt(tallies, slot).steps; place--) {
      chosen[place] = chosen[place - 1];
    }
    chosen[place] = slot;
  }
  memory.fill(changetype<usize>(index.rule(first)), 0, most * RULE_BYTES);
  for (let i = 0; i < rules; i++) index.rule(first + i).steps = recordAt(tallies, chosen[i]).steps;
  return rules;
}

function measureRules(first: i32, rules: i32, samples: Query, count: i32): void {
  memory.fill(costs.at(0), 0, 4 * rules);
  for (let i = 0; i < count; i++) {
    focus(recordAt(samples, i));
    const tails = listOf(headGroup(head));
    stamp++;
    for (let edge = 0; edge < tails.size; edge++) known[tails.node(edge)] = stamp;
    restart();
    seed(head, 1);
    for (let rule = 0; rule < rules; rule++) {
      const before = work;
      measure(index.rule(first + rule), recordAt(samples, i).tail);
      costs[rule] += <f32>(work - before) / <f32>count;
    }
  }
}

/** Of the rules that have had a trial, keeps the scores of those that are worth most for their time, to a budget. */
function keepBest(first: i32, rules: i32): void {
  for (let i = 0; i < rules; i++) {
    const apart = index.rule(first + i).record(false);
    const together = index.rule(first + i).record(true);
    const sure = max((apart.hits + 0.3) / (apart.reached + 10), together.hits / (together.reached + 10));
    chosenScores[i] = (scores[chosen[i]] * sqrt(sqrt(sure))) / sqrt(sqrt(costs[i] + 10));
  }
  memory.fill(scores.at(0), 0, 4 * TABLE);
  selectLargest(ranks, values, chosenScores, rules, rules);
  let spent: f32 = 0;
  for (let i = 0; i < rules && spent < WORK; spent += costs[ranks[i++]] + 4) scores[chosen[ranks[i]]] = 1;
}

/** Writes a role's rules from samples[count]. Places that stay empty have no steps. */
export function findRoleRules(samples: Query, count: i32): void {
  memory.fill(changetype<usize>(tallies), 0, TABLE * offsetof<Tally>());
  memory.fill(scores.at(0), 0, 4 * TABLE);
  tallied = 0;
  for (let i = 0; i < count; i++) {
    const sample = recordAt(samples, i);
    focus(sample);
    if (sample.tail != head) countPaths(sample.tail, i);
  }
  for (let slot = 0; slot < TABLE; slot++) {
    // Long sequences are so many that they would crowd out the short ones, which say more.
    const tally = recordAt(tallies, slot);
    scores[slot] = tally.edges < 2 ? 0 : scores[slot] * <f32>(1 << ((<i32>ctz(tally.steps)) >> 4));
  }
  const first = index.role(role).firstRule;
  const tried = adoptRules(first, index.role(role).rules);
  if (tried == 0) return;
  measureRules(first, tried, samples, min(count, 8 + count / 10));
  keepBest(first, tried);
  measureRules(first, adoptRules(first, index.role(role).rules), samples, count);
}
