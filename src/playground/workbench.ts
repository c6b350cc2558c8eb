// The playground's state and all its work. It knows nothing of the page, so it can live in a worker.

import { type Labels, labelsOf } from "../dataset/labels.js";
import type { RunOptions } from "../engine/run.js";
import type { Measure } from "../methods/upgma/measures.js";
import { TEST_COLUMNS, type TestRow } from "../model/testing.js";
import { readTerms, type TermTable } from "../pairs/mapping.js";
import { withFields } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { readPairs } from "../pairs/read.js";
import { samplePairs } from "../pairs/sample/pairs.js";
import { formatRows, outputColumns } from "../pairs/write.js";
import { type AuditData, auditData } from "../report/data/audit.js";
import { type ClassifierData, trainData } from "../report/data/classifier.js";
import { type ClusterData, type CutData, clusterData, cutData } from "../report/data/cluster.js";
import { nameRelations } from "../report/data/labels.js";
import { report } from "../report/index.js";
import { AUDIT_COLUMNS, type AuditResult, audit } from "../tasks/audit.js";
import { cluster, clusterColumns } from "../tasks/cluster.js";
import type { ClusterResult, ClusterRow } from "../tasks/cluster-result.js";
import { type TrainOptions, type TrainResult, train } from "../tasks/train.js";
import { RelvecError } from "../util/errors.js";
import { loadVectors } from "../vectors/load.js";
import type { VectorOptions } from "../vectors/terms.js";
import { withControls } from "./controls.js";
import { ClusterNames } from "./names.js";

export type Task = "cluster" | "train" | "audit";
export type Lesson = "relations" | "clusters";

export interface Loaded {
  name: string;
  pairs: number;
  relations: number;
  warnings: string[];
}

export interface Trained extends ClassifierData {
  /** A pair to start from. */
  example: Pair;
}

export interface PairAnswer {
  /** The likeliest first. Empty if the model cannot use the pair. */
  answers: { relation: string; probability: number }[];
  plausibility?: number;
  warnings: string[];
}

const ADDED: Record<Task, readonly string[]> = {
  cluster: ["cluster", "name", ...clusterColumns()],
  train: TEST_COLUMNS,
  audit: AUDIT_COLUMNS,
};
const ANSWERS = 5;

function needed<T>(value: T | undefined, step: string): T {
  if (value === undefined) throw new RelvecError(`${step} first.`);
  return value;
}

/** Each method takes the options of its run first. One that fails or is cancelled changes nothing. */
export class Workbench {
  private input?: Pair[];
  private vectors: VectorOptions = {};
  private terms?: TermTable;
  private names = new ClusterNames();
  private results: { cluster?: ClusterResult; train?: TrainResult; audit?: AuditResult } = {};

  /** Without a file, the sample. */
  async loadPairs(run: RunOptions, file?: File): Promise<Loaded> {
    const warnings: string[] = [];
    const options = { ...run, reserved: Object.values(ADDED).flat(), onWarning: (text: string) => warnings.push(text) };
    const pairs = file ? await readPairs(file, options) : samplePairs();
    const name = file?.name ?? "WordNet sample";
    this.input = pairs;
    this.names = new ClusterNames();
    this.results = {};
    const relations = new Set(pairs.map(({ relation }) => relation).filter(Boolean)).size;
    return { name, pairs: pairs.length, relations, warnings };
  }

  /** A vector file, perhaps with its context vectors or, for .npy, its words. With none, the built-in vectors. */
  async loadVectors(run: RunOptions, files: File[]): Promise<number | undefined> {
    const isCompanion = ({ name }: File): boolean =>
      /\.context\.|\.vocab$|\bout(put)?\b/i.test(name.replaceAll("_", " "));
    const isMatrix = ({ name }: File): boolean => /\.npy(\.gz)?$/i.test(name);
    const rank = (file: File): number => Number(isCompanion(file)) - 2 * Number(isMatrix(file));
    const [vectors, other, ...more] = files.toSorted((a, b) => rank(a) - rank(b));
    if (more.length || (other && rank(other) === rank(vectors))) {
      throw new RelvecError("Give one vector file: alone, as x.bin with x.context.bin, or as x.npy with its words.");
    }
    const options = vectors && (isMatrix(vectors) ? { vectorWords: other } : { contextVectors: other });
    const checked = vectors && (await loadVectors(vectors, { ...run, ...options, pairs: [] }));
    this.vectors = { vectors, ...options };
    this.results = {};
    return checked?.dimensions;
  }

