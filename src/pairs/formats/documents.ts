// Where the records are in a JSON document that is one object.
import { RelvecError } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import type { ReaderOptions } from "../options.js";
import { inBatches, type Records } from "../pair.js";
import { lookAhead } from "../text.js";
import { isInteger, show } from "./cells.js";

export type Fields = Record<string, unknown>;

/** What is looked for: pairs, or terms with their names. */
export interface Sought {
  /** Whether this value is one of them. */
  isRecord(value: unknown): boolean;
  /** Whether these are the names of their fields. */
  isHeader(keys: string[]): boolean;
  /** The records of an object that holds several lists of them, if its keys mean something. */
  join(lists: [string, unknown[]][]): unknown[] | undefined;
  /** The records of an object that holds no list of them, if it has one for each key. */
  keyed(document: Fields): unknown[] | undefined;
}

const MAX_DEPTH = 3;

export function isFields(value: unknown): value is Fields {
  return Boolean(value) && Object.getPrototypeOf(value) === Object.prototype;
}

/** The value of a key, or of a path such as `h.name` or `entities.0`. */
export function valueAt(record: unknown, path: string): unknown {
  const own = (value: unknown, key: string) =>
    typeof value === "object" && value && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined;
  return own(record, path) ?? (path.includes(".") ? path.split(".").reduce(own, record) : undefined);
}

/** The values that are not objects themselves, with their paths. */
export function leaves(record: Fields, depth = MAX_DEPTH, prefix = ""): [string, unknown][] {
  return Object.entries(record).flatMap(([key, value]): [string, unknown][] =>
    depth > 1 && isFields(value) ? leaves(value, depth - 1, `${prefix}${key}.`) : [[prefix + key, value]],
  );
}

/** The rows of a table that is stored by columns, or as names and data, as pandas and R can write it. */
function tableRecords(document: Fields, { isHeader }: Sought): unknown[] | undefined {
  const { columns, data } = document;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
  }
  const entries = Object.entries(document) as [string, Fields][];
  if (entries.length < 2 || !entries.every(([, values]) => Array.isArray(values) || isFields(values))) return undefined;
  const rows = Object.keys(entries[0][1]);
  if (entries.some(([, values]) => Object.keys(values).length !== rows.length)) return undefined;
  if (!isHeader(Object.keys(document)) || Object.values(entries[0][1]).some(isFields)) return undefined;
  // pandas can also write an object for each row, under its number.
  const byRow = entries.length > rows.length && entries.every(([key]) => isInteger(key));
  if (byRow || (isHeader(rows) && !rows.every(isInteger))) return undefined;
  return rows.map((row) => Object.fromEntries(entries.map(([name, values]) => [name, values[row]])));
}

function recordsIn(
  document: Fields,
  sought: Sought,
  { name, sheet }: ReaderOptions,
): [path: string, unknown[] | undefined] {
  const table = sheet === undefined && tableRecords(document, sought);
  if (table) return ["", table];
  const lists = leaves(document).filter(
    (leaf): leaf is [string, unknown[]] => Array.isArray(leaf[1]) && typeof leaf[1][0] === "object",
  );
  const paths = (some: typeof lists) => show(some.map(([path]) => path));
  if (sheet !== undefined) {
    const chosen = lists.find(([path]) => path === sheet);
    if (chosen) return chosen;
    throw new RelvecError(`${name} has no list named ${quote(sheet)}. Its lists are ${paths(lists) || "none"}.`);
  }
  const fitting = lists.filter(([, [first]]) => Array.isArray(first) || sought.isRecord(first));
  if (fitting.length === 1) return fitting[0];
  // The keys of a list that does not fit make a better message than those of the document.
  if (!fitting.length) return (lists.length <= 2 && lists.at(-1)) || ["", sought.keyed(document)];
  const joined = sought.join(fitting);
  if (joined) return ["", joined];
  throw new RelvecError(`${name} has several lists: ${paths(fitting)}. Choose one with \`sheet\`.`);
}

/** If the file is one object that holds the records, those, and the `nodes` that are listed beside them. */
export async function openDocument(
  batches: AsyncIterable<Records>,
  sought: Sought,
  options: ReaderOptions,
): Promise<{ records: AsyncIterable<Records>; nodes?: unknown }> {
  let count = 0;
  const [seen, all] = await lookAhead(batches, ({ values }) => {
    count += values.length;
    return count > 1 || sought.isRecord(values[0]);
  });
  const [document] = seen.flatMap(({ values }) => values);
  if (count !== 1 || !isFields(document) || sought.isRecord(document)) return { records: all };
  const [path, values] = recordsIn(document, sought, options);
  if (!values) return { records: all };
  return { records: inBatches(values, "item"), nodes: valueAt(document, path.replace(/[^.]*$/, "nodes")) };
}
