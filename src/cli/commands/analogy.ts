import type { Command } from "commander";
import { type AnalogyOptions, analogy } from "../../tasks/analogy.js";
import { OPTIONS } from "../../tasks/options.js";
import { count } from "../../util/text.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { Session } from "../session.js";

export function define(command: Command): void {
  command.argument("<a>").argument("<b>").argument("<c>");
  addOptions(
    command,
    [OPTIONS.analogy],
    "relvec analogy man king woman",
    "relvec analogy France Paris Japan --vectors glove.txt --first 50000",
  ).action(run);
}

async function run(a: string, b: string, c: string, flags: Flags): Promise<void> {
  const session = await Session.start(flags, OPTIONS.analogy);
  const result = await analogy(a, b, c, await session.options<AnalogyOptions>(OPTIONS.analogy));
  await session.finish(result, (summary) => {
    summary.heading(`${a} is to ${b} as ${c} is to`);
    summary.table(
      ["word", "score"],
      result.answers.map(({ word, score }) => [word, score]),
    );
    summary.aside(`Searched ${count(result.searched, "word")} by the ${result.method} method.`);
  });
}
