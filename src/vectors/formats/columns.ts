// Which columns of a table hold the vector, and which one the word, judged from its first records.
import { isInteger } from "../../pairs/formats/cells.js";
import { quote } from "../../util/text.js";
import type { FormatOptions } from "./format.js";
import { VALUE } from "./text.js";
import type { Window } from "./window.js";

export interface Columns {
  /** The word's column, or −1. */
  key: number;
  /** The vector is in the columns from `first` to `last`, or is a `list` in that one column. */
  first: number;
  last: number;
  list: boolean;
  dimensions: number;
  hasHeader: boolean;
  /** Each dimension's place among those columns, where the header numbers them in another order. */
  order?: number[];
}

/** Columns and JSON fields that hold the word, the likeliest first. */
const KEY_NAMES = "word term token key entity text label name input id".split(" ");
/** This many whole numbers in a row are no dimension of a vector that has fractions elsewhere. */
const TELLING_ROWS = 8;

const isValue = (cell: string): boolean => VALUE.test(cell);
const isFraction = (cell: string): boolean => isValue(cell) && /[.,e]/i.test(cell);
const stemOf = (name = ""): string | undefined => /^(\D*)\d+$/.exec(name)?.[1];
const most = (cells: string[], test: (cell: string) => boolean): boolean =>
  2 * cells.filter(test).length > cells.length;
const countsUp = (cells: string[]): boolean =>
  Number(cells[0]) <= 1 && cells.every((cell, i) => isInteger(cell) && Number(cell) === Number(cells[0]) + i);

/** The items of `[0.5, 1]`, `[np.float32(0.5), …]`, `{0.5,1}` or `0.5 1`. */
const itemsOf = (cell: string): string[] => cell.replace(/[\w.]*\(/g, "").match(/[^\s,;[\]{})]+/g) ?? [];

