import type { OpenSource } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import type { FileStart, ReaderOptions } from "../options.js";
import { type Pair, type PairBatch, relationOf, setField, type TableRows } from "../pair.js";
import { lineError, lookAhead, readBlocks } from "../text.js";
import { findLayout, type TableLayout, TITLE_ROWS } from "./columns.js";
import { lineRows, readRows, roughCells, SEPARATORS } from "./delimited.js";
import { fieldNames, rolesByName } from "./headers.js";

/** How many rows decide which column is which. */
const SAMPLE_ROWS = 5000;
const MAX_COLUMNS = 16384;

/** The separator that gives a known header, or else the one that splits the most lines alike. */
function findSeparator(lines: string[], name: string): string {
  const sample = lines.filter((line) => line.trim());
  const separators = /\.csv(\.gz)?$/i.test(name) ? new Set([",", ";", ...SEPARATORS]) : SEPARATORS;
  let [best, bestScore] = ["\t", 0];
  for (const separator of separators) {
    const rows = sample.map((line) => roughCells(line.slice(0, 1 << 16), separator));
    if (separator !== " " && rows.slice(0, TITLE_ROWS).some((row) => row.every(isOneCell) && rolesByName(row)))
      return separator;
    const counts = new Map<number, number>();
    for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
    // Terms often hold commas and spaces, and seldom tabs.
    const score = Math.max(0, ...counts.values()) * (separator === "\t" ? 2 : 1);
    if (score > bestScore && (separator !== " " || !bestScore)) [best, bestScore] = [separator, score];
  }
  return best;
}

const isOneCell = (cell: string): boolean => !/[\t;|]/.test(cell);

/** The rows of TSV, CSV and the like. */
export function textRows(
  source: OpenSource,
  { name, header }: ReaderOptions,
  start: FileStart,
): AsyncGenerator<TableRows> {
  const blocks = readBlocks(source);
  if (header !== false) return readRows(blocks, findSeparator(start.lines, name), name);
  const tabs = !/\.csv(\.gz)?$/i.test(name) && /^.*\t/.test(start.text);
  return tabs ? lineRows(blocks) : readRows(blocks, ",", name);
}

/** Whether the text starts with a header as relvec writes it, so that no more of it is needed to find the columns. */
export function isOwnHeader(text: string): boolean {
  return /^head[\t,]tail([\t,]relation\b|$|\r?\n)/.test(text);
}

function pairMaker(layout: TableLayout, sample: string[][], { name, reserved, header: headed = true }: ReaderOptions) {
  const { head, tail, relation, header, hasHeader } = layout;
  const fields = fieldNames(header, layout, reserved);
  // A spreadsheet pads its rows with columns that have neither a name nor a value.
  const inUse = header.map(
    (cell, i) => !headed || Boolean(cell) || [head, tail, relation].includes(i) || sample.some((row) => row[i]),
  );
  const width = inUse.lastIndexOf(true) + 1;
  const carried = [...header.keys()].filter((i) => i !== head && i !== tail && i !== relation && inUse[i]);
  const unused = [...header.keys()].filter((i) => !inUse[i]);

  return (cells: string[], line: number): Pair | undefined => {
    if (cells.length < width || (cells.length > header.length && cells.slice(header.length).some(Boolean))) {
      const advice =
        cells.length < width ? "Look for a missing separator" : "Put quotes around a cell that holds the separator";
      throw lineError(name, line, `expected ${width} fields, found ${cells.length}. ${advice}`);
    }
    if (!cells[head] || !cells[tail])
      throw lineError(name, line, `has no ${cells[head] ? "tail" : "head"}. Fill it in or remove the row`);
    // Files that were joined end to end repeat their header.
    if (cells[head] === header[head] && hasHeader && width > 2 && header.every((cell, i) => cell === (cells[i] ?? "")))
      return undefined;
    const pair: Pair =
      relation < 0
        ? { head: cells[head], tail: cells[tail] }
        : { head: cells[head], tail: cells[tail], relation: relationOf(cells[relation]) };
    for (const i of carried) setField(pair, fields[i], cells[i]);
    for (const i of unused) if (cells[i]) setField(pair, fields[i], cells[i]);
    return pair;
  };
}

/** Reads the pairs of a table: TSV, CSV or a worksheet. */
export async function* tablePairs(table: AsyncIterable<TableRows>, options: ReaderOptions): AsyncGenerator<PairBatch> {
  const { name, columns, header } = options;
  let seen = 0;
  const [first, all] = await lookAhead(table, ({ cells }) => {
    const known = header === false ? cells.length > 0 : !seen && !columns && isOwnHeader(cells[0]?.join("\t") ?? "");
    seen += cells.length;
    return known || seen >= SAMPLE_ROWS;
  });
  const sample = first.flatMap(({ cells }) => cells).slice(0, SAMPLE_ROWS);
  if (!sample.length) return;
  if (sample.slice(0, TITLE_ROWS).some((row) => row.length > MAX_COLUMNS)) {
    throw new RelvecError(`${name} is past the limit of ${count(MAX_COLUMNS)} columns.`);
  }
  const layout = findLayout(sample, options);
  const makePair = pairMaker(layout, sample.slice(layout.start), options);
  let above = layout.start;
  for await (const { cells, lines } of all) {
    const batch: PairBatch = { pairs: [], lines: [] };
    for (let i = above; i < cells.length; i++) {
      const pair = makePair(cells[i], lines[i]);
      if (!pair) continue;
      batch.pairs.push(pair);
      batch.lines.push(lines[i]);
    }
    above = Math.max(0, above - cells.length);
    yield batch;
  }
}
