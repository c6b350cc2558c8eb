// NetworkX ends each edge with its attributes, as in `wheel car {'relation': 'part of', 'weight': 2}`.
import type { TableRows } from "../pair.js";
import { lookAhead } from "../text.js";
import { isComment } from "./cells.js";
import { relationByName } from "./headers.js";

/** The attributes at the end of a line, whose commas separate no cells. */
export const ATTRIBUTES = /(?<=[\t ])\{['"].{0,999}\}\s*$/;
/** An attribute whose value is text, in Python or in JSON. */
const ENTRY = /(['"])([^'"]{1,99})\1: ?(['"])((?:\\.|[^\\])*?)\3/g;
const LONGEST = 1000;

const isEdge = (cells: string[]): boolean => cells.length === 3 && /^\{.*\}$/s.test(cells[2]);

function textsIn(attributes: string): Map<string, string> {
  const entries = attributes.slice(0, LONGEST).matchAll(ENTRY);
  return new Map(Array.from(entries, ([, , key, , value]) => [key, value.replace(/\\(["'\\])/g, "$1")]));
}

/** Gives the relation among such attributes a column of its own, under a header. Other tables pass unchanged. */
export async function* withAttributes(table: AsyncIterable<TableRows>): AsyncGenerator<TableRows> {
  const isRow = (cells: string[]): boolean => !isComment(cells, 3);
  const [seen, all] = await lookAhead(table, ({ cells }) => cells.some(isRow));
  const first = seen.at(-1)?.cells.slice(0, 100).filter(isRow) ?? [];
  const keys = first.every(isEdge) ? [...new Set(first.flatMap((cells) => [...textsIn(cells[2]).keys()]))] : [];
  const key = keys[relationByName(keys)];
  if (key === undefined) return yield* all;
  yield { cells: [["head", "tail", "relation", "attributes"]], lines: [0] };
  for await (const rows of all) {
    const spread = (cells: string[]) =>
      isEdge(cells) ? cells.toSpliced(2, 0, textsIn(cells[2]).get(key) ?? "") : cells;
    yield { ...rows, cells: rows.cells.map(spread), ascii: false };
  }
}
