import { execFileSync } from "node:child_process";
import { type Answer, CLI, flagsOf } from "../runners.js";
import { type Cell, markdownTable } from "../table.js";

export interface Settings {
  data: string;
  out: string;
  corpus?: string;
  aikg?: string;
  vectors?: Record<string, string>;
}

/** Runs a command, shows it on stderr, and returns what it prints under `--json`. */
export function relvec(command: string, inputs: string[], options: Record<string, unknown>): Answer {
  const args = [command, ...inputs, ...flagsOf(options)];
  console.error(`relvec ${args.join(" ")}`);
  const text = execFileSync(process.execPath, [CLI, ...args, "--json"], {
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  return JSON.parse(text);
}

/** Our figure, with the paper's in brackets. */
export function beside(ours: number | undefined, theirs: number | undefined): string {
  const whole = [ours, theirs].every((value) => value === undefined || Number.isInteger(value));
  const show = (value: number): string => value.toFixed(whole ? 0 : 3);
  return `${ours === undefined ? "–" : show(ours)}${theirs === undefined ? "" : ` (${show(theirs)})`}`;
}

export function printTable(title: string, header: Cell[], rows: Cell[][]): void {
  console.log(`**${title}**\n\n${markdownTable(header, rows)}`);
}
