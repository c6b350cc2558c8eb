import type { Selection } from "./options.js";
import { withFields } from "./origin.js";
import { type Pair, type PairBatch, relationName } from "./pair.js";

/** Applies the `select` option to a batch that was just read. */
export function selector(selections: readonly Selection[]): (batch: PairBatch) => PairBatch {
  if (!selections.length) return (batch) => batch;
  const singleWords = selections.includes("single-words");
  const noOther = selections.includes("no-other");
  const noDirection = selections.includes("no-direction");
  const lowerCase = selections.includes("lower-case");
  return ({ pairs, lines }) => {
    const keep = pairs.map(
      ({ head, tail, relation }) =>
        !(singleWords && /\s/.test(head + tail)) && !(noOther && relation?.toLowerCase() === "other"),
    );
    for (const pair of pairs) {
      if (noDirection && pair.relation) pair.relation = pair.relation.replace(/\(e[12],e[12]\)$/, "");
      if (lowerCase) [pair.head, pair.tail] = [pair.head.toLowerCase(), pair.tail.toLowerCase()];
    }
    return { pairs: pairs.filter((_, i) => keep[i]), lines: lines.filter((_, i) => keep[i]) };
  };
}

/** Pairs to learn from or to score. Where none has a relation, as in the rows of `cluster`, the cluster is the label. */
export function labelledPairs(pairs: readonly Pair[]): readonly Pair[] {
  const rows = pairs as readonly (Pair & { cluster?: unknown })[];
  if (rows.some(relationName) || !rows.some((row) => row?.cluster !== undefined)) return pairs;
  return rows.map((row) => withFields(row, { relation: String(row.cluster ?? "") || undefined }));
}

/** Whether the rows have clusters, and any relations are only names for those: each cluster has one throughout. */
export function labelsAreClusters(pairs: readonly Pair[]): boolean {
  const rows = (labelledPairs(pairs) as readonly (Pair & { cluster?: unknown })[]).filter((row) => row.relation);
  const names = new Map(rows.map((row) => [String(row.cluster ?? ""), row.relation]));
  const isNamed = (row: (typeof rows)[number]): boolean => names.get(String(row.cluster ?? "")) === row.relation;
  return !names.has("") && rows.length > 2 * names.size && rows.every(isNamed);
}
