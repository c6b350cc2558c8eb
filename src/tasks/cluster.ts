import { buildDataset, type EmbeddedDataset, embedDataset } from "../dataset/dataset.js";
import { addLabels } from "../dataset/labels.js";
import { checkMapping, type Mapping, respell } from "../dataset/relations.js";
import { dataPairs } from "../dataset/rows.js";
import { distinctRows } from "../dataset/triples.js";
import { Run, type RunOptions } from "../engine/run.js";
import { nearestCentroids } from "../methods/clustering/centroids.js";
import { chooseK } from "../methods/clustering/choose.js";
import type { ClusterEngine } from "../methods/clustering/components.js";
import { checkKs, cutHierarchy, growHierarchy, partition, withPoints } from "../methods/clustering/hierarchy.js";
import { mapPoints } from "../methods/clustering/map.js";
import { methodOf, type PairOptions, rowRulesOf } from "../methods/clustering/method.js";
import type { Points } from "../methods/clustering/points.js";
import { countRelations, scoreClusters } from "../metrics/clusters.js";
import { describeClusters } from "../metrics/descriptions.js";
import { unknownTerms } from "../model/predictions.js";
import { filesOf, withFields } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { RUN_OPTIONS } from "../util/options.js";
import { checkOptions } from "../util/rules.js";
import { count, rounded } from "../util/text.js";
import type { ClusterResult, ClusterRow, Cut } from "./cluster-result.js";
import { OPTIONS } from "./options.js";

export interface ClusterOptions extends PairOptions {
  /** How many clusters. Several values cut one tree. Default: the number whose clusters stand apart best. */
  k?: number | readonly number[];
  /** Names for the clusters at the first k, by their numbers. In the model, those with the same name become one. */
  map?: Mapping;
  /** Sets aside the pairs whose `fit` is below this: their rows get no cluster. */
  minFit?: number;
}

/** The fields that rows gain. */
export function clusterColumns(ks: readonly number[] = []): string[] {
  return ["cluster", "fit", ...[...new Set(ks)].slice(1).map((k) => `cluster_${k}`)];
}

