import type { Naming } from "../dataset/names.js";
import type { Triples } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { Feature } from "../methods/features.js";
import type { Fitted } from "../methods/learner.js";
import { countTraining } from "../metrics/baselines.js";
import type { Recipe } from "../vectors/recipe.js";
import type { TermTable } from "../vectors/table.js";
import type { VectorOptions } from "../vectors/terms.js";
import { fingerprints } from "./fingerprints.js";
import { trainingTriples } from "./kinds.js";
import { Model } from "./model.js";
import { vectorChoices } from "./vocabulary.js";

export interface ModelParts {
  fitted: Fitted;
  features?: Feature[];
  relations: string[];
  /** The names of the table's first rows: those that the model was fitted on. */
  terms: string[];
  table: TermTable;
  recipe: Recipe;
  needsBothVectors?: boolean;
  naming?: Naming;
  map?: ReadonlyMap<string, string>;
  /** What it learnt from, for the baselines of `evaluate`. */
  triples?: Triples;
}

/** A model that goes on using the vectors in `options`. */
export async function buildModel(parts: ModelParts, options: VectorOptions, run: Run): Promise<Model> {
  const { fitted, features = [], relations, terms, table, recipe, naming, triples } = parts;
  const counted = triples && !trainingTriples(parts);
  const content = {
    // A result may show the same lists, and its caller may change them.
    fitted: { ...fitted, settings: structuredClone(fitted.settings) },
    features: [...features],
    relations: [...relations],
    terms,
    prints: await fingerprints(table, terms.length, run),
    recipe,
    context: Boolean(table.context),
    needsBothVectors: parts.needsBothVectors ?? false,
    labels: [...(naming?.labels ?? [])],
    prefixes: [...(naming?.prefixes ?? [])],
    texts: naming?.texts?.size ? [...naming.texts] : undefined,
    map: [...(parts.map ?? [])],
    lookups: counted ? countTraining(triples, terms.length, relations.length) : undefined,
  };
  return new Model(content, vectorChoices(options));
}
