// The rows that say when to stop and how sure to be.

import { otherRelations } from "../../dataset/filter.js";
import { selectRows, type Triples } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import { Sample } from "../../generated/assembly/network/sampler.js";
import { HeldOut } from "../../generated/assembly/network/validation.js";
import { argmax } from "../../util/arrays.js";
import { AS_GIVEN, AS_NEW, AUGMENTED, Sampler } from "./sampler.js";
import { VALIDATION } from "./settings.js";
import type { Trainer } from "./trainer.js";

export interface ValidationScores {
  /** What training minimises, after calibration. */
  objective: number;
  loss: number;
  /** Those of the relations with a neighbourhood and without, and of the links. */
  inverseTemperatures: number[];
}

/** Folds of held-out rows. Each is answered by a network that did not learn from it, and all are scored together. */
export class Validation {
  /** A record `HeldOut` for the rows as they are, as if their terms were new, and among corrupted ones. */
  private readonly sets: Block[] = [];
  /** Each fold's part of each set. */
  private readonly parts: { fold: number; rows: Block<Int32Array>; samples: Block; logits: Block<Float32Array> }[] = [];

  private constructor(private readonly trainer: Trainer) {}

  static async open(trainer: Trainer, folds: Triples[]): Promise<Validation> {
    const { engine, outputWidth } = trainer;
    const validation = new Validation(trainer);
    const sizes = folds.map(({ heads }) => Math.min(heads.length, VALIDATION.mostRows));
    const samplers: Sampler[] = [];
    for (const fold of folds) samplers.push(await Sampler.open(trainer, fold));
    for (const mode of [AS_GIVEN, AS_NEW, AUGMENTED]) {
      const most = (mode.corrupt ? 3 : 1) * sizes.reduce((sum, size) => sum + size);
      const [samples, logits] = [trainer.allocSamples(most), engine.alloc(Float32Array, most * outputWidth)];
      let count = 0;
      for (const [fold, sampler] of samplers.entries()) {
        const rows = (await sampler.shuffledRows()).subarray(0, sizes[fold]);
        const own = await sampler.draw(rows, mode, samples.subarray(count * Sample.bytes));
        validation.parts.push({ fold, rows, samples: own, logits: logits.subarray(count * outputWidth) });
        count += own.bytes / Sample.bytes;
      }
      validation.sets.push(await engine.putRecords(HeldOut, { samples, count, logits, links: mode.corrupt }));
    }
    return validation;
  }

  /** Keeps the answers of the network, as it stands, to one fold. */
  async answer(fold: number): Promise<void> {
    for (const part of this.parts) if (part.fold === fold) await this.trainer.infer(part.samples, part.logits);
  }

  /** Measures the first fold, `held`, as test rows are scored: a pair's other stated relations are set aside. */
  async accuracyMeter(held: Triples, train: Triples): Promise<() => Promise<number>> {
    const { engine, outputWidth, architecture } = this.trainer;
    const [{ rows, logits }] = this.parts;
    const shown = selectRows(held, await engine.read(rows));
    const setAside = otherRelations(shown, [train, held]);
    return async () => {
      const values = await engine.read(logits);
      const right = shown.relations.filter((relation, i) => {
        const own = values.subarray(i * outputWidth, i * outputWidth + architecture.relations);
        for (const other of setAside(i)) own[other] = -Infinity;
        return argmax(own) === relation;
      });
      return right.length / rows.length;
    };
  }

  /** Calibrates and scores the answers. */
  async score(): Promise<ValidationScores> {
    const { engine, record } = this.trainer;
    const inverseTemperatures: number[] = [];
    const losses: number[] = [];
    for (const [i, set] of this.sets.entries()) {
      inverseTemperatures[i] = await engine.call("calibrate", record, set);
      losses[i] = await engine.call("meanLoss", record, set, inverseTemperatures[i], false);
    }
    return { objective: losses[0] + losses[1] + losses[2], loss: losses[0], inverseTemperatures };
  }
}
