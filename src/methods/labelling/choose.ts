// The rows to label: facility location, by stochastic greedy steps (Mirzasoleiman et al. 2015).
import { matrix, product, transposed } from "../../engine/product.js";
import { indicesWhere, pick } from "../../util/arrays.js";
import { measureFit, nearestCentroids } from "../clustering/centroids.js";
import { type ClusterEngine, gatherRows, sampleRows } from "../clustering/components.js";
import type { DensePoints } from "../clustering/points.js";
import { PICKING } from "./tuning.js";

/**
 * Up to `top` points whose `labels` are −1, the most useful first. Each is like many points that are unlike all those
 * labelled or chosen before it. A point counts for less where its guess has a large share.
 */
export async function chooseRows(
  engine: ClusterEngine,
  points: DensePoints,
  { labels, shares }: { labels: Int32Array; shares: Float32Array },
  top: number,
  seed: number,
): Promise<number[]> {
  const { count, width } = points;
  const labelled = indicesWhere(count, (i) => labels[i] >= 0);
  const covered = engine.alloc(Float32Array, count);
  if (labelled.length) {
    const own = await gatherRows(engine, points, labelled);
    await engine.write(covered, await measureFit(engine, points, own, await nearestCentroids(engine, points, own)));
  }
  const weights = await engine.put(shares.map((share) => PICKING.leastWeight + 1 - share));
  const size = Math.min(PICKING.mostCandidates, Math.ceil((PICKING.rounds * count) / top));
  const similarities = engine.alloc(Float32Array, size * count);
  const all = transposed(matrix(points.values, count, width));
  const chosen: number[] = [];
  let left = indicesWhere(count, (i) => labels[i] < 0);
  while (chosen.length < top && left.length) {
    const candidates = pick(left, sampleRows(left.length, size, seed + chosen.length));
    engine.run.towards((chosen.length + 1) / top);
    const best = await engine.scope(async () => {
      await product(
        engine,
        similarities,
        matrix(await gatherRows(engine, points, candidates), candidates.length, width),
        all,
      );
      return candidates[await engine.call("coverBest", similarities, candidates.length, count, covered, weights)];
    });
    chosen.push(best);
    left = left.filter((row) => row !== best);
  }
  return chosen;
}
