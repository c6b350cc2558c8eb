// Every tuned number of the network, and all that `paper` changes. Unless a comment says otherwise, the numbers were
// chosen on the validation files of WN18RR, BLESS, ROOT09 and EVALution, and on rows held out of their training files.

import { WORD_BLOCKS } from "../../generated/assembly/mentions.js";
import { RelvecError } from "../../util/errors.js";
import { blocksOf, type Feature, hasProduct, type Mix, usesGraph } from "../features.js";
import type { Training } from "../learner.js";

export const ACTIVATIONS = ["relu", "sigmoid"] as const;
type Activation = (typeof ACTIVATIONS)[number];

export interface NetworkOptions {
  /** The sizes of the hidden layers. Default: 256 and 128, or only 256 for under 2,000 triples to a relation; under `paper`, those of depth 5. */
  hidden?: number[];
  /** The paper's layers: this many linear ones, from 5 to 10, with hidden sizes of 300 and 100 in turn. */
  depth?: number;
  /** Default: "relu". */
  activation?: Activation;
  /** The share of hidden units that each training row does without. Default: 0.5 to 0.1, by the number of triples; under `paper`, 0.2. */
  dropout?: number;
  /** Adam's highest rate. Default: 0.003 to 0.006, by the number of triples; under `paper`, a steady 0.001. */
  learningRate?: number;
  /** The most passes over the triples. Default: by their number; under `paper`, exactly 10. */
  epochs?: number;
  /** Default: up to 256, by the number of triples; under `paper`, 128. */
  batchSize?: number;
}

/** What a model file keeps of a network besides its arrays. */
export interface NetworkShape {
  dimensions: number;
  relations: number;
  features: Feature[];
  hidden: number[];
  activation: Activation;
  paper: boolean;
  /** In a network for mentions: how many n-grams have weights. */
  ngrams?: number;
  /** In an audit, whose networks are not saved: it has the features of assembly/network/likeness.ts. */
  withLikeness?: boolean;
}

/** What a shape means for the inputs and outputs. */
export interface Architecture extends Omit<NetworkShape, "paper"> {
  blocks: Mix[];
  /** Vectors are centred, and given unit length. */
  standardise: boolean;
  /** The sparse features: flags for missing vectors, the vectors' cosine, and the terms' neighbourhoods. */
  withFlags: boolean;
  withCosine: boolean;
  withGraph: boolean;
  /** The blocks of a mention's words, which follow the others. */
  wordBlocks: number;
  /** It also says whether a pair is related as typed, reversed or unrelated. */
  withLinks: boolean;
}

export interface NetworkSettings
  extends Required<Pick<NetworkOptions, "learningRate" | "epochs" | "batchSize" | "dropout">> {
  shape: NetworkShape;
  /** For `withLikeness`. */
  spellings?: Int32Array;
  inputDropout: number;
  sampling: typeof SAMPLING;
  /** Weight decay, per unit of learning rate. */
  decay: number;
  /** The share of the epochs, at their end, in which the rate falls to zero. */
  cooling: number;
  /** Rows are masked and corrupted as `sampling` says. */
  augment: boolean;
  /** Held-out rows stop the training and calibrate the probabilities. */
  validate: boolean;
  /** The one hidden layer is trained as two networks of half its size. See ensemble.ts. */
  inHalves: boolean;
  /** Training has not converged if its last epoch took the loss below this share of what it was. */
  stillFalling: number;
}

/** Chances, for each true triple or for each sample. */
export const SAMPLING = {
  /** Of also showing a triple with another's tail, and one the wrong way round. */
  swap: 0.6,
  reversal: 0.15,
  /** That the other tail is a near miss: a sibling of the head or of the tail. */
  near: 0.5,
  /** That such a triple leaves its terms all their edges, as two terms picked at random have. A new triple's lack one. */
  keepEdges: 0.25,
  /** That both terms pass for new ones, and that one of them does. */
  bothNew: 0.5,
  oneNew: 0.1,
  /** That a term's vector is hidden, so that a pair with only one can be used. */
  noVector: 0.02,
  /** That a term gets the neighbourhood of a random one, which the network learns to ignore. See `RARE_NEIGHBOURS`. */
  substitute: 0.3,
};

