// From terms to a table of vectors, whatever the source.
import type { Run } from "../engine/run.js";
import type { Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import type { FileOptions } from "./formats/file.js";
import { type Coverage, checkNames, measureCoverage } from "./lookup/coverage.js";
import type { Answer } from "./lookup/lookup.js";
import type { TermQuery } from "./lookup/query.js";
import { type Recipe, referenceTo, sourceOf } from "./recipe.js";
import { type HeldVectors, openPart, type VectorSource } from "./sources/parts.js";
import type { ModelOptions, Part } from "./sources/source.js";
import type { TermTable } from "./table.js";

export { addCoverage, type Coverage, checkCoverage } from "./lookup/coverage.js";
export { type Recipe, rebaseRecipe } from "./recipe.js";
export type { VectorSource } from "./sources/parts.js";

export interface VectorOptions extends FileOptions, ModelOptions {
  /** Several sources are joined side by side. Default: the built-in vectors. */
  vectors?: VectorSource | VectorSource[];
  /** Output (context) vectors. Default: the source's own, or `x.context.bin` beside `x.bin`. */
  contextVectors?: Source | HeldVectors;
  /** The text to embed in place of a term, such as the name of an identifier. `readMapping` reads it from a file. */
  terms?: ReadonlyMap<string, string> | Record<string, string>;
  /** The language of the terms, for multilingual Numberbatch. Default: `en`. */
  language?: string;
  /** The papers' look-up: the exact key, or else the mean of a term's words if all are known. */
  paper?: boolean;
}

export interface EmbedderOptions extends VectorOptions {
  /** Whether to fill the table's `context`, where there are context vectors. */
  context?: boolean;
  /** Texts for the terms that `terms` does not name. */
  labels?: ReadonlyMap<string, string>;
  /** A saved model's recipe. `vectors` and `contextVectors` replace its own, and `terms` adds to its own. */
  recipe?: Recipe;
}

export type Embedded = TermTable & { coverage: Coverage };

export interface Embedder {
  dimensions: number;
  recipe: Recipe;
  /** `labels` stands in for the embedder's own. */
  embed(terms: string[], run: Run, labels?: ReadonlyMap<string, string>): Promise<Embedded>;
  close(): void;
}

export function entriesOf(terms: VectorOptions["terms"] = {}): [string, string][] {
  if (typeof terms !== "object")
    throw new RelvecError("terms must be a Map from terms to texts. Read a file with readMapping.");
  return terms instanceof Map ? [...terms] : Object.entries(terms);
}

/** Side by side. A term is found if any part has it, or under `strict` if all do. */
function join(answers: Answer[], strict: boolean): Answer {
  if (answers.length === 1) return answers[0];
  const outcomes = answers[0].outcomes.map((_, i) => {
    const each = answers.map(({ outcomes }) => outcomes[i]);
    return strict && each.includes(undefined)
      ? undefined
      : (each.find((one) => one && !one.partial) ?? each.find(Boolean));
  });
  const dimensions = answers.reduce((sum, answer) => sum + answer.dimensions, 0);
  const joined = (key: "input" | "context"): Float32Array => {
    const matrix = new Float32Array(outcomes.length * dimensions);
    let column = 0;
    for (const { [key]: part, dimensions: width } of answers) {
      outcomes.forEach((outcome, i) => {
        if (outcome && part) matrix.set(part.subarray(i * width, (i + 1) * width), i * dimensions + column);
      });
      column += width;
    }
    return matrix;
  };
  return {
    dimensions,
    input: joined("input"),
    context: answers.every(({ context }) => context) ? joined("context") : undefined,
    found: Uint8Array.from(outcomes, (outcome) => (outcome ? 1 : 0)),
    outcomes,
    keyedByTerm: answers.some(({ keyedByTerm }) => keyedByTerm),
  };
}

/** The options with a recipe's choices filled in. */
function settle(options: EmbedderOptions): EmbedderOptions & { vectors: VectorSource[] } {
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
    ignoreCount: options.ignoreCount || (own && recipe.ignoreCount),
    terms: new Map([...(recipe.terms ?? []), ...entriesOf(terms)]),
    language: recipe.language,
    paper: recipe.strict,
  };
}

/** How the terms will be looked up. */
export function requestFor(terms: string[], options: EmbedderOptions, names: ReadonlyMap<string, string>): TermQuery {
  const { labels, paper = false, language = "en", context = false } = options;
  const texts = names.size || labels ? terms.map((term) => names.get(term) || labels?.get(term) || term) : terms;
  return { terms, texts, strict: paper, language: language.toLowerCase().split("-")[0], context };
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
      "--context-vectors goes with one --vectors. For several, put x.context.bin beside each x.bin.",
    );
  }
  const names = new Map(entriesOf(options.terms));
  const parts: Part[] = [];
  const close = (): void => {
    for (const part of parts) part.close?.();
  };
  try {
    for (const source of vectors) parts.push(await openPart(source, { ...options, context, reused }, run));
  } catch (error) {
    close();
    throw error;
  }
  const name = parts.map((part) => part.name).join(" + ");

  async function embed(terms: string[], run: Run, labels = options.labels): Promise<Embedded> {
    const request = requestFor(terms, { ...options, labels }, names);
    if (names.size && !given.recipe) checkNames(terms, request.texts, names, run);
    const answers: Answer[] = [];
    for (const part of parts) {
      if (!reused) run.towards((answers.length + 1) / parts.length);
      answers.push(await part.answer(request, run));
    }
    const { outcomes, keyedByTerm = false, ...table } = join(answers, request.strict);
    if (given.recipe && table.dimensions !== given.recipe.dimensions) {
      throw new RelvecError(
        `The model was made with vectors of ${given.recipe.dimensions} dimensions, but ${name} has ${table.dimensions}. ` +
          `Give it ${given.recipe.vectors.map((source) => source.name).join(" + ")} with --vectors.`,
      );
    }
    return { ...table, coverage: measureCoverage(name, terms, request.texts, outcomes, keyedByTerm) };
  }

  const recipeFor = (dimensions: number): Recipe => ({
    vectors: vectors.map(referenceTo),
    contextVectors: context && contextVectors ? referenceTo(contextVectors) : undefined,
    vectorWords: vectorWords ? referenceTo(vectorWords) : undefined,
    dimensions,
    strict: options.paper ?? false,
    language: options.language ?? "en",
    ignoreCount: ignoreCount || undefined,
    terms: names.size ? [...names] : undefined,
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
