import { type Command, InvalidArgumentError } from "commander";

export interface CommonFlags {
  threads?: number;
  quiet?: boolean;
  json?: boolean;
  /** The `-o` file. */
  output?: string;
}

/** Parses an option's number. The library checks its range. */
export function number(text: string): number {
  const value = text.trim() ? Number(text) : Number.NaN;
  if (!Number.isFinite(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

/** Parses a list that is given with commas, by repeating the option, or both. */
export function listOf<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, ...text.split(",").map((item) => parse(item.trim()))];
}

export function addSeed(command: Command): Command {
  return command.option("--seed <n>", "seed of every random choice (default: 1)", number);
}

/** Ends a command's definition with the options that all have, and examples for its help. */
export function addCommon(command: Command, ...examples: string[]): Command {
  return command
    .option("--json", "print the summary as one JSON object")
    .option("--threads <n>", "threads to use (default: every core)", number)
    .option("--quiet", "print nothing to stderr but warnings and errors")
    .addHelpText(
      "after",
      `\nExample${examples.length > 1 ? "s" : ""}:\n${examples.map((line) => `  ${line}`).join("\n")}`,
    );
}
