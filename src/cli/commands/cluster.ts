import type { Command } from "commander";
import type { Tree } from "../../methods/upgma/tree.js";
import type { ClusterOptions } from "../../tasks/cluster.js";
import { cluster, clusterColumns } from "../../tasks/cluster.js";
import type { Cut } from "../../tasks/cluster-result.js";
import { OPTIONS } from "../../tasks/options.js";
import { READ_OPTIONS } from "../../util/options.js";
import { describeClustering } from "../clusters.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { addReport, writeReport } from "../report.js";
import { writeRows, writeTable } from "../rows.js";
import { Session } from "../session.js";
import { showCoverage } from "../summaries.js";

export function define(command: Command): void {
  command
    .argument("<pairs>", "a file of pairs; any relations in it only score the result")
    .option("-o, --output <file>", "the rows, with each pair's cluster and fit (default: stdout)")
    .option("--tree <file>", "the whole tree, as SciPy's linkage matrix")
    .option("--save-names <file>", "each cluster's number and name, to edit and give to --map, here or in train")
    .option("--save-model <file>", "a model with which predict puts new pairs into these clusters");
  addOptions(
    addReport(command),
    [OPTIONS.cluster, READ_OPTIONS],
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

async function run(
  path: string,
  flags: Flags & { k?: number[]; tree?: string; saveModel?: string; saveNames?: string },
): Promise<void> {
  const session = await Session.start(flags, OPTIONS.cluster, {
    inputs: [path],
    outputs: [flags.tree, flags.saveModel, flags.saveNames],
  });
  const added = clusterColumns(flags.k);
  const pairs = await session.readPairs(path, added);
  const options = await session.options<ClusterOptions & { map?: Map<string, string> }>(OPTIONS.cluster);
  const result = await cluster(pairs, options);

  if (flags.saveModel) {
    const { saveModel } = await import("../model.js");
    await saveModel(session, await session.timed("model", () => result.toModel(session.run)), flags.saveModel);
  }
  await writeTable(session, flags.tree, merges(result.tree), ["left", "right", "height", "size"]);
  await writeTable(session, flags.saveNames, result.clusters, ["cluster", "name"]);
  const names = result.clusters.map(({ cluster, name }) => (options.map?.has(String(cluster)) ? name : ""));
  await writeReport(session, result, "Clusters of", pairs, { names });
  await writeRows(session, result.rows, added);
  const { kind, method, paper, coverage, choice, representatives, seconds } = result;
  const cuts = result.cuts.length > 1 ? result.cuts.map(summaryOf) : undefined;
  const facts = {
    kind,
    method,
    paper,
    pairs: result.pairs,
    coverage,
    representatives,
    choice,
    ...summaryOf(result),
    cuts,
  };
  await session.finish({ ...facts, seconds }, (summary) => {
    showCoverage(summary, coverage);
    describeClustering(summary, result);
  });
}
