// A grid of vectors × methods, every cell scored on the same rows.

import type { Dataset } from "../dataset/dataset.js";
import { buildDataset } from "../dataset/dataset.js";
import { protocolOf } from "../dataset/protocol.js";
import type { RowSet } from "../dataset/rows.js";
import { triplePairs } from "../dataset/rows.js";
import { Run, type RunOptions, type Seconds } from "../engine/run.js";
import type { Feature } from "../methods/features.js";
import { LEARNERS, type Learner, type LearnerName } from "../methods/learners.js";
import { MEASURES, type Measure, needsContext } from "../methods/upgma/measures.js";
import type { ClassifierScores } from "../metrics/classes.js";
import { withFields } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { placesOf } from "../util/arrays.js";
import { oneOf, RelvecError } from "../util/errors.js";
import { checkOptions, pickOptions } from "../util/rules.js";
import { count } from "../util/text.js";
import { type Coverage, checkCoverage } from "../vectors/lookup/coverage.js";
import { termKey } from "../vectors/lookup/spelling.js";
import type { VectorSource } from "../vectors/sources/source.js";
import type { VectorOptions } from "../vectors/terms.js";
import type { Vectors } from "../vectors/vectors.js";
import { cluster } from "./cluster.js";
import { embed } from "./embed.js";
import { OPTIONS } from "./options.js";
import { type TrainOptions, trainUnder } from "./train.js";

type SharedTrainOptions = Omit<TrainOptions, "vectors" | "contextVectors" | "model" | "features">;

/** Give `measures` or `k` to compare clusterings, which is the default, or `models` or `features` for classifiers. */
export interface CompareOptions extends SharedTrainOptions {
  /** The sources to compare. An inner array is joined side by side. Default: the built-in vectors. */
  vectors?: VectorSource | (VectorSource | VectorSource[])[];
  /** Output vectors for the source in the same place. */
  contextVectors?: VectorOptions["contextVectors"] | VectorOptions["contextVectors"][];
  /** Default: `default`, which is relvec's own method, and every measure that a source allows. */
  measures?: readonly (Measure | "default")[];
  /** Default: the number of relations. */
  k?: number | readonly number[];
  /** Default: both. */
  models?: readonly LearnerName[];
  /** Each is a feature, or several combined. Default: each model's own. */
  features?: readonly (Feature | readonly Feature[])[];
}

/** A cell's place on the axes, then its scores. One that could not be run has a `note` that says why. */
export type CompareRow = Record<string, string | number | undefined> & { vectors: string; note?: string };

export interface CompareResult {
  kind: "compare";
  task: "cluster" | "classify";
  axes: string[];
  /** The scores in each row, the headline first. */
  scoreNames: string[];
  rows: CompareRow[];
  /** `pairs` is how many rows the source could have used alone. */
  sources: { name: string; dimensions: number; pairs: number; coverage: Coverage }[];
  /** `used` counts the labelled rows that every source covers, test and validation rows included. */
  pairs: { read: number; used: number };
  /** How many rows each score rests on. */
  scored: number;
  /** What a classifier must beat on the same test rows. */
  baselines?: ClassifierScores["baselines"];
  seconds: Seconds;
  warnings: string[];
}

type Files = Record<"given" | "test" | "validation", readonly Pair[] | undefined> & { given: readonly Pair[] };
type GridCell = Record<string, string | number | undefined>;

/** One fit or one tree, which gives one or more rows. */
interface GridMethod {
  place: GridCell;
  suits(vectors: Vectors): boolean;
  run(
    files: Files,
    options: RunOptions & { vectors: Vectors },
  ): Promise<{ cells: GridCell[] } & Pick<CompareResult, "baselines">>;
}

const GRIDS = {
  cluster: {
    axes: ["vectors", "measure", "k"],
    scoreNames: ["f1", "vMeasure", "ari", "bCubed", "purity", "precision", "recall", "classesFound", "largestShare"],
  },
  classify: {
    axes: ["vectors", "features", "model"],
    scoreNames: ["accuracy", "weightedF1", "macroF1", "harmonicF1", "macroPrecision", "macroRecall"],
  },
};

