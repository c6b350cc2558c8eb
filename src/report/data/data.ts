// From a result to the plain data that the views draw and a report holds.

import { type Labels, labelsOf, type RowLabels } from "../../dataset/labels.js";
import type { RunOptions } from "../../engine/run.js";
import type { Model } from "../../model/model.js";
import type { Pair } from "../../pairs/pair.js";
import type { AuditResult } from "../../tasks/audit.js";
import type { ClusterResult } from "../../tasks/cluster-result.js";
import type { CompareResult } from "../../tasks/compare.js";
import type { EvaluateResult } from "../../tasks/evaluate.js";
import type { ExplainResult } from "../../tasks/explain.js";
import type { SuggestResult } from "../../tasks/suggest.js";
import type { UnscoredResult } from "../../tasks/train.js";
import { RelvecError } from "../../util/errors.js";
import { type AuditData, auditData } from "./audit.js";
import { type ClassifierData, type ExplainData, evaluateData, explainData, trainData } from "./classifier.js";
import { type ClusterData, clusterData, type DisplayNames } from "./cluster.js";
import { type CompareData, compareData } from "./compare.js";
import { type Decided, decisionsOf } from "./decisions.js";
import { nameRelations } from "./labels.js";
import { type SuggestData, suggestData } from "./suggest.js";

export type Reportable =
  ClusterResult | UnscoredResult | EvaluateResult | ExplainResult | AuditResult | SuggestResult | CompareResult;
export type ReportData = (ClusterData | ClassifierData | ExplainData | AuditData | SuggestData | CompareData) & {
  decisions?: Decided[];
};

export interface ReportOptions extends RunOptions, DisplayNames {
  /** The page's heading. Default: the kind of result. */
  title?: string;
  /** Earlier decisions, which the page of an audit or of suggestions keeps in its download. */
  reviewed?: readonly Pair[];
}

/** A result keeps its labels in its rows' files, in its model, and in the rows themselves. */
function labelsIn(result: Reportable): Labels {
  const { rows = [], model } = Object(result) as { rows?: (Pair & RowLabels)[]; model?: Model };
  const { labels: own = [], recipe } = model?.content ?? {};
  const labels = new Map([...labelsOf(undefined, rows), ...own, ...(recipe?.terms ?? [])]);
  for (const { head, tail, head_label, tail_label } of rows) {
    if (head_label) labels.set(head, String(head_label));
    if (tail_label) labels.set(tail, String(tail_label));
  }
  return labels;
}

export async function reportData(result: Reportable, options: ReportOptions): Promise<ReportData> {
  const labels = new Map([...labelsIn(result), ...(options.labels ?? [])]);
  const data = nameRelations(await plainData(result, { ...options, labels }), labels);
  return { ...data, decisions: options.reviewed && decisionsOf(options.reviewed) };
}

async function plainData(result: Reportable, options: ReportOptions): Promise<ReportData> {
  // A result that has been through JSON keeps its kind, but not its methods; the CLI's summary has no rows either.
  if (["rows", "model"].some((key) => key in Object(result))) {
    if (result.kind === "cluster" && typeof result.map === "function") return clusterData(result, options);
    if (result.kind === "train") return trainData(result, options.labels);
    if (result.kind === "evaluate") return evaluateData(result, options.labels);
    if (result.kind === "explain") return explainData(result, options.labels);
    if (result.kind === "audit") return auditData(result, options.labels);
    if (result.kind === "suggest") return suggestData(result, options.labels);
    if (result.kind === "compare") return compareData(result);
  }
  throw new RelvecError(
    "A report needs the whole result of cluster, train, evaluate, explain, audit, suggest or compare.",
  );
}
