import type { DataOptions, RowRules } from "../dataset/dataset.js";
import { loadTriples } from "../dataset/dataset.js";
import { protocolOf } from "../dataset/protocol.js";
import { type ClassWeights, weighClasses } from "../dataset/relations.js";
import type { PairCounts } from "../dataset/rows.js";
import { sentenceOf } from "../dataset/sentence.js";
import {
  checkSplitOptions,
  type SplitOptions,
  type SplitSummary,
  splitDataset,
  summariseSplits,
} from "../dataset/splitter.js";
import { joinRows, type Triples } from "../dataset/triples.js";
import { Run, type Seconds } from "../engine/run.js";
import { checkVariety } from "../methods/clustering/variety.js";
import { type Feature, orderFeatures, usesSentences } from "../methods/features.js";
import { unlabelledRows, unlabelledWanted } from "../methods/labelling/spread.js";
import type { Fit, Fitted, Training } from "../methods/learner.js";
import { DEFAULT_LEARNER, LEARNERS, type Learner, type LearnerName, type LearnerOptions } from "../methods/learners.js";
import { type Answered, type ClassifierScores, scoreAnswers } from "../metrics/classes.js";
import { buildModel } from "../model/build.js";
import type { Model } from "../model/model.js";
import { type PlausibilityScore, scorePlausibility } from "../model/plausibility.js";
import { answer, type Tested, tested, warnOfUnlearnt } from "../model/testing.js";
import type { Pair } from "../pairs/pair.js";
import { labelsAreClusters } from "../pairs/select.js";
import { joined, tally } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { seedOf } from "../util/random.js";
import { checkOptions } from "../util/rules.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import { usesNoVectors } from "../vectors/recipe.js";
import { OPTIONS } from "./options.js";

export interface TrainOptions extends DataOptions, SplitOptions, LearnerOptions {
  model?: LearnerName;
  features?: readonly Feature[];
  classWeights?: ClassWeights;
}

/** What `train` gives with `testShare: 0`. `loss`, `curve` and `dimensionWeights` are those of `model`. */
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
  /** Where the model has a plausibility, and the graph has near misses. With folds, that of the first. */
  plausibility?: PlausibilityScore;
}

/** Learns a classifier of relations, and scores it on triples that it was not fitted on. */
export function train(pairs: readonly Pair[], options: TrainOptions & { testShare: 0 }): Promise<UnscoredResult>;
export function train(pairs: readonly Pair[], options?: TrainOptions): Promise<TrainResult>;
export function train(pairs: readonly Pair[], options: TrainOptions = {}): Promise<UnscoredResult> {
  return trainUnder({}, pairs, options);
}

export async function trainUnder(
  rules: Pick<RowRules, "keepMentions">,
  pairs: readonly Pair[],
  options: TrainOptions,
): Promise<UnscoredResult & Partial<TrainResult>> {
  checkOptions(options, OPTIONS.train);
  checkSplitOptions(options);
  const run = new Run(options);
  const { paper = false } = options;
  const protocol = protocolOf(paper);
  const { method, learner, features: asked } = chooseLearner(options);
  const sentences = learner.readsSentences && usesSentences(asked, paper);
  const data = await loadTriples(
    pairs,
    options,
    {
      ...protocol,
      ...rules,
      graph: learner.usesGraph(asked, paper),
      sentences,
      unlabelledWanted: method === "mlp" && !paper ? unlabelledWanted : undefined,
    },
    run,
  );
  if (asked?.includes("sentence") && !data.mentions) {
    throw new RelvecError("`features` has sentence, but no row has a column of that name with its two terms in it.");
  }
  if (!sentences && usesSentences(asked, paper) && pairs.some(sentenceOf)) {
    run.warn('Logistic regression does not read the sentences. `model: "mlp"` does.');
  }
  const { given, test, table, relationCount, relations: names } = data;
  if (options.vectors !== undefined) await checkVariety(table, run);
  const features: Feature[] | undefined = usesNoVectors(data.recipe) ? (data.rules.graph ? ["graph"] : []) : asked;
  if (relationCount === 1)
    run.warn("With one relation, accuracy means nothing. The model's answer for a pair is its plausibility.");
  const validation = data.validation?.rows;
  const unlabelled = await unlabelledRows(data, seedOf(options), run);
  const fitOn = async (train: Triples, stage: string, calibratedLike?: Fitted): Promise<[Fit, Training]> => {
    run.stage(stage);
    const classWeights = weighClasses(options.classWeights, tally(train.relations, relationCount));
    const training = {
      table,
      mentions: data.mentions,
      relationCount,
      train,
      validation,
      unlabelled,
      classWeights,
      features,
      paper,
      seed: seedOf(options),
      calibratedLike,
    };
    return [await learner.fit(training, options, run), training];
  };
  const stated = [data.scorable, data.validation, test].flatMap((set) => (protocol.groupPairs && set ? set.rows : []));
  const scoring = { names, labels: data.labels, protocol, stated };
  const scoresOf = (answered: Answered): ClassifierScores => scoreAnswers(answered, names, stated).scores;

  const splits = splitDataset(data, options, protocol);
  const fitsAll = splits.length !== 1 || (protocol.refit && splits[0].train.heads.length < given.counts.used);
  let saved = fitsAll ? await fitOn(given.rows, splits.length ? "refit" : "train") : undefined;
  const answers: Answered[] = [];
  const unlearnt: Int32Array[] = [];
  let plausibility: PlausibilityScore | undefined;
  for (const split of splits) {
    // Calibrating each of a few rows' folds on its own would take five times as long, and changes no answer.
    const own = await fitOn(split.train, "train", splits.length > 1 ? saved?.[0].fitted : undefined);
    saved ??= own;
    run.stage("score");
    const counts = tally(split.train.relations, relationCount);
    unlearnt.push(split.test.relations.filter((relation) => !counts[relation]));
    if (!answers.length) plausibility = await scorePlausibility(own[0].fitted, own[1], split.test, run);
    answers.push(await answer(...own, split.test, scoring, run));
  }
  const scored = splits.length > 0;
  const ofClusters = scored && labelsAreClusters(options.test ?? pairs);
  if (ofClusters) {
    run.warn(
      "The labels are clusters, so the scores measure agreement with the clustering, and not whether it is right. Label some rows and give them as `test`.",
    );
  }
  if (scored) warnOfUnlearnt(joined(...unlearnt), names, run);
  const [fit, training] = saved as [Fit, Training];

  run.stage("score");
  const validationScores = validation && scoresOf(await answer(fit, training, validation, scoring, run));
  const terms = data.terms.slice(0, data.givenTerms);
  const relations = names.slice(0, relationCount);
  const parts = { ...data, ...protocol, ...fit, terms, relations, triples: training.train };
  const folds = splits.length > 1 ? answers.map((own) => scoresOf(own).accuracy) : undefined;
  return {
    kind: "train",
    model: await buildModel(parts, options, run),
    method,
    features: fit.features,
    pairs: unlabelled ? { ...given.counts, guessed: unlabelled.rows.heads.length } : given.counts,
    testPairs: test?.counts,
    coverage: data.coverage,
    ...(scored && { split: { ...summariseSplits(splits, options), folds, ...(ofClusters && { ofClusters }) } }),
    loss: fit.loss,
    curve: fit.curve,
    dimensionWeights: fit.dimensionWeights,
    ...(scored && tested(joinRows(answers), test ?? data.scorable, scoring, Boolean(test))),
    validationScores,
    plausibility,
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
