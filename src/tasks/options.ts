// Every command's options. The library checks calls against this table, and the CLI makes its flags and help from it.
import { CLASS_WEIGHTS } from "../dataset/relations.js";
import { SPLITS } from "../dataset/split.js";
import { FEATURES } from "../methods/features.js";
import { ACTIVATIONS } from "../methods/network/settings.js";
import { MEASURES } from "../methods/upgma/measures.js";
import { LANGUAGE, QUESTION_OPTIONS, RUN_OPTIONS, VECTOR_FILE_OPTIONS, VECTOR_OPTIONS } from "../util/options.js";
import type { OptionRule, OptionTable } from "../util/rules.js";

const positive = (help: string, max?: number): OptionRule => ({ type: "integer", min: 1, max, help });
const share = (help: string): OptionRule => ({ type: "number", min: 0, below: 1, value: "share", help });
const choice = (choices: readonly string[], help: string): OptionRule => ({ type: "string", choices, help });
const toggle = (help: string): OptionRule => ({ type: "boolean", help });
const listOf = (rule: OptionRule): OptionRule => ({ ...rule, list: true });

const SEEDED = { ...RUN_OPTIONS, seed: { ...RUN_OPTIONS.seed, help: "seed of every random choice (default: 1)" } };
const VECTORS = { ...VECTOR_OPTIONS, language: LANGUAGE };
const MODELS = ["logistic", "mlp"];

const RELATIONS = {
  map: { type: "mapping", help: "two columns: a relation and its new name; those with the same new name become one" },
  keep: { type: "string", list: true, help: "use only these relations" },
  drop: { type: "string", list: true, help: "leave out these relations" },
  minCount: positive("leave out relations that have fewer than n triples"),
} satisfies OptionTable;

const MEASURE = {
  measure: choice(MEASURES, "compare pairs by a measure from Gábor et al., in place of relvec's own method"),
  paper: toggle("Gábor et al.'s method exactly (default measure: in-out-add, or add without context vectors)"),
  ...VECTORS,
  ...SEEDED,
};

const sentences = { ...toggle("go by the terms alone, even where rows have a sentence"), flag: "--no-sentences" };
const epochs = positive("the most passes over the triples");

const NETWORK = {
  features: listOf(
    choice(FEATURES, "what the model sees of a pair (default: concat,product; for mlp also graph and any sentence)"),
  ),
  epochs,
  hidden: listOf(positive("the sizes of the hidden layers, such as 256,128", 8192)),
  depth: { ...positive("in place of --hidden: 5 to 10 layers, sized as in the paper", 10), min: 5 },
  activation: choice(ACTIVATIONS, "the activation function (default: relu)"),
  dropout: share("the dropout rate of the hidden units"),
  learningRate: { type: "number", above: 0, help: "Adam's peak learning rate" },
  batchSize: positive("rows in each training step"),
} satisfies OptionTable;

/** What `train` and `explain` share. */
const FIT = {
  paper: toggle("the method of Antonov and Buscaldi, with none of our improvements"),
  test: { type: "pairs", help: "score on this file, in place of a part of the input" },
  testShare: share("the share of the triples to hold out for scoring (default: 0.2)"),
  split: choice(SPLITS, "how to choose the test rows; with terms, they share no term with training (default: random)"),
  classWeights: choice(CLASS_WEIGHTS, "balanced makes all relations weigh the same (default: none)"),
  penalty: { type: "number", above: 0, help: "logistic regression: the L2 penalty, 1 / C (default: 1)" },
  epochs,
  ...RELATIONS,
  ...VECTORS,
  ...SEEDED,
} satisfies OptionTable;

const TRAIN = {
  validation: { type: "pairs", help: "triples for early stopping and calibration (default: a part of the input)" },
  folds: { ...positive("score by cross-validation in n folds", 1000), min: 2 },
  ...NETWORK,
  ...FIT,
} satisfies OptionTable;

/** Those of `evaluate` that leave a loaded model as it is. */
export const EVALUATION_OPTIONS = {
  relation: { type: "string", value: "name", help: "score this relation against all the rest" },
  ...RELATIONS,
  ...RUN_OPTIONS,
} satisfies OptionTable;

const reviewed: OptionRule = { type: "pairs", help: "triples with a column decision: yes if true, no if false" };
const k = (help: string): OptionRule => ({ ...positive(help), list: "orOne", flag: "-k" });

