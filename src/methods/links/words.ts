// The words of the terms' names and descriptions, as more nodes and edges of the graph.
import { Dictionary, type Triples } from "../../dataset/triples.js";
import { WordRelation } from "../../generated/assembly/links/index.js";
import { indicesWhere, tally } from "../../util/arrays.js";
import type { TermNames } from "../../vectors/lookup/query.js";
import { isCode, isFiller, localName, readable } from "../../vectors/lookup/spelling.js";
import { SETTINGS } from "./settings.js";

/** What a term is called, and anything else that is said of it. */
export interface TermText {
  name: string;
  description?: string;
}

/** A text such as "oak, oak tree: a tree that bears acorns" starts with the name. One that does not is all description. */
export function termTextOf(term: string, { labels, texts }: TermNames): TermText {
  const own = isCode(localName(term)) ? "" : readable(term);
  const text = texts?.get(term) ?? labels.get(term);
  if (!text) return { name: own };
  const label = texts?.has(term) ? labels.get(term) : undefined;
  const name = label && text.startsWith(label) ? label : text.split(/[,:;] | \(/, 1)[0];
  const isWordy = own && !/\d/.test(own) && !text.toLowerCase().includes(own.toLowerCase());
  if (isWordy && splitWords(name).length > SETTINGS.longestName) return { name: own, description: text };
  return { name, description: text.slice(name.length) };
}

/** Each word as it is written, parted at changes of case too. */
export function splitWords(text: string): string[] {
  return text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Words that begin alike count as one, which serves for stemming in many languages. Numbers stay whole. */
export function stemOf(word: string): string {
  const lower = word.toLowerCase();
  return /\d/.test(lower) ? lower : lower.replace(/(?<=...)s$/, "").slice(0, SETTINGS.stemLength);
}

/**
 * Edges from terms to their words, which are numbered from `texts.length` on, by relations from `relationCount` on.
 * A word that only one term has, or that too many have, says nothing and is left out.
 */
export function wordTriples(texts: TermText[], relationCount: number): { triples: Triples; words: string[] } {
  const stems = new Dictionary();
  const numbers = new Map<string, number>();
  const wordsOf = (words: string[]): number[] =>
    words
      .slice(0, SETTINGS.wordsRead)
      .map((word) => numbers.get(word) ?? (numbers.set(word, stems.add(stemOf(word))).get(word) as number));
  const lists = texts.map(({ name, description = "" }) => [
    wordsOf(splitWords(name)),
    wordsOf(splitWords(description).filter((word) => !isFiller(word))),
  ]);
  const uses = tally(Int32Array.from(lists.flatMap((both) => [...new Set(both.flat())])), stems.names.length);
  const most = Math.max(SETTINGS.commonWordShare * texts.length, 20);
  const kept = indicesWhere(uses.length, (word) => uses[word] > 1 && uses[word] <= most);
  const nodes = new Int32Array(uses.length);
  for (const [i, word] of kept.entries()) nodes[word] = texts.length + i;

  const columns: number[][] = [[], [], []];
  const add = (term: number, relation: number, words: number[]): void => {
    for (const node of words) {
      columns[0].push(term);
      columns[1].push(relationCount + relation);
      columns[2].push(node);
    }
  };
  for (const [term, both] of lists.entries()) {
    const [name, text] = both.map((words) => words.map((word) => nodes[word]).filter(Boolean));
    add(term, WordRelation.Name, name);
    add(term, WordRelation.LastOfName, name.slice(-1));
    add(term, WordRelation.Text, text);
    add(term, WordRelation.Opening, text.slice(0, SETTINGS.openingWords));
  }
  const [heads, relations, tails] = columns.map((column) => Int32Array.from(column));
  return { triples: { heads, relations, tails }, words: Array.from(kept, (word) => stems.names[word]) };
}
