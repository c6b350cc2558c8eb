// A suggester's scores on triples that it has not learnt from.
import { Graph, type RoleGroups } from "../dataset/graph.js";
import { joinRows, selectRows, type Triples } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import { SHORTLIST } from "../generated/assembly/links/candidates.js";
import { Hide } from "../generated/assembly/links/index.js";
import type { LinkGraph } from "../methods/links/graph.js";
import { bothWays, inOrder } from "../methods/links/queries.js";
import { knownTriples, linkTriples, type StoredLinks } from "../methods/links/stored.js";
import { type AddedTerms, Suggester, storedGraph } from "../methods/links/suggester.js";
import { countRanker, filteredRank, type RankingScores, rankingScores } from "../metrics/rankings.js";
import { indicesWhere } from "../util/arrays.js";

export interface RankingTest {
  fitted: StoredLinks;
  /** The model's own graph. */
  graph: LinkGraph;
  /** Their relations may go beyond the graph's, and then count as misses. Their terms go on into `added`. */
  triples: Triples;
  relations: string[];
  added?: AddedTerms;
}

/** The graph that the test is run on: with the test's new terms, and without its triples or their twins. */
async function graphFor({ fitted, graph, added }: RankingTest, tested: RoleGroups, run: Run): Promise<LinkGraph> {
  const stated = linkTriples(fitted);
  const { heads, relations, tails } = stated;
  const isTested = (i: number, role: number): boolean => tested.has(heads[i], role, tails[i]);
  const kept = indicesWhere(heads.length, (i) => {
    const { twin } = graph.roles[2 * relations[i]];
    return !isTested(i, 2 * relations[i]) && !(isTested(i, twin) && graph.groups.has(heads[i], twin, tails[i]));
  });
  if (kept.length === heads.length && !added?.texts.length) return graph;
  return storedGraph(fitted, { triples: selectRows(stated, kept), added, asAnswers: true }, run);
}

export async function scoreRankings(test: RankingTest, run: Run): Promise<RankingScores> {
  run.stage("score");
  const { fitted, triples, relations, added } = test;
  const terms = test.graph.terms + (added?.texts.length ?? 0);
  const indexed = async (some: Triples) =>
    (await Graph.of(some, relations.length, run)).byRole(terms, 2 * relations.length);
  const graph = await graphFor(test, await indexed(triples), run);
  const truth = await indexed(joinRows([linkTriples(fitted), knownTriples(fitted), triples]));
  const byCount = graph.roles.map((_, role) => countRanker(graph.groups, graph.groupsOf(role ^ 1), role, terms));
  const queries = bothWays(triples, Hide.Nothing).sort(inOrder);
  const ranked = queries.map(({ head, role, tail }) => {
    const trueTails = truth.tails(head, role);
    const rank = (terms - trueTails.length) / 2 + 1;
    return { relation: relations[role >> 1], rank, byCount: byCount[role]?.(tail, trueTails) ?? rank };
  });

  const repeats = (i: number): boolean =>
    queries[i]?.role === queries[i - 1]?.role && queries[i].head === queries[i - 1].head;
  const firsts = indicesWhere(queries.length, (i) => queries[i].role < graph.roleCount && !repeats(i));
  const distinct = Array.from(firsts, (i) => queries[i]);
  const suggester = await Suggester.open(fitted, graph, { added }, run);
  await suggester
    .ask(distinct, { top: SHORTLIST, orderOnly: true }, run, (asked, answers, first) => {
      const { head, role } = distinct[asked];
      const [tails, scores] = [answers.tails.subarray(first, first + SHORTLIST), answers.scores.subarray(first)];
      const isTrue = (term: number): boolean => truth.has(head, role, term);
      const falseTerms = terms - truth.tails(head, role).length;
      for (let i = firsts[asked]; i === firsts[asked] || repeats(i); i++) {
        ranked[i].rank = filteredRank(queries[i].tail, { tails, scores }, isTrue, falseTerms);
      }
    })
    .finally(() => suggester.close());
  return rankingScores(ranked);
}
