import { Run, type RunOptions } from "../engine/run.js";
import type { Feature } from "../methods/features.js";
import type { Fitted } from "../methods/learner.js";
import { filesOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { builtin } from "../platform/runtime.js";
import { openSource, readRest, type Source } from "../platform/source.js";
import { abortable } from "../util/abort.js";
import { RelvecError } from "../util/errors.js";
import { PREDICT_OPTIONS, QUESTION_OPTIONS, RUN_OPTIONS, VECTOR_OPTIONS } from "../util/options.js";
import { Queue } from "../util/queue.js";
import { checkOptions } from "../util/rules.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import { mergeTerms } from "../vectors/lookup/query.js";
import { localPath } from "../vectors/paths.js";
import { type Recipe, rebaseRecipe } from "../vectors/recipe.js";
import { contentOf } from "./check.js";
import type { ModelContent } from "./content.js";
import { checkStart, decodeModel, encodeModel, HEADER_BYTES } from "./file.js";
import { KINDS, trainingTriples } from "./kinds.js";
import { overlapped } from "./overlap.js";
import { answerColumns, answerWriter, copyPair, type Prediction, type PredictOptions } from "./predictions.js";
import { Predictor, type ScoredBatch } from "./predictor.js";
import type { QuestionOptions } from "./questions.js";
import { shareable } from "./shareable.js";
import type { Suggestion, Suggestions } from "./suggestions.js";
import { type ModelVectors, Vocabulary, vectorChoices } from "./vocabulary.js";

/** Up to this many pairs are scored on the calling thread, by a predictor that stays ready for the next call. */
const FEW_PAIRS = 1024;

export interface StreamOptions extends PredictOptions {
  /** Hears, after the last batch, how well the vectors covered the terms. */
  onCoverage?: (coverage: Coverage) => void;
}

/** A classifier, a clustering or a suggester, from `train`, `cluster`, `suggest` or `loadModel`. */
export class Model {
  private readonly calls = new Queue();
  private opened: Promise<Vocabulary> | undefined;
  private ready: Predictor | undefined;
  private suggestions: Suggestions | undefined;

  /** @internal */
  constructor(
    /** @internal */ readonly content: ModelContent,
    private readonly vectors: ModelVectors,
  ) {}

  get kind(): Fitted["kind"] {
    return this.content.fitted.kind;
  }

  /** The relations that it can give, or the names of its clusters. */
  get relations(): readonly string[] {
    return [...this.content.relations];
  }

  get features(): readonly Feature[] {
    return [...this.content.features];
  }

  /** The fields that `predict` adds to a pair under these options, in the order of a file's columns. */
  columns(options: PredictOptions = {}): string[] {
    const { fitted, relations } = this.content;
    return answerColumns(options, relations.length, KINDS[fitted.kind].hasPlausibility?.(fitted) ?? false);
  }

  /** A copy of each pair with the model's answer. No answer depends on the other pairs. */
  async predict<P extends Pair>(pairs: readonly P[], options: PredictOptions = {}): Promise<Prediction<P>[]> {
    checkOptions(options, PREDICT_OPTIONS);
    const run = new Run(options);
    const label = this.labeller(options, run)(pairs, true);
    const work = async (predictor: Predictor): Promise<Prediction<P>[]> => {
      run.stage("predict");
      const rows = await label(predictor);
      predictor.report(run);
      return rows;
    };
    if (pairs.length > FEW_PAIRS) {
      const predictor = await this.predictor(run);
      return work(predictor).finally(() => predictor.close());
    }
    return this.calls.add(async () => {
      this.ready ??= await this.predictor(run, true);
      return work(this.ready);
    }, options.signal);
  }

  /** Like `predict`, for batches such as those of `streamPairs`. It reads two ahead, and memory does not grow with their number. */
  async *stream<P extends Pair>(
    batches: Iterable<readonly P[]> | AsyncIterable<readonly P[]>,
    options: StreamOptions = {},
  ): AsyncGenerator<Prediction<P>[]> {
    checkOptions(options, { ...PREDICT_OPTIONS, onCoverage: { type: "function" } });
    const run = new Run(options);
    const label = this.labeller(options, run);
    const predictor = await this.predictor(run);
    async function* jobs() {
      for await (const pairs of abortable(batches, options.signal)) {
        const job = label(pairs, false);
        yield () => job(predictor);
      }
    }
    try {
      run.stage("predict");
      yield* overlapped(jobs());
      const coverage = predictor.report(run);
      if (coverage) options.onCoverage?.(coverage);
    } finally {
      predictor.close();
    }
  }

  /** For a model from `suggest`: the edges that its graph most likely lacks, or the answers to some queries. */
  async suggest({ ...options }: QuestionOptions = {}): Promise<Suggestion[]> {
    checkOptions(options, QUESTION_OPTIONS);
    const run = new Run(options);
    return this.calls.add(async () => {
      const { Suggestions } = await import("./suggestions.js");
      this.suggestions ??= new Suggestions(this.content, (own) => this.vocabulary(own));
      return this.suggestions.suggest({ ...options, terms: options.terms ?? this.vectors.terms }, run);
    }, options.signal);
  }

  /** The model's file. Given the `path` that it will have, it names its vector files relative to that. */
  toBytes({ path }: { path?: string } = {}): Uint8Array<ArrayBuffer> {
    const content = trainingTriples(this.content) ? this.content : shareable(this.content);
    return encodeModel({ ...content, recipe: rebaseRecipe(content.recipe, ".", folderOf(path)), lookups: undefined });
  }

  /** Releases its memory and any transformer, once the calls that are under way end. A later call opens them again. */
  close(): Promise<void> {
    return this.calls.add(async () => {
      const { ready, opened } = this;
      this.ready = this.opened = undefined;
      ready?.close();
      this.suggestions?.close();
      (await opened?.catch(() => undefined))?.embedder.close();
    });
  }

  /** @internal The same model with these vectors, or itself if none are named. */
  using(options: ModelVectors): Model {
    const given = vectorChoices(options);
    if (!options.terms && !Object.keys(given).length) return this;
    const { cache, transformers } = this.vectors;
    const terms = mergeTerms(this.vectors.terms, options.terms);
    return new Model(this.content, { ...(given.vectors ? { cache, transformers } : this.vectors), ...given, terms });
  }

  /** @internal Finds and checks the vectors, once. */
  vocabulary(run: Run): Promise<Vocabulary> {
    this.opened ??= Vocabulary.open(this.content, this.vectors, run).catch((error) => {
      this.opened = undefined;
      throw error;
    });
    return this.opened;
  }

  /** @internal */
  async predictor(run: Run, light = false): Promise<Predictor> {
    return Predictor.open(this.content, await this.vocabulary(run), light, run);
  }

  /** Takes the options, and then each batch, as they are at that moment: the caller may change them while it waits. */
  private labeller({ ...options }: PredictOptions, run: Run) {
    if (options.excludeStated && !trainingTriples(this.content)) {
      throw new RelvecError("`excludeStated` needs a model that holds its graph, and this one does not.");
    }
    if (options.minPlausibility != null && !this.columns().includes("plausibility")) {
      throw new RelvecError("`minPlausibility` needs a model that gives a plausibility, and this one does not.");
    }
    const write = answerWriter(options, this.content.relations);
    return <P extends Pair>(pairs: readonly P[], whole: boolean) => {
      if (!Array.isArray(pairs)) throw new RelvecError("Expected an array of pairs, such as [{ head, tail }].");
      const rows: Prediction<P>[] = Array.from(pairs, copyPair);
      const originals = [...pairs];
      const labels = filesOf(pairs)?.labels;
      const take = (scored: ScoredBatch, first: number): void => {
        for (let i = 0; i < scored.usable.length; i++) write(rows[first + i], scored, i);
        if (whole) run.towards((first + scored.usable.length) / rows.length);
      };
      return async (predictor: Predictor) => {
        await predictor.score(rows, options, run, take, originals);
        return predictor.vocabulary.addLabels(rows, labels);
      };
    };
  }
}

function folderOf(source: unknown): string {
  const path = localPath(source);
  return (path && builtin?.("node:path").dirname(path)) || ".";
}

/** Paths start at the model's folder. Bytes that were saved without a `path` have them from the working folder. */
function locate(recipe: Recipe, source: Source): Recipe {
  const found = ({ vectors }: Recipe): boolean =>
    vectors.every(({ kind, name }) => kind !== "path" || builtin?.("node:fs").existsSync(name));
  const beside = rebaseRecipe(recipe, folderOf(source), ".");
  return found(beside) || !found(recipe) ? beside : recipe;
}

/** Reads a model, finds its vectors or takes those in `options`, and refuses any but those that it was made with. */
export async function loadModel(source: Source, options: ModelVectors & RunOptions = {}): Promise<Model> {
  checkOptions(options, { ...VECTOR_OPTIONS, ...RUN_OPTIONS });
  const run = new Run(options);
  const file = await openSource(source, options.signal);
  let content: ModelContent;
  try {
    checkStart(await file.peek(HEADER_BYTES), file.name);
    content = await contentOf(decodeModel(await readRest(file), file.name), file.name);
  } finally {
    await file.close();
  }
  const model = new Model({ ...content, recipe: locate(content.recipe, source) }, {}).using(options);
  await model.vocabulary(run);
  return model;
}

export function checkModel(model: Model): Model {
  // `relvec` and `relvec/predict` each have a class of their own.
  if (typeof model?.using === "function") return model;
  throw new RelvecError("Expected a model, such as loadModel gives.");
}
