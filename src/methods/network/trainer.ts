// A network in training: its memory, its steps and its saved form. When to stop is decided in loop.ts.
import { Graph } from "../../dataset/graph.js";
import type { Mentions } from "../../dataset/tokens.js";
import { joinRows } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import { CHUNK } from "../../generated/assembly/network/layers.js";
import { Random } from "../../generated/assembly/network/random.js";
import { Sample } from "../../generated/assembly/network/sampler.js";
import { Trainer as TrainerRecord } from "../../generated/assembly/network/trainer.js";
import { FEATURE_TASKS, SLICE, SPAN } from "../../generated/assembly/network/update.js";
import { STANDARDISED_ROWS } from "../../generated/assembly/network/weights.js";
import type { NetworkKernels } from "../../generated/network.js";
import { indicesWhere, spaced, tally } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import { hasProduct } from "../features.js";
import type { Fitted, Training } from "../learner.js";
import { centreOfWords, mentionWriter } from "../mentions.js";
import { type LayerSize, layersOf, padded, putNetwork } from "./layers.js";
import { chooseNgrams } from "./ngrams.js";
import { type Architecture, architectureOf, MENTIONS, type NetworkSettings } from "./settings.js";

/** An even sample of this many terms gives their mean closely enough, in one short call. */
const CENTRE_SAMPLE = 50_000;

/** The record `Mentions`, the mean of its words, and the n-grams to learn. */
async function readMentions(engine: Engine<NetworkKernels>, training: Training) {
  const rows = training.unlabelled ? joinRows([training.train, training.unlabelled.rows]) : training.train;
  const centre = await centreOfWords(engine, training.mentions as Mentions, rows.mentions as Int32Array);
  const mentions = await mentionWriter(engine, centre)(training.mentions as Mentions);
  return { mentions, centre, ngrams: await chooseNgrams(engine, mentions, rows) };
}

/** The arrays that scorer.ts reads, and the size of the weights on each dimension. */
export interface Saved {
  arrays: Fitted["arrays"];
  dimensionWeights: Float32Array;
}

export class Trainer {
  readonly architecture: Architecture;
  readonly layers: LayerSize[];
  /** Every weight: the dense ones, each layer's, and those of the n-grams. */
  readonly weights: Block<Float32Array>;
  /** The weights and, twice as long again, Adam's moments. */
  readonly state: Block<Float32Array>;
  private readonly layerWeights: Block<Float32Array>[] = [];
  private readonly ngramWeights: Block<Float32Array>;
  private readonly depth: number;
  private readonly centre: Block<Float32Array>;
  /** The records `Trainer`, `Graph` and `Random`, and whether each term has a vector. */
  record!: Block;
  graph!: Block;
  random!: Block;
  found!: Block<Uint8Array>;
  private steps = 0;

  /** Whichever of the training triples the network learns from, all of them are its graph. */
  static async open(engine: Engine<NetworkKernels>, training: Training, settings: NetworkSettings): Promise<Trainer> {
    const reading = settings.shape.features.includes("sentence") ? await readMentions(engine, training) : undefined;
    const shape = { ...settings.shape, ...(reading && { ngrams: reading.ngrams.length }) };
    const trainer = new Trainer(engine, { ...settings, shape }, reading);
    await trainer.layOut(training);
    return trainer;
  }

  private constructor(
    readonly engine: Engine<NetworkKernels>,
    readonly settings: NetworkSettings,
    private readonly reading?: Awaited<ReturnType<typeof readMentions>>,
  ) {
    this.architecture = architectureOf(settings.shape);
    const { blocks, wordBlocks, dimensions, hidden, ngrams = 0 } = this.architecture;
    this.depth = padded((blocks.length + wordBlocks) * dimensions);
    this.layers = layersOf(this.architecture);
    const dense = hidden[0] * this.depth;
    const total = this.layers.reduce(
      (sum, { inputs, width }) => sum + inputs * width,
      dense + ngrams * this.outputWidth,
    );
    this.state = engine.alloc(Float32Array, 3 * total);
    this.weights = this.state.subarray(0, total);
    let start = dense;
    for (const { inputs, width } of this.layers) {
      this.layerWeights.push(this.weights.subarray(start, start + inputs * width));
      start += inputs * width;
    }
    this.ngramWeights = this.weights.subarray(start);
    this.centre = engine.alloc(Float32Array, dimensions);
  }

