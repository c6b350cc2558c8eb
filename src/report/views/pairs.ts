import type { PairColumns } from "../data/pairs.js";
import { pair, term } from "./parts.js";
import { type Column, patternsOf } from "./table.js";

export type PairFilter = (row: number) => boolean;

/** The rows that pass the filter, and have every word of the query in a term or in their relation. */
export function findPairs(
  pairs: PairColumns,
  filter: PairFilter | undefined,
  query = "",
  order?: readonly number[],
): number[] {
  const { terms, heads, tails, relations, stated } = pairs;
  const patterns = patternsOf(query);
  const matches = (row: number): boolean =>
    patterns.every(
      (pattern) =>
        pattern.test(terms[heads[row]]) ||
        pattern.test(terms[tails[row]]) ||
        pattern.test(relations[stated[row]] ?? ""),
    );
  const rows: number[] = [];
  for (let i = 0; i < heads.length; i++) {
    const row = order ? order[i] : i;
    if ((!filter || filter(row)) && (!query || matches(row))) rows.push(row);
  }
  return rows;
}

export function pairColumn({ terms, heads, tails }: PairColumns): Column<number> {
  return { title: "Pair", cell: (row) => pair(terms[heads[row]], terms[tails[row]]) };
}

/** Names the relation that `indices` gives each row: by default, the stated one. */
export function relationColumn(pairs: PairColumns, title = "Relation", indices = pairs.stated): Column<number> {
  return { title, cell: (row) => indices[row] >= 0 && term(pairs.relations[indices[row]]) };
}
