// What a query means, in every search box.
import type { PairColumns } from "../data/pairs.js";

export type PairFilter = (row: number) => boolean;

export interface Scope {
  filter?: PairFilter;
  /** Default: that of the rows. */
  order?: readonly number[];
  /** Each row's cluster. Their `names` are searched as relations are, and their `titles` only as a whole. */
  clusters?: { of: readonly number[]; names: readonly string[]; titles: readonly string[][] };
}

/** Those of `a → b`, `a -> b` and `a –relation→ b`. */
const ARROWS = /→|->|\s–(?=\S.*→)/;

const wordsOf = (query: string): string[] => query.match(/[^\s,]+/g) ?? [];
const escaped = (word: string): string => word.replace(/[\^$.*+?()[\]{}|]/g, "\\$&");

/** One pattern for each word of a query. */
export function patternsOf(query: string): RegExp[] {
  return wordsOf(query).map((word) => new RegExp(escaped(word), "i"));
}

/** Tells the names that have the word. An identifier has to end with all of it, since their parts say nothing. */
function having(word: string, names: readonly string[], ids: readonly string[] = []): (index: number) => boolean {
  const inName = new RegExp(escaped(word), "i");
  const inId = new RegExp(`(?<![^\\s/#<])${escaped(word)}(?![^\\s>])`, "i");
  // 0 for a name that has not been tested yet.
  const answers = new Int8Array(names.length);
  return (index) => {
    if (answers[index] === 0) answers[index] = inName.test(names[index]) || inId.test(ids[index] ?? "") ? 1 : -1;
    return answers[index] === 1;
  };
}

/** One test for each word. With an arrow, a word counts only on its own side. */
function testsOf(pairs: PairColumns, query: string, clusters: Scope["clusters"]): PairFilter[] {
  const { heads, tails, stated } = pairs;
  const parts = query.split(ARROWS);
  return parts.flatMap((part, place) =>
    wordsOf(part).map((word): PairFilter => {
      const inTerm = having(word, pairs.terms, pairs.termIds);
      const inRelation = having(word, pairs.relations, pairs.relationIds);
      const inCluster = having(word, clusters?.names ?? []);
      if (parts.length === 1) {
        return (row) =>
          inTerm(heads[row]) || inTerm(tails[row]) || inRelation(stated[row]) || inCluster(clusters?.of[row] ?? -1);
      }
      if (place === 0) return (row) => inTerm(heads[row]);
      return place === parts.length - 1 ? (row) => inTerm(tails[row]) : (row) => inRelation(stated[row]);
    }),
  );
}

/** The rows that have every word of the query. Those whose terms it names in full come first. */
export function findPairs(pairs: PairColumns, query: string, { filter, order, clusters }: Scope = {}): number[] {
  const { terms, heads, tails } = pairs;
  const tests = testsOf(pairs, query, clusters);
  const whole = query.trim().toLowerCase();
  const isTitled = clusters?.titles.map((titles) => titles.some((title) => title.toLowerCase() === whole));
  const names = new Set([whole, ...whole.split(ARROWS), ...whole.split(/[,\t]/)].map((part) => part.trim()));
  const lengths = new Set([...names].map(({ length }) => length || -1));
  const isNamed = (term: string): number => Number(lengths.has(term.length) && names.has(term.toLowerCase()));
  // Rows are tested in their own order, which is the faster. A rank is 0 for no match, and 1 more for each named term.
  const ranks = new Uint8Array(heads.length);
  for (let row = 0; row < heads.length; row++) {
    if (filter && !filter(row)) continue;
    const matches = (clusters && isTitled?.[clusters.of[row]]) || tests.every((test) => test(row));
    if (matches) ranks[row] = 1 + isNamed(terms[heads[row]]) + isNamed(terms[tails[row]]);
  }
  const found: number[][] = [[], [], [], []];
  for (const row of order ?? heads.keys()) found[ranks[row]].push(row);
  return found[3].concat(found[2], found[1]);
}
