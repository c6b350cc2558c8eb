import type { Engine } from "../../engine/engine.js";
import { matrix, product, transposed } from "../../engine/product.js";
import type { ClusterKernels } from "../../generated/cluster.js";
import { range } from "../../util/arrays.js";
import { Random } from "../../util/random.js";
import { type Floats, type Points, type Projection, tasksFor } from "./points.js";
import { COMPONENTS } from "./tuning.js";

export type ClusterEngine = Engine<ClusterKernels>;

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
  const list = rows ? await engine.put(rows) : 0;
  await engine.parallel("gatherPoints", tasksFor(count), values, points.record, list, count);
  return values;
}

/** The points less their mean, and that mean. A point that counts c times is then scaled by √c. */
export async function gatherCentred(
  engine: ClusterEngine,
  points: Points,
  counts?: Int32Array,
): Promise<{ values: Floats; mean: Floats }> {
  const values = await gatherRows(engine, points);
  const mean = engine.alloc(Float32Array, points.width);
  await engine.call("centreColumns", values, mean, counts ? await engine.put(counts) : 0, points.count, points.width);
  return { values, mean };
}

interface ComponentOptions {
  rank: number;
  seed: number;
  /** How often each point counts. Default: once. */
  counts?: Int32Array;
  halfWhiten?: boolean;
}

/** The projection on the points' first principal components, at most `rank` of them, by orthogonal iteration. */
export function principalComponents(
  engine: ClusterEngine,
  points: Points,
  options: ComponentOptions,
): Promise<Projection> {
  return engine.scope(async () => {
    const { count, width } = points;
    const rank = Math.min(options.rank, width, count);
    const { values, mean } = await gatherCentred(engine, points, options.counts);
    const x = matrix(values, count, width);
    // Each step multiplies by xᵀx. Forming it first pays unless the points are few or wide.
    let factors = [transposed(x), x];
    if (count * width < COMPONENTS.iterations * rank * (2 * count - width)) {
      const scatter = engine.alloc(Float32Array, width * width);
      await product(engine, scatter, transposed(x), x);
      factors = [matrix(scatter, width, width)];
    }
    let [basis, spare] = [0, 1].map(() => engine.alloc(Float32Array, rank * Math.max(width, count)));
    const eigenvalues = engine.alloc(Float32Array, rank);
    await engine.call("fillRandom", basis, rank * width, options.seed);
    for (let i = 0; i < COMPONENTS.iterations; i++) {
      for (const factor of factors) {
        await product(engine, spare, matrix(basis, rank, factor.rows), factor);
        [basis, spare] = [spare, basis];
      }
      await engine.call("orthonormalise", basis, eigenvalues, rank, width);
    }
    if (options.halfWhiten) await engine.call("halfWhiten", basis, eigenvalues, rank, width);
    return { mean: await engine.read(mean), basis: await engine.read(basis.subarray(0, rank * width)) };
  });
}
