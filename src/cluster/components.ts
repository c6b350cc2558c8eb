import type { Engine } from "../engine/engine.js";
import { matrix, product, transposed } from "../engine/product.js";
import { Random } from "../engine/random.js";
import type { ClusterKernels } from "../generated/cluster.js";
import { type Floats, type Points, type Projection, range, tasksFor } from "./points.js";

export type ClusterEngine = Engine<ClusterKernels>;

/** Points that principal components are estimated from. */
export const SAMPLE = 2048;
/** The last components are still mixed after so few, which costs no quality: their eigenvalues are alike. */
const ITERATIONS = 3;

/** Up to `size` distinct indices below `count`, in rising order. */
export function sampleRows(count: number, size: number, seed: number): Int32Array {
  const rows = range(count);
  if (count <= size) return rows;
  const random = new Random(seed);
  for (let i = 0; i < size; i++) {
    const j = i + random.below(count - i);
    [rows[i], rows[j]] = [rows[j], rows[i]];
  }
  return rows.slice(0, size).sort();
}

/** The listed points, or all, written out as [rows × width]. */
export async function gatherRows(engine: ClusterEngine, points: Points, rows?: Int32Array): Promise<Floats> {
  const count = rows?.length ?? points.count;
  const values = engine.alloc(Float32Array, count * points.width);
  await engine.parallel(
    "gatherPoints",
    tasksFor(count),
    values,
    points.source,
    rows ? await engine.put(rows) : 0,
    count,
  );
  return values;
}

/** The points less their mean, and that mean. */
export async function gatherCentred(engine: ClusterEngine, points: Points): Promise<{ values: Floats; mean: Floats }> {
  const values = await gatherRows(engine, points);
  const mean = engine.alloc(Float32Array, points.width);
  await engine.call("centreColumns", values, mean, points.count, points.width);
  return { values, mean };
}

/** The projection on the points' first principal components, at most `rank` of them. */
export function principalComponents(
  engine: ClusterEngine,
  points: Points,
  { rank: wanted, seed, halfWhiten = false }: { rank: number; seed: number; halfWhiten?: boolean },
): Promise<Projection> {
  return engine.scope(async () => {
    const { count, width } = points;
    const rank = Math.min(wanted, width, count);
    const { values, mean } = await gatherCentred(engine, points);
    const x = matrix(values, count, width);
    const basis = engine.alloc(Float32Array, rank * width);
    const scores = engine.alloc(Float32Array, count * rank);
    const eigenvalues = engine.alloc(Float32Array, rank);
    await engine.call("fillRandom", scores, scores.length, seed);
    for (let i = 0; i <= ITERATIONS; i++) {
      if (i) await product(engine, scores, x, transposed(matrix(basis, rank, width)));
      await product(engine, basis, transposed(matrix(scores, count, rank)), x);
      await engine.call("orthonormalise", basis, eigenvalues, rank, width);
    }
    if (halfWhiten) await engine.call("halfWhiten", basis, eigenvalues, rank, width);
    return { mean: await engine.read(mean), basis: await engine.read(basis) };
  });
}
