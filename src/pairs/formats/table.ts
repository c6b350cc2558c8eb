import type { OpenSource } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import type { FileStart, ReaderOptions } from "../options.js";
import { markPair } from "../origin.js";
import { type Pair, type PairBatch, relationOf, setField, type TableRows } from "../pair.js";
import { lineError, lookAhead, readBlocks } from "../text.js";
import { ATTRIBUTES, withAttributes } from "./attributes.js";
import { isComment, share, show } from "./cells.js";
import { findLayout, GLOSSARY_ADVICE, type TableLayout, TITLE_ROWS } from "./columns.js";
import { lineRows, readRows, roughCells, SEPARATORS, TUPLE, TUPLES } from "./delimited.js";
import { fieldNames, labelByName, relationByName, rolesByName } from "./headers.js";

/** How many rows decide which column is which. */
export const SAMPLE_ROWS = 5000;
const MAX_COLUMNS = 16384;

/** The separator that gives a known header, or else the one that splits the most lines alike. */
function findSeparator(lines: string[], name: string): string {
  const all = lines.filter((line) => line.trim()).map((line) => line.replace(ATTRIBUTES, "{}"));
  const uncommented = all.filter((line) => !/^(#|%|\/\/)/.test(line));
  const sample = uncommented.length ? uncommented : all;
  const tuples = sample.filter(
    (line) =>
      !/\t|^[([][^([]*[)\]]./.test(line.replace(/[,;.\]\s]{1,3}$/, "")) && TUPLE.test(line.trim().slice(0, 1 << 12)),
  );
  if (2 * tuples.length > sample.length) return TUPLES;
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
    const needed =
      separator !== " " ? bestScore : best === "\t" && bestScore ? Number.POSITIVE_INFINITY : 3 * bestScore;
    if (score > needed) [best, bestScore] = [separator, score];
  }
  return best;
}

const isOneCell = (cell: string): boolean => !/[\t;|]/.test(cell);

/** Phrases, one to a line, look like pairs with a space between. A list tells by its varied lengths, or by its name. */
function checkNotGlossary(lines: string[], name: string, warn: ReaderOptions["warn"]): void {
  const rows = lines.filter((line) => /^\s*\p{L}/u.test(line)).map((line) => line.trim().split(/\s+/));
  if (!rows.length || rows.some((row) => rolesByName(row)) || share(rows, (row) => row.length > 4) > 0.1) return;
  const alike = Math.max(...[1, 2, 3, 4].map((n) => share(rows, (row) => row.length === n)));
  const areTwo = rows.every((row) => row.length === 2);
  if (alike < 0.9 || (areTwo && /(glossar|terms|vocab|keywords|lexicon)[^/\\]*$/i.test(name))) {
    throw new RelvecError(
      `${name} looks like a glossary, with one term on each line, such as ${quote(rows[0].join(" "))}. ${GLOSSARY_ADVICE} If spaces separate its columns, give \`columns\`.`,
    );
  }
  if (areTwo)
    warn(`${name}: split each line at its space. If it is a glossary, relvec extract finds its pairs in documents.`);
}

/** The rows of TSV, CSV and the like. */
export function textRows(
  source: OpenSource,
  { name, header, oneColumn, columns, warn }: ReaderOptions,
  start: FileStart,
): AsyncGenerator<TableRows> {
  const blocks = readBlocks(source);
  if (header !== false) {
    const separator = findSeparator(start.lines, name);
    if (separator === " " && !oneColumn && !columns) checkNotGlossary(start.lines, name, warn);
    return readRows(blocks, oneColumn && separator === " " ? "\t" : separator, name);
  }
  const tabs = !/\.csv(\.gz)?$/i.test(name) && /^.*\t/.test(start.text);
  return tabs ? lineRows(blocks) : readRows(blocks, ",", name);
}

/** Whether the text starts with a header as relvec writes it, so that no more of it is needed to find the columns. */
export function isOwnHeader(text: string): boolean {
  return /^head[\t,]tail([\t,]relation\b|$|\r?\n)/.test(text);
}

/** Makes a batch's pairs know the labels that their file gives, if it gives any. */
export function withLabels(name: string, labels: Map<string, string>): (batch: PairBatch) => PairBatch {
  const file = { name, labels };
  return (batch) => {
    if (labels.size) for (const [i, pair] of batch.pairs.entries()) markPair(pair, file, batch.lines[i]);
    return batch;
  };
}

/** Turns the rows of a table into pairs. */
class PairMaker {
  readonly labels = new Map<string, string>();
  /** The rows that were passed over as comments or as the header again. */
  readonly skipped: { first?: string; count: number } = { count: 0 };
  private readonly fields: string[];
  private readonly width: number;
  private readonly carried: number[];
  private readonly unused: number[];

  constructor(
    private readonly layout: TableLayout,
    sample: string[][],
    private readonly options: ReaderOptions,
  ) {
    const { head, tail, relation, header } = layout;
    const roles = [head, tail, relation];
    this.fields = fieldNames(header, layout, options.reserved);
    // A spreadsheet pads its rows with columns that have neither a name nor a value.
    const inUse = header.map(
      (cell, i) => options.header === false || Boolean(cell) || roles.includes(i) || sample.some((row) => row[i]),
    );
    this.width = inUse.lastIndexOf(true) + 1;
    this.carried = [...header.keys()].filter((i) => inUse[i] && !roles.includes(i));
    this.unused = [...header.keys()].filter((i) => !inUse[i]);
  }

  pairOf(cells: string[], line: number, { unit, ascii }: TableRows): Pair | undefined {
    const { head, tail, relation, header, hasHeader } = this.layout;
    const fits =
      cells.length >= this.width && (cells.length <= header.length || !cells.slice(header.length).some(Boolean));
    if (!fits || !cells[head] || !cells[tail]) return this.passOver(cells, fits, line, unit);
    // Files that were joined end to end repeat their header.
    const isHeader = hasHeader && cells[head] === header[head] && header.every((cell, i) => cell === (cells[i] ?? ""));
    if (isHeader || (!hasHeader && cells[0][0] === "#" && this.options.header !== false && /^#+\s/.test(cells[0])))
      return this.skip(cells, line);
    const pair: Pair =
      relation < 0
        ? { head: cells[head], tail: cells[tail] }
        : {
            head: cells[head],
            tail: cells[tail],
            relation: ascii ? cells[relation] || undefined : relationOf(cells[relation]),
          };
    if (header.length === (relation < 0 ? 2 : 3)) return pair;
    for (const i of this.carried) setField(pair, this.fields[i], cells[i]);
    for (const i of this.unused) if (cells[i]) setField(pair, this.fields[i], cells[i]);
    return pair;
  }

  private skip(cells: string[], line: number): undefined {
    this.skipped.first ??= `${show(cells)} on line ${line}`;
    this.skipped.count++;
  }

  /** A row that is no pair is a comment, a node or a fault. */
  private passOver(cells: string[], fits: boolean, line: number, unit?: string): undefined {
    const { head, tail, header } = this.layout;
    const { name, header: headed = true } = this.options;
    if (headed && isComment(cells, -1)) return this.skip(cells, line);
    // Neo4j's export lists the nodes above the edges.
    if (fits && header[0] === "_id" && cells[0] && !cells[head] && !cells[tail]) {
      const label = cells[labelByName(header)];
      if (label) this.labels.set(cells[0], label);
      return undefined;
    }
    if (fits)
      throw lineError(name, line, `has no ${cells[head] ? "tail" : "head"}. Fill it in or remove the row`, unit);
    const advice =
      cells.length < this.width
        ? "Look for a missing separator"
        : "Look for a separator inside a cell, or a column that the first row lacks";
    const found = cells.length === 1 ? quote(cells[0]) : show(cells);
    throw lineError(name, line, `expected ${this.width} fields, found ${cells.length}: ${found}. ${advice}`, unit);
  }
}

/** The first rows of a table, and a way to read on from any of them. `enough` may end the sample early. */
export async function sampleRows(table: AsyncIterable<TableRows>, enough = (_: string[][]) => false) {
  const sample: TableRows = { cells: [], lines: [] };
  const [, all] = await lookAhead(table, ({ cells, lines }) => {
    const room = SAMPLE_ROWS - sample.cells.length;
    sample.cells.push(...cells.slice(0, room));
    sample.lines.push(...lines.slice(0, room));
    return cells.length >= room || (cells.length > 0 && enough(sample.cells));
  });
  async function* after(skipped: number): AsyncGenerator<TableRows> {
    let left = skipped;
    for await (const rows of all) {
      yield left > 0 ? { ...rows, cells: rows.cells.slice(left), lines: rows.lines.slice(left) } : rows;
      left -= rows.cells.length;
    }
  }
  return { sample, after };
}

/** Whether these first rows settle the layout, so that a program that feeds a pipe need not send more. */
function isSettled([header, ...rows]: string[][]): boolean {
  if (!isOwnHeader(header.join("\t"))) return false;
  return rows.some((row) => row[2]) || relationByName(header, [2]) < 0;
}

/** Reads the pairs of a table: TSV, CSV, a worksheet or arrays in JSON. */
export async function* tablePairs(table: AsyncIterable<TableRows>, options: ReaderOptions): AsyncGenerator<PairBatch> {
  const { name, columns, header, warn } = options;
  const spread = columns || header === false ? table : withAttributes(table);
  const { sample, after } = await sampleRows(spread, (rows) => header === false || (!columns && isSettled(rows)));
  if (!sample.cells.length) return;
  if (sample.cells.some((row) => row.length > MAX_COLUMNS)) {
    throw new RelvecError(`${name} is past the limit of ${count(MAX_COLUMNS)} columns.`);
  }
  const layout = findLayout(sample, options);
  const maker = new PairMaker(layout, sample.cells.slice(layout.start), options);
  const mark = withLabels(name, maker.labels);
  let total = 0;
  for await (const rows of after(layout.start)) {
    const { cells, lines } = rows;
    const batch: PairBatch = { pairs: [], lines: [] };
    for (let i = 0; i < cells.length; i++) {
      const pair = maker.pairOf(cells[i], lines[i], rows);
      if (!pair) continue;
      batch.pairs.push(pair);
      batch.lines.push(lines[i]);
    }
    total += batch.pairs.length;
    yield mark(batch);
  }
  const { first, count: skipped } = maker.skipped;
  if (skipped)
    warn(`${name}: passed over ${count(skipped, "row")} with a comment or the header again, such as ${first}.`);
  const { declared = total } = layout;
  if (declared !== total)
    warn(`${name} declares ${count(declared, "row")} above its first, but has ${count(total)}. It may be cut short.`);
}
