// Vectors in JSON or JSON Lines.
import { count, quote } from "../../util/text.js";
import { hashText } from "../lookup/wanted.js";
import { gather, type Vectors } from "../vectors.js";
import { checkShape, WordList } from "./collector.js";
import { chooseKey } from "./columns.js";
import type { FormatOptions } from "./format.js";
import { decode, type Window } from "./window.js";
import { readMatrixWords } from "./word-list.js";

/** Under the longest string that JavaScript has. JSON Lines are read one by one, and have no limit. */
const LARGEST_DOCUMENT = 500 << 20;
const DEEPEST = 32;

type Entry = [word: unknown, vector: unknown];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isVector = (value: unknown): value is unknown[] =>
  Array.isArray(value) && (typeof value[0] === "number" || value[0] === null);
const isNumbered = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && "0" in value && "1" in value;

function parse(text: string, line: number, window: Window): unknown {
  if (new RegExp(`^(?:\\s*[[{](?:\\s*"[^"]*"\\s*:)?){${DEEPEST}}`).test(text.slice(0, 1 << 12))) {
    throw window.error(`line ${line}: the JSON is nested too deeply to hold vectors.`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    // V8 gives either a position, or the text around it.
    const [, position, excerpt] = /position (\d+)|, \.*"(.*)"\.* is not/s.exec((error as Error).message) ?? [];
    const at = excerpt ? text.indexOf(excerpt) + (excerpt.length >> 1) : Number(position ?? text.length);
    const isCut = at >= text.trimEnd().length;
    for (let end = text.indexOf("\n"); end >= 0 && end < Math.min(at, text.length - 1); line++) {
      end = text.indexOf("\n", end + 1);
    }
    throw window.error(`line ${line}: this is not valid JSON. ${isCut ? "It looks truncated" : "Mend it"}.`);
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
  const split = recordReader(window, options);
  const own = new WordList(window.source.name);
  const vectors: Float32Array[] = [];
  let words: Awaited<ReturnType<typeof readMatrixWords>> | undefined;
  let [height, dimensions] = [0, 0];

  async function add([word, vector]: Entry, place: string): Promise<void> {
    const row = height++;
    const error = (problem: string): Error =>
      window.error(`${place}${word == null ? "" : `, word ${quote(String(word))}`}: ${problem}.`);
    if (!isVector(vector)) throw error("there is no list of numbers. A record needs a word and its vector");
    dimensions ||= vector.length;
    checkShape(window.source.name, height, dimensions);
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
    for (let line = 1; window.length || !window.ended; ) {
      const length = window.bytes.subarray(window.start, window.end).indexOf(0x0a);
      if (length < 0 && !window.ended) {
        await window.extend(`line ${line}`);
        continue;
      }
      const end = length < 0 ? window.end : window.start + length;
      const text = decode(window.bytes, window.start, end);
      window.start = Math.min(end + 1, window.end);
      if (text.trim()) await add(split(parse(text, line, window)), `line ${line}`);
      line++;
    }
  } else {
    const text = new TextDecoder().decode(await window.rest(LARGEST_DOCUMENT));
    for (const entry of entriesIn(parse(text, 1, window), split)) await add(entry, `row ${height + 1}`);
  }
  if (!height) throw window.error('this JSON holds no vectors, such as { "word": [0.5, 1] } or records with a list.');
  words?.checkHeight(height);
  const list = words?.list ?? own;
  const input = gather(list.words, dimensions, (_, row) => vectors[row]);
  return list.toVectors({ input, dimensions }, window.run);
}
