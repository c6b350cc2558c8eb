import type { Feature } from "../methods/features.js";
import type { Fitted } from "../methods/learner.js";
import type { TrainingCounts } from "../metrics/baselines.js";
import type { Recipe } from "../vectors/recipe.js";

type Entries = [string, string][];

/** All that a model is, as its file holds it: JSON and typed arrays. */
export interface ModelContent {
  fitted: Fitted;
  features: Feature[];
  relations: string[];
  /** The training terms. Every array that is indexed by term is in this order. */
  terms: string[];
  /** See fingerprints.ts. */
  prints: Float32Array;
  /** For each term, what is left of its print if its text was not saved, or 0. See shareable.ts. */
  withheld?: Uint8Array;
  recipe: Recipe;
  /** Whether the scorer takes context vectors too. */
  context: boolean;
  needsBothVectors: boolean;
  /** From RDF: term and label, and prefix and IRI. */
  labels: Entries;
  prefixes: Entries;
  /** From RDF: term and the longer text that it was embedded by. */
  texts?: Entries;
  /** The relations that were renamed for training. */
  map: Entries;
  /** For the baselines of a classifier that has no graph. They would tell its triples, so they are never saved. */
  lookups?: TrainingCounts;
}
