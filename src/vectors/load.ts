import { Run, type RunOptions } from "../engine/run.js";
import { filesOf } from "../pairs/origin.js";
import { checkPair, type Pair } from "../pairs/pair.js";
import type { Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { count } from "../util/text.js";
import { termMatcher } from "./lookup/lookup.js";
import { hashText, Wanted } from "./lookup/wanted.js";
import { contextBeside } from "./paths.js";
import { loadBuiltin } from "./sources/builtin/index.js";
import { checkContext, heldVectors, isModel, type VectorSource } from "./sources/parts.js";
import type { ModelOptions } from "./sources/source.js";
import { type EmbedderOptions, entriesOf, requestFor, type VectorOptions } from "./terms.js";
import { gather, type Lexicon, Vectors } from "./vectors.js";

export interface LoadOptions extends RunOptions, Omit<VectorOptions, "vectors" | "paper" | keyof ModelOptions> {
  /** Keeps only the words that these pairs need, with or without `paper`. */
  pairs?: readonly Pair[];
  /** `false` leaves the context vectors out. */
  context?: boolean;
}

/** The distinct heads and tails. */
export function termsOf(pairs: readonly Pair[]): string[] {
  const terms = new Set<string>();
  pairs.forEach((pair, i) => {
    checkPair(pair, i);
    terms.add(pair.head).add(pair.tail);
  });
  return [...terms];
}

function select(source: Lexicon, words: string[]): Vectors {
  const { name, dimensions, subwords, keyedByTerm } = source;
  const input = gather(words, dimensions, (word) => source.get(word));
  const context = source.hasContext ? gather(words, dimensions, (word) => source.getContext(word)) : undefined;
  return new Vectors({ words, input, context, dimensions, name, subwords, keyedByTerm });
}

function withContext(vectors: Vectors, other: Vectors, run: Run): Vectors {
  checkContext(vectors, other);
  const { words, input, dimensions, name, subwords, keyedByTerm } = vectors;
  const aligned = other.size === words.length && words.every((word, row) => word === other.words[row]);
  const lacking = aligned ? 0 : words.filter((word) => other.indexOf(word) < 0).length;
  if (lacking)
    run.warn(`${other.name} has no context vector for ${count(lacking, "word")} of ${name}; zeros stand in.`);
  const context = aligned ? other.input : gather(words, dimensions, (word) => other.get(word));
  return new Vectors({ words, input, context, dimensions, name, subwords, keyedByTerm });
}

/** At least the wanted words of a static source, with their context vectors. */
export async function loadWanted(
  source: VectorSource,
  wanted: Wanted | undefined,
  options: EmbedderOptions,
  run: Run,
): Promise<Vectors> {
  if (typeof source === "function" || isModel(source)) {
    throw new RelvecError("A model has no list of words. Pass it as `vectors`, or embed your pairs with it.");
  }
  const read = async (source: VectorSource, context: boolean): Promise<Vectors> => {
    if (source !== "builtin") {
      const file = { ...options, wanted, context };
      return heldVectors(source) ?? (await import("./formats/file.js")).readVectorFile(source as Source, file, run);
    }
    return (await loadBuiltin()).unpack(context, wanted && ((word, row) => wanted.has(hashText(word), row)));
  };
  const { context = true } = options;
  const contextSource = context ? (options.contextVectors ?? contextBeside(source as Source)) : undefined;
  run.towards(contextSource ? 0.5 : 1);
  const vectors = await read(source, context && !contextSource);
  run.towards(1);
  return contextSource ? withContext(vectors, await read(contextSource, false), run) : vectors;
}

/** Reads static vectors into memory, to look words up or to use in many calls. Default: the built-in vectors. */
export async function loadVectors(source: VectorSource = "builtin", options: LoadOptions = {}): Promise<Vectors> {
  const run = new Run(options);
  run.stage("vectors");
  const { pairs } = options;
  if (!pairs) return loadWanted(source, undefined, options, run);

  const labelled = { ...options, labels: filesOf(pairs)?.labels };
  const request = requestFor(termsOf(pairs), labelled, new Map(entriesOf(options.terms)));
  const requests = [false, true].map((strict) => ({ ...request, strict }));
  const wanted = new Wanted();
  for (const each of requests) await wanted.add(each, run);
  const vectors = await loadWanted(source, wanted, options, run);
  // The rows that were kept in case a better spelling was missing can go now.
  const used = new Set<string>();
  for (const each of requests) {
    const match = termMatcher(vectors, each);
    for (const [i, term] of each.terms.entries()) {
      for (const key of match(term, each.texts[i])?.keys ?? []) used.add(key);
      if (i % 512 === 511) await run.poll();
    }
  }
  return select(
    vectors,
    vectors.words.filter((word) => used.has(word)),
  );
}
