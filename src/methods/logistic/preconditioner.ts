// A relation with a share p of the triples has a Hessian near 0.4 · p(1 − p) · covariance + ridge · I. Starting L-BFGS
// from the inverse of that takes a fifth of the iterations, and leads to the same minimum.

import { selectRows } from "../../dataset/triples.js";
import type { Engine } from "../../engine/engine.js";
import { ROWS } from "../../generated/assembly/logistic/model.js";
import { Preconditioner as PreconditionerRecord, STRIP } from "../../generated/assembly/logistic/preconditioner.js";
import type { LogisticKernels } from "../../generated/logistic.js";
import { Random } from "../../util/random.js";
import type { LogisticProblem, Objective, Vector } from "./objective.js";
import { tasksFor } from "./scorer.js";

const SAMPLE = 4096;
/** Factorising is cubic, so more features than this are cut into slices that are taken to be independent. */
const WIDEST = 1024;
/** Relations whose curvatures are within this ratio share a factor. */
const LEVEL_RATIO = 3;

export interface Preconditioner {
  /** Fits it to the curvature at these parameters, for the price of one gradient. */
  update(parameters: Vector): Promise<unknown>;
  /** Multiplies a vector of parameters by the inverse, in place. */
  apply(vector: Vector): Promise<void>;
}

export async function openPreconditioner(
  engine: Engine<LogisticKernels>,
  { blocks, dimensions, triples, ridge }: LogisticProblem,
  { state, measureCurvature }: Objective,
  priors: Float32Array,
): Promise<Preconditioner> {
  const features = blocks.length * dimensions;
  const width = Math.ceil(features / Math.ceil(features / WIDEST));
  const slices = Array.from({ length: Math.ceil(features / width) }, (_, i) => Math.min(width, features - i * width));
  const grouped = intoLevels(priors.map((p) => 0.4 * p * (1 - p)));
  const levelCount = grouped.curvatures.length;
  const triangles = slices.reduce((sum, n) => sum + (n * (n + 1)) / 2, 0);
  const moments = engine.alloc(Float32Array, priors.length * (features + 1));
  const record = await engine.putRecords(PreconditionerRecord, {
    ...{ features, width, ridge, levelCount, moments },
    levels: await engine.put(grouped.levels),
    curvatures: await engine.put(grouped.curvatures),
    factors: engine.alloc(Float32Array, levelCount * triangles),
  });

  const n = triples.heads.length;
  const count = Math.min(n, SAMPLE);
  const random = new Random(0);
  const rows = Int32Array.from({ length: count }, (_, i) => (n === count ? i : random.below(n)));
  const { heads, tails } = selectRows(triples, rows);
  for (const [i, size] of slices.entries()) {
    await engine.scope(async () => {
      const sample = engine.alloc(Float32Array, count * size);
      const scatter = engine.alloc(Float32Array, size * size);
      const scratch = engine.alloc(Float32Array, engine.threads * ROWS * STRIP);
      const pairs = [await engine.put(heads), await engine.put(tails)] as const;
      await engine.parallel("sampleFeatures", tasksFor(count), state, sample, ...pairs, count, i * width, size);
      await engine.call("centreSample", sample, engine.alloc(Float32Array, size), count, size);
      await engine.parallel("scatterStrip", Math.ceil(size / STRIP), scatter, sample, scratch, count, size);
      await engine.parallel("factorise", levelCount, record, i * width, scatter, count, size);
    });
  }
  return {
    update: (parameters) => measureCurvature(parameters, moments),
    async apply(vector) {
      await engine.parallel("precondition", priors.length, record, vector);
      await engine.scope(() =>
        engine.call("centreSample", vector, engine.alloc(Float32Array, features + 1), priors.length, features + 1),
      );
    },
  };
}

/** Groups near values, and gives each group the geometric mean of its extremes. */
function intoLevels(values: Float32Array): { levels: Int32Array; curvatures: Float32Array } {
  const levels = new Int32Array(values.length);
  const curvatures: number[] = [];
  let least = 0;
  for (const k of [...values.keys()].sort((a, b) => values[a] - values[b])) {
    if (!curvatures.length || values[k] > least * LEVEL_RATIO) {
      least = values[k];
      curvatures.push(least);
    }
    levels[k] = curvatures.length - 1;
    curvatures[levels[k]] = Math.sqrt(least * values[k]);
  }
  return { levels, curvatures: Float32Array.from(curvatures) };
}
