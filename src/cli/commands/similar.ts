import { type Command, InvalidArgumentError } from "commander";
import type { Pair } from "../../pairs/pair.js";
import { similar } from "../../tasks/similar.js";
import { count } from "../../util/text.js";
import { addMethodOptions, type MethodFlags, methodName, methodOptions } from "../method.js";
import { addCommon, number } from "../options.js";
import { loadPairs, writeRows } from "../pairs.js";
import { Session } from "../session.js";
import { describeCoverage, vectorInputs } from "../vectors.js";

interface Flags extends MethodFlags {
  like: Pair[];
  top?: number;
}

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
    .requiredOption("--like <head,tail>", "an example pair; repeat it for several", example)
    .option("--top <n>", "how many pairs to give (default: 20)", number)
    .option("-o, --output <file>", "the rows, the most alike first (default: stdout)");
  addCommon(addMethodOptions(command), "relvec similar pairs.csv --like wheel,car --like page,book --top 50").action(
    run,
  );
}

async function run(path: string, flags: Flags): Promise<void> {
  const { like, top } = flags;
  const session = await Session.start(flags, { inputs: [path, vectorInputs(flags)] });
  const pairs = await loadPairs(session, path, flags, ADDED);
  const result = await similar(pairs, { ...(await methodOptions(session, flags)), like, top });
  await writeRows(session, result.rows, ADDED);
  await session.finish({ ...result }, (summary) => {
    describeCoverage(summary, result.coverage);
    const { read, used } = result.pairs;
    const searched = `${used < read ? `${count(used)} of ` : ""}${count(read, "pair")}`;
    summary.line(`Compared ${searched} with ${count(like.length, "example")} by ${methodName(result)}.`);
  });
}
