import type { Labels } from "../../dataset/labels.js";
import { type Pair, relationName } from "../../pairs/pair.js";
import { labelled } from "./labels.js";
import { markedSentence } from "./sentences.js";

/** Pairs as the views hold them. Each text stands once, and of the input's other columns only the sentence is kept. */
export interface PairColumns {
  terms: string[];
  heads: number[];
  tails: number[];
  relations: string[];
  /** Each pair's index in `relations`, or −1. */
  stated: number[];
  /** Each of `terms` as the input spells it, or "" if that is the same. */
  termIds: string[];
  /** Each stated relation as the input spells it. */
  relationIds: string[];
  /** Each pair's `markedSentence`, if any has one. */
  sentences?: string[];
}

/** The rows that a view does not list, so that a search can say why. */
export interface LeftOut {
  pairs: PairColumns;
  why: string[];
}

/** Gives each name its index in `names`, adding those that are new. A name that is absent or empty is −1. */
export function indexer(names: string[]): (name: string | undefined) => number {
  const indices = new Map(names.map((name, i) => [name, i]));
  return (name) => {
    if (!name) return -1;
    if (!indices.has(name)) indices.set(name, names.push(name) - 1);
    return indices.get(name) as number;
  };
}

/** `relations` starts the list of relations, and so gives their order. */
export function pairColumns(rows: readonly Pair[], labels: Labels | undefined, relations: string[] = []): PairColumns {
  const terms = [""];
  const [termIndex, relationIndex] = [indexer(terms), indexer(relations)];
  const [heads, tails] = (["head", "tail"] as const).map((side) =>
    rows.map((row) => Math.max(0, termIndex(row[side]))),
  );
  const stated = rows.map((row) => relationIndex(relationName(row)));
  const names = terms.map((term) => labelled(term, labels));
  const sentences = rows.map((row) => markedSentence(row, labels));
  return {
    terms: names,
    heads,
    tails,
    relations,
    stated,
    termIds: terms.map((term, i) => (term === names[i] ? "" : term)),
    relationIds: [...relations],
    sentences: sentences.some(Boolean) ? sentences : undefined,
  };
}

export function leftOut<Row extends Pair>(rows: Row[], labels: Labels | undefined, why: (row: Row) => string): LeftOut {
  const triples = rows.map(({ head, relation, tail }) => ({ head, relation, tail }));
  return { pairs: pairColumns(triples, labels), why: rows.map(why) };
}

/** As many decimals as a view shows, since every further one makes a large report larger. */
export function shown(value: number, digits = 3): number {
  return Math.round(value * 10 ** digits) / 10 ** digits;
}
