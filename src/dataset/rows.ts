// One list of pairs as indices, with what became of each of its rows.

import type { Run } from "../engine/run.js";
import { filesOf, withFields } from "../pairs/origin.js";
import { checkPair, type Pair, relationName } from "../pairs/pair.js";
import { labelledPairs } from "../pairs/select.js";
import { indicesWhere, range, tally } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { count } from "../util/text.js";
import { Locator, MentionIndex } from "./mentions.js";
import { Dictionary, firstRepeats, selectRows, type Triples } from "./triples.js";

/** What became of a file's rows. */
export interface PairCounts {
  read: number;
  used: number;
  /** Rows with no relation. */
  unlabelled: number;
  /** Rows of relations that were left out. */
  excluded: number;
  /** Rows that repeat an earlier triple, and count with it. */
  repeats: number;
  /** Rows that lack the vectors they need. */
  unusable: number;
  /** Where sentences are read: the used rows whose terms were found in theirs. */
  mentions?: number;
  /** The unlabelled rows that were learnt from, by guesses at their relations. */
  guessed?: number;
}

/** Triples that know their pairs. `selectRows` keeps every column, so a row's own evidence is one more of them. */
export interface Rows extends Triples {
  /** Each row's index in `RowSet.pairs`, whose pair has its line and its other fields. */
  positions: Int32Array;
}

export interface RowSet {
  pairs: readonly Pair[];
  /** Those that count. */
  rows: Rows;
  /** For each of `pairs`, the index of the first that is the same row. */
  firsts: Int32Array;
  counts: PairCounts;
}

/** How pairs become indices. Several lists may share the dictionaries. */
export interface Indexing {
  terms: Dictionary;
  relations: Dictionary;
  term?(name: string): string;
  /** A relation that becomes undefined is left out. */
  relation(name: string): string | undefined;
  mergeRepeats: boolean;
  keepUnlabelled?: boolean;
  /** With this, a row with a sentence is a mention. */
  mentions?: MentionIndex;
}

export function checkPairs(pairs: readonly Pair[]): void {
  if (!Array.isArray(pairs)) throw new RelvecError("Expected an array of pairs, such as readPairs gives.");
}

/** A caller's pairs in an array that the caller cannot change. */
export function dataPairs<P extends Pair>(given: readonly P[], _run?: Run): readonly P[] {
  checkPairs(given);
  return [...given];
}

/** Like `dataPairs`, where some must have a relation. */
export function triplePairs(given: readonly Pair[], what: string): readonly Pair[] {
  const pairs = labelledPairs(dataPairs(given));
  if (pairs.some(relationName)) return pairs;
  const cause = pairs.length ? "no pair has a relation. Name the relation's column with `columns`" : "there are none";
  throw new RelvecError(`Cannot use ${filesOf(pairs)?.name ?? what}: ${cause}.`);
}

/** The relation of a graph's edges where the file names none. */
export const SOLE_RELATION = "related";

/** Like `triplePairs`, but edges with no relation at all are a graph too. */
export function graphPairs(given: readonly Pair[], run: Run): readonly Pair[] {
  const pairs = labelledPairs(dataPairs(given));
  if (!pairs.length || pairs.some(relationName)) return triplePairs(pairs, "the triples");
  run.warn(
    `No pair has a relation, so all are taken as edges of one, "${SOLE_RELATION}". If a column has the relations, name it with \`columns\`.`,
  );
  return pairs.map((pair) => withFields(pair, { relation: SOLE_RELATION }));
}

/** An even sample of the pairs with no relation. */
export function unlabelledPairs<P extends Pair>(pairs: readonly P[], most: number): P[] {
  const all = indicesWhere(pairs.length, (i) => !relationName(pairs[i]));
  const length = Math.min(most, all.length);
  return Array.from({ length }, (_, i) => pairs[all[Math.floor((i * all.length) / length)]]);
}

/** In order of first appearance. */
export function relationNames(pairs: readonly Pair[]): Set<string> {
  const names = new Set<string>();
  for (const pair of pairs) names.add(relationName(pair));
  names.delete("");
  return names;
}

const [UNLABELLED, EXCLUDED] = [-1, -2];