  /** The floats in a row of logits. */
  get outputWidth(): number {
    return this.layers[this.layers.length - 1].width;
  }

  allocSamples(count: number): Block {
    return this.engine.alloc(Uint8Array, count * Sample.bytes);
  }

  private async layOut({ table, train, classWeights, seed }: Training): Promise<void> {
    const { engine, architecture, layers, depth } = this;
    const { dimensions, relations, blocks } = architecture;
    const { batchSize } = this.settings;
    this.graph = await (await Graph.of(train, relations, engine.run)).put(engine);
    this.random = await engine.putRecords(Random, { state: await engine.call("mixBits", seed) });
    this.found = await engine.put(table.found);
    const floats = (length: number) => engine.alloc(Float32Array, length);
    const widest = Math.max(depth, ...layers.map(({ width }) => width));
    const scratch = padded(SLICE * (widest + 2 * (SPAN + 2)));
    const integers = (length: number) => engine.alloc(Uint16Array, length);
    const own = layers.map(({ width, inputs }, i) => ({
      weights: this.layerWeights[i],
      deltas: floats(batchSize * width),
      roundedDeltas: integers(batchSize * width),
      deltaSteps: floats(batchSize),
      roundedWeights: integers(width * (i ? inputs : depth)),
      weightSteps: floats(i ? inputs : width),
    }));
    const vectors = floats(dimensions + table.input.length);
    this.record = await engine.putRecords(TrainerRecord, {
      network: await putNetwork(engine, architecture, {
        own,
        graph: this.graph,
        rows: batchSize,
        ngrams: this.reading && { hashes: this.reading.ngrams, weights: this.ngramWeights },
      }),
      mentions: this.reading?.mentions,
      ngramDropout: MENTIONS.ngramDropout,
      ngramRate: MENTIONS.ngramRate,
      vectors,
      spellings: this.settings.spellings && (await engine.put(this.settings.spellings)),
      classWeights: await engine.put(classWeights ?? new Float32Array(relations).fill(1)),
      batchSize,
      mixes: await engine.put(Float32Array.from(blocks.flat())),
      blocks: blocks.length,
      depth,
      inputs: integers(batchSize * depth),
      inputSteps: floats(batchSize),
      denseWeights: this.weights,
      momentOffset: this.weights.bytes,
      featureGradients: floats(this.layerWeights[0].length),
      scratch: floats(engine.threads * scratch),
      scratchBytes: 4 * scratch,
    });

    const rows = vectors.subarray(dimensions);
    await engine.write(rows, table.input);
    if (!architecture.standardise) return;
    const terms = table.found.length;
    const [asHead, asTail] = [tally(train.heads, terms), tally(train.tails, terms)];
    const known = indicesWhere(terms, (term) => table.found[term] && asHead[term] + asTail[term]);
    const sample = spaced(known, CENTRE_SAMPLE);
    await engine.call("addMean", this.centre, rows, await engine.put(sample), sample.length, dimensions, false);
    await engine.parallel(
      "standardiseRows",
      Math.ceil(terms / STANDARDISED_ROWS),
      rows,
      terms,
      this.centre,
      dimensions,
    );
  }

