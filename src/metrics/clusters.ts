// Clusters against known relations.
import { groupBy } from "../util/arrays.js";

export interface ClusterScores {
  /** The pairs with a known relation, on which every score rests. */
  count: number;
  /** Relations that are the majority of some cluster. */
  classesFound: number;
  /** Of each relation's best cluster, averaged over relations (Gábor et al., section 4.1). */
  precision: number;
  recall: number;
  f1: number;
  /** Modified purity (equation 14), which leaves out clusters of one. */
  purity: number;
  vMeasure: number;
  /** The adjusted Rand index. */
  ari: number;
  bCubed: number;
  largestShare: number;
}

export interface RelationCount {
  relation: string;
  count: number;
}

/** Each cluster's relations, the commonest first and equals by name. A pair whose relation is −1 is left out. */
export function countRelations(
  labels: Int32Array,
  k: number,
  relations: Int32Array,
  names: string[],
): RelationCount[][] {
  const { starts, members } = groupBy(labels, k);
  const counts = new Int32Array(names.length);
  return Array.from({ length: k }, (_, cluster) => {
    const present: number[] = [];
    for (let m = starts[cluster]; m < starts[cluster + 1]; m++) {
      const relation = relations[members[m]];
      if (relation >= 0 && counts[relation]++ === 0) present.push(relation);
    }
    const row = present.map((relation) => ({ relation: names[relation], count: counts[relation] }));
    for (const relation of present) counts[relation] = 0;
    return row.sort((a, b) => b.count - a.count || (a.relation < b.relation ? -1 : 1));
  });
}

const sum = <T>(items: T[], term: (item: T) => number): number => items.reduce((total, item) => total + term(item), 0);
const ratio = (a: number, b: number, otherwise = 0): number => (b ? a / b : otherwise);
const harmonicMean = (a: number, b: number): number => ratio(2 * a * b, a + b);

/** The scores of a table from `countRelations`, unless it has fewer than two relations. */
export function scoreClusters(table: RelationCount[][]): ClusterScores | undefined {
  const totals = new Map<string, number>();
  for (const { relation, count } of table.flat()) totals.set(relation, (totals.get(relation) ?? 0) + count);
  if (totals.size < 2) return undefined;
  const rows = table
    .filter((row) => row.length)
    .map((row) => {
      const size = sum(row, ({ count }) => count);
      return row.map(({ relation, count }) => ({ relation, count, size, total: totals.get(relation) ?? 0 }));
    });
  const cells = rows.flat();
  const majorities = rows.map(([first]) => first);
  const [sizes, classes, counts] = [
    majorities.map(({ size }) => size),
    [...totals.values()],
    cells.map(({ count }) => count),
  ];
  const n = sum(sizes, (size) => size);

  const best = new Map<string, (typeof cells)[number]>();
  for (const cell of majorities) if (cell.count > (best.get(cell.relation)?.count ?? 0)) best.set(cell.relation, cell);
  const precision = sum([...best.values()], ({ count, size }) => count / size) / totals.size;
  const recall = sum([...best.values()], ({ count, total }) => count / total) / totals.size;
  const plural = majorities.filter(({ size }) => size > 1);

  const entropy = (parts: number[]): number => -sum(parts, (part) => (part / n) * Math.log(part / n));
  const entropies = entropy(sizes) + entropy(classes);
  const couples = (parts: number[]): number => sum(parts, (part) => (part * (part - 1)) / 2);
  const expected = (couples(sizes) * couples(classes)) / couples([n]);
  return {
    count: n,
    classesFound: best.size,
    precision,
    recall,
    f1: harmonicMean(precision, recall),
    purity: ratio(
      sum(plural, ({ count }) => count),
      sum(plural, ({ size }) => size),
    ),
    // Runtimes differ in the last bits of a logarithm.
    vMeasure: Math.max(0, Math.round(2e10 * (1 - entropy(counts) / entropies)) / 1e10),
    ari: ratio(couples(counts) - expected, (couples(sizes) + couples(classes)) / 2 - expected, 1),
    bCubed: harmonicMean(
      sum(cells, ({ count, size }) => (count * count) / size) / n,
      sum(cells, ({ count, total }) => (count * count) / total) / n,
    ),
    largestShare: sizes.reduce((a, b) => Math.max(a, b)) / n,
  };
}
