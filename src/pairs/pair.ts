import { RelvecError } from "../platform/errors.js";

/** Two terms and, if it is known, their relation. Any other fields are carried along to the output rows. */
export interface Pair {
  head: string;
  tail: string;
  relation?: string;
}

/** What a file said besides its pairs. */
export interface Origin {
  /** The file as messages name it. */
  name: string;
  /** Each pair's line in the file. */
  lines: ArrayLike<number>;
  /** From RDF: the label of each term that has one. */
  labels?: ReadonlyMap<string, string>;
  /** From RDF: the IRI that each prefix stands for. */
  prefixes?: Record<string, string>;
  /** From RDF: whether `withoutSchema` has anything to do. */
  dropSchema?: boolean;
}

const origins = new WeakMap<readonly Pair[], Origin>();

export function setOrigin(pairs: readonly Pair[], origin: Origin): void {
  origins.set(pairs, origin);
}

/** Not enumerable, so that it stays out of rows, JSON and comparisons. */
const PLACE = Symbol("place");
type Placed = Pair & { [PLACE]?: { origin: Origin; line: number } };

/** Lets a pair keep its origin when it is put into another array. */
export function markPair(pair: Pair, origin: Origin, line: number): void {
  Object.defineProperty(pair, PLACE, { value: { origin, line }, configurable: true });
}

/** Defined for an array that `readPairs` returned, and for any array of pairs that it read from RDF. */
export function originOf(pairs: readonly Pair[]): Origin | undefined {
  const whole = origins.get(pairs);
  // Pairs from RDF know their own lines, which stay right if the array is sorted or cut.
  if (whole && !whole.prefixes) return whole;
  const files = new Set<Origin>();
  for (const pair of pairs as Placed[]) if (pair?.[PLACE]) files.add(pair[PLACE].origin);
  const all = [...files];
  if (!all.length) return whole;
  return {
    name: all.map(({ name }) => name).join(" and "),
    lines: (pairs as Placed[]).map((pair) => pair?.[PLACE]?.line ?? 0),
    labels: all.length === 1 ? all[0].labels : new Map(all.flatMap(({ labels }) => [...(labels ?? [])])),
    prefixes: Object.fromEntries(all.flatMap(({ prefixes }) => Object.entries(prefixes ?? {}))),
    dropSchema: all.some(({ dropSchema }) => dropSchema),
  };
}

export function checkPair(pair: Pair, index: number): void {
  if (typeof pair?.head !== "string" || typeof pair.tail !== "string") {
    throw new RelvecError(`Pair ${index + 1} needs a head and a tail, both strings.`);
  }
}

/** Some of a file's pairs, with the line of each. */
export interface Batch {
  pairs: Pair[];
  lines: number[];
}

/** A relation as it was typed. Spellings that look the same must not become two relations. */
export function relationOf(cell: string): string | undefined {
  return /[^ -~]/.test(cell) ? cell.normalize().replace(/\p{Zs}/gu, " ") : cell || undefined;
}

/** Assignment to `__proto__` would make no field. */
export function setField(pair: Pair, name: string, value: unknown): void {
  if (name !== "__proto__") (pair as unknown as Record<string, unknown>)[name] = value;
  else Object.defineProperty(pair, name, { value, enumerable: true, writable: true, configurable: true });
}
