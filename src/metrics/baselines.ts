// What can be answered from the training triples alone, with no vectors: the scores that a model has to beat.
import type { Triples } from "../dataset/triples.js";
import { argmax, firstAlike, groupBy, joined, tally } from "../util/arrays.js";

export interface TrainingCounts {
  /** Each relation's number of triples. */
  counts: Int32Array;
  /** For each term, the commonest relation of the triples that it is the head of, or −1. */
  byHead: Int32Array;
  byTail: Int32Array;
  /** The training pairs. A saved model has them only if it holds the graph anyway. */
  heads?: Int32Array;
  tails?: Int32Array;
}

export function countTraining(
  { heads, tails, relations }: Triples,
  termCount: number,
  relationCount: number,
): TrainingCounts {
  const counts = tally(relations, relationCount);
  const votes = new Int32Array(relationCount);
  const commonest = (terms: Int32Array): Int32Array => {
    const { starts, members } = groupBy(terms, termCount);
    return new Int32Array(termCount).map((_, term) => {
      let best = -1;
      for (let m = starts[term]; m < starts[term + 1]; m++) {
        const relation = relations[members[m]];
        votes[relation]++;
        if (best < 0 || (votes[relation] - votes[best] || counts[relation] - counts[best]) > 0) best = relation;
      }
      for (let m = starts[term]; m < starts[term + 1]; m++) votes[relations[members[m]]] = 0;
      return best;
    });
  };
  return { counts, byHead: commonest(heads), byTail: commonest(tails), heads, tails };
}

/** What training says of each test row. */
export interface BaselineAnswers {
  headLookup: Int32Array;
  tailLookup: Int32Array;
  /** How many of its two terms are in training. */
  known: Int32Array;
  /** 1 if training has the same pair, with any relation. Absent if the training pairs are not known. */
  duplicate?: Int32Array;
  reverse?: Int32Array;
}

/** A lookup table gives the commonest relation for a term that it lacks. Terms past the tables' end are new. */
export function baselineAnswers(training: TrainingCounts, heads: Int32Array, tails: Int32Array): BaselineAnswers {
  const { byHead, byTail } = training;
  const majority = argmax(training.counts);
  const isKnown = (term: number): number => Number(byHead[term] >= 0 || byTail[term] >= 0);
  const answers: BaselineAnswers = {
    headLookup: heads.map((term) => (byHead[term] >= 0 ? byHead[term] : majority)),
    tailLookup: tails.map((term) => (byTail[term] >= 0 ? byTail[term] : majority)),
    known: heads.map((term, i) => isKnown(term) + isKnown(tails[i])),
  };
  if (training.heads && training.tails) {
    const trained = training.heads.length;
    const firsts = firstAlike(joined(training.heads, heads, tails), joined(training.tails, tails, heads));
    const seen = firsts.subarray(trained).map((first) => Number(first < trained));
    answers.duplicate = seen.subarray(0, heads.length);
    answers.reverse = seen.subarray(heads.length);
  }
  return answers;
}
