// What every kind of model provides, so that training, scoring, saving and predicting are each written once.

import type { Mentions } from "../dataset/tokens.js";
import type { Triples } from "../dataset/triples.js";
import type { NumberArray } from "../engine/block.js";
import type { Run } from "../engine/run.js";
import type { TermTable } from "../vectors/table.js";
import type { Feature } from "./features.js";

/** Rows with no relation. They are the last of `nodes`, after the labelled rows, and `neighbours` is [nodes × k]. */
export interface Unlabelled {
  rows: Triples;
  nodes: Triples;
  neighbours: Int32Array;
}

/** What a learner may look at. The table also has rows for test terms: fit nothing on rows that `train` does not use. */
export interface Training {
  table: TermTable;
  /** Those that the rows' `mentions` index. */
  mentions?: Mentions;
  relationCount: number;
  train: Triples;
  /** The user's own validation rows. Without them, a learner that needs some holds them out of `train`. */
  validation?: Triples;
  unlabelled?: Unlabelled;
  /** Each relation's weight in the loss. Default: 1. */
  classWeights?: Float32Array;
  /** Default: the learner's own. */
  features?: Feature[];
  /** A model of the same data, whose calibration will serve where finding one would take several fits. */
  calibratedLike?: Fitted;
  paper: boolean;
  seed: number;
}

/** All that a model file keeps of a learner. */
export interface Fitted {
  kind: "logistic" | "mlp" | "centroids" | "links";
  /** Plain JSON. */
  settings: object;
  arrays: Record<string, NumberArray>;
  /** A second model of the same kind, which answers for mentions. */
  forMentions?: Fitted;
}

export interface Fit {
  fitted: Fitted;
  features: Feature[];
  /** The final training objective. */
  loss: number;
  /** One point for each epoch or iteration. */
  curve: { loss: number; validationLoss?: number; validationAccuracy?: number }[];
  /** How much each dimension of the head's vector, then of the tail's, counts: [2 × dimensions]. */
  dimensionWeights: Float32Array;
}

export interface Scored {
  /** [pairs × relations]. */
  probabilities: Float32Array;
  /** [pairs], where the model has it. */
  plausibility?: Float32Array;
  /** [pairs]: the part of `plausibility` in which the terms are related this way round. */
  asTyped?: Float32Array;
}

/** The mentions of some pairs. */
export interface MentionBatch {
  mentions: Mentions;
  /** For each pair, from `mentionKeys`. */
  keys: Int32Array;
}

/** A fitted model, ready to apply. It keeps terms in numbered slots, so that the work on a term is done once. */
export interface Scorer {
  /**
   * Fills the slots from `first` on with the table's terms, replacing what they held.
   * `trainingRows` gives each term's row in the table that the model was trained on, or −1 for a new term.
   */
  setTerms(first: number, table: TermTable, trainingRows: Int32Array, run: Run): Promise<void>;
  /** Scores pairs of slots. A pair's result does not depend on the other pairs. */
  score(heads: Int32Array, tails: Int32Array, run: Run, batch?: MentionBatch): Promise<Scored>;
  close(): void;
}

export interface ScorerOptions {
  slots: number;
  /** As in `Engine.open`: for a few pairs at a time. */
  light: boolean;
}

export type OpenScorer = (fitted: Fitted, options: ScorerOptions, run: Run) => Promise<Scorer>;