  /** A table of terms and the text to look up for each. */
  async loadTerms(run: RunOptions, file?: File): Promise<number | undefined> {
    this.terms = file && (await readTerms(file, run));
    this.results = {};
    return this.terms?.labels.size;
  }

  async cluster(run: RunOptions, settings: { measure?: Measure; k?: number }): Promise<ClusterData> {
    const result = await cluster(this.pairs, { ...this.options(run), ...settings });
    const data = await clusterData(result, { ...run, names: this.names.of(result), labels: this.labels });
    this.results.cluster = result;
    return nameRelations(data, this.labels);
  }

  async cut(run: RunOptions, k: number): Promise<CutData> {
    const cut = await this.clustering.cut(k, run);
    this.results.cluster = { ...this.clustering, ...cut };
    return nameRelations(cutData(cut, { names: this.names.of(this.clustering), labels: this.labels }), this.labels);
  }

  /** `members` are the pairs of the cluster that the user saw. */
  async rename(_: RunOptions, members: number[], name: string): Promise<void> {
    this.names.add(
      members.map((member) => this.clustering.used[member]),
      name,
    );
  }

  async train(run: RunOptions, lesson: Lesson, model: TrainOptions["model"]): Promise<Trained> {
    const pairs = lesson === "clusters" ? this.namedPairs() : this.pairs;
    this.results.train = await train(pairs, { ...this.options(run), model });
    const { rows = pairs } = this.results.train;
    const { head, tail } = rows.find((row: TestRow) => row.correct) ?? rows[0];
    return { ...nameRelations(trainData(this.results.train, this.labels), this.labels), example: { head, tail } };
  }

  async predict(run: RunOptions, pair: Pair): Promise<PairAnswer> {
    const { model } = needed(this.results.train, "Train a model");
    const warnings: string[] = [];
    const options = { ...run, probabilities: true, onWarning: (text: string) => warnings.push(text) };
    const [{ probabilities, plausibility }] = await model.predict([pair], options);
    const relations = Object.entries(probabilities ?? {}).sort((a, b) => b[1] - a[1]);
    const answers = relations.slice(0, ANSWERS).map(([relation, probability]) => ({ relation, probability }));
    return { answers: nameRelations(answers, this.labels), plausibility, warnings };
  }

  async audit(run: RunOptions): Promise<AuditData> {
    this.results.audit = await audit(this.pairs, this.options(run));
    return nameRelations(auditData(this.results.audit, this.labels), this.labels);
  }

  async rows(_: RunOptions, task: Task): Promise<Blob> {
    const rows = task === "cluster" ? this.clusterRows() : needed(this.results[task]?.rows, "Get a result");
    const parts: BlobPart[] = [];
    for await (const text of formatRows(rows, { path: ".csv", columns: outputColumns(rows, ADDED[task]) }))
      parts.push(text);
    return new Blob(parts, { type: "text/csv" });
  }

  async model(_: RunOptions): Promise<Blob> {
    return new Blob([needed(this.results.train, "Train a model").model.toBytes()]);
  }

  async report(run: RunOptions, task: Task, title: string): Promise<Blob> {
    const names = this.results.cluster && this.names.of(this.results.cluster);
    const result = needed(this.results[task], "Get a result");
    const shown = { ...result, warnings: result.warnings.map(withControls) };
    return new Blob([await report(shown, { ...run, title, names, labels: this.labels })], { type: "text/html" });
  }

  private get pairs(): Pair[] {
    return needed(this.input, "Add some pairs");
  }

  private get clustering(): ClusterResult {
    return needed(this.results.cluster, "Cluster the pairs");
  }

  private get labels(): Labels {
    return labelsOf(this.terms, this.pairs);
  }

  private options(run: RunOptions): RunOptions & VectorOptions {
    return { ...run, ...this.vectors, terms: this.terms };
  }

  private clusterRows(): (ClusterRow & { name?: string })[] {
    const names = this.names.of(this.clustering);
    return this.clustering.rows.map((row) => (row.cluster ? withFields(row, { name: names[row.cluster - 1] }) : row));
  }

  /** The pairs with their cluster as their relation. Clusters of the same name become one relation. */
  private namedPairs(): Pair[] {
    return this.clusterRows()
      .filter(({ cluster }) => cluster)
      .map((row) => withFields(row, { relation: row.name || `Cluster ${row.cluster}` }));
  }
}
