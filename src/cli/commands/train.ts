import type { Command } from "commander";
import { roundProbabilities, TEST_COLUMNS } from "../../model/testing.js";
import { describeSplit, MODEL_NAMES } from "../../report/wording.js";
import { OPTIONS } from "../../tasks/options.js";
import { type TrainOptions, train } from "../../tasks/train.js";
import { RelvecError } from "../../util/errors.js";
import { READ_OPTIONS } from "../../util/options.js";
import { count } from "../../util/text.js";
import { saveModel } from "../model.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { addReport, writeReport } from "../report.js";
import { readAll, writeRows } from "../rows.js";
import { Session } from "../session.js";
import { showInput, showScores } from "../summaries.js";

export function define(command: Command): void {
  command
    .argument("<triples...>", "files of pairs with their relations; rows with none help where labels are few")
    .option("-o, --output <file>", "the model file")
    .option("--rows <file>", "write each test row with its prediction");
  addOptions(
    addReport(command),
    [OPTIONS.train, READ_OPTIONS],
    "relvec train triples.tsv -o relations.model",
    "relvec train pairs.tsv picked.xlsx -o relations.model",
    "relvec train train.tsv --test test.tsv --vectors glove.txt --model logistic --paper -o paper.model",
  ).action(run);
}

async function run(paths: string[], flags: Flags & { rows?: string }): Promise<void> {
  if (flags.rows && flags.testShare === 0) throw new RelvecError("--rows needs test rows, and --test-share is 0.");
  const session = await Session.start(flags, OPTIONS.train, { inputs: paths, outputs: [flags.rows] });
  const pairs = await readAll(session, paths, TEST_COLUMNS);
  const trained = await train(pairs, await session.options<TrainOptions>(OPTIONS.train, TEST_COLUMNS));
  const { model, rows = [], cells, dimensionWeights, ...result } = trained;
  await writeReport(session, trained, "Training on", pairs);
  if (flags.output) await saveModel(session, model, flags.output);
  if (flags.rows) await writeRows(session, roundProbabilities(rows), TEST_COLUMNS, flags.rows);
  await session.finish({ ...result, relations: model.relations }, (summary) => {
    const { scores, plausibility, split, method, features } = result;
    showInput(summary, result);
    summary.line(
      `Trained a ${MODEL_NAMES[method]} on ${features.join(", ")}, for ${count(model.relations.length, "relation")}.`,
    );
    if (scores && model.relations.length > 1) showScores(summary, describeSplit(split), scores);
    summary.line("");
    if (plausibility) {
      const { auc, pairs } = plausibility;
      summary.line(
        `Plausibility tells ${count(pairs, "test pair")} from near misses with an AUC of ${auc.toFixed(3)}; guessing gives 0.5.`,
      );
    }
    if (!flags.output) summary.aside("The model was not saved: name its file with -o.");
    else
      summary.line(
        `Saved ${flags.output}${result.features.includes("graph") ? ", which holds the training graph" : ""}.`,
      );
  });
}
