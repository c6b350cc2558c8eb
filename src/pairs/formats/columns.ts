// Where a table's pairs start, and which column is which.
import { RelvecError } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import type { ReaderOptions } from "../options.js";
import type { TableRows } from "../pair.js";
import { column, filled, isComment, isInteger, isNumber, isRule, show } from "./cells.js";
import { guessRoles, isPlainlyHeader, standsOut } from "./guess.js";
import {
  plainName,
  type Roles,
  relationByName,
  rolesByName,
  synonymsByName,
  termColumns,
  unnamedColumns,
} from "./headers.js";

/** Where the rows of pairs are. */
interface Body {
  /** The name of each column; empty where it has none. */
  header: string[];
  /** The index of the first row of pairs. */
  start: number;
  hasHeader: boolean;
  /** The number on a line above the rows, which should be how many they are. */
  declared?: number;
}

export type TableLayout = Body & Roles;

/** How many rows a title may take up. */
export const TITLE_ROWS = 30;
const ROLES = ["head", "relation", "tail"] as const;
const BY_NAME = '`columns: "head=NAME,relation=NAME,tail=NAME"`';
export const GLOSSARY_ADVICE = "relvec extract finds a glossary's pairs in documents.";
/** Headers that are as likely to be the first of a list of opposites. */
const OPPOSITES = /^(left,right|first,second|start,end)$/;

const stem = (cell: string): string => cell.replace(/\d+$/, "0");
const median = (numbers: number[]): number => numbers.sort((a, b) => a - b)[numbers.length >> 1] ?? 0;

/** The first row that is no comment, count or title. `counted` says that the one above it is a count. */
export function firstRow({ cells, lines }: TableRows): { start: number; counted: boolean } {
  const below = Math.max(
    0,
    cells.findIndex((row) => !isComment(row, -1)),
  );
  const body = cells.slice(below, below + 100);
  const width = Math.max(median(body.map(filled)), body.length === 2 ? filled(body[1]) : 0) || filled(cells[0] ?? []);
  const words = body.length > 2 && !body.slice(1).some((row) => row.some(isNumber));
  const isCount = (row: string[]): boolean =>
    row[0] !== "" &&
    row.every((cell) => !cell || isInteger(cell)) &&
    (filled(row) !== width || words) &&
    !unnamedColumns(row);
  // A spreadsheet pads its title with empty cells. Any other is told from a broken row by the empty line below it.
  const isTitle = (row: string[], i: number): boolean =>
    filled(row) === 1 && width > 1 && (row.length > 2 || lines[i + 1] > lines[i] + 1);
  const start = Math.max(
    0,
    cells.findIndex((row, i) => !isComment(row, width) && !isCount(row) && !isTitle(row, i)),
  );
  return { start, counted: start > 0 && isCount(cells[start - 1]) && filled(cells[start - 1]) === 1 };
}

/** The rows from `at` on as a header and its table. R's header has no cell above the row numbers. */
function bodyUnder(rows: string[][], at: number, header = rows[at]): Body {
  const start = at + 1 + Number(isRule(rows[at + 1] ?? []));
  const below = rows.slice(start);
  const numbered =
    below.length > 0 &&
    below.every((row) => row.length === header.length + 1 && isInteger(row[0])) &&
    below.some((row) => row.at(-1));
  return { header: numbered ? ["", ...header] : header, start, hasHeader: true };
}

/** A table whose columns have no names. */
function bareBody(sample: TableRows): Body {
  const { start, counted } = firstRow(sample);
  const widths = sample.cells.slice(start, start + 100).map((row) => row.length);
  const header = Array(Math.max(2, widths[0] > 1 ? widths[0] : median(widths))).fill("");
  return { header, start, hasHeader: false, declared: counted ? Number(sample.cells[start - 1].join("")) : undefined };
}

/** The rows above a header that are as full as it is, and so might be pairs and not a title. */
function fullRowsAbove(rows: string[][], from: number, at: number): string[][] {
  return rows.slice(from, at).filter((above) => filled(above) >= filled(rows[at]) && !isComment(above, -1));
}

/**
 * Whether a row with the right words is the header; undefined if that cannot be told. "head, tail, antonym" and "label,
 * tag, synonym" may be pairs: then there are pairs above them, or their relation comes again below.
 */
