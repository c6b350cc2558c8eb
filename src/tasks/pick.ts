import { buildDataset, embedDataset } from "../dataset/dataset.js";
import { addLabels, type RowLabels } from "../dataset/labels.js";
import { dataPairs, unlabelledPairs } from "../dataset/rows.js";
import { distinctRows, selectRows } from "../dataset/triples.js";
import { runJob } from "../engine/engine.js";
import { Run, type RunOptions, type Seconds } from "../engine/run.js";
import { clusterKernels } from "../generated/cluster.js";
import { learnSpace } from "../methods/clustering/learn.js";
import { rowRulesOf } from "../methods/clustering/method.js";
import { chooseRows } from "../methods/labelling/choose.js";
import { neighboursOf, spreadLabels } from "../methods/labelling/spread.js";
import { POOL, SPREADING } from "../methods/labelling/tuning.js";
import { lineOf, withFields } from "../pairs/origin.js";
import { type Pair, relationName } from "../pairs/pair.js";
import { range, spaced, tally } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { seedOf } from "../util/random.js";
import { checkOptions } from "../util/rules.js";
import { count } from "../util/text.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import type { VectorOptions } from "../vectors/terms.js";
import { OPTIONS } from "./options.js";

export interface PickOptions extends RunOptions, Omit<VectorOptions, "paper"> {
  /** How many rows. Default: 50. */
  top?: number;
  seed?: number;
}

/** An input pair whose `relation` is to be filled in. */
export type PickRow<P = Pair> = P &
  RowLabels & {
    /** A guess from the labelled rows that are like it, if there are any. */
    predicted?: string;
    /** Its line in its file, or else its place among the pairs, from 1. */
    line: number;
  };

export interface PickResult<P = Pair> {
  kind: "pick";
  /** The most useful first. */
  rows: PickRow<P>[];
  /** `considered` are the distinct unlabelled rows that were chosen from. */
  pairs: { read: number; labelled: number; considered: number };
  /** The labels so far, the commonest first. */
  relations: { relation: string; count: number }[];
  coverage: Coverage;
  seconds: Seconds;
  warnings: string[];
}

export const PICK_COLUMNS = ["relation", "predicted", "line"];

/** The pairs with no relation that are most worth labelling next. One that is also there with a relation is labelled. */
export async function pick<P extends Pair>(given: readonly P[], options: PickOptions = {}): Promise<PickResult<P>> {
  checkOptions(options, OPTIONS.pick);
  const run = new Run(options);
  const { top = 50 } = options;
  const seed = seedOf(options);
  const all = dataPairs(given);
  const labelled = all.filter(relationName);
  const pairs = [...labelled, ...unlabelledPairs(all, Math.max(POOL, 2 * top))];
  if (pairs.length === labelled.length) {
    throw new RelvecError("Every row has a relation. Give the unlabelled rows too, or leave some relations empty.");
  }
  const data = await embedDataset(await buildDataset(pairs, options, rowRulesOf({}), run), options, run);
  const distinct = selectRows(data.given.rows, distinctRows(data.given.rows));
  const known = distinct.relations.filter((relation) => relation >= 0);
  const considered = distinct.heads.length - known.length;
  if (!considered)
    throw new RelvecError("No row is left to label: the others repeat labelled ones, or have no vectors.");
  if (considered < top)
    run.warn(`There ${considered > 1 ? "are" : "is"} only ${count(considered, "row")} left to label.`);
  const sampled = new Set(spaced(range(known.length), POOL));
  const rows = selectRows(
    distinct,
    range(distinct.heads.length).filter((i) => i >= known.length || sampled.has(i)),
  );

  run.stage("prepare");
  const { chosen, guesses } = await runJob(clusterKernels, run, async (engine) => {
    const { points, plain } = await learnSpace(engine, { ...data, directed: true }, rows, seed);
    run.stage("pick");
    const labels = rows.relations;
    const { guesses, shares } = await spreadLabels(
      engine,
      await neighboursOf(engine, plain),
      labels,
      2 * SPREADING.hops,
    );
    return { guesses, chosen: await chooseRows(engine, points, { labels, shares }, top, seed) };
  });
  const picked = chosen.map((row) => {
    const pair = pairs[rows.positions[row]];
    const line = lineOf(pair) || all.indexOf(pair) + 1;
    return withFields(pair, { relation: undefined, predicted: data.relations[guesses[row]], line });
  });
  const sizes = Array.from(tally(known, data.relationCount), (n, i) => ({ relation: data.relations[i], count: n }));
  return {
    kind: "pick",
    rows: addLabels(picked, data.labels),
    pairs: { read: all.length, labelled: known.length, considered },
    relations: sizes.sort((a, b) => b.count - a.count),
    coverage: data.coverage,
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}
