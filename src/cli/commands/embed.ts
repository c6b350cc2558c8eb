import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Pair } from "../../pairs/pair.js";
import { embed } from "../../tasks/embed.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import { contextPath } from "../../vectors/paths.js";
import { checkVectorPath, formatVectors } from "../../vectors/write.js";
import { addCommon, type CommonFlags, number } from "../options.js";
import { OutputFiles } from "../output.js";
import { addPairsOptions, loadPairs, type PairsFlags } from "../pairs.js";
import { Session } from "../session.js";
import { addVectorOptions, describeCoverage, type VectorFlags, vectorInputs, vectorOptions } from "../vectors.js";

interface Flags extends CommonFlags, PairsFlags, VectorFlags {
  output: string;
  first?: number;
  context: boolean;
}

export function define(command: Command): void {
  command
    .argument("<pairs...>", "files of pairs or triples")
    .requiredOption("-o, --output <file>", "the vector file: word2vec text if it ends in .txt or .vec, else binary")
    .option("--first <n>", "also keep the source's first n words, for terms that are typed later", number)
    .option("--no-context", "do not write the output vectors, which otherwise go to x.context.bin beside x.bin")
    .option("--paper", "look terms up as the papers do: the exact key, or the mean of words that are all known");
  addCommon(
    addPairsOptions(addVectorOptions(command)),
    "relvec embed train.tsv test.tsv --vectors glove.6B.300d.txt --first 5000 -o small.bin",
    "relvec embed triples.tsv --terms names.tsv --vectors hf:Xenova/all-MiniLM-L6-v2 -o terms.bin",
  ).action(run);
}

async function readAll(session: Session, paths: string[], flags: Flags): Promise<Pair[]> {
  const files: Pair[][] = [];
  for (const path of paths) files.push(await loadPairs(session, path, flags));
  return files.flat();
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { output, first } = flags;
  checkVectorPath(output);
  const inputs = [...paths, ...vectorInputs(flags)];
  const session = await Session.start(flags, { inputs });
  const pairs = await readAll(session, paths, flags);
  const context = flags.context && output !== "-";
  const { vectors, ...result } = await embed(pairs, {
    ...session.options,
    ...(await vectorOptions(flags)),
    first,
    context,
  });

  const beside = contextPath(output);
  if (!vectors.context && existsSync(beside)) {
    throw new RelvecError(
      `${beside} would pass for the context vectors of ${output}. Remove it, or choose another name.`,
    );
  }
  await session.write(output, formatVectors(vectors, output));
  if (vectors.context) {
    const file = new OutputFiles([beside], inputs);
    await file.write(beside, formatVectors(vectors, output, { context: true }));
    file.commit();
  }
  const files = vectors.context ? [output, beside] : [output];
  await session.finish({ ...result, words: vectors.size, dimensions: vectors.dimensions, files }, (summary) => {
    describeCoverage(summary, result.coverage);
    summary.line(`Both terms have a vector in ${count(result.pairs.used)} of ${count(result.pairs.read, "pair")}.`);
    summary.line(
      `Wrote ${count(vectors.size, "vector")} of ${vectors.dimensions} dimensions to ${files.join(" and ")}.`,
    );
  });
}
