// Flags and their help, from the tables of options.
import { type Command, InvalidArgumentError, Option } from "commander";
import { READ_OPTIONS, RUN_OPTIONS, VECTOR_OPTIONS } from "../util/options.js";
import { type OptionRule, type OptionTable, renameOptions } from "../util/rules.js";

/** A command's flags, by the names of their options. */
export interface Flags extends Record<string, unknown> {
  threads?: number;
  quiet?: boolean;
  json?: boolean;
  /** The `-o` file. */
  output?: string;
  report?: string;
}

/** The flags of the running command that are not their option's name with hyphens. */
const irregular = new Map<string, string>();

function flagOf(name: string): string {
  return irregular.get(name) ?? `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** A message of the library, with flags in place of its options. */
export function withFlags(message: string): string {
  return renameOptions(
    message,
    (name, value) => flagOf(name) + (value && !/^(true|false)$/.test(value) ? ` ${value}` : ""),
  );
}

/** The library checks its range. */
export function number(text: string): number {
  const value = text.trim() ? Number(text) : Number.NaN;
  if (!Number.isFinite(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

export function isFile({ type }: OptionRule): boolean {
  return type === "pairs" || type === "mapping" || type === "source";
}

const GENERAL = "General:";
/** The options that many commands share stand apart in the help, below a command's own. */
const GROUPS: [heading: string, names: string[]][] = [
  ["The network:", ["hidden", "depth", "activation", "dropout", "learningRate", "batchSize"]],
  ["Reading files:", Object.keys(READ_OPTIONS)],
  ["Vectors:", Object.keys(VECTOR_OPTIONS)],
  [GENERAL, Object.keys(RUN_OPTIONS)],
];

const groupOf = (name: string): number => GROUPS.findIndex(([, names]) => names.includes(name));

function optionOf(name: string, rule: OptionRule): Option {
  const { type, list, choices, flag } = rule;
  if (flag) irregular.set(name, flag);
  const numeric = type === "integer" || type === "number";
  const single = numeric ? "n" : isFile(rule) ? "file" : "name";
  const value = type === "boolean" ? "" : ` <${rule.value ?? (list ? "list" : single)}>`;
  const option = new Option(flagOf(name) + value, choices ? `${rule.help}. Choices: ${choices.join(", ")}` : rule.help);
  option.attributeName = () => name;
  const parse = numeric ? number : String;
  // A list is given with commas or by repeating the flag. SemEval's Cause-Effect(e1,e2) is one name, as is any path.
  const split = (text: string): string[] =>
    isFile(rule) ? [text] : text.split(/,(?![^()]*\))/).map((item) => item.trim());
  if (list)
    option.argParser((text, earlier: unknown[] = []) => [...earlier, ...split(text).map((item) => parse(item))]);
  else if (numeric) option.argParser(number);
  return option.makeOptionMandatory(Boolean(rule.required));
}

/** The library takes a mapping that has been read, so only the CLI has this option. */
function mappingColumns(name: string): OptionRule {
  return {
    type: "string",
    list: true,
    help: `the columns of ${flagOf(name)}, by name or number, such as id,name`,
  };
}

/** Ends a command's definition with a flag for each option that it has not defined itself, and examples for its help. */
export function addOptions(command: Command, tables: OptionTable[], ...examples: string[]): Command {
  const rules: OptionTable = Object.assign({}, ...tables);
  const own = command.options.map((option) => option.attributeName());
  for (const name of Object.keys(rules).sort((a, b) => groupOf(a) - groupOf(b))) {
    const rule = rules[name];
    command.optionsGroup(GROUPS[groupOf(name)]?.[0] ?? "Options:");
    if (rule.help && !own.includes(name)) command.addOption(optionOf(name, rule));
    if (rule.help && rule.type === "mapping") command.addOption(optionOf(`${name}Columns`, mappingColumns(name)));
  }
  return command
    .optionsGroup(GENERAL)
    .option("--json", "print the summary as one JSON object")
    .option("--quiet", "print nothing to stderr but warnings and errors")
    .helpOption("-h, --help", "print this help")
    .addHelpText(
      "after",
      `\nExample${examples.length > 1 ? "s" : ""}:\n${examples.map((line) => `  ${line}`).join("\n")}`,
    );
}

/** Gives a flag from a table another way to read its text. */
export function parseWith<T>(command: Command, name: string, parse: (text: string, earlier?: T) => T): Command {
  command.options.find((option) => option.attributeName() === name)?.argParser(parse);
  return command;
}
