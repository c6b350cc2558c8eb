// The playground's work. It knows nothing of the page, so it can live in a worker. Each call brings its inputs.

import { type Labels, labelsOf } from "../dataset/labels.js";
import { Review } from "../dataset/review.js";
import { graphPairs } from "../dataset/rows.js";
import { Run, type RunOptions } from "../engine/run.js";
import type { QuestionOptions } from "../model/questions.js";
import { TEST_COLUMNS, type TestRow } from "../model/testing.js";
import type { TermTable } from "../pairs/mapping.js";
import { withFields } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { readPairs } from "../pairs/read.js";
import { type AuditData, auditData } from "../report/data/audit.js";
import { type ClassifierData, trainData } from "../report/data/classifier.js";
import { type ClusterData, type CutData, clusterData, cutData } from "../report/data/cluster.js";
import type { Decided } from "../report/data/decisions.js";
import { nameRelations } from "../report/data/labels.js";
import { type PairColumns, pairColumns } from "../report/data/pairs.js";
import { type SuggestData, suggestData } from "../report/data/suggest.js";
import { audit } from "../tasks/audit.js";
import { cluster, clusterColumns } from "../tasks/cluster.js";
import type { ClusterResult } from "../tasks/cluster-result.js";
import { PICK_COLUMNS, type PickRow, pick } from "../tasks/pick.js";
import { suggest } from "../tasks/suggest.js";
import { train } from "../tasks/train.js";
import { RelvecError } from "../util/errors.js";
import { loadVectors } from "../vectors/load.js";
import type { VectorOptions } from "../vectors/terms.js";
import { asksForColumns } from "./controls.js";
import { DOWNLOADS, type Download, labelsFile, type Results } from "./files.js";
import type { Inputs, Loaded, LoadedPairs, TableFile, TableKind, VectorFiles } from "./inputs.js";
import { namesOf } from "./names.js";
import { openPairs, openTerms, type PairTable, type Preview, preview } from "./tables.js";

export interface Trained extends ClassifierData {
  /** A pair to start from. */
  example: Pair;
  readsSentences: boolean;
}

export interface PairAnswer {
  /** The likeliest first. Empty if the model cannot use the pair. */
  answers: { relation: string; probability: number }[];
  plausibility?: number;
  warnings: string[];
}

export interface Round {
  rows: PickRow[];
  pairs: PairColumns;
  /** Those that have labels so far, the commonest first. */
  relations: string[];
  score?: LabelScore;
  warnings: string[];
}

export interface LabelScore {
  labels: number;
  accuracy: number;
  majority: number;
}

const ANSWERS = 5;
const ROUND = 10;

function needed<T>(value: T | undefined, step: string): T {
  if (value === undefined) throw new RelvecError(`${step} first.`);
  return value;
}

/** Each method takes the options of its run first. One that fails or is cancelled changes nothing. */
export class Workbench {
  private readonly tables = new Map<number, PairTable | TermTable>();
  private loads = 0;
  private readonly results: Results = {};
  /** The last clustering, whose tree any k can cut. */
  private tree?: { key: string; result: ClusterResult };

  async loadPairs(run: RunOptions, inputs: Inputs, source: TableFile): Promise<LoadedPairs> {
    const loaded = await this.load(run, inputs, source, openPairs);
    const { relations, fingerprint } = this.tables.get(loaded.id) as PairTable;
    return { ...loaded, relations, fingerprint };
  }

  loadTerms(run: RunOptions, inputs: Inputs, source: TableFile): Promise<Loaded> {
    return this.load(run, inputs, source, openTerms);
  }

  async loadVectors(run: RunOptions, files: VectorFiles): Promise<Inputs["vectors"]> {
    const { vectors, ...companions } = files;
    const { dimensions } = await loadVectors(vectors, { ...run, ...companions, pairs: [] });
    return { id: ++this.loads, files, dimensions };
  }

  preview(_: RunOptions, kind: TableKind, source: TableFile, understood?: string[][]): Promise<Preview> {
    return preview(kind, source, understood);
  }

  /** The decisions in a reviewed file, as the graph spells them. */
  async loadDecisions(run: RunOptions, inputs: Inputs, file: File): Promise<{ rows: Decided[]; warnings: string[] }> {
    const own = new Run(run);
    const graph = graphPairs(this.table(inputs).pairs, new Run());
    const { decisions } = await Review.of(graph, await readPairs(file, run), own);
    const rows = decisions.map(({ pair: { head, relation = "", tail }, accepted }): Decided => {
      return { head, relation, tail, decision: accepted ? "yes" : "no" };
    });
    return { rows, warnings: own.warnings };
  }

