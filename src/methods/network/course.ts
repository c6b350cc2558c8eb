// How long a network trains: a fixed number of epochs as in the paper, or for as long as held-out rows gain from it.

import { Graph } from "../../dataset/graph.js";
import { crossFolds, holdOut, type SplitPlan } from "../../dataset/split.js";
import { selectRows, type Triples } from "../../dataset/triples.js";
import type { Engine } from "../../engine/engine.js";
import type { NetworkKernels } from "../../generated/network.js";
import { Random } from "../../util/random.js";
import type { Fit, Training } from "../learner.js";
import { type NetworkOptions, type Settings, settingsOf, shapeOf } from "./options.js";
import { Sampler } from "./samples.js";
import { Trainer } from "./trainer.js";
import { MOST_ROWS, Validation, type Verdict } from "./validation.js";

const HELD_SHARE = 0.15;
/** Fewer validation rows than this would stop training by chance. */
const FEWEST_ROWS = 200;
const FOLDS = 4;
/** With fewer triples than this, the validation rows would be missed, so the network is trained again with them. */
const REFIT_BELOW = 30_000;
/** The share of the epochs, at their end, in which the rate falls to zero. */
const COOLING = 0.5;
/** Cooling starts early after this many epochs without a gain, and takes as long as training has so far. */
const PATIENCE = 4;
/** Rows are drawn this many at a time, to bound the memory. */
const PORTION = 131_072;

/** An epoch's share of the full rate, at its start and at its end. */
type Rates = [from: number, to: number];

export class Course {
  curve: Fit["curve"] = [];
  /** The loss of the last epoch that the network has had. */
  loss = 0;
  /** The epochs done, and all that may be needed, for the progress bar. */
  private done = 0;
  private planned = 0;

  private constructor(
    readonly trainer: Trainer,
    readonly sampler: Sampler,
    private readonly training: Training,
    private readonly settings: Settings,
  ) {}

  /** Whichever of the training triples the network learns from, all of them are its context. */
  static async open(engine: Engine<NetworkKernels>, training: Training, options: NetworkOptions): Promise<Course> {
    const settings = settingsOf(training, options);
    const random = new Random(training.seed);
    const graph = await Graph.of(training.train, training.relationCount, engine.run);
    const trainer = new Trainer(engine, shapeOf(training, options), settings, random);
    await trainer.layOut(training, graph);
    return new Course(trainer, new Sampler(graph, training.table.found, random, engine.run), training, settings);
  }

  get splitPlan(): SplitPlan {
    const { table, relationCount, seed } = this.training;
    return { kind: "random", termCount: table.found.length, relationCount, paper: false, seed };
  }

  /** Says that so many networks will be trained. */
  expect(networks: number): void {
    this.planned = networks * this.settings.epochs;
  }

  /** Trains the network in the way that suits the number of triples, and returns its sharpness. */
  async complete(): Promise<number[]> {
    const { train, validation, paper } = this.training;
    const n = train.heads.length;
    this.expect(1);
    if (paper) await this.follow(train, this.schedule());
    else if (validation?.heads.length) return (await this.validated(train, validation)).sharpness;
    else if (n * HELD_SHARE < FEWEST_ROWS) return this.crossValidated();
    else {
      const split = holdOut(train, Math.min(HELD_SHARE, MOST_ROWS / n), this.splitPlan);
      if (!split.test.length) return this.crossValidated();
      const refit = n < REFIT_BELOW;
      this.expect(refit ? 2 : 1);
      const { sharpness, schedule } = await this.validated(
        selectRows(train, split.train),
        selectRows(train, split.test),
      );
      if (refit) await this.follow(train, schedule, []);
      return sharpness;
    }
    return [1, 1, 1];
  }