export async function indexRows(pairs: readonly Pair[], indexing: Indexing, run: Run): Promise<RowSet> {
  const { terms, term = String, mentions } = indexing;
  const relationOf = new Map([["", UNLABELLED]]);
  for (const written of relationNames(pairs)) {
    const name = indexing.relation(written);
    relationOf.set(written, name ? indexing.relations.add(name) : EXCLUDED);
  }
  const read = pairs.length;
  const counts: PairCounts = { read, used: 0, unlabelled: 0, excluded: 0, repeats: 0, unusable: 0 };
  const columns = Array.from({ length: mentions ? 6 : 4 }, () => new Int32Array(read));
  for (let i = 0; i < read; i++) {
    const pair = pairs[i];
    checkPair(pair, i);
    const relation = relationOf.get(relationName(pair)) as number;
    if (relation === EXCLUDED) counts.excluded++;
    else if (relation === UNLABELLED && !indexing.keepUnlabelled) counts.unlabelled++;
    else {
      columns[0][counts.used] = terms.add(term(pair.head));
      columns[1][counts.used] = terms.add(term(pair.tail));
      columns[2][counts.used] = relation;
      if (mentions) [columns[4][counts.used], columns[5][counts.used]] = mentions.add(pair);
      columns[3][counts.used++] = i;
    }
    if (i % 16384 === 0) await run.poll();
  }
  const [heads, tails, relations, positions, indices, sentences] = columns.map((column) =>
    column.subarray(0, counts.used),
  );
  const rows = { heads, tails, relations, positions, ...(mentions && { mentions: indices, sentences }) };
  const set = { pairs, rows, firsts: range(read), counts: { ...counts, ...mentionCount(rows) } };
  if (!indexing.mergeRepeats) return set;
  const firsts = firstRepeats(set.rows);
  for (let i = 0; i < counts.used; i++) set.firsts[positions[i]] = positions[firsts[i]];
  return keepRows(set, "repeats", (i) => firsts[i] === i);
}

function mentionCount({ mentions }: Rows): Pick<PairCounts, "mentions"> {
  return mentions ? { mentions: mentions.filter((index) => index >= 0).length } : {};
}

export function keepRows(set: RowSet, reason: "repeats" | "unusable", keep: (row: number) => unknown): RowSet {
  const kept = indicesWhere(set.counts.used, keep);
  if (kept.length === set.counts.used) return set;
  const counts = { ...set.counts, used: kept.length, [reason]: set.counts.used - kept.length };
  const rows = selectRows(set.rows, kept);
  return { ...set, rows, counts: { ...counts, ...mentionCount(rows) } };
}

/** Each relation's number of rows, under the name that `relation` gives it. */
export async function relationSizes(
  pairs: readonly Pair[],
  { relation, mergeRepeats, mentions }: Pick<Indexing, "relation" | "mergeRepeats" | "mentions">,
  run: Run,
): Promise<Map<string, number>> {
  const relations = new Dictionary();
  const { rows } = await indexRows(
    pairs,
    {
      terms: new Dictionary(),
      relations,
      relation,
      mergeRepeats,
      mentions: mentions && new MentionIndex(new Locator(mentions.locator.labelOf)),
    },
    run,
  );
  return new Map(Array.from(tally(rows.relations, relations.names.length), (n, k) => [relations.names[k], n]));
}

/** A row that comes both with and without its label, as in a file and the rows picked from it, is read once. */
export function discountLabelled({ pairs, counts }: RowSet): void {
  if (!counts.unlabelled) return;
  const keyOf = ({ head, tail, sentence = "" }: Pair & { sentence?: string }) => `${head}\n${tail}\n${sentence}`;
  const labelled = new Set(pairs.filter(relationName).map(keyOf));
  const twice = pairs.filter((pair) => !relationName(pair) && labelled.delete(keyOf(pair))).length;
  counts.read -= twice;
  counts.unlabelled -= twice;
}

export function warnOfUnlabelled({ pairs, counts }: RowSet, run: Run): void {
  if (!counts.unlabelled) return;
  const name = filesOf(pairs)?.name;
  run.warn(`Left out ${count(counts.unlabelled, "row")}${name ? ` of ${name}` : ""} with no relation.`);
}

export function nonEmpty(set: RowSet, what: string): RowSet {
  if (set.counts.used) return set;
  const cause = set.counts.unusable ? "lack vectors, or have other relations" : "have relations that were left out";
  throw new RelvecError(`None of the ${what} triples can be used: they ${cause}.`);
}
