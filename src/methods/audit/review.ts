// Learning from the decisions of a curator, for `audit` and for `suggest`.
import type { Block } from "../../engine/block.js";
import { OWN_WEIGHTS, Review, SHARED_WEIGHTS } from "../../generated/assembly/audit/review.js";
import type { Query } from "../../generated/assembly/links/index.js";
import { bound, range } from "../../util/arrays.js";
import type { LinkEngine } from "../links/kernels.js";
import type { Found } from "../links/search.js";
import type { Suggester } from "../links/suggester.js";
import { judgeQueries } from "./ranking.js";
import { SETTINGS } from "./settings.js";

/** See `Review` in assembly/audit/review.ts. */
export interface Reviewed {
  rows: Block<Float32Array>;
  relations: Int32Array;
  logOdds: Float32Array;
  decisions: Int32Array;
  rejected: Int32Array;
}

/** The rows' log-odds of being false, once the decisions have been learnt. It spoils the rows. */
export async function learnDecisions(engine: LinkEngine, reviewed: Reviewed): Promise<Float32Array> {
  const { rows, relations, decisions, rejected } = reviewed;
  const size = SHARED_WEIGHTS + OWN_WEIGHTS * bound(relations);
  const logOdds = await engine.put(reviewed.logOdds);
  const review = await engine.putRecords(Review, {
    ...{ ...SETTINGS.review, rows, logOdds, size, count: relations.length, decided: decisions.length },
    relations: await engine.put(relations),
    decisions: await engine.put(decisions),
    rejected: await engine.put(rejected),
    weights: engine.alloc(Float32Array, 4 * size),
  });
  await engine.call("prepareReview", review);
  for (let step = 0; step < SETTINGS.review.steps; step++) await engine.call("learnReview", review, step);
  await engine.call("applyReview", review);
  return engine.read(logOdds);
}

/** Changes the probabilities of a suggester's answers by what the decisions teach. `decided` hide their own edges. */
export function reviseAnswers(
  { index, fixed }: Suggester,
  found: Found[],
  decided: Query[],
  rejected: Int32Array,
): Promise<void> {
  const { engine } = index;
  const converted = async (values: Float32Array, back: boolean): Promise<Float32Array> => {
    const block = await engine.put(values);
    await engine.call("convertOdds", block, values.length, back);
    return engine.read(block);
  };
  return engine.scope(async () => {
    const queries = [...decided, ...found.map(({ query, tail }) => ({ ...query, tail }))];
    const earlier = await index.ask(decided, { ...fixed, top: 1, judge: true });
    const probabilities = Float32Array.from([...earlier.probabilities, ...found.map(({ probability }) => probability)]);
    const logOdds = await learnDecisions(engine, {
      rows: await judgeQueries(index, fixed.ranker, queries),
      relations: Int32Array.from(queries, ({ role }) => role >> 1),
      logOdds: await converted(probabilities, false),
      decisions: range(decided.length),
      rejected,
    });
    const revised = await converted(logOdds, true);
    for (const [i, one] of found.entries()) one.probability = revised[decided.length + i];
  });
}
