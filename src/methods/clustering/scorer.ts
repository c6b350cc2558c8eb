// A saved clustering, as a model: a new pair goes to the nearest centroid.

import { Engine } from "../../engine/engine.js";
import { centroidsKernels } from "../../generated/centroids.js";
import type { OpenScorer } from "../learner.js";
import { packRows } from "./points.js";
import { placePairs, placeTerms, type SpaceArrays, type SpaceSettings } from "./space.js";
import { TEMPERATURE } from "./tuning.js";

export const openCentroids: OpenScorer = async (fitted, { slots, light }, opening) => {
  const { k, ...settings } = fitted.settings as SpaceSettings & { k: number };
  const { centroids, ...arrays } = fitted.arrays as SpaceArrays & { centroids: Float32Array };
  const space = { settings, arrays };
  const engine = await Engine.open(centroidsKernels, opening, { light });
  const terms = engine.alloc(Float32Array, slots * settings.termWidth);
  const panels = await packRows(engine, await engine.put(centroids), centroids.length / k);
  return {
    setTerms(first, table, _trainingRows, run) {
      engine.run = run;
      const [start, end] = [first, first + table.found.length].map((slot) => slot * settings.termWidth);
      return placeTerms(engine, space, table, terms.subarray(start, end));
    },
    score: (heads, tails, run) =>
      engine.scope(async () => {
        engine.run = run;
        const points = await placePairs(engine, space, terms, { heads, tails });
        const out = engine.alloc(Float32Array, points.count * k);
        await engine.parallel("weighClusters", points.tasks, out, points.record, panels, k, 1 / TEMPERATURE);
        return { probabilities: await engine.read(out) };
      }),
    close: () => engine.close(),
  };
};
