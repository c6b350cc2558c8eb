import { oneOf, RelvecError, wholeNumber } from "../../platform/errors.js";
import type { Feature, Training } from "../learner.js";
import type { Shape } from "./layers.js";

export const ACTIVATIONS = ["relu", "sigmoid"] as const;

export interface NetworkOptions {
  /** The sizes of the hidden layers. Default: 256, 128; under `paper`, those of depth 5. */
  hidden?: number[];
  /** The paper's layers: this many linear ones, from 5 to 10, with hidden sizes of 300 and 100 in turn. */
  depth?: number;
  /** Default: "relu". */
  activation?: (typeof ACTIVATIONS)[number];
  /** The share of hidden units that each training row does without. Default: 0.2. */
  dropout?: number;
  /** Adam's highest rate. Default: 0.002; under `paper`, a steady 0.001. */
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
const INPUT_DROPOUT = 0.3;
const DROPOUT = 0.3;
const FORGETTING = 2;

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

export function shapeOf({ table, relationCount, features, paper }: Training, options: NetworkOptions): Shape {
  const depth = options.depth ?? (paper ? 5 : 0);
  const alternating = Array.from({ length: depth - 1 }, (_, i) => (i % 2 ? 100 : 300));
  return {
    dimensions: table.dimensions,
    relations: relationCount,
    features: networkFeatures(features, paper),
    hidden: options.hidden ?? (depth ? alternating : [256]),
    activation: options.activation ?? "relu",
    paper,
  };
}

export function settingsOf({ train, paper }: Training, options: NetworkOptions): Settings {
  const triples = train.heads.length;
  const within = (least: number, value: number, most: number) => Math.min(most, Math.max(least, Math.round(value)));
  const {
    learningRate = paper ? 0.001 : RATE,
    epochs = paper ? 10 : within(4, 2400 / Math.sqrt(triples), 30),
    dropout = paper ? 0.2 : DROPOUT,
    batchSize = paper ? 128 : 16 * within(1, Math.sqrt(triples) / 16, 16),
  } = options;
  const steps = epochs * Math.ceil(triples / batchSize);
  return {
    learningRate,
    epochs,
    // No epoch has more samples than this.
    batchSize: Math.min(batchSize, 3 * triples),
    dropout,
    inputDropout: paper ? 0 : INPUT_DROPOUT,
    decay: paper ? 0 : Math.min(3, FORGETTING / (RATE * steps)),
  };
}
