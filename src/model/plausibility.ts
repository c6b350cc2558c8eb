// How well a classifier's plausibility tells test pairs from near misses.
import { joinRows, selectRows, type Triples } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { Fitted, Training } from "../methods/learner.js";
import { areaUnderCurve } from "../metrics/classes.js";
import { groupBy, indicesWhere, joined, membersOf, range, spaced } from "../util/arrays.js";
import { Random } from "../util/random.js";
import { KINDS } from "./kinds.js";
import { scoreBatches } from "./scorers.js";

export interface PlausibilityScore {
  /** The chance that a test pair is more plausible than a near miss. Guessing gives 0.5. */
  auc: number;
  /** The test pairs that it rests on, each with one near miss. */
  pairs: number;
}

const [FEWEST_PAIRS, MOST_PAIRS] = [20, 5000];

/** A near miss has, in place of its tail, a sibling of the head or of the tail: another head of the same tail. */
export async function scorePlausibility(
  fitted: Fitted,
  training: Training,
  test: Triples,
  run: Run,
): Promise<PlausibilityScore | undefined> {
  if (!KINDS[fitted.kind].hasPlausibility?.(fitted) || training.mentions) return undefined;
  const { train, table, seed } = training;
  const [leaving, arriving] = [train.heads, train.tails].map((ends) => groupBy(ends, table.found.length));
  const random = new Random(seed);
  const draw = (edges: Int32Array): number => edges[random.below(edges.length)];
  const { heads, tails } = selectRows(test, spaced(range(test.heads.length), MOST_PAIRS));
  const misses = tails.map((tail) => {
    const parent = random.unit() < 0.5 ? tail : (train.tails[draw(membersOf(leaving, tail))] ?? tail);
    return train.heads[draw(membersOf(arriving, parent))] ?? tail;
  });
  const tested = new Set(Array.from(test.heads, (head, i) => `${head} ${test.tails[i]}`));
  const links = (a: number, b: number): boolean =>
    a === b || tested.has(`${a} ${b}`) || membersOf(leaving, a).some((edge) => train.tails[edge] === b);
  const kept = indicesWhere(heads.length, (i) => !links(heads[i], misses[i]) && !links(misses[i], heads[i]));
  if (kept.length < FEWEST_PAIRS) return undefined;
  const pairs = joinRows([selectRows({ heads, tails }, kept), selectRows({ heads, tails: misses }, kept)]);
  const scores: Float32Array[] = [];
  await scoreBatches(fitted, training, pairs, run, ({ plausibility }) =>
    scores.push((plausibility as Float32Array).slice()),
  );
  return { auc: areaUnderCurve(joined(...scores), (row) => row < kept.length) as number, pairs: kept.length };
}
