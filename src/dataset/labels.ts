// People read labels: an identifier such as Q42 tells them nothing.

import { filesOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { type LookupOptions, termLabels } from "../vectors/lookup/query.js";

export type Labels = ReadonlyMap<string, string>;

/** A row's terms as people call them. Present where any term of the job has a label. */
export interface RowLabels {
  head_label?: string;
  tail_label?: string;
}

/** A longer one is likely to hold a definition too, so evidence shows only the name that it starts with. */
export const LONGEST_LABEL = 60;

/** The labels of the pairs' files, and over those the ones that the `terms` option gives. */
export function labelsOf(terms: LookupOptions["terms"], ...files: (readonly Pair[] | undefined)[]): Labels {
  const own = filesOf(...files)?.labels ?? new Map();
  return terms ? new Map([...own, ...termLabels(terms)]) : own;
}

/** Gives the rows `head_label` and `tail_label`, in place, if there are any labels. */
export function addLabels<R extends Pair>(rows: R[], labels: Labels): (R & RowLabels)[] {
  if (!labels.size) return rows;
  for (const row of rows as (R & RowLabels)[]) {
    row.head_label = labels.get(row.head) ?? row.head_label;
    row.tail_label = labels.get(row.tail) ?? row.tail_label;
  }
  return rows;
}
