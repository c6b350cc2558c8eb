// From a result to the plain data that the views draw and a report holds.

import { labelsOf } from "../../dataset/labels.js";
import type { RunOptions } from "../../engine/run.js";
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
import { nameRelations } from "./labels.js";
import { type SuggestData, suggestData } from "./suggest.js";

export type Reportable =
  ClusterResult | UnscoredResult | EvaluateResult | ExplainResult | AuditResult | SuggestResult | CompareResult;
export type ReportData = ClusterData | ClassifierData | ExplainData | AuditData | SuggestData | CompareData;

export interface ReportOptions extends RunOptions, DisplayNames {
  /** The page's heading. Default: the kind of result. */
  title?: string;
}

export async function reportData(result: Reportable, options: ReportOptions): Promise<ReportData> {
  const labels = options.labels ?? labelsOf(undefined, (result as { rows?: Pair[] })?.rows);
  return nameRelations(await plainData(result, { ...options, labels }), labels);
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
