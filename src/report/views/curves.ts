import { dot, line, lineY, pointerX, rectY, ruleX, ruleY, tip } from "@observablehq/plot";
import type { CalibrationBin, ClassifierScores } from "../../metrics/classes.js";
import { count } from "../../util/text.js";
import type { ClassifierData } from "../data/classifier.js";
import { percent } from "../wording.js";
import { chart, wholeTick } from "./chart.js";
import type { Child } from "./dom.js";
import { colourOf, decimal, GREY, legend, panel } from "./parts.js";

export const CURVE_HEIGHT = 280;

export interface Series<Point> {
  name: string;
  y(point: Point): number | undefined;
}

/** A line for each series that has values, with the marks that show those at the pointer. */
export function lines<Point>(
  points: Point[],
  x: (point: Point) => number,
  heading: (point: Point) => string,
  all: Series<Point>[],
) {
  const series = all.filter(({ y }) => points.some((point) => y(point) !== undefined));
  const title = (point: Point): string =>
    [heading(point), ...series.map(({ name, y }) => `${name}: ${decimal(y(point))}`)].join("\n");
  const marks = () => [
    series.map(({ y }, i) =>
      lineY(
        points.filter((point) => y(point) !== undefined),
        {
          x,
          y,
          stroke: colourOf(i),
          strokeWidth: 2,
          marker: points.length <= 40 ? "circle" : undefined,
        },
      ),
    ),
    ruleX(points, pointerX({ x, stroke: "var(--faint)" })),
    tip(points, pointerX({ x, y: series[0].y, title })),
  ];
  return { marks, legend: legend(series.map(({ name }, i) => [colourOf(i), name])) };
}

export function learningPanel({ curve = [], step }: ClassifierData): Child {
  if (!curve.length) return false;
  const points = curve.map((point, i) => ({ ...point, at: i + 1 }));
  const { marks, legend } = lines(
    points,
    ({ at }) => at,
    ({ at }) => `After ${count(at, step)}`,
    [
      { name: "Training loss", y: ({ loss }) => loss },
      { name: "Validation loss", y: ({ validationLoss }) => validationLoss },
      { name: "Validation accuracy", y: ({ validationAccuracy }) => validationAccuracy },
    ],
  );
  return panel(
    "Learning curve",
    `The loss after each ${step}. It ends at ${decimal(curve.at(-1)?.loss)}.`,
    legend,
    chart(`The loss after each ${step}`, CURVE_HEIGHT, () => ({
      marginTop: 12,
      x: { label: step === "epoch" ? "Epoch" : "Iteration", tickFormat: wholeTick, tickSize: 0, inset: 8 },
      y: { label: null, grid: true, nice: true },
      marks: [ruleY([0], { stroke: "var(--faint)" }), marks()],
    })),
  );
}

export function calibrationPanel({ calibration, calibrationError, count: rows, unanswered }: ClassifierScores): Child {
  const curve = { x: "confidence", y: "accuracy", stroke: colourOf(0) };
  const title = ({ count: pairs, confidence, accuracy }: CalibrationBin): string =>
    `${count(pairs, "pair")}\nMean probability: ${percent(confidence)}\nRight: ${percent(accuracy)}`;
  return panel(
    "Calibration",
    `A true probability lies on the diagonal. Mean gap: ${percent(calibrationError)}.`,
    legend([
      [colourOf(0), "Share of answers that are right"],
      [GREY, "Share of all answers"],
    ]),
    chart("The share of right answers at each probability", CURVE_HEIGHT, () => ({
      marginTop: 12,
      x: { label: "Probability of the answer", domain: [0, 1] },
      y: { label: null, domain: [0, 1], grid: true, tickFormat: "%", ticks: 5 },
      marks: [
        rectY(calibration, {
          x1: "from",
          x2: "to",
          y: (bin) => bin.count / (rows - unanswered),
          fill: GREY,
          fillOpacity: 0.35,
          insetLeft: 1,
          insetRight: 1,
        }),
        line(
          [0, 1].map((end) => [end, end]),
          { stroke: "var(--faint)", strokeDasharray: "4 4" },
        ),
        line(calibration, { ...curve, strokeWidth: 2 }),
        dot(calibration, { ...curve, r: 4, fill: "var(--panel)", strokeWidth: 2 }),
        tip(calibration, pointerX({ x: "confidence", y: "accuracy", title })),
      ],
    })),
  );
}
