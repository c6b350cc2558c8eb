import type { Labels } from "../../dataset/labels.js";
import { evidencePaths, type PathStep } from "../../model/evidence.js";
import type { SuggestResult } from "../../tasks/suggest.js";
import { count } from "../../util/text.js";
import { describeCounts, describeCoverage } from "../wording.js";
import { type PairColumns, pairColumns } from "./pairs.js";
import { type ReportHeading, withoutFolders } from "./summary.js";

export interface SuggestData extends ReportHeading, Pick<SuggestResult, "scores" | "rules"> {
  kind: "suggest";
  pairs: PairColumns;
  probability: number[];
  evidence: string[];
  paths: PathStep[][][];
  /** That of each row's query or new term, where there is a list of them. */
  line: number[];
}

export function suggestData(result: SuggestResult, labels?: Labels): SuggestData {
  const { rows, scores, rules, pairs, coverage, testPairs, warnings } = result;
  const facts = [
    pairs ? describeCounts(pairs, "triple") : "from a saved model",
    coverage && withoutFolders(describeCoverage(coverage)),
    scores && `scores on ${count(scores.triples, testPairs ? "test triple" : "held-out edge")}`,
  ];
  return {
    kind: "suggest",
    facts: facts.filter((fact) => fact !== undefined),
    warnings: warnings.map(withoutFolders),
    scores,
    rules,
    pairs: pairColumns(rows, labels),
    probability: rows.map(({ probability }) => probability),
    evidence: rows.map(({ evidence }) => evidence),
    line: rows.flatMap(({ line }) => line ?? []),
    paths: rows.map((row) => evidencePaths.get(row) ?? []),
  };
}
