import { basename } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { filesOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { type Reportable, type ReportOptions, report } from "../report/index.js";
import { withFlags } from "./options.js";
import type { Session } from "./session.js";

export function addReport(command: Command): Command {
  return command.option("--report <file>", "also write the result as one HTML page, with charts", (path) => {
    if (path === "-") throw new InvalidArgumentError("Name a file: stdout is for the rows and the summary.");
    return path;
  });
}

/** The title ends with the name of the pairs' file or of the model, without its folders: a report gets passed around. */
export async function writeReport(
  session: Session,
  result: Reportable,
  opening: string,
  source: readonly Pair[] | string,
  options: Pick<ReportOptions, "names" | "reviewed"> = {},
): Promise<void> {
  const path = session.flags.report;
  if (path === undefined) return;
  const title = `${opening} ${basename(typeof source === "string" ? source : (filesOf(source)?.name ?? "the pairs"))}`;
  const shown = { ...result, warnings: result.warnings.map(withFlags) };
  const html = await session.timed("report", () =>
    report(shown, { ...session.run, ...options, title, labels: session.labels }),
  );
  await session.write(path, html);
}
