// Tests each triple with a network that did not learn from it.

import { crossFolds } from "../../dataset/split.js";
import { selectRows } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { Audit } from "../../generated/assembly/network/audit.js";
import { HeldOut } from "../../generated/assembly/network/validation.js";
import { networkKernels } from "../../generated/network.js";
import { firstAlike, pick, tally } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import type { Training } from "../learner.js";
import { TrainingLoop } from "./loop.js";
import { Sampler } from "./sampler.js";
import { AUDIT, type NetworkOptions, networkSettings } from "./settings.js";
import { Trainer } from "./trainer.js";

/** The ways in which a triple can be wrong, in the order of the network's links. */
export const REASONS = ["another relation", "wrong way round", "unrelated terms"] as const;

/** Steps of expectation-maximisation. */
const EM_STEPS = 30;
const BATCH = 4096;

/** One value for each triple. */
export interface TripleAudit {
  suspicions: Float32Array;
  /** Indices of `REASONS`. */
  reasons: Int32Array;
  /** The likeliest relation: that of the reversed pair, if the triple is probably the wrong way round. */
  predictions: Int32Array;
}

export function auditTriples(
  training: Training,
  folds: number,
  options: NetworkOptions,
  run: Run,
): Promise<TripleAudit> {
  const { train, relationCount } = training;
  const n = train.heads.length;
  const pairs = firstAlike(train.heads, train.tails);
  return runJob(networkKernels, run, async (engine) => {
    const trainer = await Trainer.open(engine, training, networkSettings(training, options));
    const loop = new TrainingLoop(trainer, training);
    const splits = crossFolds(train, folds, loop.splitPlan);
    if (splits.some((split) => !split.test.length)) {
      throw new RelvecError(
        `${count(n, "triple")} are too few to audit in ${folds} folds: each needs a pair of its own.`,
      );
    }
    const sampler = await Sampler.open(trainer, train);
    const audit = await engine.putRecords(Audit, {
      ...AUDIT,
      count: n,
      stated: await engine.put(pick(tally(pairs, n), pairs)),
      sizes: await engine.put(tally(train.relations, relationCount)),
      ratios: engine.alloc(Float32Array, REASONS.length * n),
      likeliest: engine.alloc(Int32Array, 2 * n),
      odds: engine.alloc(Float32Array, REASONS.length),
    });

    const findRatios = async (batch: Int32Array, [ofRelations, , ofLinks]: number[]): Promise<void> => {
      const rows = await engine.put(batch);
      const samples = await sampler.bothWays(rows);
      const logits = engine.alloc(Float32Array, 2 * rows.length * trainer.outputWidth);
      await trainer.infer(samples, logits);
      const held = await engine.putRecords(HeldOut, { samples, count: 2 * rows.length, logits, links: true });
      await engine.call("findRatios", audit, trainer.record, rows, held, ofRelations, ofLinks);
    };

    loop.expect(folds);
    for (const split of splits) {
      const best = await loop.validated(selectRows(train, split.train), selectRows(train, split.test));
      for (let start = 0; start < split.test.length; start += BATCH) {
        await engine.scope(() => findRatios(split.test.subarray(start, start + BATCH), best.inverseTemperatures));
      }
    }

    const totals = engine.alloc(Float64Array, REASONS.length);
    for (let i = 0; i < EM_STEPS; i++) await engine.call("updateOdds", audit, totals);
    const suspicions = engine.alloc(Float32Array, n);
    const [reasons, predictions] = [engine.alloc(Int32Array, n), engine.alloc(Int32Array, n)];
    await engine.call("findPosteriors", suspicions, reasons, predictions, audit);
    return {
      suspicions: await engine.read(suspicions),
      reasons: await engine.read(reasons),
      predictions: await engine.read(predictions),
    };
  });
}
