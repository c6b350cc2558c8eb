import { axisX } from "@observablehq/plot";
import type { Dimension } from "../../tasks/explain.js";
import { count } from "../../util/text.js";
import type { ExplainData } from "../data/classifier.js";
import { percent } from "../wording.js";
import { chart } from "./chart.js";
import { confusionPanel } from "./confusion.js";
import { CURVE_HEIGHT, calibrationPanel, lines } from "./curves.js";
import { dimensionsPanel, sideColour } from "./dimensions.js";
import { type Child, h, stack } from "./dom.js";
import { columns, decimal, figures, gauge, panel, swatch, term } from "./parts.js";
import { baselinesPanel, relationsPanel } from "./scores.js";
import { type Column, Table } from "./table.js";

/** The share of the full model's F1 that counts as nearly all of it. */
const NEARLY = 0.9;

function headline({ retrained, test: { scores } }: ExplainData): HTMLElement {
  const full = retrained[retrained.length - 1];
  const few = retrained.find(({ f1 }) => f1 >= NEARLY * full.f1) ?? full;
  return figures([
    ["F1", decimal(full.f1), `with all ${count(full.dimensions, "dimension")}`],
    ["Dimensions needed", count(few.dimensions), `the fewest tried that keep ${100 * NEARLY}% of that F1`],
    ["Area under the ROC curve", decimal(full.auc), "a blind guess scores 0.5"],
    ["Accuracy", percent(full.accuracy), `commonest relation: ${percent(scores.baselines.majority.accuracy)}`],
  ]);
}

function retrainedPanel({ retrained }: ExplainData): Child {
  const sizes = retrained.map(({ dimensions }) => dimensions);
  // The labels of two that are close would run together.
  const ticks = sizes.filter((size, i) => !(sizes[i + 1] < 2 * size));
  const { marks, legend } = lines(
    retrained,
    (point) => point.dimensions,
    (point) => count(point.dimensions, "dimension"),
    [
      { name: "F1", y: ({ f1 }) => f1 },
      { name: "Area under the ROC curve", y: ({ auc }) => auc },
      { name: "Accuracy", y: ({ accuracy }) => accuracy },
    ],
  );
  return panel(
    "With only the heaviest dimensions",
    "The scores of a model that is trained again on just those.",
    legend,
    chart("Scores by number of dimensions", CURVE_HEIGHT, () => ({
      marginTop: 12,
      x: { type: "log", inset: 10 },
      y: { label: null, domain: [0, 1], grid: true, ticks: 5 },
      marks: [axisX(ticks, { label: "Dimensions kept", text: String }), marks()],
    })),
  );
}

function heaviestPanel({ dimensions }: ExplainData): Child {
  const heaviest = Math.abs(dimensions[0].weight) || 1;
  const terms = (title: string, end: "highest" | "lowest"): Column<Dimension> => ({
    title,
    cell: (row) => row[end]?.map((name, i) => [i > 0 && ", ", term(name)]),
  });
  const columns: Column<Dimension>[] = [
    { title: "Rank", kind: "number", cell: ({ rank }) => count(rank) },
    { title: "Dimension", cell: ({ side, dimension }) => swatch(sideColour(side), `${side} ${dimension}`) },
    {
      title: "Weight",
      kind: "gauge",
      cell: ({ side, weight }) => gauge(decimal(weight), Math.abs(weight) / heaviest, sideColour(side)),
    },
    terms("Highest in", "highest"),
    terms("Lowest in", "lowest"),
  ];
  const table = new Table(columns, { label: "Dimensions", pageSize: 10 }).show(dimensions);
  return panel(
    "Heaviest dimensions",
    "By the size of their weight. The first ten show the terms at both their ends.",
    h("div.signed", {}, table.element),
  );
}

export function explainView(data: ExplainData): HTMLElement {
  const { test, weights, relation } = data;
  return stack(
    () => [
      headline(data),
      dimensionsPanel(
        weights,
        `A high value speaks for ${relation} where the weight is above 0, and against it where it is below.`,
      ),
    ],
    () => heaviestPanel(data),
    () => columns(retrainedPanel(data), calibrationPanel(test.scores)),
    () => confusionPanel(test),
    () => [baselinesPanel(test.scores), relationsPanel(test.scores)],
  );
}
