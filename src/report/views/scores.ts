// A classifier's scores, each beside what it has to beat.

import type { Averages, ClassifierScores, RelationScores, Subset } from "../../metrics/classes.js";
import { count } from "../../util/text.js";
import { capital, namedBaselines, percent, relatedScores, scoreName } from "../wording.js";
import { type Child, h } from "./dom.js";
import { decimal, type Figure, figures, GREY, gauge, panel, term } from "./parts.js";
import { type Column, namedTable, Table } from "./table.js";

export function scoreFigures(scores: ClassifierScores): HTMLElement {
  const { accuracy, accuracyInterval, baselines, macroF1, harmonicF1, newTerms, leakage } = scores;
  const [[name, best]] = namedBaselines(baselines).sort(([, a], [, b]) => b.accuracy - a.accuracy);
  const related = scores.officialF1 ?? scores.relatedMicroF1;
  const subset = (title: string, { accuracy, count: rows }: Subset): Figure | undefined =>
    accuracy === undefined ? undefined : [title, percent(accuracy), `accuracy on ${count(rows, "pair")}`];
  return figures([
    [
      "Accuracy",
      percent(accuracy),
      `on ${count(scores.count, "pair")}; 95% interval ${accuracyInterval.map(percent).join(" to ")}`,
    ],
    scores.auc === undefined ? undefined : [scoreName("auc"), decimal(scores.auc), "a blind guess scores 0.5"],
    ["Best baseline", percent(best.accuracy), `${name}, with no vectors`],
    ["Macro F1", decimal(macroF1), `harmonic F1 ${decimal(harmonicF1)}`],
    related === undefined
      ? undefined
      : [`F1 without ${scores.noRelation}`, decimal(related), relatedScores(scores).join(", ")],
    subset("With a new term", newTerms),
    leakage && ["Reverse in training", percent(leakage.reverse), `the same pair: ${percent(leakage.duplicate)}`],
  ]);
}

export function baselinesPanel(scores: ClassifierScores): Child {
  type Row = { name: string; averages: Averages };
  const rows: Row[] = [
    { name: "This model", averages: scores },
    ...namedBaselines(scores.baselines).map(([name, averages]) => ({ name: capital(name), averages })),
  ];
  const score = (key: "accuracy" | "macroPrecision" | "macroRecall" | "macroF1" | "weightedF1"): Column<Row> => ({
    title: capital(scoreName(key)),
    kind: "gauge",
    cell: ({ averages }) => gauge(decimal(averages[key]), averages[key], averages === scores ? undefined : GREY),
  });
  const columns: Column<Row>[] = [
    { title: "Method", cell: ({ name, averages }) => (averages === scores ? h("strong", {}, name) : name) },
    score("accuracy"),
    score("macroPrecision"),
    score("macroRecall"),
    score("macroF1"),
    score("weightedF1"),
  ];
  return panel(
    "Against the baselines",
    `A lookup answers with the relation that training most often gives the pair's head, its tail, or both. A blind guess is right ${percent(scores.chance)} of the time.`,
    new Table(columns, { label: "Baselines" }).show(rows).element,
  );
}

export function relationsPanel({ relations }: ClassifierScores): Child {
  const number = (title: string, key: (row: RelationScores) => number): Column<RelationScores> => ({
    title,
    kind: "number",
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
    ...namedBaselines(relations[0].baselines).map(([name], i) =>
      number(capital(name), ({ baselines }) => namedBaselines(baselines)[i][1]),
    ),
  ];
  return panel(
    "Scores by relation",
    "The last figures are the baselines' F1. The tick on a bar is the best of them, and a bar that falls short of it is orange.",
    namedTable(relations, columns, "Relations", ({ relation }) => relation),
  );
}
