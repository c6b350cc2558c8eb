// The number of clusters, when the user gives none.

import { pick } from "../../util/arrays.js";
import { rounded } from "../../util/text.js";
import { reassign, silhouette } from "./centroids.js";
import { type ClusterEngine, gatherRows, sampleRows } from "./components.js";
import { cutTree } from "./cut.js";
import type { Hierarchy } from "./hierarchy.js";
import { dense, type Points } from "./points.js";
import { CHOICE_OF_K } from "./tuning.js";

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

const RUNNERS_UP = 3;

/** The best cut by its silhouette, on a sample of the pairs, of which `distinct` differ. */
export async function chooseK(
  engine: ClusterEngine,
  { tree, method }: Hierarchy,
  all: Points,
  distinct: number,
): Promise<Choice> {
  if (distinct < 2) return { k: 1, silhouette: 0, reason: "all pairs are the same", runnersUp: [], candidates: [] };
  const most = Math.min(CHOICE_OF_K.most, Math.ceil(Math.sqrt(all.count)), distinct);
  const rows = sampleRows(all.count, CHOICE_OF_K.sample, method.seed);
  const points = await dense(engine, await gatherRows(engine, all, rows), all.width);
  const candidates: Candidate[] = [];
  for (let k = 2; k <= most; k++) {
    await engine.scope(async () => {
      const cut = pick(cutTree(tree, k), rows);
      const labels = method.measure
        ? cut
        : (await reassign(engine, points, k, cut, { most: CHOICE_OF_K.passes })).labels;
      candidates.push({ k, silhouette: rounded(await silhouette(engine, points, k, labels)) });
    });
  }
  return pickCandidate(candidates, most === distinct);
}

/** The k after which little is gained. `complete` says that no larger k is possible. */
export function pickCandidate(candidates: Candidate[], complete: boolean): Choice {
  const last = candidates[candidates.length - 1];
  const widest = Math.max(...candidates.map(({ silhouette }) => silhouette));
  const isLevel = widest < CHOICE_OF_K.weak && last.silhouette >= CHOICE_OF_K.plateau * widest;
  const endsHighest = candidates.slice(-CHOICE_OF_K.ending).some(({ silhouette }) => silhouette === widest);
  const keepsRising = !complete && endsHighest && last.k >= CHOICE_OF_K.longRange && widest < CHOICE_OF_K.strong;
  const flat = isLevel || keepsRising;
  const eligible = candidates.filter(({ k }) => !flat || k >= CHOICE_OF_K.coarse * last.k);
  const meanGain = (last.silhouette - eligible[0].silhouette) / eligible.length;
  const cost = Math.max(CHOICE_OF_K.clusterCost, flat ? CHOICE_OF_K.aboveMeanGain * meanGain : 0);
  const merit = ({ k, silhouette }: Candidate): number => silhouette - cost * k;
  const [best, ...others] = eligible.sort((a, b) => merit(b) - merit(a));
  const [range, width] = [`k = 2 to ${last.k}`, `silhouette ${best.silhouette.toFixed(2)}`];
  let reason = `of ${range}, its clusters stand apart best (${width})`;
  if (last.k === 2) reason = "there are too few distinct pairs for more";
  else if (best === last && !complete) reason += "; a larger k may do better";
  else if (flat) reason = `none of ${range} stands out, and past this one a further cluster adds little (${width})`;
  else if (best.silhouette < widest)
    reason = `of ${range}, its clusters stand apart about as well as any more do (${width})`;
  if (!flat && widest < CHOICE_OF_K.weak / 2) reason += "; even these are hardly distinct";
  return { ...best, reason, runnersUp: others.slice(0, RUNNERS_UP), candidates };
}
