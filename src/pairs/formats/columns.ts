import { RelvecError } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import type { ReaderOptions } from "../options.js";
import { plainName, type Roles, relationByName, rolesByName } from "./headers.js";

/** How to read a table. */
export interface TableLayout extends Roles {
  /** The name of each column; empty where it has none. */
  header: string[];
  /** The index of the first row of pairs. */
  start: number;
  hasHeader: boolean;
}

/** How many rows a title may take up. */
export const TITLE_ROWS = 30;
const ROLES = ["head", "relation", "tail"] as const;

const filled = (row: string[]): number => row.filter(Boolean).length;
const column = (rows: string[][], i: number): string[] => rows.map((row) => row[i] ?? "").filter(Boolean);
const isNumber = (cell: string): boolean => /^[+-]?(\d+([.,]\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(cell);
const show = (row: string[]): string => row.slice(0, 12).map(quote).join(", ");

/** The rows above a header that are as full as it is, and so might be pairs and not a title. */
function fullRowsAbove(rows: string[][], at: number): string[][] {
  return rows.slice(0, at).filter((above) => filled(above) >= filled(rows[at]) && above[0][0] !== "#");
}

/**
 * Whether a row with the right words is the header. "head, tail, antonym" and "label, tag, synonym" may be pairs: then
 * there are pairs above them, or their relation comes again below.
 */
function isHeader(rows: string[][], at: number, { head, tail, relation, doubtful }: Roles): boolean {
  const row = rows[at];
  if (fullRowsAbove(rows, at).length > (doubtful ? 0 : relation < 0 ? 1 : 3)) return false;
  if (row.length !== 3 || (relation >= 0 && !doubtful)) return true;
  const suspects = relation < 0 ? [3 - head - tail] : [1, 2];
  const again = (below: string[]): boolean =>
    below[0] !== row[0] && suspects.some((i) => row[i] && below[i] === row[i]);
  return !rows.slice(at + 1).some(again);
}

function findHeader(rows: string[][], rolesOf: (row: string[]) => Roles | undefined): TableLayout | undefined {
  for (const [at, row] of rows.slice(0, TITLE_ROWS).entries()) {
    const roles = rolesOf(row);
    if (roles && isHeader(rows, at, roles)) return { ...roles, header: row, start: at + 1, hasHeader: true };
  }
  return undefined;
}

/** A table whose columns have no names. Above it may stand comments, or a title in a spreadsheet's first cell. */
function bareLayout(rows: string[][], titled = true): Omit<TableLayout, keyof Roles> {
  const isTitle = (row: string[]): boolean =>
    titled && filled(row) === 1 && (row.length > 2 || /^(#|sep=)/.test(row[0]));
  const start = Math.max(
    0,
    rows.slice(0, TITLE_ROWS).findIndex((row) => !isTitle(row)),
  );
  const widths = rows.slice(start, start + 100).map((row) => row.length);
  const usual = [...widths].sort((a, b) => a - b)[widths.length >> 1];
  return { header: Array(Math.max(2, widths[0] > 1 ? widths[0] : usual)).fill(""), start, hasHeader: false };
}

/** Of three columns, the one with so few different values that it must be the relation. */
function plainRelation(rows: string[][], columns: number[]): number | undefined {
  // Scaled to a full column, or one with a few remarks would pass for the relation.
  const distinct = (cells: string[]): number => Math.round((new Set(cells).size * rows.length) / cells.length);
  const [first, middle, last] = columns.map((i) => distinct(column(rows, i)));
  // A file that is sorted by head repeats its first column too, so that one needs more evidence.
  if (first > 1 && 3 * first <= Math.min(middle, last) && 2 * Math.min(middle, last) > rows.length) return columns[0];
  if (2 * middle <= last && (middle < first || 3 * middle <= last)) return columns[1];
  if (2 * last <= middle && (last < first || (3 * last <= middle && last > 1))) return columns[2];
  return undefined;
}

/** Whether the first row is unlike all the rest, as a header with names of its own would be. */
function standsOut([first, ...rest]: string[][], relation: number): boolean {
  if (first.every((cell, i) => new RegExp(`^(|col(umn)?|v|x|field)(${i}|${i + 1})$`).test(plainName(cell))))
    return true;
  if (rest.length < 5 || first.length < 2) return false;
  if (first.some((cell, i) => cell && !isNumber(cell) && rest.every((row) => isNumber(row[i] ?? "")))) return true;
  const cells = new Set(rest.flat());
  if (relation < 0 || first.some((cell) => cells.has(cell))) return false;
  const counts = new Map<string, number>();
  for (const name of column(rest, relation)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return ![...counts.values()].includes(1);
}

function guessLayout(all: string[][], name: string): TableLayout {
  const bare = bareLayout(all);
  const rows = all.slice(bare.start);
  let columns = [...bare.header.keys()].filter((i) => column(rows, i).length);
  if (columns.length < 2) {
    throw new RelvecError(
      `${name} has one column, from rows like ${show(rows[0])}. Put a tab or a comma between head and tail.`,
    );
  }
  // Beside three columns of words, numbers are scores or indices. Fractions are never a relation.
  const words = columns.filter((i) => !column(rows.slice(1), i).every(isNumber));
  if (words.length === 3) columns = words;
  else if (
    words.length === 2 &&
    columns.some((i) => !words.includes(i) && column(rows, i).some((cell) => /[.,]/.test(cell)))
  )
    columns = words;

  const relation = columns.length === 2 ? -1 : columns.length === 3 ? plainRelation(rows, columns) : undefined;
  const byHeader = 'if that row is a header, give its names, as in `columns: "head=NAME,relation=NAME,tail=NAME"`';
  if (relation === undefined) {
    throw new RelvecError(
      `${name}: cannot tell which column holds the relation, from rows like ${show(rows[0])}. Give the order, as in \`columns: "head,relation,tail"\` or \`columns: "head,tail,relation"\`; or, ${byHeader}.`,
    );
  }
  const [head, tail] = columns.filter((i) => i !== relation);
  if (standsOut(rows, relation)) {
    const order = bare.header.map((_, i) =>
      i === head ? "head" : i === tail ? "tail" : i === relation ? "relation" : "_",
    );
    throw new RelvecError(
      `${name}: cannot tell whether the first row, ${show(rows[0])}, is a pair. If it is, give \`columns: "${order}"\`; ${byHeader}.`,
    );
  }
  return { ...bare, head, tail, relation };
}

/** Reads `wanted` as the names that a header gives to the head, the relation if there are three, and the tail. */
export function rolesByChoice(header: string[], wanted: string[]): Roles | undefined {
  const position = (name: string): number =>
    header.includes(name)
      ? header.indexOf(name)
      : header.findIndex((cell) => plainName(cell) === (plainName(name) || name));
  const assigned = assignments(wanted);
  const found = (assigned ? [...assigned.values()] : wanted).map(position);
  if (found.includes(-1) || new Set(found).size < found.length) return undefined;
  const order = assigned ? [...assigned.keys()] : impliedOrder(wanted);
  return order && rolesAt(order, found);
}

function rolesAt(order: string[], positions: number[]): Roles {
  const [head, relation, tail] = ROLES.map((role) => positions[order.indexOf(role)] ?? -1);
  return { head, tail, relation };
}

/** `head=from,tail=to` as a map from roles to names; undefined for a plain list. */
function assignments(wanted: string[]): Map<string, string> | undefined {
  const parts = wanted.map((item) => /^(head|relation|tail)\s*=\s*(.+)$/s.exec(item)).filter((match) => match !== null);
  return parts.length === wanted.length ? new Map(parts.map(([, role, name]) => [role, name])) : undefined;
}

/** The role of each name in a plain list: head, relation and tail in turn, unless the names themselves say otherwise. */
function impliedOrder(wanted: string[]): string[] | undefined {
  const names = wanted.map(plainName);
  const [head, tail] = [names.indexOf("head"), names.indexOf("tail")];
  if (head >= 0 && tail >= 0)
    return names.map((name, i) => (names.length === 3 && i !== head && i !== tail ? "relation" : name));
  if (names.length !== 3) return names.length === 2 ? ["head", "tail"] : undefined;
  const order = ["head", "tail"];
  const relation = relationByName(wanted);
  order.splice(relation < 0 ? 1 : relation, 0, "relation");
  return order;
}

function chosenLayout(
  rows: string[][],
  wanted: string[],
  { name, warn, header: headed = true }: ReaderOptions,
): TableLayout {
  const assigned = assignments(wanted);
  const names = assigned ? [...assigned.values()] : wanted;
  const numbered = names.every((item) => /^[1-9]\d*$/.test(item));
  const order = assigned ? [...assigned.keys()] : numbered ? impliedOrder(wanted) : wanted.map(plainName);
  const named = headed && findHeader(rows, (row) => rolesByChoice(row, wanted));
  if (named && named.head >= 0 && named.tail >= 0) return named;

  const found = headed ? findHeader(rows, rolesByName) : undefined;
  // With the order given, "part, whole" is as likely a pair as a header, and a pair must not be lost.
  const isPair = found?.doubtful && found.relation < 0;
  if (isPair) warn(`${name}: took ${show(found.header)} for a pair. If it is a header, give its names in \`columns\`.`);
  const table = found && !isPair ? found : bareLayout(rows, headed);
  const roles = rolesAt(
    order ?? [],
    names.map((item, i) => (numbered ? Number(item) - 1 : i)),
  );
  const refuse = (problem: string): RelvecError =>
    new RelvecError(
      `${name}: \`columns: "${wanted}"\` ${problem}. The table starts with ${show(rows[table.start - Number(table.hasHeader)])}.`,
    );
  if (roles.head < 0 || roles.tail < 0 || (assigned && !numbered)) {
    throw refuse("is neither an order, such as head,relation,tail, nor the table's names for those columns");
  }
  const used = Object.values(roles).filter((at) => at >= 0);
  if (Math.max(...used) >= table.header.length) throw refuse("asks for more columns than there are");
  if (new Set(used).size < used.length || ROLES.some((role) => order?.indexOf(role) !== order?.lastIndexOf(role))) {
    throw refuse("names a column twice");
  }
  const header = table.header.map((cell, i) => cell || (!numbered && order?.[i] ? wanted[i] : ""));
  return { ...table, ...roles, header };
}

/** Works out how to read a table from its first rows and, if they were given, the `wanted` columns. */
export function findLayout(rows: string[][], options: ReaderOptions): TableLayout {
  const { name, columns, warn } = options;
  if (options.header === false && !columns) {
    if (filled(rows[0]) === 2) return chosenLayout(rows, ["head", "tail"], options);
    throw new RelvecError(
      `${name} starts with ${show(rows[0])}, and not with two terms. Give the order, as in \`columns: "head,relation,tail"\`.`,
    );
  }
  const layout = columns
    ? chosenLayout(rows, columns, options)
    : (findHeader(rows, rolesByName) ?? guessLayout(rows, name));
  const above = layout.hasHeader ? fullRowsAbove(rows, layout.start - 1) : rows.slice(0, layout.start);
  const title = above.find(([first]) => !/^(#|sep=)/.test(first));
  if (title) warn(`${name}: took ${show(title)} for a title, and not for a pair.`);
  if (layout.doubtful && !columns) {
    const [head, tail] = [layout.head, layout.tail].map((i) => quote(layout.header[i]));
    warn(`${name}: took ${head} and ${tail} for the headers of the head and the tail. \`columns\` says otherwise.`);
  }
  return layout;
}
