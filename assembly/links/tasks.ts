// The suggester's tasks. Each takes some queries through the evidence and, once there is one, through the ranker.
import { Floats, Ints } from "../pointer";
import { randomUnit } from "../random";
import { selectLargest } from "../select";
import { thread } from "../task";
import { copy } from "../vector";
import {
  closeCandidates,
  cutToShortlist,
  Feature,
  fillCandidates,
  findPeaks,
  insist,
  listed,
  openCandidates,
  peaks,
  placeOf,
  reserveCandidates,
  roughScores,
  SHORTLIST,
  shortlist,
  termOf,
  Witness,
} from "./candidates";
import {
  isReached,
  proposeByLikeTerms,
  proposeByPeers,
  proposeByRules,
  proposeCommon,
  proposeNear,
  reach,
  reserveEvidence,
  weighGraph,
} from "./evidence";
import { Hide, Index, index, openScratch, Query, recordAt, reserve, scratchEnd } from "./index";
import {
  compareHeads,
  proposeByVectors,
  proposeByWords,
  reserveMeaning,
  TASK_QUERIES,
  weighRarity,
  weighVectors,
  weighWords,
} from "./meaning";
import {
  Example,
  exampleBytes,
  findGradient,
  forward,
  logits,
  Network,
  reserveNetwork,
  setInput,
  sigmoid,
  softmaxWithNone,
  TASK_ROWS,
  Training,
} from "./ranker";
import { explain, explainHalf, Reason, REASONS, reserveReasons } from "./reasons";
import { findRoleRules, reserveRules } from "./rules";
import { focus, head, openView, reserveView, role } from "./view";
import { reserveWalk } from "./walk";

/** The candidates in one of the ranker's examples. */
export const EXAMPLE_ROWS: i32 = 32;
/** The calibrator sees a row's first features, and then four made of the ranker's result. */
export const CALIBRATOR_FEATURES: i32 = 16;
/** A search asks only the queries with this `prospect` or more. */
export const LEAST_PROSPECT: f32 = 0.02;
const ROUGH_SHORTLIST: i32 = 24;
const CERTAIN: f32 = 30;
const SURE: f32 = 0.9;


@unmanaged
export class Answer {
  /** −1 where the query has no more answers. */
  tail: i32;
  /** The logarithm of its share in the ranker's softmax. */
  score: f32;
  /** That share: the probability of this tail if the query has one missing answer. */
  share: f32;
  /** The probability that this is a missing edge, from the calibrator. */
  probability: f32;
  /** The share of terms like the head that have a tail in this role, or where it has one, another. */
  prospect: f32;
}


@unmanaged
export class Batch {
  queries: Query;
  count: i32;
  /** Whether the answers that are sought are like the validation edges, and not like hidden ones. */
  validation: bool;
  /** Whether each query's first answer is its own tail, however low that ranks. */
  judge: bool;
  /** Whether to leave out what a hierarchy implies or forbids. */
  consistent: bool;
  /** Whether to rank only a few candidates, for a first look at many queries. */
  rough: bool;
  ranker: Network;
  top: i32;
  /** [count × top]. The rest may be null. */
  answers: Answer;
  calibrator: Network;
  /** [count × top], for the calibrator to learn from. */
  examples: usize;
  /** [count × top × REASONS]. */
  reasons: Reason;
}

let order = changetype<Ints>(0);
let scores = changetype<Floats>(0);
export let shares = changetype<Floats>(0);
let spareExample = changetype<Example>(0);
let opened = false;

function reserveAll(graph: Index, at: usize): void {
  openScratch(graph, at);
  reserveView();
  reserveWalk();
  reserveRules();
  reserveCandidates();
  reserveEvidence();
  reserveMeaning();
  reserveNetwork();
  reserveReasons();
  order = reserve<Ints>(4 * SHORTLIST + 4);
  scores = reserve<Floats>(4 * SHORTLIST + 4);
  shares = reserve<Floats>(4 * SHORTLIST + 8);
  spareExample = reserve<Example>(exampleBytes(1, CALIBRATOR_FEATURES));
}

export function scratchBytes(graph: Index): usize {
  reserveAll(graph, 0);
  return scratchEnd;
}

/** An engine serves one index, so each thread sets itself up once. */
function open(graph: Index): void {
  if (opened) return;
  opened = true;
  reserveAll(graph, graph.scratch + <usize>thread * graph.scratchBytes);
  openView();
  weighRarity();
}

/** Readies this thread for a task that takes the first of queries[left]. Returns how many it takes. */
export function openQueries(graph: Index, queries: Query, left: i32): i32 {
  open(graph);
  const size = min(TASK_QUERIES, left);
  if (index.vectors) compareHeads(queries, size);
  return size;
}

