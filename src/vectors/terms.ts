// From terms to a table of vectors, whatever the source.
import type { Run } from "../engine/run.js";
import type { Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import type { FileOptions } from "./formats/format.js";
import { type Coverage, checkNames, measureCoverage } from "./lookup/coverage.js";
import type { TermVectors } from "./lookup/lookup.js";
import {
  type LookupOptions,
  mergeTerms,
  type QueryOptions,
  queryFor,
  type TermNames,
  termNames,
} from "./lookup/query.js";
import { type Recipe, referenceTo, sourceOf } from "./recipe.js";
import type { HeldVectors, ModelOptions, SourceEmbedder, SourceOptions, VectorSource } from "./sources/source.js";
import { kindOf } from "./sources/sources.js";
import { wordEmbedder } from "./sources/words.js";
import type { TermTable } from "./table.js";

export interface VectorOptions extends FileOptions, ModelOptions, LookupOptions {
  /** Several sources are joined side by side. Default: the built-in vectors. */
  vectors?: VectorSource | VectorSource[];
  /** Output (context) vectors. Default: the source's own, or `x.context.bin` beside `x.bin`. */
  contextVectors?: Source | HeldVectors;
}

export interface EmbedderOptions extends VectorOptions, QueryOptions {
  /** A saved model's recipe. `vectors` and `contextVectors` replace its own, and `terms` adds to its own. */
  recipe?: Recipe;
  /** The words of sentences, to embed in the same pass. They are no terms: they have no names, and no part in coverage. */
  words?: readonly string[];
}

export type Embedded = TermTable & { coverage: Coverage; words: TermTable };

export interface Embedder {
  dimensions: number;
  recipe: Recipe;
  /** `labels`, `texts` and `words` stand in for the embedder's own. */
  embed(
    terms: string[],
    run: Run,
    labels?: TermNames["labels"],
    texts?: TermNames["texts"],
    words?: readonly string[],
  ): Promise<Embedded>;
  close(): void;
}

/** Side by side. A term is found if any source has it, or under `strict` if all do. */
function join(tables: TermVectors[], strict: boolean): TermVectors {
  if (tables.length === 1) return tables[0];
  const outcomes = tables[0].outcomes.map((_, i) => {
    const each = tables.map(({ outcomes }) => outcomes[i]);
    return strict && each.includes(undefined)
      ? undefined
      : (each.find((one) => one && !one.partial) ?? each.find(Boolean));
  });
  const dimensions = tables.reduce((sum, table) => sum + table.dimensions, 0);
  const joined = (key: "input" | "context"): Float32Array => {
    const matrix = new Float32Array(outcomes.length * dimensions);
    let column = 0;
    for (const { [key]: part, dimensions: width } of tables) {
      outcomes.forEach((outcome, i) => {
        if (outcome && part) matrix.set(part.subarray(i * width, (i + 1) * width), i * dimensions + column);
      });
      column += width;
    }
    return matrix;
  };
  return {
    name: tables.map(({ name }) => name).join(" + "),
    dimensions,
    input: joined("input"),
    context: tables.every(({ context }) => context) ? joined("context") : undefined,
    outcomes,
    keyedByTerm: tables.some(({ keyedByTerm }) => keyedByTerm),
  };
}

/** The options with a recipe's choices filled in. */
function settle(options: EmbedderOptions): Omit<EmbedderOptions, "vectors"> & { vectors: VectorSource[] } {
  const { recipe, context, terms } = options;
  const given = options.vectors === undefined ? [] : [options.vectors].flat();
  if (!recipe) return { ...options, vectors: given.length ? given : ["builtin"] };
  const own = !given.length;
  const recalled = (key: "contextVectors" | "vectorWords"): string | undefined =>
    own && recipe[key] ? sourceOf(recipe[key]) : undefined;
  return {
    ...options,
    vectors: own ? recipe.vectors.map(sourceOf) : given,
    contextVectors: options.contextVectors ?? (context ? recalled("contextVectors") : undefined),
    vectorWords: options.vectorWords ?? recalled("vectorWords"),
    vectorWordsColumns: options.vectorWordsColumns ?? (own ? recipe.vectorWordsColumns : undefined),
    ignoreCount: options.ignoreCount || (own && recipe.ignoreCount),
    terms: mergeTerms({ labels: new Map(recipe.terms), texts: new Map(recipe.texts) }, terms),
    language: recipe.language,
    paper: recipe.strict,
  };
}

async function openSource(source: VectorSource, options: SourceOptions, run: Run): Promise<SourceEmbedder> {
  const { encoder } = kindOf(source);
  if (!encoder) return wordEmbedder(source, options, run);
  if (options.contextVectors) throw new RelvecError("`contextVectors` goes with word vectors, not with a model.");
  const { textEmbedder } = await import("./sources/encoded.js");
  return textEmbedder(await encoder(source, options, run), options);
}

async function open(
  given: EmbedderOptions,
  reused: boolean,
  run: Run,
): Promise<Pick<Embedder, "embed" | "close"> & { recipeFor(dimensions: number): Recipe }> {
  const options = settle(given);
  const { vectors, contextVectors, vectorWords, ignoreCount, context = false } = options;
  if (vectors.length > 1 && contextVectors) {
    throw new RelvecError(
      "`contextVectors` goes with one source of `vectors`. For several, put x.context.bin beside each x.bin.",
    );
  }
  if (vectors.length > 1 && vectors.includes("none")) throw new RelvecError('`vectors: "none"` goes with no others.');
  const names = termNames(options.terms);
  const sources: SourceEmbedder[] = [];
  const close = (): void => {
    for (const source of sources) source.close?.();
  };
  try {
    for (const [i, source] of vectors.entries()) {
      const trained = given.recipe?.vectors[i];
      sources.push(await openSource(source, { ...options, context, reused, trained }, run));
    }
    if (options.pooling && !sources.some(({ config }) => config)) {
      throw new RelvecError("`pooling` goes with a transformer, and `vectors` names none.");
    }
  } catch (error) {
    close();
    throw error;
  }

  async function embed(
    terms: string[],
    run: Run,
    labels = options.labels,
    texts = options.texts,
    words = options.words ?? [],
  ): Promise<Embedded> {
    const query = queryFor(terms, { ...options, terms: names, labels, texts });
    if (names.labels.size && !given.recipe) checkNames(terms, query.texts, names.labels, run);
    const withWords = (own: string[]): string[] => (words.length ? own.concat(words) : own);
    const whole = { ...query, terms: withWords(terms), texts: withWords(query.texts), labels: withWords(query.labels) };
    const tables: TermVectors[] = [];
    for (const source of sources) {
      if (!reused) run.towards((tables.length + 1) / sources.length);
      tables.push(await source.embed(whole, run));
    }
    const joined = join(tables, query.strict);
    const { name, outcomes, dimensions, input, context } = joined;
    if (given.recipe && dimensions !== given.recipe.dimensions) {
      throw new RelvecError(
        `The model was made with vectors of ${given.recipe.dimensions} dimensions, but ${name} has ${dimensions}. ` +
          `Give it ${given.recipe.vectors.map((source) => source.name).join(" + ")} with \`vectors\`.`,
      );
    }
    const found = Uint8Array.from(outcomes, (outcome) => (outcome ? 1 : 0));
    const [n, end] = [terms.length, terms.length * dimensions];
    return {
      ...{ dimensions, input: input.subarray(0, end), context: context?.subarray(0, end), found: found.subarray(0, n) },
      words: { dimensions, input: input.subarray(end), context: context?.subarray(end), found: found.subarray(n) },
      coverage: measureCoverage(query, { ...joined, outcomes: outcomes.slice(0, n) }),
    };
  }

  const recipeFor = (dimensions: number): Recipe => ({
    vectors: vectors.map((source, i) => ({
      ...referenceTo(source),
      ...(sources[i].config && { config: sources[i].config }),
    })),
    contextVectors: context && contextVectors ? referenceTo(contextVectors) : undefined,
    vectorWords: vectorWords ? referenceTo(vectorWords) : undefined,
    vectorWordsColumns: options.vectorWordsColumns,
    dimensions,
    strict: options.paper ?? false,
    language: options.language ?? "en",
    ignoreCount: ignoreCount || undefined,
    terms: names.labels.size ? [...names.labels] : undefined,
    texts: names.texts?.size ? [...names.texts] : undefined,
  });
  return { embed, close, recipeFor };
}

/** One row for each term, reading only what they need. It starts the stage "vectors". Follow it with `checkCoverage`. */
export async function embedTerms(
  terms: string[],
  options: EmbedderOptions,
  run: Run,
): Promise<Embedded & { recipe: Recipe }> {
  run.stage("vectors");
  const { embed, close, recipeFor } = await open(options, false, run);
  const embedded = await embed(terms, run).finally(close);
  return { ...embedded, recipe: recipeFor(embedded.dimensions) };
}

/** For terms that come in batches. It holds no file open, so only a transformer gains from `close`. */
export async function openEmbedder(options: EmbedderOptions, run: Run): Promise<Embedder> {
  run.stage("vectors");
  run.towards(1);
  const { embed, close, recipeFor } = await open(options, true, run);
  const { dimensions } = await embed([], run).catch((error) => {
    close();
    throw error;
  });
  return { dimensions, recipe: recipeFor(dimensions), embed, close };
}
