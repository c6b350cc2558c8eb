import { nameOf, type Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { READ_OPTIONS, RUN_OPTIONS } from "../util/options.js";
import { checkOptions } from "../util/rules.js";
import { count } from "../util/text.js";
import { type FoundFile, readSource } from "./format.js";
import { isIdentifier } from "./formats/cells.js";
import { tablePairs } from "./formats/table.js";
import { detached } from "./graph/texts.js";
import type { ReaderOptions, ReadOptions } from "./options.js";
import { fileOf, markPair, type PairFile } from "./origin.js";
import type { Pair, PairBatch } from "./pair.js";
import { unifyRelations } from "./relations.js";
import { selector } from "./select.js";

async function* pairsOf({ format, source, start }: FoundFile, options: ReaderOptions): AsyncGenerator<PairBatch> {
  if ("pairs" in format) return yield* (await format.pairs())(source, options, start);
  if ("rows" in format) return yield* tablePairs((await format.rows())(source, options, start), options);
  const { recordPairs } = await import("./formats/records.js");
  yield* recordPairs((await format.records())(source, options, start), options);
}

/** Takes the names of ids from `head_label` and `tail_label`, as `extract` writes them. A word's label may be its class. */
function takeLabels({ pairs, lines }: PairBatch, file: PairFile & { labels?: Map<string, string> }): void {
  if (!pairs.length || !("head_label" in pairs[0]) || fileOf(pairs[0])) return;
  const labels = file.labels ?? new Map<string, string>();
  for (const [i, pair] of pairs.entries()) {
    for (const side of ["head", "tail"] as const) {
      const label = (pair as Pair & Record<string, unknown>)[`${side}_label`];
      if (label && !labels.has(pair[side]) && isIdentifier(pair[side]))
        labels.set(detached(pair[side]), detached(String(label)));
    }
    markPair(pair, file, lines[i]);
  }
  if (labels.size) file.labels = labels;
}

async function* readBatches(
  source: Source,
  options: ReadOptions,
  file = { name: nameOf(source) },
): AsyncGenerator<PairBatch> {
  checkOptions(options, { ...READ_OPTIONS, ...RUN_OPTIONS });
  const select = selector(options.select ?? []);
  const { name } = file;
  let [read, kept] = [0, 0];
  for await (const all of readSource(source, options, pairsOf)) {
    const batch = select(all);
    takeLabels(batch, file);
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
  const file = { name: nameOf(source) };
  for await (const { pairs, lines } of readBatches(source, options, file)) {
    // Marking takes time, and only a row with a sentence can have a fault that is found later.
    if (pairs.some((pair) => "sentence" in pair))
      for (const [i, pair] of pairs.entries()) if (!fileOf(pair)) markPair(pair, file, lines[i]);
    yield pairs;
  }
}

/** Reads a table, JSON, Parquet, a graph or an ontology, gzipped or not. The content tells which. */
export async function readPairs(source: Source, options: ReadOptions = {}): Promise<Pair[]> {
  const pairs: Pair[] = [];
  const file = { name: nameOf(source) };
  const relations = new Map<string, string>();
  for await (const batch of readBatches(source, options, file)) {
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
