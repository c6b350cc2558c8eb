// A classifier's scores, each beside what it has to beat.
import type { Averages, Baseline, ClassifierScores, RelationScores, Subset } from "../../metrics/classes.js";
import { count } from "../../util/text.js";
import { type Child, h } from "./dom.js";
import { decimal, type Figure, figures, GREY, gauge, panel, percent, term } from "./parts.js";
import { type Column, namedTable, Table } from "./table.js";

export const BASELINES: [Baseline, string][] = [
  ["majority", "Commonest relation"],
  ["headLookup", "Head lookup"],
  ["tailLookup", "Tail lookup"],
];

export function scoreFigures(scores: ClassifierScores): HTMLElement {
  const { accuracy, accuracyInterval, baselines, macroF1, harmonicF1, newTerms, leakage } = scores;
  const [[best, name]] = BASELINES.toSorted(([a], [b]) => baselines[b].accuracy - baselines[a].accuracy);
  const subset = (title: string, { accuracy, count: rows }: Subset): Figure | undefined =>
    accuracy === undefined ? undefined : [title, percent(accuracy), `accuracy on ${count(rows, "pair")}`];
  return figures([
    ["Accuracy", percent(accuracy), `95% interval ${accuracyInterval.map(percent).join(" to ")}`],
    ["Best baseline", percent(baselines[best].accuracy), `${name.toLowerCase()}, with no vectors`],
    ["Macro F1", decimal(macroF1), `harmonic F1 ${decimal(harmonicF1)}`],
    subset("With a new term", newTerms),
    leakage && ["Reverse in training", percent(leakage.reverse), `the same pair: ${percent(leakage.duplicate)}`],
  ]);
}

export function baselinesPanel(scores: ClassifierScores): Child {
  type Row = { name: string; averages: Averages };
  const rows: Row[] = [
    { name: "This model", averages: scores },
    ...BASELINES.map(([key, name]) => ({ name, averages: scores.baselines[key] })),
  ];
  const score = (title: string, key: keyof Averages, minor = true): Column<Row> => ({
    title,
    kind: "gauge",
    minor,
    cell: ({ averages }) => gauge(decimal(averages[key]), averages[key], averages === scores ? undefined : GREY),
  });
  const columns: Column<Row>[] = [
    { title: "Method", cell: ({ name, averages }) => (averages === scores ? h("strong", {}, name) : name) },
    score("Accuracy", "accuracy", false),
    score("Macro precision", "macroPrecision"),
    score("Macro recall", "macroRecall"),
    score("Macro F1", "macroF1", false),
    score("Weighted F1", "weightedF1"),
  ];
  return panel(
    "Against the baselines",
    `A lookup answers with the relation that training most often gives the pair's head, or its tail. A blind guess is right ${percent(scores.chance)} of the time.`,
    new Table(columns, { label: "Baselines" }).show(rows).element,
  );
}

export function relationsPanel({ relations }: ClassifierScores): Child {
  const number = (title: string, key: (row: RelationScores) => number): Column<RelationScores> => ({
    title,
    kind: "number",
    minor: true,
    key,
    cell: (row) => decimal(key(row)),
  });
  const toBeat = ({ baselines }: RelationScores): number => Math.max(...Object.values(baselines));
  const columns: Column<RelationScores>[] = [
    { title: "Relation", key: ({ relation }) => relation, cell: ({ relation }) => term(relation) },
    { title: "Pairs", kind: "number", key: ({ support }) => support, cell: ({ support }) => count(support) },
    number("Precision", ({ precision }) => precision),
    number("Recall", ({ recall }) => recall),
    {
      title: "F1",
      kind: "gauge",
      key: ({ f1 }) => f1,
      cell: (row) => gauge(decimal(row.f1), row.f1, row.f1 < toBeat(row) ? "var(--wrong)" : undefined, toBeat(row)),
    },
    ...BASELINES.map(([key, name]) =>
      number(key === "majority" ? "Commonest" : name, ({ baselines }) => baselines[key]),
    ),
  ];
  return panel(
    "Scores by relation",
    "The last three columns are the baselines' F1. The tick on a bar is the best of them, and a bar that falls short of it is orange.",
    namedTable(relations, columns, "Relations", ({ relation }) => relation),
  );
}
