import type { Command } from "commander";
import { TEST_COLUMNS } from "../../model/testing.js";
import { evaluate } from "../../tasks/evaluate.js";
import { count } from "../../util/text.js";
import {
  addRelationOptions,
  describeCounts,
  describeScores,
  type RelationFlags,
  relationOptions,
  writeTestRows,
} from "../classify.js";
import { openModel } from "../model.js";
import { addCommon, type CommonFlags } from "../options.js";
import { addPairsOptions, loadPairs, type PairsFlags } from "../pairs.js";
import { addReport, type ReportFlags, writeReport } from "../report.js";
import { Session } from "../session.js";
import { addVectorOptions, describeCoverage, type VectorFlags, vectorInputs } from "../vectors.js";

interface Flags extends ReportFlags, CommonFlags, PairsFlags, VectorFlags, RelationFlags {
  relation?: string;
}

export function define(command: Command): void {
  command
    .argument("<model>", "a model file")
    .argument("<triples>", "a file of pairs with their relations")
    .option("-o, --output <file>", "write each row with its prediction")
    .option("--relation <name>", "score this relation against all the rest");
  addReport(command);
  addCommon(
    addPairsOptions(addVectorOptions(addRelationOptions(command), "the model's")),
    "relvec evaluate relations.model test.tsv",
    "relvec evaluate wordnet.model other-graph.csv --map names.tsv --relation hypernym",
  ).action(run);
}

async function run(modelPath: string, path: string, flags: Flags): Promise<void> {
  const session = await Session.start(flags, {
    inputs: [modelPath, path, flags.map, vectorInputs(flags)],
    outputs: [flags.report],
  });
  const model = await openModel(session, modelPath, flags);
  const pairs = await loadPairs(session, path, flags, TEST_COLUMNS);
  const options = { ...session.options, ...(await relationOptions(flags)), relation: flags.relation };
  const { rows, cells, ...result } = await evaluate(model, pairs, options);
  await writeReport(session, flags, { ...result, rows, cells }, ["Evaluation on", pairs]);
  if (flags.output) await writeTestRows(session, flags.output, rows);
  await session.finish(result, (summary) => {
    describeCoverage(summary, result.coverage);
    describeCounts(summary, "triple", result.pairs);
    describeScores(summary, `Scores on ${count(result.scores.count, "row")}`, result.scores);
  });
}
