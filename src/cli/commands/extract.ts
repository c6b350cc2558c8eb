import type { Command } from "commander";
import { listDocuments } from "../../dataset/documents/files.js";
import { checkRowsPath, formatRows } from "../../pairs/write.js";
import { type ExtractOptions, type ExtractSummary, streamExtract } from "../../tasks/extract.js";
import { OPTIONS } from "../../tasks/options.js";
import { count, quoteNames } from "../../util/text.js";
import { addOptions, type Flags } from "../options.js";
import { Session } from "../session.js";

export function define(command: Command): void {
  command
    .argument("<documents...>", "text, Markdown or JSON Lines, plain or gzipped, or folders of those; - is stdin")
    .option("-o, --output <file>", "the rows, as TSV, or CSV, xlsx or JSON Lines by its extension (default: stdout)");
  addOptions(
    command,
    [OPTIONS.extract],
    "relvec extract reports/ --glossary terms.txt -o pairs.tsv",
    "relvec extract abstracts.jsonl.gz --glossary ontology.obo -o pairs.tsv",
  ).action(run);
}

async function run(documents: string[], flags: Flags): Promise<void> {
  const inputs = listDocuments(documents, () => {}).map(({ source }) => source as string);
  const session = await Session.start(flags, OPTIONS.extract, { inputs });
  const path = session.rowsPath;
  checkRowsPath(path ?? "");
  const batches = streamExtract(documents, await session.options<ExtractOptions>(OPTIONS.extract));
  let next = await batches.next();
  async function* rows(): AsyncGenerator<object[]> {
    for (; !next.done; next = await batches.next()) yield next.value;
  }
  const columns = Object.keys((next.value as object[])[0]);
  if (path) await session.write(path, formatRows(rows(), { path, columns }), "extract");
  for await (const _ of rows());

  const { seconds, ...result } = next.value as ExtractSummary;
  const { sentences, terms, pairs, commonest, notFound } = result;
  await session.finish({ ...result, seconds: { ...seconds, extract: path ? 0 : seconds.extract } }, (summary) => {
    summary.heading(`${count(pairs, "pair")} in ${count(sentences.used)} of ${count(sentences.read, "sentence")}`);
    summary.line(`Found ${count(terms.found)} of ${count(terms.read, "term")} in ${count(result.documents, "file")}.`);
    const more = terms.found + notFound.length < terms.read ? ", and more" : "";
    if (notFound.length) summary.line(`Not found: ${quoteNames(notFound)}${more}.`);
    summary.table(
      ["Commonest terms", "Mentions"],
      commonest.map(({ term, label, mentions }) => [label ?? term, mentions]),
    );
    if (flags.output && path !== "-") summary.aside(`Next: relvec cluster ${path}`);
  });
}
