// The rows that say when to stop and how sure to be.

import type { Triples } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import { joined } from "../../util/arrays.js";
import { SAMPLE_WORDS, type Sampler, type Showing } from "./samples.js";
import type { Trainer } from "./trainer.js";

/** More rows than this would cost time and tell nothing new. */
export const MOST_ROWS = 3000;

export interface Verdict {
  /** What training minimises, after calibration. */
  objective: number;
  loss: number;
  accuracy: number;
  /** The inverse temperatures of the relations with context and without, and of the links. */
  sharpness: number[];
}

/** Samples and their logits. Those of fold k are from starts[k] to starts[k + 1]. */
interface Sheet {
  samples: Block<Int32Array>;
  logits: Block<Float32Array>;
  starts: number[];
}

/** Held-out rows, shown as they are, as if their terms were new, and among corrupted ones. */
const SHOWINGS: Showing[] = [
  { veil: "none", corrupt: false },
  { veil: "context", corrupt: false },
  { veil: "random", corrupt: true },
];

/** Folds of held-out rows. Each is answered by a network that did not learn from it, and all are judged together. */
export class Validation {
  private constructor(
    private readonly trainer: Trainer,
    private readonly sheets: Sheet[],
  ) {}

  static async open(trainer: Trainer, sampler: Sampler, folds: Triples[]): Promise<Validation> {
    const sheets: Sheet[] = [];
    for (const showing of SHOWINGS) {
      const parts: Int32Array[] = [];
      const starts = [0];
      for (const [k, fold] of folds.entries()) {
        parts.push(await sampler.draw(fold, sampler.shuffledRows(fold).subarray(0, MOST_ROWS), showing));
        starts.push(starts[k] + parts[k].length / SAMPLE_WORDS);
      }
      const logits = trainer.engine.alloc(Float32Array, starts[folds.length] * trainer.outputWidth);
      sheets.push({ samples: await trainer.engine.put(joined(...parts)), logits, starts });
    }
    return new Validation(trainer, sheets);
  }

  /** Keeps the answers of the network, as it stands, to one fold. */
  async answer(fold: number): Promise<void> {
    const { trainer } = this;
    for (const { samples, logits, starts } of this.sheets) {
      const own = samples.subarray(starts[fold] * SAMPLE_WORDS, starts[fold + 1] * SAMPLE_WORDS);
      await trainer.infer(own, logits.subarray(starts[fold] * trainer.outputWidth));
    }
  }

  /** Calibrates and scores the answers. */
  async verdict(): Promise<Verdict> {
    const { engine, record } = this.trainer;
    const [given, fresh, corrupted] = this.sheets.map(
      ({ samples, logits }) => [record, samples, samples.length / SAMPLE_WORDS, logits] as const,
    );
    const sharpness: number[] = [];
    const losses: number[] = [];
    for (const sheet of [given, fresh, corrupted]) {
      const best = await engine.call("calibrate", ...sheet, sheet === corrupted);
      sharpness.push(best);
      losses.push(await engine.call("meanLoss", ...sheet, sheet === corrupted, best));
    }
    const accuracy = await engine.call("accuracy", ...given);
    return { objective: losses[0] + losses[1] + losses[2], loss: losses[0], accuracy, sharpness };
  }
}
