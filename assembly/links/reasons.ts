// Why a candidate scores as it does: the kinds of evidence whose removal lowers its logit most, each with an instance.
import { Floats } from "../pointer";
import { copy } from "../vector";
import { Feature, peaks, ROW, termOf, Witness, witnesses } from "./candidates";
import { likeness, peerCount } from "./evidence";
import { index, recordAt, reserve, Rule } from "./index";
import { headCosine } from "./meaning";
import { forward, logits, Network, setInput } from "./ranker";
import { head, headGroup, isLinked, listOf, role, tailGroup } from "./view";
import { diffuse, find, followRule, frontier, restart, seed, Visit } from "./walk";

/** The reasons that an answer may have. */
export const REASONS: i32 = 2;

export enum Kind {
  None,
  /** A path, with its rule's record if `total` is above 0. */
  Path,
  /** `hits` of the `total` other heads of the role that have the head's edge (role0, node0) have this tail, as node1 does. */
  Shared,
  /** node0 has many edges in common with the head, and has this tail. */
  Like,
  /** `hits` of the `total` other terms that have the tail's edge (role0, node0) are tails of the head. */
  Peer,
  /** The two have words in common. */
  Words,
  /** node0 is near the head by its vector, and is the tail or has it. */
  Vector,
  /** `hits` of the role's `total` heads have this tail. */
  Common,
}

/** A path goes by role0 to node0, by role1 to node1, and so on. */
@unmanaged
export class Reason {
  kind: Kind;
  hits: i32;
  total: i32;
  steps: i32;
  role0: i32;
  node0: i32;
  role1: i32;
  node1: i32;
  role2: i32;
  node2: i32;
  role3: i32;
  node3: i32;

  setStep(step: i32, role: i32, node: i32): void {
    store<i32>(changetype<usize>(this) + 8 * step, role, offsetof<Reason>("role0"));
    store<i32>(changetype<usize>(this) + 8 * step, node, offsetof<Reason>("node0"));
  }
}

/** The sources of evidence. Each has the features from its own value in `firstFeature` to the next one's. */
enum Source {
  Counts,
  Near,
  Rules,
  Shared,
  Like,
  Peers,
  Words,
  Vectors,
  Count,
}

function firstFeature(source: Source): i32 {
  if (source == Source.Counts) return Feature.TailHeads;
  if (source == Source.Near) return Feature.NearVote;
  if (source == Source.Rules) return Feature.ConfidenceTop;
  if (source == Source.Shared) return Feature.SharedTop;
  if (source == Source.Like) return Feature.LikeVote;
  if (source == Source.Peers) return Feature.PeerTop;
  if (source == Source.Words) return Feature.NameInName;
  return source == Source.Vectors ? Feature.Cosine : Feature.Count;
}

let without = changetype<Floats>(0);

export function reserveReasons(): void {
  without = reserve<Floats>(4 * ROW);
}

/** Writes the path by which the latest walk came to `visit`, in `steps` steps. */
function tracePath(reason: Reason, visit: Visit, steps: i32): Kind {
  reason.steps = steps;
  for (; steps > 0; steps--) {
    reason.setStep(steps - 1, index.groupRoles[visit.group], visit.node);
    visit = frontier(steps - 1).visit(visit.from);
  }
  return Kind.Path;
}

function byRule(reason: Reason, rule: Rule, tail: i32): Kind {
  reason.hits = <i32>rule.record(isLinked(tail)).hits;
  reason.total = <i32>rule.record(isLinked(tail)).reached;
  restart();
  seed(head, 1);
  return tracePath(reason, find(followRule(rule), tail), rule.length);
}

function byNearness(reason: Reason, tail: i32): Kind {
  restart();
  seed(head, 1);
  for (let steps = 1; steps <= 3; steps++) {
    const visit = find(diffuse(steps - 1, 400), tail);
    if (visit) return tracePath(reason, visit, steps);
  }
  return Kind.None;
}

