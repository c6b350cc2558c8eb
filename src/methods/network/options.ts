import { oneOf, RelvecError, wholeNumber } from "../../util/errors.js";
import type { Feature, Training } from "../learner.js";
import type { Shape } from "./layers.js";

export const ACTIVATIONS = ["relu", "sigmoid"] as const;

export interface NetworkOptions {
  /** The sizes of the hidden layers. Default: 256 and 128, or only 256 for under 2,000 triples to a relation; under `paper`, those of depth 5. */
  hidden?: number[];
  /** The paper's layers: this many linear ones, from 5 to 10, with hidden sizes of 300 and 100 in turn. */
  depth?: number;
  /** Default: "relu". */
  activation?: (typeof ACTIVATIONS)[number];
  /** The share of hidden units that each training row does without. Default: 0.5 to 0.1, by the number of triples; under `paper`, 0.2. */
  dropout?: number;
  /** Adam's highest rate. Default: 0.003; under `paper`, a steady 0.001. */
  learningRate?: number;
  /** The most passes over the triples. Default: by their number; under `paper`, exactly 10. */
  epochs?: number;
  /** Default: up to 256, by the number of triples; under `paper`, 128. */
  batchSize?: number;
}

export const NETWORK_OPTIONS: (keyof NetworkOptions)[] = [
  "hidden",
  "depth",
  "activation",
  "dropout",
  "learningRate",
  "epochs",
  "batchSize",
];

export interface Settings {
  learningRate: number;
  epochs: number;
  batchSize: number;
  dropout: number;
  inputDropout: number;
  /** Weight decay, per unit of learning rate. */
  decay: number;
}

const RATE = 0.003;
/** Over the square root of the number of triples: the dropout, and the decay of the weights over the whole course. */
const NOISE = 24;
const FORGETTING = 140;
/** With fewer triples than this to a relation, a second hidden layer does harm. */
const DEEP_FROM = 2000;

const MOST_LAYERS = 32;
const MOST_UNITS = 8192;

/** Throws unless every option that is given is in range. */
export function checkNetworkOptions(options: NetworkOptions): void {
  const { hidden, depth, activation, dropout = 0, learningRate = 1, epochs = 1, batchSize = 1 } = options;
  if (hidden !== undefined) {
    if (depth !== undefined) throw new RelvecError("Give depth or hidden, not both: each sets the layers.");
    if (!Array.isArray(hidden)) throw new RelvecError("hidden must be a list of layer sizes, such as [256, 128].");
    wholeNumber("The number of hidden layers", hidden.length, 1, MOST_LAYERS);
    for (const units of hidden) wholeNumber("The size of a hidden layer", units, 1, MOST_UNITS);
  }
  if (depth !== undefined) wholeNumber("depth", depth, 5, 10);
  if (activation !== undefined) oneOf("activation", activation, ACTIVATIONS);
  if (!(dropout >= 0 && dropout < 1)) throw new RelvecError(`dropout must be at least 0 and below 1; got ${dropout}.`);
  if (!(learningRate > 0)) throw new RelvecError(`The learning rate must be above 0; got ${learningRate}.`);
  wholeNumber("epochs", epochs);
  wholeNumber("The batch size", batchSize);
}

export function networkFeatures(features: Feature[] | undefined, paper: boolean): Feature[] {
  return features ?? (paper ? ["concat"] : ["concat", "product", "graph"]);
}

export function shapeOf({ table, train, relationCount, features, paper }: Training, options: NetworkOptions): Shape {
  const depth = options.depth ?? (paper ? 5 : 0);
  const alternating = Array.from({ length: depth - 1 }, (_, i) => (i % 2 ? 100 : 300));
  return {
    dimensions: table.dimensions,
    relations: relationCount,
    features: networkFeatures(features, paper),
    hidden:
      options.hidden ?? (depth ? alternating : train.heads.length < DEEP_FROM * relationCount ? [256] : [256, 128]),
    activation: options.activation ?? "relu",
    paper,
  };
}

function within(least: number, value: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

/** The fewer the triples, the more passes the default makes, and the harder it is kept from learning them by heart. */
export function settingsOf({ train, paper }: Training, options: NetworkOptions): Settings {
  const triples = train.heads.length;
  const root = Math.sqrt(triples);
  const usualEpochs = Math.round(within(4, 140 / Math.sqrt(root), 30));
  const noise = within(0.1, NOISE / root, 0.5);
  const {
    learningRate = paper ? 0.001 : RATE,
    epochs = paper ? 10 : usualEpochs,
    dropout = paper ? 0.2 : noise,
    batchSize = paper ? 128 : 16 * Math.round(within(1, root / 16, 16)),
  } = options;
  const steps = usualEpochs * Math.ceil(triples / batchSize);
  return {
    learningRate,
    epochs,
    // No epoch has more samples than this.
    batchSize: Math.min(batchSize, 3 * triples),
    dropout,
    inputDropout: paper ? 0 : noise,
    decay: paper ? 0 : Math.min(3, Math.min(3, FORGETTING / root) / (RATE * steps)),
  };
}
