// How likely each triple is to be wrong, by the relation classifier and the suggester's ranker. docs/audit.md tells the method.
import type { RoleGroups } from "../../dataset/graph.js";
import type { Inverses } from "../../dataset/inverses.js";
import { joinRows, selectRows, type Triples } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { Evidence } from "../../generated/assembly/audit/posterior.js";
import { Judged } from "../../generated/assembly/links/judge.js";
import { LINKS, Link } from "../../generated/assembly/network/layers.js";
import { linksKernels } from "../../generated/links.js";
import { groupBy, indicesWhere, joined, membersOf, pick, placesOf, range, spaced, tally } from "../../util/arrays.js";
import type { Training } from "../learner.js";
import { LinkGraph } from "../links/graph.js";
import { SETTINGS as LINK_SETTINGS } from "../links/settings.js";
import type { TermText } from "../links/words.js";
import type { Classified } from "../network/audit.js";
import { type Grounds, Ranking } from "./ranking.js";
import { learnDecisions } from "./review.js";
import { PRIORS, SETTINGS, WEIGHTS } from "./settings.js";

/** The first three are in the order of the network's links. */
export const FAULTS = ["another relation", "wrong way round", "unrelated terms", "near miss"] as const;

export interface Trial {
  training: Training;
  /** They start with the training rows, which are the graph's edges, as `groups` holds them. */
  triples: Triples;
  groups: RoleGroups;
  inverses: Inverses;
  /** For each triple, the one whose verdict it takes: itself, or its other half. */
  firsts: Int32Array;
  texts: TermText[];
  /** The triples whose verdicts are wanted, and whether they are proposed ones. */
  wanted: Int32Array;
  proposed: boolean;
  /** Whether each reviewed triple was accepted. */
  decisions: Map<number, boolean>;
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

/** Where people state a symmetric relation from both ends, an edge that lacks its other half is the odd one out. */
function weighHalves({ training, triples, groups, inverses }: Trial): Float32Array {
  const { heads, relations, tails } = triples;
  const { train, relationCount } = training;
  const isMirrored = (i: number): boolean => groups.has(tails[i], 2 * relations[i], heads[i]);
  const sizes = tally(train.relations, relationCount);
  const oneWay = tally(
    train.relations.filter((_, i) => !isMirrored(i)),
    relationCount,
  );
  return Float32Array.from(relations, (relation, i) => {
    const share = oneWay[relation] / sizes[relation];
    if (inverses.of[relation] !== relation || share > 0.5 || share < SETTINGS.oneWayShare) return 0;
    if (isMirrored(i)) return -SETTINGS.bothHalves;
    return i < train.heads.length ? SETTINGS.oneHalf : 0;
  });
}

/** Stated edges to compare with: of the same relations as the triples that are wanted, and in the same proportions. */
function usualEdges({ training: { train, relationCount }, triples, wanted, proposed }: Trial): Int32Array {
  const some = spaced(wanted, SETTINGS.sampledEdges);
  if (!proposed) return some;
  const byRelation = groupBy(train.relations, relationCount);
  const counts = Array.from(tally(pick(triples.relations, some), relationCount));
  const each = (count: number): number => Math.ceil((count * SETTINGS.sampledEdges) / some.length);
  return joined(
    range(0),
    ...counts.flatMap((count, relation) => (count ? spaced(membersOf(byRelation, relation), each(count)) : [])),
  );
}

/** The ranker is slower than the classifier, so in a large graph it takes the edges that the classifier doubts most. */
function worthRanking({ training, wanted, proposed }: Trial, { ratios }: Classified): Int32Array {
  const cost = 1 + training.table.input.length / SETTINGS.dearVectors;
  const most = Math.max(SETTINGS.judgedEdges / cost, SETTINGS.judgedShare * wanted.length);
  if (proposed || wanted.length <= most) return wanted;
  const doubts = Float32Array.from(range(ratios.length / LINKS), (i) =>
    Math.max(...ratios.subarray(LINKS * i, LINKS * (i + 1))),
  );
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
    const ranking = canRank ? await Ranking.fit(engine, graph, training.table, triples, training.seed) : undefined;
    const sample = ranking?.inOrder(pick(firsts, usualEdges(trial))) ?? range(0);
    const asked =
      ranking?.inOrder([...sample, ...pick(firsts, worthRanking(trial, classified)), ...decisions.keys()]) ?? range(0);
    const judged = (await ranking?.judge(asked)) ?? engine.alloc(Float32Array, 0);
    const rows = await engine.read(judged);
    const slots = placesOf(asked, count);

    const results = { logOdds: engine.alloc(Float32Array, count), faults: engine.alloc(Int32Array, count) };
    const evidence = await engine.putRecords(Evidence, {
      ...{ ...WEIGHTS, ...PRIORS[proposed ? "proposed" : "stated"], ...results, count, judged },
      ratios: await engine.put(classified.ratios),
      slots: await engine.put(slots),
      halves: await engine.put(weighHalves(trial)),
      odds: engine.alloc(Float32Array, LINKS),
    });
    await engine.call("weigh", evidence, await engine.put(sample), sample.length);
    const [mixed, totals] = [await engine.put(wanted), engine.alloc(Float64Array, LINKS)];
    for (let i = 0; i < SETTINGS.priorSteps; i++)
      await engine.call("updateOdds", evidence, mixed, wanted.length, totals);
    await engine.call("findPosteriors", evidence);
    const logOdds = await engine.read(results.logOdds);

    const decided = Int32Array.from(decisions.keys())
      .filter((row) => slots[row] >= 0)
      .sort();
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
