// How long a network trains: a fixed number of epochs as in the paper, or for as long as held-out rows gain from it.

import { crossFolds, holdOut, type SplitPlan } from "../../dataset/split.js";
import { joinRows, selectRows, type Triples } from "../../dataset/triples.js";
import { range } from "../../util/arrays.js";
import { Random } from "../../util/random.js";
import { guessRelations } from "../labelling/spread.js";
import { GUESSES } from "../labelling/tuning.js";
import type { Fit, Training } from "../learner.js";
import { joinHalves } from "./ensemble.js";
import { AS_GIVEN, AUGMENTED, Sampler } from "./sampler.js";
import { VALIDATION } from "./settings.js";
import type { Saved, Trainer } from "./trainer.js";
import { Validation, type ValidationScores } from "./validation.js";

const UNCALIBRATED = [1, 1, 1];
/** Rows are drawn this many at a time, to bound the memory. */
const PORTION = 131_072;

/** An epoch's share of the full rate, at its start and at its end. */
type Rates = [from: number, to: number];

interface Calibrated {
  inverseTemperatures: number[];
  /** The epochs that another network should have. */
  schedule: Rates[];
  /** Whether it did without rows that would be missed. */
  leftOut?: boolean;
}

export class TrainingLoop {
  curve: Fit["curve"] = [];
  /** The loss of the last epoch that the network has had. */
  loss = 0;
  /** The epochs done, and all that may be needed, for the progress bar. */
  private done = 0;
  private planned = 0;

  constructor(
    private readonly trainer: Trainer,
    private readonly training: Training,
  ) {}

  get splitPlan(): SplitPlan {
    const { table, relationCount, seed } = this.training;
    return { kind: "random", termCount: table.found.length, relationCount, groupPairs: true, seed };
  }

  /** Says that so many networks will be trained. */
  expect(networks: number): void {
    this.planned = networks * this.trainer.settings.epochs;
  }

  /** Trains the network in the way that suits the number of triples. */
  async complete(): Promise<Saved & { inverseTemperatures: number[] }> {
    const { trainer } = this;
    const { inHalves } = trainer.settings;
    const { inverseTemperatures, schedule, leftOut } = await this.firstNetwork(Number(inHalves));
    const { train } = this.training;
    if (inHalves) {
      const half = await trainer.save();
      await this.follow(train, schedule, []);
      return { ...joinHalves(half, await trainer.save(), trainer.architecture), inverseTemperatures };
    }
    if (leftOut) {
      const rates = fallingRates(Math.ceil(VALIDATION.refitEpochs * schedule.length), VALIDATION.refitRate);
      await this.follow(train, rates, [], false);
    }
    return { ...(await trainer.save()), inverseTemperatures };
  }

  /** `more` networks are to follow in any case. */
  private async firstNetwork(more: number): Promise<Calibrated> {
    const { train, validation } = this.training;
    const n = train.heads.length;
    this.expect(1 + more);
    if (!this.trainer.settings.validate) {
      await this.follow(train, this.schedule());
      return { inverseTemperatures: UNCALIBRATED, schedule: this.schedule() };
    }
    if (validation?.heads.length) return this.validated(train, validation);
    if (n * VALIDATION.share < VALIDATION.fewestRows) return this.crossValidated(more);
    const split = holdOut(train, Math.min(VALIDATION.share, VALIDATION.mostRows / n), this.splitPlan);
    if (!split.test.length) return this.crossValidated(more);
    const leftOut = n < VALIDATION.refitBelow;
    if (leftOut && !more) this.expect(1 + VALIDATION.refitEpochs);
    return { ...(await this.validated(selectRows(train, split.train), selectRows(train, split.test))), leftOut };
  }

  /** Keeps the rate up until the held rows stop gaining, lets it fall, and leaves the network at its best epoch. */
  validated(kept: Triples, held: Triples): Promise<ValidationScores & { schedule: Rates[] }> {
    const { trainer } = this;
    const { engine } = trainer;
    const mayStop = held.heads.length >= VALIDATION.fewestRows;
    const end = this.done + this.trainer.settings.epochs;
    return engine.scope(async () => {
      const validation = await Validation.open(trainer, [held]);
      const accuracy = await validation.accuracyMeter(held, this.training.train);
      const samplerOf = await this.samplers(kept);
      const schedule = this.schedule();
      await trainer.restart();
      this.curve = [];
      let best!: ValidationScores & { epoch: number; weights: Float32Array };
      let mark = { objective: Infinity, epoch: 0 };
      for (let epoch = 0; epoch < schedule.length; epoch++) {
        await this.epoch(await samplerOf(epoch), schedule[epoch]);
        await validation.answer(0);
        const scores = await validation.score();
        const { objective } = scores;
        this.curve.push({ loss: this.loss, validationLoss: scores.loss, validationAccuracy: await accuracy() });
        if (!epoch || !mayStop || objective < best.objective) {
          best = { ...scores, epoch, weights: await engine.read(trainer.weights) };
        }
        if (objective < VALIDATION.gain * mark.objective) mark = { objective, epoch };
        if (mayStop && epoch - mark.epoch >= VALIDATION.patience && schedule[epoch][1] === 1) {
          const left = Math.min(schedule.length - epoch - 1, epoch + 1);
          schedule.splice(epoch + 1, Infinity, ...fallingRates(left));
        }
      }
      await trainer.setWeights(best.weights);
      this.loss = this.curve[best.epoch].loss;
      this.done = end;
      return { ...best, schedule: schedule.slice(0, best.epoch + 1) };
    });
  }

