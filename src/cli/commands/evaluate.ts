import { basename } from "node:path";
import type { Command } from "commander";
import { roundProbabilities, TEST_COLUMNS } from "../../model/testing.js";
import type { ModelVectors } from "../../model/vocabulary.js";
import type { EvaluateOptions } from "../../tasks/evaluate.js";
import { evaluate } from "../../tasks/evaluate.js";
import { EVALUATION_OPTIONS, OPTIONS } from "../../tasks/options.js";
import { READ_OPTIONS } from "../../util/options.js";
import { count } from "../../util/text.js";
import { openModel } from "../model.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { addReport, writeReport } from "../report.js";
import { writeRows } from "../rows.js";
import { Session } from "../session.js";
import { showInput, showScores } from "../summaries.js";

export function define(command: Command): void {
  command
    .argument("<model>", "a model file")
    .argument("<triples>", "a file of pairs with their relations")
    .option("-o, --output <file>", "write each row with its prediction");
  addOptions(
    addReport(command),
    [OPTIONS.evaluate, READ_OPTIONS],
    "relvec evaluate relations.model test.tsv",
    "relvec evaluate wordnet.model other-graph.csv --map names.tsv --relation hypernym",
  ).action(run);
}

async function run(modelPath: string, path: string, flags: Flags): Promise<void> {
  const session = await Session.start(flags, OPTIONS.evaluate, { inputs: [modelPath, path] });
  const model = await openModel(session, modelPath);
  const pairs = await session.readPairs(path, TEST_COLUMNS);
  const evaluated = await evaluate(
    model,
    pairs,
    await session.options<Omit<EvaluateOptions, keyof ModelVectors>>(EVALUATION_OPTIONS),
  );
  const { rows, cells, ...result } = evaluated;
  await writeReport(session, evaluated, `Evaluation of ${basename(modelPath)} on`, pairs);
  if (flags.output) await writeRows(session, roundProbabilities(rows), TEST_COLUMNS);
  await session.finish(result, (summary) => {
    showInput(summary, result);
    showScores(summary, `Scores on ${count(result.scores.count, "row")}`, result.scores);
  });
}
