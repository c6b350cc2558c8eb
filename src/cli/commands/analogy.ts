import { type Command, Option } from "commander";
import { ANALOGY_METHODS, type AnalogyOptions, analogy } from "../../tasks/analogy.js";
import { count } from "../../util/text.js";
import { addCommon, type CommonFlags, number } from "../options.js";
import { Session } from "../session.js";

type Flags = CommonFlags & AnalogyOptions;

export function define(command: Command): void {
  const method = "how to score an answer (default: multiplicative; offset with --paper)";
  command
    .argument("<a>")
    .argument("<b>")
    .argument("<c>")
    .option("--vectors <source>", "a vector file or its URL (default: builtin)")
    .option("--vector-words <file>", "the words of a .npy matrix, one to a line (default: x.vocab beside x.npy)")
    .option("--ignore-count", "read a vector file that has fewer rows than its header declares")
    .option("--language <code>", "the question's language, for multilingual Numberbatch (default: en)")
    .addOption(new Option("--method <name>", method).choices(ANALOGY_METHODS))
    .option("--top <n>", "how many answers to give (default: 10)", number)
    .option("--first <n>", "search only the first n words, which are usually the most frequent", number)
    .option("--paper", "the paper's method: the offset of the raw vectors, and words exactly as typed")
    .action(run);
  addCommon(
    command,
    "relvec analogy man king woman",
    "relvec analogy France Paris Japan --vectors glove.txt --first 50000",
  );
}

async function run(a: string, b: string, c: string, flags: Flags): Promise<void> {
  const session = await Session.start(flags, { inputs: [] });
  const result = await analogy(a, b, c, { ...flags, ...session.options });
  await session.finish({ ...result }, (summary) => {
    summary.heading(`${a} is to ${b} as ${c} is to`);
    summary.table(
      ["word", "score"],
      result.answers.map(({ word, score }) => [word, score]),
    );
    summary.aside(`Searched ${count(result.searched, "word")} by the ${result.method} method.`);
  });
}
