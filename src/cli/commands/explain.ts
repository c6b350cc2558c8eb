import type { Command } from "commander";
import { capital, describeSplit, namedBaselines, scoreName } from "../../report/wording.js";
import type { ExplainOptions } from "../../tasks/explain.js";
import { explain } from "../../tasks/explain.js";
import { OPTIONS } from "../../tasks/options.js";
import { READ_OPTIONS } from "../../util/options.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { addReport, writeReport } from "../report.js";
import { writeTable } from "../rows.js";
import { Session } from "../session.js";
import { showInput } from "../summaries.js";

export function define(command: Command): void {
  command
    .argument("<triples>", "a file of pairs with their relations")
    .option("-o, --output <file>", "write every dimension with its weight");
  addOptions(
    addReport(command),
    [OPTIONS.explain, READ_OPTIONS],
    "relvec explain triples.tsv --relation hypernym --top 10,50",
  ).action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const session = await Session.start(flags, OPTIONS.explain, { inputs: [path] });
  const pairs = await session.readPairs(path);
  const explained = await explain(pairs, await session.options<ExplainOptions>(OPTIONS.explain));
  const { rows, cells, dimensionWeights, ...result } = explained;
  await writeReport(session, explained, `What carries ${flags.relation} in`, pairs);
  const weights = result.dimensions.map((own) => ({ ...own, weight: Number(own.weight.toPrecision(6)) }));
  await writeTable(session, flags.output, weights, ["rank", "side", "dimension", "weight"]);
  await session.finish(result, (summary) => {
    showInput(summary, result);
    summary.heading(`The dimensions that tell ${summary.name(result.relation)} from the rest`);
    const first = (terms: string[] = []): string => terms.slice(0, 2).map(summary.name).join(", ");
    summary.table(
      ["rank", "side", "dimension", "weight", "highest in", "lowest in"],
      result.dimensions
        .filter(({ highest }) => highest)
        .map((own) => [own.rank, own.side, own.dimension, own.weight, first(own.highest), first(own.lowest)]),
    );
    summary.heading(capital(describeSplit(result.split)));
    const keys = ["accuracy", "precision", "recall", "f1", "auc"] as const;
    const models = result.retrained.map((own, i, all) => [
      `${i + 1 < all.length ? "top" : "all"} ${own.dimensions}`,
      ...keys.map((key) => own[key]),
    ]);
    const baselines = namedBaselines(result.scores.baselines).map(([name, own]) => [name, own.accuracy]);
    summary.table(["dimensions", ...keys.map(scoreName)], [...models, ...baselines]);
  });
}
