// Term look-up for every source of static vectors: which keys stand for a term.
import { abridged, isCode, isFiller, lemmaOf, localName, singulars, splitCamelCase } from "./spelling.js";

/** The ways in which a term can be found, in the order in which they are tried. */
export const STEPS = ["exact", "spelling", "identifier", "singular", "subwords", "phrase"] as const;
export type Step = (typeof STEPS)[number];

/** What look-up asks of a source. Each answer is a key of the source, or undefined. */
export interface Keys {
  exact(text: string): string | undefined;
  /** In any of `spellings(text)`. */
  spelled(text: string): string | undefined;
  /** From character n-grams. */
  guessed(word: string): string | undefined;
}

export interface Match {
  step: Step;
  /** The term's vector is the mean of these keys' vectors. */
  keys: string[];
  /** Some of the term's words are unknown. */
  partial?: boolean;
}

/** Longer text is a passage, and no source has a key for it. */
const LONGEST_KEY = 200;

function firstOf(texts: string[], find: (text: string) => string | undefined): string | undefined {
  for (const text of texts) {
    const key = find(text);
    if (key !== undefined) return key;
  }
}

function single(step: Step, key: string | undefined): Match | undefined {
  return key === undefined ? undefined : { step, keys: [key] };
}

/** The papers' look-up: the key itself, or else the mean of the words of a lemma or an IRI's name, if every one is known. */
export function matchStrictly(term: string, source: Keys): Match | undefined {
  const exact = single("exact", source.exact(term));
  if (exact) return exact;
  const words = localName(term).split(/[ _]/).filter(Boolean);
  const keys = words.flatMap((word) => source.exact(word) ?? []);
  if (keys.length && keys.length === words.length) return { step: keys.length > 1 ? "phrase" : "identifier", keys };
}

/** Returns a function that finds a term by the first step that works. */
export function matcher(source: Keys): (term: string) => Match | undefined {
  const spelled = (text: string): string | undefined =>
    source.spelled(text) ?? (/[\s_\d]/.test(text) ? firstOf(abridged(text), source.spelled) : undefined);
  const singular = (text: string): string | undefined => firstOf(singulars(text), source.spelled);
  const guessed = (word: string): string | undefined =>
    /\p{L}/u.test(word) && !/[\s_]/.test(word) && !isCode(word) ? source.guessed(word) : undefined;

  type Word = [text: string, key: string | undefined];
  const tokens = new Map<string, Word[]>();
  /** A token such as "U.S." is one word if the source has it, and else as many as its punctuation makes. */
  function wordsOf(token: string): Word[] {
    let words = tokens.get(token);
    if (words) return words;
    if (token.length > LONGEST_KEY) return [[token, undefined]];
    const key = source.spelled(token);
    const pieces = splitCamelCase(token.replace(/['’]s\b/, "")).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    if (key !== undefined && pieces.length) words = [[token, key]];
    else if (pieces[0] === token) words = [[token, singular(token) ?? guessed(token)]];
    else words = pieces.flatMap(wordsOf);
    tokens.set(token, words);
    return words;
  }

  function phrase(text: string): Match | undefined {
    const words = text.split(/[\s_]+/).flatMap(wordsOf);
    const known = words.filter(([, key]) => key !== undefined);
    const partial = known.length < words.length;
    if (!known.length || (partial && known.every(([word]) => isFiller(word)))) return undefined;
    // In "sample_0815" the number is what tells the term from its like.
    if (!/\s/.test(text) && words.some(([word, key]) => key === undefined && /\d/.test(word))) return undefined;
    return { step: "phrase", keys: known.map(([, key]) => key as string), partial };
  }

  return (term) => {
    const exact = single("exact", source.exact(term));
    if (exact) return exact;
    if (term.length > LONGEST_KEY && /\s/.test(term)) return phrase(term);
    if (term.length > 10 * LONGEST_KEY) return undefined;
    const respelled = single("spelling", spelled(term));
    if (respelled) return respelled;
    const name = localName(term);
    // A lemma such as "b12" is a name, but the "C12" that ends an IRI is a serial number.
    if (isCode(name) && (name === term || name !== lemmaOf(term))) return undefined;
    const readable = /\s/.test(name) ? name : splitCamelCase(name);
    const names = [...new Set([term, name, readable])].slice(1);
    return (
      single("identifier", firstOf(names, spelled)) ??
      single("singular", singular(readable)) ??
      single("subwords", guessed(readable)) ??
      (/^[a-z]*$/.test(name) ? undefined : phrase(name))
    );
  };
}
