// What a source of vectors is to its user, and what each kind of source must provide.
import type { Run } from "../../engine/run.js";
import type { Source } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import type { FileOptions } from "../formats/format.js";
import type { TermVectors } from "../lookup/lookup.js";
import type { TermQuery } from "../lookup/query.js";
import type { KeyFilter } from "../lookup/wanted.js";
import type { Lexicon, Matrix, Vectors, VectorsInit } from "../vectors.js";

/** Gives one vector for each text, such as from an embedding service. */
export type EmbedFunction = (texts: string[]) => Matrix | Promise<Matrix>;

/** Words and their vectors, in memory. */
export type HeldVectors =
  | Vectors
  | VectorsInit
  | ReadonlyMap<string, ArrayLike<number>>
  | Record<string, readonly number[] | Float32Array | Float64Array>;

/** A string is a path, a URL, a model's folder, `hf:OWNER/MODEL`, `openai:MODEL`, `builtin` or `none`. */
export type VectorSource = Source | HeldVectors | EmbedFunction;

export type Pooling = "cls" | "max" | "mean" | "mean_sqrt_len_tokens" | "weightedmean" | "lasttoken";

/** How a transformer makes one vector of a text. */
export interface SentenceConfig {
  pooling: Pooling[];
  normalise: boolean;
  /** A stage that only the ONNX graph itself can supply, such as `Dense`. */
  foreignStage?: string;
  maxTokens?: number;
  lowerCase: boolean;
  prompt: string;
}

/** A source as a model remembers it. `path` is a file or a folder; `given` cannot be found again. */
export interface Reference {
  kind: "builtin" | "none" | "hub" | "service" | "path" | "given";
  name: string;
  /** A transformer's, so that a copy of its weights gives the same vectors wherever it lies. */
  config?: SentenceConfig;
}

export interface ModelOptions {
  /** How a transformer's tokens become one vector. Default: as its files, or its original's, say. */
  pooling?: Pooling;
  /** `false` keeps the vectors of a transformer or a service out of the cache on disk. */
  cache?: boolean;
  /** The module @huggingface/transformers, where relvec cannot import it by that name, as in a page with no bundler. */
  transformers?: object;
}

export interface SourceOptions extends FileOptions, ModelOptions {
  context: boolean;
  contextVectors?: Source | HeldVectors;
  /** The source will be asked more than once. */
  reused?: boolean;
  /** What a saved model had in this place. */
  trained?: Reference;
}

/** Gives at least the words that pass the filter, or with none all. It asks for the filter only if it has to. */
export type ReadWords<T = Lexicon> = (filter: () => Promise<KeyFilter | undefined>, run: Run) => Promise<T>;

/** `partial` says that some of the text was unknown. */
export type Encoded = [text: string, vector: Float32Array, partial?: boolean];

/** Makes a vector of any text. */
export interface Encoder {
  name: string;
  /** Where it is known without encoding a text. */
  dimensions?: number;
  config?: SentenceConfig;
  /** Changes when the vectors would. With it, they are cached on disk. */
  stamp?: string;
  /** It knows the terms as they are spelt, so an identifier is not put into words for it. */
  keyedByTerm?: boolean;
  /** Hands over the vectors batch by batch, and may then overwrite them. A text of which it can make nothing is left out. */
  encode(texts: string[], run: Run, deliver: (batch: Encoded[]) => void): Promise<void>;
  close?(): void;
}

/** An open source of any kind. A job has one, or several side by side. */
export interface SourceEmbedder {
  config?: SentenceConfig;
  embed(query: TermQuery, run: Run): Promise<TermVectors>;
  close?(): void;
}

/** Files are checked as they are parsed; this is for numbers that a program or a model hands over. */
export function checkFinite(terms: string[], { name, input, context, dimensions }: TermVectors): void {
  for (const matrix of context ? [input, context] : [input]) {
    let at = 0;
    while (at < matrix.length && Number.isFinite(matrix[at])) at++;
    if (at === matrix.length) continue;
    const term = terms[Math.floor(at / dimensions)];
    throw new RelvecError(`${name}: the vector of ${quote(term)} has a non-finite value.`);
  }
}