/**
 * Where under this share of the heads have another edge, true triples hardly show the network a head with neighbours,
 * and it would go astray on a known head. Only then are their neighbourhoods substituted. Tails likewise.
 */
export const RARE_NEIGHBOURS = 0.1;

/** A network for mentions. Chosen on splits of the training files of SemEval, FewRel and SciERC, and SciERC's dev file. */
export const MENTIONS = {
  /** The length of a block of words. Saved weights rest on it. */
  blockLength: 2,
  ngramDropout: 0.4,
  learningRate: 0.003,
  /** As a multiple of Adam's rate. */
  ngramRate: 80,
  /** As multiples of those for bare pairs. */
  dropout: 1.6,
  epochs: 0.65,
  decay: 0.6,
};

/** N-grams are counted in a sample of the mentions. */
export const NGRAMS = { sample: 50_000, fewestSentences: 2, most: 32_768 };

export const VALIDATION = {
  share: 0.15,
  /** Fewer rows would stop training by chance, so `folds` calibrate instead. More would tell nothing new. */
  fewestRows: 200,
  mostRows: 3000,
  folds: 4,
  /** With fewer triples than this, the held-out rows would be missed, so training goes on with them. */
  refitBelow: 30_000,
  /** For this share of the epochs that it has had, from this share of the rate. */
  refitEpochs: 0.25,
  refitRate: 0.7,
  /** The rate starts to fall after `patience` epochs that have not taken the loss below `gain` of what it was. */
  patience: 4,
  gain: 0.995,
};

/** The share of a pair's probability that goes to the edges that the model's own graph states for it. Not tuned. */
export const STATED_SHARE = 0.9;

/** Adam learns longer vectors by heart, sooner than the sparse features. */
const VECTOR_LENGTH = 2;
/** With fewer triples than this to a relation, a second hidden layer does harm. */
const DEEP_FROM = 2000;
const MOST_DROPOUT = 0.5;
/** Fewer need small steps on few rows. With more, a step takes a multiple of 32 rows, which two threads share evenly. */
const FEW_TRIPLES = 200;
export const MOST_LAYERS = 32;

type Defaults = Omit<NetworkSettings, "shape"> & { hidden: number[] };

/** Antonov and Buscaldi's. */
const PAPER: Defaults = {
  hidden: [300, 100, 300, 100],
  learningRate: 0.001,
  epochs: 10,
  batchSize: 128,
  dropout: 0.2,
  inputDropout: 0,
  sampling: SAMPLING,
  decay: 0,
  cooling: 0,
  augment: false,
  validate: false,
  inHalves: false,
  stillFalling: 0.9,
};

