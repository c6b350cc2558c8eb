// How likely each triple is to be wrong, by the relation classifier and the suggester's ranker. docs/methods/audit.md tells the method.
import type { Claims } from "../../dataset/claims.js";
import { joinRows, selectRows } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { Evidence, MISS_RANK } from "../../generated/assembly/audit/posterior.js";
import { Judged } from "../../generated/assembly/links/judge.js";
import { LINKS, Link } from "../../generated/assembly/network/layers.js";
import { linksKernels } from "../../generated/links.js";
import { groupBy, indicesWhere, joined, membersOf, pick, placesOf, range, spaced, tally } from "../../util/arrays.js";
import type { Training } from "../learner.js";
import { LinkGraph } from "../links/graph.js";
import { SETTINGS as LINK_SETTINGS } from "../links/settings.js";
import type { TermText } from "../links/words.js";
import type { Classified } from "../network/audit.js";
import { fitRanking, type Grounds } from "./ranking.js";
import { learnDecisions } from "./review.js";
import { PRIORS, SETTINGS } from "./settings.js";

/** The first three are in the order of the network's links. */
export const FAULTS = ["another relation", "wrong way round", "unrelated terms", "near miss"] as const;

export interface Trial extends Claims {
  /** Its rows are the graph's edges. */
  training: Training;
  texts: TermText[];
  /** The triples whose verdicts are wanted. */
  wanted: Int32Array;
}

/** One value for each triple. */
export interface Verdicts {
  logOdds: Float32Array;
  suspicions: Float32Array;
  /** Indices of `FAULTS`. */
  faults: Int32Array;
  /** For the suspects and the next few, or for all that were proposed. */
  grounds: Map<number, Grounds>;
  graph: LinkGraph;
}

const FEWEST_EXPLAINED = 100;

/** See `halves` in assembly/audit/posterior.ts. */
function findHalves({ training: { train, relationCount }, triples, groups, inverses, edges }: Trial): Int32Array {
  const { heads, relations, tails } = triples;
  const isMirrored = (i: number): boolean => groups.has(tails[i], 2 * relations[i], heads[i]);
  const sizes = tally(train.relations, relationCount);
  const mirrored = tally(pick(relations, indicesWhere(edges, isMirrored)), relationCount);
  return relations.map((relation, i) => {
    const oneWay = 1 - mirrored[relation] / sizes[relation];
    if (inverses.of[relation] !== relation || oneWay > 0.5 || oneWay < SETTINGS.oneWayShare) return 0;
    return isMirrored(i) ? -1 : Number(i < edges);
  });
}

/** Stated edges to compare with: of the same relations as the triples that are wanted, and in the same proportions. */
function usualEdges({ training: { train, relationCount }, triples, wanted, proposed }: Trial): Int32Array {
  const some = spaced(wanted, SETTINGS.sampledEdges);
  if (!proposed) return some;
  const byRelation = groupBy(train.relations, relationCount);
  const counts = tally(pick(triples.relations, some), relationCount);
  const quotas = counts.map((count) => Math.ceil((count * SETTINGS.sampledEdges) / some.length));
  return joined(...Array.from(quotas, (quota, k) => (quota ? spaced(membersOf(byRelation, k), quota) : range(0))));
}

/** The ranker is slower than the classifier, so in a large graph it takes the edges that the classifier doubts most. */
function worthRanking({ wanted, proposed }: Trial, { ratios }: Classified, isWeak: boolean): Int32Array {
  const most = Math.max(isWeak ? SETTINGS.judgedIfWeak : SETTINGS.judgedEdges, SETTINGS.judgedShare * wanted.length);
  if (proposed || wanted.length <= most) return wanted;
  const doubts = new Float32Array(ratios.length / LINKS);
  for (const row of wanted) doubts[row] = Math.max(...ratios.subarray(LINKS * row, LINKS * (row + 1)));
  return wanted.toSorted((a, b) => doubts[b] - doubts[a] || a - b).subarray(0, most);
}