  /** Keeps the rate up until the held rows stop gaining, lets it fall, and leaves the network at its best epoch. */
  validated(kept: Triples, held: Triples): Promise<Verdict & { schedule: Rates[] }> {
    const { trainer } = this;
    const { engine } = trainer;
    const mayStop = held.heads.length >= FEWEST_ROWS;
    const end = this.done + this.settings.epochs;
    return engine.scope(async () => {
      const validation = await Validation.open(trainer, this.sampler, [held]);
      const schedule = this.schedule();
      await trainer.restart();
      this.curve = [];
      let best!: Verdict & { epoch: number; weights: Float32Array };
      let mark = { objective: Infinity, epoch: 0 };
      for (let epoch = 0; epoch < schedule.length; epoch++) {
        await this.epoch(kept, schedule[epoch]);
        await validation.answer(0);
        const verdict = await validation.verdict();
        const { objective } = verdict;
        this.curve.push({ loss: this.loss, validationLoss: verdict.loss, validationAccuracy: verdict.accuracy });
        if (!epoch || !mayStop || objective < best.objective) {
          best = { ...verdict, epoch, weights: await engine.read(trainer.weights) };
        }
        if (objective < 0.995 * mark.objective) mark = { objective, epoch };
        if (mayStop && epoch - mark.epoch >= PATIENCE && schedule[epoch][1] === 1) {
          const left = Math.min(schedule.length - epoch - 1, epoch + 1);
          schedule.splice(epoch + 1, Infinity, ...cooling(left));
        }
      }
      await trainer.setWeights(best.weights);
      this.loss = this.curve[best.epoch].loss;
      this.done = end;
      return { ...best, schedule: schedule.slice(0, best.epoch + 1) };
    });
  }

  /** For few triples: every epoch on all of them, and calibration on the answers of cross-validation. */
  private async crossValidated(): Promise<number[]> {
    const { train } = this.training;
    const splits = crossFolds(train, FOLDS, this.splitPlan).filter((split) => split.train.length && split.test.length);
    let sharpness = [1, 1, 1];
    this.expect(splits.length + 1);
    if (splits.length) {
      const folds = splits.map((split) => selectRows(train, split.test));
      const validation = await Validation.open(this.trainer, this.sampler, folds);
      for (const [fold, split] of splits.entries()) {
        await this.follow(selectRows(train, split.train), this.schedule(), []);
        await validation.answer(fold);
      }
      ({ sharpness } = await validation.verdict());
    }
    await this.follow(train, this.schedule());
    return sharpness;
  }

  private schedule(): Rates[] {
    const { epochs } = this.settings;
    const falling = this.training.paper ? 0 : Math.ceil(epochs * COOLING);
    return [...Array<Rates>(epochs - falling).fill([1, 1]), ...cooling(falling)];
  }

  /** Trains a new network through the whole schedule. */
  private async follow(triples: Triples, schedule: Rates[], curve = this.curve): Promise<void> {
    await this.trainer.restart();
    for (const rates of schedule) {
      await this.epoch(triples, rates);
      curve.push({ loss: this.loss });
    }
  }

  private async epoch(triples: Triples, [from, to]: Rates): Promise<void> {
    const { trainer, sampler } = this;
    const { run } = trainer.engine;
    const { paper } = this.training;
    const { learningRate, batchSize } = this.settings;
    const rows = sampler.shuffledRows(triples);
    const rateAt = (row: number): number => learningRate * (from + ((to - from) * row) / rows.length);
    const portion = Math.ceil(PORTION / batchSize) * batchSize;
    let loss = 0;
    for (let start = 0; start < rows.length; start += portion) {
      const end = Math.min(rows.length, start + portion);
      const showing = { veil: paper ? "none" : "random", corrupt: !paper } as const;
      const samples = await sampler.draw(triples, rows.subarray(start, end), showing);
      run.towards((this.done + end / rows.length) / this.planned);
      loss += await trainer.learn(samples, rateAt(start), rateAt(end));
    }
    this.done++;
    this.loss = loss / rows.length;
    run.detail = `loss ${this.loss.toFixed(3)}`;
  }
}

function cooling(epochs: number): Rates[] {
  return Array.from({ length: epochs }, (_, epoch) => [1 - epoch / epochs, 1 - (epoch + 1) / epochs]);
}
