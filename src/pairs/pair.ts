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
}

const origins = new WeakMap<readonly Pair[], Origin>();

export function setOrigin(pairs: readonly Pair[], origin: Origin): void {
  origins.set(pairs, origin);
}

/** Defined for an array that `readPairs` returned. */
export function originOf(pairs: readonly Pair[]): Origin | undefined {
  return origins.get(pairs);
}

export function checkPair(pair: Pair, index: number): void {
  if (typeof pair?.head !== "string" || typeof pair.tail !== "string") {
    throw new RelvecError(`Pair ${index + 1} needs a head and a tail, both strings.`);
  }
}
