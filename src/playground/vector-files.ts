// Which of several files holds the vectors, and which goes with it.

import { RelvecError } from "../util/errors.js";
import type { VectorFiles } from "./inputs.js";

const wordsOf = ({ name }: File): string[] =>
  name
    .toLowerCase()
    .replace(/\.gz$/, "")
    .split(/[\s._-]+/);
const isMatrix = (file: File): boolean => wordsOf(file).at(-1) === "npy";
const isCompanion = (file: File): boolean => wordsOf(file).some((word) => /^(context|out|output|vocab)$/.test(word));

/** What `x-in.bin`, `x-out.bin`, `x.context.bin` and `x.vocab` have in common. */
function stemOf(file: File): string {
  const words = wordsOf(file).slice(0, -1);
  return words.filter((word) => !/^(in|input|out|output|context)$/.test(word)).join();
}

export function looksLikeVectors(file: File): boolean {
  return /^(bin|vec|npy|vocab|ftz)$/.test(wordsOf(file).at(-1) ?? "");
}

/** A file that comes alone joins one that it goes with: of those in use, or of those that were `refused` just before. */
export function vectorFiles(given: File[], inUse: File[] = [], refused: File[] = []): VectorFiles {
  const rank = (file: File): number => Number(isCompanion(file)) - 2 * Number(isMatrix(file));
  const goesWith = (file: File): boolean => {
    const both = [file, given[0]];
    const wantsWords = refused.includes(file) && both.some(isMatrix) && !both.every(looksLikeVectors);
    return wantsWords || (rank(file) !== rank(given[0]) && stemOf(file) === stemOf(given[0]));
  };
  const partner = given.length === 1 ? [...refused, ...inUse].find(goesWith) : undefined;
  const [vectors, other, ...more] = [...given, ...(partner ? [partner] : [])].sort((a, b) => rank(a) - rank(b));
  if (more.length || (other && rank(other) === rank(vectors))) {
    throw new RelvecError("Give one vector file: alone, as x.bin with x.context.bin, or as x.npy with its words.");
  }
  if (!other) return { vectors };
  return isMatrix(vectors) ? { vectors, vectorWords: other } : { vectors, contextVectors: other };
}
