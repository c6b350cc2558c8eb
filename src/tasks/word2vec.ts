import { readDocuments } from "../dataset/documents/files.js";
import { isJsonLines, recordTexts } from "../dataset/documents/paragraphs.js";
import { Run, type RunOptions, type Seconds } from "../engine/run.js";
import type { OpenSource, Source } from "../platform/source.js";
import { seedOf } from "../util/random.js";
import { checkOptions } from "../util/rules.js";
import { count } from "../util/text.js";
import { Vectors } from "../vectors/vectors.js";
import { piecesOf, proseTokeniser, verbatimTokeniser } from "../vectors/word2vec/text.js";
import { TokenStore } from "../vectors/word2vec/token-store.js";
import { checkFits, trainVectors, type Word2vecSettings } from "../vectors/word2vec/trainer.js";
import { Counter, type Vocabulary } from "../vectors/word2vec/vocabulary.js";
import { OPTIONS } from "./options.js";

/** UTF-8 text, plain or gzipped, with a sentence or a paragraph on each line; JSON Lines; a folder of those; or lines as strings. */
export type Corpus = Source | { lines: Iterable<string> | AsyncIterable<string> };

export interface Word2vecOptions extends RunOptions {
  /** Predict a word from each word near it. Default: CBOW, which predicts it from their mean. */
  skipGram?: boolean;
  /** Default: 400. */
  dimensions?: number;
  /** The most words on each side that count as context. Default: 10. */
  window?: number;
  /** Default: 5. */
  epochs?: number;
  /** Noise words for each prediction. Default: 5. */
  negative?: number;
  /** Words with more than this share of the corpus are thinned out; 0 keeps all. Default: 0.001. */
  sample?: number;
  /** Rarer words are left out. Default: 5. */
  minCount?: number;
  /** Keeps only this many words, the most frequent. */
  maxWords?: number;
  /** The learning rate at the start. Default: 0.07, or 0.035 for skip-gram. */
  rate?: number;
  /** Keeps upper and lower case apart. */
  keepCase?: boolean;
  /** The text is already tokenised: splits it at spaces and tabs, and changes nothing. */
  verbatim?: boolean;
  seed?: number;
}

export interface Word2vecResult {
  kind: "word2vec";
  /** Input and output (context) vectors, the most frequent word first. */
  vectors: Vectors;
  /** How often each of `vectors.words` occurs. */
  counts: Float64Array;
  /** Words in the corpus, and how many of those are in the vocabulary. */
  tokens: { read: number; used: number };
  /** For each epoch, the mean loss of a prediction. */
  losses: number[];
  /** Words of the corpus that training got through in a second. */
  wordsPerSecond: number;
  seconds: Seconds;
  warnings: string[];
}

function settingsOf(options: Word2vecOptions): Word2vecSettings {
  const { skipGram = false, dimensions = 400, window = 10, epochs = 5, negative = 5, sample = 1e-3 } = options;
  const { rate = skipGram ? 0.035 : 0.07 } = options;
  return { skipGram, sample, rate, dimensions, window, epochs, negative, seed: seedOf(options) };
}

async function* encodeLines(lines: Iterable<string> | AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  let text = "";
  for await (const line of typeof lines === "string" ? [lines] : lines) {
    if (typeof line !== "string") throw new Error("each line must be a string; join a sentence's words with spaces");
    text += `${line}\n`;
    if (text.length < 1 << 16) continue;
    yield encoder.encode(text);
    text = "";
  }
  yield encoder.encode(text);
}

async function* linesIn(records: OpenSource): AsyncGenerator<string> {
  for await (const batch of recordTexts(records)) for (const { text } of batch) yield text;
}

/** Reads the corpus into `tokens`. */
async function readCorpus(
  parts: Corpus[],
  tokens: TokenStore,
  options: Word2vecOptions,
  dimensions: number,
  run: Run,
): Promise<Vocabulary> {
  const { minCount = 5, maxWords = 2 ** 31 - 1 } = options;
  const tokeniser = options.verbatim ? verbatimTokeniser() : proseTokeniser(options.keepCase ?? false);
  const counter = await Counter.open(tokeniser.kinds, run);
  async function* read(document: OpenSource): AsyncGenerator<string> {
    const before = tokens.length;
    const chunks = (await isJsonLines(document)) ? encodeLines(linesIn(document)) : document.chunks;
    yield* piecesOf({ ...document, chunks }, tokeniser);
    if (tokens.length === before && parts.length > 1) run.warn(`${document.name} has no words.`);
  }
  const sources = parts.map((part) =>
    typeof part === "object" && part && "lines" in part ? encodeLines(part.lines) : part,
  );
  for await (const piece of readDocuments(sources, read, run)) {
    await tokens.append(await counter.add(piece));
    run.detail = count(tokens.length, "token");
  }
  return counter.vocabulary(minCount, maxWords, (words) => checkFits(words, dimensions));
}

/** Trains input and output vectors with negative sampling (Mikolov et al. 2013). One thread repeats bit for bit. */
export async function word2vec(corpus: Corpus | Corpus[], options: Word2vecOptions = {}): Promise<Word2vecResult> {
  checkOptions(options, OPTIONS.word2vec);
  const run = new Run(options);
  const settings = settingsOf(options);
  const tokens = new TokenStore();
  try {
    run.stage("count");
    const parts = Array.isArray(corpus) ? corpus : [corpus];
    const vocabulary = await readCorpus(parts, tokens, options, settings.dimensions, run);
    const { words, counts } = vocabulary;
    run.stage("train");
    const { input, context, losses } = await trainVectors(tokens, vocabulary, settings, run);
    const seconds = run.seconds();
    return {
      kind: "word2vec",
      vectors: new Vectors({ words, input, context, name: "the trained vectors" }),
      counts,
      tokens: { read: vocabulary.tokens, used: counts.reduce((sum, times) => sum + times) },
      losses,
      wordsPerSecond: Math.round((vocabulary.tokens * settings.epochs) / Math.max(seconds.train, 0.001)),
      seconds,
      warnings: run.warnings,
    };
  } finally {
    await tokens.close();
  }
}
