import { likeliest, otherRelations } from "../dataset/filter.js";
import { labelsOf } from "../dataset/labels.js";
import { mentionIndexFor } from "../dataset/mentions.js";
import { namingOf } from "../dataset/names.js";
import { protocolOf } from "../dataset/protocol.js";
import {
  againstRest,
  checkMapping,
  findRelation,
  listNames,
  noSuchRelation,
  type RelationOptions,
  relationFilter,
  respell,
  restNames,
} from "../dataset/relations.js";
import type { Indexing, PairCounts, RowSet } from "../dataset/rows.js";
import {
  indexRows,
  keepRows,
  nonEmpty,
  relationNames,
  relationSizes,
  triplePairs,
  warnOfUnlabelled,
} from "../dataset/rows.js";
import type { Triples } from "../dataset/triples.js";
import { Dictionary } from "../dataset/triples.js";
import { Run, type RunOptions, type Seconds } from "../engine/run.js";
import { baselineAnswers, tableAnswers } from "../metrics/baselines.js";
import { type Answered, areaUnderCurve } from "../metrics/classes.js";
import { trainingTriples } from "../model/kinds.js";
import { checkModel, type Model } from "../model/model.js";
import { refusePoorCoverage } from "../model/predictor.js";
import { type Tested, tested, warnOfUnlearnt } from "../model/testing.js";
import type { ModelVectors } from "../model/vocabulary.js";
import type { Pair } from "../pairs/pair.js";
import { bound, pick } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { checkOptions } from "../util/rules.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import { OPTIONS } from "./options.js";

export interface EvaluateOptions extends RunOptions, ModelVectors, RelationOptions {
  /** Scores this relation against all the rest. */
  relation?: string;
}

export interface EvaluateResult extends Tested {
  kind: "evaluate";
  /** The kind of model. */
  method: Model["kind"];
  pairs: PairCounts;
  coverage: Coverage;
  seconds: Seconds;
  warnings: string[];
}