export const OPTIONS = {
  demo: SEEDED,
  cluster: {
    k: k("how many clusters; 9,30 gives a column for each (default: chosen from the data)"),
    map: {
      type: "mapping",
      help: "two columns: a cluster and its name; those with the same name become one in the model",
    },
    minFit: { type: "number", min: -1, max: 1, help: "give no cluster to a pair whose fit is below this, such as 0.3" },
    sentences,
    ...MEASURE,
  },
  similar: {
    like: { type: "any", required: true, value: "head,tail", help: "an example pair, or several" },
    top: positive("how many pairs to give (default: 20)"),
    sentences,
    ...MEASURE,
  },
  similarity: { among: { type: "pairs" }, ...MEASURE },
  pick: { top: positive("how many rows to label next (default: 50)", 10_000), ...VECTORS, ...SEEDED },
  train: { model: choice(MODELS, "logistic regression, or a neural network (default: mlp)"), ...TRAIN },
  evaluate: { ...EVALUATION_OPTIONS, ...VECTOR_OPTIONS },
  audit: {
    candidates: { type: "pairs", help: "proposed triples to judge against the graph, in place of its own" },
    precision: {
      ...share("with --candidates: the share of the accepted triples that should be true (default: 0.9)"),
      min: 0.5,
    },
    reviewed,
    folds: {
      ...positive("folds of cross-validation (default: 5, or 3 for a large graph)", 100),
      min: 2,
    },
    ...NETWORK,
    ...RELATIONS,
    ...VECTORS,
    ...SEEDED,
  },
  suggest: {
    ...QUESTION_OPTIONS,
    reviewed,
    test: { type: "pairs", help: "triples to score on, in place of held-out edges" },
    validation: {
      type: "pairs",
      help: "examples of missing edges to learn from; they are not added to the graph",
    },
    ...RELATIONS,
    ...VECTORS,
    ...SEEDED,
  },
  explain: {
    relation: { type: "string", required: true, value: "name", help: "the relation to tell from all the rest" },
    top: listOf(positive("score again with only this many of the top dimensions (default: 1,3,10,30,100)")),
    ...FIT,
  },
  compare: {
    measures: {
      ...listOf(choice(["default", ...MEASURES], "clusterings to compare (default: all)")),
      flag: "--measure",
    },
    k: k("clusterings: numbers of clusters (default: the number of relations)"),
    models: { ...listOf(choice(MODELS, "classifiers to compare (default: both)")), flag: "--model" },
    ...TRAIN,
    features: listOf(choice(FEATURES, "classifiers: features to compare; + combines, as in concat+product")),
    paper: toggle("the papers' methods, with none of our improvements"),
    vectors: {
      ...VECTOR_OPTIONS.vectors,
      help: "vectors as for train; repeat it to compare several (default: builtin)",
    },
    contextVectors: { type: "source", help: "context vectors for the --vectors before it" },
  },
  analogy: {
    vectors: { type: "source", help: "a vector file or its URL (default: builtin)" },
    ...VECTOR_FILE_OPTIONS,
    language: LANGUAGE,
    method: choice(["offset", "additive", "multiplicative"], "how to score an answer (default: multiplicative)"),
    top: positive("how many answers to give (default: 10)"),
    first: positive("search only the first n words, which are usually the most frequent"),
    paper: toggle("the paper's method: the offset of the raw vectors, and words exactly as typed"),
    ...RUN_OPTIONS,
  },
  extract: {
    glossary: { type: "source", required: true, help: "the terms: a list, a table with synonyms, or an ontology" },
    glossaryColumns: {
      type: "string",
      list: "orOne",
      help: "the glossary's columns: the term or its id, then its names",
    },
    field: {
      type: "string",
      value: "name",
      help: "JSON Lines: the field with the text (default: text, or a like name)",
    },
    language: LANGUAGE,
    ...RUN_OPTIONS,
  },
  word2vec: {
    skipGram: toggle("predict a word from each word near it (default: CBOW, from their mean)"),
    dimensions: positive("length of a vector (default: 400)", 2 ** 16),
    window: positive("most words on each side that count as context (default: 10)", 1000),
    epochs: positive("passes over the corpus (default: 5)"),
    negative: positive("noise words for each prediction (default: 5)", 100),
    sample: share("thin out words more frequent than this; 0 keeps all (default: 0.001)"),
    minCount: positive("leave out words that occur less often (default: 5)"),
    maxWords: positive("keep only the most frequent words"),
    rate: {
      type: "number",
      above: 0,
      max: 10,
      help: "learning rate at the start (default: 0.07; 0.035 for skip-gram)",
    },
    keepCase: toggle("keep upper and lower case apart"),
    verbatim: toggle("the text is already tokenised: split it at spaces and tabs, and change nothing"),
    ...SEEDED,
  },
  embed: {
    first: { ...positive("also keep the source's first n words, for terms that are typed later"), min: 0 },
    context: {
      ...toggle("do not write the context vectors, which go to x.context.bin beside x.bin"),
      flag: "--no-context",
    },
    paper: toggle("look terms up as the papers do: the exact key, or the mean of words that are all known"),
    ...VECTORS,
    ...RUN_OPTIONS,
  },
} satisfies Record<string, OptionTable>;
