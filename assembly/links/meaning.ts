// What the terms' words and vectors say of each candidate.
import { multiply } from "../matrix";
import { Floats, Ints } from "../pointer";
import { quantise } from "../quantise";
import { selectLargest } from "../select";
import { centre, normalise, row, sumLanes } from "../vector";
import { candidate, credit, Feature, listed, shortlist, termOf } from "./candidates";
import { index, Query, recordAt, reserve, WordRelation } from "./index";
import { groupOf, head, headGroup, List, listOf, ownGroupsEnd, role, tailGroup } from "./view";
import { diffuse, follow, frontier, offer, restart, seed, spread } from "./walk";

/** The queries of one task, whose cosines are found together. */
export const TASK_QUERIES: i32 = 8;

const NEIGHBOURS: i32 = 64;
const BUDGET: i32 = 600;
/** The most terms around the head with whose vectors each candidate's is compared. */
const COMPARED: i32 = 2;
/** What 1 is in a quantised vector. */
const UNIT: f32 = 16384;

/** [nodes]: for each of the head's words, a bit for each `WordRelation`. */
let headWords = changetype<Ints>(0);
let rarities = changetype<Floats>(0);
let headVectors = changetype<Ints>(0);
let products = changetype<Ints>(0);
/** [answers]: each term's product with the head. */
let headProducts = changetype<Ints>(0);
let neighbours = changetype<Ints>(0);

export function reserveMeaning(): void {
  headWords = reserve<Ints>(4 * index.nodes);
  rarities = reserve<Floats>(4 * index.nodes);
  if (!index.vectors) return;
  headVectors = reserve<Ints>(4 * TASK_QUERIES * index.words);
  products = reserve<Ints>(4 * TASK_QUERIES * index.answers);
  neighbours = reserve<Ints>(8 * NEIGHBOURS);
}

/** The task's `height` rows of out[count × words] from vectors[count × dimensions], which it spoils. */
export function quantiseVectors(
  task: i32,
  out: Ints,
  vectors: usize,
  mean: usize,
  count: i32,
  dimensions: i32,
  words: i32,
  height: i32,
): void {
  for (let term = task * height; term < min((task + 1) * height, count); term++) {
    const vector = row(vectors, term, dimensions);
    if (normalise(vector, vector, dimensions) == 0) continue;
    centre(vector, mean, dimensions);
    quantise(out.at(term * words), UNIT, vector, dimensions);
  }
}

/** Multiplies the heads of queries[count ≤ TASK_QUERIES] with every term. */
export function compareHeads(queries: Query, count: i32): void {
  const words = index.words;
  for (let i = 0; i < count; i++) {
    memory.copy(headVectors.at(i * words), index.vectors.at(recordAt(queries, i).head * words), 4 * words);
  }
  const answers = index.answers;
  multiply<i32>(products.at(0), answers, headVectors.at(0), words, 1, index.panels.at(0), count, answers, words, false);
}

/** A term's cosine with the head, if it is positive. */
@inline
export function headCosine(term: i32): f32 {
  return <f32>max(headProducts[term], 0) / (UNIT * UNIT);
}

function cosine(a: i32, b: i32): f32 {
  const words = index.words;
  let sums = i32x4.splat(0);
  for (let i = 0; i < words; i += 4) {
    const left = v128.load(index.vectors.at(a * words + i));
    sums = i32x4.add(sums, i32x4.dot_i16x8_s(left, v128.load(index.vectors.at(b * words + i))));
  }
  return sumLanes(f32x4.convert_i32x4_s(sums)) / (UNIT * UNIT);
}

/** The head's nearest terms, their tails, and what lies around them. `slot` is the query's place in its task. */
export function proposeByVectors(slot: i32): void {
  headProducts = products.from(slot * index.answers);
  if (head < index.answers) headProducts[head] = 0;
  // Positive integers are in the same order when their bits are read as floats.
  const best = changetype<Floats>(neighbours.from(NEIGHBOURS));
  selectLargest(neighbours, best, changetype<Floats>(headProducts), index.answers, NEIGHBOURS);
  restart();
  for (let rank = 0; rank < NEIGHBOURS && best[rank] > 0; rank++) {
    const near = headCosine(neighbours[rank]);
    candidate(neighbours[rank])[Feature.CosineRank] = 1 / <f32>(rank + 2);
    seed(neighbours[rank], (near * near) / <f32>(rank + 3));
  }
  credit(follow(0, role, BUDGET), Feature.CosineVote);
  credit(follow(1, role, BUDGET), Feature.CosineVoteOnward);
  credit(diffuse(0, BUDGET), Feature.CosineNear);
  credit(diffuse(1, BUDGET), Feature.CosineNearTwo);
}