/** With both halves of each symmetric edge, so that the ranker hides them together. */
function linkGraph({ training: { train, relationCount }, inverses, texts }: Trial, run: Run): Promise<LinkGraph> {
  const isSymmetric = (i: number): boolean => inverses.of[train.relations[i]] === train.relations[i];
  const some = selectRows(train, indicesWhere(train.heads.length, isSymmetric));
  const triples = joinRows([train, { ...some, heads: some.tails, tails: some.heads }]);
  return LinkGraph.of({ triples, relationCount, texts, answers: texts.length }, run);
}

export async function judgeTriples(trial: Trial, classified: Classified, run: Run): Promise<Verdicts> {
  const { training, triples, firsts, wanted, proposed, decisions } = trial;
  const count = firsts.length;
  const graph = await linkGraph(trial, run);
  return runJob(linksKernels, run, async (engine) => {
    const canRank = graph.edgeCount >= LINK_SETTINGS.fewestEdges;
    const ranking = canRank ? await fitRanking(engine, graph, training, triples, wanted.length) : undefined;
    const sample = ranking?.inOrder(pick(firsts, usualEdges(trial))) ?? range(0);
    const tried =
      ranking && wanted.length > SETTINGS.judgedIfWeak ? await engine.read(await ranking.judge(sample)) : [];
    const missed = sample.filter((_, i) => tried[i * Judged.Count + Judged.Rank] >= MISS_RANK);
    const chosen = pick(firsts, worthRanking(trial, classified, missed.length > SETTINGS.weakShare * sample.length));
    const asked = ranking?.inOrder([...sample, ...chosen, ...decisions.keys()]) ?? range(0);
    const judged = (await ranking?.judge(asked)) ?? engine.alloc(Float32Array, 0);
    const rows = await engine.read(judged);
    const slots = placesOf(asked, count);

    const results = { logOdds: engine.alloc(Float32Array, count), faults: engine.alloc(Int32Array, count) };
    const evidence = await engine.putRecords(Evidence, {
      ...{ ...PRIORS[proposed ? "proposed" : "stated"], ...results, count, judged },
      ratios: await engine.put(classified.ratios),
      slots: await engine.put(slots),
      halves: await engine.put(findHalves(trial)),
    });
    await engine.call("weigh", evidence, await engine.put(sample), sample.length);
    const [odds, totals] = [engine.alloc(Float32Array, LINKS), engine.alloc(Float64Array, LINKS)];
    await engine.call("findPosteriors", evidence, await engine.put(wanted), wanted.length, odds, totals);
    const logOdds = await engine.read(results.logOdds);

    const decided = indicesWhere(count, (row) => decisions.has(row) && slots[row] >= 0);
    if (decided.length) {
      const learnt = await learnDecisions(engine, {
        rows: judged,
        relations: pick(triples.relations, asked),
        logOdds: Float32Array.from(asked, (row) => logOdds[row]),
        decisions: pick(slots, decided),
        rejected: decided.map((row) => Number(!decisions.get(row))),
      });
      for (const [slot, row] of asked.entries()) logOdds[row] = learnt[slot];
    }
    await engine.call("toProbabilities", results.logOdds, await engine.put(logOdds), count);

    const isNear = (row: number): boolean =>
      rows[slots[row] * Judged.Count + Judged.Rank] < Math.min(SETTINGS.nearRank, graph.answers / 10);
    const faults = (await engine.read(results.faults)).map((fault, row) =>
      fault === Link.Unrelated && isNear(row) ? FAULTS.indexOf("near miss") : fault,
    );
    const worst = wanted.toSorted((a, b) => logOdds[b] - logOdds[a] || a - b);
    const explained = worst.filter((row, place) => proposed || place < FEWEST_EXPLAINED || logOdds[row] > 0);
    // Where the classifier has found the fault, its word is the evidence.
    const needsGrounds = (row: number): boolean => logOdds[row] <= 0 || faults[row] >= Link.Unrelated;
    const grounds = (await ranking?.explain(explained.filter(needsGrounds))) ?? new Map();
    return { logOdds, suspicions: await engine.read(results.logOdds), faults, grounds, graph };
  });
}
