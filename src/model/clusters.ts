import type { EmbeddedDataset } from "../dataset/dataset.js";
import { Dictionary } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { Space } from "../methods/clustering/space.js";
import { range } from "../util/arrays.js";
import type { VectorOptions } from "../vectors/terms.js";
import { buildModel } from "./build.js";
import type { Model } from "./model.js";

/** The clustering as a model whose relations are the clusters' numbers, or their `names`. scorer.ts applies it. */
export function clusterModel(
  { settings, arrays }: Space,
  { k, centroids, names }: { k: number; centroids: Float32Array; names?: ReadonlyMap<string, string> },
  { naming, terms, table, recipe }: EmbeddedDataset,
  options: VectorOptions,
  run: Run,
): Promise<Model> {
  const needsContext = "contextMean" in arrays;
  const relations = new Dictionary();
  const groups = range(k).map((i) => relations.add(names?.get(String(i + 1)) ?? String(i + 1)));
  const merged = relations.names.length < k && { groups };
  return buildModel(
    {
      fitted: { kind: "centroids", settings: { ...settings, k }, arrays: { ...arrays, centroids, ...merged } },
      relations: relations.names,
      features: arrays.wordCentre && ["sentence"],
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
