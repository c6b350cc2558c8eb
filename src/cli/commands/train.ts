import type { Command } from "commander";
import { TEST_COLUMNS } from "../../model/testing.js";
import { type TrainOptions, train } from "../../tasks/train.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import {
  addFitOptions,
  describeCounts,
  describeScores,
  describeSplit,
  type FitFlags,
  relationOptions,
  writeTestRows,
} from "../classify.js";
import { saveModel } from "../model.js";
import { addCommon, type CommonFlags, listOf, number } from "../options.js";
import { addPairsOptions, loadPairs, type PairsFlags } from "../pairs.js";
import { addReport, type ReportFlags, writeReport } from "../report.js";
import { Session } from "../session.js";
import { addVectorOptions, describeCoverage, type VectorFlags, vectorInputs, vectorOptions } from "../vectors.js";

interface Flags
  extends ReportFlags,
    CommonFlags,
    PairsFlags,
    VectorFlags,
    FitFlags,
    Pick<TrainOptions, "model" | "features"> {
  validation?: string;
  rows?: string;
}

export function define(command: Command): void {
  command
    .argument("<triples>", "a file of pairs with their relations")
    .option("-o, --output <file>", "the model file")
    .option("--model <kind>", "mlp (default) or logistic")
    .option(
      "--features <list>",
      "any of concat, mean, diff, product and graph (default: the model's best)",
      listOf(String),
    )
    .option("--paper", "the method of Antonov and Buscaldi, with none of our improvements")
    .option("--validation <file>", "triples on which to stop and calibrate (default: some are held out)")
    .option("--folds <n>", "score by cross-validation", number)
    .option("--rows <file>", "write each test row with its prediction");
  addFitOptions(command)
    .option("--epochs <n>", "the most passes over the triples", number)
    .option("--hidden <sizes>", "mlp: the sizes of the hidden layers", listOf(number))
    .option("--depth <n>", "mlp: the paper's layers, 5 to 10 of them", number)
    .option("--activation <name>", "mlp: relu (default) or sigmoid")
    .option("--dropout <share>", "mlp: the share of hidden units that each row does without", number)
    .option("--learning-rate <rate>", "mlp: Adam's highest rate", number)
    .option("--batch-size <n>", "mlp: rows in a step", number);
  addReport(command);
  addCommon(
    addPairsOptions(addVectorOptions(command)),
    "relvec train triples.tsv -o relations.model",
    "relvec train train.tsv --test test.tsv --vectors glove.txt --model logistic --paper -o paper.model",
  ).action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  if (flags.rows && flags.testShare === 0) throw new RelvecError("--rows needs test rows, and --test-share is 0.");
  const inputs = [path, flags.test, flags.validation, flags.map, vectorInputs(flags)];
  const session = await Session.start(flags, { inputs, outputs: [flags.rows, flags.report] });
  const load = (file: string) => loadPairs(session, file, flags, TEST_COLUMNS);
  const pairs = await load(path);
  const trained = await train(pairs, {
    ...(flags as Omit<Flags, "terms" | "map">),
    ...session.options,
    ...(await vectorOptions(flags)),
    ...(await relationOptions(flags)),
    test: flags.test === undefined ? undefined : await load(flags.test),
    validation: flags.validation === undefined ? undefined : await load(flags.validation),
  });
  const { model, rows, cells, dimensionWeights, ...result } = trained;
  await writeReport(session, flags, trained, ["Training on", pairs]);
  if (flags.output) await saveModel(session, model, flags.output);
  if (flags.rows) await writeTestRows(session, flags.rows, rows ?? []);
  await session.finish({ ...result, relations: model.relations }, (summary) => {
    const { scores, split, testPairs } = result;
    describeCoverage(summary, result.coverage);
    describeCounts(summary, "triple", result.pairs);
    if (testPairs) describeCounts(summary, "test triple", testPairs);
    const kind = result.method === "mlp" ? "a network" : "logistic regression";
    summary.line(`Trained ${kind} on ${result.features.join(", ")}, for ${count(model.relations.length, "relation")}.`);
    if (scores && split) describeScores(summary, describeSplit(split), scores);
    summary.line("");
    if (!flags.output) summary.aside("The model was not saved: name its file with -o.");
    else
      summary.line(
        `Saved ${flags.output}${result.features.includes("graph") ? ", which holds the training graph" : ""}.`,
      );
  });
}
