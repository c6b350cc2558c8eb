// What a suggester is asked, checked and turned into indices.
import type { Naming } from "../dataset/names.js";
import { findRelation, noSuchRelation } from "../dataset/relations.js";
import type { RunOptions } from "../engine/run.js";
import type { Pattern } from "../methods/links/search.js";
import { filesOf, lineOf } from "../pairs/origin.js";
import { checkPair, type Pair } from "../pairs/pair.js";
import { RelvecError } from "../util/errors.js";
import { nearestNames } from "../util/rules.js";
import type { LookupOptions } from "../vectors/lookup/query.js";
import { localName } from "../vectors/lookup/spelling.js";

/** With none of `queries`, `new`, `head` and `tail`, the whole graph is searched. */
export interface QuestionOptions extends RunOptions, Pick<LookupOptions, "terms"> {
  head?: string;
  relation?: string;
  tail?: string;
  /** Triples with `?` for the head or the tail. */
  queries?: readonly Pair[];
  /** Terms to place. `terms` may give each a text. */
  new?: readonly string[];
  /** Answers to each query or new term (default: 10), or else in all (default: 100). By default, those with a probability of 0.00 are left out. */
  top?: number;
}

export interface Question extends Pattern {
  line?: number;
}

export interface Numbering {
  term(written: string): number;
  /** `where` starts the message for a relation that is unknown. */
  relation(written: string, where: string): number;
}

/** A graph's relations, and the other names that they go by. */
export interface KnownRelations {
  relations: string[];
  map: ReadonlyMap<string, string>;
  naming: Naming;
}

export function shortName(name: string, { labels }: Naming): string {
  return labels.get(name) ?? (name.includes("://") ? localName(name) : name);
}

/** The graph's own spelling of a relation. */
export function relationFor(written: string, { relations, map, naming }: KnownRelations): string {
  return findRelation(map.get(written) ?? written, new Set(relations), naming);
}

export function relationNumber(written: string, known: KnownRelations, where: string): number {
  const relation = known.relations.indexOf(relationFor(written, known));
  if (relation >= 0) return relation;
  const all = known.relations.map((name) => shortName(name, known.naming));
  const near = new Set([...nearestNames(written, all), ...all.filter((name) => name.includes(written))]);
  const error = near.size ? noSuchRelation([written], near, "The nearest") : noSuchRelation([written], all);
  throw new RelvecError(where + error.message);
}

function parseQuery(pair: Pair, index: number, numbering: Numbering): Question {
  checkPair(pair, index);
  const [file, line] = [filesOf([pair])?.name, lineOf(pair) || index + 1];
  const where = file ? `${file}, line ${line}: ` : `Query ${line}: `;
  const [noHead, noTail] = [pair.head, pair.tail].map((term) => term.trim() === "?");
  if (noHead === noTail || pair.relation === "?") {
    const has = pair.relation === "?" ? "it for the relation" : noHead ? "it for both" : "none";
    throw new RelvecError(`${where}a query needs "?" for either its head or its tail, and this has ${has}.`);
  }
  const relation = pair.relation ? numbering.relation(String(pair.relation), where) : undefined;
  return { term: numbering.term(noHead ? pair.tail : pair.head), side: Number(noHead), relation, line };
}

export function parseQuestions(options: QuestionOptions, numbering: Numbering): Question[] {
  const { head, tail, queries } = options;
  const list = queries ? "queries" : options.new && "new";
  const others = ["head", "tail", ...(queries ? ["relation", "new"] : [])] as const;
  const clash = list && others.find((name) => options[name as "head"] != null);
  if (clash) throw new RelvecError(`\`${list}\` does not go with \`${clash}\`.`);
  const relation = options.relation == null ? undefined : numbering.relation(options.relation, "");
  if (!list) {
    const [term, other] = [head, tail].flatMap((written) => (written == null ? [] : numbering.term(written)));
    return [{ term, other, relation, side: term === undefined ? undefined : Number(head == null) }];
  }
  const side = relation === undefined ? undefined : 0;
  const place = (term: string, i: number) =>
    term.trim() ? { term: numbering.term(term.trim()), relation, side, line: i + 1 } : [];
  const questions = queries?.map((pair, i) => parseQuery(pair, i, numbering)) ?? options.new?.flatMap(place);
  if (!questions?.length) throw new RelvecError(`\`${list}\` is empty.`);
  return questions;
}
