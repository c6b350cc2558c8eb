import type { Run } from "../engine/run.js";
import { checkPair, type Pair } from "../pairs/pair.js";
import { firstAlike, indicesWhere, pick } from "../util/arrays.js";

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
}

/** Pairs as indices into dictionaries of terms and relations. A pair with no relation has −1. */
export interface Triples extends IndexedPairs {
  relations: Int32Array;
}

/** Adds the pairs' terms and relations to the dictionaries, which several files may share. */
export async function indexPairs(
  pairs: readonly Pair[],
  terms: Dictionary,
  relations: Dictionary,
  run: Run,
): Promise<Triples> {
  const n = pairs.length;
  const triples = { heads: new Int32Array(n), tails: new Int32Array(n), relations: new Int32Array(n) };
  for (let i = 0; i < n; i++) {
    const pair = pairs[i];
    checkPair(pair, i);
    triples.heads[i] = terms.add(pair.head);
    triples.tails[i] = terms.add(pair.tail);
    const relation = String(pair.relation ?? "");
    triples.relations[i] = relation ? relations.add(relation) : -1;
    if (i % 16384 === 0) await run.poll();
  }
  return triples;
}

export function selectRows({ heads, tails, relations }: Triples, rows: Int32Array): Triples {
  return { heads: pick(heads, rows), tails: pick(tails, rows), relations: pick(relations, rows) };
}

export function pickPairs({ heads, tails }: IndexedPairs, rows: Int32Array): IndexedPairs {
  return { heads: pick(heads, rows), tails: pick(tails, rows) };
}

/** The first of each set of equal pairs. */
export function distinctRows({ heads, tails }: IndexedPairs): Int32Array {
  const firsts = firstAlike(heads, tails);
  return indicesWhere(firsts.length, (i) => firsts[i] === i);
}

/** The same rows on both sides, for points that have one row each. */
export function singly(rows: Int32Array): IndexedPairs {
  return { heads: rows, tails: rows };
}

/** Whether a pair can be scored, given whether the model knows anything of each term. */
export function isUsable(head: unknown, tail: unknown, needsBoth: boolean): boolean {
  return Boolean(needsBoth ? head && tail : head || tail);
}
