// Exact average-linkage clustering (UPGMA). Each function is a job of its own, and fills the run's current stage.

import { type IndexedPairs, pickPairs, singly } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import { firstEqualRows } from "../../engine/equal.js";
import type { Run } from "../../engine/run.js";
import { linkageKernels } from "../../generated/linkage.js";
import { firstAlike, joined, pick, range } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import { agglomerate } from "./agglomerate.js";
import type { Storage } from "./clusters.js";
import { DEFINITIONS, MEASURES, type Measure, needsContext } from "./measures.js";
import { walkOrder } from "./order.js";
import { loadPoints, loadTerms, type PairVectors, type TermVectors } from "./points.js";
import { sweep } from "./sweep.js";
import { buildTree, type Tree } from "./tree.js";
import { MATRIX_IS_QUICKER } from "./tuning.js";

/** The most points whose matrix, of 3.3 GiB, leaves room for their vectors. */
const MATRIX_LIMIT = 42_000;

/** The tree of the pairs under a measure. `storage` is for tests: the size of the job decides it. */
export function linkPairs(
  table: TermVectors,
  pairs: IndexedPairs,
  measure: Measure,
  run: Run,
  storage?: Storage,
): Promise<Tree> {
  return link(table, pairs, measure, run, undefined, storage);
}

/** The tree of points [n × dimensions] by cosine. Positive `weights` count in the averages, but not in the sizes. */
export function linkPoints(
  points: Float32Array,
  dimensions: number,
  run: Run,
  weights?: ArrayLike<number>,
  storage?: Storage,
): Promise<Tree> {
  const pairs = singly(range(points.length / dimensions));
  return link({ dimensions, input: points }, pairs, "first", run, weights, storage);
}

/** The similarity of each pair in `a` to each in `b`, as [a × b]. */
export async function similarities(
  table: TermVectors,
  a: IndexedPairs,
  b: IndexedPairs,
  measure: Measure,
  run: Run,
): Promise<Float32Array> {
  const [rows, columns] = [a.heads.length, b.heads.length];
  if (rows * columns === 0) return new Float32Array(0);
  const both = { heads: joined(b.heads, a.heads), tails: joined(b.tails, a.tails) };
  return runJob(linkageKernels, run, async (engine) => {
    const out = engine.alloc(Float32Array, rows * columns);
    const points = await loadPoints(engine, await loadTerms(engine, table, measure), both, measure);
    await sweep(engine, points, {
      first: columns,
      columns: () => columns,
      consume: (tables, start, end) =>
        engine.stage("storeRow", end - start, out.subarray((start - columns) * columns), tables, start, columns),
      share: 1,
    });
    return engine.read(out);
  });
}

async function link(
  table: TermVectors,
  given: IndexedPairs,
  measure: Measure,
  run: Run,
  leafWeights?: ArrayLike<number>,
  storage?: Storage,
): Promise<Tree> {
  const n = given.heads.length;
  if (n < 2) return new Float64Array(0);
  return runJob(linkageKernels, run, async (engine) => {
    const terms = await loadTerms(engine, table, measure);
    // One term stands for all that have its vector, as the senses of a word often do.
    const standIns = await firstEqualRows(engine, terms.input, terms.depth, terms.context);
    const pairs = { heads: pick(standIns, given.heads), tails: pick(standIns, given.tails) };
    if (measure === "first") pairs.tails = pairs.heads;
    // Under the in-out measures a pair can be more similar to another than to itself, so its copies may part.
    const firsts = needsContext(measure) ? range(n) : firstAlike(pairs.heads, pairs.tails);
    const distinct = firsts.filter((first, leaf) => first === leaf);
    storage ??= chooseStorage(measure, distinct.length);

    const firstLeaves = pick(distinct, walkOrder(pickPairs(pairs, distinct), terms.input.length / terms.depth));
    const totals = new Float64Array(n);
    firsts.forEach((first, leaf) => {
      totals[first] += leafWeights?.[leaf] ?? 1;
    });
    const points = await loadPoints(engine, terms, pickPairs(pairs, firstLeaves), measure);
    const weights = Float64Array.from(firstLeaves, (leaf) => totals[leaf]);
    const merges = await agglomerate(engine, points, weights, storage);
    const ownHeight = (point: number): number => heightOfCopies(points, point, measure);
    return buildTree({ firsts, firstLeaves, ownHeight }, merges, points.ceiling);
  });
}

/** The height at which identical pairs join: zero, unless a zero vector keeps a pair from being similar to itself. */
function heightOfCopies({ sides }: PairVectors, point: number, measure: Measure): number {
  const zeros = sides.filter(({ lengths, terms }) => lengths[terms[point]] === 0).length;
  return measure === "add" ? zeros : Number(zeros > (measure === "concat" ? 1 : 0));
}

function chooseStorage(measure: Measure, points: number): Storage {
  if (!DEFINITIONS[measure].multiplies) return points <= MATRIX_IS_QUICKER ? "matrix" : "means";
  if (points <= MATRIX_LIMIT) return "matrix";
  const scalable = MEASURES.filter((other) => !DEFINITIONS[other].multiplies);
  throw new RelvecError(
    `The measure ${measure} needs a matrix of all similarities, which holds ${count(MATRIX_LIMIT, "pair")}; got ${count(points)}. ` +
      `These measures have no such limit: ${scalable.join(", ")}.`,
  );
}
