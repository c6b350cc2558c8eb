import type { Labels } from "../../dataset/labels.js";
import type { AuditResult } from "../../tasks/audit.js";
import { indexer, type PairColumns, pairColumns, shown } from "./pairs.js";
import { type ReportHeading, summaryOf } from "./summary.js";

export interface AuditData
  extends ReportHeading,
    Pick<AuditResult, "suspects" | "relations" | "agreement" | "majority"> {
  kind: "audit";
  /** The triples that were judged, worst first. */
  pairs: PairColumns;
  suspicion: number[];
  /** Indices in `pairs.relations`. */
  predicted: number[];
  line: number[];
  /** For the first rows. */
  evidence: string[];
  /** Indices in `reasons`. */
  reason: number[];
  reasons: { reason: string; suspects: number }[];
}

export function auditData(result: AuditResult, labels?: Labels): AuditData {
  const { suspects, relations, agreement, majority } = result;
  const rows = result.rows.filter(({ suspicion }) => suspicion !== undefined);
  const pairs = pairColumns(rows, labels);
  const reasons = Object.entries(result.reasons).flatMap(([reason, suspects]) =>
    suspects ? { reason, suspects } : [],
  );
  const [relationIndex, reasonIndex] = [indexer(pairs.relations), indexer(reasons.map(({ reason }) => reason))];
  return {
    kind: "audit",
    ...summaryOf(result, `${result.folds}-fold cross-validation`),
    suspects,
    relations,
    agreement,
    majority,
    pairs,
    suspicion: rows.map(({ suspicion = 0 }) => shown(suspicion)),
    predicted: rows.map(({ predicted }) => relationIndex(predicted)),
    line: rows.map(({ line = 0 }) => line),
    evidence: rows.slice(0, rows.findLastIndex(({ evidence }) => evidence) + 1).map(({ evidence = "" }) => evidence),
    reason: rows.map(({ reason }) => reasonIndex(reason)),
    reasons,
  };
}
