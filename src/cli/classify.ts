// What `train`, `evaluate` and `explain` share: their options, and how they show scores.
import type { Command } from "commander";
import type { PairCounts } from "../dataset/data.js";
import type { ClassWeights, RelationOptions } from "../dataset/relations.js";
import type { SplitOptions, SplitSummary } from "../dataset/splitter.js";
import type { Averages, ClassifierScores, Subset } from "../metrics/classes.js";
import { TEST_COLUMNS, type TestRow } from "../model/testing.js";
import { readMapping } from "../pairs/read.js";
import { formatRows, outputColumns } from "../pairs/write.js";
import { count } from "../util/text.js";
import { addSeed, number } from "./options.js";
import type { Session } from "./session.js";
import type { Summary } from "./terminal.js";

export interface RelationFlags extends Omit<RelationOptions, "map"> {
  map?: string;
}

export interface FitFlags extends RelationFlags, SplitOptions {
  test?: string;
  classWeights?: ClassWeights;
}

const SHOWN_RELATIONS = 30;
const SHOWN_MISTAKES = 5;

/** A comma in brackets is part of a name, as in SemEval's `Cause-Effect(e1,e2)`. */
function relationList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/,(?![^()]*\))/).map((name) => name.trim())];
}

export function addRelationOptions(command: Command): Command {
  return command
    .option("--map <file>", "two columns: a relation and its new name; those with the same new name become one")
    .option("--keep <relations>", "leave out every other relation", relationList)
    .option("--drop <relations>", "leave out these relations", relationList)
    .option("--min-count <n>", "leave out the relations with fewer triples", number);
}

export function addFitOptions(command: Command): Command {
  command
    .option("--test <file>", "triples to score on, in place of a split")
    .option("--test-share <share>", "the share of the triples to score on (default: 0.2)", number)
    .option(
      "--split <kind>",
      "random, stratified by relation; or terms, which keeps the terms of training and test apart",
    )
    .option("--class-weights <scheme>", "none (default), sqrt, or balanced, which makes all relations weigh the same")
    .option("--penalty <strength>", "logistic regression: the L2 penalty, 1 / C (default: 1)", number);
  return addSeed(addRelationOptions(command));
}

export async function relationOptions({ map, keep, drop, minCount }: RelationFlags): Promise<RelationOptions> {
  return { map: map === undefined ? undefined : await readMapping(map), keep, drop, minCount };
}

export function writeTestRows(session: Session, path: string, rows: TestRow[]): Promise<void> {
  const rounded = rows.map((row) => ({ ...row, probability: row.probability && Number(row.probability.toFixed(4)) }));
  return session.write(path, formatRows(rounded, { path, columns: outputColumns(rows, TEST_COLUMNS) }));
}

export function describeCounts(summary: Summary, noun: string, counts: PairCounts): void {
  const reasons = [
    [counts.repeats, "repeated"],
    [counts.unlabelled, "with no relation"],
    [counts.excluded, "of relations that were left out"],
    [counts.unusable, "without vectors"],
  ] as const;
  const others = reasons.filter(([n]) => n).map(([n, reason]) => `${count(n)} ${reason}`);
  summary.line(
    `Used ${count(counts.used)} of ${count(counts.read, noun)}${others.length ? `; left out ${others.join(", ")}` : ""}.`,
  );
}

export function describeSplit({ kind, train, test, folds }: SplitSummary): string {
  const rows = count(test, "test row");
  const apart = kind === "terms" ? ", with no term in common" : "";
  if (folds) return `Scores on ${rows} of ${folds.length} folds, each fitted on about ${count(train)}${apart}`;
  return `Scores on ${rows}, fitted on ${count(train)}${apart}`;
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function describeScores(summary: Summary, heading: string, scores: ClassifierScores): void {
  const { baselines, leakage, relations } = scores;
  const row = (name: string, own: Averages) => [name, own.accuracy, own.macroF1, own.weightedF1, own.harmonicF1];
  summary.heading(heading);
  summary.table(
    ["", "accuracy", "macro F1", "weighted F1", "harmonic F1"],
    [
      row("model", scores),
      row("majority answer", baselines.majority),
      row("lookup on the head", baselines.headLookup),
      row("lookup on the tail", baselines.tailLookup),
      ["chance", scores.chance],
    ],
  );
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
      `Training has the same pair for ${percent(leakage.duplicate)} of the rows, and its reverse for ${percent(leakage.reverse)}.`,
    );
  } else summary.aside("The model does not hold its training pairs, so it cannot tell how many of these it has seen.");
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
