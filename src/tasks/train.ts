import { type DataOptions, type PairCounts, prepareData } from "../dataset/data.js";
import { CLASS_WEIGHTS, type ClassWeights, weighClasses } from "../dataset/relations.js";
import { type SplitOptions, type SplitSummary, splitter } from "../dataset/splitter.js";
import { selectRows, type Triples } from "../dataset/triples.js";
import { Run, type Seconds } from "../engine/run.js";
import { checkFeatures, type Feature, type Fit, type Training } from "../methods/learner.js";
import { DEFAULT_LEARNER, LEARNERS, type Learner, type LearnerName, type LearnerOptions } from "../methods/learners.js";
import { type Answered, type ClassifierScores, scoreAnswers } from "../metrics/classes.js";
import { buildModel } from "../model/build.js";
import type { Model } from "../model/model.js";
import { answer, joinAnswers, type Tested, tested, warnOfUnlearnt } from "../model/testing.js";
import type { Pair } from "../pairs/pair.js";
import { joined, tally } from "../util/arrays.js";
import { oneOf, RelvecError } from "../util/errors.js";
import { seedOf } from "../util/random.js";
import type { Coverage } from "../vectors/lookup/coverage.js";

export interface TrainOptions extends DataOptions, SplitOptions, LearnerOptions {
  model?: LearnerName;
  features?: readonly Feature[];
  classWeights?: ClassWeights;
}

/** `scores`, `rows`, `cells` and `split` are absent when there were no test rows. */
export interface TrainResult extends Partial<Tested>, Pick<Fit, "features" | "loss" | "curve" | "dimensionWeights"> {
  model: Model;
  /** The kind of model. */
  method: LearnerName;
  pairs: PairCounts;
  testPairs?: PairCounts;
  coverage: Coverage;
  split?: SplitSummary;
  /** The scores on `validation`. A learner that stops or calibrates on those rows does a little too well on them. */
  validationScores?: ClassifierScores;
  seconds: Seconds;
  warnings: string[];
}

/** Up to this many triples, a model with graph context is fitted again on all of them. Others always are. */
const REFIT_ROWS = 10_000;

/** Learns a classifier of relations, and scores it on triples that it was not fitted on. */
export async function train(pairs: readonly Pair[], options: TrainOptions = {}): Promise<TrainResult> {
  const run = new Run(options);
  const { paper = false } = options;
  const { method, learner, features } = chooseLearner(options);
  const weighting = oneOf("classWeights", options.classWeights ?? "none", CLASS_WEIGHTS);
  const [seed, splitData] = [seedOf(options), splitter(options)];
  const data = await prepareData(pairs, { ...options, graph: learner.usesGraph(features, paper) }, run);
  const { given, test, table, relationCount, relations: names } = data;
  const validation = data.validation?.triples;
  const fitOn = async (train: Triples, stage = "train"): Promise<[Fit, Training]> => {
    run.stage(stage);
    const classWeights = weighClasses(weighting, tally(train.relations, relationCount));
    const training = { table, relationCount, train, validation, classWeights, features, paper, seed };
    return [await learner.fit(training, options, run), training];
  };

  // Every model is tested on the same rows, whether or not it can use them, so that their scores compare.
  const pool = test ? given : data.stated;
  const usable = new Uint8Array(given.pairs.length);
  for (const row of given.rows) usable[row] = 1;
  const splits = splitData({ ...data, given: pool }, run).map((split) => ({
    ...split,
    train: split.train.filter((row) => usable[pool.rows[row]]),
  }));
  if (splits.some((split) => !split.train.length)) {
    throw new RelvecError(
      "Every triple that has vectors fell among the test rows. Use --test-share 0, or other --vectors.",
    );
  }
  const answers: Answered[] = [];
  let last: [Fit, Training] | undefined;
  for (const split of splits) {
    last = await fitOn(selectRows(pool.triples, split.train));
    run.stage("score");
    const own = selectRows((test ?? pool).triples, split.test);
    const counts = tally(last[1].train.relations, relationCount);
    warnOfUnlearnt(own.relations, names, (relation) => counts[relation] > 0, run);
    answers.push(await answer(...last, own, run));
  }
  const [fit, training] = last ?? (await fitOn(given.triples));
  const validationScores =
    validation && scoreAnswers(await answer(fit, training, validation, run), names, paper).scores;

  // The saved model should not go without the rows that were held out. The paper's is the one that was scored.
  let { fitted } = fit;
  let learnt = training.train;
  if (learnt.heads.length < given.rows.length && (!paper || splits.length > 1)) {
    const hasAllRelations = new Set(learnt.relations).size === relationCount;
    const enough = given.rows.length > REFIT_ROWS && options.split !== "terms" && hasAllRelations;
    const remember = enough && fit.features.includes("graph") ? learner.remember : undefined;
    learnt = given.triples;
    fitted = remember?.(fitted, learnt) ?? (await fitOn(learnt, "refit"))[0].fitted;
  }

  run.stage("score");
  const set = test ?? pool;
  const scored = last && joined(...splits.map((split) => split.test)).map((row) => set.rows[row]);
  const terms = data.terms.slice(0, data.givenTerms);
  const relations = names.slice(0, relationCount);
  const parts = { ...data, terms, relations, fitted, features: fit.features, triples: learnt, needsBothVectors: paper };
  return {
    model: await buildModel(parts, options, run),
    method,
    features: fit.features,
    pairs: given.counts,
    testPairs: test?.counts,
    coverage: data.coverage,
    split: last && {
      kind: test ? "file" : (options.split ?? "random"),
      train: Math.round(splits.reduce((sum, split) => sum + split.train.length, 0) / splits.length),
      test: scored?.length ?? 0,
      folds: options.folds ? answers.map((own) => scoreAnswers(own, names, paper).scores.accuracy) : undefined,
    },
    loss: fit.loss,
    curve: fit.curve,
    dimensionWeights: fit.dimensionWeights,
    ...(scored && tested(joinAnswers(answers), set, scored, { names, paper, whole: Boolean(test) })),
    validationScores,
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}

function chooseLearner(options: TrainOptions): { method: LearnerName; learner: Learner; features?: Feature[] } {
  const method = oneOf("model", options.model ?? DEFAULT_LEARNER, Object.keys(LEARNERS) as LearnerName[]);
  const learner: Learner = LEARNERS[method];
  for (const [other, { options: names }] of Object.entries<Learner>(LEARNERS)) {
    const stray = names.find((name) => options[name] !== undefined && !learner.options.includes(name));
    if (stray) throw new RelvecError(`${stray} is an option of --model ${other}, and this is --model ${method}.`);
  }
  const features = checkFeatures(options.features);
  learner.check({ ...options, features });
  return { method, learner, features };
}