/** Groups pairs by their relation. Any relations that they have are used only to score the result. */
export async function cluster<P extends Pair>(
  given: readonly P[],
  options: ClusterOptions = {},
): Promise<ClusterResult<P>> {
  checkOptions(options, OPTIONS.cluster);
  const run = new Run(options);
  const pairs = dataPairs(given);
  const asked = [...new Set([options.k ?? []].flat())];
  const file = filesOf(pairs);
  const place = file ? ` in ${file.name}` : "";
  checkKs(asked, pairs.length, `${count(pairs.length, "pair")}${place}`);

  const data = await embedDataset(
    await buildDataset(pairs, { terms: options.terms }, rowRulesOf(options), run),
    options,
    run,
  );
  const { table, relations, coverage } = data;
  const triples = data.given.rows;
  const used = triples.positions;
  const needed = data.rules.needsBothVectors ? "both terms" : "at least one term";
  const usable = `${count(used.length, "pair")}${place} with a vector for ${needed}`;
  checkKs(asked, used.length, usable);
  const method = methodOf(options, Boolean(table.context));
  const hierarchy = await growHierarchy(data, triples, method, run);

  /** It takes the stage's progress through the `index`th of `parts`. */
  const cutAt = async (engine: ClusterEngine, points: Points, k: number, index = 0, parts = 1): Promise<Cut> => {
    const onPass = (share: number): void => engine.run.towards((index + share) / parts);
    const { labels, fit } = await cutHierarchy(engine, hierarchy, points, k, onPass);
    const clusters = await describeClusters(data, { k, labels, fit }, engine.run);
    if (!relations.length) return { k, clusters, labels, fit };
    const counts = countRelations(labels, k, triples.relations, relations);
    for (const [i, description] of clusters.entries()) description.relations = counts[i];
    return { k, clusters, scores: scoreClusters(counts), labels, fit };
  };

  run.stage("cut");
  const distinct = distinctRows(triples).length;
  if (asked.some((k) => k > distinct)) {
    run.warn(`k is above the ${count(distinct, "distinct pair")}, so copies of a pair are in different clusters.`);
  }
  const { choice, cuts } = await withPoints(hierarchy, run, async (engine, points) => {
    const choice = asked.length ? undefined : await engine.scope(() => chooseK(engine, hierarchy, points, distinct));
    const cuts: Cut[] = [];
    const ks = choice ? [choice.k] : asked;
    for (const k of ks) cuts.push(await cutAt(engine, points, k, cuts.length, ks.length));
    return { choice, cuts };
  });
  const rows = await rowsOf(pairs, data, cuts, options, run);
  const numbers = new Set(cuts[0].clusters.map(({ cluster }) => String(cluster)));
  const names = checkMapping(respell({ map: options.map }, numbers, data.naming).map, numbers, run);
  for (const own of cuts[0].clusters) own.name = names.get(String(own.cluster)) ?? own.name;

  const later = (stage: string, own: RunOptions): Run => {
    checkOptions(own, RUN_OPTIONS);
    const run = new Run({ threads: options.threads, ...own });
    run.stage(stage);
    return run;
  };
  return {
    kind: "cluster",
    method: method.measure ?? "default",
    paper: !method.centred,
    pairs: {
      read: pairs.length,
      used: used.length,
      ...(options.minFit !== undefined && { setAside: used.filter((i) => !rows[i].cluster).length }),
    },
    coverage,
    ...cuts[0],
    rows,
    used: used.slice(),
    cuts,
    choice,
    tree: hierarchy.tree,
    representatives: hierarchy.representatives,
    seconds: run.seconds(),
    warnings: run.warnings,
    async cut(k, own = {}) {
      checkKs([k], used.length, usable);
      const run = later("cut", own);
      const cut = await withPoints(hierarchy, run, (engine, points) => cutAt(engine, points, k));
      return { ...cut, rows: await rowsOf(pairs, data, [cut], options, run) };
    },
    map: async (own = {}) =>
      withPoints(hierarchy, later("map", own), (engine, points) => mapPoints(engine, points, method.seed)),
    async toModel({ k = cuts[0].k, ...own } = {}) {
      checkKs([k], used.length, usable);
      const run = later("model", own);
      const centroids = await withPoints(hierarchy, run, async (engine, points) => {
        const { labels, centroids } = await partition(engine, hierarchy, points, k);
        const nearest = await nearestCentroids(engine, points, centroids);
        const moved = labels.filter((label, i) => label !== nearest[i]).length;
        if (moved > labels.length / 100) {
          run.warn(
            `The model puts a pair into the cluster with the nearest centre, which is another for ${count(moved)} of these ${count(labels.length, "pair")}.`,
          );
        }
        return engine.read(centroids);
      });
      const { clusterModel } = await import("../model/clusters.js");
      return clusterModel(
        hierarchy.space,
        { k, centroids, names: k === cuts[0].k ? names : undefined },
        data,
        options,
        run,
      );
    },
  };
}

async function rowsOf<P extends Pair>(
  pairs: readonly P[],
  data: EmbeddedDataset,
  cuts: Cut[],
  { minFit = -Infinity }: ClusterOptions,
  run: Run,
): Promise<ClusterRow<P>[]> {
  const [first, ...further] = cuts;
  const clusterOf = ({ labels, fit }: Cut, leaf: number) =>
    rounded(fit[leaf]) < minFit ? undefined : labels[leaf] + 1;
  const names = further.map(({ k }) => `cluster_${k}` as const);
  const used = data.given.rows.positions;
  const unknown = new Set(data.terms.filter((_, term) => !data.table.found[term]));
  const rows: ClusterRow<P>[] = [];
  for (let i = 0, leaf = 0; i < pairs.length; i++) {
    const row: Record<string, unknown> = withFields<Pair, Record<string, unknown>>(pairs[i], {});
    const usable = used[leaf] === i;
    // An unusable pair must not keep a cluster from an earlier run.
    row.cluster = usable ? clusterOf(first, leaf) : undefined;
    row.fit = usable ? rounded(first.fit[leaf]) : undefined;
    for (let c = 0; c < names.length; c++) row[names[c]] = usable ? clusterOf(further[c], leaf) : undefined;
    if (unknown.size) row.unknown = unknownTerms(pairs[i], !unknown.has(pairs[i].head), !unknown.has(pairs[i].tail));
    if (usable) leaf++;
    rows.push(row as ClusterRow<P>);
    if (i % 16384 === 0) await run.poll();
  }
  return addLabels(rows, data.labels);
}
