import type { Command } from "commander";
import type { Pair } from "../../pairs/pair.js";
import { outputColumns } from "../../pairs/write.js";
import { isRdfPath } from "../../pairs/write-rdf.js";
import { percent } from "../../report/wording.js";
import { AUDIT_COLUMNS, type AuditOptions, type AuditResult, audit } from "../../tasks/audit.js";
import { changes } from "../../tasks/changes.js";
import { OPTIONS } from "../../tasks/options.js";
import { RelvecError } from "../../util/errors.js";
import { READ_OPTIONS } from "../../util/options.js";
import { count } from "../../util/text.js";
import { checkEdgePaths, readOutput, writeEdges } from "../edges.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { addReport, writeReport } from "../report.js";
import { Session } from "../session.js";
import { showInput } from "../summaries.js";
import type { Summary } from "../terminal.js";

type AuditFlags = Flags & { reviewed?: string; add?: string; remove?: string };

const SHOWN = 10;

export function define(command: Command): void {
  command
    .argument("<triples>", "a file of pairs with their relations")
    .option("-o, --output <file>", "the rows, worst first (default: stdout)")
    .option("--add <file>", "with --reviewed: write the accepted triples that the graph lacks, and audit nothing")
    .option("--remove <file>", "with --reviewed: write the rejected triples that the graph has, and audit nothing");
  addOptions(
    addReport(command),
    [OPTIONS.audit, READ_OPTIONS],
    "relvec audit ontology.ttl -o suspects.xlsx",
    "relvec audit triples.tsv --candidates extracted.tsv --precision 0.95",
    "relvec audit ontology.ttl --reviewed suspects.xlsx --add add.ttl --remove remove.ttl",
  ).action(run);
}

async function run(path: string, flags: AuditFlags): Promise<void> {
  const { reviewed, add, remove } = flags;
  const idle = ["output", "report", ...Object.keys(OPTIONS.audit)].find(
    (name) => flags[name] !== undefined && !["reviewed", "language", "threads", "cache"].includes(name),
  );
  if ((add || remove) && !reviewed) throw new RelvecError("`add` and `remove` take their decisions from `reviewed`.");
  if ((add || remove) && idle) throw new RelvecError(`\`add\` and \`remove\` audit nothing. Leave out \`${idle}\`.`);
  checkEdgePaths(flags.output, add, remove);
  const files = { inputs: [path, reviewed], outputs: [add, remove] };
  const session = await Session.start({ ...flags, reviewed: undefined }, OPTIONS.audit, files);
  const graph = await session.readPairs(path);
  const decided = await readOutput(session, reviewed);
  if (add || remove) return writeChanges(session, graph, decided ?? [], flags);

  const result = await audit(graph, { ...(await session.options<AuditOptions>(OPTIONS.audit)), reviewed: decided });
  const { rows, ...rest } = result;
  const { threshold, suspects } = rest;
  const judged = rows.filter(({ suspicion }) => suspicion !== undefined);
  // RDF has no place for a suspicion, so it takes only the rows that are in question.
  const chosen = threshold ? judged.slice(judged.length - threshold.rows).reverse() : rows.slice(0, suspects);
  await writeReport(session, result, "Audit of", graph, { reviewed: decided });
  const columns = outputColumns(rows, AUDIT_COLUMNS);
  await writeEdges(session, session.rowsPath, isRdfPath(flags.output) ? chosen : rows, { columns, graph });
  await session.finish(rest, (summary) => describe(summary, result));
}

async function writeChanges(session: Session, graph: Pair[], reviewed: Pair[], flags: AuditFlags): Promise<void> {
  const { add, remove } = await changes(graph, reviewed, session.run);
  const columns = ["head", "tail", "relation"];
  await writeEdges(session, flags.add, add, { columns, graph });
  await writeEdges(session, flags.remove, remove, { columns, graph });
  const where = (path?: string): string => (path ? `, in ${path}` : "");
  const text = `${count(add.length, "triple")} to add${where(flags.add)}; ${count(remove.length)} to remove${where(flags.remove)}.`;
  await session.finish({ add: add.length, remove: remove.length }, (summary) => summary.line(text));
}

function describe(summary: Summary, result: AuditResult): void {
  const { rows, suspects, relations, inverses, threshold, decisions, agreement, majority } = result;
  const { redundant, ...reasons } = result.reasons;
  showInput(summary, result);
  const names = inverses.map((both) => [...new Set(both)].map(summary.name).join(" and "));
  names.splice(SHOWN, Infinity, ...(names.length > SHOWN ? ["others"] : []));
  if (names.length) summary.line(`An edge that is stated from both ends is judged once: ${names.join("; ")}.`);
  const [accepted, rejected] = [decisions?.accepted, decisions?.rejected].map((n = 0) => count(n));
  if (decisions) summary.line(`Learnt from and left out: ${accepted} accepted, ${rejected} rejected.`);
  if (relations.length > 1 && majority < 1 && agreement > 0) {
    const [own, base] = [agreement, majority].map(percent);
    summary.line(
      `A classifier gave ${own} of the edges their relation, unseen; always giving the commonest gets ${base}.`,
    );
  }
  const kinds = Object.entries(reasons).flatMap(([reason, n]) => (n ? [`${count(n)} ${reason}`] : []));
  summary.line(`Suspicion is above 0.5 for ${count(suspects, "row")}${suspects ? `: ${kinds.join(", ")}` : ""}.`);
  const unjudged = rows.filter(({ suspicion }) => suspicion === undefined);
  if (unjudged[0]?.evidence) {
    const [{ line, evidence }] = unjudged;
    summary.line(`Could not judge ${count(unjudged.length, "row")}, such as line ${line}: ${evidence}.`);
  }
  if (threshold) {
    const { precision, suspicion, falseShare, rows: passing } = threshold;
    const choice = `accept suspicion up to ${suspicion}: ${count(passing)} of ${count(rows.length, "row")}`;
    summary.line(`For a precision of ${percent(precision)}, ${passing ? choice : "no threshold is low enough"}.`);
    summary.aside(`That assumes that ${percent(falseShare)} of them are false. Decisions in --reviewed sharpen it.`);
  }
  const worst = rows.slice(0, 2 * SHOWN).filter(({ suspicion }) => suspicion);
  showRows(summary, "Most suspect", worst, SHOWN);
  const needless = rows.filter(({ reason }) => reason === "redundant");
  showRows(summary, `True but redundant: ${count(redundant, "row")}, listed last`, needless, 3);
}

function showRows(summary: Summary, heading: string, rows: AuditResult["rows"], most: number): void {
  if (rows.length) summary.heading(heading);
  // The two halves of an edge are next to each other.
  const edges = rows.filter(({ head, tail }, i) => head !== rows[i - 1]?.tail || tail !== rows[i - 1].head);
  for (const { line, head, relation = "", tail, suspicion = 0, reason, evidence } of edges.slice(0, most)) {
    const triple = `${summary.name(head)} –${summary.name(relation)}→ ${summary.name(tail)}`;
    summary.line(`  ${suspicion.toFixed(2)}  ${triple} (line ${line}${reason ? `, ${reason}` : ""})`);
    if (evidence) summary.aside(`        ${evidence}`);
  }
}
