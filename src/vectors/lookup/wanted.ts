// Which rows of a file some terms may need, decided from a row's bytes without making a string of them.
import type { Run } from "../../engine/run.js";
import { type Keys, matcher, matchStrictly } from "./match.js";
import type { TermQuery } from "./query.js";
import { spellings, termKey } from "./spelling.js";

const SLASH = 0x2f;

/** Adds a byte to an FNV-1a hash. ASCII case and separators, the bytes of a no-break space included, do not count. */
function mix(hash: number, byte: number): number {
  if (byte <= 0x20 || byte === 0x2d || byte === 0x5f || byte === 0xc2 || byte === 0xa0) return hash;
  return Math.imul(hash ^ (byte | 0x20), 16777619);
}

/** A hash that a key shares with its ASCII spellings, with or without Numberbatch's `/c/en/`. It is a small integer. */
export function hashKey(bytes: Uint8Array, start: number, end: number): number {
  let hash = 1;
  for (let at = start; at < end; at++) hash = bytes[at] === SLASH ? 1 : mix(hash, bytes[at]);
  return hash >>> 2;
}

export function hashText(text: string): number {
  let hash = 1;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit > 0x7f) {
      const bytes = new TextEncoder().encode(text);
      return hashKey(bytes, 0, bytes.length);
    }
    hash = unit === SLASH ? 1 : mix(hash, unit);
  }
  return hash >>> 2;
}

/** Whether all of the text's spellings have its hash. */
export const isAscii = (text: string): boolean => !/[^ -~]/.test(text);

export class KeyFilter {
  /** By `hashKey`: every key that look-up could ask for, and a few more. */
  readonly hashes = new Set<number>();
  /** The words that look-up could want made from subwords. */
  readonly guesses = new Set<string>();

  /** @param first How many rows from the start of the file are wanted whatever their words. */
  constructor(readonly first = 0) {}

  has(hash: number, row: number): boolean {
    return row < this.first || this.hashes.has(hash);
  }

  /** Runs look-up on a source that has nothing, and notes all that it asks for. */
  async add({ terms, texts, strict }: Pick<TermQuery, "terms" | "texts" | "strict">, run: Run): Promise<this> {
    const exact = (text: string): undefined => void this.hashes.add(hashText(text));
    const recorder: Keys = {
      exact,
      spelled: (text) => void (isAscii(text) ? exact(text) : [...spellings(text)].forEach(exact)),
      guessed: (word) => void this.guesses.add(word),
    };
    const match = strict ? (text: string) => matchStrictly(text, recorder) : matcher(recorder);
    for (let i = 0; i < terms.length; i++) {
      exact(termKey(terms[i]));
      match(texts[i]);
      if (i % 512 === 511) await run.poll();
    }
    return this;
  }
}
