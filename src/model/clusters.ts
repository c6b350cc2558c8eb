import { namingOf } from "../dataset/names.js";
import type { Run } from "../engine/run.js";
import type { EmbeddedPairs } from "../methods/clustering/method.js";
import type { Space } from "../methods/clustering/space.js";
import type { Pair } from "../pairs/pair.js";
import type { VectorOptions } from "../vectors/terms.js";
import { buildModel } from "./build.js";
import type { Model } from "./model.js";

/** The clustering as a model whose relations are the clusters' numbers. scorer.ts applies it. */
export function clusterModel(
  { settings, arrays }: Space,
  { k, centroids }: { k: number; centroids: Float32Array },
  { pairs, terms, table, recipe }: EmbeddedPairs & { pairs: readonly Pair[] },
  options: VectorOptions,
  run: Run,
): Promise<Model> {
  const needsContext = "contextMean" in arrays;
  return buildModel(
    {
      fitted: { kind: "centroids", settings: { ...settings, k }, arrays: { ...arrays, centroids } },
      relations: Array.from({ length: k }, (_, i) => String(i + 1)),
      terms,
      table: needsContext ? table : { ...table, context: undefined },
      recipe: needsContext ? recipe : { ...recipe, contextVectors: undefined },
      naming: namingOf(pairs),
      needsBothVectors: true,
    },
    options,
    run,
  );
}
