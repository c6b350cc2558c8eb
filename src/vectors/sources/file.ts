// A vector file as a source. For terms that are not known beforehand, rows are found at first and parsed on demand.
import type { Run } from "../../engine/run.js";
import type { Source } from "../../platform/source.js";
import { type FormatOptions, type VectorFormat, withWindow } from "../formats/format.js";
import { detect } from "../formats/formats.js";
import { RowCollector, type RowFormat, type Rows, readRows, scanRows } from "../formats/rows.js";
import type { Window } from "../formats/window.js";
import type { KeyFilter } from "../lookup/wanted.js";
import { localPath, wordsBeside } from "../paths.js";
import type { Vectors } from "../vectors.js";
import type { ReadWords, SourceOptions } from "./source.js";

/** A smaller file is read whole in about the time that indexing takes. */
const WORTH_INDEXING = 1 << 22;

async function indexRows(source: Source, all: Rows, ignoreCount?: boolean): Promise<ReadWords> {
  const { layout } = all;
  const { size } = all.window.source;
  const hashes: number[] = [];
  const lines: number[] = [];
  /** Row i lies between bounds i and i + 1. */
  const bounds = [all.window.offset];
  await scanRows(all, ignoreCount, () => {
    hashes.push(all.hash());
    lines.push(all.line);
    bounds.push(all.window.offset);
  });
  // A hash table whose buckets are chains of rows, each stored as row + 1.
  const heads = new Uint32Array(hashes.length);
  const chain = new Uint32Array(hashes.length);
  hashes.forEach((hash, row) => {
    chain[row] = heads[hash % heads.length];
    heads[hash % heads.length] = row + 1;
  });

  return async (filter, run) => {
    const { first, hashes: wanted } = (await filter()) as KeyFilter;
    const found = new Set(hashes.slice(0, first).keys());
    for (const hash of wanted) {
      for (let link = heads[hash % heads.length]; link; link = chain[link - 1]) {
        if (hashes[link - 1] === hash) found.add(link - 1);
      }
    }
    const needed = Uint32Array.from(found).sort();
    // Opening the file anew each time leaves nothing for a model's owner to close.
    return withWindow(source, run, async (window) => {
      const changed = (): Error => window.error("the file has changed since it was opened. Start again.");
      if (window.source.size !== size) throw changed();
      const rows = layout.rowsIn(window);
      const collector = new RowCollector(rows, needed.length);
      const start = (i: number): number => bounds[needed[i]];
      await window.visit({ count: needed.length, start, length: (i) => bounds[needed[i] + 1] - start(i) }, (i) => {
        if (!rows.next(true) || rows.hash() !== hashes[needed[i]]) throw changed();
        rows.line = lines[needed[i]];
        collector.keep();
      });
      return collector.toVectors();
    });
  };
}

function read(window: Window, format: VectorFormat | RowFormat, options: FormatOptions): Promise<Vectors> {
  return "read" in format ? format.read(window, options) : readRows(format.rowsIn(window), options);
}

export async function openVectorFile(source: Source, given: SourceOptions, run: Run): Promise<ReadWords> {
  const options = { ...given, wordsBeside: wordsBeside(source) };
  const readAnew: ReadWords = async (filter, run) => {
    const filtered = { ...options, filter: await filter() };
    return withWindow(source, run, async (window) => read(window, await detect(window, options), filtered));
  };
  if (!options.reused) return readAnew;
  return withWindow(source, run, async (window) => {
    const format = await detect(window, options);
    const { readAt, size = 0 } = window.source;
    const reopens = (file?: Source): boolean => !file || file instanceof Blob || localPath(file) !== undefined;
    if (readAt && reopens(source) && reopens(options.vectorWords) && size >= WORTH_INDEXING) {
      if (!("read" in format)) return indexRows(source, format.rowsIn(window), options.ignoreCount);
      if (format.seeks) return readAnew;
    }
    // What cannot be read again by offset, such as a gzipped file, a download or JSON, is kept in memory whole.
    const vectors = await read(window, format, options);
    return async () => vectors;
  });
}
