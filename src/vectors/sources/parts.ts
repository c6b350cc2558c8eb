// Each kind of source behind one interface. A job's vectors are one part, or several side by side.
import type { Run } from "../../engine/run.js";
import { builtin } from "../../platform/runtime.js";
import { nameOf, type Source } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import type { FileOptions } from "../formats/file.js";
import type { Select } from "../formats/indexed.js";
import { lookUp } from "../lookup/lookup.js";
import { Wanted } from "../lookup/wanted.js";
import { contextBeside, localPath } from "../paths.js";
import { isVectors, type Lexicon, type Matrix, Vectors, type VectorsInit } from "../vectors.js";
import { loadBuiltin } from "./builtin/index.js";
import { checkFinite, type ModelOptions, type Part } from "./source.js";

/** Gives one vector for each text, such as from an embedding service. */
export type EmbedFunction = (texts: string[]) => Matrix | Promise<Matrix>;

/** Words and their vectors, in memory. */
export type HeldVectors =
  | Vectors
  | VectorsInit
  | ReadonlyMap<string, ArrayLike<number>>
  | Record<string, readonly number[] | Float32Array | Float64Array>;

/** A string is a path, a URL, a model's folder, `hf:OWNER/MODEL` or `builtin`. */
export type VectorSource = Source | HeldVectors | EmbedFunction;

export interface PartOptions extends FileOptions, ModelOptions {
  context: boolean;
  contextVectors?: Source | HeldVectors;
  /** The part will be asked more than once. */
  reused: boolean;
}

const FUNCTION_BATCH = 256;

/** The vectors, if the source is some form of them in memory. */
export function heldVectors(source: VectorSource): Vectors | undefined {
  if (isVectors(source)) return source;
  if (source instanceof Map) return new Vectors({ words: [...source.keys()], input: [...source.values()] });
  const isRecord = typeof source === "object" && [Object.prototype, null].includes(Object.getPrototypeOf(source ?? 0));
  if (!isRecord || Symbol.asyncIterator in source) return undefined;
  const { words } = source as Partial<VectorsInit>;
  if (typeof words?.[0] !== "string") return heldVectors(new Map(Object.entries(source)));
  if ("input" in source) return new Vectors(source as VectorsInit);
  throw new RelvecError("Vectors in memory are { words, input }, or a Map from words to their vectors.");
}

/** Whether the source names a transformer, on the hub or in a folder, whose URL ends in a slash. */
export function isModel(source: VectorSource): source is string | URL {
  if (typeof source === "string" && source.startsWith("hf:")) return true;
  const path = localPath(source);
  if (path) return builtin?.("node:fs").existsSync(path) === true && builtin("node:fs").statSync(path).isDirectory();
  return (typeof source === "string" || source instanceof URL) && /^(?!data:)[^?#]*\/$/.test(String(source));
}

export function checkContext(vectors: Lexicon, context: Lexicon): void {
  if (context.dimensions === vectors.dimensions) return;
  throw new RelvecError(
    `The context vectors in ${context.name} have ${context.dimensions} dimensions, but ${vectors.name} has ` +
      `${vectors.dimensions}. Give the context vectors that were trained with it, or remove that file.`,
  );
}

type SelectLexicon = (...args: Parameters<Select>) => Promise<Lexicon>;

async function openStatic(
  source: Source | HeldVectors,
  options: PartOptions,
  run: Run,
): Promise<[string, SelectLexicon]> {
  const held = source === "builtin" ? await loadBuiltin() : heldVectors(source);
  if (held) return [held.name, async () => held];
  const file = source as Source;
  if (options.reused) {
    return [nameOf(file), await (await import("../formats/indexed.js")).indexVectorFile(file, options, run)];
  }
  const { readVectorFile } = await import("../formats/file.js");
  return [nameOf(file), async (wanted, run) => readVectorFile(file, { ...options, wanted: await wanted() }, run)];
}

async function staticPart(source: Source | HeldVectors, options: PartOptions, run: Run): Promise<Part> {
  const contextSource = options.context ? (options.contextVectors ?? contextBeside(source as Source)) : undefined;
  const [name, select] = await openStatic(source, { ...options, context: options.context && !contextSource }, run);
  const selectContext = contextSource && (await openStatic(contextSource, { ...options, context: false }, run))[1];
  return {
    name,
    async answer(request, run) {
      let wanted: Promise<Wanted> | undefined;
      const want = (): Promise<Wanted> => (wanted ??= new Wanted().add(request, run));
      const vectors = await select(want, run);
      const context = selectContext ? await selectContext(want, run) : undefined;
      if (context) checkContext(vectors, context);
      const answer = await lookUp(request, vectors, context, run);
      if (typeof source === "object") checkFinite(name, request.terms, answer);
      return answer;
    },
  };
}

function functionPart(embed: EmbedFunction): Part {
  const name = "the embedding function";
  let dimensions: number | undefined;
  const embedBatch = async (words: string[]): Promise<Vectors> => {
    const input = await embed([...words]);
    if (input?.length === undefined)
      throw new RelvecError(`${name} must return an array of ${count(words.length, "vector")}.`);
    const batch = new Vectors({ words, input, dimensions, name });
    dimensions = batch.dimensions;
    return batch;
  };
  return {
    name,
    async answer({ terms, texts }, run) {
      let input: Float32Array | undefined;
      for (let first = 0; first < texts.length; first += FUNCTION_BATCH) {
        const batch = await embedBatch(texts.slice(first, first + FUNCTION_BATCH));
        input ??= new Float32Array(texts.length * batch.dimensions);
        input.set(batch.input, first * batch.dimensions);
        await run.poll(first / texts.length);
      }
      dimensions ??= (await embedBatch(["word"])).dimensions;
      const answer = {
        dimensions,
        input: input ?? new Float32Array(),
        found: new Uint8Array(terms.length).fill(1),
        outcomes: new Array(terms.length).fill({ step: "model" }),
        keyedByTerm: true,
      };
      checkFinite(name, terms, answer);
      return answer;
    },
  };
}

export async function openPart(source: VectorSource, options: PartOptions, run: Run): Promise<Part> {
  if (typeof source !== "function" && !isModel(source)) return staticPart(source, options, run);
  if (options.contextVectors) throw new RelvecError("--context-vectors goes with word vectors, not with a model.");
  if (typeof source === "function") return functionPart(source);
  return (await import("./transformer/part.js")).transformerPart(source, options, run);
}
