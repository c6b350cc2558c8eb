// All that the user has given or chosen, and which of it each task depends on. The page owns it; the workbench is told.

import type { LearnerName } from "../methods/learners.js";
import type { Measure } from "../methods/upgma/measures.js";
import type { Pair } from "../pairs/pair.js";
import type { Decided } from "../report/data/decisions.js";
import type { GivenName } from "./names.js";

export type Task = "cluster" | "label" | "train" | "audit" | "suggest";

export type TableKind = "pairs" | "glossary" | "terms";

/** A file, with the user's choice of how to read it. */
export interface TableFile {
  file: File;
  columns?: string[];
  sheet?: string;
  language?: string;
  keepSchema?: boolean;
  /** With these, `file` is a glossary, and the pairs are its terms in these documents. */
  documents?: File[];
}

/** A table that the workbench holds. */
export interface Loaded {
  id: number;
  source: TableFile;
  name: string;
  facts: string[];
  warnings: string[];
  /** The first rows as they were understood, with a cell for each role of a column. */
  first: string[][];
  /** Whether relvec had to guess at the columns. */
  guessed: boolean;
}

export interface LoadedPairs extends Loaded {
  relations: number;
  /** The same pairs have the same one, whatever their file is called. */
  fingerprint: string;
}

export interface VectorFiles {
  vectors: File;
  contextVectors?: File;
  vectorWords?: File;
}

/** What the user has chosen and done for one set of pairs. It outlasts the page. */
export interface Work {
  measure: Measure | undefined;
  /** Undefined leaves it to relvec. */
  k: number | undefined;
  lesson: "relations" | "clusters";
  model: LearnerName;
  names: GivenName[];
  /** Rows of `pick`, with their relations filled in. */
  labels: Pair[];
  decisions: readonly Decided[];
}

/** A value is replaced and never changed in place, so that its identity tells whether it is still the same. */
export interface Inputs extends Work {
  pairs?: LoadedPairs;
  vectors?: { id: number; files: VectorFiles; dimensions: number };
  terms?: Loaded;
}

export const NO_WORK: Work = {
  measure: undefined,
  k: undefined,
  lesson: "relations",
  model: "mlp",
  names: [],
  labels: [],
  decisions: [],
};

export const DATA = ["pairs", "vectors", "terms"] as const;
const CLUSTERING = ["measure", "k", "names"] as const;

/** A review or a round of labels is made on a result, and so does not outdate it. */
function dependenciesOf(task: Task, { lesson }: Inputs): readonly (keyof Inputs)[] {
  if (task === "cluster") return [...DATA, ...CLUSTERING];
  if (task !== "train") return DATA;
  return [...DATA, "lesson", "model", ...(lesson === "clusters" ? CLUSTERING : (["labels"] as const))];
}

/** What has changed, of the inputs that a task's result came from. */
export function changesSince(task: Task, then: Inputs, now: Inputs): (keyof Inputs)[] {
  return dependenciesOf(task, then).filter((key) => then[key] !== now[key]);
}
