// What can be answered from the training triples alone, with no vectors: the scores that a model has to beat.
import type { IndexedPairs, Triples } from "../dataset/triples.js";
import { argmax, bound, firstAlike, groupBy, joined, membersOf, placesOf, range, tally } from "../util/arrays.js";

export interface TrainingCounts {
  /** Each relation's number of triples. */
  counts: Int32Array;
  /** For each term, the commonest relation of the triples that it is the head of, or −1. */
  byHead: Int32Array;
  byTail: Int32Array;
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
  return { counts, byHead: commonest(heads), byTail: commonest(tails) };
}

/** What training says of each test row, as far as it is known. */
export interface BaselineAnswers {
  headLookup?: Int32Array;
  tailLookup?: Int32Array;
  bothLookup?: Int32Array;
  /** 1 if training has the same pair, with any relation. */
  duplicate?: Int32Array;
  reverse?: Int32Array;
}

type SetAside = (row: number) => number[];

/** The relations from the commonest to the rarest, and equals in order. */
export function byFrequency(relations: Int32Array, relationCount: number): Int32Array {
  const counts = tally(relations, relationCount);
  return range(relationCount).sort((a, b) => counts[b] - counts[a] || a - b);
}

/** The first of the ranked relations that is not set aside. */
export function firstAllowed(ranked: Int32Array | number[], setAside: number[]): number | undefined {
  return ranked.find((relation) => !setAside.includes(relation));
}

/** How often the triples give a term of this column each relation. A term is counted when it is first asked for. */
function counter(column: Int32Array, relations: Int32Array): (term: number) => Map<number, number> {
  const edges = groupBy(column, bound(column));
  const counted = new Map<number, Map<number, number>>();
  return (term) => {
    let counts = counted.get(term);
    if (counts) return counts;
    counts = new Map();
    if (term + 1 >= edges.starts.length) return counts;
    for (const edge of membersOf(edges, term)) counts.set(relations[edge], (counts.get(relations[edge]) ?? 0) + 1);
    counted.set(term, counts);
    return counts;
  };
}

/** Added to each count, so that one side's silence does not veto the other's answer. */
const SMOOTHING = 0.1;

/** A lookup answers with the relation that training most often gives the term, or else the commonest of all. */
export function baselineAnswers(
  training: Triples,
  { heads, tails }: IndexedPairs,
  relationCount: number,
  setAside: SetAside,
): BaselineAnswers {
  const ranked = byFrequency(training.relations, relationCount);
  const ranks = placesOf(ranked, relationCount);
  const [ofHead, ofTail] = [training.heads, training.tails].map((column) => counter(column, training.relations));
  const lookUp = (row: number, ...sides: Map<number, number>[]): number => {
    const others = setAside(row);
    let [best, most] = [-1, 0];
    for (const relation of sides.flatMap((side) => [...side.keys()])) {
      const votes = sides.reduce((product, side) => product * ((side.get(relation) ?? 0) + SMOOTHING), 1);
      if (!others.includes(relation) && (votes - most || ranks[best] - ranks[relation]) > 0)
        [best, most] = [relation, votes];
    }
    return best >= 0 ? best : (firstAllowed(ranked, others) ?? -1);
  };
  const trained = training.heads.length;
  const firsts = firstAlike(joined(training.heads, heads, tails), joined(training.tails, tails, heads));
  const seen = firsts.subarray(trained).map((first) => Number(first < trained));
  return {
    headLookup: heads.map((head, row) => lookUp(row, ofHead(head))),
    tailLookup: tails.map((tail, row) => lookUp(row, ofTail(tail))),
    bothLookup: heads.map((head, row) => lookUp(row, ofHead(head), ofTail(tails[row]))),
    duplicate: seen.subarray(0, heads.length),
    reverse: seen.subarray(heads.length),
  };
}

/** The lookups' answers from tables that hold only each term's commonest relation. */
export function tableAnswers(
  { counts, byHead, byTail }: TrainingCounts,
  { heads, tails }: IndexedPairs,
): BaselineAnswers {
  const commonest = argmax(counts);
  return {
    headLookup: heads.map((term) => (byHead[term] >= 0 ? byHead[term] : commonest)),
    tailLookup: tails.map((term) => (byTail[term] >= 0 ? byTail[term] : commonest)),
  };
}
