// Where pairs came from. Each pair knows its own file and line, which stay right however its array is sorted or cut.
import type { Pair } from "./pair.js";

/** What an ontology declares: of relations, of a relation and a class, or of classes. A symmetric relation is its own inverse. */
export type Axiom = [kind: "inverse" | "transitive" | "domain" | "range" | "disjoint", ...names: string[]];

/** How an ontology states an edge by a class expression. */
export interface Statement {
  /** Whether it is only a part of what the file says: of a definition or an intersection. */
  partial: boolean;
  /** IRIs: what links the head to the restriction and the restriction to the tail, and any cardinality with its number. */
  restriction?: { link: string; filler: string; cardinality?: [property: string, count: number] };
}

export const tripleKey = ({ head, relation, tail }: Pair): string => `${head}\n${relation}\n${tail}`;

/** What a file says besides its pairs. */
export interface PairFile {
  /** The file as messages name it. */
  name: string;
  /** The short name, for people, of each term and relation that has one. */
  labels?: ReadonlyMap<string, string>;
  /** A longer text, made by `termText`, for each term that has a synonym or a definition. */
  texts?: ReadonlyMap<string, string>;
  /** From RDF: the IRI that each prefix stands for. */
  prefixes?: Record<string, string>;
  axioms?: readonly Axiom[];
  /** By `tripleKey`. */
  statements?: ReadonlyMap<string, Statement>;
  /** From OBO: the IRI of each id that has no prefix, and the start of the IRIs for each `PREFIX:`. */
  iris?: ReadonlyMap<string, string>;
}

export interface Origin extends PairFile {
  /** Each pair's line in its file, or 0 for one that was not read from a file. */
  lines: ArrayLike<number>;
}

/** More than these would push the definition out of a sentence encoder's window. */
const MOST_SYNONYMS = 5;

/** "label, synonym, synonym: definition". The shortest synonyms are taken, whatever their order in the file. */
export function termText(label: string, synonyms: readonly string[], definition?: string): string {
  const others = [...new Set(synonyms)].filter((synonym) => synonym.toLowerCase() !== label.toLowerCase());
  others.sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const names = [label, ...others.slice(0, MOST_SYNONYMS)].filter(Boolean).join(", ");
  return [names, definition].filter(Boolean).join(": ");
}

/** A constructor that returns its argument lets a subclass add private fields to any object. */
class Identity {
  constructor(pair: Pair) {
    // biome-ignore lint/correctness/noConstructorReturn: that is the purpose of this class
    return pair;
  }
}

/** Private fields stay out of rows, JSON and comparisons, and cost a fraction of a WeakMap or a hidden property. */
class Located extends Identity {
  readonly #file: PairFile;
  readonly #line: number;

  constructor(pair: Pair, file: PairFile, line: number) {
    super(pair);
    this.#file = file;
    this.#line = line;
  }

  static fileOf(pair: object): PairFile | undefined {
    return typeof pair === "object" && pair && #file in pair ? pair.#file : undefined;
  }

  static lineOf(pair: object): number {
    return typeof pair === "object" && pair && #line in pair ? pair.#line : 0;
  }
}

export const { fileOf, lineOf } = Located;

/** A pair can be marked once. */
export function markPair(pair: Pair, file: PairFile, line: number): void {
  new Located(pair, file, line);
}

/** A copy of the pair with more fields, and the same origin. */
export function withFields<P extends Pair, F extends object>(pair: P, fields: F): P & F {
  const copy = { ...pair, ...fields };
  const file = fileOf(pair);
  if (file) markPair(copy, file, lineOf(pair));
  return copy;
}

/** The files of these pairs, as one. Where they differ, the first holds. */
export function filesOf(...lists: (readonly Pair[] | undefined)[]): PairFile | undefined {
  const distinct = new Set<PairFile | undefined>();
  for (const pairs of lists) for (const pair of pairs ?? []) distinct.add(fileOf(pair));
  const files = [...distinct].filter((file) => file !== undefined);
  if (files.length < 2) return files[0];
  const name = files.map((file) => file.name).join(" and ");
  files.reverse();
  return {
    name,
    labels: new Map(files.flatMap(({ labels }) => [...(labels ?? [])])),
    texts: new Map(files.flatMap(({ texts }) => [...(texts ?? [])])),
    prefixes: Object.fromEntries(files.flatMap(({ prefixes }) => Object.entries(prefixes ?? {}))),
    axioms: files.flatMap(({ axioms }) => axioms ?? []),
    statements: new Map(files.flatMap(({ statements }) => [...(statements ?? [])])),
    iris: new Map(files.flatMap(({ iris }) => [...(iris ?? [])])),
  };
}

/** Defined for any array that has pairs from `readPairs`. */
export function originOf(pairs: readonly Pair[]): Origin | undefined {
  const file = filesOf(pairs);
  return file && { ...file, lines: pairs.map(lineOf) };
}
