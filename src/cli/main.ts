#!/usr/bin/env node
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { RelvecError } from "../util/errors.js";
import { withFlags } from "./options.js";
import { needsRestart, restart } from "./restart.js";
import { paint, printable } from "./terminal.js";

const COMMANDS: Record<string, string> = {
  demo: "Try four commands on built-in data",
  extract: "Find pairs of a glossary's terms in documents",
  cluster: "Group unlabelled pairs by their relation",
  similar: "Find pairs that are related like your examples",
  pick: "Choose the rows that are most worth labelling",
  train: "Learn a classifier of relations and score it",
  predict: "Label pairs with a saved model",
  evaluate: "Score a saved model",
  audit: "List the triples that are probably wrong, worst first",
  suggest: "List the edges that are probably missing, best first",
  explain: "Show the dimensions that carry one relation",
  compare: "Compare embeddings and methods on known relations",
  analogy: 'Complete "A is to B as C is to …"',
  word2vec: "Train word vectors on your own text",
  embed: "Write the vectors of a file's terms",
  playground: "Do these jobs in a web page, on this computer",
};

const EXAMPLES = `
Examples:
  relvec demo
  relvec audit ontology.ttl -o suspects.xlsx
  relvec cluster pairs.csv -o clusters.csv --report clusters.html`;

async function main(): Promise<void> {
  if (needsRestart()) return restart();
  const program = new Command("relvec")
    .description(`${manifest.description}.`)
    .version(manifest.version)
    .configureOutput({ outputError: (text, write) => write(text.split("\n").map(printable).join("\n")) })
    .hook("preAction", (_, command) => {
      // So that no file beside it is written, such as context vectors.
      if (command.opts().output === "/dev/stdout") command.setOptionValue("output", "-");
    })
    .addHelpText("after", EXAMPLES);
  // A bare `npm start` runs the demo.
  if (process.argv.length === 2 && process.env.npm_lifecycle_event === "start") process.argv.push("demo");
  const named = process.argv.slice(2).find((word) => Object.hasOwn(COMMANDS, word));
  for (const [name, description] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(description);
    // Small jobs are all start-up, so only the command that runs is loaded.
    if (name === named) (await import(`./commands/${name}.ts`)).define(command);
  }
  await program.parseAsync();
}

// Each write of a result hears of its own failure. A message that nobody reads is no reason to stop.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

function fail(error: unknown): never {
  const expected = error instanceof RelvecError || (error instanceof Error && "syscall" in error);
  const message = expected
    ? withFlags(error.message)
    : `Internal error, please report it: ${(error as Error)?.stack ?? error}`;
  const lines = message.split("\n").map(printable).join("\n");
  process.stderr.write(`${paint(process.stderr).red("error:")} ${lines}\n`);
  process.exit(1);
}

main().catch(fail);
