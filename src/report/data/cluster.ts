import type { Labels } from "../../dataset/labels.js";
import type { RunOptions } from "../../engine/run.js";
import type { ClusterScores } from "../../metrics/clusters.js";
import type { ClusterDescription } from "../../metrics/descriptions.js";
import type { ClusterResult, ClusterRow, Cut } from "../../tasks/cluster-result.js";
import { RUN_OPTIONS } from "../../util/options.js";
import { pickOptions } from "../../util/rules.js";
import { count } from "../../util/text.js";
import { describeMethod } from "../wording.js";
import { labelled } from "./labels.js";
import { type LeftOut, leftOut, type PairColumns, pairColumns, shown } from "./pairs.js";
import { type ReportHeading, summaryOf } from "./summary.js";
import { type TreeTop, treeTop } from "./tree.js";

/** All that changes with k. */
export interface CutData {
  clusters: ClusterDescription[];
  scores?: ClusterScores;
  /** For each pair. */
  labels: number[];
  fit: number[];
  /** The pairs: the one that fits best of each cluster, then the second of each, and so on. */
  order: number[];
  /** What the user calls each cluster, if anything. */
  names: string[];
}

export interface ClusterData extends ReportHeading, TreeTop {
  kind: "cluster";
  /** Those that were used. */
  pairs: PairColumns;
  leftOut: LeftOut;
  /** Those of `pairs` that are below `minFit`, and so have no cluster in the rows. */
  setAside: number[];
  /** From 0 to 1. */
  x: number[];
  y: number[];
  cut: CutData;
  /** Where k was not given: the k that was chosen, and how well each candidate separates the pairs. */
  choice?: { k: number; candidates: { k: number; silhouette: number }[] };
  /** Where several were given. */
  cuts: { k: number; scores: ClusterScores }[];
}

/** The dendrogram has a branch for each cluster, within these bounds. */
const BRANCHES = { least: 24, most: 48 };

export interface DisplayNames {
  /** Names for the clusters, the first cluster's first. */
  names?: readonly string[];
  /** The text to show in place of a term, such as the name of an identifier. */
  labels?: Labels;
}

export function cutData({ clusters, scores, labels, fit }: Cut, naming: DisplayNames): CutData {
  const show = (term: string): string => labelled(term, naming.labels);
  const [ranks, ranked] = [new Int32Array(labels.length), new Int32Array(clusters.length)];
  const order = [...labels.keys()].sort((a, b) => fit[b] - fit[a]);
  for (const row of order) ranks[row] = ranked[labels[row]]++;
  return {
    clusters: clusters.map((cluster) => ({
      ...cluster,
      typical: cluster.typical.map(({ head, tail, fit }) => ({ head: show(head), tail: show(tail), fit })),
      heads: cluster.heads.map(show),
      tails: cluster.tails.map(show),
    })),
    scores,
    labels: Array.from(labels),
    fit: Array.from(fit, (value) => shown(value, 2)),
    order: order.sort((a, b) => ranks[a] - ranks[b] || labels[a] - labels[b]),
    names: clusters.map((_, i) => naming.names?.[i] ?? ""),
  };
}

function coordinate(map: Float32Array, axis: number): number[] {
  const values = map.filter((_, i) => i % 2 === axis);
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  return Array.from(values, (value) => (most > least ? shown((value - least) / (most - least), 4) : 0.5));
}

function relationsBySize({ clusters }: Cut): string[] {
  const sizes = new Map<string, number>();
  for (const { relation, count } of clusters.flatMap(({ relations = [] }) => relations)) {
    sizes.set(relation, (sizes.get(relation) ?? 0) + count);
  }
  return [...sizes].sort((a, b) => b[1] - a[1]).map(([relation]) => relation);
}

export async function clusterData(result: ClusterResult, options: RunOptions & DisplayNames): Promise<ClusterData> {
  const { choice, cuts, rows } = result;
  const used = Array.from(result.used, (row) => rows[row]);
  const setAside = [...used.keys()].filter((row) => !used[row].cluster);
  const unusable = rows.filter(({ fit }) => fit === undefined);
  const whyUnusable = ({ head, tail, unknown }: ClusterRow): string =>
    `there is no vector for ${unknown === head || unknown === tail ? labelled(unknown, options.labels) : "its terms"}`;
  const map = await result.map(pickOptions(options, RUN_OPTIONS));
  return {
    kind: "cluster",
    ...summaryOf(
      result,
      "pair",
      describeMethod(result),
      setAside.length > 0 && `set aside ${count(setAside.length)} that fit poorly`,
    ),
    pairs: pairColumns(used, options.labels, relationsBySize(result)),
    leftOut: leftOut(unusable, options.labels, whyUnusable),
    setAside,
    x: coordinate(map, 0),
    y: coordinate(map, 1),
    ...treeTop(result.tree, Math.max(BRANCHES.least, Math.min(BRANCHES.most, result.k))),
    cut: cutData(result, options),
    choice: choice && { k: choice.k, candidates: choice.candidates },
    cuts: cuts.length > 1 ? cuts.flatMap(({ k, scores }) => (scores ? [{ k, scores }] : [])) : [],
  };
}
