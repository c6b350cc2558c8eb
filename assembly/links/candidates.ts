// A query's candidates, each with a row of evidence. Every feature is at least 0, and 0 means no evidence.
import { Floats, Ints, Pointer } from "../pointer";
import { selectLargest } from "../select";
import { dot } from "../vector";
import { index, reserve } from "./index";
import { head, headGroup, listOf } from "./view";
import { Frontier } from "./walk";

/** The candidates that the ranker sees. */
export const SHORTLIST: i32 = 256;
const MAX_CANDIDATES: i32 = 8192;

/** The columns of a row. A name that ends in "Top" takes four: the three highest values, and the sum of all. */
export enum Feature {
  // The same for all of a query's candidates.
  HeadTails,
  HeadDegree,
  HeadFit,
  HeadHeads,
  FanOut,
  FanIn,
  Crowded,
  Validation,
  // Counts.
  TailHeads,
  TailDegree,
  TailTails,
  TailFit,
  TailMisfit,
  LinkedAlong,
  LinkedAgainst,
  Follows,
  Precedes,
  Loop,
  // Walks along any relation.
  NearVote,
  NearTwo,
  NearThree,
  NearFar,
  // Path rules.
  ConfidenceTop,
  MassTop = ConfidenceTop + 4,
  ByLength = MassTop + 4,
  // The terms that share an edge with the head.
  SharedTop = ByLength + 4,
  SharedLift = SharedTop + 4,
  SharedCover,
  SharedInRole,
  SharedInOthers,
  LikeVote,
  LikeBest,
  LikeMean,
  // The terms that share an edge with the head's known tails.
  PeerTop,
  PeerMean = PeerTop + 4,
  PeerCover,
  PeerWalk,
  // Words.
  NameInName,
  NameInText,
  TextOnName,
  TextInText,
  WholeName,
  HeadNameCovered,
  NameOpens,
  WordVote,
  // Vectors.
  Cosine,
  CosineRank,
  CosineVote,
  CosineVoteOnward,
  CosineNear,
  CosineBest,
  CosineMean,
  CosineAround,
  CosinePeers,
  CosineHeadAround,
  CosineNearTwo,
  CosineSharp,
  Count,
}

/** After the features come what the reasons need. */
export enum Witness {
  Term = Feature.Count,
  Rule,
  RuleScore,
  /** The groups behind `SharedTop` and `PeerTop`. */
  Shared,
  Peer,
  /** 1 where the graph states this edge's twin. */
  Half,
}

export const ROW: i32 = 80;

/** [nodes]: each node's row, or null. Nodes that cannot be answers share a row that nothing reads. */
let rowsByNode = changetype<Pointer<Floats>>(0);
let rows = changetype<Floats>(0);
let discarded = changetype<Floats>(0);
let count = 0;
let rough = changetype<Floats>(0);
let order = changetype<Ints>(0);

/** The best candidates by a rough score, best first, with room for one more. */
export let shortlist = changetype<Pointer<Floats>>(0);
export let roughScores = changetype<Floats>(0);
export let listed = 0;
/** [features]: the highest value of each. */
export let peaks = changetype<Floats>(0);

export function reserveCandidates(): void {
  rowsByNode = reserve<Pointer<Floats>>(4 * index.nodes);
  rows = reserve<Floats>(4 * ROW * (MAX_CANDIDATES + 1));
  discarded = reserve<Floats>(4 * ROW);
  rough = reserve<Floats>(4 * MAX_CANDIDATES);
  order = reserve<Ints>(4 * SHORTLIST);
  shortlist = reserve<Pointer<Floats>>(4 * SHORTLIST + 4);
  roughScores = reserve<Floats>(4 * SHORTLIST + 4);
  peaks = reserve<Floats>(4 * ROW);
}


@inline
export function witnesses(row: Floats): Ints {
  return changetype<Ints>(row);
}


@inline
export function termOf(row: Floats): i32 {
  return witnesses(row)[Witness.Term];
}

function addRow(term: i32): Floats {
  const row = rows.from(ROW * count++);
  for (let i = 0; i < ROW; i += 16) {
    v128.store(row.at(i), f32x4.splat(0));
    v128.store(row.at(i), f32x4.splat(0), 16);
    v128.store(row.at(i), f32x4.splat(0), 32);
    v128.store(row.at(i), f32x4.splat(0), 48);
  }
  witnesses(row)[Witness.Term] = term;
  rowsByNode[term] = row;
  return row;
}

