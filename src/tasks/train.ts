import type { DataOptions } from "../dataset/dataset.js";
import { loadTriples } from "../dataset/dataset.js";
import { protocolOf } from "../dataset/protocol.js";
import { type ClassWeights, weighClasses } from "../dataset/relations.js";
import type { PairCounts } from "../dataset/rows.js";
import {
  checkSplitOptions,
  type SplitOptions,
  type SplitSummary,
  splitDataset,
  summariseSplits,
} from "../dataset/splitter.js";
import type { Triples } from "../dataset/triples.js";
import { Run, type Seconds } from "../engine/run.js";
import { type Feature, orderFeatures } from "../methods/features.js";
import type { Fit, Training } from "../methods/learner.js";
import { DEFAULT_LEARNER, LEARNERS, type Learner, type LearnerName, type LearnerOptions } from "../methods/learners.js";
import { type Answered, type ClassifierScores, scoreAnswers } from "../metrics/classes.js";
import { buildModel } from "../model/build.js";
import type { Model } from "../model/model.js";
import { answer, joinAnswers, type Tested, tested, warnOfUnlearnt } from "../model/testing.js";
import type { Pair } from "../pairs/pair.js";
import { tally } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { seedOf } from "../util/random.js";
import { checkOptions } from "../util/rules.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import { OPTIONS } from "./options.js";

export interface TrainOptions extends DataOptions, SplitOptions, LearnerOptions {
  model?: LearnerName;
  features?: readonly Feature[];
  classWeights?: ClassWeights;
}

/** What `train` gives with `testShare: 0`. */
export interface UnscoredResult extends Pick<Fit, "features" | "loss" | "curve" | "dimensionWeights"> {
  kind: "train";
  model: Model;
  /** The kind of model. */
  method: LearnerName;
  pairs: PairCounts;
  testPairs?: PairCounts;
  coverage: Coverage;
  /** The scores on `validation`. A learner that stops or calibrates on those rows does a little too well on them. */
  validationScores?: ClassifierScores;
  seconds: Seconds;
  warnings: string[];
}

export interface TrainResult extends UnscoredResult, Tested {
  split: SplitSummary;
}

/** Up to this many triples, a model with graph context is fitted again on all of them. Others always are. */
const REFIT_ROWS = 10_000;

/** Learns a classifier of relations, and scores it on triples that it was not fitted on. */
export function train(pairs: readonly Pair[], options: TrainOptions & { testShare: 0 }): Promise<UnscoredResult>;
export function train(pairs: readonly Pair[], options?: TrainOptions): Promise<TrainResult>;
export async function train(pairs: readonly Pair[], options: TrainOptions = {}): Promise<UnscoredResult> {
  checkOptions(options, OPTIONS.train);
  checkSplitOptions(options);
  const run = new Run(options);
  const { paper = false } = options;
  const protocol = protocolOf(paper);
  const { method, learner, features } = chooseLearner(options);
  const data = await loadTriples(pairs, options, { ...protocol, graph: learner.usesGraph(features, paper) }, run);
  const { given, test, table, relationCount, relations: names } = data;
  const validation = data.validation?.rows;
  const fitOn = async (train: Triples, stage = "train"): Promise<[Fit, Training]> => {
    run.stage(stage);
    const classWeights = weighClasses(options.classWeights, tally(train.relations, relationCount));
    const training = { table, relationCount, train, validation, classWeights, features, paper, seed: seedOf(options) };
    return [await learner.fit(training, options, run), training];
  };
  const scoresOf = (answered: Answered): ClassifierScores => scoreAnswers(answered, names, protocol).scores;

  const splits = splitDataset(data, options, protocol, run);
  const answers: Answered[] = [];
  let last: [Fit, Training] | undefined;
  for (const split of splits) {
    last = await fitOn(split.train);
    run.stage("score");
    const counts = tally(split.train.relations, relationCount);
    warnOfUnlearnt(split.test.relations, names, (relation) => counts[relation] > 0, run);
    answers.push(await answer(...last, split.test, protocol, run));
  }
  const [fit, training] = last ?? (await fitOn(given.rows));
  const validationScores = validation && scoresOf(await answer(fit, training, validation, protocol, run));

  let { fitted } = fit;
  let learnt = training.train;
  if (learnt.heads.length < given.counts.used && (protocol.refit || splits.length > 1)) {
    const hasAllRelations = new Set(learnt.relations).size === relationCount;
    const enough = given.counts.used > REFIT_ROWS && options.split !== "terms" && hasAllRelations;
    const remember = enough && fit.features.includes("graph") ? learner.remember : undefined;
    learnt = given.rows;
    fitted = remember?.(fitted, learnt) ?? (await fitOn(learnt, "refit"))[0].fitted;
  }

  run.stage("score");
  const terms = data.terms.slice(0, data.givenTerms);
  const relations = names.slice(0, relationCount);
  const parts = { ...data, ...protocol, terms, relations, fitted, features: fit.features, triples: learnt };
  const folds = options.folds ? answers.map((own) => scoresOf(own).accuracy) : undefined;
  return {
    kind: "train",
    model: await buildModel(parts, options, run),
    method,
    features: fit.features,
    pairs: given.counts,
    testPairs: test?.counts,
    coverage: data.coverage,
    ...(last && { split: { ...summariseSplits(splits, options), folds } }),
    loss: fit.loss,
    curve: fit.curve,
    dimensionWeights: fit.dimensionWeights,
    ...(last && tested(joinAnswers(answers), test ?? data.scorable, { names, protocol, whole: Boolean(test) })),
    validationScores,
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}

function chooseLearner(options: TrainOptions): { method: LearnerName; learner: Learner; features?: Feature[] } {
  const method = options.model ?? DEFAULT_LEARNER;
  const learner: Learner = LEARNERS[method];
  for (const [other, { options: names }] of Object.entries<Learner>(LEARNERS)) {
    const stray = names.find((name) => options[name] !== undefined && !learner.options.includes(name));
    if (stray)
      throw new RelvecError(`\`${stray}\` is an option of \`model: "${other}"\`, and this is \`model: "${method}"\`.`);
  }
  const features = orderFeatures(options.features);
  learner.check({ ...options, features });
  return { method, learner, features };
}
