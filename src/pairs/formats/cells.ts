// What the cells of a table look like.
import { quote } from "../../util/text.js";

export const filled = (row: string[]): number => row.filter(Boolean).length;
/** The cells of a column that are not empty. */
export const column = (rows: string[][], i: number): string[] => rows.map((row) => row[i] ?? "").filter(Boolean);
export const isInteger = (cell: string): boolean => /^\d+$/.test(cell);
export const isNumber = (cell: string): boolean => /^[+-]?(\d+([.,]\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(cell);
/** `42`, `Q42`, `GO:0008150` or an IRI. */
export const isIdentifier = (cell: string): boolean => /^(\d+|[A-Za-z]+[_.-]?\d+|<?[A-Za-z][\w+.-]*:\S+)$/.test(cell);
export const show = (row: string[]): string => row.slice(0, 12).map(quote).join(", ");

/** The share of the items that pass the test. */
export function share<T>(items: T[], test: (item: T) => unknown): number {
  return items.filter(test).length / (items.length || 1);
}

/** A line drawn between rows, as in Markdown and in what SQL shells print. */
export function isRule(row: string[]): boolean {
  return row.every((cell) => /^[-+=: ]*$/.test(cell)) && /---|===|:-|-:/.test(row.join(" "));
}

/** Whether a row among others of `width` cells is a remark. `#nlp` may be a term, and `# nlp` is not. */
export function isComment(row: string[], width: number): boolean {
  if (/^#+\s/.test(row[0])) return true;
  return (/^(#|%|\/\/|sep=|\(\d+ rows?\)$)/.test(row[0]) || isRule(row)) && filled(row) !== width;
}
