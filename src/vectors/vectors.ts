import { RelvecError, wholeNumber } from "../util/errors.js";
import { count, quote } from "../util/text.js";
import { MAX_DIMENSIONS } from "./workspace.js";

/** A flat [words × dimensions] array, or one array for each word. */
export type Matrix = Float32Array | Float64Array | readonly ArrayLike<number>[];

export interface VectorsInit {
  words: string[];
  input: Matrix;
  /** The output (context) vectors. */
  context?: Matrix;
  /** Needed only when there are no words. */
  dimensions?: number;
  /** What messages call these vectors. */
  name?: string;
  /** Makes a vector for a word that is not listed, as fastText does from its character n-grams. */
  subwords?: (word: string) => Float32Array | undefined;
  /** Set by `embed`: the words are terms as the pairs spell them, so no other text is looked up in their place. */
  keyedByTerm?: boolean;
}

/** What term look-up needs of static vectors. `Vectors` documents the members. */
export interface Lexicon {
  name: string;
  size: number;
  dimensions: number;
  hasContext: boolean;
  word(row: number): string;
  indexOf(word: string): number;
  get(word: string): Float32Array | undefined;
  getContext(word: string): Float32Array | undefined;
  subwords?: VectorsInit["subwords"];
  keyedByTerm?: boolean;
  /** Of vectors that are stored packed: the rows that `keep` accepts, or all. */
  unpack?(context: boolean, keep?: (word: string, row: number) => boolean): Vectors;
}

/** `relvec` and `relvec/predict` each have a class of their own, and take the other's. */
const BRAND = Symbol.for("relvec.Vectors");

export function isVectors(value: unknown): value is Vectors {
  return BRAND in Object(value);
}

/** Words and their vectors, in memory. Where a word is repeated, the first counts. */
export class Vectors implements Lexicon {
  readonly words: string[];
  readonly dimensions: number;
  /** [words × dimensions]. */
  readonly input: Float32Array;
  /** The output (context) vectors in the same shape, if there are any. */
  readonly context: Float32Array | undefined;
  readonly name: string;
  readonly subwords: VectorsInit["subwords"];
  readonly keyedByTerm: boolean;

  /** @param rows Each word's row, for a caller that has them already. */
  constructor(
    { words, input, context, dimensions, name = "the given vectors", subwords, keyedByTerm = false }: VectorsInit,
    private rows?: ReadonlyMap<string, number>,
  ) {
    dimensions ??= ArrayBuffer.isView(input) ? input.length / words.length : input[0]?.length;
    this.dimensions = wholeNumber(`The length of a vector in ${name}`, dimensions, 1, MAX_DIMENSIONS);
    Object.defineProperty(this, BRAND, { value: true });
    this.words = words;
    this.name = name;
    this.input = this.flatten(input);
    this.context = context && this.flatten(context);
    this.subwords = subwords;
    this.keyedByTerm = keyedByTerm;
  }

  get size(): number {
    return this.words.length;
  }

  get hasContext(): boolean {
    return this.context !== undefined;
  }

  word(row: number): string {
    return this.words[row];
  }

  /** The word's row, or −1. */
  indexOf(word: string): number {
    if (!this.rows) {
      const rows = new Map<string, number>();
      for (let row = this.words.length; row--; ) rows.set(this.words[row], row);
      this.rows = rows;
    }
    return this.rows.get(word) ?? -1;
  }

  /** The vector stored under exactly this key, as a view of `input`, or else one made from subwords. */
  get(word: string): Float32Array | undefined {
    return this.rowOf(this.input, word) ?? this.subwords?.(word);
  }

  getContext(word: string): Float32Array | undefined {
    return this.context && this.rowOf(this.context, word);
  }

  /** @internal Each word with a copy of its vector. */
  entries(): [string, Float32Array][] {
    const { input, dimensions } = this;
    return this.words.map((word, row) => [word, input.slice(row * dimensions, (row + 1) * dimensions)]);
  }

  private rowOf(matrix: Float32Array, word: string): Float32Array | undefined {
    const row = this.indexOf(word);
    return row < 0 ? undefined : matrix.subarray(row * this.dimensions, (row + 1) * this.dimensions);
  }

  private flatten(matrix: Matrix): Float32Array {
    const { words, dimensions, name } = this;
    const flat = ArrayBuffer.isView(matrix);
    if (matrix.length !== words.length * (flat ? dimensions : 1)) {
      const given = count(matrix.length, flat ? "value" : "vector");
      throw new RelvecError(`${name}: ${given} do not fit ${count(words.length, "word")} of ${dimensions} dimensions.`);
    }
    if (flat) return matrix instanceof Float32Array ? matrix : new Float32Array(matrix);
    const values = new Float32Array(words.length * dimensions);
    matrix.forEach((vector, row) => {
      if (vector?.length !== dimensions) {
        throw new RelvecError(`${name}: ${quote(words[row])} has ${vector?.length ?? "no"} values, not ${dimensions}.`);
      }
      values.set(vector, row * dimensions);
    });
    return values;
  }
}

/** The rows of the given words, in their order, with zeros for a word that has none. */
export function gather(
  words: string[],
  dimensions: number,
  get: (word: string, row: number) => Float32Array | undefined,
): Float32Array {
  const matrix = new Float32Array(words.length * dimensions);
  for (let row = 0; row < words.length; row++) matrix.set(get(words[row], row) ?? [], row * dimensions);
  return matrix;
}
