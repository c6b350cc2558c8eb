// Clusters by their centroids: reassigning points to the nearest, and scoring how well they stand apart.

import { matrix, product, transposed } from "../../engine/product.js";
import { SPAN } from "../../generated/assembly/clustering/centroids.js";
import { tally } from "../../util/arrays.js";
import type { ClusterEngine } from "./components.js";
import { type DensePoints, type Floats, findNearest, type Points } from "./points.js";
import { centre } from "./space.js";
import { REASSIGNMENT } from "./tuning.js";

/** [k × width]. With no labels, all points are in the first cluster. */
export async function sumClusters(
  engine: ClusterEngine,
  points: Points,
  k: number,
  labels?: Int32Array,
): Promise<Floats> {
  const sums = engine.alloc(Float32Array, k * points.width);
  const stage = engine.stage("sumClusters", 1, sums, points.record, labels ? await engine.put(labels) : 0);
  await engine.pipeline([stage], Math.ceil(points.tasks / SPAN));
  return sums;
}

/** [k × width], of unit length. */
export async function centroidsOf(
  engine: ClusterEngine,
  points: Points,
  k: number,
  labels: Int32Array,
): Promise<Floats> {
  return centre(engine, await sumClusters(engine, points, k, labels), points.width);
}

export async function nearestCentroids(engine: ClusterEngine, points: Points, centroids: Floats): Promise<Int32Array> {
  return engine.read(await findNearest(engine, points, centroids, 1));
}

/** Sends back the former members of each cluster that `next` leaves empty. */
function keepClusters(former: Int32Array, next: Int32Array, k: number): void {
  for (let restored = true; restored; ) {
    const sizes = tally(next, k);
    restored = false;
    if (!sizes.includes(0)) return;
    former.forEach((cluster, i) => {
      if (sizes[cluster]) return;
      next[i] = cluster;
      restored = true;
    });
  }
}

/** Moves points to their nearest centroids until next to none move. The centroids are those of the last move. */
export async function reassign(
  engine: ClusterEngine,
  points: Points,
  k: number,
  start: Int32Array,
  { most = REASSIGNMENT.passes, onPass }: { most?: number; onPass?: (share: number) => void } = {},
): Promise<{ labels: Int32Array; centroids: Floats }> {
  const passes = Math.min(most, Math.floor(REASSIGNMENT.multiplications / (points.count * k * points.width)));
  const centroids = engine.alloc(Float32Array, k * points.width);
  let labels = start;
  for (let pass = 0; ; pass++) {
    const former = labels;
    onPass?.((pass + 1) / (passes + 1));
    labels = await engine.scope(async () => {
      await engine.write(centroids, await engine.read(await centroidsOf(engine, points, k, former)));
      return passes ? nearestCentroids(engine, points, centroids) : former;
    });
    keepClusters(former, labels, k);
    let moved = 0;
    for (let i = 0; i < labels.length; i++) if (labels[i] !== former[i]) moved++;
    if (pass + 1 >= passes || moved < points.count / 5000) return { labels, centroids };
  }
}

/** Each point's cosine with its cluster's centroid. */
export async function measureFit(
  engine: ClusterEngine,
  points: Points,
  centroids: Floats,
  labels: Int32Array,
): Promise<Float32Array> {
  const fit = engine.alloc(Float32Array, points.count);
  await engine.parallel("measureFit", points.tasks, fit, points.record, centroids, await engine.put(labels));
  return engine.read(fit);
}

export function silhouette(engine: ClusterEngine, points: DensePoints, k: number, labels: Int32Array): Promise<number> {
  return engine.scope(async () => {
    const { count, width, values } = points;
    const sums = await sumClusters(engine, points, k, labels);
    const products = engine.alloc(Float32Array, count * k);
    await product(engine, products, matrix(values, count, width), transposed(matrix(sums, k, width)));
    return engine.call("silhouette", products, await engine.put(labels), await engine.put(tally(labels, k)), count, k);
  });
}
