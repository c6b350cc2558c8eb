import { Run, type RunOptions } from "../engine/run.js";
import { RelvecError } from "../platform/errors.js";
import { nameOf, type OpenSource, openSource, type Source } from "../platform/source.js";
import { readRows } from "./delimited.js";
import { type Batch, type Pair, setOrigin } from "./pair.js";
import { findSeparator, tablePairs } from "./table.js";
import { linesOf, lookAhead, readBlocks } from "./text.js";

export interface ReadOptions extends RunOptions {
  /** The columns' order (`head,relation,tail`), or their names in the header (`head=from,tail=to`). */
  columns?: string | readonly string[];
  /** Names that the caller will add to each pair. A column with such a name is carried as `input_NAME`. */
  reserved?: readonly string[];
}

async function openTable(source: OpenSource) {
  const [first, blocks] = await lookAhead(readBlocks(source), ({ line }) => line > 200);
  const lines = linesOf(first.map(({ text }) => text).join(""));
  return readRows(blocks, findSeparator(lines, source.name), source.name);
}

async function* readBatches(source: Source, options: ReadOptions): AsyncGenerator<Batch> {
  const run = new Run(options);
  run.stage("read");
  run.towards(1);
  const opened = await openSource(source, options.signal);
  const columns = typeof options.columns === "string" ? options.columns.split(",") : options.columns?.slice();
  let empty = true;
  try {
    for await (const batch of tablePairs(await openTable(opened), opened.name, columns, options.reserved)) {
      if (!batch.pairs.length) continue;
      empty = false;
      yield batch;
      await run.breathe(opened.fraction());
    }
  } finally {
    await opened.close();
  }
  if (empty) throw new RelvecError(`${opened.name} has no pairs: it is empty.`);
}

export async function* streamPairs(source: Source, options: ReadOptions = {}): AsyncGenerator<Pair[]> {
  for await (const { pairs } of readBatches(source, options)) yield pairs;
}

export async function readPairs(source: Source, options: ReadOptions = {}): Promise<Pair[]> {
  const [pairs, lines]: [Pair[], number[]] = [[], []];
  for await (const batch of readBatches(source, options)) {
    for (const pair of batch.pairs) pairs.push(pair);
    for (const line of batch.lines) lines.push(line);
  }
  setOrigin(pairs, { name: nameOf(source), lines });
  return pairs;
}

export async function readMapping(source: Source, options: RunOptions = {}): Promise<Map<string, string>> {
  const pairs = await readPairs(source, { ...options, columns: "head,tail" });
  return new Map(pairs.map(({ head, tail }) => [head, tail]));
}
