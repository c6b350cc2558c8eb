// Scores of link prediction by the field's protocol: filtered ranks, asked from both ends (Bordes et al. 2013).
import type { RoleGroups } from "../dataset/graph.js";

export interface RankScores {
  /** The mean reciprocal rank. */
  mrr: number;
  hitsAt1: number;
  hitsAt3: number;
  hitsAt10: number;
}

export interface RankingScores extends RankScores {
  /** The triples that were scored, each from both ends. */
  triples: number;
  /** `count` ranks the terms by how often the relation has them at that end. */
  baselines: { count: RankScores };
  /** The commonest first. */
  relations: (RankScores & { relation: string; triples: number; baselines: { count: RankScores } })[];
}

/** Where a true tail stands: so many false tails score higher, and so many the same. Ties count as their mean rank. */
const meanRank = (higher: number, tied: number): number => 1 + higher + tied / 2;

/**
 * The rank of `tail` among the terms that are false answers. `tails` are those that have a score, best first, and −1
 * for none; the rest tie for last.
 */
export function filteredRank(
  tail: number,
  { tails, scores }: { tails: Int32Array; scores: Float32Array },
  isTrue: (term: number) => boolean,
  falseTerms: number,
): number {
  const place = tails.indexOf(tail);
  const own = place < 0 ? -Infinity : scores[place];
  let [higher, tied] = [0, 0];
  for (let i = 0; i < tails.length && tails[i] >= 0 && scores[i] >= own; i++) {
    if (isTrue(tails[i])) continue;
    if (scores[i] > own) higher++;
    else tied++;
  }
  return meanRank(higher, place < 0 ? falseTerms - higher : tied);
}

/** Ranks by each term's count as a tail of one role. */
export function countRanker(stated: RoleGroups, tailGroups: Int32Array, role: number, terms: number) {
  // `tailGroups` come largest first, so this has the number of terms with each count or more.
  const atLeast = new Int32Array(stated.size(tailGroups[0] ?? -1) + 2);
  for (const group of tailGroups) for (let count = stated.size(group); count > 0; count--) atLeast[count]++;
  atLeast[0] = terms;
  const countOf = (term: number): number => stated.size(stated.find(term, role ^ 1));
  return (tail: number, trueTails: Int32Array): number => {
    const own = countOf(tail);
    let [higher, tied] = [atLeast[own + 1], atLeast[own] - atLeast[own + 1]];
    for (const term of trueTails) {
      if (countOf(term) > own) higher--;
      else if (countOf(term) === own) tied--;
    }
    return meanRank(higher, tied);
  };
}

function rankScores(ranks: number[]): RankScores {
  const mean = (value: (rank: number) => number): number =>
    ranks.reduce((sum, rank) => sum + value(rank), 0) / ranks.length;
  const hits = (most: number): number => mean((rank) => Number(rank <= most));
  return { mrr: mean((rank) => 1 / rank), hitsAt1: hits(1), hitsAt3: hits(3), hitsAt10: hits(10) };
}

/** One triple from one end. */
export interface Ranked {
  relation: string;
  rank: number;
  byCount: number;
}

export function rankingScores(ranked: Ranked[]): RankingScores {
  const summarise = (some: Ranked[]) => ({
    ...rankScores(some.map(({ rank }) => rank)),
    triples: some.length / 2,
    baselines: { count: rankScores(some.map(({ byCount }) => byCount)) },
  });
  const byRelation = new Map<string, Ranked[]>();
  for (const one of ranked) if (!byRelation.get(one.relation)?.push(one)) byRelation.set(one.relation, [one]);
  const relations = Array.from(byRelation, ([relation, some]) => ({ relation, ...summarise(some) }));
  return { ...summarise(ranked), relations: relations.sort((a, b) => b.triples - a.triples) };
}
