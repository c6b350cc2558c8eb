// The built-in vectors' file, which is used as it lies: a word is found by binary search, and a row is unpacked only
// when it is asked for. Numbers are little-endian, and each section follows the last with no gap.
//
//   "RVQ4", version, words, dimensions, bytes of spelling     5 × 4 bytes
//   the mean input vector, then the mean context vector       f32 [2 × dimensions]
//   where each word's spelling starts, then where all end     u32 [words + 1]
//   the rows in the order of their spellings                  u32 [words]
//   the spellings                                             ASCII
//   each word's input vector, then its context vector         a step (bfloat16), and 4-bit levels, low half first
//
// A value is mean + step × (level − 7.5).
import { RelvecError } from "../../../util/errors.js";
import { type Lexicon, Vectors } from "../../vectors.js";
import { Workspace } from "../../workspace.js";

export const MAGIC = 0x34515652;
export const VERSION = 1;
const HEADER_BYTES = 20;

/** Gives the file's bytes from `start` up to `end`. */
export type ReadBytes = (start: number, end: number) => Uint8Array;

export type PackedVectors = Lexicon & Required<Pick<Lexicon, "unpack">>;

export async function openPacked(read: ReadBytes, name: string): Promise<PackedVectors> {
  const numbers = (start: number, length: number): Uint32Array =>
    new Uint32Array(new Uint8Array(read(start, start + 4 * length)).buffer);
  const [magic, version, size, dimensions, spellingBytes] = numbers(0, HEADER_BYTES / 4);
  if (magic !== MAGIC || version !== VERSION) throw new RelvecError(`${name} are damaged. Install relvec again.`);
  const startsAt = HEADER_BYTES + 8 * dimensions;
  const spellingsAt = startsAt + 4 * (2 * size + 1);
  const vectorsAt = spellingsAt + spellingBytes;
  const vectorBytes = 2 + dimensions / 2;
  const starts = numbers(startsAt, size + 1);
  const sorted = numbers(startsAt + starts.byteLength, size);
  const spellings = new TextDecoder().decode(read(spellingsAt, vectorsAt));

  const { kernels, bytes, row: room, free: means } = await Workspace.open(8 * dimensions + 2 * vectorBytes);
  const out = room.subarray(0, dimensions);
  const packed = means + 8 * dimensions;
  bytes.set(read(HEADER_BYTES, startsAt), means);

  const word = (row: number): string => spellings.slice(starts[row], starts[row + 1]);

  function indexOf(wanted: string): number {
    for (let low = 0, high = size; low < high; ) {
      const middle = (low + high) >>> 1;
      const found = word(sorted[middle]);
      if (found === wanted) return sorted[middle];
      if (found < wanted) low = middle + 1;
      else high = middle;
    }
    return -1;
  }

  /** The input vector of a row's bytes on side 0, and the context vector on side 1. The next call overwrites it. */
  function vectorOf(row: Uint8Array, side: number): Float32Array {
    bytes.set(row, packed);
    kernels.unpack(out.byteOffset, packed + side * vectorBytes, means + 4 * side * dimensions, dimensions);
    return out;
  }

  const rowAt = (row: number): number => vectorsAt + 2 * row * vectorBytes;
  // Look-up asks for a word's two vectors one after the other.
  let last: { word: string; row: Uint8Array } | undefined;
  const getter = (side: number) => (word: string) => {
    if (last?.word !== word) {
      const row = indexOf(word);
      if (row < 0) return undefined;
      last = { word, row: read(rowAt(row), rowAt(row + 1)) };
    }
    return vectorOf(last.row, side).slice();
  };

  function unpack(withContext: boolean, keep?: (word: string, row: number) => boolean): Vectors {
    const rows = Array.from({ length: size }, (_, row) => row).filter((row) => keep?.(word(row), row) ?? true);
    const all = read(vectorsAt, rowAt(size));
    const matrixOf = (side: number): Float32Array => {
      const matrix = new Float32Array(rows.length * dimensions);
      rows.forEach((row, i) => {
        matrix.set(vectorOf(all.subarray(rowAt(row) - vectorsAt, rowAt(row + 1) - vectorsAt), side), i * dimensions);
      });
      return matrix;
    };
    const context = withContext ? matrixOf(1) : undefined;
    return new Vectors({ words: rows.map(word), input: matrixOf(0), context, dimensions, name });
  }

  return { name, size, dimensions, hasContext: true, word, indexOf, get: getter(0), getContext: getter(1), unpack };
}
