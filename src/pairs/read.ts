import { Run, type RunOptions } from "../engine/run.js";
import { nameOf, type OpenSource, openSource, type Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { READ_OPTIONS, RUN_OPTIONS } from "../util/options.js";
import { checkOptions } from "../util/rules.js";
import { count, quote } from "../util/text.js";
import { findFormat } from "./format.js";
import { plainName } from "./formats/headers.js";
import { tablePairs } from "./formats/table.js";
import type { FileStart, PairFormat, ReaderOptions, ReadOptions } from "./options.js";
import { fileOf, markPair } from "./origin.js";
import type { Pair, PairBatch } from "./pair.js";
import { unifyRelations } from "./relations.js";
import { selector } from "./select.js";
import { lineError } from "./text.js";

async function pairsOf(format: PairFormat, source: OpenSource, resolved: ReaderOptions, start: FileStart) {
  if ("pairs" in format) return (await format.pairs())(source, resolved, start);
  return tablePairs((await format.rows())(source, resolved, start), resolved);
}

/** Opens a source, and yields what `read` makes of it, with progress and room for cancellation in between. */
async function* readSource<T>(
  source: Source,
  options: ReadOptions,
  read: (...found: Parameters<typeof pairsOf>) => Promise<AsyncIterable<T>>,
): AsyncGenerator<T> {
  const run = new Run(options);
  run.stage("read");
  run.towards(1);
  const columns = typeof options.columns === "string" ? options.columns.split(",") : options.columns;
  const opened = await openSource(source, options.signal);
  const resolved = {
    ...options,
    name: opened.name,
    columns: columns?.map((name) => name.trim()),
    warn: run.warn.bind(run),
  };
  try {
    const { format, source, start } = await findFormat(opened, options);
    for await (const item of await read(format, source, resolved, start)) {
      yield item;
      await run.poll(opened.fraction());
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new RelvecError(`${opened.name} has a value that is too large or too deeply nested to read.`, {
      cause: error,
    });
  } finally {
    await opened.close();
  }
}

async function* readBatches(source: Source, options: ReadOptions): AsyncGenerator<PairBatch> {
  checkOptions(options, { ...READ_OPTIONS, ...RUN_OPTIONS });
  const select = selector(options.select ?? []);
  const name = nameOf(source);
  let [read, kept] = [0, 0];
  for await (const all of readSource(source, options, pairsOf)) {
    const batch = select(all);
    read += all.pairs.length;
    kept += batch.pairs.length;
    if (batch.pairs.length) yield batch;
  }
  if (!kept && options.header === false) return;
  if (!read) throw new RelvecError(`${name} has no pairs: it is empty, or has only a header.`);
  if (!kept) throw new RelvecError(`${name}: \`select: "${options.select}"\` leaves no pairs.`);
  if (kept < read) options.onWarning?.(`${name}: \`select\` kept ${count(kept)} of ${count(read, "pair")}.`);
}

/** The pairs of a file, some thousands at a time. Memory stays constant, except for RDF, xlsx and a JSON array. */
export async function* streamPairs(source: Source, options: ReadOptions = {}): AsyncGenerator<Pair[]> {
  for await (const { pairs } of readBatches(source, options)) yield pairs;
}

/** Reads CSV, TSV, xlsx, JSON, JSON Lines, Turtle, N-Triples or SemEval-2010 Task 8, gzipped or not. The content tells which. */
export async function readPairs(source: Source, options: ReadOptions = {}): Promise<Pair[]> {
  const pairs: Pair[] = [];
  const file = { name: nameOf(source) };
  for await (const batch of readBatches(source, options)) {
    for (const [i, pair] of batch.pairs.entries()) {
      if (!fileOf(pair)) markPair(pair, file, batch.lines[i]);
      pairs.push(pair);
    }
  }
  // A reader that marks its own pairs, as that of RDF does, has IRIs for relations.
  if (fileOf(pairs[0]) === file) unifyRelations(pairs, (message) => options.onWarning?.(`${file.name}: ${message}`));
  return pairs;
}

const KEY_NAMES = /^(term|id|key|entity|iri|uri|from|old|source|relation|cluster)$/;
const VALUE_NAMES = /^(text|name|label|gloss|description|definition|value|to|new|target|relation)$/;

/** Reads a table of two columns, with or without a header, as a map from the first to the second. */
export async function readMapping(source: Source, options: RunOptions = {}): Promise<Map<string, string>> {
  checkOptions(options, RUN_OPTIONS);
  const name = nameOf(source);
  const mapping = new Map<string, string>();
  let started = false;
  const table = readSource(source, options, async (format, ...file) => {
    if ("pairs" in format) throw new RelvecError(`${name} must be a table of two columns: TSV, CSV or xlsx.`);
    return (await format.rows())(...file);
  });
  for await (const { cells, lines } of table) {
    for (const [i, row] of cells.entries()) {
      const [key, value, ...more] = row;
      if (!started && !value) continue;
      if (row.length < 2 || more.some(Boolean))
        throw lineError(name, lines[i], `expected 2 fields, found ${row.length}`);
      const isHeader = !started && KEY_NAMES.test(plainName(key)) && VALUE_NAMES.test(plainName(value));
      started = true;
      if (isHeader || !key || !value) continue;
      if ((mapping.get(key) ?? value) !== value)
        throw lineError(name, lines[i], `gives ${quote(key)} a second value. Keep one`);
      mapping.set(key, value);
    }
  }
  if (!mapping.size) throw new RelvecError(`${name} must be a table of two columns, and has no such row.`);
  return mapping;
}
