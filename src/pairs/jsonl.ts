import { quote } from "../platform/errors.js";
import { rolesByChoice } from "./columns.js";
import { fieldNames, relationByName, rolesByName } from "./headers.js";
import type { Reading } from "./options.js";
import { type Batch, type Pair, relationOf, setField } from "./pair.js";
import { type Block, lineError, linesOf } from "./text.js";

type Fail = (problem: string) => never;

function parseObject(text: string, fail: Fail): Record<string, unknown> {
  try {
    const value = JSON.parse(text);
    if (value && typeof value === "object" && !Array.isArray(value)) return value;
  } catch {}
  return fail(`is not one JSON object: ${quote(text)}. JSON Lines has one on each line, as \`jq -c\` writes them`);
}

function textOf(value: unknown, key: string, fail: Fail): string {
  if (typeof value === "string") return value.trim();
  if (value == null) return "";
  // Any other number may have lost digits, or its spelling, in being parsed.
  if (typeof value === "boolean" || Number.isSafeInteger(value)) return String(value);
  return fail(`has ${quote(JSON.stringify(value))} for ${quote(key)}. Make it a string`);
}

/** Reads JSON Lines. The first object says which keys hold the terms, and the first with a relation which holds that. */
export async function* jsonPairs(blocks: AsyncIterable<Block>, reading: Reading): AsyncGenerator<Batch> {
  const { name, columns, reserved } = reading;
  let [head, tail, relation]: (string | undefined)[] = [];
  let [lastKeys, fields]: string[][] = [[], []];
  let line = 0;
  const fail: Fail = (problem) => {
    throw lineError(name, line, problem);
  };

  function learn(keys: string[]): void {
    if (head === undefined) {
      const roles = columns ? rolesByChoice(keys, columns) : rolesByName(keys);
      if (!roles || roles.head < 0 || roles.tail < 0) {
        const found = keys.slice(0, 12).map(quote).join(", ");
        fail(`has the keys ${found}. Say which to read, as in --columns head=KEY,relation=KEY,tail=KEY`);
      }
      [head, tail, relation] = [keys[roles.head], keys[roles.tail], keys[roles.relation]];
    }
    const at = (key?: string): number => (key === undefined ? -1 : keys.indexOf(key));
    if (!columns) relation ??= keys[relationByName(keys, [at(head), at(tail)])];
    fields = fieldNames(keys, { head: at(head), tail: at(tail), relation: at(relation) }, reserved);
    lastKeys = keys;
  }

  function toPair(object: Record<string, unknown>): Pair {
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
      fail(`has no ${quote((pair.head ? tail : head) ?? "head")}. Fill it in or remove the line`);
    return pair;
  }

  for await (const block of blocks) {
    const batch: Batch = { pairs: [], lines: [] };
    for (const [i, raw] of linesOf(block.text).entries()) {
      const text = raw.trim();
      if (!text) continue;
      line = block.line + i;
      batch.pairs.push(toPair(parseObject(text, fail)));
      batch.lines.push(line);
    }
    yield batch;
  }
}
