// JSON as text: parsed without losing a digit, with the line of any fault, and written back.
import type { OpenSource } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { quote } from "../util/text.js";
import { countLines, lineError, readBlocks } from "./text.js";

/** A number that a double cannot hold, such as an id of 19 digits. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  toString(): string {
    return this.digits;
  }

  toJSON(): string {
    return this.digits;
  }
}

/** Strings end a little above this. */
const MAX_MIB = 500;
/** A pattern that starts with this passes over what strings hold. */
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?`;
const NUMBERS = `${STRING}|(NaN|-?Infinity|-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][+-]?\\d+)?)`;
const NOT_A_VALUE = String.raw`(?![\s"\d{[-]|true|false|null|NaN|Infinity)`;
const MISSING_VALUE = `${STRING}|((?:^|[,:])\\s*${NOT_A_VALUE}|\\[\\s*(?!\\])${NOT_A_VALUE})`;
const MARK = "\0number";

/** Whether the text may hold a number that `JSON.parse` would change or refuse. */
export function hasOddNumbers(text: string): boolean {
  return /[\s:,[]-?(\d{16}|\d+\.\d{17}|[\d.]+[eE][+-]?\d{3}|NaN|Infinity)/.test(text);
}

/** Python writes NaN for a missing value, which becomes null. */
export function parseExactly(text: string): unknown {
  const numbers: ExactNumber[] = [];
  const marked = text.replace(new RegExp(NUMBERS, "g"), (token, number) => {
    if (/^(NaN|-?Infinity)$/.test(number)) return "null";
    if (!number || String(Number(number)) === number) return token;
    const significant = token.replace(/^[-0.]+|\.|e.*/gi, "").length;
    const fits = /[.e]/i.test(token) ? significant <= 17 && !/e[+-]?\d{3}/i.test(token) : significant < 16;
    return fits ? token : JSON.stringify({ [MARK]: numbers.push(new ExactNumber(token)) - 1 });
  });
  return numbers.length ? JSON.parse(marked, (_, value) => numbers[value?.[MARK]] ?? value) : JSON.parse(marked);
}

/** Engines give a position for most faults, but not for a missing value. */
function faultAt(text: string): number {
  const end = text.trimEnd().length;
  try {
    JSON.parse(text.replace(/NaN|Infinity/g, (word) => "1".repeat(word.length)));
  } catch (error) {
    const position = /at position (\d+)/.exec((error as Error).message);
    if (position) return Math.min(end, Number(position[1]));
  }
  for (const { 1: before, index } of text.matchAll(new RegExp(MISSING_VALUE, "g"))) {
    if (before !== undefined) return Math.min(end, index + before.length);
  }
  return end;
}

/** Parses one document. Several in a row, as `jq` prints them, give an array. */
export function parseJson(text: string, name: string): unknown {
  const parse = hasOddNumbers(text) ? parseExactly : JSON.parse;
  const joined = () => `[${text.replace(/(?<=[}\]])(?=[^\S\n]*\n\s*[{[])/g, ",")}]`;
  for (const whole of [() => text, joined]) {
    try {
      return parse(whole());
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  const several = joined().length > text.length + 2;
  const read = several ? joined().slice(0, -1) : text;
  const at = faultAt(read);
  const rest = read.slice(at, at + 100).trim();
  const problem = rest ? `at ${quote(rest.split("\n")[0])}` : "as the file ends too early. Fetch or write it again";
  throw lineError(name, 1 + countLines(read.slice(0, at)), `is not valid JSON, ${problem}`);
}

/** A whole document, which may be one long line. */
export async function readJson(source: OpenSource): Promise<{ text: string; value: unknown }> {
  let text = "";
  for await (const block of readBlocks(source, true)) {
    text += block.text;
    if (text.length > MAX_MIB << 20) {
      throw new RelvecError(`${source.name} is past the limit of ${MAX_MIB} MiB for JSON. Use JSON Lines.`);
    }
  }
  return { text, value: parseJson(text, source.name) };
}

/** As `JSON.stringify`, but an `ExactNumber` is written as a number. */
export function jsonText(value: unknown): string {
  if (value instanceof ExactNumber) return value.digits;
  if (Array.isArray(value)) return `[${value.map(jsonText)}]`;
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return JSON.stringify(value) ?? "null";
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${jsonText(field)}`)}}`;
}
