import { bound, firstAlike, indicesWhere, joined, pick, tally } from "../util/arrays.js";

/** Numbers names in order of first appearance. */
export class Dictionary {
  readonly names: string[] = [];
  private readonly indices = new Map<string, number>();

  constructor(names: Iterable<string> = []) {
    for (const name of names) this.add(name);
  }

  add(name: string): number {
    let index = this.indices.get(name);
    if (index === undefined) {
      index = this.names.push(name) - 1;
      this.indices.set(name, index);
    }
    return index;
  }

  /** −1 for a name that is not here. */
  indexOf(name: string): number {
    return this.indices.get(name) ?? -1;
  }
}

export interface IndexedPairs {
  heads: Int32Array;
  tails: Int32Array;
  /** Where any row of the job is a mention: each one's index among the mentions, and that of its sentence, or −1. */
  mentions?: Int32Array;
  sentences?: Int32Array;
}

/** Pairs as indices into dictionaries of terms and relations. A pair with no relation has −1. */
export interface Triples extends IndexedPairs {
  relations: Int32Array;
}

/** Those rows of every column. */
export function selectRows<T extends IndexedPairs>(columns: T, rows: Int32Array): T {
  return Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, pick(column, rows)])) as never;
}

/** One after another, with the columns of the first. */
export function joinRows<T extends IndexedPairs>(parts: T[]): T {
  const column = (name: string) => joined(...parts.map((part) => part[name as keyof T] as Int32Array));
  const names = Object.keys(parts[0]).filter((name) => parts[0][name as keyof T]);
  return Object.fromEntries(names.map((name) => [name, column(name)])) as never;
}

/** Without their relations. */
export function pickPairs({ heads, tails, mentions }: IndexedPairs, rows: Int32Array): IndexedPairs {
  return selectRows({ heads, tails, ...(mentions && { mentions }) }, rows);
}

/** For each row, the first with the same pair. */
export function firstPairs({ heads, tails }: IndexedPairs): Int32Array {
  return firstAlike(heads, tails);
}

/** For each row, the first of which the same is known: the same pair, in the same place of a sentence or in none. */
export function firstInstances(pairs: IndexedPairs): Int32Array {
  const mentions = pairs.mentions?.map((mention) => mention + 1);
  return mentions ? firstAlike(firstPairs(pairs), mentions) : firstPairs(pairs);
}

/** For each row, the first that says the same. This alone decides what a repeat is. */
export function firstRepeats(triples: Triples): Int32Array {
  return firstAlike(firstInstances(triples), triples.relations);
}

/** The first of each set of equal instances. */
export function distinctRows(pairs: IndexedPairs): Int32Array {
  const firsts = firstInstances(pairs);
  return indicesWhere(firsts.length, (i) => firsts[i] === i);
}

export function isMention({ mentions }: IndexedPairs, row: number): boolean {
  return mentions !== undefined && mentions[row] >= 0;
}

/** The same rows on both sides, for points that have one row each. */
export function singly(rows: Int32Array): IndexedPairs {
  return { heads: rows, tails: rows };
}

/** Whether a pair can be scored, given whether the model knows anything of each term. */
export function isUsable(head: unknown, tail: unknown, needsBoth: boolean): boolean {
  return Boolean(needsBoth ? head && tail : head || tail);
}

/** Whether the pairs make a graph that says something of their terms: in most of them, a term has another edge. */
export function isConnected({ heads, tails }: IndexedPairs): boolean {
  const ends = joined(heads, tails);
  const degrees = tally(ends, bound(ends));
  return heads.filter((head, i) => degrees[head] > 1 || degrees[tails[i]] > 1).length > heads.length / 2;
}