/** Scores each method with each source of vectors. It loads a source once, and cuts one tree for all values of k. */
export async function compare(pairs: readonly Pair[], options: CompareOptions = {}): Promise<CompareResult> {
  checkOptions(options, OPTIONS.compare);
  const run = new Run(options);
  const { models, features, test, validation, testShare, split, folds } = options;
  const task = [models, features, test, validation, testShare, split, folds].some((one) => one !== undefined)
    ? "classify"
    : "cluster";
  if (task === "classify" && (options.measures || options.k !== undefined)) {
    throw new RelvecError(
      "Compare either clusterings (`measures`, `k`) or classifiers (`models`, `features`, `test`).",
    );
  }
  const methods = task === "cluster" ? clusterings(options) : classifiers(options);
  const relay = (place: string): RunOptions => ({
    threads: options.threads,
    signal: options.signal,
    onWarning: (message) => run.warn(message),
    onProgress: (progress) => options.onProgress?.({ ...progress, stage: `${place} ${progress.stage}` }),
  });

  const rules = { ...protocolOf(options.paper), fewestRelations: 0 };
  const dataset = await buildDataset(triplePairs(pairs, "the pairs"), options, rules, run);
  if (dataset.relationCount < 2) {
    throw new RelvecError("Scores need pairs of at least two relations. Name the relation's column with `columns`.");
  }
  run.stage("vectors");
  const sources = await loadSources(allPairs(keptPairs(dataset, () => true)), task === "cluster", options, relay);
  // Every cell is scored on what the poorest source covers.
  for (const { coverage } of sources) checkCoverage(coverage, new Run(), { lenient: options.paper });
  const files = keptPairs(dataset, (term) => sources.every(({ vectors }) => vectors.indexOf(termKey(term)) >= 0));
  if (files.given.length < 2) {
    const each = sources.map(({ name, pairs }) => `${name} covers ${count(pairs)}`).join(", ");
    throw new RelvecError(`The vectors have too few pairs in common (${each}). Leave out the one with the fewest.`);
  }

  run.stage(task);
  const { axes, scoreNames } = GRIDS[task];
  const grid = sources.flatMap((source) =>
    methods.filter((one) => one.suits(source.vectors)).map((method) => ({ ...source, method })),
  );
  const rows: CompareRow[] = [];
  let scored = 0;
  let baselines: CompareResult["baselines"];
  for (const [i, { name, vectors, method }] of grid.entries()) {
    const place = { vectors: name, ...method.place };
    try {
      const result = await method.run(files, { ...relay(`${i + 1}/${grid.length}`), vectors });
      scored ||= Number(result.cells[0].count);
      baselines ??= result.baselines;
      for (const cell of result.cells) rows.push({ ...place, ...pick(cell, [...axes, ...scoreNames, "seconds"]) });
    } catch (error) {
      if (!(error instanceof RelvecError)) throw error;
      rows.push({ ...place, note: error.message });
    }
  }
  if (rows.every(({ note }) => note)) throw new RelvecError(rows[0].note);
  for (const { note } of rows) if (note) run.warn(`Some cells are empty. ${note}`);
  return {
    kind: "compare",
    task,
    axes,
    scoreNames,
    rows,
    sources: sources.map(({ vectors, ...source }) => ({ ...source, dimensions: vectors.dimensions })),
    pairs: { read: allPairs({ given: pairs, test, validation }).length, used: allPairs(files).length },
    scored,
    baselines,
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}

/** The dataset's rows, repeats included, whose two terms are `covered`, under its names for terms and relations. */
function keptPairs({ terms, relations, given, test, validation }: Dataset, covered: (term: string) => boolean): Files {
  const usable = terms.map(covered);
  const pairsOf = ({ pairs, rows, firsts }: RowSet): Pair[] => {
    const places = placesOf(rows.positions, pairs.length);
    return pairs.flatMap((pair, i) => {
      const row = places[firsts[i]];
      const [head, tail] = [rows.heads[row], rows.tails[row]];
      if (!usable[head] || !usable[tail]) return [];
      return withFields(pair, { head: terms[head], tail: terms[tail], relation: relations[rows.relations[row]] });
    });
  };
  return { given: pairsOf(given), test: test && pairsOf(test), validation: validation && pairsOf(validation) };
}

function allPairs({ given, test = [], validation = [] }: Files): Pair[] {
  return [...given, ...test, ...validation];
}

function pick(cell: GridCell, keys: string[]): GridCell {
  return Object.fromEntries(keys.filter((key) => key in cell).map((key) => [key, cell[key]]));
}

/** The distinct values on one axis. */
function axis<T>(name: string, values: readonly T[]): T[] {
  if (!values.length) throw new RelvecError(`\`${name}\` must list at least one value.`);
  return [...new Set(values)];
}

async function loadSources(
  pairs: Pair[],
  context: boolean,
  options: CompareOptions,
  relay: (place: string) => RunOptions,
): Promise<{ name: string; vectors: Vectors; pairs: number; coverage: Coverage }[]> {
  const given = Array.isArray(options.vectors) ? options.vectors : [options.vectors];
  const contexts = [options.contextVectors].flat();
  if (options.contextVectors && contexts.length !== given.length) {
    throw new RelvecError(
      "`contextVectors` must have one entry for each source of vectors, undefined where it has none.",
    );
  }
  const sources = [];
  for (const [i, source] of (given.length ? given : [undefined]).entries()) {
    const own = { ...pickOptions(options, OPTIONS.embed), vectors: source, contextVectors: contexts[i], context };
    const { vectors, coverage, pairs: counts } = await embed(pairs, { ...own, ...relay(`${i + 1}/${given.length}`) });
    sources.push({ name: coverage.vectors, vectors, pairs: counts.used, coverage });
  }
  const names = sources.map(({ name }) => name);
  const repeated = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return sources.map((source, i) =>
    repeated(source.name) ? { ...source, name: `${source.name} (${i + 1})` } : source,
  );
}

function clusterings({ measures, k, paper, seed }: CompareOptions): GridMethod[] {
  const choices = paper ? MEASURES : (["default", ...MEASURES] as const);
  const ks = k === undefined ? undefined : axis("k", [k].flat());
  return axis("measures", measures ?? choices).map((name) => {
    const measure = oneOf("`measures`", name, choices) === "default" ? undefined : (name as Measure);
    return {
      place: { measure: name },
      suits: (vectors) => Boolean(measures) || !measure || vectors.hasContext || !needsContext(measure),
      async run({ given }, options) {
        const k = ks ?? new Set(given.map(({ relation }) => relation)).size;
        const { cuts, seconds } = await cluster(given, { ...options, measure, k, paper, seed });
        return { cells: cuts.map(({ k, scores }) => ({ k, ...scores, seconds: seconds.total })) };
      },
    };
  });
}

function classifiers(given: CompareOptions): GridMethod[] {
  // The rows and the vectors are settled by now.
  const { models, features, contextVectors, terms, map, keep, drop, minCount, ...shared } = given;
  const names = Object.keys(LEARNERS) as LearnerName[];
  const optionsOf = (model: LearnerName): Learner["options"] => LEARNERS[model].options;
  const chosen = axis("models", models ?? names);
  const sets = features && axis("features", features).map((set) => [set].flat());
  return (sets ?? [undefined]).flatMap((set) =>
    chosen.map((model) => {
      // An option such as `epochs` is for the models that have it.
      const others = chosen.flatMap((other) => optionsOf(other)).filter((name) => !optionsOf(model).includes(name));
      const own = { ...shared, ...Object.fromEntries(others.map((name) => [name, undefined])), model, features: set };
      return {
        place: { features: set?.join("+"), model },
        suits: () => true,
        async run({ given, test, validation }, options) {
          const { scores, features, seconds } = await trainUnder({ keepMentions: !shared.paper }, given, {
            ...own,
            ...options,
            test,
            validation,
          });
          if (!scores) throw new RelvecError("There are no test rows to score on. Give more triples, or `test`.");
          const cell = { ...(scores as unknown as GridCell), features: features.join("+"), seconds: seconds.total };
          return { cells: [cell], baselines: scores.baselines };
        },
      };
    }),
  );
}
