// From the answers for mentions to the edges of a graph.
import type { SentenceFields } from "../dataset/sentence.js";
import { DIRECTION, NO_RELATION } from "../metrics/classes.js";
import { detached } from "../pairs/graph/texts.js";
import { rounded } from "../util/text.js";
import type { Prediction } from "./predictions.js";

/** A distinct triple. The other fields are those of its likeliest mention, such as `sentence`. */
export interface TripleRow extends SentenceFields, Record<string, unknown> {
  head: string;
  tail: string;
  relation: string;
  /** The sum of its mentions' probabilities, over the number of mentions that give the two terms any relation. */
  probability: number;
  mentions: number;
}

export const TRIPLE_COLUMNS = ["relation", "probability", "mentions"];

/** The fields that say where a mention is, and what its terms are called. */
const KEPT = /^(sentence|source|line|unknown|(head|tail)(_start|_end|_label)?)$/;
/** `^causes`, as in SPARQL, and SemEval's `Cause-Effect(e2,e1)` hold from the tail to the head. */
const INVERSE = /^\^|\(e2,e1\)$/;

function evidenceOf(row: Prediction, swapped: boolean): Record<string, unknown> {
  const opposite = (name: string): string => name.replace(/^head|^tail/, (side) => (side === "head" ? "tail" : "head"));
  const kept = Object.keys(row).filter((name) => KEPT.test(name));
  return Object.fromEntries(
    kept.map((name) => {
      const value = row[(swapped ? opposite(name) : name) as keyof Prediction];
      return [name, typeof value === "string" ? detached(value) : value];
    }),
  );
}

/**
 * One row for each distinct triple among predictions, or batches of them, the likeliest first. A mention whose answer
 * is `none` or the like counts for nothing, since a sentence that does not state a relation does not deny it.
 */
export async function mergeMentions(
  predictions: readonly Prediction[] | AsyncIterable<readonly Prediction[]>,
  { minProbability = 0 }: { minProbability?: number } = {},
): Promise<TripleRow[]> {
  type Tally = { evidence: Record<string, unknown>; relation: string; best: number; sum: number; mentions: number };
  const pairs = new Map<string, Map<string, Tally>>();
  for await (const rows of Symbol.asyncIterator in predictions ? predictions : [predictions]) {
    for (const row of rows) {
      const { head, tail, predicted, probability = 0 } = row;
      if (predicted === undefined || NO_RELATION.test(predicted)) continue;
      const swapped = INVERSE.test(predicted) !== Boolean(row.reversed);
      const relation = predicted.replace(/^\^/, "").replace(DIRECTION, "");
      const pair = JSON.stringify([head, tail].sort());
      const triples = pairs.get(pair) ?? new Map<string, Tally>();
      const key = JSON.stringify([swapped ? tail : head, relation]);
      const own = triples.get(key) ?? { evidence: {}, relation, best: -1, sum: 0, mentions: 0 };
      if (probability > own.best) Object.assign(own, { evidence: evidenceOf(row, swapped), best: probability });
      own.sum += probability;
      own.mentions++;
      pairs.set(pair, triples.set(key, own));
    }
  }
  const rows = [...pairs.values()].flatMap((triples) => {
    const total = [...triples.values()].reduce((sum, own) => sum + own.mentions, 0);
    return [...triples.values()].map(
      ({ evidence, relation, sum, mentions }) =>
        ({ ...evidence, relation, probability: rounded(sum / total), mentions }) as TripleRow,
    );
  });
  return rows
    .filter((row) => row.probability >= minProbability)
    .sort((a, b) => b.probability - a.probability || b.mentions - a.mentions);
}
