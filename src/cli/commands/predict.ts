import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import type { Prediction, PredictOptions } from "../../model/predictions.js";
import { refusePoorCoverage } from "../../model/predictor.js";
import { mergeMentions, TRIPLE_COLUMNS } from "../../model/triples.js";
import { streamPairs } from "../../pairs/read.js";
import { formatRows, isJsonPath, outputColumns } from "../../pairs/write.js";
import { RelvecError } from "../../util/errors.js";
import { PREDICT_OPTIONS, READ_OPTIONS, VECTOR_OPTIONS } from "../../util/options.js";
import { count, quote } from "../../util/text.js";
import type { Coverage } from "../../vectors/lookup/coverage.js";
import { openModel } from "../model.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { Session } from "../session.js";
import { showCoverage } from "../summaries.js";

export function define(command: Command): void {
  command
    .argument("<model>", "a model file")
    .argument("[pairs]", "a file of pairs", "-")
    .option("-o, --output <file>", "the rows, as TSV, or CSV, xlsx or JSON Lines by its extension (default: stdout)")
    .option("--triples", "give a graph: one row for each distinct triple, with its number of mentions and the best")
    .option("--no-header", "as a stage of a pipeline: read and write rows with no header, and take an empty input");
  addOptions(
    command,
    [PREDICT_OPTIONS, VECTOR_OPTIONS, READ_OPTIONS],
    "relvec predict relations.model pairs.csv --top 3 -o labelled.csv",
    "relvec predict relations.model mentions.tsv --triples --min-probability 0.5 -o graph.tsv",
    "cut -f 1,3 triples.tsv | relvec predict relations.model - --no-header --columns head,tail",
  ).action(run);
}

async function run(
  modelPath: string,
  path: string,
  flags: Flags & { header: boolean; triples?: boolean },
): Promise<void> {
  const { minProbability, minPlausibility, header, triples } = flags;
  if (triples && flags.top)
    throw new RelvecError("--triples takes each mention's likeliest relation. Leave out --top.");
  // The first rows outlive the look-up of their terms. V8 would expect all rows to, which costs a sixth more time.
  setFlagsFromString("--no-allocation-site-pretenuring");
  const session = await Session.start(flags, VECTOR_OPTIONS, { inputs: [modelPath, path] });
  const options = await session.options<PredictOptions>(PREDICT_OPTIONS);
  const model = await openModel(session, modelPath);
  const added = model.columns(options);
  const pairs = { read: 0, used: 0, abstained: 0, unknown: 0 };
  let coverage: Coverage | undefined;
  // Only the reader knows how much of the input is left, so the progress is its own.
  const batches = model.stream(streamPairs(path, await session.readOptions(added)), {
    ...{ ...options, onProgress: undefined, digits: 4, ...(triples && { minProbability: undefined }) },
    onCoverage: (own) => {
      coverage = own;
    },
  });

  let next = await session.timed("predict", () => batches.next());
  const { rowsPath } = session;
  // `unknown` and the labels follow the input's own columns, whose places a pipeline counts on.
  const leading = added.filter((name) => name !== "unknown");
  const columns = [...new Set([...outputColumns(next.value ?? [], leading), "unknown"])];
  async function* counted(): AsyncGenerator<Prediction[]> {
    for (; !next.done; next = await batches.next()) {
      const rows = next.value;
      pairs.read += rows.length;
      for (const { predicted, probability, unknown } of rows) {
        if (unknown !== undefined) pairs.unknown++;
        if (probability === undefined) continue;
        pairs.used++;
        if (predicted === undefined) pairs.abstained++;
      }
      for (const late of rowsPath && !triples ? lateFields(rows, columns) : []) {
        // Objects, unlike the lines of a table, can take a new field at any point.
        if (isJsonPath(rowsPath ?? "")) columns.push(late);
        else {
          throw new RelvecError(
            `A later row has the field ${quote(late)}, for which the output has no column. Add it to the first row, or write -o FILE.jsonl.`,
          );
        }
      }
      yield rows;
    }
  }
  const graph = triples ? await mergeMentions(counted(), options) : undefined;
  if (graph && rowsPath) {
    await session.write(
      rowsPath,
      formatRows(graph, { path: rowsPath, columns: outputColumns(graph, TRIPLE_COLUMNS), header }),
    );
  } else if (rowsPath)
    await session.write(rowsPath, formatRows(counted(), { path: rowsPath, columns, header }), "predict");
  else for await (const _ of counted());
  // A stage of a pipeline sees only some of the rows, and must not fail for which ones they are.
  if (header && coverage) refusePoorCoverage(model.content, coverage, pairs.used / pairs.read);
  await session.finish({ kind: "predict", pairs, triples: graph?.length, coverage }, (summary) => {
    if (coverage && pairs.used) showCoverage(summary, coverage);
    summary.line(`Labelled ${count(pairs.used - pairs.abstained)} of ${count(pairs.read, "pair")}.`);
    if (graph) summary.line(`They make ${count(graph.length, "distinct triple")}.`);
    const limits = [
      minProbability && `the probability ${minProbability}`,
      minPlausibility && `the plausibility ${minPlausibility}`,
    ];
    if (pairs.abstained) summary.aside(`  ${count(pairs.abstained)} below ${limits.filter(Boolean).join(" or ")}`);
    if (pairs.unknown)
      summary.aside(`  ${count(pairs.unknown)} with a term of which nothing is known: see the column unknown`);
  });
}

/** Fields that only JSON Lines and ragged tables can bring once the columns are fixed. */
function lateFields(rows: object[], columns: string[]): Set<string> {
  const late = new Set<string>();
  for (const row of rows) {
    let i = 0;
    for (const name in row) if (name !== columns[i++] && !columns.includes(name)) late.add(name);
  }
  return late;
}
