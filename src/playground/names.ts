// The names that a user gives to clusters. A name stays with its pairs when k, the measure or the vectors change.

import type { ClusterResult } from "../tasks/cluster-result.js";
import { argmax, tally } from "../util/arrays.js";

export interface GivenName {
  /** An empty one keeps other names off the cluster. */
  name: string;
  /** The cluster's rows of the input, in order, and how many clusters there were. */
  rows: Int32Array;
  k: number;
}

export function withName(names: GivenName[], given: GivenName): GivenName[] {
  const isSame = ({ rows, k }: GivenName): boolean =>
    k === given.k && rows.length === given.rows.length && rows.every((row, i) => row === given.rows[i]);
  return [...names.filter((earlier) => !isSame(earlier)), given];
}

/**
 * A name can pass to the cluster with which it shares most of the pairs of both. Of several, the cluster takes the one
 * that fits it best, then one that was given at its k, and then the latest.
 */
export function namesOf(given: GivenName[], cut: Pick<ClusterResult, "k" | "labels" | "used">): string[] {
  const { k, labels, used } = cut;
  const clusterOf = new Int32Array((used.at(-1) ?? 0) + 1).fill(-1);
  for (const [i, row] of used.entries()) clusterOf[row] = labels[i];
  const sizes = tally(labels, k);
  const claims = given.map(({ name, rows, k: own }) => {
    const clusters = rows.map((row) => clusterOf[row] ?? -1).filter((cluster) => cluster >= 0);
    const shared = tally(clusters, k);
    const cluster = argmax(shared);
    return { name, cluster, fit: shared[cluster] / Math.max(rows.length, sizes[cluster]), atK: Number(own === k) };
  });
  const names = new Array<string>(k).fill("");
  for (const { name, cluster, fit } of claims.sort((a, b) => a.fit - b.fit || a.atK - b.atK)) {
    if (fit > 0.5) names[cluster] = name;
  }
  return names;
}
