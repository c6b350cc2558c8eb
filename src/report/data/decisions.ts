import { answerOf } from "../../dataset/review.js";
import { type Pair, relationName } from "../../pairs/pair.js";

/** A triple as the graph spells it. `yes` says that it is true. */
export interface Decided {
  head: string;
  relation: string;
  tail: string;
  decision: "yes" | "no";
}

/** The rows of a reviewed file that have a decision. */
export function decisionsOf(reviewed: readonly Pair[]): Decided[] {
  return reviewed.flatMap((row) => {
    const answer = answerOf(row);
    const triple = { head: row.head, relation: relationName(row), tail: row.tail };
    return answer === undefined ? [] : { ...triple, decision: answer ? "yes" : "no" };
  });
}