  async loadLabels(run: RunOptions, file: File): Promise<Pair[]> {
    const rows = (await readPairs(file, run)).filter(({ relation }) => relation);
    if (!rows.length) throw new RelvecError(`${file.name} has no labels. Fill in its column "relation".`);
    return rows;
  }

  /** Rows as the views show them. */
  async describe(_: RunOptions, inputs: Inputs, rows: readonly Pair[]): Promise<PairColumns> {
    const labels = this.labels(inputs);
    return nameRelations(pairColumns(rows, labels), labels);
  }

  async cluster(run: RunOptions, inputs: Inputs): Promise<ClusterData & { used: Int32Array }> {
    const [result, labels] = [await this.clustering(run, inputs), this.labels(inputs)];
    const data = await clusterData(result, { ...run, names: namesOf(inputs.names, result), labels });
    return { ...nameRelations(data, labels), used: result.used };
  }

  /** The part of `cluster` that k and the names change. */
  async cut(run: RunOptions, inputs: Inputs): Promise<CutData> {
    const [result, labels] = [await this.clustering(run, inputs), this.labels(inputs)];
    return nameRelations(cutData(result, { names: namesOf(inputs.names, result), labels }), labels);
  }

  /** The default model's score on the labels so far, and the rows to label next. Either may be all that there is. */
  async round(run: RunOptions, inputs: Inputs): Promise<Round> {
    const options = this.options(run, inputs);
    const problems: string[] = [];
    const note = (error: Error): undefined => {
      if (!(error instanceof RelvecError)) throw error;
      problems.push(error.message);
    };
    const pairs = await this.labelledPairs(run, inputs, PICK_COLUMNS);
    const picked = await pick(pairs, { ...options, top: ROUND }).catch(note);
    const labels = pairs.flatMap(({ relation }) => relation || []);
    const canScore = inputs.labels.length > 0 && labels.length >= ROUND / 2 && new Set(labels).size > 1;
    const trained = canScore ? await train(pairs, options).catch(note) : undefined;
    const { rows = [], relations = [], warnings = [] } = picked ?? {};
    return {
      rows,
      pairs: pairColumns(rows, this.labels(inputs)),
      relations: relations.map(({ relation }) => relation),
      score: trained && {
        labels: trained.scores.count,
        accuracy: trained.scores.accuracy,
        majority: trained.scores.baselines.majority.accuracy,
      },
      warnings: [...new Set([...warnings, ...problems])],
    };
  }

  async train(run: RunOptions, inputs: Inputs): Promise<Trained> {
    const ofClusters = inputs.lesson === "clusters";
    const pairs = await (ofClusters ? this.namedPairs(run, inputs) : this.labelledPairs(run, inputs, TEST_COLUMNS));
    const labels = this.labels(inputs);
    const result = await train(pairs, { ...this.options(run, inputs), model: inputs.model });
    this.results.train = result;
    const { rows = pairs } = result;
    const { head, tail } = rows.find((row: TestRow) => row.correct) ?? rows[0];
    const readsSentences = result.features.includes("sentence");
    return { ...nameRelations(trainData(result, labels), labels), example: { head, tail }, readsSentences };
  }

  async predict(run: RunOptions, inputs: Inputs, pair: Pair): Promise<PairAnswer> {
    const { model } = needed(this.results.train, "Train a model");
    const warnings: string[] = [];
    const options = { ...run, probabilities: true, onWarning: (text: string) => warnings.push(text) };
    const [{ probabilities, plausibility }] = await model.predict([pair], options);
    const relations = Object.entries(probabilities ?? {}).sort((a, b) => b[1] - a[1]);
    const answers = relations.slice(0, ANSWERS).map(([relation, probability]) => ({ relation, probability }));
    return { answers: nameRelations(answers, this.labels(inputs)), plausibility, warnings };
  }

  async audit(run: RunOptions, inputs: Inputs): Promise<AuditData> {
    const labels = this.labels(inputs);
    this.results.audit = await audit(this.table(inputs).pairs, this.reviewOptions(run, inputs));
    return nameRelations(auditData(this.results.audit, labels), labels);
  }

