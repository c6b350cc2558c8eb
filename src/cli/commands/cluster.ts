import type { Command } from "commander";
import type { Tree } from "../../methods/upgma/linkage.js";
import { formatRows } from "../../pairs/write.js";
import { cluster, clusterColumns } from "../../tasks/cluster.js";
import type { Cut } from "../../tasks/cluster-result.js";
import { describeClustering } from "../clusters.js";
import { addMethodOptions, type MethodFlags, methodOptions } from "../method.js";
import { addCommon, listOf, number } from "../options.js";
import { loadPairs, writeRows } from "../pairs.js";
import { addReport, type ReportFlags, writeReport } from "../report.js";
import { Session } from "../session.js";
import { describeCoverage, vectorInputs } from "../vectors.js";

interface Flags extends ReportFlags, MethodFlags {
  k?: number[];
  tree?: string;
  saveModel?: string;
}

export function define(command: Command): void {
  command
    .argument("<pairs>", "a file of pairs; any relations in it only score the result")
    .option(
      "-k <list>",
      "how many clusters; several values cut one tree (default: chosen from the data)",
      listOf(number),
    )
    .option("-o, --output <file>", "the rows, with each pair's cluster and fit (default: stdout)")
    .option("--tree <file>", "the whole tree, as SciPy's linkage matrix")
    .option("--save-model <file>", "a model with which predict puts new pairs into these clusters");
  addReport(command);
  addCommon(
    addMethodOptions(command),
    "relvec cluster pairs.csv -o clusters.csv",
    "relvec cluster pairs.tsv -k 9,30 --vectors glove.txt --save-model clusters.model -o clusters.tsv",
    "relvec cluster pairs.tsv -k 9 --paper --vectors in.bin --context-vectors out.bin --tree tree.tsv --json",
  ).action(run);
}

function* merges(tree: Tree): Generator<object> {
  for (let at = 0; at < tree.length; at += 4) {
    yield { left: tree[at], right: tree[at + 1], height: tree[at + 2], size: tree[at + 3] };
  }
}

const summaryOf = ({ k, scores, clusters }: Cut): object => ({ k, scores, clusters });

async function run(path: string, flags: Flags): Promise<void> {
  const { k, tree } = flags;
  const outputs = [tree, flags.saveModel, flags.report];
  const session = await Session.start(flags, { inputs: [path, vectorInputs(flags)], outputs });
  const added = clusterColumns(k);
  const pairs = await loadPairs(session, path, flags, added);
  const result = await cluster(pairs, { ...(await methodOptions(session, flags)), k });

  if (flags.saveModel) {
    const { saveModel } = await import("../model.js");
    await saveModel(session, await session.timed("model", () => result.toModel(session.options)), flags.saveModel);
  }
  if (tree) {
    await session.write(
      tree,
      formatRows(merges(result.tree), { path: tree, columns: ["left", "right", "height", "size"] }),
    );
  }
  await writeReport(session, flags, result, ["Clusters of", pairs]);
  await writeRows(session, result.rows, added);
  const { method, paper, coverage, choice, representatives, seconds } = result;
  const cuts = result.cuts.length > 1 ? result.cuts.map(summaryOf) : undefined;
  const facts = { method, paper, pairs: result.pairs, coverage, representatives, choice, ...summaryOf(result), cuts };
  await session.finish({ ...facts, seconds }, (summary) => {
    describeCoverage(summary, coverage);
    describeClustering(summary, result);
  });
}
