import type { EmbeddedDataset } from "../dataset/dataset.js";
import type { Run } from "../engine/run.js";
import type { Space } from "../methods/clustering/space.js";
import type { VectorOptions } from "../vectors/terms.js";
import { buildModel } from "./build.js";
import type { Model } from "./model.js";

/** The clustering as a model whose relations are the clusters' numbers. scorer.ts applies it. */
export function clusterModel(
  { settings, arrays }: Space,
  { k, centroids }: { k: number; centroids: Float32Array },
  { naming, terms, table, recipe }: EmbeddedDataset,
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
      naming,
      needsBothVectors: settings.layout !== "features",
    },
    options,
    run,
  );
}
