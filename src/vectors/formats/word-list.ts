// The words of a matrix that has none of its own: a list with one to a line, or a table.
import { readRest } from "../../platform/source.js";
import { count } from "../../util/text.js";
import { hashKey, hashText } from "../lookup/wanted.js";
import { checkShape, WordList } from "./collector.js";
import { type FormatOptions, withWindow } from "./format.js";
import { decode, isBlank, type Window } from "./window.js";
import { readWordTable } from "./word-table.js";

/** The bytes of a word list that tell its form. */
const HEAD = 1 << 14;

export interface MatrixWords {
  /** The words that pass the filter. */
  list: WordList;
  /** The row of each, in ascending order. */
  rows: number[];
  /** Refuses a matrix that has not one row for each word. */
  checkHeight(height: number): void;
}

/** Gets each row that has a word, with the word's hash and a function that makes a string of it. */
type Visit = (row: number, hash: number, word: () => string) => void;

/** Whether the lines are words with falling counts, as word2vec, GloVe and gensim save a vocabulary. */
function hasCounts(lines: string[]): boolean {
  const counts = lines.map((line) => Number(/^[^ \t]+[ \t](\d+)\s*$/.exec(line)?.[1]));
  return counts.length > 1 && counts.every((n, i) => n > 0 && n <= (counts[i - 1] ?? n));
}

/** Spares a plain list, which may have millions of lines, the way through the reader of tables. */
function mayBeTable([first = "", ...rest]: string[]): boolean {
  const hasFields = (line: string): boolean => /[\t,;]|^\d+ | \d+\s*$|^\s*$/.test(line);
  return /^(?:\s*[[{]\s*(?:["[{]|$)|PK|PAR1|\xff\xfe|\xfe\xff)/.test(first) || rest.every(hasFields);
}

async function visitLines(window: Window, lineEnd: number, counted: boolean, visit: Visit): Promise<void> {
  const { bytes } = window;
  for (let row = 0; window.length || !window.ended; ) {
    let { start, end } = window;
    let at = start;
    while (at < end && bytes[at] !== lineEnd) at++;
    if (at === end && !window.ended) {
      await window.extend(`line ${row + 1}`);
      continue;
    }
    window.start = Math.min(at + 1, end);
    while (at > start && isBlank(bytes[at - 1])) at--;
    while (counted && at > start && !isBlank(bytes[--at]));
    while (at > start && isBlank(bytes[start])) start++;
    if (at > start) visit(row, hashKey(bytes, start, at), () => decode(bytes, start, at));
    checkShape(window.source.name, ++row, 1);
  }
}

async function visitWords(window: Window, columns: FormatOptions["vectorWordsColumns"], visit: Visit): Promise<void> {
  const { run, source } = window;
  await window.skipByteOrderMark();
  await window.fill(HEAD + 1);
  const head = window.latin1(HEAD);
  const lineEnd = head.includes("\r") && !head.includes("\n") ? "\r" : "\n";
  const lines = head.split(lineEnd);
  if (lines.length > 1) lines.pop();
  const counted = !columns && hasCounts(lines);
  const visitList = (list: Window): Promise<void> => visitLines(list, lineEnd.charCodeAt(0), counted, visit);
  if (counted || !(columns || mayBeTable(lines))) return visitList(window);
  const file = new File([await readRest(window.rest(), 2 ** 30)], source.name);
  const words = await readWordTable(file, columns, run);
  if (!words) return withWindow(file, run, visitList);
  for (const [row, word] of words.entries()) if (word) visit(row, hashText(word), () => word);
}

export async function readMatrixWords(matrix: Window, options: FormatOptions): Promise<MatrixWords> {
  const { filter, vectorWords = options.wordsBeside } = options;
  if (!vectorWords) {
    throw matrix.error("the matrix has no words. Name their list or table with `vectorWords`.");
  }
  return withWindow(vectorWords, matrix.run, async (window) => {
    const list = new WordList(matrix.source.name);
    const rows: number[] = [];
    let total = 0;
    await visitWords(window, options.vectorWordsColumns, (row, hash, word) => {
      total = row + 1;
      if ((!filter || filter.has(hash, row)) && list.add(word())) rows.push(row);
    });
    const checkHeight = (height: number): void => {
      if (height === total) return;
      const mismatch = `it has ${count(height, "row")}, but ${window.source.name} has ${count(total, "line")}`;
      throw matrix.error(`${mismatch}. Give \`vectorWords\` a list with one word for each row, and no header.`);
    };
    return { list, rows, checkHeight };
  });
}
