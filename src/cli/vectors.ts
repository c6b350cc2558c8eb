import type { Command } from "commander";
import { count } from "../util/text.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import { contextBeside, wordsBeside } from "../vectors/paths.js";
import type { VectorOptions } from "../vectors/terms.js";
import type { Summary } from "./terminal.js";

export interface VectorFlags {
  vectors?: string[];
  contextVectors?: string;
  terms?: string;
  vectorWords?: string;
  ignoreCount?: boolean;
  cache?: boolean;
  language?: string;
  /** Each command defines `--paper` itself, since it means more than look-up. */
  paper?: boolean;
}

export function addVectorOptions(command: Command, fallback = "builtin"): Command {
  return command
    .option(
      "--vectors <source>",
      `a vector file or its URL, a model folder, or hf:OWNER/MODEL; repeat it to join several (default: ${fallback})`,
      (source: string, earlier: string[] = []) => [...earlier, source],
    )
    .option("--context-vectors <file>", "output vectors (default: the source's own, or x.context.bin beside x.bin)")
    .option("--terms <file>", "two columns: a term as the pairs spell it, and the text to embed for it")
    .option("--vector-words <file>", "the words of a .npy matrix, one to a line (default: x.vocab beside x.npy)")
    .option("--ignore-count", "read a vector file that has fewer rows than its header declares")
    .option("--no-cache", "keep a transformer's vectors out of the cache on disk");
}

export async function vectorOptions(flags: VectorFlags): Promise<VectorOptions> {
  const { vectors, contextVectors, vectorWords, ignoreCount, cache, language, paper } = flags;
  const terms =
    flags.terms === undefined ? undefined : await (await import("../pairs/read.js")).readMapping(flags.terms);
  return { vectors, contextVectors, terms, vectorWords, ignoreCount, cache, language, paper };
}

/** The files that the options will read, which no output may replace. */
export function vectorInputs({ vectors = [], contextVectors, terms, vectorWords }: VectorFlags): string[] {
  const companions = vectors.flatMap((path) => [
    contextBeside(path),
    /\.npy/.test(path) ? wordsBeside(path) : undefined,
  ]);
  return [...vectors, ...companions, contextVectors, terms, vectorWords].filter((path) => path !== undefined);
}

const STEP_NAMES: Record<keyof Coverage["steps"], string> = {
  exact: "exactly",
  spelling: "in another spelling",
  identifier: "by an identifier's name",
  singular: "by the singular",
  subwords: "from subwords",
  phrase: "as the mean of their words",
  model: "by the model",
};

export function describeCoverage(summary: Summary, { vectors, terms, found, steps }: Coverage): void {
  summary.line(`Found ${found === terms ? "all" : `${count(found)} of`} ${count(terms, "term")} in ${vectors}.`);
  const used = Object.entries(steps).filter(([, n]) => n > 0) as [keyof typeof steps, number][];
  if (steps.exact + steps.model === found) return;
  summary.aside(`  ${used.map(([step, n]) => `${count(n)} ${STEP_NAMES[step]}`).join(", ")}`);
}
