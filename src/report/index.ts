import { RUN_OPTIONS } from "../util/options.js";
import { checkOptions } from "../util/rules.js";
import type { Reportable, ReportOptions } from "./data/data.js";

export type { Reportable, ReportOptions };

/** One HTML page that shows a result. It holds all that it needs, and opens offline. */
export async function report(result: Reportable, options: ReportOptions = {}): Promise<string> {
  checkOptions(options, {
    title: { type: "string" },
    names: { type: "string", list: true },
    labels: { type: "mapping" },
    reviewed: { type: "pairs" },
    ...RUN_OPTIONS,
  });
  // The views weigh more than the rest of the library, so only a program that makes a report loads them.
  return (await import("./html.js")).reportHtml(result, options);
}
