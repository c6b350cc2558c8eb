import { type Engine, MEMORY_LIMIT, runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { AliasColumn } from "../../generated/assembly/word2vec/sampling.js";
import { Word2vecModel } from "../../generated/assembly/word2vec/train.js";
import { type Word2vecKernels, word2vecKernels } from "../../generated/word2vec.js";
import { range } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import { Random } from "../../util/random.js";
import { count } from "../../util/text.js";
import { BATCH_TOKENS, type TokenStore } from "./token-store.js";
import type { Vocabulary } from "./vocabulary.js";

export interface Word2vecSettings {
  skipGram: boolean;
  dimensions: number;
  window: number;
  epochs: number;
  negative: number;
  sample: number;
  rate: number;
  seed: number;
}

export interface Trained {
  /** [words × dimensions] */
  input: Float32Array;
  /** [words × dimensions] */
  context: Float32Array;
  /** For each epoch, the mean loss of a prediction. */
  losses: number[];
}

/** The share of the first rate that is left at the end. */
const LAST_RATE = 1e-4;

/** Rows are whole cache lines. */
function strideOf(dimensions: number): number {
  return Math.ceil(dimensions / 16) * 16;
}

/** Refuses a vocabulary whose two matrices cannot fit, and says what would. */
export function checkFits(words: number, dimensions: number): void {
  const bytesPerWord = 8 * strideOf(dimensions) + 32;
  const most = Math.floor((MEMORY_LIMIT - 2 ** 26) / bytesPerWord);
  if (words <= most) return;
  const size = ((words * bytesPerWord) / 2 ** 30).toFixed(1);
  throw new RelvecError(
    `${count(words, "word")} of ${count(dimensions, "dimension")} need ${size} GiB, and WebAssembly's 4 GiB hold ${count(most)} of them. Raise \`minCount\`, set \`maxWords\` or lower \`dimensions\`.`,
  );
}

/** Tokens in a task: as many as take a few milliseconds, but enough that few windows are cut at its ends. */
function spanOf({ skipGram, window, dimensions, negative }: Word2vecSettings): number {
  const workPerToken = (skipGram ? window + 1 : 1) * (negative + 1) * (dimensions + 50);
  return Math.max(1024, Math.min(8192, Math.round(2e7 / workPerToken)));
}

/** Allocates and fills what training needs. */
export async function setUp(engine: Engine<Word2vecKernels>, vocabulary: Vocabulary, settings: Word2vecSettings) {
  const { skipGram, dimensions, window, negative, sample, seed } = settings;
  const words = vocabulary.counts.length;
  const [stride, span] = [strideOf(dimensions), spanOf(settings)];
  const input = engine.alloc(Float32Array, words * stride);
  const output = engine.alloc(Float32Array, words * stride);
  const keep = engine.alloc(Float32Array, words);
  const noise = engine.alloc(Uint8Array, words * AliasColumn.bytes);
  const scratchBytes = await engine.call("workerBytes", stride, window, span);
  const model = await engine.putRecords(Word2vecModel, {
    input,
    output,
    keep,
    noise,
    scratchBytes,
    span,
    words,
    dimensions,
    stride,
    window,
    skipGram,
    rowOfToken: await engine.put(vocabulary.rowOfToken),
    scratch: engine.alloc(Uint8Array, engine.threads * scratchBytes),
    negatives: negative,
  });
  await engine.call("prepareSampling", keep, noise, await engine.put(vocabulary.counts), words, sample);
  const height = Math.ceil(1e5 / dimensions);
  await engine.parallel("initialise", Math.ceil(words / height), model, height, seed);
  return { model, input, output, keep, noise, span };
}

/** Drops the padding of each row, in place. */
function unpadded(values: Float32Array, dimensions: number): Float32Array {
  const stride = strideOf(dimensions);
  if (stride === dimensions) return values;
  const rows = values.length / stride;
  for (let row = 1; row < rows; row++) values.copyWithin(row * dimensions, row * stride, row * stride + dimensions);
  return values.subarray(0, rows * dimensions);
}

/** Untrained vectors guess each label with even odds. Training that does far worse than that is running away. */
function checkLoss(loss: number, { negative, rate }: Word2vecSettings): void {
  if (loss <= 1.5 * (negative + 1) * Math.LN2) return;
  throw new RelvecError(`Training diverged: a rate of ${rate} is too high for this corpus. Lower \`rate\`.`);
}

/** Each epoch takes the batches, and the spans within each, in a new order, so a sorted corpus does no harm. */
export function trainVectors(
  tokens: TokenStore,
  vocabulary: Vocabulary,
  settings: Word2vecSettings,
  run: Run,
): Promise<Trained> {
  const { dimensions, epochs, rate } = settings;
  return runJob(word2vecKernels, run, async (engine) => {
    const { model, input, output, span } = await setUp(engine, vocabulary, settings);
    const batch = engine.alloc(Int32Array, Math.min(BATCH_TOKENS, tokens.length));
    const order = engine.alloc(Int32Array, Math.ceil(batch.length / span));
    const results = engine.alloc(Float64Array, 2 * order.length);
    const random = new Random(settings.seed);
    const start = performance.now();
    const total = epochs * tokens.length;
    const fall = (rate * (1 - LAST_RATE)) / total;
    const losses: number[] = [];
    let done = 0;

    for (let epoch = 1; epoch <= epochs; epoch++) {
      let [loss, predictions] = [0, 0];
      for (const index of random.shuffle(range(tokens.batches))) {
        const read = await tokens.read(index);
        const tasks = Math.ceil(read.length / span);
        await engine.write(batch, read);
        await engine.write(order, random.shuffle(range(tasks)));
        const schedule = [rate - fall * done, (fall * read.length) / tasks, random.below(2 ** 32)] as const;
        done += read.length;
        run.towards(done / total);
        await engine.parallel("trainSpan", tasks, results, model, batch, read.length, order, ...schedule);

        const sums = await engine.view(results);
        for (let task = 0; task < tasks; task++) {
          loss += sums[2 * task];
          predictions += sums[2 * task + 1];
        }
        if (!predictions) continue;
        checkLoss(loss / predictions, settings);
        const speed = ((done / tokens.length) * vocabulary.tokens) / (performance.now() - start);
        run.detail = `epoch ${epoch}/${epochs}, ${count(Math.round(speed))}k words/s, loss ${(loss / predictions).toFixed(3)}`;
      }
      if (predictions) losses.push(loss / predictions);
    }
    if (!losses.length) {
      throw new RelvecError(
        "Nothing was learnt: no line kept two words. Put a sentence or more on each line; for a tiny corpus, use `minCount: 1` and `sample: 0`.",
      );
    }
    // Views, since a copy would double the memory.
    const context = unpadded(await engine.view(output), dimensions);
    return { input: unpadded(await engine.view(input), dimensions), context, losses };
  });
}
