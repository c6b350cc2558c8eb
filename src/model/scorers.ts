import type { IndexedPairs } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { Fitted, OpenScorer, Scored, Training } from "../methods/learner.js";
import { mentionKeys } from "../methods/mentions.js";
import type { TermTable } from "../vectors/table.js";
import { KINDS } from "./kinds.js";

export const openScorer: OpenScorer = async (fitted, options, run) =>
  (await KINDS[fitted.kind].load()).open(fitted, options, run);

/** Pairs that are scored at a time. */
export function batchFor(relations: number): number {
  return Math.min(8192, Math.ceil(2 ** 21 / relations));
}

/** Scores pairs of rows of the table that `fitted` was trained on, a batch at a time. `first` is a batch's first pair. */
export async function scoreBatches(
  fitted: Fitted,
  { table, relationCount, mentions }: Pick<Training, "table" | "relationCount" | "mentions">,
  { heads, tails, mentions: indices }: IndexedPairs,
  run: Run,
  take: (scored: Scored, first: number) => void,
): Promise<void> {
  const size = Math.min(batchFor(relationCount), heads.length);
  const scorer = await openScorer(fitted, { slots: 2 * size, light: false }, run);
  try {
    for (let first = 0; first < heads.length; first += size) {
      const slots = new Map<number, number>();
      const slotOf = (term: number): number => slots.get(term) ?? slots.set(term, slots.size).size - 1;
      const [ownHeads, ownTails] = [heads, tails].map((terms) => terms.subarray(first, first + size).map(slotOf));
      const rows = Int32Array.from(slots.keys());
      await scorer.setTerms(0, selectTerms(table, rows), rows, run);
      const batch = mentions && indices && { mentions, keys: mentionKeys(indices.subarray(first, first + size)) };
      take(await scorer.score(ownHeads, ownTails, run, batch), first);
    }
  } finally {
    scorer.close();
  }
}

function selectTerms({ dimensions, input, context, found }: TermTable, rows: Int32Array): TermTable {
  const pick = (matrix: Float32Array): Float32Array => {
    const picked = new Float32Array(rows.length * dimensions);
    rows.forEach(
      (row, i) => void picked.set(matrix.subarray(row * dimensions, (row + 1) * dimensions), i * dimensions),
    );
    return picked;
  };
  const kept = new Uint8Array(rows.length).map((_, i) => found[rows[i]]);
  return { dimensions, input: pick(input), context: context && pick(context), found: kept };
}
