import { type Command, InvalidArgumentError } from "commander";
import type { Pair } from "../../pairs/pair.js";
import { describeMethod, someOf } from "../../report/wording.js";
import { OPTIONS } from "../../tasks/options.js";
import type { SimilarOptions } from "../../tasks/similar.js";
import { similar } from "../../tasks/similar.js";
import { READ_OPTIONS } from "../../util/options.js";
import { count } from "../../util/text.js";
import type { Flags } from "../options.js";
import { addOptions, parseWith } from "../options.js";
import { writeRows } from "../rows.js";
import { Session } from "../session.js";
import { showCoverage } from "../summaries.js";

const ADDED = ["similarity"];

function example(text: string, earlier: Pair[] = []): Pair[] {
  const cells = /^\s*("[^"]*"|[^,]*)\s*,\s*("[^"]*"|[^,]*)\s*$/.exec(text)?.slice(1) ?? [];
  const [head, tail] = cells.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
  if (head && tail) return [...earlier, { head, tail }];
  throw new InvalidArgumentError(`Give two terms, as HEAD,TAIL. Quote one that has a comma: '"Paris, Texas",USA'.`);
}

export function define(command: Command): void {
  command
    .argument("<pairs>", "the file of pairs to search")
    .option("-o, --output <file>", "the rows, the most alike first (default: stdout)");
  addOptions(
    command,
    [OPTIONS.similar, READ_OPTIONS],
    "relvec similar pairs.csv --like wheel,car --like page,book --top 50",
  ).action(run);
  parseWith(command, "like", example);
}

async function run(path: string, flags: Flags & { like: Pair[] }): Promise<void> {
  const session = await Session.start(flags, OPTIONS.similar, { inputs: [path] });
  const pairs = await session.readPairs(path, ADDED);
  const result = await similar(pairs, await session.options<SimilarOptions>(OPTIONS.similar));
  await writeRows(session, result.rows, ADDED);
  await session.finish(result, (summary) => {
    showCoverage(summary, result.coverage);
    const searched = someOf(result.pairs.used, result.pairs.read, "pair");
    summary.line(`Compared ${searched} with ${count(flags.like.length, "example")} by ${describeMethod(result)}.`);
  });
}
