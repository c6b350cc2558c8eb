import type { Command } from "commander";
import { AUDIT_COLUMNS, type AuditOptions, type AuditResult, audit } from "../../tasks/audit.js";
import { count } from "../../util/text.js";
import { addRelationOptions, describeCounts, type RelationFlags, relationOptions } from "../classify.js";
import { addCommon, addSeed, type CommonFlags, listOf, number } from "../options.js";
import { addPairsOptions, loadPairs, type PairsFlags, writeRows } from "../pairs.js";
import { addReport, type ReportFlags, writeReport } from "../report.js";
import { Session } from "../session.js";
import type { Summary } from "../terminal.js";
import { addVectorOptions, describeCoverage, type VectorFlags, vectorInputs, vectorOptions } from "../vectors.js";

interface Flags
  extends CommonFlags,
    ReportFlags,
    PairsFlags,
    VectorFlags,
    RelationFlags,
    Pick<AuditOptions, "folds" | "features" | "epochs" | "seed"> {}

const SHOWN = 10;

export function define(command: Command): void {
  command
    .argument("<triples>", "a file of pairs with their relations")
    .option("-o, --output <file>", "the rows, worst first (default: stdout)")
    .option(
      "--folds <n>",
      "networks to train, each without its share of the triples (default: 5, or 3 if many)",
      number,
    )
    .option("--features <list>", "any of concat, mean, diff, product and graph, as for train", listOf(String))
    .option("--epochs <n>", "the most passes over the triples", number);
  addReport(command);
  addCommon(
    addPairsOptions(addVectorOptions(addSeed(addRelationOptions(command)))),
    "relvec audit triples.tsv -o suspects.tsv",
    "relvec audit ontology.ttl --vectors glove.txt | head -20",
  ).action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const session = await Session.start(flags, {
    inputs: [path, flags.map, vectorInputs(flags)],
    outputs: [flags.report],
  });
  const { folds, features, epochs, seed } = flags;
  const pairs = await loadPairs(session, path, flags, AUDIT_COLUMNS);
  const result = await audit(pairs, {
    ...{ folds, features, epochs, seed },
    ...session.options,
    ...(await vectorOptions(flags)),
    ...(await relationOptions(flags)),
  });
  const { rows, ...rest } = result;
  for (const row of rows) row.suspicion &&= Number(row.suspicion.toFixed(6));
  await writeReport(session, flags, result, ["Audit of", pairs]);
  await writeRows(session, rows, AUDIT_COLUMNS);
  await session.finish(rest, (summary) => describe(summary, result));
}

function describe(summary: Summary, result: AuditResult): void {
  const { rows, suspects, reasons, relations, agreement, majority } = result;
  describeCoverage(summary, result.coverage);
  describeCounts(summary, "triple", result.pairs);
  if (relations.length > 1) {
    const [own, base] = [agreement, majority].map((share) => `${(100 * share).toFixed(1)}%`);
    summary.line(`Out of fold, the networks agree with ${own} of the relations; the majority answer with ${base}.`);
  }
  const kinds = Object.entries(reasons).flatMap(([reason, n]) => (n ? [`${count(n)} ${reason}`] : []));
  summary.line(`Suspicion is above 0.5 for ${count(suspects, "triple")}${suspects ? `: ${kinds.join(", ")}` : ""}.`);
  summary.heading("Most suspect");
  const columns = ["line", "head", "relation", "tail", "suspicion", "reason", "predicted"] as const;
  summary.table(
    [...columns],
    rows.slice(0, SHOWN).map((row) => columns.map((column) => row[column])),
  );
}