export function weighVectors(): void {
  const tails = listOf(headGroup(head));
  restart();
  seed(head, 1);
  const around = diffuse(0, COMPARED);
  for (let j = 0; j < listed; j++) {
    const row = shortlist[j];
    const term = termOf(row);
    const near = headCosine(term);
    row[Feature.Cosine] = near;
    row[Feature.CosineSharp] = near * near * near * near;
    for (let group = index.groupStarts[term], end = ownGroupsEnd(term); group < end; group++) {
      const list = listOf(group);
      const read = min(list.size, 64);
      let best = 0;
      let sum: f32 = 0;
      for (let edge = 0; edge < read; edge++) {
        best = max(best, headProducts[list.node(edge)]);
        sum += headCosine(list.node(edge));
      }
      const feature = group == tailGroup(term) ? Feature.CosineBest : Feature.CosineAround;
      row[feature] = max(row[feature], <f32>best / (UNIT * UNIT));
      if (group == tailGroup(term)) row[Feature.CosineMean] = sum / (<f32>read + 0.5);
    }
    for (let i = 0; i < min(tails.size, COMPARED); i++) {
      row[Feature.CosinePeers] = max(row[Feature.CosinePeers], cosine(term, tails.node(i)));
    }
    for (let i = 0; i < around.size; i++) {
      if (around.visit(i).node == term) continue;
      row[Feature.CosineHeadAround] = max(row[Feature.CosineHeadAround], cosine(term, around.visit(i).node));
    }
  }
}


@inline
export function wordsOf(term: i32, relation: WordRelation): List {
  return listOf(groupOf(term, index.wordRole(relation)));
}

/** Gives each word its weight: the logarithm of how few terms have it. */
export function weighRarity(): void {
  for (let word = index.terms; word < index.nodes; word++) {
    let uses = 1;
    for (let group = index.groupStarts[word]; group < index.groupStarts[word + 1]; group++) uses += listOf(group).size;
    rarities[word] = Mathf.log2(2 + <f32>index.terms / <f32>uses);
  }
}

/** The terms that have, in the way of `to`, the words that the head has in the way of `from`. */
function offerWords(from: WordRelation, to: WordRelation): void {
  const words = wordsOf(head, from);
  for (let i = 0; i < words.size; i++) {
    const group = groupOf(words.node(i), index.wordRole(to) + 1);
    if (group >= 0) offer(group, rarities[words.node(i)] / sqrt(<f32>listOf(group).size));
  }
}

export function proposeByWords(): void {
  offerWords(WordRelation.Name, WordRelation.Name);
  credit(spread(frontier(1), BUDGET), Feature.NameInName);
  offerWords(WordRelation.Text, WordRelation.Name);
  credit(spread(frontier(1), BUDGET), Feature.NameInText);
  offerWords(WordRelation.Name, WordRelation.Text);
  credit(spread(frontier(1), BUDGET), Feature.TextOnName);
  offerWords(WordRelation.Name, WordRelation.Name);
  offerWords(WordRelation.Text, WordRelation.Text);
  const alike = spread(frontier(1), BUDGET);
  for (let i = 0; i < alike.size; i++) alike.visit(i).mass *= alike.visit(i).mass / 100;
  credit(follow(1, role, BUDGET), Feature.WordVote);
}

/** The share, by rarity, of a term's words that the head has in any of the ways in `mask`. */
function covered(words: List, mask: i32): f32 {
  let all: f32 = 0.001;
  let some: f32 = 0;
  for (let i = 0; i < words.size; i++) {
    const rarity = rarities[words.node(i)];
    all += rarity;
    some += rarity * f32((headWords[words.node(i)] & mask) != 0);
  }
  return some / all;
}

function markHeadWords(present: bool): void {
  for (let relation = 0; relation < WordRelation.Count; relation++) {
    const words = wordsOf(head, relation);
    for (let i = 0; i < words.size; i++) {
      headWords[words.node(i)] = present ? headWords[words.node(i)] | (1 << relation) : 0;
    }
  }
}

export function weighWords(): void {
  markHeadWords(true);
  const headName = wordsOf(head, WordRelation.Name);
  for (let j = 0; j < listed; j++) {
    const row = shortlist[j];
    const name = wordsOf(termOf(row), WordRelation.Name);
    const text = wordsOf(termOf(row), WordRelation.Text);
    const whole = covered(name, -1);
    row[Feature.WholeName] = whole * whole * whole;
    row[Feature.NameOpens] = covered(name, (1 << WordRelation.Opening) | (1 << WordRelation.LastOfName));
    row[Feature.TextInText] = covered(text, -1);
    let found = 0;
    for (let i = 0; i < headName.size; i++) found += i32(name.has(headName.node(i)) || text.has(headName.node(i)));
    row[Feature.HeadNameCovered] = <f32>found / <f32>max(headName.size, 1);
  }
  markHeadWords(false);
}
