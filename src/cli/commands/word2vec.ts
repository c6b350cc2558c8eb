import type { Command } from "commander";
import { listDocuments } from "../../dataset/documents/files.js";
import { OPTIONS } from "../../tasks/options.js";
import { type Word2vecOptions, word2vec } from "../../tasks/word2vec.js";
import { count } from "../../util/text.js";
import { contextPath } from "../../vectors/paths.js";
import { checkVectorPath, formatVectors } from "../../vectors/write.js";
import type { Flags } from "../options.js";
import { addOptions } from "../options.js";
import { isStream } from "../output.js";
import { Session } from "../session.js";

export function define(command: Command): void {
  command
    .argument(
      "<corpus...>",
      "text with a sentence or paragraph on each line, or JSON Lines, plain or gzipped, or folders of those; - is stdin",
    )
    .requiredOption("-o, --output <file>", "input vectors, as .bin or .txt; x.bin also writes x.context.bin");
  addOptions(
    command,
    [OPTIONS.word2vec],
    "relvec word2vec abstracts.txt.gz -o abstracts.bin",
    "relvec word2vec walks.txt --verbatim --skip-gram --dimensions 100 -o nodes.txt",
    "xzcat corpus.xz | relvec word2vec - -o corpus.bin",
  ).action(run);
}

async function run(corpus: string[], flags: Flags & { output: string }): Promise<void> {
  const { output } = flags;
  checkVectorPath(output);
  const contextFile = isStream(output) ? undefined : contextPath(output);
  const inputs = listDocuments(corpus, () => {}).map(({ source }) => source as string);
  const session = await Session.start(flags, OPTIONS.word2vec, { inputs, outputs: [contextFile] });
  const {
    vectors,
    counts: _,
    ...result
  } = await word2vec(corpus, await session.options<Word2vecOptions>(OPTIONS.word2vec));
  await session.write(output, formatVectors(vectors, output));
  if (contextFile) await session.write(contextFile, formatVectors(vectors, output, { context: true }));

  const { tokens, losses, wordsPerSecond } = result;
  const { dimensions, words } = vectors;
  const files = { input: output, context: contextFile };
  await session.finish({ words: words.length, dimensions, files, ...result }, (summary) => {
    summary.heading(`${flags.skipGram ? "Skip-gram" : "CBOW"} vectors of ${count(words.length, "word")}`);
    const share = ((100 * tokens.used) / tokens.read).toFixed(1);
    summary.line(`They make up ${share}% of the corpus's ${count(tokens.read, "word")}.`);
    const [first, last] = [losses[0], losses[losses.length - 1]].map((loss) => loss.toFixed(3));
    const loss = losses.length > 1 ? `${first} in the first epoch and ${last} in the last` : last;
    summary.line(`Trained at ${count(wordsPerSecond)} words a second. The loss was ${loss}.`);
    if (!contextFile) return;
    summary.line(`Wrote ${count(dimensions, "dimension")} to ${output}, and the context vectors to ${contextFile}.`);
    summary.aside(`Next: relvec cluster pairs.csv --vectors ${output}`);
  });
}
