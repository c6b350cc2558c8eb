import { nameOf, type Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { READ_OPTIONS, RUN_OPTIONS } from "../util/options.js";
import { checkOptions } from "../util/rules.js";
import { count } from "../util/text.js";
import { type FoundFile, readSource } from "./format.js";
import { tablePairs } from "./formats/table.js";
import type { ReaderOptions, ReadOptions } from "./options.js";
import { fileOf, markPair } from "./origin.js";
import type { Pair, PairBatch } from "./pair.js";
import { unifyRelations } from "./relations.js";
import { selector } from "./select.js";

async function* pairsOf({ format, source, start }: FoundFile, options: ReaderOptions): AsyncGenerator<PairBatch> {
  if ("pairs" in format) return yield* (await format.pairs())(source, options, start);
  if ("rows" in format) return yield* tablePairs((await format.rows())(source, options, start), options);
  const { recordPairs } = await import("./formats/records.js");
  yield* recordPairs((await format.records())(source, options, start), options);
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

/** The pairs of a file, some thousands at a time. Memory stays constant, except for graphs, xlsx and a JSON document. */
export async function* streamPairs(source: Source, options: ReadOptions = {}): AsyncGenerator<Pair[]> {
  for await (const { pairs } of readBatches(source, options)) yield pairs;
}

/** Reads a table, JSON, Parquet, a graph or an ontology, gzipped or not. The content tells which. */
export async function readPairs(source: Source, options: ReadOptions = {}): Promise<Pair[]> {
  const pairs: Pair[] = [];
  const file = { name: nameOf(source) };
  const relations = new Map<string, string>();
  for await (const batch of readBatches(source, options)) {
    for (const [i, pair] of batch.pairs.entries()) {
      if (!fileOf(pair)) markPair(pair, file, batch.lines[i]);
      pairs.push(pair);
      if (!pair.relation) continue;
      // Pairs that share one string for their relation take less memory, and are quicker to count.
      const known = relations.get(pair.relation);
      if (known) pair.relation = known;
      else relations.set(pair.relation, pair.relation);
    }
  }
  // A reader that marks its own pairs, as that of RDF does, has IRIs for relations.
  if (fileOf(pairs[0]) === file) unifyRelations(pairs, (message) => options.onWarning?.(`${file.name}: ${message}`));
  return pairs;
}
