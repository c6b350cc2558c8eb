// Trains a network: for a fixed number of epochs as the paper does, or for as long as validation rows gain from it.
import { runJob } from "../../engine/engine.js";
import { Random } from "../../engine/random.js";
import type { Run } from "../../engine/run.js";
import { networkKernels } from "../../generated/network.js";
import type { Triples } from "../../pairs/indexed.js";
import type { Fit, Training } from "../learner.js";
import { Graph, graphArrays } from "./graph.js";
import { checkNetworkOptions, type NetworkOptions, type Settings, settingsOf, shapeOf } from "./options.js";
import { Sampler } from "./samples.js";
import { Trainer } from "./trainer.js";
import { holdOut, shuffledRows, type Verdict, validator } from "./validation.js";

export type { NetworkOptions };

/** With fewer triples than this, the validation rows would be missed, so the network is trained again with them. */
const REFIT_BELOW = 30_000;
/** The share of the epochs, at their end, in which the rate falls to zero. */
const COOLING = 0.5;

export function fitNetwork(training: Training, options: NetworkOptions, run: Run): Promise<Fit> {
  checkNetworkOptions(options);
  const shape = shapeOf(training, options);
  const settings = settingsOf(training, options);
  const random = new Random(training.seed);
  return runJob(networkKernels, run, async (engine) => {
    const trainer = await Trainer.open(engine, training, shape, settings, random);
    const course = new Course(trainer, training, settings, random, run);
    const sharpness = await (training.paper ? course.fixed() : course.validated());
    const { arrays, dimensionWeights } = await trainer.save();
    arrays.sharpness = Float32Array.from(sharpness);
    if (shape.features.includes("graph")) Object.assign(arrays, graphArrays(training.train));
    const { curve, loss } = course;
    return {
      fitted: { kind: "mlp", settings: shape, arrays },
      features: shape.features,
      loss,
      curve,
      dimensionWeights,
    };
  });
}

class Course {
  readonly curve: Fit["curve"] = [];
  loss = 0;

  constructor(
    private readonly trainer: Trainer,
    private readonly training: Training,
    private readonly settings: Settings,
    private readonly random: Random,
    private readonly run: Run,
  ) {}

  /** Every epoch on every triple, with no calibration. Returns the sharpness. */
  async fixed(): Promise<number[]> {
    const { train } = this.training;
    const sampler = await this.restart(train);
    const { epochs } = this.settings;
    for (let epoch = 0; epoch < epochs; epoch++) {
      this.run.towards((epoch + 1) / epochs);
      this.curve.push({
        loss: await this.epoch(sampler, train, this.training.paper ? [1, 1] : rates(epoch, 0, epochs)),
      });
    }
    return [1, 1, 1];
  }

  /** Keeps the rate up until the validation rows stop gaining, cools, and takes the best epoch. Returns the sharpness. */
  async validated(): Promise<number[]> {
    const { trainer, training, random, run } = this;
    const { engine } = trainer;
    const given = training.validation?.heads.length ? training.validation : undefined;
    const [kept, held] = given ? [training.train, given] : holdOut(training.train, training.relationCount, random);
    if (!held.heads.length) return this.fixed();
    const refit = !given && training.train.heads.length < REFIT_BELOW;
    let sampler = await this.restart(kept);
    const validate = await validator(trainer, sampler, held, random);

    let { epochs } = this.settings;
    let steady = Math.floor(epochs * (1 - COOLING));
    const stepsPerEpoch = kept.heads.length / this.settings.batchSize;
    const patience = Math.max(2, Math.ceil(60 / stepsPerEpoch));
    const schedule: [number, number][] = [];
    let best: (Verdict & { epochs: number; weights: Float32Array }) | undefined;
    let [mark, markedAt] = [Infinity, 0];
    for (let epoch = 0; epoch < epochs; epoch++) {
      run.towards((epoch + 1) / epochs / (refit ? 2 : 1));
      schedule.push(rates(epoch, steady, epochs));
      const loss = await this.epoch(sampler, kept, schedule[epoch]);
      const verdict = await validate();
      this.curve.push({ loss, validationLoss: verdict.loss, validationAccuracy: verdict.accuracy });
      if (!best || verdict.objective < best.objective) {
        best = { ...verdict, epochs: epoch + 1, weights: await engine.read(trainer.weights) };
      }
      if (verdict.objective < 0.99 * mark) [mark, markedAt] = [verdict.objective, epoch];
      if (epoch < steady && epoch - markedAt >= patience) {
        steady = epoch + 1;
        epochs = Math.min(epochs, steady + Math.ceil(steady * 0.5));
      }
    }
    if (!best) throw new Error("No epoch was run.");
    if (refit) {
      sampler = await this.restart(training.train);
      for (let epoch = 0; epoch < best.epochs; epoch++) {
        run.towards(0.5 + (epoch + 1) / best.epochs / 2);
        await this.epoch(sampler, training.train, schedule[epoch]);
      }
    } else {
      await engine.write(trainer.weights, best.weights);
      this.loss = this.curve[best.epochs - 1].loss;
    }
    return best.sharpness;
  }

  private async restart(triples: Triples): Promise<Sampler> {
    const graph = await Graph.of(triples, this.training.relationCount, this.run);
    await this.trainer.restart(graph);
    return new Sampler(graph, this.training.table.found, this.random);
  }

  private async epoch(sampler: Sampler, triples: Triples, [from, to]: [number, number]): Promise<number> {
    const { paper } = this.training;
    const { learningRate } = this.settings;
    const rows = shuffledRows(triples.heads.length, this.random);
    const samples = await sampler.draw(triples, rows, { veil: paper ? "none" : "random", corrupt: !paper }, this.run);
    this.loss = (await this.trainer.learn(samples, from * learningRate, to * learningRate)) / rows.length;
    this.run.detail = `loss ${this.loss.toFixed(3)}`;
    return this.loss;
  }
}

/** The shares of the full rate at the start and end of an epoch, when it falls after `steady` epochs. */
function rates(epoch: number, steady: number, epochs: number): [number, number] {
  const at = (time: number): number => Math.min(1, (epochs - time) / (epochs - steady));
  return [at(epoch), at(epoch + 1)];
}
