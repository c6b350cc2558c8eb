// Label propagation (Zhu and Ghahramani 2002) over the neighbours of rows in the clustering's space.
import type { EmbeddedDataset } from "../../dataset/dataset.js";
import type { PairCounts } from "../../dataset/rows.js";
import { firstInstances, joinRows, selectRows, type Triples } from "../../dataset/triples.js";
import { type Engine, runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { type ClusterKernels, clusterKernels } from "../../generated/cluster.js";
import { argmax, bound, indicesWhere, range } from "../../util/arrays.js";
import type { ClusterEngine } from "../clustering/components.js";
import { learnSpace } from "../clustering/learn.js";
import { type DensePoints, findNearest } from "../clustering/points.js";
import type { Unlabelled } from "../learner.js";
import { GUESSES, POOL, SPREADING } from "./tuning.js";

type SpreadEngine = Engine<Pick<ClusterKernels, "diffuse">>;

/** [count × k]: each point's neighbours. */
export async function neighboursOf(engine: ClusterEngine, points: DensePoints): Promise<Int32Array> {
  return engine.read(await findNearest(engine, points, points.values, Math.min(SPREADING.neighbours, points.count)));
}

/** A guess for each of `labels`, which is −1 where none is given or arrives, and its share of those that do. */
export function spreadLabels(engine: SpreadEngine, neighbours: Int32Array, labels: Int32Array, hops = SPREADING.hops) {
  const [n, width] = [labels.length, Math.max(1, bound(labels))];
  return engine.scope(async () => {
    const nearest = await engine.put(neighbours);
    let votes: Float32Array = new Float32Array(n * width);
    for (let hop = 0; hop < hops; hop++) {
      for (const [i, label] of labels.entries())
        if (label >= 0) votes.fill(0, i * width, (i + 1) * width)[i * width + label] = 1;
      votes = await engine.scope(async () => {
        const next = engine.alloc(Float32Array, votes.length);
        await engine.call("diffuse", next, await engine.put(votes), n, width, nearest, neighbours.length / n);
        return engine.read(next);
      });
    }
    const best = labels.map((_, i) => argmax(votes, i * width, (i + 1) * width));
    // A row of votes has unit length, so their squares are shares.
    const shares = Float32Array.from(best, (label, i) => votes[i * width + label] * votes[i * width + label]);
    return { guesses: best.map((label, i) => (shares[i] ? label : -1)), shares };
  });
}

/** How many of a job's unlabelled rows are worth learning from. */
export function unlabelledWanted({ used, unlabelled }: PairCounts): number {
  return used < GUESSES.mostLabels && unlabelled >= GUESSES.rowsPerLabel * used ? POOL : 0;
}

/** The job's unlabelled rows, but for those that repeat a labelled one. */
export async function unlabelledRows(data: EmbeddedDataset, seed: number, run: Run): Promise<Unlabelled | undefined> {
  if (!data.unlabelled) return undefined;
  const given = data.given.counts.used;
  const all = joinRows<Triples>([data.given.rows, data.unlabelled.rows]);
  const firsts = firstInstances(all);
  const rows = selectRows(
    all,
    indicesWhere(firsts.length, (i) => i < given || firsts[i] === i),
  );
  const n = rows.heads.length;
  if (n === given) return undefined;
  run.stage("prepare");
  const neighbours = await runJob(clusterKernels, run, async (engine) =>
    neighboursOf(engine, (await learnSpace(engine, { ...data, directed: true }, rows, seed)).plain),
  );
  return { rows: selectRows(rows, range(n).subarray(given)), nodes: rows, neighbours };
}

/** The unlabelled rows that the labels of these rows reach, with those labels. */
export async function guessRelations(engine: SpreadEngine, { rows, nodes, neighbours }: Unlabelled, labelled: Triples) {
  const n = nodes.heads.length;
  const labels = new Int32Array(n).fill(-1);
  const places = firstInstances(joinRows([nodes, labelled])).subarray(n);
  for (const [i, place] of places.entries()) labels[place] = labelled.relations[i];
  const { guesses, shares } = await spreadLabels(engine, neighbours, labels);
  const relations = guesses
    .map((guess, i) => (shares[i] < labelled.heads.length / GUESSES.mostLabels ? -1 : guess))
    .subarray(n - rows.heads.length);
  return selectRows(
    { ...rows, relations },
    indicesWhere(relations.length, (i) => relations[i] >= 0),
  );
}
