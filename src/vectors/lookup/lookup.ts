import type { Run } from "../../engine/run.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import type { TermTable } from "../table.js";
import type { Lexicon } from "../vectors.js";
import { type Mean, openMean } from "../workspace.js";
import type { Outcome } from "./coverage.js";
import { type Keys, type Match, matcher, matchStrictly } from "./match.js";
import type { TermQuery } from "./query.js";
import { languageOf, spellings, termKey } from "./spelling.js";
import { hashText, isAscii } from "./wanted.js";

/** What one source has for a query. A term with no outcome has a row of zeros. */
export interface TermVectors extends Omit<TermTable, "found"> {
  /** What messages call the source. */
  name: string;
  outcomes: Outcome[];
  /** The source was made for these very terms. */
  keyedByTerm?: boolean;
  /** Some keys of a list of words, for a message. */
  sampleKeys?: string[];
}

const KEYS_PER_MISS = 32;

/** A key with no language in it is taken to be in the job's, so it does not stand for a `foreign` term. */
function keysOf(vectors: Lexicon, language: string, foreign: boolean): Keys {
  const prefix = `/c/${language}/`;
  const exact = (text: string): string | undefined => {
    if (vectors.indexOf(text) >= 0 && (!foreign || text.startsWith(prefix))) return text;
    return vectors.indexOf(prefix + text) >= 0 ? prefix + text : undefined;
  };
  // A phrase has some twenty spellings. Once misses have cost as much as hashing every key, one hash rules them all out.
  let hashes: Set<number> | undefined;
  let misses = 0;
  return {
    exact,
    spelled(text) {
      if (hashes && isAscii(text) && !hashes.has(hashText(text))) return undefined;
      for (const spelling of spellings(text)) {
        const key = exact(spelling);
        if (key !== undefined) return key;
      }
      if (++misses === Math.ceil(vectors.size / KEYS_PER_MISS))
        hashes = new Set(Array.from({ length: vectors.size }, (_, row) => hashText(vectors.word(row))));
    },
    guessed: (word) => (!foreign && vectors.subwords?.(word) ? word : undefined),
  };
}

/** Returns a function that finds the keys for a term and its text. */
export function termMatcher(
  vectors: Lexicon,
  { strict, language }: Pick<TermQuery, "strict" | "language">,
): (term: string, text: string) => Match | undefined {
  const matchers = new Map<string, (text: string) => Match | undefined>();
  const matcherFor = (own = language): ((text: string) => Match | undefined) => {
    let match = matchers.get(own);
    if (match) return match;
    const keys = keysOf(vectors, own, own !== language);
    match = strict ? (text) => matchStrictly(text, keys) : matcher(keys);
    matchers.set(own, match);
    return match;
  };
  return (term, text) => {
    // A key that is an IRI can only be meant for that IRI, but "7" or "bank" may be anything.
    const own = vectors.keyedByTerm ? termKey(term) : text !== term && term.includes("://") && term;
    if (own !== false && vectors.indexOf(own) >= 0) return { step: "exact", keys: [own] };
    return matcherFor(languageOf(term))(text);
  };
}

/** `context` holds the context vectors as its input vectors. Without it, `vectors` may have its own. */
export async function lookUp(
  query: TermQuery,
  vectors: Lexicon,
  context: Lexicon | undefined,
  run: Run,
): Promise<TermVectors> {
  const { terms, texts } = query;
  const { name, dimensions } = vectors;
  const match = termMatcher(vectors, query);
  const newMatrix = (): Float32Array => new Float32Array(terms.length * dimensions);
  const table: TermVectors = {
    name,
    dimensions,
    input: newMatrix(),
    context: query.context && (context || vectors.hasContext) ? newMatrix() : undefined,
    outcomes: new Array(terms.length).fill(undefined),
    keyedByTerm: vectors.keyedByTerm,
  };
  const contextOf = (key: string): Float32Array | undefined => (context ? context.get(key) : vectors.getContext(key));
  const lacking: string[] = [];
  let mean: Mean | undefined;
  for (let i = 0; i < terms.length; i++) {
    if (i % 512 === 511) await run.poll();
    const found = match(terms[i], texts[i]);
    if (!found) continue;
    if (found.keys.length > 1) mean ??= await openMean();
    const put = (matrix: Float32Array, rows: Float32Array[]): void =>
      matrix.set(rows.length > 1 ? (mean as Mean)(rows) : rows[0], i * dimensions);
    if (table.context) {
      const rows = found.keys.map(contextOf).filter((row) => row !== undefined);
      if (query.strict && rows.length < found.keys.length) continue;
      if (rows.length) put(table.context, rows);
      else lacking.push(terms[i]);
    }
    put(
      table.input,
      found.keys.map((key) => vectors.get(key) as Float32Array),
    );
    table.outcomes[i] = found;
  }
  if (lacking.length) {
    if (context && !table.context?.some(Boolean)) {
      throw new RelvecError(
        `${context.name} has none of the words found in ${name}. Give the context vectors that were trained with it.`,
      );
    }
    run.warn(
      `${context?.name ?? name} has no context vector for ${count(lacking.length, "term")}, such as ${quote(lacking[0])}; zeros stand in.`,
    );
  }
  return table;
}
