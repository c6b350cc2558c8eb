import { Run, type RunOptions } from "../engine/run.js";
import { filesOf } from "../pairs/origin.js";
import { checkPair, type Pair } from "../pairs/pair.js";
import { LANGUAGE, RUN_OPTIONS, VECTOR_OPTIONS } from "../util/options.js";
import { checkOptions } from "../util/rules.js";
import { count } from "../util/text.js";
import { termMatcher } from "./lookup/lookup.js";
import { queryFor, type TermNames } from "./lookup/query.js";
import { hashText, KeyFilter } from "./lookup/wanted.js";
import type { ModelOptions, VectorSource } from "./sources/source.js";
import { openWords } from "./sources/words.js";
import type { EmbedderOptions, VectorOptions } from "./terms.js";
import { gather, type Lexicon, Vectors } from "./vectors.js";

export interface LoadOptions extends RunOptions, Omit<VectorOptions, "vectors" | "paper" | keyof ModelOptions> {
  /** Keeps only the words that these pairs need, with or without `paper`. */
  pairs?: readonly Pair[];
  /** `false` leaves the context vectors out. */
  context?: boolean;
}

const { vectors: _, ...SOURCE_OPTIONS } = VECTOR_OPTIONS;
const LOAD_OPTIONS = {
  pairs: { type: "pairs" },
  context: { type: "boolean" },
  language: LANGUAGE,
  ...SOURCE_OPTIONS,
  ...RUN_OPTIONS,
} as const;

/** The distinct heads and tails. */
export function termsOf(pairs: readonly Pair[]): string[] {
  const terms = new Set<string>();
  pairs.forEach((pair, i) => {
    checkPair(pair, i);
    terms.add(pair.head).add(pair.tail);
  });
  return [...terms];
}

function select(source: Vectors, used: Set<string>): Vectors {
  const { dimensions } = source;
  const words = source.words.filter((word) => used.has(word));
  const input = gather(words, dimensions, (word) => source.get(word));
  const context = source.hasContext ? gather(words, dimensions, (word) => source.getContext(word)) : undefined;
  return new Vectors({ ...source, words, input, context });
}

function withContext(vectors: Vectors, other: Vectors, run: Run): Vectors {
  const { words, dimensions, name } = vectors;
  const aligned = other.size === words.length && words.every((word, row) => word === other.words[row]);
  const lacking = aligned ? 0 : words.filter((word) => other.indexOf(word) < 0).length;
  if (lacking)
    run.warn(`${other.name} has no context vector for ${count(lacking, "word")} of ${name}; zeros stand in.`);
  const context = aligned ? other.input : gather(words, dimensions, (word) => other.get(word));
  return new Vectors({ ...vectors, context });
}

/** At least the words of a static source that pass the filter, with their context vectors. */
export async function loadWords(
  source: VectorSource,
  filter: KeyFilter | undefined,
  options: EmbedderOptions,
  run: Run,
): Promise<Vectors> {
  const { context = true } = options;
  const keep = filter && ((word: string, row: number) => filter.has(hashText(word), row));
  const unpacked = (words: Lexicon, context: boolean): Vectors => words.unpack?.(context, keep) ?? (words as Vectors);
  const read = await openWords(source, { ...options, context, reused: false }, run);
  run.towards(1);
  const [vectors, other] = await read(async () => filter, run);
  return other ? withContext(unpacked(vectors, false), unpacked(other, false), run) : unpacked(vectors, context);
}

/** Reads static vectors into memory, to look words up or to use in many calls. Default: the built-in vectors. */
export async function loadVectors(source: VectorSource = "builtin", options: LoadOptions = {}): Promise<Vectors> {
  checkOptions(options, LOAD_OPTIONS);
  const run = new Run(options);
  run.stage("vectors");
  const { pairs } = options;
  if (!pairs) return loadWords(source, undefined, options, run);

  const { labels, texts }: Partial<TermNames> = filesOf(pairs) ?? {};
  const terms = termsOf(pairs);
  const queries = [false, true].map((paper) => queryFor(terms, { ...options, labels, texts, paper }));
  const filter = new KeyFilter();
  for (const each of queries) await filter.add(each, run);
  const vectors = await loadWords(source, filter, options, run);
  // The rows that were kept in case a better spelling was missing can go now.
  const used = new Set<string>();
  for (const each of queries) {
    const match = termMatcher(vectors, each);
    for (const [i, term] of each.terms.entries()) {
      for (const key of match(term, each.texts[i])?.keys ?? []) used.add(key);
      if (i % 512 === 511) await run.poll();
    }
  }
  return select(vectors, used);
}
