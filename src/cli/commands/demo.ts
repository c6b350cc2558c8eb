import type { Command } from "commander";
import type { Pair } from "../../pairs/pair.js";
import { MODEL_NAMES, namedBaselines } from "../../report/wording.js";
import type { DemoOptions } from "../../tasks/demo.js";
import { type DemoResult, demo } from "../../tasks/demo.js";
import { OPTIONS } from "../../tasks/options.js";
import { count } from "../../util/text.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { writeRows } from "../rows.js";
import { Session } from "../session.js";
import type { Summary } from "../terminal.js";

export function define(command: Command): void {
  command.option("-o, --output <file>", "also write the sample pairs, to try other commands on");
  addOptions(command, [OPTIONS.demo], "relvec demo", "relvec demo -o sample.tsv").action(run);
}

const percent = (share = 0): string => `${Math.round(100 * share)}%`.padStart(3);
const arrow = ({ head, tail }: Pair): string => `${head} → ${tail}`;

function describeClusters(summary: Summary, { clusters, scores }: DemoResult["clustered"]): void {
  summary.heading("1. Cluster: group the pairs without seeing their relations");
  summary.table(
    ["pairs", "typical pairs", "commonest relation"],
    clusters.map(({ size, typical, relations: [commonest] = [] }) => [
      size,
      typical.slice(0, 2).map(arrow).join(", "),
      `${percent(commonest.count / size)} ${commonest.relation}`,
    ]),
  );
  summary.line(`  ${percent(scores?.purity)} of the pairs have their cluster's commonest relation.`);
}

function describeTraining(summary: Summary, { scores, split }: DemoResult["trained"]): void {
  summary.heading(
    `2. Train: learn the relations from ${count(split.train, "pair")}, and test on ${count(split.test)} others`,
  );
  const baselines = namedBaselines(scores.baselines).map(([name, own]) => [name, own.accuracy] as const);
  const accuracies = [[MODEL_NAMES.logistic, scores.accuracy] as const, ...baselines.toReversed()];
  summary.table(
    ["answers from", "right"],
    accuracies.map(([name, share]) => [name, `${percent(share)} ${"█".repeat(Math.round(40 * share))}`]),
  );
}

function describe(
  summary: Summary,
  { pairs, clustered, trained, predictions, suggestions }: DemoResult,
  file?: string,
): void {
  const relations = count(trained.model.relations.length, "relation");
  summary.line(`${count(pairs.length, "pair")} of WordNet's words in ${relations}, with the built-in vectors.`);
  describeClusters(summary, clustered);
  describeTraining(summary, trained);
  summary.heading("3. Predict: label pairs that the model has not seen");
  summary.table(
    ["head", "predicted", "tail", "probability", ""],
    predictions.map(({ head, predicted, tail, probability, relation }) => [
      head,
      predicted,
      tail,
      probability,
      predicted === relation ? "✓" : `✗ expected ${relation}`,
    ]),
    2,
  );
  summary.heading("4. Suggest: find part_of edges that the sample lacks, with the evidence");
  summary.table(
    ["head", "relation", "tail", "probability", "first evidence"],
    suggestions.map((row) => [row.head, row.relation, row.tail, row.probability, row.evidence.split("; ")[0]]),
    2,
  );
  summary.heading("Next, with a file of your own or this sample");
  const relvec = process.env.npm_lifecycle_event === "start" ? "npm start --" : "relvec";
  // A name that a shell would act on is not put into a command.
  const sample = !file ? "sample.tsv" : /^\w[\w./-]*$/.test(file) ? file : "FILE";
  if (!file) summary.line(`  ${relvec} demo -o ${sample}`);
  summary.line(`  ${relvec} cluster ${sample} -o clusters.tsv --report clusters.html`);
  summary.line(`  ${relvec} train ${sample} -o relations.model`);
  summary.line(`  ${relvec} suggest ${sample} -o missing.tsv`);
  summary.aside("  The built-in vectors are small: larger ones, given with --vectors, do better.");
}

async function run(flags: Flags): Promise<void> {
  const session = await Session.start(flags, OPTIONS.demo);
  const result = await demo(await session.options<DemoOptions>(OPTIONS.demo));
  const { pairs, clustered, trained, predictions, suggestions } = result;
  if (flags.output) await writeRows(session, pairs, []);
  const json = {
    kind: result.kind,
    pairs: clustered.pairs,
    cluster: { clusters: clustered.clusters, scores: clustered.scores },
    train: { split: trained.split, scores: trained.scores },
    predictions,
    suggestions,
    seconds: { cluster: clustered.seconds.total, train: trained.seconds.total, total: 0 },
  };
  await session.finish(json, (summary) => describe(summary, result, flags.output));
}
