// From a result to the plain data that the views draw and a report holds.

import type { RunOptions } from "../../engine/run.js";
import type { AuditResult } from "../../tasks/audit.js";
import type { ClusterResult } from "../../tasks/cluster-result.js";
import type { CompareResult } from "../../tasks/compare.js";
import type { EvaluateResult } from "../../tasks/evaluate.js";
import type { ExplainResult } from "../../tasks/explain.js";
import type { TrainResult } from "../../tasks/train.js";
import { RelvecError } from "../../util/errors.js";
import { type AuditData, auditData } from "./audit.js";
import { type ClassifierData, type ExplainData, evaluateData, explainData, trainData } from "./classifier.js";
import { type ClusterData, clusterData, type Naming } from "./cluster.js";
import { type CompareData, compareData } from "./compare.js";

export type Reportable = ClusterResult | TrainResult | EvaluateResult | ExplainResult | AuditResult | CompareResult;
export type ReportData = ClusterData | ClassifierData | ExplainData | AuditData | CompareData;

export interface ReportOptions extends RunOptions, Naming {
  /** The page's heading. Default: the kind of result. */
  title?: string;
}

export async function reportData(result: Reportable, options: ReportOptions): Promise<ReportData> {
  if (typeof result === "object" && result) {
    if ("tree" in result && typeof result.map === "function") return clusterData(result, options);
    if ("retrained" in result) return explainData(result, options.labels);
    if ("suspects" in result) return auditData(result, options.labels);
    if ("axes" in result) return compareData(result);
    if ("curve" in result) return trainData(result, options.labels);
    if ("cells" in result) return evaluateData(result, options.labels);
  }
  throw new RelvecError("A report needs the whole result of cluster, train, evaluate, explain, audit or compare.");
}
