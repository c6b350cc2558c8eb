import type { OpenSource } from "../../platform/source.js";
import type { PairBatch } from "../pair.js";
import { lineError, linesOf, readBlocks } from "../text.js";

/** Reads word2vec's analogy questions: `: section`, then `a b c d` on each line. A section gives each of its pairs once. */
export async function* analogyPairs(source: OpenSource): AsyncGenerator<PairBatch> {
  const seen = new Set<string>();
  let relation = "";
  for await (const { text, line } of readBlocks(source)) {
    const batch: PairBatch = { pairs: [], lines: [] };
    for (const [i, untrimmed] of linesOf(text).entries()) {
      const row = untrimmed.trim();
      if (/^:\s/.test(row)) relation = row.slice(1).trim();
      if (/^(:\s|#|\/\/|$)/.test(row)) continue;
      const words = row.split(row.includes("\t") ? /\s*\t\s*/ : /\s+/);
      if (words.length !== 4)
        throw lineError(source.name, line + i, `expected an analogy of 4 words, found ${words.length}`);
      for (const [head, tail] of [words.slice(0, 2), words.slice(2)]) {
        const key = `${relation}\n${head}\n${tail}`;
        if (seen.has(key)) continue;
        seen.add(key);
        batch.pairs.push({ head, tail, relation });
        batch.lines.push(line + i);
      }
    }
    yield batch;
  }
}
