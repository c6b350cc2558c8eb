// The parts that the summaries of several commands share.

import type { PairCounts } from "../dataset/rows.js";
import type { Averages, ClassifierScores, Subset } from "../metrics/classes.js";
import {
  capital,
  describeCounts,
  describeCoverage,
  namedBaselines,
  percent,
  relatedScores,
  scoreName,
} from "../report/wording.js";
import { count } from "../util/text.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import type { Cell, Summary } from "./terminal.js";

const SHOWN_RELATIONS = 30;
const SHOWN_MISTAKES = 5;

const STEP_NAMES: Record<keyof Coverage["steps"], string> = {
  exact: "exactly",
  spelling: "in another spelling",
  identifier: "by an identifier's name",
  singular: "by the singular",
  subwords: "from subwords",
  phrase: "as the mean of their words",
  model: "by the model",
};

export function showCoverage(summary: Summary, coverage: Coverage): void {
  const { found, steps } = coverage;
  summary.line(`${capital(describeCoverage(coverage))}.`);
  const used = Object.entries(steps).filter(([, n]) => n > 0) as [keyof typeof steps, number][];
  if (steps.exact + steps.model === found) return;
  summary.aside(`  ${used.map(([step, n]) => `${count(n)} ${STEP_NAMES[step]}`).join(", ")}`);
}

export function showInput(
  summary: Summary,
  result: { coverage: Coverage; pairs: PairCounts; testPairs?: PairCounts },
): void {
  showCoverage(summary, result.coverage);
  summary.line(`${capital(describeCounts(result.pairs, "triple"))}.`);
  if (result.testPairs) summary.line(`${capital(describeCounts(result.testPairs, "test triple"))}.`);
}

export function showScores(summary: Summary, heading: string, scores: ClassifierScores): void {
  const { baselines, leakage, relations } = scores;
  const keys = ["accuracy", "macroF1", "weightedF1", "harmonicF1"] as const;
  const row = (name: string, own: Averages): Cell[] => [name, ...keys.map((key) => own[key])];
  summary.heading(capital(heading));
  summary.table(
    ["", ...keys.map(scoreName)],
    [
      row("model", scores),
      ...namedBaselines(baselines).map(([name, own]) => row(name, own)),
      ["chance", scores.chance],
    ],
  );
  if (scores.noRelation) summary.line(`Without ${scores.noRelation}: ${relatedScores(scores).join(", ")}.`);
  const [low, high] = scores.accuracyInterval.map(percent);
  const auc = scores.auc === undefined ? "" : ` AUC ${scores.auc.toFixed(3)}.`;
  summary.line(
    `Accuracy is ${low} to ${high} with 95% confidence. Calibration error ${scores.calibrationError.toFixed(3)}.${auc}`,
  );
  const subset = ({ count: n, accuracy }: Subset, which: string): string[] =>
    accuracy === undefined ? [] : [`${percent(accuracy)} on ${count(n, "row")} ${which}`];
  summary.line(
    `It is ${[...subset(scores.knownTerms, "with known terms"), ...subset(scores.newTerms, "with a new term")].join(", and ")}.`,
  );
  if (leakage) {
    summary.line(
      `Of the test rows, ${percent(leakage.duplicate)} have their pair in training, and ${percent(leakage.reverse)} its reverse.`,
    );
  } else
    summary.aside("The model does not hold its training triples, so it cannot tell how many of these it has seen.");
  if (scores.unanswered)
    summary.line(`Counted as wrong: ${count(scores.unanswered, "row")} that the model could not use.`);

  summary.heading("By relation");
  summary.table(
    ["relation", "rows", "precision", "recall", "F1", "best baseline's F1"],
    relations
      .slice(0, SHOWN_RELATIONS)
      .map((own) => [
        own.relation,
        own.support,
        own.precision,
        own.recall,
        own.f1,
        Math.max(...Object.values(own.baselines)),
      ]),
  );
  if (relations.length > SHOWN_RELATIONS)
    summary.aside(`  and ${count(relations.length - SHOWN_RELATIONS)} more, in --json`);
  const mistakes = scores.confusion.filter(({ relation, predicted }) => predicted && predicted !== relation);
  if (!mistakes.length) return;
  summary.heading("Commonest mistakes");
  summary.table(
    ["relation", "taken for", "rows"],
    mistakes.slice(0, SHOWN_MISTAKES).map((cell) => [cell.relation, cell.predicted, cell.count]),
  );
}
