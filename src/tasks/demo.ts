import type { RunOptions } from "../engine/run.js";
import type { Prediction } from "../model/predictions.js";
import type { Suggestion } from "../model/suggestions.js";
import type { Pair } from "../pairs/pair.js";
import { checkOptions } from "../util/rules.js";
import { cluster } from "./cluster.js";
import type { ClusterResult } from "./cluster-result.js";
import { OPTIONS } from "./options.js";
import { suggest } from "./suggest.js";
import { type TrainResult, train } from "./train.js";

export interface DemoOptions extends RunOptions {
  seed?: number;
}

export interface DemoResult {
  kind: "demo";
  /** The sample: WordNet's pairs, with their relations. */
  pairs: Pair[];
  /** One cluster for each relation, found without the relations. */
  clustered: ClusterResult;
  trained: TrainResult;
  /** What the model makes of some pairs that are not in the sample. `relation` is the expected answer. */
  predictions: Prediction[];
  /** The `part_of` edges that the sample most likely lacks. */
  suggestions: Suggestion[];
}

const NEW_PAIRS = [
  ["Chopin", "composer", "instance_of"],
  ["Lisbon", "Portugal", "part_of"],
  ["pedal", "bicycle", "part_of"],
  ["whisper", "speak", "way_to"],
  ["tidy", "untidy", "opposite_of"],
  ["oceanic", "ocean", "pertains_to"],
  ["checkmate", "chess", "term_in"],
  ["canoe", "boat", "kind_of"],
];

/** Clusters, trains, predicts and suggests on the built-in pairs, with the built-in vectors. */
export async function demo(options: DemoOptions = {}): Promise<DemoResult> {
  checkOptions(options, OPTIONS.demo);
  const pairs = (await import("../pairs/sample/pairs.js")).samplePairs();
  const clustered = await cluster(pairs, { ...options, k: new Set(pairs.map(({ relation }) => relation)).size });
  // The default network is a little more accurate, but would take most of the time.
  const trained = await train(pairs, { ...options, model: "logistic" });
  const unseen = NEW_PAIRS.map(([head, tail, relation]) => ({ head, tail, relation }));
  const predictions = await trained.model.predict(unseen, options);
  const parts = pairs.filter(({ relation }) => relation === "part_of");
  const { rows: suggestions } = await suggest(parts, { ...options, top: 4 });
  return { kind: "demo", pairs, clustered, trained, predictions, suggestions };
}
