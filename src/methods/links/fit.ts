// Fits the suggester: rules, then the ranker, then the calibrator. docs/methods/suggest.md tells the method.
import { selectRows, type Triples } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { Feature } from "../../generated/assembly/links/candidates.js";
import { Hide } from "../../generated/assembly/links/index.js";
import { linksKernels } from "../../generated/links.js";
import { indicesWhere, range } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import { Random } from "../../util/random.js";
import { count } from "../../util/text.js";
import type { TermTable } from "../../vectors/table.js";
import { fitCalibrator } from "./calibrate.js";
import { LinkGraph, type LinkInput } from "./graph.js";
import { LinkIndex, unitVectors } from "./kernels.js";
import { bothWays, shuffledEdges } from "./queries.js";
import { SETTINGS } from "./settings.js";
import { RULE_WORDS, type StoredLinks } from "./stored.js";
import { findRules, firstRows, fitRanker } from "./train.js";

export interface LinkTraining extends Omit<LinkInput, "answers"> {
  /** True edges that the graph lacks. */
  validation?: Triples;
  table?: TermTable;
  /** Whether to keep some edges from the rules and the networks, to score on. */
  holdOut: boolean;
  seed: number;
}

export interface LinkFit {
  fitted: StoredLinks;
  graph: LinkGraph;
  /** No rule or network has learnt from these, though the graph has them. */
  heldOut: Triples;
}

const rowsFrom = (triples: Triples, first: number): Triples =>
  selectRows(triples, range(triples.heads.length).subarray(first));

/** The rules without the places that stayed empty. */
async function readRules({ engine, graph, rules }: LinkIndex) {
  const words = new Int32Array((await engine.read(rules)).buffer);
  const isUsed = (rule: number): boolean => words[rule * RULE_WORDS + 1] !== 0;
  const used = indicesWhere(words.length / RULE_WORDS, isUsed);
  return {
    ruleCounts: Int32Array.from(
      graph.roles,
      (role) => indicesWhere(role.rules, (i) => isUsed(role.firstRule + i)).length,
    ),
    rules: range(used.length * RULE_WORDS).map(
      (i) => words[used[Math.floor(i / RULE_WORDS)] * RULE_WORDS + (i % RULE_WORDS)],
    ),
  };
}

/** Those of the triples that the graph lacks, in a random order that does not depend on theirs. */
function unstated(graph: LinkGraph, triples: Triples, seed: number): Triples {
  const { heads, relations, tails } = triples;
  const rows = indicesWhere(heads.length, (i) => !graph.groups.has(heads[i], 2 * relations[i], tails[i]));
  rows.sort((a, b) => heads[a] - heads[b] || relations[a] - relations[b] || tails[a] - tails[b]);
  return selectRows({ heads, relations, tails }, new Random(seed).shuffle(rows));
}

export async function fitLinks(training: LinkTraining, run: Run): Promise<LinkFit> {
  const { texts, table, seed } = training;
  const graph = await LinkGraph.of({ ...training, answers: texts.length }, run);
  if (graph.edgeCount < SETTINGS.fewestEdges) {
    throw new RelvecError(
      `The graph has ${count(graph.edgeCount, "edge")}, too few to learn from. Suggesting takes at least ${SETTINGS.fewestEdges}.`,
    );
  }
  const all = shuffledEdges(graph, seed);
  const meeting = all.heads.filter(
    (head, i) => head !== all.tails[i] && graph.degrees[head] + graph.degrees[all.tails[i]] > 2,
  );
  if (meeting.length < SETTINGS.fewestEdges / 2) {
    throw new RelvecError(
      "Too few of the graph's edges have a term in common to learn from. To label separate pairs, use train.",
    );
  }
  const held = training.holdOut
    ? Math.min(Math.ceil(SETTINGS.heldOutShare * all.heads.length), SETTINGS.heldOutEdges)
    : 0;
  const edges = rowsFrom(all, held);
  const known = unstated(graph, training.validation ?? firstRows(all, 0), seed);
  const validation = known.heads.length >= SETTINGS.fewestValidation;
  if (training.validation && !validation) {
    run.warn(`The graph lacks only ${count(known.heads.length)} of the validation triples: too few to learn from.`);
  }

  const fitted = await runJob(linksKernels, run, async (engine): Promise<StoredLinks> => {
    const unit = table?.found.includes(1) ? await unitVectors(engine, table) : undefined;
    const features = unit ? Feature.Count : graph.words.length ? Feature.Cosine : Feature.NameInName;
    const index = await LinkIndex.put(engine, graph, features, unit?.vectors);
    run.stage("rules");
    run.towards(1);
    // The ranker is too sure of the edges that it has learnt, so the calibrator gets others.
    const spared = validation ? 0 : Math.floor(Math.min(SETTINGS.soughtQueries / 2, edges.heads.length / 4));
    await findRules(index, edges);
    const ranker = await fitRanker(index, rowsFrom(edges, spared), validation ? known : firstRows(known, 0), seed);

    run.stage("calibrate");
    const sought = validation
      ? bothWays(firstRows(known, SETTINGS.soughtQueries / 2), Hide.Nothing)
      : bothWays(firstRows(edges, spared), Hide.Edge);
    const { calibrator, missing } = await fitCalibrator(index, sought, { ranker, validation }, seed);

    const { heads, relations, tails } = graph.triples();
    return {
      kind: "links",
      settings: {
        ...{ features, validation, missing },
        names: texts.map(({ name }) => name),
        descriptions: texts.map(({ description = "" }) => description),
      },
      arrays: {
        ...{
          heads,
          relations,
          tails,
          knownHeads: known.heads,
          knownRelations: known.relations,
          knownTails: known.tails,
        },
        ...(await readRules(index)),
        biasRows: Int32Array.from(graph.roles, ({ bias }) => bias),
        ranker: await engine.read(ranker.weights),
        calibrator: await engine.read(calibrator.weights),
        ...(unit ?? { vectors: new Int32Array(), mean: new Float32Array() }),
      },
    };
  });
  graph.placeRules(fitted.arrays.ruleCounts);
  return { fitted, graph, heldOut: firstRows(all, held) };
}
