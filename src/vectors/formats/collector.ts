import type { Run } from "../../engine/run.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import { Vectors, type VectorsInit } from "../vectors.js";
import { MAX_DIMENSIONS } from "../workspace.js";

/** The most rows that a file may have: ten times multilingual Numberbatch. */
const MAX_ROWS = 100_000_000;
/** What can be kept of them: the most entries of a Map, and 16 GiB of values. */
const MAX_WORDS = 2 ** 24;
const MAX_VALUES = 2 ** 32;

/** Refuses a shape that no real file has. */
export function checkShape(name: string, rows: number, dimensions: number): void {
  if (rows >= 0 && rows <= MAX_ROWS && dimensions >= 1 && dimensions <= MAX_DIMENSIONS) return;
  throw new RelvecError(
    `${name}: it claims ${count(rows, "row")} of ${count(dimensions, "dimension")}, outside the limits of ` +
      `${count(MAX_ROWS)} rows and 1 to ${count(MAX_DIMENSIONS)} dimensions. The file is damaged or holds no vectors.`,
  );
}

function tooMany(name: string, rows: number): RelvecError {
  return new RelvecError(
    `${name}: ${count(rows, "vector")} do not fit in memory. ` +
      "Keep only what your pairs need, with `relvec embed` or the `pairs` option of loadVectors.",
  );
}

/** The system gives the pages of a new array only as they are written. */
export function newMatrix(name: string, rows: number, dimensions: number): Float32Array {
  if (rows * dimensions > MAX_VALUES) throw tooMany(name, rows);
  try {
    return new Float32Array(rows * dimensions);
  } catch {
    throw tooMany(name, rows);
  }
}

/** The distinct words of a file as they are read. The first of a repeated word counts. */
export class WordList {
  readonly words: string[] = [];
  private readonly rows = new Map<string, number>();
  private repeats = 0;
  private firstRepeat = "";

  constructor(private readonly name: string) {}

  /** Returns false for a repeat. */
  add(word: string): boolean {
    if (this.rows.has(word)) {
      if (!this.repeats++) this.firstRepeat = word;
      return false;
    }
    if (this.words.length === MAX_WORDS) throw tooMany(this.name, MAX_WORDS + 1);
    this.rows.set(word, this.words.push(word) - 1);
    return true;
  }

  toVectors(init: Omit<VectorsInit, "words" | "name">, run: Run): Vectors {
    const { name, words, repeats } = this;
    if (repeats) {
      run.warn(
        `${name} repeats ${count(repeats, "word")}, such as ${quote(this.firstRepeat)}; the first vector counts.`,
      );
    }
    return new Vectors({ ...init, words, name }, this.rows);
  }
}
