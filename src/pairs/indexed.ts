import type { Run } from "../engine/run.js";
import { checkPair, type Pair } from "./pair.js";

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

/** Pairs as indices into dictionaries of terms and relations. A pair with no relation has −1. */
export interface Triples {
  heads: Int32Array;
  tails: Int32Array;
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
    if (i % 16384 === 0) await run.breathe();
  }
  return triples;
}

export function selectRows({ heads, tails, relations }: Triples, rows: ArrayLike<number>): Triples {
  const pick = (column: Int32Array): Int32Array => Int32Array.from(rows).map((row) => column[row]);
  return { heads: pick(heads), tails: pick(tails), relations: pick(relations) };
}