/** Scores a model on labelled pairs, which may come from another graph with other names for its relations. */
export async function evaluate(
  saved: Model,
  pairs: readonly Pair[],
  options: EvaluateOptions = {},
): Promise<EvaluateResult> {
  checkOptions(options, OPTIONS.evaluate);
  const run = new Run(options);
  const model = checkModel(saved).using(options);
  const protocol = protocolOf(model.content.recipe.strict);
  const { names: spellings } = await model.vocabulary(run);
  run.stage("index");
  const file = triplePairs(pairs, "the triples");
  const { labels: fileLabels, prefixes } = namingOf(file);
  const naming = {
    labels: new Map([...fileLabels, ...model.content.labels]),
    prefixes: new Map([...model.content.prefixes, ...prefixes]),
  };
  const own = new Set([...model.relations, ...new Map(model.content.map).keys()]);
  const spell = (name: string): string => findRelation(name, own, naming);
  const written = [...relationNames(file)].map(spell);
  const known = new Set([...written, ...model.relations]);
  const chosen = respell(options, known, naming);
  const aligned = alignRelations(model, written, checkMapping(chosen.map, known, run), run);
  const { modelNames } = aligned;
  const rename = (name: string): string => aligned.rename(spell(name));
  const relations = new Dictionary(modelNames);
  const learnt = relations.names.length;
  /** Each of the model's relations as an index into `relations`. */
  const merged = Int32Array.from(modelNames, (name) => relations.indexOf(name));
  const labels = new Map([...naming.labels, ...(model.content.recipe.terms ?? []), ...labelsOf(options.terms, file)]);
  const mentions = model.features.includes("sentence") ? mentionIndexFor(file, labels) : undefined;
  const wanted = relationFilter(chosen, await relationSizes(file, { ...protocol, relation: rename, mentions }, run));
  const terms = new Dictionary(model.content.terms);
  const indexing: Indexing = {
    terms,
    relations,
    term: (name) => spellings.resolve(name, run),
    relation: (name) => (wanted(rename(name)) ? rename(name) : undefined),
    mergeRepeats: protocol.mergeRepeats,
    mentions,
  };
  let set = nonEmpty(await indexRows(file, indexing, run), "test");
  warnOfUnlabelled(set, run);
  const sought = options.relation && findRelation(options.relation, new Set([...known, ...modelNames]), naming);
  const target = sought === undefined ? undefined : relations.indexOf(rename(sought));
  if (target === undefined)
    warnOfUnlearnt(
      set.rows.relations.filter((relation) => relation >= learnt),
      relations.names,
      run,
    );
  else if (target < 0 || target >= learnt)
    throw noSuchRelation([`${options.relation}`], new Set(modelNames), "The model's");
  else if (!set.rows.relations.includes(target)) {
    throw new RelvecError(
      `No triple has the relation ${listNames([relations.names[target]])}. Say which one means that with \`map\`.`,
    );
  }

  const graph = trainingTriples(model.content);
  const training = graph && { ...graph, relations: pick(merged, graph.relations) };
  const filtered = protocol.groupPairs && target === undefined;
  const stated = filtered ? [set.rows, ...(training ? [training] : [])] : [];
  const answers = await answerRows(model, set, { merged, target, stated }, run);
  const { coverage } = answers;
  let { predicted, probability, chances } = answers;
  if (!protocol.scoreUnusable) {
    const usable = (_: number, i: number): boolean => answers.predicted[i] >= 0;
    set = nonEmpty(
      keepRows(set, "unusable", (i) => answers.predicted[i] >= 0),
      "test",
    );
    [predicted, probability, chances] = [predicted.filter(usable), probability.filter(usable), chances.filter(usable)];
  }
  const triples = set.rows;
  const tables = model.content.lookups;
  const baselines = training
    ? baselineAnswers(training, triples, learnt, otherRelations(triples, stated))
    : tables && tableAnswers(tables, triples);
  const lookup = (answers?: Int32Array) => answers && (training ? answers : pick(merged, answers)).map(side);
  const termCount = model.content.terms.length;
  const side = (relation: number): number =>
    target === undefined || relation < 0 ? relation : Number(relation !== target);
  const answered: Answered = {
    ...(target === undefined ? triples : againstRest(triples, target, protocol)),
    ...baselines,
    headLookup: lookup(baselines?.headLookup),
    tailLookup: lookup(baselines?.tailLookup),
    bothLookup: lookup(baselines?.bothLookup),
    known: triples.heads.map((head, i) => Number(head < termCount && triples.tails[i] < termCount)),
    predicted: predicted.map(side),
    probability,
  };
  const names = target === undefined ? relations.names : restNames(relations.names[target]);
  const result = tested(answered, set, { names, labels, protocol, stated }, true);
  if (target !== undefined) result.scores.auc = areaUnderCurve(chances, (i) => answered.relations[i] === 0);
  return {
    kind: "evaluate",
    method: model.kind,
    pairs: set.counts,
    coverage,
    ...result,
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}

/** The mapping renames the file's relations, and also the model's, except for those that it leads to. */
function alignRelations(model: Model, stated: string[], map: Map<string, string>, run: Run) {
  const own = new Set(model.relations);
  const trained = new Map(model.content.map);
  const targets = new Set(map.values());
  const modelName = (name: string): string => (targets.has(name) ? name : (map.get(name) ?? name));
  const rename = (written: string): string => {
    const name = map.get(written) ?? written;
    return modelName(map.has(written) && own.has(name) ? name : (trained.get(name) ?? name));
  };
  const modelNames = model.relations.map(modelName);
  if (!stated.some((name) => modelNames.includes(rename(name)))) {
    const both = `the triples have ${listNames(stated)}, and the model has ${listNames(own)}`;
    if (map.size) throw new RelvecError(`The mapping joins no relation of the triples to one of the model: ${both}.`);
    run.warn(`No relation is shared: ${both}. Say which mean the same with \`map\`.`);
  }
  return { rename, modelNames };
}

/** `chances` are the probabilities of the `target`. With one, `probability` is that of the answer's side. */
async function answerRows(
  model: Model,
  set: RowSet,
  { merged, target, stated }: { merged: Int32Array; target?: number; stated: Triples[] },
  run: Run,
) {
  const n = set.counts.used;
  const [predicted, probability, chances] = [new Int32Array(n).fill(-1), new Float32Array(n), new Float32Array(n)];
  const sums = new Float32Array(bound(merged));
  const setAside = otherRelations(set.rows, stated);
  const predictor = await model.predictor(run);
  run.stage("score");
  try {
    const pairs = Array.from(set.rows.positions, (row) => set.pairs[row]);
    const take: Parameters<typeof predictor.score>[3] = ({ probabilities, usable }, first) => {
      usable.forEach((ok, i) => {
        if (!ok) return;
        sums.fill(0);
        for (let k = 0; k < merged.length; k++) sums[merged[k]] += probabilities[i * merged.length + k];
        const [best, share] = likeliest(sums, setAside(first + i));
        predicted[first + i] = best;
        chances[first + i] = sums[target ?? best];
        probability[first + i] = best === (target ?? best) ? share : 1 - chances[first + i];
      });
      run.towards((first + usable.length) / n);
    };
    await predictor.score(pairs, {}, run, take);
    const coverage = predictor.coverage as Coverage;
    refusePoorCoverage(model.content, coverage, predicted.filter((relation) => relation >= 0).length / n);
    predictor.report(run);
    return { predicted, probability, chances, coverage };
  } finally {
    predictor.close();
  }
}