  /** For few triples: every epoch on all of them, and calibration on as many folds as give enough answers. */
  private async crossValidated(more: number): Promise<Calibrated> {
    const { train, calibratedLike } = this.training;
    const all = calibratedLike ? [] : crossFolds(train, VALIDATION.folds, this.splitPlan);
    const needed = Math.ceil((VALIDATION.folds * VALIDATION.fewestRows) / train.heads.length);
    const whole = all.filter((split) => split.train.length && split.test.length);
    const splits = whole.slice(0, needed);
    let inverseTemperatures = [...(calibratedLike?.arrays.sharpness ?? UNCALIBRATED)];
    this.expect(splits.length + 1 + more);
    if (splits.length) {
      const folds = splits.map((split) => selectRows(train, split.test));
      const validation = await Validation.open(this.trainer, folds);
      for (const [fold, split] of splits.entries()) {
        await this.follow(selectRows(train, split.train), this.schedule(), []);
        await validation.answer(fold);
      }
      ({ inverseTemperatures } = await validation.score());
    }
    await this.follow(train, this.schedule());
    return { inverseTemperatures, schedule: this.schedule() };
  }

  private schedule(): Rates[] {
    const { epochs, cooling } = this.trainer.settings;
    const falling = Math.ceil(epochs * cooling);
    return [...Array<Rates>(epochs - falling).fill([1, 1]), ...fallingRates(falling)];
  }

  /** Trains a new network, or the present one further, through the whole schedule. */
  private follow(triples: Triples, schedule: Rates[], curve = this.curve, anew = true): Promise<void> {
    return this.trainer.engine.scope(async () => {
      const samplerOf = await this.samplers(triples);
      if (anew) await this.trainer.restart();
      const first = anew ? 0 : this.trainer.settings.epochs;
      for (const [epoch, rates] of schedule.entries()) {
        await this.epoch(await samplerOf(first + epoch), rates);
        curve.push({ loss: this.loss });
      }
    });
  }

  /** Each epoch has the triples. The earlier ones also have, in turn, some unlabelled rows with the relations that those triples suggest. */
  private async samplers(triples: Triples): Promise<(epoch: number) => Promise<Sampler>> {
    const { unlabelled, seed } = this.training;
    if (!unlabelled) {
      const sampler = await Sampler.open(this.trainer, triples);
      return async () => sampler;
    }
    const guessed = await guessRelations(this.trainer.engine, unlabelled, triples);
    const order = new Random(seed).shuffle(range(guessed.heads.length));
    const size = Math.min(GUESSES.perEpoch, order.length);
    return (epoch) => {
      const rows = range(epoch < GUESSES.epochs * this.trainer.settings.epochs ? size : 0).map(
        (i) => order[(epoch * size + i) % order.length],
      );
      return Sampler.open(this.trainer, joinRows([triples, selectRows(guessed, rows)]));
    };
  }

  private epoch(sampler: Sampler, [from, to]: Rates): Promise<void> {
    const { trainer } = this;
    const { run } = trainer.engine;
    const { learningRate, batchSize, augment } = trainer.settings;
    return trainer.engine.scope(async () => {
      const rows = await sampler.shuffledRows();
      const rateAt = (row: number): number => learningRate * (from + ((to - from) * row) / rows.length);
      const portion = Math.ceil(PORTION / batchSize) * batchSize;
      const room = trainer.allocSamples(3 * Math.min(portion, rows.length));
      let loss = 0;
      for (let start = 0; start < rows.length; start += portion) {
        const end = Math.min(rows.length, start + portion);
        const samples = await sampler.draw(rows.subarray(start, end), augment ? AUGMENTED : AS_GIVEN, room);
        run.towards((this.done + end / rows.length) / this.planned);
        loss += await trainer.learn(samples, rateAt(start), rateAt(end));
      }
      this.done++;
      this.loss = loss / rows.length;
      run.detail = `loss ${this.loss.toFixed(3)}`;
    });
  }
}

function fallingRates(epochs: number, from = 1): Rates[] {
  return Array.from({ length: epochs }, (_, epoch) => [from * (1 - epoch / epochs), from * (1 - (epoch + 1) / epochs)]);
}
