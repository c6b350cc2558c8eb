// A saved clustering, as a model: a new pair goes to the nearest centroid.

import { Engine } from "../../engine/engine.js";
import { centroidsKernels } from "../../generated/centroids.js";
import { bound } from "../../util/arrays.js";
import type { OpenScorer } from "../learner.js";
import { mentionWriter, WORDS_PER_SLOT } from "../mentions.js";
import { packRows } from "./points.js";
import { placePairs, placeTerms, type SpaceArrays, type SpaceSettings } from "./space.js";
import { TEMPERATURE } from "./tuning.js";

/** Clusters that were given one name share its probability. `groups` has each cluster's name. */
function sumGroups(probabilities: Float32Array, groups: Int32Array): Float32Array {
  const [k, names] = [groups.length, bound(groups)];
  const sums = new Float32Array((probabilities.length / k) * names);
  for (let at = 0; at < probabilities.length; at++)
    sums[Math.floor(at / k) * names + groups[at % k]] += probabilities[at];
  return sums;
}

export const openCentroids: OpenScorer = async (fitted, { slots, light }, opening) => {
  const { k, ...settings } = fitted.settings as SpaceSettings & { k: number };
  const { centroids, groups, ...arrays } = fitted.arrays as SpaceArrays & {
    centroids: Float32Array;
    groups?: Int32Array;
  };
  const space = { settings, arrays };
  const engine = await Engine.open(centroidsKernels, opening, { light });
  const terms = engine.alloc(Float32Array, slots * settings.termWidth);
  const panels = await packRows(engine, await engine.put(centroids), centroids.length / k);
  const putMentions =
    arrays.wordCentre && mentionWriter(engine, await engine.put(arrays.wordCentre), WORDS_PER_SLOT * slots);
  return {
    setTerms(first, table, _trainingRows, run) {
      engine.run = run;
      const [start, end] = [first, first + table.found.length].map((slot) => slot * settings.termWidth);
      return placeTerms(engine, space, table, terms.subarray(start, end));
    },
    score: (heads, tails, run, batch) =>
      engine.scope(async () => {
        engine.run = run;
        const placed = batch && putMentions && { ...batch, mentions: await putMentions(batch.mentions) };
        const points = await placePairs(engine, space, terms, { heads, tails }, placed);
        const out = engine.alloc(Float32Array, points.count * k);
        await engine.parallel("weighClusters", points.tasks, out, points.record, panels, k, 1 / TEMPERATURE);
        const probabilities = await engine.read(out);
        return { probabilities: groups ? sumGroups(probabilities, groups) : probabilities };
      }),
    close: () => engine.close(),
  };
};
