// What an entry in a table of options says, and the checks and messages that follow from it.
import { RelvecError } from "./errors.js";
import { quote } from "./text.js";

/** The CLI reads `pairs` and a `mapping` from files, and passes a `source` on by name. `any` is checked where it is used. */
type OptionType = "integer" | "number" | "string" | "boolean" | "function" | "pairs" | "mapping" | "source" | "any";

export interface OptionRule {
  type: OptionType;
  min?: number;
  max?: number;
  above?: number;
  below?: number;
  choices?: readonly string[];
  /** It takes an array of such values; with `orOne`, also one alone. */
  list?: true | "orOne";
  required?: true;
  /** An option with no help has no flag. */
  help?: string;
  /** What help calls its value. */
  value?: string;
  /** Its flag, if that is not its name with hyphens. */
  flag?: string;
}

export type OptionTable<Options = Record<string, unknown>> = Record<keyof Options, OptionRule>;

const LARGEST_INTEGER = 2 ** 31 - 1;

/** What the value must be, if it is not that. */
function unmet(value: unknown, rule: OptionRule): string | false {
  const { type, choices, min, max, above, below } = rule;
  if (choices) return !choices.includes(value as string) && `one of ${choices.join(", ")}`;
  if (type === "any" || type === "source") return false;
  if (type === "pairs") return !Array.isArray(value) && "an array of pairs, such as readPairs gives";
  if (type === "mapping") return typeof value !== "object" && "a Map or an object. Read a file with readMapping";
  if (type === "boolean") return typeof value !== type && "true or false";
  if (type === "string" || type === "function") return typeof value !== type && `a ${type}`;

  const n = value as number;
  const whole = type === "integer";
  const most = whole && n > LARGEST_INTEGER ? (max ?? LARGEST_INTEGER) : max;
  const bounds = [
    [min, "at least", n >= Number(min)],
    [above, "above", n > Number(above)],
    [most, "at most", n <= Number(most)],
    [below, "below", n < Number(below)],
  ].filter(([bound]) => bound !== undefined);
  if ((whole ? Number.isInteger(n) : Number.isFinite(n)) && bounds.every(([, , holds]) => holds)) return false;
  return `a ${whole ? "whole " : ""}number, ${bounds.map(([bound, words]) => `${words} ${bound}`).join(" and ")}`;
}

function editDistance(a: string, b: string): number {
  let row = [...Array(b.length + 1).keys()];
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(row[j] + Number(a[i] !== b[j]), row[j + 1] + 1, next[j] + 1));
    row = next;
  }
  return row[b.length];
}

/** The names that `typed` may be a misspelling of, the nearest first. */
export function nearestNames(typed: string, names: Iterable<string>): string[] {
  const text = typed.slice(0, 200).toLowerCase();
  const distances = Array.from(names, (name) => [name, editDistance(text, name.slice(0, 200).toLowerCase())] as const);
  const near = distances.filter(([, distance]) => distance <= Math.ceil(text.length / 3));
  return near.sort((a, b) => a[1] - b[1]).map(([name]) => name);
}

/** Refuses an option that the table lacks, and a value that breaks its rule. `undefined` and `null` mean the default. */
export function checkOptions<Options extends object>(options: Options, table: OptionTable<NoInfer<Options>>): void {
  if (typeof options !== "object" || !options) throw new RelvecError("The options must be an object.");
  const rules = table as OptionTable;
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || Object.hasOwn(rules, name)) continue;
    const [nearest] = nearestNames(name, Object.keys(rules));
    const advice = nearest ? `Did you mean \`${nearest}\`?` : `The options are ${Object.keys(rules).join(", ")}.`;
    throw new RelvecError(`There is no option ${quote(name)}. ${advice}`);
  }
  for (const [name, rule] of Object.entries(rules)) {
    const given = options[name as keyof Options];
    if (given == null && rule.required) throw new RelvecError(`\`${name}\` is needed: ${rule.help}.`);
    if (given == null) continue;
    if (rule.list === true && !Array.isArray(given)) throw new RelvecError(`\`${name}\` must be an array.`);
    for (const value of rule.list ? [given].flat(2) : [given]) {
      const expected = unmet(value, rule);
      if (!expected) continue;
      const got =
        typeof value === "string" ? quote(value) : typeof value === "object" ? "an object" : String(value).slice(0, 60);
      throw new RelvecError(`\`${name}\` must be ${expected}; got ${got}.`);
    }
  }
}

/** Those of the options that the table has, for passing them on to another call. */
export function pickOptions<Options extends object, Table extends OptionTable>(options: Options, table: Table) {
  const own = Object.entries(options).filter(([name, value]) => value !== undefined && Object.hasOwn(table, name));
  return Object.fromEntries(own) as Pick<Options, keyof Table & keyof Options>;
}

/**
 * Messages name an option as `minCount`, or with a value as `model: "mlp"`. This gives each the name that an interface
 * has for it. Text in quotes is the user's own, and stays.
 */
export function renameOptions(message: string, rename: (name: string, value?: string) => string): string {
  return message.replace(/`([a-z]\w*)(?:: "?([^`"]*)"?)?`|"(?:[^"\\]|\\.)*"/g, (text, name, value) =>
    name ? rename(name, value) : text,
  );
}