  async suggest(run: RunOptions, inputs: Inputs): Promise<SuggestData> {
    const labels = this.labels(inputs);
    this.results.suggest = await suggest(this.table(inputs).pairs, this.reviewOptions(run, inputs));
    return nameRelations(suggestData(this.results.suggest, labels), labels);
  }

  /** Asks the model of the last `suggest`, which does not learn again. */
  async query(run: RunOptions, inputs: Inputs, question: QuestionOptions): Promise<SuggestData> {
    const [result, labels] = [needed(this.results.suggest, "Suggest edges"), this.labels(inputs)];
    const warnings: string[] = [];
    const rows = await result.model.suggest({ ...run, ...question, onWarning: (text) => warnings.push(text) });
    return nameRelations(suggestData({ ...result, rows, warnings }, labels), labels);
  }

  async download(run: RunOptions, inputs: Inputs, kind: Download): Promise<File> {
    const cluster = kind.startsWith("cluster") ? await this.clustering(run, inputs) : undefined;
    const results = { ...this.results, cluster } as Required<Results>;
    return DOWNLOADS[kind]({ run, inputs, results, table: this.table(inputs), labels: this.labels(inputs) });
  }

  /** The page may yet decline a table, so those of `inputs` stay until a later load finds them replaced. */
  private async load(
    run: RunOptions,
    { pairs, terms }: Inputs,
    source: TableFile,
    open: typeof openPairs | typeof openTerms,
  ): Promise<Loaded> {
    const warnings = new Set<string>();
    const [table, description] = await open(source, { ...run, onWarning: (text) => warnings.add(text) });
    for (const id of this.tables.keys()) if (id !== pairs?.id && id !== terms?.id) this.tables.delete(id);
    this.tables.set(++this.loads, table);
    return {
      ...description,
      id: this.loads,
      source,
      warnings: [...warnings],
      guessed: [...warnings].some(asksForColumns),
    };
  }

  private table({ pairs }: Inputs): PairTable {
    return needed(this.tables.get(pairs?.id ?? 0), "Add some pairs") as PairTable;
  }

  private terms({ terms }: Inputs): TermTable | undefined {
    return this.tables.get(terms?.id ?? 0) as TermTable | undefined;
  }

  private labels(inputs: Inputs): Labels {
    return labelsOf(this.terms(inputs), this.table(inputs).pairs);
  }

  private options(run: RunOptions, inputs: Inputs): RunOptions & VectorOptions {
    return { ...run, ...inputs.vectors?.files, terms: this.terms(inputs) };
  }

  private reviewOptions(run: RunOptions, inputs: Inputs) {
    return { ...this.options(run, inputs), reviewed: inputs.decisions.length ? inputs.decisions : undefined };
  }

  private async clustering(run: RunOptions, inputs: Inputs): Promise<ClusterResult> {
    const { pairs, terms, vectors, measure, k } = inputs;
    const key = [pairs?.id, terms?.id, vectors?.id, measure].join();
    let result = this.tree?.key === key ? this.tree.result : undefined;
    const wanted = k ?? result?.choice?.k;
    if (!result || !wanted) {
      const given = await this.table(inputs).reserving(clusterColumns(), run);
      result = await cluster(given, { ...this.options(run, inputs), measure, k });
    } else if (result.k !== wanted) result = { ...result, ...(await result.cut(wanted, run)) };
    this.tree = { key, result };
    return result;
  }

  /** The file's pairs and the user's labels, as a command has them that is given both files. */
  private async labelledPairs(run: RunOptions, inputs: Inputs, reserved: readonly string[]): Promise<Pair[]> {
    const pairs = await this.table(inputs).reserving(reserved, run);
    if (!inputs.labels.length) return pairs;
    return [...pairs, ...(await readPairs(await labelsFile(inputs.labels, "labels.tsv"), { reserved }))];
  }

  /** The pairs with their cluster as their relation. Clusters of the same name become one relation. */
  private async namedPairs(run: RunOptions, inputs: Inputs): Promise<Pair[]> {
    const result = await this.clustering(run, inputs);
    const names = namesOf(inputs.names, result);
    const pairs = await this.table(inputs).reserving([...clusterColumns(), ...TEST_COLUMNS], run);
    return result.rows.flatMap(({ cluster, fit }, i) =>
      cluster ? withFields(pairs[i], { cluster, fit, relation: names[cluster - 1] || `Cluster ${cluster}` }) : [],
    );
  }
}