function within(least: number, value: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

/** The fewer the triples, the more passes the default makes, and the harder it is kept from learning them by heart. */
function defaultSettings(triples: number, relations: number, options: NetworkOptions): Defaults {
  const root = Math.sqrt(triples);
  const isFew = triples < FEW_TRIPLES;
  const learningRate = isFew ? 0.003 : within(0.003, 0.6 / root, 0.006);
  const epochs = Math.round(within(4, 140 / Math.sqrt(root), 30));
  const batchSize = options.batchSize ?? (isFew ? 16 : 32 * Math.round(within(1, root / 32, 8)));
  const dropout = within(0.1, 24 / root, MOST_DROPOUT);
  const steps = epochs * Math.ceil(triples / batchSize);
  const totalDecay = Math.min(3, 140 / root);
  return {
    hidden: triples < DEEP_FROM * relations ? [256] : [256, 128],
    learningRate,
    epochs,
    batchSize,
    dropout,
    inputDropout: dropout,
    sampling: SAMPLING,
    decay: Math.min(3, totalDecay / (learningRate * steps)),
    cooling: 0.5,
    augment: true,
    validate: true,
    inHalves: false,
    // Left to itself it runs for as long as it gains. Its rate ends at zero, so a small gain counts.
    stillFalling: options.epochs === undefined ? 0 : 0.95,
  };
}

/** The rules that the table of options cannot state. */
export function checkNetworkOptions({
  hidden,
  depth,
  features,
  paper,
}: NetworkOptions & { features?: readonly Feature[]; paper?: boolean }): void {
  if (paper && features?.includes("sentence"))
    throw new RelvecError("`paper` never reads the sentence. Leave it out of `features`.");
  if (hidden && depth) throw new RelvecError("Give `depth` or `hidden`, not both: each sets the layers.");
  if (hidden && !(hidden.length >= 1 && hidden.length <= MOST_LAYERS)) {
    throw new RelvecError(`\`hidden\` must have from 1 to ${MOST_LAYERS} layers; got ${hidden.length}.`);
  }
}

/** Those of the network for bare pairs. */
export function networkFeatures(features: Feature[] | undefined, paper: boolean): Feature[] {
  return features?.filter((feature) => feature !== "sentence") ?? (paper ? ["concat"] : ["concat", "product", "graph"]);
}

export function networkSettings(training: Training, options: NetworkOptions): NetworkSettings {
  const { table, train, relationCount: relations, paper } = training;
  const usual = paper ? PAPER : defaultSettings(train.heads.length, relations, options);
  const alternating = options.depth ? Array.from({ length: options.depth - 1 }, (_, i) => (i % 2 ? 100 : 300)) : null;
  const hidden = [...(options.hidden ?? alternating ?? usual.hidden)];
  const features = networkFeatures(training.features, paper);
  return {
    ...usual,
    shape: {
      dimensions: table.dimensions,
      relations,
      features,
      hidden,
      activation: options.activation ?? "relu",
      paper,
    },
    learningRate: options.learningRate ?? usual.learningRate,
    epochs: options.epochs ?? usual.epochs,
    dropout: options.dropout ?? usual.dropout,
    // No epoch has more samples than this.
    batchSize: Math.min(options.batchSize ?? usual.batchSize, 3 * train.heads.length),
  };
}

/** The sentence tells what a corrupted pair would be there to teach, so only reversals are mixed in. */
export function mentionSettings(training: Training, options: NetworkOptions): NetworkSettings {
  const usual = networkSettings(training, options);
  // Beside the sentence, the product of the terms adds nothing.
  const ofTerms = usual.shape.features.filter((feature) => training.features || feature !== "product");
  const dropout = Math.min(MOST_DROPOUT, MENTIONS.dropout * usual.inputDropout);
  return {
    ...usual,
    shape: { ...usual.shape, features: [...ofTerms, "sentence"] },
    sampling: { ...usual.sampling, swap: 0 },
    epochs: options.epochs ?? Math.ceil(MENTIONS.epochs * usual.epochs),
    dropout: options.dropout ?? dropout,
    inputDropout: dropout,
    learningRate: options.learningRate ?? MENTIONS.learningRate,
    inHalves: usual.shape.hidden.length === 1 && !options.hidden && training.train.heads.length < VALIDATION.refitBelow,
    decay: MENTIONS.decay * usual.decay,
  };
}

export function architectureOf({ paper, ...shape }: NetworkShape): Architecture {
  // The product of two unit vectors is scaled to about unit length too.
  const blocks = paper
    ? blocksOf(shape.features)
    : blocksOf(shape.features, VECTOR_LENGTH, Math.sqrt(shape.dimensions));
  return {
    ...shape,
    blocks,
    standardise: !paper,
    withFlags: !paper && blocks.length > 0,
    withCosine: !paper && hasProduct(blocks),
    withGraph: usesGraph(shape.features),
    wordBlocks: shape.features.includes("sentence") ? WORD_BLOCKS : 0,
    withLinks: !paper,
  };
}
