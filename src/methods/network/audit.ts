// Tests each triple with networks that did not learn from it.

import { crossFolds } from "../../dataset/split.js";
import { firstInstances, selectRows, type Triples } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { Audit } from "../../generated/assembly/network/audit.js";
import { LINKS } from "../../generated/assembly/network/layers.js";
import { HeldOut } from "../../generated/assembly/network/validation.js";
import { networkKernels } from "../../generated/network.js";
import { joined, range, tally } from "../../util/arrays.js";
import type { Training } from "../learner.js";
import { TrainingLoop } from "./loop.js";
import { Sampler } from "./sampler.js";
import { mentionSettings, type NetworkOptions, networkSettings, SAMPLING } from "./settings.js";
import { Trainer } from "./trainer.js";

/** Chosen on WN18RR's training file, with other triples spoiled than those that are scored. */
const POWERS = { relationPower: 1.7, reversalPower: 1.7, unrelatedPower: 1.2 };
const BATCH = 4096;

/** See `Audit` in assembly/network/audit.ts. */
export interface Classified {
  ratios: Float32Array;
  likeliest: Int32Array;
}

/**
 * `triples` starts with the training rows, each of which one network judges. All the networks judge the rest.
 * There is no result if the training rows are too few for the folds.
 */
export function classifyTriples(
  training: Training,
  triples: Triples,
  options: NetworkOptions & { folds: number },
  run: Run,
): Promise<Classified | undefined> {
  const { train, relationCount } = training;
  const [edges, n] = [train.heads.length, triples.heads.length];
  const pairs = firstInstances(triples);
  const stated = tally(pairs.subarray(0, edges), n);
  const usual = (training.mentions ? mentionSettings : networkSettings)(training, options);
  // Near misses are for the ranker, and would blunt what the network says of unrelated terms.
  const settings = { ...usual, sampling: { ...usual.sampling, near: 0 } };
  return runJob(networkKernels, run, async (engine) => {
    const trainer = await Trainer.open(engine, training, settings);
    const loop = new TrainingLoop(trainer, training);
    const splits = crossFolds(train, options.folds, loop.splitPlan);
    if (splits.some((split) => !split.test.length)) return undefined;
    const sampler = await Sampler.open(trainer, triples);
    const [ratios, likeliest] = [engine.alloc(Float32Array, LINKS * n), engine.alloc(Int32Array, 2 * n)];
    const audit = await engine.putRecords(Audit, {
      ...{ ...POWERS, edges, ratios, likeliest, swap: SAMPLING.swap, share: 1 / splits.length },
      stated: await engine.put(pairs.map((pair, i) => stated[pair] + Number(i >= edges))),
      sizes: await engine.put(tally(train.relations, relationCount)),
    });

    const findRatios = async (batch: Int32Array, [ofRelations, , ofLinks]: number[]): Promise<void> => {
      const rows = await engine.put(batch);
      const samples = await sampler.bothWays(rows);
      const logits = engine.alloc(Float32Array, 2 * rows.length * trainer.outputWidth);
      await trainer.infer(samples, logits);
      const held = await engine.putRecords(HeldOut, { samples, count: 2 * rows.length, logits, links: true });
      await engine.call("findRatios", audit, trainer.record, rows, held, ofRelations, ofLinks);
    };

    loop.expect(splits.length);
    for (const split of splits) {
      const best = await loop.validated(selectRows(train, split.train), selectRows(train, split.test));
      const rows = joined(split.test, range(n).subarray(edges));
      for (let start = 0; start < rows.length; start += BATCH) {
        await engine.scope(() => findRatios(rows.subarray(start, start + BATCH), best.inverseTemperatures));
      }
    }
    return { ratios: await engine.read(ratios), likeliest: await engine.read(likeliest) };
  });
}
