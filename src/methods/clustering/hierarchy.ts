// One tree over a table's pairs, and the clusters that it gives at any k.

import { distinctRows, type IndexedPairs } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { clusterKernels } from "../../generated/cluster.js";
import { pick, range, tally } from "../../util/arrays.js";
import { RelvecError, wholeNumber } from "../../util/errors.js";
import { count } from "../../util/text.js";
import type { TermTable } from "../../vectors/table.js";
import { linkPairs, linkPoints } from "../upgma/linkage.js";
import type { Tree } from "../upgma/tree.js";
import { centroidsOf, measureFit, nearestCentroids, reassign } from "./centroids.js";
import { type ClusterEngine, gatherRows, sampleRows } from "./components.js";
import { cutTree, graftLeaves, orderBySize } from "./cut.js";
import { type Evidence, learnSpace, measuredTable, measureSpace } from "./learn.js";
import type { ClusterMethod } from "./method.js";
import { dense, type Floats, type Points } from "./points.js";
import { placePairs, placeTerms, type Space } from "./space.js";
import { LINKED } from "./tuning.js";
import { checkVariety } from "./variety.js";

export interface Hierarchy {
  method: ClusterMethod;
  pairs: IndexedPairs;
  space: Space;
  /** The default method's points after and before smoothing, or else the vectors from which a measure's are built. */
  source: { values: Float32Array; plain: Float32Array; width: number } | TermTable;
  tree: Tree;
  representatives?: number;
}

export function checkKs(ks: readonly number[], pairs: number, described = count(pairs, "usable pair")): void {
  if (pairs < 2) throw new RelvecError(`Clustering needs at least 2 pairs; got ${described}.`);
  for (const k of ks) {
    if (wholeNumber("k", k) > pairs)
      throw new RelvecError(`Cannot make ${count(k, "cluster")} of ${described}. Give a smaller \`k\`.`);
  }
}

export async function growHierarchy(
  evidence: Evidence,
  pairs: IndexedPairs,
  method: ClusterMethod,
  run: Run,
  limits = LINKED,
): Promise<Hierarchy> {
  const { table } = evidence;
  const { measure, seed } = method;
  run.stage("prepare");
  await checkVariety(table, run);
  if (measure) {
    const { vectors, inputMean } = await measuredTable(table, pairs, method, run);
    run.stage("link");
    const tree = await linkPairs(vectors, pairs, measure, run);
    return { method, pairs, space: measureSpace(measure, table.dimensions, inputMean), source: table, tree };
  }

  const distinct = distinctRows(pairs);
  const tooMany = distinct.length > limits.exact;
  const representatives = tooMany && pick(distinct, sampleRows(distinct.length, limits.representatives, seed));
  const { space, source, linked, nearest } = await runJob(clusterKernels, run, async (engine) => {
    const { space, points, plain } = await learnSpace(engine, evidence, pairs, seed);
    const source = {
      values: await engine.read(points.values),
      plain: await engine.read(plain.values),
      width: points.width,
    };
    if (!representatives) return { space, source, linked: source.values };
    run.stage("represent");
    const linked = await gatherRows(engine, points, representatives);
    run.towards(1);
    return {
      space,
      source,
      nearest: await nearestCentroids(engine, points, linked),
      linked: await engine.read(linked),
    };
  });
  run.stage("link");
  if (!representatives || !nearest)
    return { method, pairs, space, source, tree: await linkPoints(linked, source.width, run) };
  run.warn(
    `The tree is built over ${count(representatives.length)} representatives of the ${count(distinct.length, "distinct pair")}; the others join the nearest one.`,
  );
  // Equal representatives each keep themselves, so that none is empty.
  representatives.forEach((leaf, i) => {
    nearest[leaf] = i;
  });
  const top = await linkPoints(linked, source.width, run, tally(nearest, representatives.length));
  return {
    method,
    pairs,
    space,
    source,
    tree: graftLeaves(top, representatives, nearest),
    representatives: representatives.length,
  };
}

/** Runs a job on the hierarchy's pairs as points. */
export function withPoints<T>(
  { source, space, pairs }: Hierarchy,
  run: Run,
  work: (engine: ClusterEngine, points: Points) => Promise<T>,
): Promise<T> {
  return runJob(clusterKernels, run, async (engine) => {
    if ("values" in source) return work(engine, await dense(engine, await engine.put(source.values), source.width));
    const terms = engine.alloc(Float32Array, source.input.length);
    await placeTerms(engine, space, source, terms);
    return work(engine, await placePairs(engine, space, terms, pairs));
  });
}

/** The clusters at k, numbered from the largest, and their unit centroids [k × width]. */
export async function partition(
  engine: ClusterEngine,
  { method, tree }: Hierarchy,
  points: Points,
  k: number,
  onPass?: (share: number) => void,
): Promise<{ labels: Int32Array; centroids: Floats }> {
  const cut = cutTree(tree, k);
  const { labels, centroids } = method.measure
    ? { labels: cut, centroids: await centroidsOf(engine, points, k, cut) }
    : await reassign(engine, points, k, cut, { onPass });
  const order = orderBySize(labels, k);
  const ranks = range(k).sort((a, b) => order[a] - order[b]);
  return {
    labels: pick(ranks, labels),
    centroids: await gatherRows(engine, await dense(engine, centroids, points.width), order),
  };
}

/** The clusters at k, and each pair's cosine with its own centre. Smoothing would hide an outlier, so that is without. */
export function cutHierarchy(
  engine: ClusterEngine,
  hierarchy: Hierarchy,
  points: Points,
  k: number,
  onPass: (share: number) => void,
): Promise<{ labels: Int32Array; fit: Float32Array }> {
  return engine.scope(async () => {
    const { source } = hierarchy;
    const { labels, centroids } = await partition(engine, hierarchy, points, k, onPass);
    onPass(1);
    if (!("plain" in source)) return { labels, fit: await measureFit(engine, points, centroids, labels) };
    const plain = await dense(engine, await engine.put(source.plain), source.width);
    return { labels, fit: await measureFit(engine, plain, await centroidsOf(engine, plain, k, labels), labels) };
  });
}
