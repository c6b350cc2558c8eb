// The number of clusters, when the user gives none.
import { count } from "../platform/errors.js";
import { reassign, silhouette } from "./centroids.js";
import { type ClusterEngine, gatherRows, sampleRows } from "./components.js";
import { cutTree } from "./cut.js";
import { rounded } from "./describe.js";
import type { Hierarchy } from "./hierarchy.js";
import { dense, type Points, pick } from "./points.js";

export interface Candidate {
  k: number;
  /** From −1 to 1: how much nearer pairs are to their own cluster than to the next. */
  silhouette: number;
}

export interface Choice extends Candidate {
  reason: string;
  runnersUp: Candidate[];
  /** All that were tried, by rising k. */
  candidates: Candidate[];
}

const MOST_CLUSTERS = 40;
const SAMPLE = 2048;
/** Enough to tell a good k from a bad one. */
const PASSES = 2;
const RUNNERS_UP = 3;
/** Below this, Kaufman and Rousseeuw speak of no substantial structure. */
const WEAK = 0.25;

/** The cut with the widest silhouette, on a sample of the pairs, of which `distinct` differ. */
export async function chooseK(
  engine: ClusterEngine,
  { tree, method }: Hierarchy,
  all: Points,
  distinct: number,
): Promise<Choice> {
  if (distinct < 2) return { k: 1, silhouette: 0, reason: "all pairs are the same", runnersUp: [], candidates: [] };
  const most = Math.min(MOST_CLUSTERS, Math.ceil(Math.sqrt(all.count)), distinct);
  const rows = sampleRows(all.count, SAMPLE, method.seed);
  const points = await dense(engine, await gatherRows(engine, all, rows), all.width);
  const candidates: Candidate[] = [];
  for (let k = 2; k <= most; k++) {
    await engine.scope(async () => {
      const cut = pick(cutTree(tree, k), rows);
      const labels = method.measure ? cut : (await reassign(engine, points, k, cut, PASSES)).labels;
      candidates.push({ k, silhouette: rounded(await silhouette(engine, points, k, labels)) });
    });
  }
  const [best, ...others] = candidates.toSorted((a, b) => b.silhouette - a.silhouette);
  const width = best.silhouette.toFixed(2);
  const reason = others.length
    ? `its clusters stand apart best of k = 2 to ${most} (silhouette ${width})` +
      (best.silhouette < WEAK ? ", though only weakly" : "") +
      (best.k === most && most < distinct ? "; a larger k may do better" : "")
    : `${count(distinct, "distinct pair")} allow no more`;
  return { ...best, reason, runnersUp: others.slice(0, RUNNERS_UP), candidates };
}
