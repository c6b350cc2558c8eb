import { RelvecError } from "../util/errors.js";

/** Two terms and, if it is known, their relation. Any other fields are carried along to the output rows. */
export interface Pair {
  head: string;
  tail: string;
  relation?: string;
}

export function checkPair(pair: Pair, index: number): void {
  if (typeof pair?.head !== "string" || typeof pair.tail !== "string") {
    throw new RelvecError(`Pair ${index + 1} needs a head and a tail, both strings.`);
  }
}

/** Some of a file's pairs, with the line of each. */
export interface PairBatch {
  pairs: Pair[];
  lines: number[];
}

/** Rows of trimmed cells, none of them blank, with the line on which each starts. */
export interface TableRows {
  cells: string[][];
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
