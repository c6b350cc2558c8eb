// The files that the page offers. Each has the bytes that the CLI would write.

import type { Labels } from "../dataset/labels.js";
import type { RunOptions } from "../engine/run.js";
import { roundProbabilities, TEST_COLUMNS } from "../model/testing.js";
import { mergeMentions, TRIPLE_COLUMNS } from "../model/triples.js";
import type { Pair } from "../pairs/pair.js";
import { outputColumns } from "../pairs/write.js";
import { formatTriples } from "../pairs/write-rdf.js";
import { report } from "../report/index.js";
import { AUDIT_COLUMNS, type AuditResult } from "../tasks/audit.js";
import { changes } from "../tasks/changes.js";
import { clusterColumns } from "../tasks/cluster.js";
import type { ClusterResult } from "../tasks/cluster-result.js";
import { PICK_COLUMNS } from "../tasks/pick.js";
import { type SuggestResult, suggestColumns } from "../tasks/suggest.js";
import type { TrainResult } from "../tasks/train.js";
import { RelvecError } from "../util/errors.js";
import { withControls } from "./controls.js";
import type { Inputs } from "./inputs.js";
import { namesOf } from "./names.js";
import { type PairTable, tableFile } from "./tables.js";

export interface Results {
  cluster?: ClusterResult;
  train?: TrainResult;
  audit?: AuditResult;
  suggest?: SuggestResult;
}

interface Context {
  run: RunOptions;
  inputs: Inputs;
  results: Required<Results>;
  table: PairTable;
  labels: Labels;
}

const rowsFile = (rows: readonly object[], added: readonly string[], name: string): Promise<File> =>
  tableFile(rows, outputColumns(rows, added), name);

export function labelsFile(labels: readonly Pair[], name: string): Promise<File> {
  return rowsFile(labels, PICK_COLUMNS, name);
}

const reportFile = (task: keyof Results, opening: string, name: string) => async (context: Context) => {
  const { run, inputs, results, labels } = context;
  const names = task === "cluster" ? namesOf(inputs.names, results.cluster) : undefined;
  const shown = { ...results[task], warnings: results[task].warnings.map(withControls) };
  const reviewed = task === "audit" || task === "suggest" ? inputs.decisions : undefined;
  const title = `${opening} ${inputs.pairs?.name}`;
  return new File([await report(shown, { ...run, title, names, labels, reviewed })], name);
};

/** Once a cluster has a name, a last column has them. */
function clusterRows({ inputs, results: { cluster }, table }: Context): Promise<File> {
  const names = namesOf(inputs.names, cluster);
  const column = table.columns.includes("name") ? "cluster_name" : "name";
  const named = (row: ClusterResult["rows"][number]) => ({ ...row, [column]: names[(row.cluster ?? 0) - 1] });
  return rowsFile(names.some(Boolean) ? cluster.rows.map(named) : cluster.rows, clusterColumns(), "clusters.csv");
}

function clusterNames({ inputs, results: { cluster } }: Context): Promise<File> {
  const names = namesOf(inputs.names, cluster);
  const rows = cluster.clusters.map((own, i) => ({ ...own, name: names[i] || own.name }));
  return tableFile(rows, ["cluster", "name"], "names.csv");
}

/** The model's answers on all the pairs, with one row for each distinct triple. */
async function graphFile({ run, results, table }: Context): Promise<File> {
  const { model } = results.train;
  const rows = await model.predict(await table.reserving(model.columns(), run), { ...run, digits: 4 });
  return rowsFile(await mergeMentions(rows), TRIPLE_COLUMNS, "graph.csv");
}

/** Turtle for a graph from RDF or OBO, and otherwise a table. */
const changesFile = (side: "add" | "remove", none: string) => async (context: Context) => {
  const { run, inputs, table } = context;
  const rows = (await changes(table.pairs, inputs.decisions, run))[side];
  if (!rows.length) throw new RelvecError(none);
  if (!table.haveIris) return tableFile(rows, ["head", "tail", "relation"], `${side}.csv`);
  return new File([formatTriples(rows, { graph: table.pairs })], `${side}.ttl`);
};

/** A name that starts with a task needs that task's result. */
export const DOWNLOADS = {
  pairs: ({ table }) => table.source.file,
  labels: ({ inputs }) => labelsFile(inputs.labels, "labels.csv"),
  add: changesFile("add", "There is nothing to add: you have accepted no triple that the graph lacks."),
  remove: changesFile("remove", "There is nothing to remove: you have rejected no triple that the graph has."),
  "cluster-rows": clusterRows,
  "cluster-names": clusterNames,
  "cluster-report": reportFile("cluster", "Clusters of", "clusters.html"),
  "train-model": ({ results }) => new File([results.train.model.toBytes()], "relations.model"),
  "train-rows": ({ results }) => rowsFile(roundProbabilities(results.train.rows), TEST_COLUMNS, "test.csv"),
  "train-graph": graphFile,
  "train-report": reportFile("train", "Training on", "test.html"),
  "audit-rows": ({ results }) => rowsFile(results.audit.rows, AUDIT_COLUMNS, "audit.csv"),
  "audit-report": reportFile("audit", "Audit of", "audit.html"),
  "suggest-rows": ({ results: { suggest } }) =>
    tableFile(suggest.rows, suggestColumns(suggest.rows), "suggestions.csv"),
  "suggest-model": ({ results }) => new File([results.suggest.model.toBytes()], "graph.model"),
  "suggest-report": reportFile("suggest", "Suggestions for", "suggestions.html"),
} satisfies Record<string, (context: Context) => File | Promise<File>>;

export type Download = keyof typeof DOWNLOADS;
