// Vectors in JSON or JSON Lines.
import { parseJson } from "../../pairs/json-text.js";
import { lineError, linesOf, readBlocks } from "../../pairs/text.js";
import { readRest } from "../../platform/source.js";
import { count, quote } from "../../util/text.js";
import { hashText } from "../lookup/wanted.js";
import { gather, type Vectors } from "../vectors.js";
import { checkShape, WordList } from "./collector.js";
import { chooseKey } from "./columns.js";
import type { FormatOptions } from "./format.js";
import type { Window } from "./window.js";
import { type MatrixWords, readMatrixWords } from "./word-list.js";

/** Under the longest string that JavaScript has. JSON Lines are read one by one, and have no limit. */
const LARGEST_DOCUMENT = 500 << 20;
const TOO_DEEP = /^(?:\s*[[{](?:\s*"[^"]*"\s*:)?){32}/;

type Entry = [word: unknown, vector: unknown];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isVector = (value: unknown): value is unknown[] =>
  Array.isArray(value) && (typeof value[0] === "number" || value[0] === null);
const isNumbered = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && "0" in value && "1" in value;

/** The reader of pairs keeps every digit, which is slow for so many numbers, and so is only asked to find a fault. */
function parse(text: string, name: string, line?: number): unknown {
  if (TOO_DEEP.test(text.slice(0, 1 << 12))) throw lineError(name, line ?? 1, "is nested too deeply to hold vectors");
  try {
    return JSON.parse(text);
  } catch {
    if (!line) return parseJson(text, name);
    throw lineError(name, line, "is not valid JSON. Mend it or, if the file is truncated, fetch it again");
  }
}

/** Returns a function that splits records such as { text, embedding }, ["word", [1, 2]] or [1, 2]. */
function recordReader(window: Window, options: FormatOptions): (record: unknown) => Entry {
  let fields: [word: string | undefined, vector: string | undefined] | undefined;
  return (record) => {
    if (Array.isArray(record)) {
      if (isVector(record[1])) return [record[0], record[1]];
      return typeof record[0] === "string" ? [record[0], record.slice(1)] : [undefined, record];
    }
    if (!isObject(record)) return [undefined, record];
    if (!fields) {
      const names = Object.keys(record);
      const lists = names.filter((name) => isVector(record[name]));
      const [longest] = lists.sort((a, b) => (record[b] as unknown[]).length - (record[a] as unknown[]).length);
      const others = names.filter((name) => !lists.includes(name) && !/^\d+$/.test(name) && name !== "object");
      const texts = others.filter((name) => typeof record[name] === "string" || options.vectorWordsColumns);
      const candidates = texts.length ? texts : others.filter((name) => /id$/i.test(name));
      fields = [candidates.length ? candidates[chooseKey(candidates, window, options)] : undefined, longest];
    }
    const [word, vector] = fields;
    // { "wheel": [1, 2] } on each line.
    if (word === undefined && Object.keys(record).length === 1 && !options.vectorWords)
      return Object.entries(record)[0];
    const numbered = (): unknown[] =>
      Object.entries(record).flatMap(([name, value]) => (/^\d+$/.test(name) ? [value] : []));
    return [word && (record[word] ?? null), vector === undefined ? numbered() : record[vector]];
  };
}

/** The entries of a whole document: records, words with their vectors, or any orientation that pandas writes. */
function entriesIn(data: unknown, split: (record: unknown) => Entry, depth = 0): Entry[] {
  if (Array.isArray(data)) return data.map(split);
  if (!isObject(data) || depth > 2) return [];
  const entries = Object.entries(data);
  const values = Object.values(data);
  const matrix = values.find((value) => Array.isArray(value) && isVector(value[0])) as unknown[] | undefined;
  if (matrix) {
    const lists = [data.index, ...values].filter((list) => Array.isArray(list) && list.length === matrix.length);
    const words = (lists as unknown[][]).find((list) => typeof list[0] === "string" && list !== data.columns);
    return matrix.map((vector, row) => [words?.[row], vector]);
  }
  if (values.length && 2 * values.filter(isVector).length > values.length) return entries;
  if (values.length > 1 && values.every(isObject)) {
    const inner = Object.values(values[0]);
    const byColumn = isNumbered(data) || values.some((column) => Object.values(column).every(isVector));
    if (!byColumn || (inner.length === 1 && !isNumbered(values[0]))) {
      return entries.map(([word, record]) => [word, split(record)[1]]);
    }
    return Object.keys(values[0]).map((index) => {
      const [word, vector] = split(Object.fromEntries(entries.map(([name], i) => [name, values[i][index]])));
      return [word ?? index, vector];
    });
  }
  const wrapped = values.filter((value) => isObject(value) || (Array.isArray(value) && typeof value[0] === "object"));
  const [largest] = wrapped.sort((a, b) => Object.keys(b as object).length - Object.keys(a as object).length);
  return entriesIn(largest, split, depth + 1);
}

/** Whether the first line is a record by itself. */
async function isJsonLines(window: Window): Promise<boolean> {
  await window.fill(1 << 21);
  const [first, second] = window
    .latin1(1 << 21)
    .trim()
    .split(/\s*\n\s*/, 2);
  if (second === undefined)
    return /^\{[^[{]*:\s*(?:"|\d)[^[{]*\[[^[{]*\}$|^\{[^[{]*\[[^[{]*\][^[{]*:[^[{]*\}$/.test(first);
  return /[\]}]$/.test(first) && /^[[{]/.test(second);
}

export async function readJson(window: Window, options: FormatOptions): Promise<Vectors> {
  const { filter } = options;
  const { name } = window.source;
  const split = recordReader(window, options);
  const own = new WordList(name);
  const vectors: Float32Array[] = [];
  let words: MatrixWords | undefined;
  let [height, dimensions] = [0, 0];

  async function add([word, vector]: Entry, place: string): Promise<void> {
    const row = height++;
    const error = (problem: string): Error =>
      window.error(`${place}${word == null ? "" : `, word ${quote(String(word))}`}: ${problem}.`);
    if (!isVector(vector)) throw error("there is no list of numbers. A record needs a word and its vector");
    dimensions ||= vector.length;
    checkShape(name, height, dimensions);
    if (vector.length !== dimensions) throw error(`expected ${count(dimensions, "value")}, found ${vector.length}`);
    if (!row && word === undefined) words = await readMatrixWords(window, options);
    if (!words && typeof word !== "string" && typeof word !== "number") throw error("there is no word");
    const passes = (text: string): boolean => (!filter || filter.has(hashText(text), row)) && own.add(text);
    if (words ? words.rows[vectors.length] !== row : !passes(String(word))) return;
    const isFine = (value: unknown): boolean => typeof value === "number" && Number.isFinite(Math.fround(value));
    if (!vector.every(isFine)) throw error("a value is no number, or non-finite. Mend or remove the row");
    vectors.push(Float32Array.from(vector as number[]));
  }

  if (await isJsonLines(window)) {
    for await (const block of readBlocks(window.rest())) {
      for (const [i, text] of linesOf(block.text).entries()) {
        const line = block.line + i;
        if (text.trim()) await add(split(parse(text, name, line)), `line ${line}`);
      }
    }
  } else {
    const text = new TextDecoder().decode(await readRest(window.rest(), LARGEST_DOCUMENT));
    for (const entry of entriesIn(parse(text, name), split)) await add(entry, `row ${height + 1}`);
  }
  if (!height) throw window.error('this JSON holds no vectors, such as { "word": [0.5, 1] } or records with a list.');
  words?.checkHeight(height);
  const list = words?.list ?? own;
  const input = gather(list.words, dimensions, (_, row) => vectors[row]);
  return list.toVectors({ input, dimensions }, window.run);
}