function isList(cell: string): boolean {
  if (!/[\s,;[({]/.test(cell)) return false;
  const items = itemsOf(cell);
  const isBracketed = /^\w*[[({]/.test(cell);
  return isValue(items[0]) && (isBracketed || (items.length > 1 && cell.includes(".") && items.every(isValue)));
}

/** The first and last of the longest run of neighbours that belong together, among those that `fit`. */
function longestRun(fit: boolean[], follows = (_: number) => true): [number, number] {
  let best: [number, number] = [0, -1];
  for (let i = 0, first = 0; i < fit.length; i++) {
    if (!fit[i - 1] || !follows(i)) first = i;
    if (fit[i] && i - first > best[1] - best[0]) best = [first, i];
  }
  return best;
}

/** Of the fields that might hold the word, the one that does. A guess is said. */
export function chooseKey(names: string[], window: Window, { vectorWordsColumns }: FormatOptions): number {
  if (vectorWordsColumns) {
    const [name] = [vectorWordsColumns].flat()[0].split(",");
    if (names.includes(name)) return names.indexOf(name);
    throw window.error(`\`vectorWordsColumns\` must be one of ${names.map(quote).join(", ")}; got ${quote(name)}.`);
  }
  const lower = names.map((name) => name.toLowerCase());
  const chosen = KEY_NAMES.map((name) => lower.indexOf(name)).find((i) => i >= 0) ?? 0;
  if (names.length > 1) {
    const others = names.filter((_, i) => i !== chosen).map(quote);
    const guess = `took the column ${quote(names[chosen])} for the words, and not ${others.slice(0, 4).join(" or ")}`;
    window.run.warn(`${window.source.name}: ${guess}. \`vectorWordsColumns\` chooses another.`);
  }
  return chosen;
}

function valueColumns(header: string[] | undefined, columns: string[][]): [number, number] {
  const numeric = columns.map((cells) => most(cells, isValue));
  if (header) {
    const stems = header.map(stemOf);
    const numbered = numeric.map((fits, i) => fits && stems[i] !== undefined);
    const [first, last] = longestRun(numbered, (i) => stems[i] === stems[i - 1]);
    if (last > first) return [first, last];
  }
  numeric[0] &&= columns[0].every(isValue) && most(columns[0], isFraction);
  let [first, last] = longestRun(numeric);
  const hasFractions = columns.slice(first, last + 1).some((cells) => most(cells, isFraction));
  const isSerial = (cells: string[]): boolean =>
    cells.length >= TELLING_ROWS
      ? cells.every(isInteger) && new Set(cells).size > 2
      : cells.length > 3 && cells[0] === "0" && countsUp(cells);
  while (hasFractions && isSerial(columns[first])) first++;
  while (hasFractions && isSerial(columns[last])) last--;
  return [first, last];
}

/** A sort by name puts d10 before d2. */
function orderOf(names: string[]): number[] | undefined {
  if (!names.every((name) => stemOf(name) !== undefined && stemOf(name) === stemOf(names[0]))) return undefined;
  const numbers = names.map((name) => Number(name.replace(/\D/g, "")));
  const order = [...numbers.keys()].sort((a, b) => numbers[a] - numbers[b]);
  return order.some((place, i) => place !== i) ? order : undefined;
}

/** Whether the first record names the columns: with words, or with 0, 1, 2 and so on, as pandas does. */
function isHeader(record: string[], columns: string[][]): boolean {
  const names = record.filter((_, i) => most(columns[i], (cell) => isValue(cell) || isList(cell)));
  if (names.length && !names.some(isList) && most(names, (name) => !isValue(name))) return true;
  if (names.length && record[0] === "" && columns[0].every(Boolean)) return true;
  const numbers = record.slice(...longestRun(record.map(isInteger)).map((at, i) => at + i));
  if (numbers.length < 2 || !countsUp(numbers) || 2 * numbers.length < names.length) return false;
  const isTelling = numbers[0] === "0" || numbers.length > 3;
  return record[0] === "" || (isTelling && columns.some((cells) => cells.some(isFraction)) && !names.some(isFraction));
}

/** Undefined if the records are no table of vectors, or one that `accept` declines. */
export function findColumns(
  records: string[][],
  accept: (columns: Omit<Columns, "key">) => boolean,
  window: Window,
  options: FormatOptions,
): Columns | undefined {
  const [top, ...rest] = records;
  const widths = (rest.length ? rest : records).map(({ length }) => length).sort((a, b) => a - b);
  const width = widths[widths.length >> 1];
  const columnsOf = (rows: string[][]) => Array.from({ length: width }, (_, i) => rows.map((row) => row[i] ?? ""));
  // R's header has no cell above the names of the rows.
  const padded = (top.length === width - 1 ? ["", ...top] : top).slice(0, width);
  const header = rest.length && isHeader(padded, columnsOf(rest)) ? padded : undefined;
  const columns = columnsOf(header ? rest : records);

  const listed = columns.findLastIndex((cells) => most(cells, isList));
  const numbers = valueColumns(header, columns);
  const lengths = columns[listed]?.map((cell) => itemsOf(cell).length).sort((a, b) => a - b) ?? [0];
  const list = lengths[lengths.length >> 1] > numbers[1] - numbers[0];
  const [first, last] = list ? [listed, listed] : numbers;
  const dimensions = list ? lengths[lengths.length >> 1] : last - first + 1;
  const found = {
    first,
    last,
    list,
    dimensions,
    hasHeader: Boolean(header),
    order: header && orderOf(header.slice(first, last + 1)),
  };
  // "17 0.5 0.25" is a word and its values.
  const startsWithWord = list && width === 1 && !most(columns[0], (cell) => /^\S*[.e[]/i.test(cell));
  if (!dimensions || startsWithWord || !accept(found)) return undefined;

  const others = [...columns.keys()].filter((i) => (i < first || i > last) && columns[i].some(Boolean));
  const measures = others.filter((i) => !list && most(columns[i], isFraction));
  const isOwnName = (name = ""): boolean =>
    /^[A-Za-z][\w ]+$/.test(name) && (stemOf(name) ?? name) !== stemOf(header?.[first]);
  const stray = measures.find((i) => !isOwnName(header?.[i]));
  if (stray !== undefined) {
    const vector = `the vector in columns ${first + 1} to ${last + 1}`;
    throw window.error(
      `column ${stray + 1} holds numbers, apart from ${vector}. Mend the header or the columns between.`,
    );
  }
  if (measures.length) {
    const names = measures.map((i) => quote(header?.[i] ?? "")).join(", ");
    window.run.warn(
      `${window.source.name}: left ${names} out of the vectors. If that is wrong, name it as the others are.`,
    );
  }
  const texts = others.filter((i) => !columns[i].every(isValue));
  const numbered = others.filter((i) => !countsUp(columns[i]));
  if (!texts.length && (!others.length || options.vectorWords)) return { ...found, key: -1 };
  const candidates = options.vectorWordsColumns ? others : ([texts, numbered].find(({ length }) => length) ?? others);
  const names = candidates.map((i) => header?.[i] || String(i + 1));
  return { ...found, key: candidates[chooseKey(names, window, options)] };
}
