import type { Command } from "commander";
import { namedBaselines, scoreName } from "../../report/wording.js";
import { type CompareOptions, type CompareResult, compare } from "../../tasks/compare.js";
import { OPTIONS } from "../../tasks/options.js";
import { READ_OPTIONS } from "../../util/options.js";
import { count } from "../../util/text.js";
import type { Flags } from "../options.js";
import { addOptions, parseWith, withFlags } from "../options.js";
import { addReport, writeReport } from "../report.js";
import { writeTable } from "../rows.js";
import { Session } from "../session.js";
import type { Cell, Summary } from "../terminal.js";

export function define(command: Command): void {
  command
    .argument("<pairs>", "a file of pairs with their relations")
    .option("-o, --output <file>", "also write the table as TSV, CSV or JSON Lines; - is stdout");
  addOptions(
    addReport(command),
    [OPTIONS.compare, READ_OPTIONS],
    "relvec compare pairs.tsv --vectors glove.txt --vectors builtin -k 9,20,30",
    "relvec compare triples.tsv --model logistic,mlp --features mean,concat,concat+product -o table.tsv",
  ).action(run);
  parseWith<string[][]>(command, "features", (text, earlier = []) => [
    ...earlier,
    ...text.split(",").map((set) => set.trim().split("+")),
  ]);
  // Each goes in the place of the --vectors before it.
  parseWith<string[]>(command, "contextVectors", (path, earlier = []) =>
    Object.assign(earlier, { [(command.opts().vectors?.length ?? 1) - 1]: path }),
  );
}

async function run(path: string, flags: Flags & { vectors?: string[]; contextVectors?: string[] }): Promise<void> {
  const session = await Session.start(flags, OPTIONS.compare, { inputs: [path] });
  const pairs = await session.readPairs(path);
  const contextVectors = (flags.vectors ?? ["builtin"]).map((_, i) => flags.contextVectors?.[i]);
  const result = await compare(pairs, { ...(await session.options<CompareOptions>(OPTIONS.compare)), contextVectors });
  for (const row of result.rows) row.note &&= withFlags(row.note);
  await writeReport(session, result, "Comparison on", pairs);
  await writeTable(session, flags.output, result.rows, [...result.axes, ...result.scoreNames, "seconds", "note"]);
  await session.finish(result, (summary) => describe(summary, result));
}

function describe(
  summary: Summary,
  { sources, pairs, scored, axes, scoreNames, rows, baselines }: CompareResult,
): void {
  summary.table(
    ["vectors", "dimensions", "terms found", "of", "pairs covered"],
    sources.map(({ name, dimensions, coverage, pairs }) => [name, dimensions, coverage.found, coverage.terms, pairs]),
  );
  summary.heading(
    `Every cell uses the same ${count(pairs.used)} of ${count(pairs.read, "pair")}, and is scored on ${count(scored)}`,
  );
  const shown = sources.length > 1 ? axes : axes.slice(1);
  const toBeat: Record<string, Cell>[] = namedBaselines(baselines).map(([name, own]) => ({ ...own, [shown[0]]: name }));
  const keys = [...shown, ...scoreNames];
  summary.table(
    keys.map(scoreName),
    [...rows, ...toBeat].map((row) => keys.map((key) => row[key])),
  );
}
