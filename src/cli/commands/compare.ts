import type { Command } from "commander";
import { formatRows } from "../../pairs/write.js";
import { type CompareOptions, type CompareResult, compare } from "../../tasks/compare.js";
import { count } from "../../util/text.js";
import { addFitOptions, type FitFlags, relationOptions } from "../classify.js";
import { addCommon, type CommonFlags, listOf, number } from "../options.js";
import { addPairsOptions, loadPairs, type PairsFlags } from "../pairs.js";
import { addReport, type ReportFlags, writeReport } from "../report.js";
import { Session } from "../session.js";
import type { Cell, Summary } from "../terminal.js";
import { addVectorOptions, type VectorFlags, vectorInputs, vectorOptions } from "../vectors.js";

interface Flags
  extends ReportFlags,
    CommonFlags,
    PairsFlags,
    VectorFlags,
    FitFlags,
    Pick<CompareOptions, "k" | "features"> {
  measure?: CompareOptions["measures"];
  model?: CompareOptions["models"];
  validation?: string;
}

const HELP: Record<string, string> = {
  vectors:
    "a vector file or its URL, a model folder, or hf:OWNER/MODEL; repeat it to compare several (default: builtin)",
  "context-vectors": "output vectors for the --vectors before it",
};

const HEADINGS: Record<string, string> = {
  f1: "F",
  vMeasure: "V-measure",
  ari: "ARI",
  bCubed: "B-cubed",
  classesFound: "found",
  largestShare: "largest",
  weightedF1: "weighted F1",
  macroF1: "macro F1",
  harmonicF1: "harmonic F1",
  macroPrecision: "precision",
  macroRecall: "recall",
};

export function define(command: Command): void {
  command
    .argument("<pairs>", "a file of pairs with their relations")
    .option("-o, --output <file>", "also write the table as TSV, CSV or JSON Lines; - is stdout")
    .option("--measure <list>", "clusterings: default, or any of the seven measures (default: all)", listOf(String))
    .option("-k <list>", "clusterings: numbers of clusters (default: the number of relations)", listOf(number))
    .option("--model <list>", "classifiers: logistic, mlp (default: both)", listOf(String))
    .option(
      "--features <list>",
      "classifiers: features to compare; + combines, as in concat+product",
      listOf((set) => set.split("+")),
    )
    .option("--paper", "the papers' methods, with none of our improvements")
    .option("--validation <file>", "triples on which to stop and calibrate")
    .option("--folds <n>", "score by cross-validation", number)
    .option("--epochs <n>", "the most passes over the triples", number);
  addPairsOptions(addVectorOptions(addFitOptions(addReport(command))));
  for (const option of command.options) option.description = HELP[option.name()] ?? option.description;
  const contexts: (string | undefined)[] = [];
  command.on("option:context-vectors", (path: string) => {
    contexts[(command.opts().vectors?.length ?? 1) - 1] = path;
  });
  addCommon(
    command,
    "relvec compare pairs.tsv --vectors glove.txt --vectors builtin -k 9,20,30",
    "relvec compare triples.tsv --model logistic,mlp --features mean,concat,concat+product -o table.tsv",
  ).action((path, flags) => run(path, flags, contexts));
}

async function run(path: string, flags: Flags, contexts: (string | undefined)[]): Promise<void> {
  const inputs = [path, flags.test, flags.validation, flags.map, vectorInputs(flags), ...contexts];
  const session = await Session.start(flags, { inputs, outputs: [flags.report] });
  const load = async (file?: string) => (file === undefined ? undefined : loadPairs(session, file, flags));
  const { measure, model, ...options } = flags as Omit<Flags, "terms" | "map">;
  const pairs = await loadPairs(session, path, flags);
  const result = await compare(pairs, {
    ...options,
    ...session.options,
    ...(await vectorOptions(flags)),
    ...(await relationOptions(flags)),
    contextVectors: (flags.vectors ?? ["builtin"]).map((_, i) => contexts[i]),
    measures: measure,
    models: model,
    test: await load(flags.test),
    validation: await load(flags.validation),
  });
  await writeReport(session, flags, result, ["Comparison on", pairs]);
  if (flags.output) {
    const columns = [...result.axes, ...result.scoreNames, "seconds", "note"];
    await session.write(flags.output, formatRows(result.rows, { path: flags.output, columns }));
  }
  await session.finish({ ...result }, (summary) => describe(summary, result));
}

function describe(summary: Summary, { sources, pairs, axes, scoreNames, rows, baselines }: CompareResult): void {
  summary.table(
    ["vectors", "dimensions", "terms found", "of", "pairs covered"],
    sources.map(({ name, dimensions, coverage, pairs }) => [name, dimensions, coverage.found, coverage.terms, pairs]),
  );
  summary.heading(`Every cell uses the same ${count(pairs.used)} of ${count(pairs.read, "pair")}`);
  const shown = sources.length > 1 ? axes : axes.slice(1);
  const names = { majority: "majority answer", headLookup: "lookup on the head", tailLookup: "lookup on the tail" };
  const toBeat: Record<string, Cell>[] = Object.entries(baselines ?? {}).map(([key, scores]) => ({
    ...scores,
    [shown[0]]: names[key as keyof typeof names],
  }));
  const keys = [...shown, ...scoreNames];
  summary.table(
    keys.map((key) => HEADINGS[key] ?? key),
    [...rows, ...toBeat].map((row) => keys.map((key) => row[key])),
  );
}
