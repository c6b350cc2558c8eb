import { basename } from "node:path";
import type { Command } from "commander";
import { nameOf } from "../platform/source.js";
import { type Reportable, report } from "../report/index.js";
import type { Session } from "./session.js";

export interface ReportFlags {
  report?: string;
}

export function addReport(command: Command): Command {
  return command.option("--report <file>", "also write the result as one HTML page, with charts");
}

/** The page is titled by the name of the `input`, without its folders: a report gets passed around. */
export async function writeReport(
  session: Session,
  { report: path }: ReportFlags,
  result: Reportable,
  [title, input]: [title: string, input: string],
): Promise<void> {
  if (path === undefined) return;
  const options = { ...session.options, title: `${title} ${basename(nameOf(input))}` };
  await session.write(path, await session.timed("report", () => report(result, options)));
}
