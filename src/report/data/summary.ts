import type { PairCounts } from "../../dataset/rows.js";
import type { Coverage } from "../../vectors/lookup/coverage.js";
import { describeCounts, describeCoverage } from "../wording.js";

/** What heads every report. */
export interface ReportHeading {
  /** Short phrases on what was done, and to what. */
  facts: string[];
  warnings: string[];
}

interface Summarised {
  pairs: Pick<PairCounts, "read" | "used"> & Partial<PairCounts>;
  testPairs?: PairCounts;
  coverage: Coverage;
  warnings: string[];
}

/** The folders of an absolute path. */
const FOLDERS = /(?<=^|\s)(?:file:\/\/|[A-Za-z]:)?[\\/](?:(?![^\\/]*\.\w+[ ,:])[^\\/"]{0,254}[^\s\\/"][\\/])+/g;

/** A report gets passed around, and should not tell where its files lie. Text in quotes is the user's data. */
export function withoutFolders(text: string): string {
  return text.replace(/"(?:[^"\\]|\\.)*"|[^"]+/g, (part) => (part[0] === '"' ? part : part.replace(FOLDERS, "")));
}

export function summaryOf(
  { pairs, testPairs, coverage, warnings }: Summarised,
  noun: "pair" | "triple",
  ...facts: (string | false | undefined)[]
): ReportHeading {
  return {
    facts: [
      describeCounts(pairs, noun),
      ...(testPairs ? [describeCounts(testPairs, "test triple")] : []),
      withoutFolders(describeCoverage(coverage)),
      ...facts.filter((fact) => typeof fact === "string"),
    ],
    warnings: warnings.map(withoutFolders),
  };
}