  /** Forgets all that was learned. */
  async restart(): Promise<void> {
    const { engine, architecture, layers, depth, random } = this;
    await engine.call("clear", this.state, this.state.bytes);
    const inputs = (architecture.blocks.length + architecture.wordBlocks) * architecture.dimensions;
    await engine.call("initialise", this.weights, layers[0].units, inputs, depth, inputs, random);
    for (const [i, { units, width, inputs: rows }] of layers.entries()) {
      // Of the sparse features only the bias starts off zero, so that one never seen in training has no effect.
      const [filled, fanIn] = i ? [rows, rows - 1] : [1, Math.max(inputs, 100)];
      await engine.call("initialise", this.layerWeights[i], filled, units, width, fanIn, random);
    }
    await this.roundWeights();
    this.steps = 0;
  }

  async setWeights(weights: Float32Array): Promise<void> {
    await this.engine.write(this.weights, weights);
    await this.roundWeights();
  }

  private roundWeights(): Promise<void> {
    return this.engine.parallel("update", this.updateTasks, this.record, 0, 0, 0, 0, 0);
  }

  private get updateTasks(): number {
    const rows = this.layers.map(({ units, inputs }, i) => (i ? inputs : units));
    return rows.reduce((sum, n) => sum + Math.ceil(n / SLICE), FEATURE_TASKS);
  }

  /** One step for each batch of the samples, at a rate that goes from `from` to `to`. Returns the summed loss. */
  learn(samples: Block, from: number, to: number): Promise<number> {
    const { engine, record } = this;
    const { batchSize, inputDropout, dropout, decay } = this.settings;
    const count = samples.bytes / Sample.bytes;
    const rounds = Math.ceil(count / batchSize);
    const slope = (to - from) / rounds;
    return engine.scope(async () => {
      const losses = engine.alloc(Float32Array, count);
      const batch = [record, samples, count, losses, await engine.call("drawStream", this.random)] as const;
      await engine.pipeline(
        [
          engine.stage("propagate", Math.ceil(batchSize / CHUNK), ...batch, inputDropout, dropout),
          engine.stage("update", this.updateTasks, record, count, this.steps, from + slope / 2, slope, decay),
        ],
        rounds,
      );
      this.steps += rounds;
      const loss = await engine.call("sum", losses, count);
      if (Number.isFinite(loss + (await engine.call("sum", this.weights, this.weights.length)))) return loss;
      throw new RelvecError(
        "Training diverged: the loss is no longer a finite number. Lower `learningRate`, and check that the vectors hold no huge values.",
      );
    });
  }

  /** Writes a row of logits for each sample. */
  infer(samples: Block, logits: Block): Promise<void> {
    const { engine } = this;
    const { batchSize } = this.settings;
    const count = samples.bytes / Sample.bytes;
    const stage = engine.stage("infer", Math.ceil(batchSize / CHUNK), this.record, samples, count, logits);
    return engine.pipeline([stage], Math.ceil(count / batchSize));
  }

  async save(): Promise<Saved> {
    const { engine } = this;
    const { hidden, dimensions, blocks, wordBlocks, standardise } = this.architecture;
    const size = hidden[0] * dimensions;
    const folded = engine.alloc(Float32Array, (3 + wordBlocks) * size);
    const sizes = engine.alloc(Float32Array, 2 * dimensions);
    await engine.call("fold", folded, sizes, this.record);
    const arrays: Fitted["arrays"] = {};
    for (const [i, weights] of this.layerWeights.entries()) arrays[`layer${i}`] = await engine.read(weights);
    arrays.head = await engine.read(folded.subarray(0, size));
    arrays.tail = await engine.read(folded.subarray(size, 2 * size));
    if (hasProduct(blocks)) arrays.product = await engine.read(folded.subarray(2 * size, 3 * size));
    if (standardise) arrays.centre = await engine.read(this.centre);
    if (this.reading) {
      arrays.words = await engine.read(folded.subarray(3 * size));
      arrays.wordCentre = await engine.read(this.reading.centre);
      arrays.ngrams = this.reading.ngrams;
      arrays.ngramWeights = await engine.read(this.ngramWeights);
    }
    return { arrays, dimensionWeights: await engine.read(sizes) };
  }
}