function isHeader(
  { cells: rows, lines }: TableRows,
  from: number,
  at: number,
  { head, tail, relation, doubtful }: Roles,
): boolean | undefined {
  const row = rows[at];
  // `node1 node2` above `node2 node3` is an edge.
  const next = rows[at + 1] ?? [];
  if ([head, tail].every((i) => /\D\d+$/.test(row[i]) && stem(row[i]) === stem(next[i] ?? ""))) return false;
  const above = fullRowsAbove(rows, from, at);
  if (above.length > (doubtful ? 0 : relation < 0 ? 1 : 3)) return false;
  if (filled(row) === 2 && above.includes(rows[at - 1]) && lines[at] === lines[at - 1] + 1) return undefined;
  if (doubtful && OPPOSITES.test(row.join())) return undefined;
  if (row.length !== 3 || (relation >= 0 && !doubtful)) return true;
  const suspects = relation < 0 ? [3 - head - tail] : [1, 2];
  const again = (below: string[]): boolean =>
    below[0] !== row[0] && suspects.some((i) => row[i] && below[i] === row[i]);
  return !rows.slice(at + 1).some(again);
}

type RolesOf = (header: string[], rows?: string[][]) => Roles | undefined;

/** `ifUnsure` decides about a row that could be a pair as well as a header. */
function findHeader(
  sample: TableRows,
  rolesOf: RolesOf,
  ifUnsure: (row: string[]) => boolean,
): TableLayout | undefined {
  const rows = sample.cells;
  const { start } = firstRow(sample);
  const under = (body: Body) => ({ ...body, ...(rolesOf(body.header, rows.slice(body.start)) as Roles) });
  for (let at = start; at < Math.min(rows.length, start + TITLE_ROWS); at++) {
    const roles = rolesOf(rows[at]);
    if (roles && (isHeader(sample, start, at, roles) ?? ifUnsure(rows[at]))) return under(bodyUnder(rows, at));
  }
  // The last comment may name the columns.
  const names = rows[start - 1]?.map((name, i) => (i ? name : name.replace(/^#+\s*/, "")));
  return names?.length === rows[start].length && rolesOf(names) ? under(bodyUnder(rows, start - 1, names)) : undefined;
}

/** A table with no header that relvec knows. `among` are the columns that may hold the pair. */
function unknownBody(sample: TableRows, { name, warn }: ReaderOptions): Body & { among?: number[] } {
  const bare = bareBody(sample);
  const rows = sample.cells.slice(bare.start);
  const [first] = rows;
  // Above rows of numbers, `0 1 2` is a row like them, and so is `v1 v2` above `v2 v3`.
  const unnamed = unnamedColumns(first);
  const alike = (cell: string, i: number) => stem(rows[1]?.[i] ?? "") === stem(cell);
  if (unnamed && !first.every(alike)) {
    const body = bodyUnder(sample.cells, bare.start);
    return { ...body, among: unnamedColumns(body.header) };
  }
  const body = bodyUnder(sample.cells, bare.start);
  const indexed = body.header[0] === "" && column(rows, 0).length > 1 && column(rows, 0).every(isInteger);
  if (!indexed && body.start === bare.start + 1 && !isPlainlyHeader(rows)) return bare;
  warn(`${name}: took ${show(first)} for a header, and not for a pair.`);
  return body;
}

function guessLayout(sample: TableRows, options: ReaderOptions): TableLayout {
  const { name, warn } = options;
  const [first] = sample.cells;
  if (/^(id|term|name)$/i.test(first[0]) && (termColumns(first) || synonymsByName(first).length)) {
    throw new RelvecError(
      `${name} looks like a glossary, with the header ${show(first)}. ${GLOSSARY_ADVICE} If it has pairs, name their columns, as in \`columns: "head=${first[0]},tail=NAME"\`.`,
    );
  }
  const { among, ...body } = unknownBody(sample, options);
  const below = sample.cells.slice(body.start);
  const rows = below.filter(
    (row, i) => !i || (row.length === body.header.length && row[0][0] !== "#") || !isComment(row, body.header.length),
  );
  if (!rows.length) return { ...body, head: 0, tail: 1, relation: -1 };
  const columns = among ?? [...body.header.keys()].filter((i) => column(rows, i).length);
  if (columns.length < 2) {
    throw new RelvecError(
      `${name} has one column, from rows like ${show(rows[0])}. Put a tab or a comma between head and tail. If it is a list of terms: ${GLOSSARY_ADVICE}`,
    );
  }
  const guess = guessRoles(rows, columns, body.declared !== undefined);
  if (!guess) {
    const [doubt, orders] =
      columns.length === 3
        ? ["column holds the relation", '`columns: "head,relation,tail"` or `columns: "head,tail,relation"`']
        : ["columns hold the head and the tail", '`columns: "head=1,tail=2"`'];
    throw new RelvecError(
      `${name}: cannot tell which ${doubt}, from rows like ${show(rows[0])}. Give their order, as in ${orders}, or their names in a header, as in ${BY_NAME}.`,
    );
  }
  const { reason, ...roles } = guess;
  const order = body.header.map((_, i) => ROLES.find((role) => roles[role] === i) ?? "_");
  const ambiguous =
    rows[0].length > 2 &&
    body.declared === undefined &&
    unnamedColumns(rows[0])?.length === rows[0].length &&
    rows[0][0] === "0";
  if (!body.hasHeader && (ambiguous || standsOut(rows, roles))) throw headerOrPair(name, rows[0], order);
  const taken = ROLES.filter((role) => roles[role] >= 0).map(
    (role) => `${quote(rows[0][roles[role]] ?? "")} for a ${role}`,
  );
  warn(
    `${name}: with no header to go by, took ${taken.join(", ")}${reason ? `, as ${reason}` : ""}. If not, give \`columns\`.`,
  );
  return { ...body, ...roles };
}

function headerOrPair(name: string, row: string[], order: string[]): RelvecError {
  const names = order.flatMap((role, i) =>
    role === "_" ? [] : `${role}=${row[i]?.replace(/[`",]/g, "").slice(0, 60)}`,
  );
  return new RelvecError(
    `${name}: cannot tell whether the row ${show(row)} is a pair. If it is, give \`columns: "${order}"\`; if it is the header, give \`columns: "${names}"\`.`,
  );
}

export function positionOf(header: string[], name: string): number {
  return header.includes(name)
    ? header.indexOf(name)
    : header.findIndex((cell) => plainName(cell) === (plainName(name) || name));
}

/** The names in `columns`, without the roles that they are given. */
export function chosenNames(wanted: string[]): string[] {
  return [...(assignments(wanted)?.values() ?? wanted)];
}

/** Reads `wanted` as the names that a header gives to the head, the relation if there are three, and the tail. */
export function rolesByChoice(header: string[], wanted: string[]): Roles | undefined {
  const assigned = assignments(wanted);
  const found = chosenNames(wanted).map((name) => positionOf(header, name));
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

/** The header that a table has although `columns` gives an order or numbers, which then go before its names. */
function bodyForOrder(sample: TableRows, options: ReaderOptions): Body {
  const { name, warn, header: headed = true } = options;
  if (!headed) return { header: Array(Math.max(2, sample.cells[0].length)).fill(""), start: 0, hasHeader: false };
  const found = findHeader(sample, rolesByName, () => false);
  if (!found) return unknownBody(sample, options);
  // With the order given, "part, whole" is as likely a pair as a header, and a pair must not be lost.
  if (!found.doubtful || found.relation >= 0 || filled(found.header) > 2) return found;
  warn(`${name}: took ${show(found.header)} for a pair. If it is a header, give its names in \`columns\`.`);
  return bareBody(sample);
}

function chosenLayout(sample: TableRows, wanted: string[], options: ReaderOptions): TableLayout {
  const assigned = assignments(wanted);
  const names = chosenNames(wanted);
  const numbered = names.every((item) => /^[1-9]\d*$/.test(item));
  const order = assigned ? [...assigned.keys()] : numbered ? impliedOrder(wanted) : wanted.map(plainName);
  const isOrder = !assigned && order?.includes("head");
  const named =
    options.header !== false &&
    !numbered &&
    findHeader(
      sample,
      (row) => rolesByChoice(row, wanted),
      () => !isOrder,
    );
  if (named && named.head >= 0 && named.tail >= 0) return named;

  const { hasHeader, start, declared, header: given } = bodyForOrder(sample, options);
  // An order leaves out the index that pandas and R put first, if it is too short to include it.
  const skipped = Number(
    hasHeader && given[0] === "" && names.length < given.length && ROLES.some((role) => role === order?.[0]),
  );
  const roles = rolesAt(
    order ?? [],
    names.map((item, i) => (numbered ? Number(item) - 1 : i + skipped)),
  );
  const refuse = (problem: string): RelvecError =>
    new RelvecError(
      `${options.name}: \`columns: "${wanted}"\` ${problem}. The table starts with ${show(hasHeader ? given : sample.cells[start])}.`,
    );
  if (roles.head < 0 || roles.tail < 0 || (assigned && !numbered)) {
    throw refuse("is neither an order, such as head,relation,tail, nor the table's names for those columns");
  }
  const used = Object.values(roles).filter((at) => at >= 0);
  if (Math.max(...used) >= given.length) throw refuse("asks for more columns than there are");
  if (new Set(used).size < used.length || ROLES.some((role) => order?.indexOf(role) !== order?.lastIndexOf(role))) {
    throw refuse("names a column twice");
  }
  const header = given.map((cell, i) => cell || (!numbered && order?.[i - skipped] ? wanted[i - skipped] : ""));
  return { hasHeader, start, declared, header, ...roles };
}

function namedLayout(sample: TableRows, { name, warn }: ReaderOptions): TableLayout | undefined {
  const layout = findHeader(sample, rolesByName, (row) => {
    throw headerOrPair(name, row, ["head", "tail"]);
  });
  if (!layout) return undefined;
  const { header, head, tail } = layout;
  // A column between the terms is their relation, whatever it is called, if it holds the same few words.
  const between = column(sample.cells.slice(layout.start), head + 1);
  if (layout.relation < 0 && tail === head + 2 && !plainName(header[head + 1]).startsWith(plainName(header[head]))) {
    if (!between.every(isNumber) && 2 * new Set(between).size <= between.length) layout.relation = head + 1;
  }
  if (layout.relation >= 0 && layout.relation !== rolesByName(header)?.relation) {
    warn(
      `${name}: took the column ${quote(header[layout.relation])} for the relation, by what it holds. If not, give \`columns\`.`,
    );
  }
  const [from, to] = [head, tail].map((i) => /_ID\((.*)\)$/.exec(header[i])?.[1]);
  const heads = new Set(from === to ? [] : column(sample.cells, head));
  const both = column(sample.cells, tail).find((id) => heads.has(id));
  if (both) {
    throw new RelvecError(
      `${name} has the id ${quote(both)} in two id spaces, which would become one term. Export ids that are unique in the graph.`,
    );
  }
  if (layout.doubtful) {
    warn(
      `${name}: took ${quote(header[head])} and ${quote(header[tail])} for the headers of the head and the tail. If not, give \`columns\`.`,
    );
  }
  return layout;
}

/** Works out how to read a table from its first rows and, if they were given, the columns. */
export function findLayout(sample: TableRows, options: ReaderOptions): TableLayout {
  const { name, columns, warn } = options;
  const rows = sample.cells;
  if (options.header === false && !columns) {
    if (filled(rows[0]) === 2) return chosenLayout(sample, ["head", "tail"], options);
    throw new RelvecError(
      `${name} starts with ${show(rows[0])}, and not with two terms. Give the order, as in \`columns: "head,relation,tail"\`.`,
    );
  }
  const layout = columns
    ? chosenLayout(sample, columns, options)
    : (namedLayout(sample, options) ?? guessLayout(sample, options));
  const at = layout.start - 1 - Number(isRule(rows[layout.start - 1] ?? []));
  const above = layout.hasHeader
    ? fullRowsAbove(rows, 0, at)
    : rows.slice(0, layout.start - Number(layout.declared !== undefined));
  const title = above.find((row) => !isComment(row, -1));
  if (title) warn(`${name}: took ${show(title)} for a title, and not for a pair.`);
  return layout;
}
