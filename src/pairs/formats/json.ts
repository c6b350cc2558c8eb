import type { OpenSource } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import type { ReaderOptions } from "../options.js";
import { type Pair, type PairBatch, relationOf, setField } from "../pair.js";
import { lineError, linesOf, readBlocks, type TextBlock } from "../text.js";
import { rolesByChoice } from "./columns.js";
import { fieldNames, relationByName, rolesByName } from "./headers.js";

type Fail = (problem: string) => never;

/** Parsed values, with the line of each. */
interface Items {
  values: unknown[];
  lines: number[];
  /** What messages call a line. */
  unit?: string;
}

const MAX_ARRAY_MIB = 256;
const BATCH = 4096;

/** The values of JSON Lines. */
async function* lineItems(blocks: AsyncIterable<TextBlock>, name: string): AsyncGenerator<Items> {
  for await (const block of blocks) {
    const items: Items = { values: [], lines: [] };
    for (const [i, raw] of linesOf(block.text).entries()) {
      const text = raw.trim();
      if (!text) continue;
      try {
        items.values.push(JSON.parse(text));
      } catch {
        // A fault on an earlier line is told first.
        yield items;
        const advice = "Give an array of objects, or one object on each line";
        throw lineError(name, block.line + i, `is not one JSON object: ${quote(text)}. ${advice}`);
      }
      items.lines.push(block.line + i);
    }
    yield items;
  }
}

/** The items of one JSON array. Their numbers stand in for their lines. */
async function* arrayItems(blocks: AsyncIterable<TextBlock>, name: string): AsyncGenerator<Items> {
  let whole = "";
  for await (const { text } of blocks) {
    whole += text;
    if (whole.length > MAX_ARRAY_MIB << 20) {
      throw new RelvecError(`${name} is past the limit of ${MAX_ARRAY_MIB} MiB for a JSON array. Use JSON Lines.`);
    }
  }
  let all: unknown[];
  try {
    all = JSON.parse(whole);
  } catch (error) {
    throw new RelvecError(`${name} is not valid JSON: ${(error as Error).message}.`);
  }
  for (let start = 0; start < all.length; start += BATCH) {
    const values = all.slice(start, start + BATCH);
    yield { values, lines: values.map((_, i) => start + i + 1), unit: "item" };
  }
}

function textOf(value: unknown, key: string, fail: Fail): string {
  if (typeof value === "string") return value.trim();
  if (value == null) return "";
  // Any other number may have lost digits, or its spelling, in being parsed.
  if (typeof value === "boolean" || Number.isSafeInteger(value)) return String(value);
  return fail(`has ${quote(JSON.stringify(value))} for ${quote(key)}. Make it a string`);
}

/** The first object says which keys hold the terms, and the first with a relation which holds that. */
async function* jsonPairs(items: AsyncIterable<Items>, options: ReaderOptions): AsyncGenerator<PairBatch> {
  const { name, columns, reserved } = options;
  let [head, tail, relation]: (string | undefined)[] = [];
  let [lastKeys, fields]: string[][] = [[], []];
  let [unit, line] = ["line", 0];
  const fail: Fail = (problem) => {
    throw new RelvecError(`${name}, ${unit} ${line}, ${problem}.`);
  };

  function learn(keys: string[]): void {
    if (head === undefined) {
      const roles = columns ? rolesByChoice(keys, columns) : rolesByName(keys);
      if (!roles || roles.head < 0 || roles.tail < 0) {
        const found = keys.slice(0, 12).map(quote).join(", ");
        fail(`has the keys ${found}. Say which to read, as in \`columns: "head=KEY,relation=KEY,tail=KEY"\``);
      }
      [head, tail, relation] = [keys[roles.head], keys[roles.tail], keys[roles.relation]];
    }
    const at = (key?: string): number => (key === undefined ? -1 : keys.indexOf(key));
    if (!columns) relation ??= keys[relationByName(keys, [at(head), at(tail)])];
    fields = fieldNames(keys, { head: at(head), tail: at(tail), relation: at(relation) }, reserved);
    lastKeys = keys;
  }

  function toPair(item: unknown): Pair {
    if (!item || typeof item !== "object" || Array.isArray(item)) {
      fail(`is not an object: ${quote(JSON.stringify(item))}. Write each pair as {"head": …, "tail": …}`);
    }
    const object = item as Record<string, unknown>;
    const keys = Object.keys(object);
    if (keys.length !== lastKeys.length || keys.some((key, i) => key !== lastKeys[i])) learn(keys);
    const pair: Pair = { head: "", tail: "" };
    if (relation !== undefined) pair.relation = undefined;
    for (let i = 0; i < keys.length; i++) {
      const [field, value] = [fields[i], object[keys[i]]];
      if (field === "head" || field === "tail") pair[field] = textOf(value, keys[i], fail);
      else if (field === "relation") pair.relation = relationOf(textOf(value, keys[i], fail));
      else setField(pair, field, value);
    }
    if (!pair.head || !pair.tail)
      fail(`has no ${quote((pair.head ? tail : head) ?? "head")}. Fill it in or remove the ${unit}`);
    return pair;
  }

  for await (const { values, lines, unit: called = unit } of items) {
    unit = called;
    const pairs = values.map((value, i) => {
      line = lines[i];
      return toPair(value);
    });
    yield { pairs, lines };
  }
}

export const jsonLinesPairs = (source: OpenSource, options: ReaderOptions) =>
  jsonPairs(lineItems(readBlocks(source), source.name), options);
export const jsonArrayPairs = (source: OpenSource, options: ReaderOptions) =>
  jsonPairs(arrayItems(readBlocks(source), source.name), options);
