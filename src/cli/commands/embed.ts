import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Pair } from "../../pairs/pair.js";
import type { EmbedOptions } from "../../tasks/embed.js";
import { embed } from "../../tasks/embed.js";
import { OPTIONS } from "../../tasks/options.js";
import { RelvecError } from "../../util/errors.js";
import { READ_OPTIONS } from "../../util/options.js";
import { count } from "../../util/text.js";
import { contextPath } from "../../vectors/paths.js";
import { checkVectorPath, formatVectors } from "../../vectors/write.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { isStream } from "../output.js";
import { Session } from "../session.js";
import { showCoverage } from "../summaries.js";

export function define(command: Command): void {
  command
    .argument("<pairs...>", "files of pairs or triples")
    .requiredOption("-o, --output <file>", "the vector file: word2vec text if it ends in .txt or .vec, else binary");
  addOptions(
    command,
    [OPTIONS.embed, READ_OPTIONS],
    "relvec embed train.tsv test.tsv --vectors glove.6B.300d.txt --first 5000 -o small.bin",
    "relvec embed triples.tsv --terms names.tsv --vectors hf:Xenova/all-MiniLM-L6-v2 -o terms.bin",
  ).action(run);
}

async function run(paths: string[], flags: Flags & { output: string; context: boolean }): Promise<void> {
  const { output } = flags;
  checkVectorPath(output);
  const session = await Session.start(flags, OPTIONS.embed, { inputs: paths });
  const files: Pair[][] = [];
  for (const path of paths) files.push(await session.readPairs(path));
  const options = await session.options<EmbedOptions>(OPTIONS.embed);
  const { vectors, ...result } = await embed(files.flat(), { ...options, context: flags.context && !isStream(output) });

  const beside = contextPath(output);
  if (!vectors.context && existsSync(beside)) {
    throw new RelvecError(
      `${beside} would pass for the context vectors of ${output}. Remove it, or choose another name.`,
    );
  }
  await session.write(output, formatVectors(vectors, output));
  if (vectors.context) {
    session.addOutput(beside);
    await session.write(beside, formatVectors(vectors, output, { context: true }));
  }
  const written = vectors.context ? [output, beside] : [output];
  await session.finish(
    { ...result, words: vectors.size, dimensions: vectors.dimensions, files: written },
    (summary) => {
      showCoverage(summary, result.coverage);
      summary.line(`Both terms have a vector in ${count(result.pairs.used)} of ${count(result.pairs.read, "pair")}.`);
      summary.line(
        `Wrote ${count(vectors.size, "vector")} of ${vectors.dimensions} dimensions to ${written.join(" and ")}.`,
      );
    },
  );
}
