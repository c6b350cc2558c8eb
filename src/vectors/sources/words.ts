// Sources with a list of words: their context vectors, and terms looked up in them.
import type { Run } from "../../engine/run.js";
import type { Source } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { lookUp } from "../lookup/lookup.js";
import { KeyFilter } from "../lookup/wanted.js";
import { contextBeside } from "../paths.js";
import type { Lexicon } from "../vectors.js";
import { checkFinite, type ReadWords, type SourceEmbedder, type SourceOptions, type VectorSource } from "./source.js";
import { kindOf } from "./sources.js";

/** A refusal shows this many of a file's keys. */
const SAMPLE_KEYS = 4;

function open(source: VectorSource, options: SourceOptions, run: Run): Promise<ReadWords> {
  const { words } = kindOf(source);
  if (words) return words(source, options, run);
  throw new RelvecError("This needs word vectors: a model has no list of words. `embed` makes one of your terms.");
}

/** Reads a source, and its context vectors where those are a source of their own. */
export async function openWords(
  source: VectorSource,
  options: SourceOptions,
  run: Run,
): Promise<ReadWords<[vectors: Lexicon, context?: Lexicon]>> {
  const beside = kindOf(source).named ? undefined : contextBeside(source as Source);
  const contextSource = options.context ? (options.contextVectors ?? beside) : undefined;
  const read = await open(source, { ...options, context: options.context && !contextSource }, run);
  const readContext = contextSource ? await open(contextSource, { ...options, context: false }, run) : undefined;
  return async (filter, run) => {
    const vectors = await read(filter, run);
    const context = await readContext?.(filter, run);
    if (!context || context.dimensions === vectors.dimensions) return [vectors, context];
    throw new RelvecError(
      `The context vectors in ${context.name} have ${context.dimensions} dimensions, but ${vectors.name} has ` +
        `${vectors.dimensions}. Give the context vectors that were trained with it, or remove that file.`,
    );
  };
}

export async function wordEmbedder(source: VectorSource, options: SourceOptions, run: Run): Promise<SourceEmbedder> {
  const read = await openWords(source, options, run);
  return {
    async embed(query, run) {
      let filter: Promise<KeyFilter> | undefined;
      const [vectors, context] = await read(() => (filter ??= new KeyFilter(SAMPLE_KEYS).add(query, run)), run);
      const found = await lookUp(query, vectors, context, run);
      if (typeof source === "object") checkFinite(query.terms, found);
      if (source === "builtin") return found;
      const sampleKeys = Array.from({ length: Math.min(SAMPLE_KEYS, vectors.size) }, (_, row) => vectors.word(row));
      return { ...found, sampleKeys };
    },
  };
}
