// Pairs and rows from records with named fields, as JSON and Parquet have them.
import { count, quote } from "../../util/text.js";
import { ExactNumber, jsonText } from "../json-text.js";
import type { ReaderOptions } from "../options.js";
import { type Pair, type PairBatch, type Records, relationOf, setField, type TableRows } from "../pair.js";
import { lineError, lookAhead } from "../text.js";
import { show } from "./cells.js";
import { chosenNames, rolesByChoice } from "./columns.js";
import { addRow } from "./delimited.js";
import { type Fields, isFields, leaves, openDocument, type Sought, valueAt } from "./documents.js";
import { fieldNames, labelByName, type Roles, relationByName, rolesByName, unnamedColumns } from "./headers.js";
import { hasSpans, spanRecords } from "./spans.js";
import { SAMPLE_ROWS, tablePairs, withLabels } from "./table.js";

/** Where a term is an object, the first of these keys that it has is the term. */
const TERM_KEYS = ["name", "text", "word", "label", "value", "id"];
/** Lists under these keys are parts of a data set, and not the pairs of one relation. */
const PARTS = /train|test|^val|^dev|nodes|edges|pairs/i;
/** The keys under which a text has its triples. */
const LISTS = /tripl|spo|rel|fact|edge|pair/i;

/** The text of a term or a relation; undefined if the value is no such thing. */
function termOf(value: unknown): string | undefined {
  if (typeof value === "string") return value.trim();
  if (value == null) return "";
  // A fraction may have lost its spelling in being parsed, as 1.10 does.
  if (typeof value === "boolean" || value instanceof ExactNumber || Number.isSafeInteger(value)) return String(value);
  // FewRel writes a name, an id and a list of positions.
  if (Array.isArray(value)) return typeof value[0] === "string" && Array.isArray(value[2]) ? value[0] : undefined;
  const key = isFields(value) && TERM_KEYS.find((name) => typeof (value[name] ?? null) !== "object");
  return key ? termOf((value as Fields)[key]) : undefined;
}

function rolesOf(keys: string[], { columns }: ReaderOptions): Roles | undefined {
  const roles = columns ? rolesByChoice(keys, columns) : rolesByName(keys);
  return roles && roles.head >= 0 && roles.tail >= 0 ? roles : undefined;
}

/** A record's keys, and those paths into it that `columns` names. */
function keysOf(record: Fields, { columns = [] }: ReaderOptions): string[] {
  const paths = chosenNames(columns).filter((path) => path.includes(".") && valueAt(record, path) !== undefined);
  return [...new Set([...Object.keys(record), ...paths])];
}

function isPair(value: unknown, options: ReaderOptions, test = (_: unknown) => true): value is Fields {
  if (!isFields(value)) return false;
  const keys = keysOf(value, options);
  const roles = rolesOf(keys, options);
  const terms = roles ? [roles.head, roles.tail].map((i) => valueAt(value, keys[i])) : [];
  return terms.length > 0 && terms.every((term) => termOf(term) !== undefined && test(term));
}

/**
 * The pairs inside a record that is none itself: the one that it wraps, as Cytoscape's `data` does, or a list of them,
 * which then carry its text.
 */
function innerPairs(record: unknown, options: ReaderOptions): unknown[] | undefined {
  if (!isFields(record)) return undefined;
  const entries = Object.entries(record);
  const wrapped = entries.find(([, value]) => isPair(value, options));
  if (wrapped) return [wrapped[1]];
  const texts = Object.fromEntries(entries.filter(([, value]) => typeof value !== "object"));
  for (const [key, list] of entries) {
    if (!Array.isArray(list)) continue;
    const [first] = list;
    const named = LISTS.test(key);
    // Numbers would be positions in the record's own list of entities.
    const isTriple = named && Array.isArray(first) && first.every((cell) => typeof cell === "string");
    const isObject = isPair(first, options, (term) => typeof term !== "number");
    if (isTriple || isObject) return list.map((item) => ({ ...item, ...outerFields(texts, item, options) }));
  }
  return entries.some(([key, value]) => LISTS.test(key) && Array.isArray(value) && !value.length) ? [] : undefined;
}