/** The task is a role, whose sampled edges are samples[starts[task] … starts[task + 1]). */
export function findRules(task: i32, graph: Index, samples: Query, starts: Ints): void {
  open(graph);
  if (starts[task + 1] > starts[task]) findRoleRules(recordAt(samples, starts[task]), starts[task + 1] - starts[task]);
}

export function learn(task: i32, graph: Index, training: Training): void {
  open(graph);
  findGradient(task, training);
}

/** The task's share of out[count]: `missingRatio` for each of the examples in order[count]. */
export function rate(
  task: i32,
  graph: Index,
  out: Floats,
  calibrator: Network,
  examples: usize,
  order: Ints,
  count: i32,
): void {
  open(graph);
  for (let i = task * TASK_ROWS; i < min((task + 1) * TASK_ROWS, count); i++) {
    out[i] = missingRatio(
      calibrator,
      changetype<Example>(examples + <usize>order[i] * exampleBytes(1, CALIBRATOR_FEATURES)),
    );
  }
}

function prospectOf(row: Floats): f32 {
  return row[Feature.HeadTails] > 0 ? row[Feature.Crowded] : row[Feature.HeadFit];
}

/** The missing edges that are like this one, for each such candidate. Its query was drawn as often as its prospect. */
function missingRatio(calibrator: Network, example: Example): f32 {
  const features = example.row(0, CALIBRATOR_FEATURES);
  setInput(calibrator, 0, features, example.peaks, 0);
  forward(calibrator, 1);
  return Mathf.exp(min<f32>(logits[0] + features[CALIBRATOR_FEATURES], 8)) * (prospectOf(features) + 0.001);
}

/** An estimated ratio can pass 1. From SURE up, it is bent so that it only comes near. */
function toProbability(ratio: f32): f32 {
  return ratio < SURE ? ratio : 1 - ((1 - SURE) * (1 - SURE)) / (ratio + 1 - 2 * SURE);
}

/** Fills the shortlist for the query that is `slot`th in its task. */
export function gather(query: Query, slot: i32, validation: bool, judge: bool, most: i32 = SHORTLIST): void {
  const withWords = index.nodes > index.terms;
  focus(query);
  openCandidates();
  proposeCommon();
  proposeByRules();
  if (withWords) proposeByWords();
  if (index.vectors) proposeByVectors(slot);
  proposeByLikeTerms();
  proposeByPeers();
  proposeNear();
  fillCandidates();
  cutToShortlist(most);
  if (judge) insist(query.tail);
  weighGraph(validation);
  if (withWords) weighWords();
  if (index.vectors) weighVectors();
  findPeaks();
  closeCandidates();
}

/**
 * The true tail, if it is on the shortlist, and a sample of the rest. The likelier a candidate looks, the likelier it
 * is drawn, and its logit is raised to stand for those that were not.
 */
function writeExample(example: Example, tail: i32, draw: f32): void {
  const features = index.features;
  const target = placeOf(tail);
  example.bias = index.role(role).bias;
  example.found = i32(target >= 0);
  example.rows = example.found;
  copy(example.peaks.at(0), peaks.at(0), features);
  if (target >= 0) copy(example.row(0, features).at(0), shortlist[target].at(0), features);
  let left: f32 = 0;
  for (let j = listed - 1; j >= 0; j--) shares[j] = left += j == target ? 0 : roughScores[j] * sqrt(roughScores[j]);
  let places = <f32>(EXAMPLE_ROWS - 1);
  for (let j = 0; j < listed && example.rows < EXAMPLE_ROWS; j++) {
    if (j == target) continue;
    const chance = min<f32>(1, (places * roughScores[j] * sqrt(roughScores[j])) / shares[j]);
    places -= chance;
    draw += chance;
    if (draw < 1) continue;
    draw -= 1;
    const row = example.row(example.rows++, features);
    copy(row.at(0), shortlist[j].at(0), features);
    row[features] = -Mathf.log(chance);
  }
}

/** The task's share of examples[count], from queries[count]. */
export function collect(
  task: i32,
  graph: Index,
  examples: usize,
  queries: Query,
  count: i32,
  validation: bool,
  seed: u32,
): void {
  const first = task * TASK_QUERIES;
  const size = openQueries(graph, recordAt(queries, first), count - first);
  for (let slot = 0; slot < size; slot++) {
    const query = recordAt(queries, first + slot);
    const repeated = slot > 0 && query.head == head && query.role == role && query.hide == Hide.Nothing;
    if (!repeated) gather(query, slot, validation, false);
    const example = examples + <usize>(first + slot) * exampleBytes(EXAMPLE_ROWS, index.features);
    writeExample(changetype<Example>(example), query.tail, randomUnit(seed, first + slot));
  }
}