/** Of the other terms that have this tail, the most like the head, by its edges or its vector; or −1. */
function likestHead(tail: i32, byVector: bool): i32 {
  const heads = listOf(tailGroup(tail));
  let best: f32 = byVector ? headCosine(tail) : 0;
  let found = best > 0 ? tail : -1;
  for (let edge = 0; edge < heads.size; edge++) {
    const like = byVector ? headCosine(heads.node(edge)) : likeness[heads.node(edge)];
    if (like <= best) continue;
    best = like;
    found = heads.node(edge);
  }
  return found;
}

function bySharedEdge(reason: Reason, group: i32, tail: i32): Kind {
  const terms = listOf(group);
  reason.setStep(0, index.groupRoles[group] ^ 1, index.groupNodes[group]);
  for (let edge = 0; edge < terms.size; edge++) {
    const tails = listOf(headGroup(terms.node(edge)));
    if (tails.size == 0 || terms.node(edge) == head) continue;
    reason.total++;
    if (tails.has(tail) && reason.hits++ == 0) reason.node1 = terms.node(edge);
  }
  return Kind.Shared;
}

/** Fills in an instance of a source's evidence, if there is one. */
function instance(reason: Reason, source: Source, row: Floats): Kind {
  const tail = termOf(row);
  if (source == Source.Rules && row[Witness.RuleScore] > 0) {
    return byRule(reason, index.rule(witnesses(row)[Witness.Rule]), tail);
  }
  if (source == Source.Near) return byNearness(reason, tail);
  // An edge in common says nothing if the tail is as common without it.
  if (source == Source.Shared && row[Feature.SharedTop] > row[Feature.TailHeads] / <f32>(index.role(role).heads + 1)) {
    return bySharedEdge(reason, witnesses(row)[Witness.Shared], tail);
  }
  if (source == Source.Peers && row[Feature.PeerTop] > 0) {
    const group = witnesses(row)[Witness.Peer];
    reason.setStep(0, index.groupRoles[group] ^ 1, index.groupNodes[group]);
    reason.hits = <i32>peerCount(group);
    reason.total = listOf(group).size - 1;
    return Kind.Peer;
  }
  if (source == Source.Words) return row[Feature.WholeName] + row[Feature.HeadNameCovered] > 0 ? Kind.Words : Kind.None;
  if (source == Source.Like || source == Source.Vectors) {
    reason.node0 = likestHead(tail, source == Source.Vectors);
    if (reason.node0 >= 0) return source == Source.Like ? Kind.Like : Kind.Vector;
  }
  if (source != Source.Counts || row[Feature.TailHeads] == 0) return Kind.None;
  reason.hits = <i32>row[Feature.TailHeads];
  reason.total = index.role(role).heads;
  return Kind.Common;
}

/** The reason for an edge whose twin the graph states. */
export function explainHalf(reason: Reason, tail: i32): void {
  const twin = index.role(role).twin;
  reason.kind = Kind.Path;
  reason.steps = 1;
  reason.setStep(0, twin, tail);
  reason.hits = index.role(role).mirrored;
  reason.total = index.role(twin).edges;
}

/** Writes reasons[REASONS] for one candidate. A second must count for a third as much as the first. */
export function explain(reasons: Reason, ranker: Network, row: Floats, logit: f32): void {
  let sources = 0;
  for (; sources < Source.Count && firstFeature(sources) < ranker.features; sources++) {
    copy(without.at(0), row.at(0), ranker.features);
    // Only the tail's count can be told as a reason; the other counts say what sort of term it is.
    const end = sources == Source.Counts ? Feature.TailDegree : firstFeature(sources + 1);
    for (let feature = firstFeature(sources); feature < end; feature++) without[feature] = 0;
    setInput(ranker, sources, without, peaks, index.role(role).bias);
  }
  forward(ranker, sources);
  let least: f32 = -Infinity;
  for (let tried = 0, given = 0; tried < sources && given < REASONS; tried++) {
    let source = 0;
    for (let other = 1; other < sources; other++) if (logits[other] < logits[source]) source = other;
    const gain = logit - logits[source];
    if (gain <= least) return;
    logits[source] = Infinity;
    const reason = recordAt(reasons, given);
    reason.kind = instance(reason, source, row);
    if (reason.kind == Kind.None) continue;
    given++;
    least = max<f32>(0, gain / 3);
  }
}