/** The outer record's fields, renamed where they would replace one of the item's or pass for a part of the pair. */
function outerFields(outer: Fields, item: unknown, options: ReaderOptions): Fields {
  const taken = (key: string) => key in Object(item) || (!options.columns && relationByName([key]) >= 0);
  return Object.fromEntries(Object.entries(outer).map(([key, value]) => [taken(key) ? `outer_${key}` : key, value]));
}

function soughtPairs(options: ReaderOptions): Sought {
  const isRecord = (value: unknown) =>
    isPair(value, options) || hasSpans(value) || (isFields(value) && isPair(value.data ?? value.row, options));
  const isHeader = (keys: string[]) => Boolean(rolesOf(keys, options) ?? unnamedColumns(keys));
  return {
    isRecord,
    isHeader,
    keyed: (document) =>
      isHeader(Object.keys(Object.values(document).find(isFields) ?? {})) ? Object.values(document) : undefined,
    join(lists) {
      const bare = (item: unknown) =>
        Array.isArray(item) ? item.length === 2 : relationByName(Object.keys(Object(item))) < 0;
      if (lists.some(([key, [first]]) => PARTS.test(key) || !bare(first))) return undefined;
      options.warn(
        `${options.name}: took the names of its ${count(lists.length, "list")}, such as ${quote(lists[0][0])}, for relations. \`sheet\` reads one list.`,
      );
      return lists.flatMap(([relation, items]) =>
        items.map((item) =>
          Array.isArray(item) ? { head: item[0], tail: item[1], relation } : { ...(item as Fields), relation },
        ),
      );
    },
  };
}

/** Notes the name of a graph's node. Links refer to it by its id or, in d3's files, by its position. */
function addLabel(labels: Map<string, string>, node: unknown, position?: number): void {
  if (!isFields(node)) return;
  const fields = leaves(node);
  const id = termOf(node.id ?? valueAt(node, "data.id"));
  const label = termOf(fields[labelByName(fields.map(([path]) => path))]?.[1]);
  const byPosition = position !== undefined && typeof node.id !== "number";
  const [key, text] = byPosition ? [String(position), label || id] : [id, label];
  if (key && text && key !== text) labels.set(key, text);
}

/** The first record says which keys hold the terms, and the first with a relation which holds that. */
function pairMaker(options: ReaderOptions): (record: unknown, fail: (problem: string) => never) => Pair {
  const { columns, reserved } = options;
  let [head, tail, relation]: (string | undefined)[] = [];
  let [lastKeys, fields, spare]: string[][] = [[], [], []];

  return (record, fail) => {
    if (!isFields(record))
      return fail(`is not an object: ${quote(jsonText(record))}. Write each pair as {"head": …, "tail": …}`);
    const keys = Object.keys(record);
    if (head === undefined) {
      const names = keysOf(record, options);
      const advice = 'Say which to read, as in `columns: "head=KEY,relation=KEY,tail=KEY.INNER"`';
      const roles =
        rolesOf(names, options) ?? fail(`has the keys ${show(leaves(record).map(([path]) => path))}. ${advice}`);
      [head, tail, relation] = [names[roles.head], names[roles.tail], names[roles.relation]];
    }
    if (keys.length !== lastKeys.length || keys.some((key, i) => key !== lastKeys[i])) {
      const at = (key?: string): number => (key === undefined ? -1 : keys.indexOf(key));
      if (!columns) relation ??= keys[relationByName(keys, [at(head), at(tail)])];
      fields = fieldNames(keys, { head: at(head), tail: at(tail), relation: at(relation) }, reserved);
      spare = fieldNames(keys, { head: -1, tail: -1, relation: -1 }, reserved);
      lastKeys = keys;
    }
    const text = (key = ""): string => {
      const value = valueAt(record, key);
      const advice = typeof value === "number" ? "Make it a string" : `Name a part of it in \`columns\`, as ${key}.KEY`;
      return termOf(value) ?? fail(`has ${quote(jsonText(value))} for ${quote(key)}. ${advice}`);
    };
    const pair: Pair = { head: text(head), tail: text(tail) };
    if (!pair.head || !pair.tail) fail(`has no ${quote((pair.head ? tail : head) ?? "")}. Fill it in or remove it`);
    if (relation !== undefined) pair.relation = relationOf(text(relation));
    for (let i = 0; i < keys.length; i++) {
      const [field, value] = [fields[i], record[keys[i]]];
      if (field !== "head" && field !== "tail" && field !== "relation") setField(pair, field, value);
      // A term that is an object holds more than its name.
      else if (isFields(value) || Array.isArray(value)) setField(pair, spare[i], value);
    }
    return pair;
  };
}

