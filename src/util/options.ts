// The groups of options that the layers below the tasks check too. tasks/options.ts has each command's whole table.
import type { OptionTable } from "./rules.js";

export const RUN_OPTIONS = {
  threads: { type: "integer", min: 1, max: 1024, help: "threads to use (default: every core)" },
  seed: { type: "integer", min: 0, max: 2 ** 32 - 1 },
  signal: { type: "any" },
  onProgress: { type: "function" },
  onWarning: { type: "function" },
} satisfies OptionTable;

export const LANGUAGE = {
  type: "string",
  value: "tag",
  help: "the language of a graph's labels, and of multilingual Numberbatch's words (default: en)",
} as const;

export const READ_OPTIONS = {
  columns: {
    type: "string",
    list: "orOne",
    help: "the columns' order (head,relation,tail) or their names (head=from,tail=to.name)",
  },
  sheet: {
    type: "string",
    value: "name",
    help: "the worksheet of an xlsx file, or the list in a JSON object, to read",
  },
  language: LANGUAGE,
  keepSchema: {
    type: "boolean",
    help: "graphs: keep schema declarations, annotations, obsolete terms and blank nodes",
  },
  select: {
    type: "string",
    list: true,
    choices: ["single-words", "no-other", "no-direction", "lower-case"],
    help: "SemEval: which pairs to take, and how",
  },
  header: { type: "boolean" },
  reserved: { type: "string", list: true },
} satisfies OptionTable;

export const VECTOR_FILE_OPTIONS = {
  vectorWords: {
    type: "source",
    help: "for a bare matrix, the word of each row: a list or a table (default: x.vocab beside x.npy)",
  },
  vectorWordsColumns: {
    type: "string",
    list: "orOne",
    help: "in a table of words or vectors: the column of the words, then that of the row numbers if any",
  },
  ignoreCount: { type: "boolean", help: "read a vector file that has fewer rows than its header declares" },
} satisfies OptionTable;

/** Where the vectors are: all that can be changed for a saved model. */
export const VECTOR_OPTIONS = {
  vectors: {
    type: "source",
    list: "orOne",
    value: "source",
    help: "a vector file or its URL, a model folder, hf:OWNER/MODEL, openai:MODEL or none; repeat it to join several (default: builtin, or those that a saved model was trained with)",
  },
  pooling: {
    type: "string",
    choices: ["mean", "cls", "max", "lasttoken"],
    help: "how a transformer's tokens become one vector (default: the model's own setting)",
  },
  contextVectors: {
    type: "source",
    help: "word2vec's output vectors (default: x.context.bin beside x.bin, if it is there)",
  },
  terms: {
    type: "mapping",
    help: "names for terms that are ids: a table with rows such as Q42,Douglas Adams, or an ontology",
  },
  ...VECTOR_FILE_OPTIONS,
  cache: {
    type: "boolean",
    flag: "--no-cache",
    help: "do not cache the vectors of a transformer or a service on disk",
  },
  transformers: { type: "any" },
} satisfies OptionTable;

export const PREDICT_OPTIONS = {
  top: { type: "integer", min: 1, help: "give the n likeliest relations" },
  minProbability: { type: "number", min: 0, max: 1, help: "leave the relation empty if its probability is below this" },
  minPlausibility: {
    type: "number",
    min: 0,
    max: 1,
    help: "leave the relation empty if the chance that the terms are related at all is below this",
  },
  eitherOrder: { type: "boolean", help: "try each pair both ways round, and add the column `reversed`" },
  excludeStated: {
    type: "boolean",
    help: "never answer with a relation that the training graph already gives the pair",
  },
  probabilities: { type: "boolean" },
  digits: { type: "integer", min: 1, max: 15 },
  ...RUN_OPTIONS,
} satisfies OptionTable;

/** What a suggester is asked. */
export const QUESTION_OPTIONS = {
  head: { type: "string", value: "term", help: "only edges from this term" },
  relation: { type: "string", value: "name", help: "only edges of this relation" },
  tail: { type: "string", value: "term", help: "only edges to this term" },
  queries: { type: "pairs", help: "triples with ? for the head or the tail" },
  new: { type: "string", list: true },
  top: {
    type: "integer",
    min: 1,
    help: "how many suggestions (default: up to 100 in all, or 10 for each query or new term, without the very unlikely)",
  },
  terms: VECTOR_OPTIONS.terms,
  ...RUN_OPTIONS,
} satisfies OptionTable;
