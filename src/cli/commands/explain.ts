import type { Command } from "commander";
import { formatRows } from "../../pairs/write.js";
import { explain } from "../../tasks/explain.js";
import { addFitOptions, describeCounts, describeSplit, type FitFlags, relationOptions } from "../classify.js";
import { addCommon, type CommonFlags, listOf, number } from "../options.js";
import { addPairsOptions, loadPairs, type PairsFlags } from "../pairs.js";
import { addReport, type ReportFlags, writeReport } from "../report.js";
import { Session } from "../session.js";
import { addVectorOptions, describeCoverage, type VectorFlags, vectorInputs, vectorOptions } from "../vectors.js";

interface Flags extends ReportFlags, CommonFlags, PairsFlags, VectorFlags, FitFlags {
  relation: string;
  top?: number[];
}

export function define(command: Command): void {
  command
    .argument("<triples>", "a file of pairs with their relations")
    .requiredOption("--relation <name>", "the relation to tell from all the rest")
    .option(
      "--top <list>",
      "retrain on this many of the weightiest dimensions (default: 1,3,10,30,100)",
      listOf(number),
    )
    .option("-o, --output <file>", "write every dimension with its weight")
    .option("--paper", "the method of Antonov and Buscaldi: unscaled vectors, and no pair with an unknown word");
  addFitOptions(command).option("--epochs <n>", "the most passes over the triples", number);
  addReport(command);
  addCommon(
    addPairsOptions(addVectorOptions(command)),
    "relvec explain triples.tsv --relation hypernym --top 10,50",
  ).action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const session = await Session.start(flags, {
    inputs: [path, flags.test, flags.map, vectorInputs(flags)],
    outputs: [flags.report],
  });
  const pairs = await loadPairs(session, path, flags);
  const { rows, cells, dimensionWeights, ...result } = await explain(pairs, {
    ...(flags as Omit<Flags, "terms" | "map">),
    ...session.options,
    ...(await vectorOptions(flags)),
    ...(await relationOptions(flags)),
    test: flags.test === undefined ? undefined : await loadPairs(session, flags.test, flags),
  });
  await writeReport(session, flags, { ...result, rows, cells, dimensionWeights }, [
    `What carries ${flags.relation} in`,
    pairs,
  ]);
  if (flags.output) {
    const weights = result.dimensions.map(({ rank, side, dimension, weight }) => ({
      rank,
      side,
      dimension,
      weight: Number(weight.toPrecision(6)),
    }));
    await session.write(flags.output, formatRows(weights, { path: flags.output, columns: Object.keys(weights[0]) }));
  }
  await session.finish(result, (summary) => {
    describeCoverage(summary, result.coverage);
    describeCounts(summary, "triple", result.pairs);
    summary.heading(`The dimensions that tell ${result.relation} from the rest`);
    const first = (terms: string[] = []): string => terms.slice(0, 2).join(", ");
    summary.table(
      ["rank", "side", "dimension", "weight", "highest in", "lowest in"],
      result.dimensions
        .filter(({ highest }) => highest)
        .map((own) => [own.rank, own.side, own.dimension, own.weight, first(own.highest), first(own.lowest)]),
    );
    summary.heading(describeSplit(result.split));
    const { baselines } = result.scores;
    summary.table(
      ["dimensions", "accuracy", "precision", "recall", "F1", "AUC"],
      [
        ...result.retrained.map((own, i, all) => [
          `${i + 1 < all.length ? "top" : "all"} ${own.dimensions}`,
          own.accuracy,
          own.precision,
          own.recall,
          own.f1,
          own.auc,
        ]),
        ["majority answer", baselines.majority.accuracy],
        ["lookup on the head", baselines.headLookup.accuracy],
        ["lookup on the tail", baselines.tailLookup.accuracy],
      ],
    );
  });
}