/** The term's row, which makes it a candidate. */
@inline
export function candidate(term: i32): Floats {
  const row = rowsByNode[term];
  if (row) return row;
  return count < MAX_CANDIDATES && term < index.answers ? addRow(term) : discarded;
}

/** Adds the mass of each node of a frontier to one feature. */
export function credit(reached: Frontier, feature: Feature): void {
  for (let i = 0; i < reached.size; i++) candidate(reached.visit(i).node)[feature] += reached.visit(i).mass;
}

/** Takes a value into a "Top" feature. */
@inline
export function addTop(top: v128, value: f32): v128 {
  const values = f32x4.splat(value);
  const above = v128.shuffle<f32>(top, values, 4, 0, 1, 2);
  return v128.shuffle<f32>(f32x4.pmax(top, f32x4.pmin(above, values)), f32x4.add(top, values), 0, 1, 2, 7);
}

/** Starts a query: the tails that its head has already are no candidates. */
export function openCandidates(): void {
  const tails = listOf(headGroup(head));
  for (let edge = 0; edge < tails.size; edge++) rowsByNode[tails.node(edge)] = discarded;
}

export function closeCandidates(): void {
  const tails = listOf(headGroup(head));
  for (let edge = 0; edge < tails.size; edge++) rowsByNode[tails.node(edge)] = changetype<Floats>(0);
  for (; count > 0; count--) rowsByNode[termOf(rows.from(ROW * (count - 1)))] = changetype<Floats>(0);
}

/** Where evidence finds few candidates, as in a small graph, any terms make up the number. */
export function fillCandidates(): void {
  if (index.answers <= SHORTLIST) for (let term = 0; term < index.answers; term++) candidate(term);
}

/** What each feature counts for in the rough score, as a share of its peak. */
function roughWeight(feature: i32): f32 {
  if (feature == Feature.ConfidenceTop || feature == Feature.MassTop + 3 || feature == Feature.LikeVote) return 1;
  if (feature == Feature.PeerWalk || feature == Feature.CosineVote || feature == Feature.CosineRank) return 1;
  if (feature == Feature.NameInName || feature == Feature.NameInText || feature == Feature.Loop) return 1;
  if (feature == Feature.TailHeads || feature == Feature.WordVote || feature == Feature.NearVote) return 0.5;
  if (feature >= Feature.ConfidenceTop && feature < Feature.SharedTop) return 0;
  return 0.2;
}

export function findPeaks(): void {
  for (let i = 0; i < index.features; i += 4) {
    let peak = f32x4.splat(1e-9);
    for (let j = 0; j < listed; j++) peak = f32x4.pmax(peak, v128.load(shortlist[j].at(i)));
    v128.store(peaks.at(i), peak);
  }
}

/** Keeps the best candidates by a weighted sum of their features so far. */
export function cutToShortlist(most: i32): void {
  const features = index.features;
  for (let i = 0; i < features; i++) peaks[i] = 1e-9;
  for (let j = 0; j < count; j++) {
    const row = rows.from(ROW * j);
    for (let i = 8; i < features; i += 4) {
      v128.store(peaks.at(i), f32x4.pmax(v128.load(peaks.at(i)), v128.load(row.at(i))));
    }
  }
  for (let i = 0; i < features; i++) peaks[i] = roughWeight(i) / peaks[i];
  for (let j = 0; j < count; j++) rough[j] = 1e-6 + dot(rows.at(ROW * j + 8), peaks.at(8), features - 8);
  listed = min(count, most);
  if (listed > 0) selectLargest(order, roughScores, rough, count, listed);
  for (let j = 0; j < listed; j++) shortlist[j] = rows.from(ROW * order[j]);
}

/** The term's place in the shortlist, or −1. */
export function placeOf(term: i32): i32 {
  for (let j = 0; j < listed; j++) if (termOf(shortlist[j]) == term) return j;
  return -1;
}

/** Puts a term on the shortlist whatever its evidence, unless the head has it already. */
export function insist(term: i32): void {
  if (placeOf(term) >= 0 || rowsByNode[term] == discarded) return;
  shortlist[listed++] = rowsByNode[term] ? rowsByNode[term] : addRow(term);
}
