import { Run, type RunOptions } from "../engine/run.js";
import { nameOf, type OpenSource, openSource, type Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { count, quote } from "../util/text.js";
import { isWorkbook, type TextFormat, textFormat } from "./format.js";
import { lineRows, type Rows, readRows } from "./formats/delimited.js";
import { plainName } from "./formats/headers.js";
import { arrayItems, jsonPairs, lineItems } from "./formats/json.js";
import { semevalPairs } from "./formats/semeval.js";
import { findSeparator, isOwnHeader, tablePairs } from "./formats/table.js";
import type { Reading, ReadOptions } from "./options.js";
import { fileOf, markPair } from "./origin.js";
import type { Batch, Pair } from "./pair.js";
import { unifyRelations } from "./relations.js";
import { selector } from "./select.js";
import { type Block, countLines, lineError, lookAhead, readBlocks } from "./text.js";

/** How many lines decide the format and the separator. */
const SAMPLE_LINES = 200;

type Content =
  | { format: "table"; rows: AsyncGenerator<Rows> }
  | { format: Exclude<TextFormat, "table">; blocks: AsyncGenerator<Block> };

async function openContent(source: OpenSource, reading: Reading): Promise<Content> {
  const { name } = source;
  if (reading.header === false && !/\.(xlsx|jsonl?|ndjson|ttl|nt|nq|trig)(\.gz)?$/i.test(name)) {
    const [seen, blocks] = await lookAhead(readBlocks(source), ({ text }) => /\S/.test(text));
    const tabs = !/\.csv(\.gz)?$/i.test(name) && /^[^\n]*\t/.test(seen.at(-1)?.text.trimStart() ?? "");
    return { format: "table", rows: tabs ? lineRows(blocks) : readRows(blocks, ",", name) };
  }
  if (isWorkbook(await source.peek(8), name)) {
    return { format: "table", rows: (await import("./formats/xlsx.js")).sheetRows(source, reading) };
  }
  // Where the first line says all, a program that feeds a pipe gets its answers without having to send more.
  const [first, blocks] = await lookAhead(
    readBlocks(source),
    ({ text, line }) =>
      line + countLines(text) > SAMPLE_LINES || (line === 1 && (text.startsWith('{"') || isOwnHeader(text))),
  );
  const lines = first.flatMap(({ text }) => text.slice(0, -1).split("\n", SAMPLE_LINES)).slice(0, SAMPLE_LINES);
  const format = textFormat(lines, name);
  return format === "table" ? { format, rows: readRows(blocks, findSeparator(lines, name), name) } : { format, blocks };
}

async function pairsOf(content: Content, reading: Reading): Promise<AsyncGenerator<Batch>> {
  if (content.format === "table") return tablePairs(content.rows, reading);
  if (content.format === "rdf") return (await import("./formats/rdf.js")).rdfPairs(content.blocks, reading);
  if (content.format === "semeval") return semevalPairs(content.blocks, reading);
  return jsonPairs((content.format === "json" ? arrayItems : lineItems)(content.blocks, reading.name), reading);
}

/** Opens a source, and yields what `read` makes of it, with progress and room for cancellation in between. */
async function* readSource<T>(
  source: Source,
  options: ReadOptions,
  read: (content: Content, reading: Reading) => Promise<AsyncIterable<T>>,
): AsyncGenerator<T> {
  const run = new Run(options);
  run.stage("read");
  run.towards(1);
  const columns = typeof options.columns === "string" ? options.columns.split(",") : options.columns;
  const opened = await openSource(source, options.signal);
  const reading = {
    ...options,
    name: opened.name,
    columns: columns?.map((name) => name.trim()),
    warn: run.warn.bind(run),
  };
  try {
    for await (const item of await read(await openContent(opened, reading), reading)) {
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

async function* readBatches(source: Source, options: ReadOptions): AsyncGenerator<Batch> {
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
  if (!kept) throw new RelvecError(`${name}: --select ${options.select} leaves no pairs.`);
  if (kept < read) options.onWarning?.(`${name}: --select kept ${count(kept)} of ${count(read, "pair")}.`);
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
  const name = nameOf(source);
  const mapping = new Map<string, string>();
  let started = false;
  const table = readSource(source, options, async (content) => {
    if (content.format !== "table") throw new RelvecError(`${name} must be a table of two columns: TSV, CSV or xlsx.`);
    return content.rows;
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
