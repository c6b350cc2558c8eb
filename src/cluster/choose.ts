// The number of clusters, when the user gives none.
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
/** Kaufman and Rousseeuw speak of weak structure below this silhouette. */
const WEAK = 0.5;
/** Weak silhouettes that reach this share of the best are as good as it. */
const NEARLY = 0.9;

/** The best cut by its silhouette, on a sample of the pairs, of which `distinct` differ. */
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
      const labels = method.measure ? cut : (await reassign(engine, points, k, cut, { most: PASSES })).labels;
      candidates.push({ k, silhouette: rounded(await silhouette(engine, points, k, labels)) });
    });
  }
  return pickCandidate(candidates, most === distinct);
}

/** The peak, or where there is only a plateau, its start. `complete` says that no larger k is possible. */
export function pickCandidate(candidates: Candidate[], complete: boolean): Choice {
  const ranked = candidates.toSorted((a, b) => b.silhouette - a.silhouette);
  const [best] = ranked;
  const last = candidates[candidates.length - 1];
  const nearlyBest = ({ silhouette }: Candidate): boolean => silhouette >= NEARLY * best.silhouette;
  const chosen = (best.silhouette < WEAK && nearlyBest(last) && candidates.find(nearlyBest)) || best;
  const width = `silhouette ${chosen.silhouette.toFixed(2)}`;
  let reason = `of k = 2 to ${last.k}, its clusters stand apart best (${width})`;
  if (last.k === 2) reason = "there are too few distinct pairs for more";
  else if (chosen !== best) reason = `more clusters, up to ${last.k}, stand apart hardly better (${width})`;
  else if (chosen === last && !complete) reason += "; a larger k may do better";
  return { ...chosen, reason, runnersUp: ranked.filter((other) => other !== chosen).slice(0, RUNNERS_UP), candidates };
}
