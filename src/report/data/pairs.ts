import type { Labels } from "../../dataset/labels.js";
import type { Pair } from "../../pairs/pair.js";
import { labelled } from "./labels.js";

/** Pairs as the views hold them. Each text stands once, and of the input's other columns nothing is kept. */
export interface PairColumns {
  terms: string[];
  heads: number[];
  tails: number[];
  relations: string[];
  /** Each pair's index in `relations`, or −1. */
  stated: number[];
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
  return {
    terms: terms.map((term) => labelled(term, labels)),
    heads,
    tails,
    relations,
    stated: rows.map(({ relation }) => relationIndex(relation)),
  };
}

/** As many decimals as a view shows, since every further one makes a large report larger. */
export function shown(value: number, digits = 3): number {
  return Math.round(value * 10 ** digits) / 10 ** digits;
}
