// Which column is which, from the values alone. The result is always told to the user, who is asked if it is not plain.
import { column, isInteger, isNumber, share } from "./cells.js";
import { type Roles, soundsLikeHeader } from "./headers.js";

export interface Guess extends Roles {
  reason?: string;
}

/** Tools that write no header, by what each of their columns holds. */
const KNOWN_LAYOUTS = [
  { name: "ConceptNet", cells: [/^\/a\/\[/, /^\/r\//, /./, /./], head: 2, relation: 1, tail: 3 },
  { name: "OpenKE", counted: true, cells: [/^\d+$/, /^\d+$/, /^\d+$/], head: 0, relation: 2, tail: 1 },
];

interface Column {
  cells: string[];
  values: Set<string>;
  /** How many values it has, scaled to a full column, or one with a few remarks would pass for the relation. */
  size: number;
}

/** Whether one of three columns is the relation, beside the other two, in a table of so many rows. */
type Evidence = (relation: Column, head: Column, tail: Column, rows: number) => boolean;

/** How many cells of a column show how it is spelt. */
const FORM_SAMPLE = 200;
const RELATION_WORDING = [
  /^(is|has|was|are|can)([ _-]|[A-Z]|a$)/,
  /[ _-](of|in|by|to|for|with|at|on|as|from)$/i,
  /[a-z](Of|In|By|To|For|With|At|As|From)$/,
  /^_?(hyper|hypo|mero|holo|syno|anto)nym/i,
];

/** What a column's identifiers start with, such as `Q`, `/m/` or `GO:`; `0` for numbers; empty for words. */
function idForm(cell: string): string {
  return isNumber(cell) ? "0" : (/^(\S*[:/#]|[A-Za-z_-]+(?=\d+$))/.exec(cell)?.[0] ?? "");
}

/** The form that nearly all of the cells have, if there is one. */
function usualForm(all: string[]): string {
  const cells = all.slice(0, FORM_SAMPLE);
  const form = idForm(cells[cells.length >> 1] ?? "");
  return share(cells, (cell) => idForm(cell) === form) >= 0.9 ? form : "";
}

function shared(a: Column, b: Column): number {
  let both = 0;
  for (const value of a.values) if (b.values.has(value)) both++;
  return both;
}

const jaccard = (a: Column, b: Column): number => shared(a, b) / (a.values.size + b.values.size - shared(a, b));
/** Numbers that count different things coincide by chance. */
function containment(a: Column, b: Column): number {
  return a.cells.every(isInteger) ? 0 : shared(a, b) / Math.min(a.values.size, b.values.size);
}

function overlap(measure: typeof jaccard): Evidence {
  return (relation, head, tail, rows) => {
    const between = measure(head, tail);
    const others = Math.max(measure(relation, head), measure(relation, tail));
    return between >= 0.5 && shared(head, tail) > 1 && 2 * others < between && relation.size < 0.9 * rows;
  };
}

const sameForm: Evidence = (relation, head, tail) => {
  const form = usualForm(head.cells);
  const repeats = 2 * relation.size <= Math.max(head.size, tail.size);
  return (
    repeats &&
    form !== "" &&
    form === usualForm(tail.cells) &&
    share(relation.cells.slice(0, FORM_SAMPLE), (cell) => idForm(cell) === form) < 0.1
  );
};

const wording: Evidence = (...[relation, head, tail]) => {
  const worded = ({ values }: Column) =>
    share([...values].slice(0, FORM_SAMPLE), (value) => RELATION_WORDING.some((end) => end.test(value)));
  return worded(relation) >= 0.5 && Math.max(worded(head), worded(tail)) <= 0.1;
};

/** Two columns of few values are relations and hubs, and their sizes do not tell which is which. */
const fewValues: Evidence = ({ size }, head, tail, rows) => {
  const many = (other: Column): boolean =>
    2 * size <= other.size &&
    (2 * other.size > rows || other.size > 250 || (other.size >= 5 * size && 4 * other.size > rows));
  // A file that is sorted by head may have few heads in its first rows.
  const runs = head.cells.filter((cell, i) => cell !== head.cells[i - 1]).length;
  return many(tail) && (many(head) || head.size >= 5 * size || runs === head.values.size);
};

/** The surer kinds first. Those of one rank must agree. */
const EVIDENCE: [reason: string, Evidence][][] = [
  [
    ["heads and tails share their values", overlap(jaccard)],
    ["heads and tails are identifiers of one form", sameForm],
    ["the relations are worded as such", wording],
  ],
  [
    ["heads and tails share their values", overlap(containment)],
    ["the relation has far fewer values", fewValues],
  ],
];

function findRelation(rows: string[][], three: number[]): Guess | undefined {
  const columns = three.map((i) => {
    const cells = column(rows, i);
    const values = new Set(cells);
    return { cells, values, size: Math.round((values.size * rows.length) / cells.length) };
  });
  for (const kinds of EVIDENCE) {
    const found: Guess[] = [];
    for (const [r, h, t] of [
      [1, 0, 2],
      [2, 0, 1],
      [0, 1, 2],
    ]) {
      const [reason, kind] = kinds.find(([, holds]) => holds(columns[r], columns[h], columns[t], rows.length)) ?? [];
      // Few values in the first column are more often the heads of a sorted file.
      if (r === 0 && kind === fewValues && (found.length || columns[0].size < 2)) continue;
      if (reason) found.push({ head: three[h], tail: three[t], relation: three[r], reason });
    }
    if (found.length) return found.length === 1 ? found[0] : undefined;
  }
  return undefined;
}

/** Row numbers, also those that are left after a filter. */
function countsUp(cells: string[]): boolean {
  return (
    cells.length > 1 && cells.every((cell, i) => /^\d+\.?$/.test(cell) && (!i || Number(cell) > Number(cells[i - 1])))
  );
}

/** Scores, dates and attributes in braces are neither terms nor relations. */
function isMeasure(cells: string[]): boolean {
  if (cells.every(isNumber)) return cells.some((cell) => /[.,]\d/.test(cell));
  return cells.every((cell) => /^(\d{4}-\d\d-\d\d|\{.*\}$)/.test(cell));
}

/** `counted` says that a count stands above the rows. */
export function guessRoles(rows: string[][], among: number[], counted: boolean): Guess | undefined {
  for (const { name, cells, counted: needsCount, ...roles } of KNOWN_LAYOUTS) {
    const fits = rows.every((row) => cells.every((pattern, i) => pattern.test(row[i] ?? "")));
    if (fits && (counted || !needsCount)) return { ...roles, reason: `that is the layout of ${name}` };
  }
  let columns = among;
  const cellsOf = new Map(among.map((i) => [i, column(rows, i)]));
  const drop = (least: number, test: (cells: string[], i: number) => boolean): boolean => {
    const kept = columns.filter((i) => !test(cellsOf.get(i) ?? [], i));
    const dropped = kept.length >= least && kept.length < columns.length;
    if (dropped) columns = kept;
    return dropped;
  };
  const integers = among.filter((i) => cellsOf.get(i)?.every(isInteger));
  // Beside other columns of numbers, rising numbers may be the ids of sorted heads.
  const mayCount = among.length > 3 || !integers.some((i) => i !== among[0]);
  const numbered = mayCount && drop(1, (cells, i) => i === among[0] && countsUp(cells));
  drop(2, isMeasure);
  drop(3, (cells) => cells.every(isNumber));
  drop(3, (cells) => share(cells.slice(0, FORM_SAMPLE), (cell) => cell.split(" ", 6).length > 5) > 0.8);
  if (columns.length === 3) return findRelation(rows, columns);
  if (columns.length !== 2) return undefined;
  // In `1, is_a, animal` the numbers are heads.
  if (numbered && column(rows, columns[0]).every((cell) => RELATION_WORDING.some((end) => end.test(cell))))
    return undefined;
  return {
    head: columns[0],
    tail: columns[1],
    relation: -1,
    reason: numbered ? "the first column counts up" : undefined,
  };
}

/** Whether words stand above a column of numbers or identifiers, which only a header explains. */
export function isPlainlyHeader(rows: string[][]): boolean {
  const [first, ...rest] = rows.slice(0, FORM_SAMPLE);
  if (first.some((cell) => isNumber(cell) || /^(na|nan|null|none)$/i.test(cell))) return false;
  return first.some((cell, i) => {
    const cells = column(rest, i);
    if (!cell || idForm(cell) || cells.length < rest.length) return false;
    return cells.length >= 5 && usualForm(cells) !== "" && cells.every(idForm);
  });
}

const letterCase = (cell: string): number => Number(/^\p{Lu}/u.test(cell)) - Number(/^\p{Ll}/u.test(cell));

/** Whether the first row is so unlike the rest that it may be a header with names of its own. */
export function standsOut(rows: string[][], { head, tail, relation }: Roles): boolean {
  const [first, rest] = [rows[0], rows.slice(1)];
  if (!rest.length) return false;
  // `node1` is a term where `node2` stands below it.
  const named = (i: number): boolean =>
    soundsLikeHeader(first[i] ?? "") && share(column(rest.slice(0, 20), i), soundsLikeHeader) < 0.5;
  if (named(head) && named(tail) && !column(rest, relation).includes(first[relation])) return true;
  if (
    first.some((cell, i) => cell && !isNumber(cell) && rest.length > 1 && rest.every((row) => isNumber(row[i] ?? "")))
  )
    return true;
  const style = letterCase(first[head] ?? "");
  if (style && style === letterCase(first[tail] ?? "")) {
    const unlike = [head, tail].map((i) =>
      share(column(rest.slice(0, FORM_SAMPLE), i), (cell) => letterCase(cell) === -style),
    );
    if ((rest.length > 1 && Math.min(...unlike) >= 0.9) || (rest.length >= 8 && Math.max(...unlike) === 1)) return true;
  }
  if (relation < 0 || rest.length < 5 || rest.some((row) => row.some((cell) => first.includes(cell)))) return false;
  const counts = new Map<string, number>();
  for (const name of column(rest, relation)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return ![...counts.values()].includes(1);
}