function cellOf(value: unknown): string {
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value.join("|");
  return termOf(value) ?? jsonText(value);
}

/** Records as a table. Objects get a header, of the paths that the first of them have. */
export async function* recordRows(batches: AsyncIterable<Records>): AsyncGenerator<TableRows> {
  let seen = 0;
  const [first, all] = await lookAhead(batches, ({ values }) => {
    seen += values.length;
    return seen >= SAMPLE_ROWS;
  });
  const sample = first.flatMap(({ values }) => values).slice(0, SAMPLE_ROWS);
  const header = [...new Set(sample.filter(isFields).flatMap((record) => leaves(record).map(([path]) => path)))];
  if (header.length) yield { cells: [header], lines: [0] };
  for await (const { values, lines, unit } of all) {
    const rows: TableRows = { cells: [], lines: [], unit };
    for (const [i, value] of values.entries()) {
      const cells = isFields(value)
        ? header.map((path) => valueAt(value, path))
        : Array.isArray(value)
          ? value
          : [value];
      addRow(rows, cells.map(cellOf), lines[i]);
    }
    yield rows;
  }
}

/** Replaces each record with the pairs in it, and takes out the nodes that Neo4j's export has among them. */
async function* flatRecords(
  batches: AsyncIterable<Records>,
  labels: Map<string, string>,
  options: ReaderOptions,
): AsyncGenerator<Records> {
  let nested: boolean | undefined;
  for await (const { values, lines, unit } of batches) {
    const flat: Records = { values: [], lines: [], unit };
    for (const [i, value] of values.entries()) {
      if ((value as Fields)?.type === "node" && !isPair(value, options)) {
        addLabel(labels, value);
        continue;
      }
      const fail = (problem: string): never => {
        throw lineError(options.name, lines[i], problem, unit);
      };
      const spans = options.columns ? undefined : spanRecords(value, fail);
      nested ??= !spans && !isPair(value, options) && Boolean(innerPairs(value, options));
      for (const item of spans || (nested && innerPairs(value, options)) || [value]) {
        flat.values.push(item);
        flat.lines.push(lines[i]);
      }
    }
    yield flat;
  }
}

export async function* recordPairs(batches: AsyncIterable<Records>, options: ReaderOptions): AsyncGenerator<PairBatch> {
  const { records, nodes } = await openDocument(batches, soughtPairs(options), options);
  const labels = new Map<string, string>();
  const [seen, all] = await lookAhead(flatRecords(records, labels, options), ({ values }) => values.length > 0);
  const first = seen.at(-1)?.values[0];
  const byPosition = typeof valueAt(first, "source") === "number";
  if (Array.isArray(nodes)) for (const [i, node] of nodes.entries()) addLabel(labels, node, byPosition ? i : undefined);
  const mark = withLabels(options.name, labels);

  if (Array.isArray(first) || (isFields(first) && !isPair(first, options) && unnamedColumns(Object.keys(first)))) {
    for await (const batch of tablePairs(recordRows(all), options)) yield mark(batch);
    return;
  }
  const toPair = pairMaker(options);
  for await (const { values, lines, unit } of all) {
    let at = 0;
    const fail = (problem: string): never => {
      throw lineError(options.name, lines[at], problem, unit);
    };
    const pairs: Pair[] = [];
    for (; at < values.length; at++) pairs.push(toPair(values[at], fail));
    yield mark({ pairs, lines });
  }
}
