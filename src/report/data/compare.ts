import type { CompareResult } from "../../tasks/compare.js";
import { count } from "../../util/text.js";
import { type ReportHeading, withoutFolders } from "./summary.js";

export interface CompareData extends ReportHeading, Pick<CompareResult, "axes" | "scoreNames" | "rows" | "baselines"> {
  kind: "compare";
  sources: { name: string; dimensions: number; pairs: number; termShare: number }[];
}

export function compareData(result: CompareResult): CompareData {
  const { task, axes, scoreNames, rows, baselines, sources, pairs, warnings } = result;
  const short = sources.map(({ name }) => withoutFolders(name));
  const names = new Map(
    sources.map(({ name }, i) => [
      name,
      short.indexOf(short[i]) === short.lastIndexOf(short[i]) ? short[i] : `${short[i]} (${i + 1})`,
    ]),
  );
  const nameOf = (source: string): string => names.get(source) as string;
  return {
    kind: "compare",
    facts: [
      count(rows.length, task === "cluster" ? "clustering" : "classifier"),
      `all on the same ${count(pairs.used, "pair")}${pairs.used < pairs.read ? `, of ${count(pairs.read)} read` : ""}`,
      `scored on ${count(result.scored)}`,
    ],
    warnings: warnings.map(withoutFolders),
    axes,
    scoreNames,
    rows: rows.map((row) => ({ ...row, vectors: nameOf(row.vectors), note: row.note && withoutFolders(row.note) })),
    baselines,
    sources: sources.map(({ coverage, ...source }) => ({
      ...source,
      name: nameOf(source.name),
      termShare: coverage.found / coverage.terms,
    })),
  };
}
