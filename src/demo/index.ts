import { type Prediction, type TrainResult, train } from "../classify/index.js";
import { type ClusterResult, cluster } from "../cluster/index.js";
import type { RunOptions } from "../engine/run.js";
import type { Pair } from "../pairs/pair.js";

export interface DemoOptions extends RunOptions {
  seed?: number;
}

export interface DemoResult {
  /** The sample: WordNet's pairs, with their relations. */
  pairs: Pair[];
  /** One cluster for each relation, found without the relations. */
  clustered: ClusterResult;
  trained: TrainResult;
  /** What the model makes of some pairs that are not in the sample. */
  predictions: Prediction[];
}

const NEW_PAIRS = [
  ["canoe", "boat"],
  ["pedal", "bicycle"],
  ["Lisbon", "Portugal"],
  ["Chopin", "composer"],
  ["whisper", "speak"],
  ["oceanic", "ocean"],
  ["tidy", "untidy"],
  ["checkmate", "chess"],
];

/** Clusters, trains and predicts on the built-in pairs, with the built-in vectors. */
export async function demo(options: DemoOptions = {}): Promise<DemoResult> {
  const pairs = (await import("./pairs.js")).samplePairs();
  const clustered = await cluster(pairs, { ...options, k: new Set(pairs.map(({ relation }) => relation)).size });
  // The default network is a little more accurate, but would take most of the time.
  const trained = await train(pairs, { ...options, model: "logistic" });
  const unlabelled = NEW_PAIRS.map(([head, tail]) => ({ head, tail }));
  return { pairs, clustered, trained, predictions: await trained.model.predict(unlabelled, options) };
}