/** Whether the edge to `tail` follows from the hierarchy, or would close a cycle in it. */
function isRelative(tail: i32, upward: i32): bool {
  reach(head, upward, i32.MAX_VALUE);
  if (tail == head || isReached(tail)) return true;
  reach(tail, upward, i32.MAX_VALUE);
  return isReached(head);
}

function describe(example: Example, row: Floats, answer: Answer, logit: f32): void {
  const features = example.row(0, CALIBRATOR_FEATURES);
  example.rows = 1;
  for (let i = 0; i < CALIBRATOR_FEATURES; i++) example.peaks[i] = 1;
  copy(features.at(0), row.at(0), 12);
  features[12] = answer.share;
  features[13] = 1 - answer.share;
  features[14] = Mathf.exp(min<f32>(logit, 30) / 4);
  features[15] = row[Feature.ConfidenceTop];
  features[CALIBRATOR_FEATURES] = answer.score;
}

function writeAnswer(batch: Batch, at: i32, tail: i32, place: i32, logit: f32, total: f32): void {
  const answer = recordAt(batch.answers, at);
  const row = shortlist[place];
  answer.tail = termOf(row);
  answer.score = logit - total;
  answer.share = shares[place];
  if (row[Witness.Half]) {
    answer.share = answer.probability = <f32>index.role(role).mirrored / <f32>(index.role(role).edges + 1);
    if (batch.reasons) explainHalf(recordAt(batch.reasons, at * REASONS), answer.tail);
    return;
  }
  const stored = changetype<Example>(batch.examples + <usize>at * exampleBytes(1, CALIBRATOR_FEATURES));
  const example = batch.examples ? stored : spareExample;
  example.found = i32(answer.tail == tail);
  describe(example, row, answer, logit);
  answer.prospect = prospectOf(row);
  if (batch.calibrator) answer.probability = toProbability(missingRatio(batch.calibrator, example));
  // Several answers may be missing and divide the share, but one that the ranker all but rules out is not among them.
  answer.probability = min(answer.probability, 3 * sqrt(answer.share));
  // The calibrator has seen no query that a search would not ask.
  if (answer.prospect < LEAST_PROSPECT) answer.probability = min(answer.probability, answer.share * LEAST_PROSPECT);
  if (batch.reasons) explain(recordAt(batch.reasons, at * REASONS), batch.ranker, row, logit);
}

/** The best answers to the task's share of a batch, best first. */
export function answer(task: i32, graph: Index, batch: Batch): void {
  const first = task * TASK_QUERIES;
  const size = openQueries(graph, recordAt(batch.queries, first), batch.count - first);
  for (let slot = 0; slot < size; slot++) {
    const query = recordAt(batch.queries, first + slot);
    gather(query, slot, batch.validation, batch.judge, batch.rough ? ROUGH_SHORTLIST : SHORTLIST);
    for (let j = 0; j < listed; j++) setInput(batch.ranker, j, shortlist[j], peaks, index.role(role).bias);
    forward(batch.ranker, listed);
    // The other half of a stated edge comes first, and takes nothing from the rest.
    for (let j = 0; j < listed; j++) if (shortlist[j][Witness.Half]) logits[j] = -CERTAIN;
    const total = softmaxWithNone(shares, logits, listed);
    for (let j = 0; j < listed; j++) if (shortlist[j][Witness.Half]) logits[j] = total + CERTAIN;
    let at = (first + slot) * batch.top;
    const end = at + batch.top;
    for (let i = at; i < end; i++) recordAt(batch.answers, i).tail = -1;
    if (listed == 0) continue;
    const upward = batch.consistent ? index.role(role).upward : -1;
    const ranked = min(listed, upward < 0 ? batch.top : listed);
    selectLargest(order, scores, logits, listed, ranked);
    const own = batch.judge ? placeOf(query.tail) : -1;
    if (own >= 0) writeAnswer(batch, at, query.tail, own, logits[own], total);
    at += i32(batch.judge);
    for (let rank = 0; rank < ranked && at < end; rank++) {
      const row = shortlist[order[rank]];
      if (order[rank] == own || (upward >= 0 && !row[Witness.Half] && isRelative(termOf(row), upward))) continue;
      writeAnswer(batch, at++, query.tail, order[rank], scores[rank], total);
    }
  }
}
