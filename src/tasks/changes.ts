import { Review } from "../dataset/review.js";
import { graphPairs } from "../dataset/rows.js";
import { Run, type RunOptions } from "../engine/run.js";
import { filesOf, lineOf, tripleKey } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { RUN_OPTIONS } from "../util/options.js";
import { checkOptions } from "../util/rules.js";

export interface Changes {
  /** The reviewed rows that were accepted, and that the graph lacks. */
  add: Pair[];
  /** The graph's rows that were rejected: both halves, where it states an edge from both ends. */
  remove: Pair[];
  warnings: string[];
}

/** What a curator's decisions would change in a graph. */
export async function changes(
  graph: readonly Pair[],
  reviewed: readonly Pair[],
  options: RunOptions = {},
): Promise<Changes> {
  checkOptions({ ...options, reviewed }, { ...RUN_OPTIONS, reviewed: { type: "pairs" } });
  const run = new Run(options);
  const pairs = graphPairs(graph, run);
  const review = await Review.of(pairs, reviewed, run);
  const remove = pairs.filter((pair) => review.rejects(pair));
  const file = filesOf(pairs);
  for (const pair of remove.filter((pair) => file?.statements?.get(tripleKey(pair))?.partial)) {
    run.warn(`${file?.name}, line ${lineOf(pair)}, has a rejected edge in a class expression. Edit it there.`);
  }
  return { add: review.additions, remove, warnings: run.warnings };
}
