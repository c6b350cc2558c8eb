import { withoutGuard } from "../formulas.js";
import type { TableRows } from "../pair.js";
import { countLines, lineError, linesOf, type TextBlock } from "../text.js";

/** A space stands for any run of spaces. */
export const SEPARATORS = ["\t", ",", ";", "|", " "];

/** In place of a separator: each line is `(a, b, c)`, as Python and language models print triples. */
export const TUPLES = "()";
export const TUPLE = /^(?:\d+[.)] |[-*] |\[(?=\())?[([](?=.*[,;])(.*?)[)\]](?:[,;.]|(?<=\))\])?$/s;
const ITEM = /\s*("(?:\\.|[^"\\])*"(?=\s*,)|'(?:\\.|[^'\\])*'(?=\s*,)|[^,]*)\s*,/gs;
/** R quotes its words, and NetworkX ends a line with attributes in braces. */
const WORD = /"(?:\\"|[^"])*"(?!\S)|\{(?:['"].{0,999})?\}$|[^ \t\r]+/g;

/** How far a quoted cell may run on past its first line. */
const MAX_CSV_ROW = 1 << 20;
const MAX_TSV_LINES = 100;
const APOSTROPHE = 39;
const QUOTED = '"[^"]*(?:""[^"]*)*"';
const QUOTED_CELL = new RegExp(`^${QUOTED}$`);
const TSV_CELL = new RegExp(` *(${QUOTED})[ \\r]*(?=[\\t\\n])|[^\\t\\n]*`, "y");

/** With the `separator` of a TSV or CSV file, the guards against formulas are removed. */
export function addRow(rows: TableRows, cells: string[], line: number, separator = " "): void {
  let filled = false;
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i].trim();
    if (cell) filled = true;
    cells[i] =
      cell && cell.charCodeAt(0) === APOSTROPHE && separator !== " " ? withoutGuard(cell, separator !== "\t") : cell;
  }
  if (!filled) return;
  rows.cells.push(cells);
  rows.lines.push(line);
}

/** The rows of a text that has no quotes, in one pass: nearly every block of a large file. */
function plainRows(text: string, separator: string, firstLine: number): TableRows {
  const rows: TableRows = { cells: [], lines: [] };
  let next = text.indexOf(separator);
  let width = 1;
  for (let start = 0, line = firstLine; start < text.length; line++) {
    const end = text.indexOf("\n", start);
    // An array that grows takes room for 17 cells. Most rows are as wide as the one above.
    const cells = new Array<string>(width);
    for (width = 0; next >= 0 && next < end; next = text.indexOf(separator, start)) {
      cells[width++] = text.slice(start, next);
      start = next + 1;
    }
    cells[width++] = text.slice(start, end);
    if (cells.length > width) cells.length = width;
    addRow(rows, cells, line, separator);
    start = end + 1;
  }
  return rows;
}

function unquote(cell: string): string {
  const text = cell.trim();
  return text[0] === '"' && QUOTED_CELL.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text;
}

/** The first row of the text, if quotes may enclose tabs and line ends. */
function quotedRow(text: string): string[] {
  const cells: string[] = [];
  for (let at = 0; text[at - 1] !== "\n"; at = TSV_CELL.lastIndex + 1) {
    TSV_CELL.lastIndex = at;
    cells.push(TSV_CELL.exec(text)?.[0] ?? "");
  }
  return cells;
}

/**
 * Some programs quote TSV as they do CSV, and in the files of others a quote is a character like any other. So a quote
 * that is left open at a tab or a line end is text, unless that would make the rows ragged or the whole row is quoted.
 */
async function* tabRows(blocks: AsyncIterable<TextBlock>): AsyncGenerator<TableRows> {
  let lines: string[] = [];
  let first = 1;
  let width = 0;
  function take(ended: boolean): TableRows {
    const rows: TableRows = { cells: [], lines: [] };
    let i = 0;
    for (; i < lines.length; i++) {
      let cells = lines[i].split("\t");
      const line = first + i;
      if (lines[i].includes('"')) {
        if (cells.some((cell) => /^ *"/.test(cell) && !QUOTED_CELL.test(cell.trim()))) {
          if (!ended && i + MAX_TSV_LINES > lines.length) break;
          const next = lines[i + 1] ? lines[i + 1].split("\t").length : 0;
          const ragged = cells.length !== (width || next) || cells.length !== next;
          const joined =
            ragged || lines[i][0] === '"' ? quotedRow(`${lines.slice(i, i + MAX_TSV_LINES).join("\n")}\n`) : [];
          const fits = joined.length === width;
          if (ragged ? fits || cells.length !== width : fits && joined.every((cell) => QUOTED_CELL.test(cell))) {
            cells = joined;
            i += countLines(cells.join(""));
          }
        }
        cells = cells.map(unquote);
      }
      addRow(rows, cells, line, "\t");
      if (cells.length > 1 && cells.some(Boolean)) width = cells.length;
    }
    lines = lines.slice(i);
    first += i;
    return rows;
  }
  for await (const { text, line, ascii } of blocks) {
    if (lines.length || text.includes('"')) {
      if (!lines.length) first = line;
      lines = lines.concat(linesOf(text));
      yield take(false);
    } else {
      const rows = plainRows(text, "\t", line);
      width = rows.cells.findLast((cells) => cells.length > 1)?.length ?? width;
      yield { ...rows, ascii };
    }
  }
  yield take(true);
}

async function* csvRows(blocks: AsyncIterable<TextBlock>, separator: string, name: string): AsyncGenerator<TableRows> {
  const padded = new RegExp(`(?<=^|[\\n${separator}])[ \\t\\xa0]*(${QUOTED})`, "g");
  const unclosed = (row: string): string =>
    /^.*\\"/.test(row)
      ? "has a backslash before a quote. Write a quote in a cell as two, as Spark does with escape='\"'"
      : "has a quote that is not closed where its cell ends. Inside a quoted cell, write a quote as two";
  let rest = "";
  let line = 1;
  for await (const block of blocks) {
    if (!rest) line = block.line;
    let text = rest + block.text;
    if (!text.includes('"')) {
      yield plainRows(text, separator, line);
      continue;
    }
    const { default: Papa } = await import("papaparse");
    if (/[ \t\xa0]"/.test(text)) text = text.replace(padded, "$1");
    const { data, errors, meta } = new Papa.Parser({ delimiter: separator, newline: "\n" }).parse(text, 0, true);
    const rows: TableRows = { cells: [], lines: [] };
    const first = line;
    for (const cells of data.slice(0, errors[0]?.row) as string[][]) {
      const start = line++;
      for (const cell of cells) line += countLines(cell);
      addRow(rows, cells, start, separator);
    }
    yield rows;
    rest = text.slice(meta.cursor);
    if (errors.length || rest.length > MAX_CSV_ROW)
      throw lineError(name, line, unclosed(linesOf(text)[line - first] ?? ""));
  }
  if (rest) throw lineError(name, line, unclosed(rest));
}

/** Rows that are one line each, whatever quotes they hold. */
export async function* lineRows(blocks: AsyncIterable<TextBlock>, separator = "\t"): AsyncGenerator<TableRows> {
  for await (const { text, line } of blocks) {
    if (separator === "\t" && !text.includes('"')) {
      yield plainRows(text, separator, line);
      continue;
    }
    const rows: TableRows = { cells: [], lines: [] };
    for (const [i, row] of linesOf(text).entries()) addRow(rows, roughCells(row, separator), line + i, separator);
    yield rows;
  }
}

/** The cells of one line, read leniently: good enough to tell which separator a file uses. */
export function roughCells(line: string, separator: string): string[] {
  if (separator === " " || separator === TUPLES) {
    const text = line.trim();
    if (/^(#+|%+|\/\/)\s/.test(text)) return [text];
    const inner = separator === " " ? text : TUPLE.exec(text)?.[1];
    if (inner === undefined) return [text];
    // Open information extraction writes `(a; b; c)`.
    if (separator === TUPLES && /^[^;"']*;[^;]*;[^;]*$/.test(inner)) return inner.split(";");
    const cells =
      separator === " " ? (inner.match(WORD) ?? []) : Array.from(`${inner},`.matchAll(ITEM), ([, item]) => item.trim());
    return cells.map((cell) =>
      (separator === " " ? /^".*"$/s : /^(["']).*\1$/s).test(cell)
        ? cell.slice(1, -1).replace(/\\(["'])/g, "$1")
        : cell,
    );
  }
  const masked = separator === "\t" ? line : line.replace(/"[^"]*"/g, (cell) => cell.replaceAll(separator, " "));
  return masked.split(separator).map(unquote);
}

export function readRows(blocks: AsyncIterable<TextBlock>, separator: string, name: string): AsyncGenerator<TableRows> {
  if (separator === "\t") return tabRows(blocks);
  return separator === " " || separator === TUPLES ? lineRows(blocks, separator) : csvRows(blocks, separator, name);
}
