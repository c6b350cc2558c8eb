// Judges each triple with a network that did not learn from it.
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { networkKernels } from "../../generated/network.js";
import { selectRows } from "../../pairs/indexed.js";
import { count, RelvecError } from "../../platform/errors.js";
import { firstAlike, tally } from "../groups.js";
import type { Training } from "../learner.js";
import { crossFolds } from "../split.js";
import { Course } from "./course.js";
import type { NetworkOptions } from "./options.js";
import { REVERSALS, SWAPS } from "./samples.js";

/** The ways in which a triple can be wrong, in the order of the network's links. */
export const REASONS = ["another relation", "wrong way round", "unrelated terms"] as const;

/** The odds, before looking, that a triple has each fault. */
const WRONG_LABEL = 0.1;
const WRONG_WAY = 0.05;
const WRONG_TERM = 0.05;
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
  const findings = { suspicions: new Float32Array(n), reasons: new Int32Array(n), predictions: new Int32Array(n) };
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
    const odds = await engine.put(Float32Array.of(WRONG_LABEL, WRONG_WAY / REVERSALS, WRONG_TERM / SWAPS));

    const judge = async (rows: Int32Array, [sharpness, , linkSharpness]: number[]): Promise<void> => {
      const { length } = rows;
      const samples = await engine.put(sampler.bothWays(train, rows));
      const logits = engine.alloc(Float32Array, 2 * length * trainer.outputWidth);
      await trainer.infer(samples, logits);
      const suspicions = engine.alloc(Float32Array, length);
      const [reasons, predictions] = [engine.alloc(Int32Array, length), engine.alloc(Int32Array, length)];
      const alike = await engine.put(rows.map((row) => stated[pairs[row]]));
      const inputs = [samples, logits, alike, length, sizes, n, odds, sharpness, linkSharpness] as const;
      await engine.call("suspect", trainer.record, suspicions, reasons, predictions, ...inputs);
      for (const [name, block] of Object.entries({ suspicions, reasons, predictions })) {
        const values = await engine.view<Float32Array | Int32Array>(block);
        for (let i = 0; i < length; i++) findings[name as keyof Findings][rows[i]] = values[i];
      }
    };

    course.expect(folds);
    for (const split of splits) {
      const { sharpness } = await course.validated(selectRows(train, split.train), selectRows(train, split.test));
      for (let start = 0; start < split.test.length; start += BATCH) {
        await engine.scope(() => judge(split.test.subarray(start, start + BATCH), sharpness));
      }
    }
    return findings;
  });
}
