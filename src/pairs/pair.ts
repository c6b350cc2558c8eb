import { RelvecError } from "../util/errors.js";

/** Two terms and, if it is known, their relation. Any other fields are carried along to the output rows. */
export interface Pair {
  head: string;
  tail: string;
  relation?: string;
}

/** A pair's relation as text, or "" if it has none. A caller may have given a number. */
export function relationName(pair: Pair): string {
  return String(pair?.relation ?? "");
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
  /** Whether the cells are known to be ASCII, which needs no normalising. */
  ascii?: boolean;
  /** What messages call a line, if the file has none. */
  unit?: string;
}

/** Parsed values, such as those of JSON, with the line of each. */
export interface Records<T = unknown> {
  values: T[];
  lines: number[];
  unit?: string;
}

const BATCH = 4096;

/** Values whose numbers stand in for their lines. */
export async function* inBatches<T>(all: T[], unit: string, before = 0): AsyncGenerator<Records<T>> {
  for (let start = 0; start < all.length; start += BATCH) {
    const values = all.slice(start, start + BATCH);
    yield { values, lines: values.map((_, i) => before + start + i + 1), unit };
  }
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
