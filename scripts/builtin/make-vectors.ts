// Writes wordnet.rvq, the built-in vectors: node --import tsx scripts/builtin/make-vectors.ts
// Saved models depend on that file's exact bytes, so a new version of it needs a new name.
import { writeFileSync } from "node:fs";
import { word2vec } from "../../src/tasks/word2vec.js";
import { corpusOf } from "./corpus.js";
import { packVectors } from "./pack.js";
import { readSynsets } from "./wordnet.js";

const { vectors } = await word2vec(
  { lines: corpusOf(readSynsets()) },
  { dimensions: 80, window: 4, epochs: 15, sample: 1e-3, rate: 0.05, minCount: 1, verbatim: true, threads: 1 },
);
writeFileSync(new URL("../../src/vectors/sources/builtin/wordnet.rvq", import.meta.url), packVectors(vectors));
