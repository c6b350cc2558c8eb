import type { Command } from "commander";
import { OPTIONS } from "../../tasks/options.js";
import { PICK_COLUMNS, type PickOptions, pick } from "../../tasks/pick.js";
import { READ_OPTIONS } from "../../util/options.js";
import { count } from "../../util/text.js";
import { addOptions, type Flags } from "../options.js";
import { readAll, writeRows } from "../rows.js";
import { Session } from "../session.js";
import { showCoverage } from "../summaries.js";

const SHOWN_RELATIONS = 30;

export function define(command: Command): void {
  command
    .argument("<pairs...>", "a file of pairs, and any earlier picks with their relations filled in")
    .option("-o, --output <file>", "the rows to label, as TSV, or CSV, xlsx or JSON Lines (default: stdout)");
  addOptions(
    command,
    [OPTIONS.pick, READ_OPTIONS],
    "relvec pick pairs.tsv --top 50 -o first.xlsx",
    "relvec pick pairs.tsv first.xlsx --top 50 -o second.xlsx",
  ).action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const session = await Session.start(flags, OPTIONS.pick, { inputs: paths });
  const pairs = await readAll(session, paths, PICK_COLUMNS);
  const { rows, ...result } = await pick(pairs, await session.options<PickOptions>(OPTIONS.pick));
  await writeRows(session, rows, PICK_COLUMNS);
  await session.finish({ ...result, picked: rows.length }, (summary) => {
    const { considered, labelled } = result.pairs;
    showCoverage(summary, result.coverage);
    summary.line(
      `Picked ${count(rows.length)} of ${count(considered, "unlabelled row")}, beside ${count(labelled, "label")}.`,
    );
    const shown = result.relations.slice(0, SHOWN_RELATIONS);
    if (labelled)
      summary.table(
        ["relation", "labels"],
        shown.map((own) => [own.relation, own.count]),
      );
    summary.aside(
      "Fill in the column relation: none for unrelated terms, and ^name for one that holds from tail to head.",
    );
    if (flags.output) summary.aside(`Next: relvec train ${[...paths, flags.output].join(" ")} -o relations.model`);
  });
}
