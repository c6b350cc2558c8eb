// The words near the terms of mentions, as assembly/mentions.ts reads them.
import { Mention } from "../generated/assembly/mentions.js";
import type { TermTable } from "../vectors/table.js";

/** Mentions with the vectors of their words. */
export interface Mentions {
  words: readonly string[];
  /** A word that has no vector has zeros. */
  table: Pick<TermTable, "dimensions" | "input">;
  /** Indices into `words`. */
  tokens: Int32Array;
  /** The record `Mention` of each. */
  records: Int32Array;
}

type Field = keyof typeof Mention.fields;

export function fieldOf({ records }: Mentions, index: number, name: Field): number {
  return records[(index * Mention.bytes + Mention.fields[name].offset) / 4];
}

/** The tokens of these mentions from one of their bounds up to another, end to end. An index of −1 has none. */
export function tokensOf(
  mentions: Mentions,
  indices: Iterable<number>,
  from: Field = "before",
  to: Field = "end",
): Int32Array {
  const own: number[] = [];
  for (const index of indices)
    if (index >= 0) own.push(...mentions.tokens.subarray(fieldOf(mentions, index, from), fieldOf(mentions, index, to)));
  return Int32Array.from(own);
}
