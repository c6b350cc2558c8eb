import type { Command } from "commander";
import { percent } from "../../report/wording.js";
import { AUDIT_COLUMNS, type AuditOptions, type AuditResult, audit } from "../../tasks/audit.js";
import { OPTIONS } from "../../tasks/options.js";
import { READ_OPTIONS } from "../../util/options.js";
import { count } from "../../util/text.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { addReport, writeReport } from "../report.js";
import { writeRows } from "../rows.js";
import { Session } from "../session.js";
import { showInput } from "../summaries.js";
import type { Summary } from "../terminal.js";

const SHOWN = 10;

export function define(command: Command): void {
  command
    .argument("<triples>", "a file of pairs with their relations")
    .option("-o, --output <file>", "the rows, worst first (default: stdout)");
  addOptions(
    addReport(command),
    [OPTIONS.audit, READ_OPTIONS],
    "relvec audit triples.tsv -o suspects.tsv",
    "relvec audit ontology.ttl --vectors glove.txt | head -20",
  ).action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const session = await Session.start(flags, OPTIONS.audit, { inputs: [path] });
  const pairs = await session.readPairs(path, AUDIT_COLUMNS);
  const result = await audit(pairs, await session.options<AuditOptions>(OPTIONS.audit));
  const { rows, ...rest } = result;
  for (const row of rows) row.suspicion &&= Number(row.suspicion.toFixed(6));
  await writeReport(session, result, "Audit of", pairs);
  await writeRows(session, rows, AUDIT_COLUMNS);
  await session.finish(rest, (summary) => describe(summary, result));
}

function describe(summary: Summary, result: AuditResult): void {
  const { rows, suspects, reasons, relations, agreement, majority } = result;
  showInput(summary, result);
  if (relations.length > 1) {
    const [own, base] = [agreement, majority].map(percent);
    summary.line(`Out of fold, the networks agree with ${own} of the relations; the commonest relation with ${base}.`);
  }
  const kinds = Object.entries(reasons).flatMap(([reason, n]) => (n ? [`${count(n)} ${reason}`] : []));
  summary.line(`Suspicion is above 0.5 for ${count(suspects, "row")}${suspects ? `: ${kinds.join(", ")}` : ""}.`);
  summary.heading("Most suspect");
  const columns = ["line", "head", "relation", "tail", "suspicion", "reason", "predicted"] as const;
  summary.table(
    [...columns],
    rows.slice(0, SHOWN).map((row) => columns.map((column) => row[column])),
  );
}
