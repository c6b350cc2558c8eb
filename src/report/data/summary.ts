import type { PairCounts } from "../../dataset/data.js";
import { count } from "../../util/text.js";
import type { Coverage } from "../../vectors/lookup/coverage.js";

/** What heads every report. */
export interface Summary {
  /** Short phrases on what was done, and to what. */
  facts: string[];
  warnings: string[];
}

interface Result {
  pairs: Pick<PairCounts, "read" | "used"> & Partial<PairCounts>;
  coverage: Coverage;
  warnings: string[];
}

const LEFT_OUT = [
  ["repeats", "repeated"],
  ["unlabelled", "with no relation"],
  ["excluded", "of relations left out"],
  ["unusable", "with no vectors"],
] as const;

/** The folders of an absolute path. */
const FOLDERS = /(?<=^|\s)(?:file:\/\/|[A-Za-z]:)?[\\/](?:(?![^\\/]*\.\w+[ ,:])[^\\/"]{0,254}[^\s\\/"][\\/])+/g;

/** A report gets passed around, and should not tell where its files lie. Text in quotes is the user's data. */
export function withoutFolders(text: string): string {
  return text.replace(/"(?:[^"\\]|\\.)*"|[^"]+/g, (part) => (part[0] === '"' ? part : part.replace(FOLDERS, "")));
}

export function summaryOf({ pairs, coverage, warnings }: Result, ...facts: (string | false | undefined)[]): Summary {
  const some = (part: number, whole: number, noun: string): string =>
    part === whole ? count(whole, noun) : `${count(part)} of ${count(whole, noun)}`;
  const others = LEFT_OUT.flatMap(([key, why]) => (pairs[key] ? `, ${count(pairs[key])} ${why}` : []));
  return {
    facts: [
      `${some(pairs.used, pairs.read, "pair")} used${others.join("")}`,
      `${some(coverage.found, coverage.terms, "term")} found in ${withoutFolders(coverage.vectors)}`,
      ...facts.filter((fact) => typeof fact === "string"),
    ],
    warnings: warnings.map(withoutFolders),
  };
}
