// Rebuilds the tables of both papers through the public commands, and prints them as Markdown.
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { Command } from "commander";
import { antonov } from "./papers/antonov.js";
import { gabor } from "./papers/gabor.js";
import type { Settings } from "./papers/run.js";
import { setUp } from "./runners.js";

const path = (given: string): string => resolve(process.env.INIT_CWD ?? "", given);

function addSource(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [name, source] = text.split(/=(.*)/);
  if (!source) throw new Error("--vectors takes NAME=SOURCE.");
  return { ...earlier, [name]: /^(hf|https?):/.test(source) ? source : path(source) };
}

const settings = new Command("npm run papers --")
  .requiredOption("--data <folder>", "the public data sets, laid out as docs/methods/papers.md says", path)
  .option("--out <folder>", "where the confusion matrices and other files go", path, path("papers-output"))
  .option("--corpus <file>", "text to train the first paper's vectors on, such as ukWaC", path)
  .option("--aikg <file>", "AI-KG, as Turtle or N-Triples", path)
  .option("--vectors <name=source>", "one of the second paper's six embeddings; repeat it for each", addSource)
  .option("--only <author>", "gabor or antonov")
  .parse()
  .opts<Settings & { only?: string }>();

mkdirSync(settings.out, { recursive: true });
if (settings.only !== "antonov") await gabor(settings);
if (settings.only !== "gabor") {
  if (!settings.vectors?.GloVe) setUp(settings.data);
  await antonov(settings);
}
