import { bytesOf } from "../engine/block.js";
import { RelvecError } from "../util/errors.js";
import { KEYED_BY_TERM } from "./formats/detect.js";
import { termKey } from "./lookup/spelling.js";
import type { Vectors } from "./vectors.js";

const CHUNK_VALUES = 1 << 16;

/** A short decimal that reads back as the same f32. */
function decimal(value: number): string {
  const short = Number(value.toPrecision(7));
  return String(Math.fround(short) === value ? short : Number(value.toPrecision(9)));
}

function binaryRows(keys: string[], vectors: Float32Array[]): Uint8Array {
  const encoder = new TextEncoder();
  // A UTF-16 unit takes at most three bytes.
  const bytes = new Uint8Array(keys.reduce((size, key, i) => size + 3 * key.length + vectors[i].byteLength + 2, 0));
  let at = 0;
  keys.forEach((key, i) => {
    at += encoder.encodeInto(`${key} `, bytes.subarray(at)).written;
    bytes.set(bytesOf(vectors[i]), at);
    at += vectors[i].byteLength;
    bytes[at++] = 0x0a;
  });
  return bytes.subarray(0, at);
}

/** Refuses a name that promises a format which `formatVectors` does not write. */
export function checkVectorPath(path: string): void {
  if (/\.(?:gz|npy)$/i.test(path)) throw new RelvecError(`Cannot write ${path}: name a .bin, .txt or .vec file.`);
}

/**
 * The content of a word2vec file, which gensim opens: text if the path ends in .txt, .vec or .tsv, else binary.
 * With `context` it holds the context vectors, which belong at `contextPath(path)`.
 */
export function* formatVectors(
  vectors: Vectors,
  path: string,
  { context = false } = {},
): Iterable<Uint8Array | string> {
  const { words, dimensions, keyedByTerm } = vectors;
  const matrix = context ? vectors.context : vectors.input;
  if (!matrix) throw new TypeError(`${vectors.name} has no context vectors.`);
  const asText = path === "-" || /\.(?:txt|vec|tsv)$/i.test(path);
  // A space would end the word. Terms get a no-break space, which keeps "ice cream" apart from "ice_cream".
  const keyOf = (row: number): string => termKey(words[row]).replaceAll(" ", keyedByTerm ? "\u00a0" : "_");
  const valuesOf = (row: number): Float32Array => matrix.subarray(row * dimensions, (row + 1) * dimensions);
  yield `${words.length} ${dimensions}${keyedByTerm ? KEYED_BY_TERM : ""}\n`;
  const step = Math.ceil(CHUNK_VALUES / dimensions);
  for (let first = 0; first < words.length; first += step) {
    const rows = Array.from({ length: Math.min(step, words.length - first) }, (_, i) => first + i);
    if (asText) yield rows.map((row) => `${keyOf(row)} ${Array.from(valuesOf(row), decimal).join(" ")}\n`).join("");
    else yield binaryRows(rows.map(keyOf), rows.map(valuesOf));
  }
}
