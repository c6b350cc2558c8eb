// Tests each triple with networks that did not learn from it.

import { crossFolds } from "../../dataset/split.js";
import { Dictionary, firstInstances, selectRows, type Triples } from "../../dataset/triples.js";
import { runJob } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { Audit } from "../../generated/assembly/network/audit.js";
import { LINKS } from "../../generated/assembly/network/layers.js";
import { NAMESPACES, TRIGRAM_WORDS } from "../../generated/assembly/network/likeness.js";
import { HeldOut } from "../../generated/assembly/network/validation.js";
import { networkKernels } from "../../generated/network.js";
import { joined, range, tally } from "../../util/arrays.js";
import { localName } from "../../vectors/lookup/spelling.js";
import type { Training } from "../learner.js";
import { TrainingLoop } from "./loop.js";
import { Sampler } from "./sampler.js";
import { mentionSettings, type NetworkOptions, networkSettings } from "./settings.js";
import { Trainer } from "./trainer.js";

/** Near misses are for the ranker, and an audit meets few new terms. */
const AUDIT_SAMPLING = { near: 0, bothNew: 0.1, reversal: 0.35 };
const BATCH = 4096;

/** See `Audit` in assembly/network/audit.ts. */
export interface Classified {
  ratios: Float32Array;
  likeliest: Int32Array;
}

/** See assembly/network/likeness.ts. A namespace is what an identifier has besides its name and digits, as `GO:`. */
export function spellingsOf(terms: string[], texts: { name: string }[]): Int32Array {
  const spellings = new Int32Array(terms.length * (TRIGRAM_WORDS + 1));
  const namespaces = new Dictionary();
  for (const [i, term] of terms.entries()) {
    const own = spellings.subarray(i * (TRIGRAM_WORDS + 1));
    const name = ` ${texts[i].name.toLowerCase()} `;
    for (let at = 2; at < name.length; at++) {
      const trigram = (name.charCodeAt(at - 2) * 131 + name.charCodeAt(at - 1)) * 131 + name.charCodeAt(at);
      const bit = (Math.imul(trigram, 0x9e3779b1) >>> 16) % (32 * TRIGRAM_WORDS);
      own[bit >> 5] |= 1 << (bit & 31);
    }
    own[TRIGRAM_WORDS] = namespaces.add(term.replace(localName(term), "").replace(/\d/g, "")) % NAMESPACES;
  }
  return spellings;
}

/**
 * `triples` starts with the training rows, each of which one network judges. All the networks judge the rest.
 * There is no result if the training rows are too few for the folds.
 */
export function classifyTriples(
  training: Training,
  triples: Triples,
  options: NetworkOptions & { folds: number; spellings: Int32Array },
  run: Run,
): Promise<Classified | undefined> {
  const { train, relationCount } = training;
  const [edges, n] = [train.heads.length, triples.heads.length];
  const pairs = firstInstances(triples);
  const stated = tally(pairs.subarray(0, edges), n);
  const usual = (training.mentions ? mentionSettings : networkSettings)(training, options);
  const withLikeness = usual.shape.features.includes("graph");
  // The likenesses do much of the work of a wide layer.
  const isNarrowed = withLikeness && !options.hidden && !options.depth && !training.mentions;
  const settings = {
    ...usual,
    shape: { ...usual.shape, withLikeness, hidden: usual.shape.hidden.map((size) => (isNarrowed ? size / 2 : size)) },
    sampling: { ...usual.sampling, ...AUDIT_SAMPLING },
    spellings: withLikeness ? options.spellings : undefined,
  };
  return runJob(networkKernels, run, async (engine) => {
    const trainer = await Trainer.open(engine, training, settings);
    const loop = new TrainingLoop(trainer, training);
    const splits = crossFolds(train, options.folds, loop.splitPlan);
    if (splits.some((split) => !split.test.length)) return undefined;
    const sampler = await Sampler.open(trainer, triples);
    const [ratios, likeliest] = [engine.alloc(Float32Array, LINKS * n), engine.alloc(Int32Array, 2 * n)];
    const audit = await engine.putRecords(Audit, {
      ...{ edges, ratios, likeliest, knowsUnrelated: settings.sampling.swap > 0, share: 1 / splits.length },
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
