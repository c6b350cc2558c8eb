import type { OpenSource } from "../../platform/source.js";
import { quote } from "../../util/text.js";
import type { ReaderOptions } from "../options.js";
import type { Pair, PairBatch } from "../pair.js";
import { lineError, linesOf, readBlocks } from "../text.js";

const SENTENCE = /^(\d+)\s+(.*)$/s;
const LABEL = /^[\w-]+(\(e1,e2\)|\(e2,e1\))?$/;

function between(sentence: string, tag: string): string {
  const [start, end] = [sentence.indexOf(`<${tag}>`), sentence.indexOf(`</${tag}>`)];
  return start < 0 || end < start ? "" : sentence.slice(start + tag.length + 2, end).trim();
}

/** Reads SemEval-2010 Task 8: a numbered sentence with e1 and e2 marked, then a label and a comment, or neither. */
export async function* semevalPairs(source: OpenSource, { name }: ReaderOptions): AsyncGenerator<PairBatch> {
  let batch: PairBatch = { pairs: [], lines: [] };
  let open: { pair: Pair & { id: string; sentence: string }; line: number } | undefined;
  let labelled: boolean | undefined;

  function finish(relation?: string): void {
    if (!open) return;
    labelled ??= Boolean(relation);
    if (labelled !== Boolean(relation)) {
      throw lineError(
        name,
        open.line,
        `has ${labelled ? "no" : "a"} label, unlike the first sentence. Label all or none`,
      );
    }
    batch.pairs.push(relation ? { ...open.pair, relation } : open.pair);
    batch.lines.push(open.line);
    open = undefined;
  }

  function readLine(text: string, line: number): void {
    const [, id, rest] = SENTENCE.exec(text) ?? [];
    if (id) {
      finish();
      const sentence = rest.replace(/^"(.*)"$/s, "$1");
      const [head, tail] = [between(sentence, "e1"), between(sentence, "e2")];
      if (!head || !tail)
        throw lineError(name, line, "needs one term between <e1> and </e1>, and one between <e2> and </e2>");
      open = { pair: { head, tail, id, sentence }, line };
    } else if (open && LABEL.test(text)) finish(text);
    else if (text && !/^comment:/i.test(text)) {
      throw lineError(name, line, `expected a numbered sentence, its label or a comment, found ${quote(text)}`);
    }
  }

  for await (const { text, line } of readBlocks(source)) {
    for (const [i, row] of linesOf(text).entries()) readLine(row.trim(), line + i);
    yield batch;
    batch = { pairs: [], lines: [] };
  }
  finish();
  yield batch;
}
