import type { Block } from "../engine/block.js";
import { Engine } from "../engine/engine.js";
import { Run, type RunOptions, type Seconds } from "../engine/run.js";
import { type AnalogyKernels, analogyKernels } from "../generated/analogy.js";
import { AnalogyScore } from "../generated/assembly/analogy.js";
import { RelvecError } from "../util/errors.js";
import { checkOptions } from "../util/rules.js";
import { quote } from "../util/text.js";
import type { FileOptions } from "../vectors/formats/format.js";
import { loadWords } from "../vectors/load.js";
import { lookUp, termMatcher } from "../vectors/lookup/lookup.js";
import { queryFor } from "../vectors/lookup/query.js";
import { KeyFilter } from "../vectors/lookup/wanted.js";
import type { VectorSource } from "../vectors/sources/source.js";
import type { Vectors } from "../vectors/vectors.js";
import { OPTIONS } from "./options.js";

export type AnalogyMethod = "offset" | "additive" | "multiplicative";

export interface AnalogyOptions extends RunOptions, FileOptions {
  /** Static vectors; a model has no list of words to search. Default: the built-in vectors. */
  vectors?: VectorSource;
  /** Default: `multiplicative`, or `offset` with `paper`. */
  method?: AnalogyMethod;
  /** How many answers to give. Default: 10. */
  top?: number;
  /** Searches only this many words from the start of the vectors, which are usually the most frequent. */
  first?: number;
  /** The language of the question, for multilingual Numberbatch. Default: `en`. */
  language?: string;
  /** The papers' look-up and method. */
  paper?: boolean;
}

export interface AnalogyAnswer {
  word: string;
  score: number;
}

export interface AnalogyResult {
  kind: "analogy";
  /** The best first; of equals, the earlier word. */
  answers: AnalogyAnswer[];
  method: AnalogyMethod;
  /** How many words were searched. */
  searched: number;
  seconds: Seconds;
  warnings: string[];
}

const BATCH_VALUES = 1 << 18;

type AnalogyEngine = Engine<AnalogyKernels>;

/** Scores the first `searched` words against question[3 × dimensions]. */
async function scoreWords(
  engine: AnalogyEngine,
  { input, dimensions }: Vectors,
  searched: number,
  question: Float32Array,
  method: AnalogyMethod,
): Promise<Block> {
  const height = Math.ceil(BATCH_VALUES / dimensions);
  const posed = engine.alloc(Float32Array, 4 * dimensions);
  const batch = engine.alloc(Float32Array, height * dimensions);
  const scores = engine.alloc(Float32Array, searched);
  await engine.write(posed, question);
  await engine.call("poseQuestion", posed, dimensions);
  for (let first = 0; first < searched; first += height) {
    const rows = Math.min(height, searched - first);
    engine.run.towards(first / searched);
    await engine.write(batch, input.subarray(first * dimensions, (first + rows) * dimensions));
    await engine.call("scoreAnswers", scores.subarray(first), batch, posed, AnalogyScore[method], rows, dimensions);
  }
  return scores;
}

/** The `top` words with the highest scores, among those that are allowed. */
async function bestWords(
  engine: AnalogyEngine,
  scores: Block,
  words: string[],
  top: number,
  isAllowed: (word: string) => boolean,
): Promise<AnalogyAnswer[]> {
  for (let asked = top; ; asked *= 2) {
    const k = Math.min(asked, scores.length);
    const [indices, best] = [engine.alloc(Int32Array, k), engine.alloc(Float32Array, k)];
    await engine.call("selectLargest", indices, best, scores, scores.length, k);
    const rows = await engine.view(indices);
    const found = Array.from(await engine.view(best), (score, i) => ({ word: words[rows[i]], score }));
    const answers = found.filter(({ word, score }) => score > -Infinity && isAllowed(word));
    if (answers.length >= top || k === scores.length) return answers.slice(0, top);
  }
}

/** `a` is to `b` as `c` is to what? The question's own words, in any letter case, are never an answer. */
export async function analogy(a: string, b: string, c: string, options: AnalogyOptions = {}): Promise<AnalogyResult> {
  checkOptions(options, OPTIONS.analogy);
  const run = new Run(options);
  const { paper, vectors: source = "builtin" } = options;
  const method = options.method ?? (paper ? "offset" : "multiplicative");
  const top = options.top ?? 10;
  const first = options.first ?? Infinity;
  const terms = [a, b, c];
  if (terms.some((term) => typeof term !== "string"))
    throw new RelvecError("An analogy needs three words, as strings.");

  run.stage("vectors");
  const query = queryFor(terms, { paper, language: options.language });
  const wanted = first < Infinity ? await new KeyFilter(first).add(query, run) : undefined;
  const vectors = await loadWords(source, wanted, { ...options, context: false }, run);
  const match = termMatcher(vectors, query);
  const own = new Set<string>();
  for (const term of terms) {
    const found = match(term, term);
    if (!found)
      throw new RelvecError(
        `No vector in ${vectors.name} for ${quote(term)}. Check its spelling, or use other \`vectors\`.`,
      );
    const { keys, step } = found;
    if (step !== "exact" && step !== "spelling") run.warn(`Took ${quote(term)} as ${keys.map(quote).join(" + ")}.`);
    for (const word of [term, ...keys]) own.add(word.toLowerCase());
  }
  const { input: question } = await lookUp(query, vectors, undefined, run);
  if (!question.every(Number.isFinite))
    throw new RelvecError(`${vectors.name}: a word of the question has a non-finite value.`);

  run.stage("search");
  const searched = Math.min(first, vectors.size);
  const engine = await Engine.open(analogyKernels, run, { light: true });
  const scores = await scoreWords(engine, vectors, searched, question, method);
  const answers = await bestWords(engine, scores, vectors.words, top, (word) => !own.has(word.toLowerCase()));
  return { kind: "analogy", answers, method, searched, seconds: run.seconds(), warnings: run.warnings };
}
