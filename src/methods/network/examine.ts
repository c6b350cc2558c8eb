// Judges each triple with a network that did not learn from it.

import { crossFolds } from "../../dataset/split.js";
import { selectRows } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { networkKernels } from "../../generated/network.js";
import { firstAlike, tally } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import type { Training } from "../learner.js";
import { Course } from "./course.js";
import type { NetworkOptions } from "./options.js";
import { SWAPS } from "./samples.js";

/** The ways in which a triple can be wrong, in the order of the network's links. */
export const REASONS = ["another relation", "wrong way round", "unrelated terms"] as const;

/** The words in a record `Evidence` of assembly/network/suspect.ts. */
const EVIDENCE_WORDS = 5;
const REVISIONS = 30;
const BATCH = 4096;

/** One value for each triple. */
export interface Findings {
  suspicions: Float32Array;
  /** Indices of `REASONS`. */
  reasons: Int32Array;
  /** The likeliest relation: that of the reversed pair, if the triple is probably the wrong way round. */
  predictions: Int32Array;
}

export function examine(training: Training, folds: number, options: NetworkOptions, run: Run): Promise<Findings> {
  const { train, relationCount } = training;
  const n = train.heads.length;
  const pairs = firstAlike(train.heads, train.tails);
  const stated = tally(pairs, n);
  return runJob(networkKernels, run, async (engine) => {
    const course = await Course.open(engine, training, options);
    const { trainer, sampler } = course;
    const splits = crossFolds(train, folds, course.splitPlan);
    if (splits.some((split) => !split.test.length)) {
      throw new RelvecError(
        `${count(n, "triple")} are too few to audit in ${folds} folds: each needs a pair of its own.`,
      );
    }
    const sizes = await engine.put(tally(train.relations, relationCount));
    const evidence = engine.alloc(Float32Array, EVIDENCE_WORDS * n);

    const weigh = async (rows: Int32Array, [sharpness, , linkSharpness]: number[]): Promise<void> => {
      const samples = await engine.put(sampler.bothWays(train, rows));
      const logits = engine.alloc(Float32Array, 2 * rows.length * trainer.outputWidth);
      await trainer.infer(samples, logits);
      const alike = await engine.put(rows.map((row) => stated[pairs[row]]));
      const batch = [await engine.put(rows), samples, logits, alike, rows.length] as const;
      await engine.call("weigh", trainer.record, evidence, ...batch, sizes, n, SWAPS, sharpness, linkSharpness);
    };

    course.expect(folds);
    for (const split of splits) {
      const { sharpness } = await course.validated(selectRows(train, split.train), selectRows(train, split.test));
      for (let start = 0; start < split.test.length; start += BATCH) {
        await engine.scope(() => weigh(split.test.subarray(start, start + BATCH), sharpness));
      }
    }

    const odds = engine.alloc(Float32Array, REASONS.length);
    for (let i = 0; i < REVISIONS; i++) await engine.call("reviseOdds", odds, evidence, n);
    const suspicions = engine.alloc(Float32Array, n);
    const [reasons, predictions] = [engine.alloc(Int32Array, n), engine.alloc(Int32Array, n)];
    await engine.call("suspect", suspicions, reasons, predictions, odds, evidence, n);
    return {
      suspicions: await engine.read(suspicions),
      reasons: await engine.read(reasons),
      predictions: await engine.read(predictions),
    };
  });
}
