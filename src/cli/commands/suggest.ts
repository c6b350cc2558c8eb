import { statSync } from "node:fs";
import type { Command } from "commander";
import type { RankScores } from "../../metrics/rankings.js";
import { HEADER_BYTES, startsAsModel } from "../../model/file.js";
import { readTermList } from "../../pairs/mapping.js";
import { isRdfPath } from "../../pairs/write-rdf.js";
import { openSource } from "../../platform/source.js";
import { capital, describeCounts, RANK_SCORES } from "../../report/wording.js";
import { OPTIONS } from "../../tasks/options.js";
import { type SuggestOptions, type SuggestResult, suggest, suggestColumns } from "../../tasks/suggest.js";
import { RelvecError } from "../../util/errors.js";
import { READ_OPTIONS } from "../../util/options.js";
import { count } from "../../util/text.js";
import { mergeTerms } from "../../vectors/lookup/query.js";
import { checkEdgePaths, readOutput, writeEdges } from "../edges.js";
import { openModel, saveModel } from "../model.js";
import { addOptions, type Flags } from "../options.js";
import { addReport, writeReport } from "../report.js";
import { Session } from "../session.js";
import { showCoverage } from "../summaries.js";
import type { Summary } from "../terminal.js";

const SHOWN = 10;
const SHOWN_RELATIONS = 12;

export function define(command: Command): void {
  command
    .argument("<graph>", "a file of triples, or a model from --save-model")
    .option("-o, --output <file>", "the suggestions, best first (default: stdout)")
    .option("--new <file>", "terms to place: a list, or a table with a name or a definition for each")
    .option("--save-model <file>", "keep what was learnt, to ask again at once; it holds the graph");
  addOptions(
    addReport(command),
    [OPTIONS.suggest, READ_OPTIONS],
    "relvec suggest ontology.ttl --top 50 -o missing.tsv --save-model graph.model",
    "relvec suggest graph.model --head Lyon --relation part_of",
    "relvec suggest ontology.obo --new terms.txt",
  ).action(run);
}

/** A pipe can be read only once, so it is taken for a graph. */
async function isModel(path: string): Promise<boolean> {
  if (!/^https?:\/\//.test(path) && !statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const file = await openSource(path);
  return file
    .peek(HEADER_BYTES)
    .then(startsAsModel)
    .finally(() => file.close());
}

async function run(
  path: string,
  flags: Flags & { new?: string; reviewed?: string; saveModel?: string },
): Promise<void> {
  const session = await Session.start({ ...flags, reviewed: undefined }, OPTIONS.suggest, {
    inputs: [path, flags.new, flags.reviewed],
    outputs: [flags.saveModel],
  });
  checkEdgePaths(flags.output);
  const pairs = (await isModel(path)) ? undefined : await session.readPairs(path);
  const options = await session.options<SuggestOptions>(OPTIONS.suggest);
  options.reviewed = await readOutput(session, flags.reviewed);
  if (!pairs && isRdfPath(flags.output)) {
    throw new RelvecError("A model does not keep how its graph states edges. To write RDF, give the graph itself.");
  }
  if (flags.new) {
    const listed = await readTermList(flags.new, session.run);
    Object.assign(options, { new: listed.terms, terms: mergeTerms(options.terms, listed) });
  }
  if (flags.test && (flags.output || flags.report) && !flags.queries && !flags.new) options.top ??= 100;
  const result = await suggest(pairs ?? (await openModel(session, path)), options);
  const { rows, model, ...rest } = result;
  await writeReport(session, result, pairs ? "Suggestions for" : "Suggestions from", pairs ?? path, {
    reviewed: options.reviewed,
  });
  if (flags.saveModel) await saveModel(session, model, flags.saveModel);
  const columns = suggestColumns(rows);
  if (rows.length || flags.output || !flags.test)
    await writeEdges(session, session.rowsPath, rows, { columns, graph: pairs });
  await session.finish({ ...rest, suggestions: rows.length }, (summary) => describe(summary, result, flags));
}

function describe(summary: Summary, result: SuggestResult, flags: Flags & { saveModel?: string }): void {
  const { rows, scores, coverage, pairs, testPairs } = result;
  if (coverage) showCoverage(summary, coverage);
  if (pairs) summary.line(`${capital(describeCounts(pairs, "triple"))}${coverage ? "" : ", with no vectors"}.`);
  if (scores) {
    const cells = (own: RankScores) => RANK_SCORES.map(([key]) => own[key]);
    const names = RANK_SCORES.map(([, name]) => name);
    summary.heading(`Finding ${count(scores.triples, testPairs ? "test triple" : "held-out edge")} from either end`);
    summary.table(
      ["", ...names],
      [
        ["model", ...cells(scores)],
        ["commonest term", ...cells(scores.baselines.count)],
      ],
    );
    if (scores.relations.length > 1) {
      summary.heading("By relation");
      summary.table(
        ["relation", "triples", ...names, "baseline's MRR"],
        scores.relations
          .slice(0, SHOWN_RELATIONS)
          .map((own) => [own.relation, own.triples, ...cells(own), own.baselines.count.mrr]),
      );
    }
    const more = scores.relations.length - SHOWN_RELATIONS;
    if (more > 0) summary.aside(`  and ${count(more)} more, in --json`);
  }
  if (rows.length && flags.output && flags.output !== "-") {
    summary.heading("First suggestions");
    for (const { head, relation, tail, probability, evidence } of rows.slice(0, SHOWN)) {
      summary.line(
        `  ${probability.toFixed(2)}  ${summary.name(head)} –${summary.name(relation)}→ ${summary.name(tail)}`,
      );
      summary.aside(`        ${evidence}`);
    }
  }
  const expected = Math.round(rows.reduce((sum, { probability }) => sum + probability, 0));
  summary.line("");
  if (rows.length)
    summary.line(`${count(rows.length, "suggestion")}; by their probabilities, about ${count(expected)} right.`);
  else summary.aside(flags.test ? "For suggestions too, add --top or -o." : "There is nothing to suggest.");
  if (flags.saveModel) summary.line(`Saved ${flags.saveModel}, which holds the graph.`);
}
