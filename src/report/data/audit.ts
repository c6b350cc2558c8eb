import type { Labels } from "../../dataset/labels.js";
import type { AuditResult, AuditRow } from "../../tasks/audit.js";
import { count } from "../../util/text.js";
import { labelled } from "./labels.js";
import { indexer, type LeftOut, leftOut, type PairColumns, pairColumns, shown } from "./pairs.js";
import { type ReportHeading, summaryOf } from "./summary.js";

export interface AuditData
  extends ReportHeading,
    Pick<AuditResult, "suspects" | "relations" | "agreement" | "majority" | "inverses" | "threshold"> {
  kind: "audit";
  /** The triples that were judged, worst first. */
  pairs: PairColumns;
  leftOut: LeftOut;
  suspicion: number[];
  /** Indices in `pairs.relations`. */
  predicted: number[];
  line: number[];
  /** These two end with the last row that has evidence. */
  evidence: string[];
  better: string[];
  /** Indices in `reasons`. */
  reason: number[];
  reasons: { reason: string; suspects: number }[];
}

function whyUnjudged({ evidence, relation }: AuditRow): string {
  return evidence ?? (relation ? "its relation was left out, or the graph is too small" : "it has no relation");
}

export function auditData(result: AuditResult, labels?: Labels): AuditData {
  const { suspects, relations, agreement, majority, inverses, threshold, decisions } = result;
  const rows = result.rows.filter(({ suspicion }) => suspicion !== undefined);
  const unjudged = result.rows.filter(({ suspicion }) => suspicion === undefined);
  const explained = rows.slice(0, rows.findLastIndex(({ evidence }) => evidence) + 1);
  const pairs = pairColumns(rows, labels);
  const reasons = Object.entries(result.reasons).flatMap(([reason, suspects]) =>
    suspects ? { reason, suspects } : [],
  );
  const [relationIndex, reasonIndex] = [indexer(pairs.relations), indexer(reasons.map(({ reason }) => reason))];
  const decided =
    decisions &&
    `learnt from and left out ${count(decisions.accepted)} accepted, ${count(decisions.rejected)} rejected`;
  return {
    kind: "audit",
    ...summaryOf(result, "triple", `${result.folds}-fold cross-validation`, decided),
    suspects,
    relations,
    agreement,
    majority,
    inverses,
    threshold,
    pairs,
    leftOut: leftOut(unjudged, labels, whyUnjudged),
    suspicion: rows.map(({ suspicion = 0 }) => shown(suspicion)),
    predicted: rows.map(({ predicted }) => relationIndex(predicted)),
    line: rows.map(({ line = 0 }) => line),
    evidence: explained.map(({ evidence = "" }) => evidence),
    better: explained.map(({ better = "" }) => labelled(better, labels)),
    reason: rows.map(({ reason }) => reasonIndex(reason)),
    reasons,
  };
}
