import { Engine } from "../../engine/engine.js";
import { Regression, ROWS } from "../../generated/assembly/logistic/model.js";
import { logisticScorerKernels } from "../../generated/logisticScorer.js";
import { checkArrays, demand, type ModelSizes } from "../check.js";
import type { Fitted, OpenScorer } from "../learner.js";

/** What a model file keeps besides its arrays. */
export interface LogisticShape {
  dimensions: number;
  relations: number;
  /** A term's vector x stands as gain · (x / |x| − centre). Absent when vectors are taken as they are. */
  gain?: number;
}

export type LogisticArrays = {
  /** The weights on the head, on the tail and, if it is used, on their product: [2 or 3 × lanes × dimensions]. */
  weights: Float32Array;
  /** [lanes] */
  bias: Float32Array;
  centre: Float32Array;
};

/** Logits are worked on four at a time. */
export function lanesFor(relations: number): number {
  return Math.ceil(relations / 4) * 4;
}

export function tasksFor(rows: number): number {
  return Math.ceil(rows / ROWS);
}

export function checkLogistic({ settings, arrays }: Fitted, sizes: ModelSizes): void {
  const { dimensions, relations, gain } = settings as LogisticShape;
  demand(dimensions > 0 && dimensions === sizes.dimensions && relations === sizes.relations, "its shape");
  demand(gain === undefined || (Number.isFinite(gain) && gain > 0), "its gain");
  const lanes = lanesFor(relations);
  const { bias, weights } = arrays;
  demand(bias.length === lanes && bias.subarray(relations).every((value) => value === -Infinity), "its array bias");
  const sides = weights.length > 2 * lanes * dimensions ? 3 : 2;
  const rules = { weights: sides * lanes * dimensions, bias: relations, centre: gain ? dimensions : 0 };
  checkArrays({ ...arrays, bias: bias.subarray(0, relations) }, rules);
}

export const openLogistic: OpenScorer = async (fitted, { slots, light }, opening) => {
  const { dimensions, relations, gain } = fitted.settings as LogisticShape;
  const arrays = fitted.arrays as LogisticArrays;
  const lanes = lanesFor(relations);
  const hasProduct = arrays.weights.length > 2 * lanes * dimensions;
  const engine = await Engine.open(logisticScorerKernels, opening, { light });
  // The weights on the product start a panel, since 2 · lanes is a multiple of 8.
  const panels = engine.alloc(Float32Array, (3 * lanes + 4) * dimensions);
  const vectors = engine.alloc(Float32Array, hasProduct ? slots * dimensions : 0);
  const scratchSize = ROWS * (lanes + dimensions);
  const model = await engine.putRecords(Regression, {
    ...{ dimensions, relations, lanes, scratchSize, x: vectors, termPanels: panels },
    productPanels: hasProduct ? panels.subarray(2 * lanes * dimensions) : undefined,
    projections: engine.alloc(Float32Array, slots * 2 * lanes),
    bias: await engine.put(arrays.bias),
    scratch: engine.alloc(Float32Array, engine.threads * scratchSize),
  });
  const centre = await engine.put(arrays.centre);
  await engine.scope(async () => {
    const columns = arrays.weights.length / dimensions;
    await engine.call("pack", panels, await engine.put(arrays.weights), dimensions, 1, columns, dimensions);
  });

  return {
    setTerms: (first, { input, found: { length: rows } }, _trainingRows, run) =>
      engine.scope(async () => {
        engine.run = run;
        const x = hasProduct ? vectors.subarray(first * dimensions) : engine.alloc(Float32Array, input.length);
        await engine.write(x, input);
        if (gain) await engine.parallel("standardise", tasksFor(rows), x, centre, gain, rows, dimensions);
        await engine.parallel("projectRows", tasksFor(rows), model, first, x, rows);
      }),
    score: (heads, tails, run) =>
      engine.scope(async () => {
        engine.run = run;
        const n = heads.length;
        const out = engine.alloc(Float32Array, n * relations);
        const pairs = [await engine.put(heads), await engine.put(tails)] as const;
        await engine.parallel("scorePairs", tasksFor(n), model, out, ...pairs, n);
        return { probabilities: await engine.read(out) };
      }),
    close: () => engine.close(),
  };
};
