// A network in training: its memory, its steps and its saved form. When to stop is decided in course.ts.

import type { Graph } from "../../dataset/graph.js";
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import type { NetworkKernels } from "../../generated/network.js";
import { indicesWhere, tally } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import type { Random } from "../../util/random.js";
import type { Feature, Fitted, Training } from "../learner.js";
import { CHUNK, type Layer, layersOf, padded, putNetwork, putRecord, type Shape } from "./layers.js";
import type { Settings } from "./options.js";
import { SAMPLE_WORDS } from "./samples.js";

// These repeat constants of assembly/network/update.ts.
const SLICE = 32;
const FEATURE_TASKS = 4;
const SPAN = 256;

/** The blocks of dense input that each feature adds, as the factors of the head, the tail and their product. */
const BLOCKS: Record<Feature, number[][]> = {
  concat: [
    [1, 0, 0],
    [0, 1, 0],
  ],
  mean: [[0.5, 0.5, 0]],
  diff: [[-1, 1, 0]],
  product: [[0, 0, 1]],
  graph: [],
};

/** The length to which the default scales a vector. Adam learns longer ones by heart, sooner than the sparse features. */
const VECTOR_LENGTH = 2;

export class Trainer {
  readonly layers: Layer[];
  /** Every weight: the dense ones, then each layer's. */
  readonly weights: Block<Float32Array>;
  /** The weights and, twice as long again, Adam's moments. */
  readonly state: Block<Float32Array>;
  private readonly layerWeights: Block<Float32Array>[] = [];
  private readonly mixes: number[][];
  private readonly depth: number;
  private readonly centre: Block<Float32Array>;
  /** The record `Trainer`, once it is laid out. */
  record!: Block;
  private steps = 0;

  constructor(
    readonly engine: Engine<NetworkKernels>,
    readonly shape: Shape,
    private readonly settings: Settings,
    private readonly random: Random,
  ) {
    // The product of two unit vectors is scaled to about unit length too.
    const linear = shape.paper ? 1 : VECTOR_LENGTH;
    const product = shape.paper ? 1 : Math.sqrt(shape.dimensions);
    this.mixes = shape.features
      .flatMap((name) => BLOCKS[name])
      .map(([a, b, c]) => [a * linear, b * linear, c * product]);
    this.depth = padded(this.mixes.length * shape.dimensions);
    this.layers = layersOf(shape);
    const dense = shape.hidden[0] * this.depth;
    const total = this.layers.reduce((sum, { inputs, width }) => sum + inputs * width, dense);
    this.state = engine.alloc(Float32Array, 3 * total);
    this.weights = this.state.subarray(0, total);
    let start = dense;
    for (const { inputs, width } of this.layers) {
      this.layerWeights.push(this.weights.subarray(start, start + inputs * width));
      start += inputs * width;
    }
    this.centre = engine.alloc(Float32Array, shape.dimensions);
  }

  /** The floats in a row of logits. */
  get outputWidth(): number {
    return this.layers[this.layers.length - 1].width;
  }

  async layOut({ table, train, classWeights }: Training, graph: Graph): Promise<void> {
    const { engine, shape, layers, depth } = this;
    const { dimensions } = shape;
    const { batchSize } = this.settings;
    const floats = (length: number) => engine.alloc(Float32Array, length);
    const widest = Math.max(depth, ...layers.map(({ width }) => width));
    const scratch = padded(SLICE * (widest + 2 * (SPAN + 2)));
    const integers = (length: number) => engine.alloc(Uint16Array, length);
    const more = layers.map(({ width, inputs }, i) => [
      floats(batchSize * width),
      integers(batchSize * width),
      floats(batchSize),
      integers(width * (i ? inputs : depth)),
      floats(i ? inputs : width),
    ]);
    const vectors = floats(dimensions + table.input.length);
    this.record = await putRecord(engine, [
      shape.features.includes("graph") ? await graph.put(engine) : undefined,
      await putNetwork(engine, shape, this.layerWeights, batchSize, more),
      vectors,
      await engine.put(classWeights ?? new Float32Array(shape.relations).fill(1)),
      batchSize,
      await engine.put(Float32Array.from(this.mixes.flat())),
      this.mixes.length,
      depth,
      integers(batchSize * depth),
      floats(batchSize),
      this.weights,
      this.weights.bytes,
      floats(this.layerWeights[0].length),
      floats(engine.threads * scratch),
      4 * scratch,
    ]);

    const rows = vectors.subarray(dimensions);
    await engine.write(rows, table.input);
    if (shape.paper) return;
    const terms = table.found.length;
    const [asHead, asTail] = [tally(train.heads, terms), tally(train.tails, terms)];
    const known = indicesWhere(terms, (term) => table.found[term] && asHead[term] + asTail[term]);
    // An even sample gives the mean closely enough, in one short call.
    const stride = Math.ceil(known.length / 50_000);
    const sample = known.filter((_, i) => i % stride === 0);
    await engine.call("findCentre", this.centre, rows, await engine.put(sample), sample.length, dimensions);
    await engine.parallel("standardiseRows", Math.ceil(terms / 1024), rows, terms, 1024, this.centre, dimensions);
  }

  /** Forgets all that was learned. */
  async restart(): Promise<void> {
    const { engine, layers, depth } = this;
    await engine.call("clear", this.state, this.state.bytes);
    const inputs = this.mixes.length * this.shape.dimensions;
    await engine.call("initialise", this.weights, layers[0].units, inputs, depth, inputs, this.stream());
    for (const [i, { units, width, inputs: rows }] of layers.entries()) {
      // Of the sparse features only the bias starts off zero, so that one never seen in training has no effect.
      const [filled, fanIn] = i ? [rows, rows - 1] : [1, Math.max(inputs, 100)];
      await engine.call("initialise", this.layerWeights[i], filled, units, width, fanIn, this.stream());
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
  learn(samples: Int32Array, from: number, to: number): Promise<number> {
    const { engine, record } = this;
    const { batchSize, inputDropout, dropout, decay } = this.settings;
    const count = samples.length / SAMPLE_WORDS;
    const rounds = Math.ceil(count / batchSize);
    const slope = (to - from) / rounds;
    return engine.scope(async () => {
      const losses = engine.alloc(Float32Array, count);
      const batch = [record, await engine.put(samples), count, losses] as const;
      await engine.pipeline(
        [
          engine.stage("propagate", Math.ceil(batchSize / CHUNK), ...batch, this.stream(), inputDropout, dropout),
          engine.stage("update", this.updateTasks, record, count, this.steps, from + slope / 2, slope, decay),
        ],
        rounds,
      );
      this.steps += rounds;
      const loss = await engine.call("sum", losses, count);
      if (Number.isFinite(loss + (await engine.call("sum", this.weights, this.weights.length)))) return loss;
      throw new RelvecError(
        "Training diverged: the loss is no longer a finite number. Lower --learning-rate, and check that the vectors hold no huge values.",
      );
    });
  }

  /** Writes a row of logits for each sample. */
  infer(samples: Block<Int32Array>, logits: Block<Float32Array>): Promise<void> {
    const { engine } = this;
    const { batchSize } = this.settings;
    const count = samples.length / SAMPLE_WORDS;
    const stage = engine.stage("infer", Math.ceil(batchSize / CHUNK), this.record, samples, count, logits);
    return engine.pipeline([stage], Math.ceil(count / batchSize));
  }

  /** The arrays that scorer.ts reads, and the size of the weights on each dimension. */
  async save(): Promise<{ arrays: Fitted["arrays"]; dimensionWeights: Float32Array }> {
    const { engine, shape } = this;
    const size = shape.hidden[0] * shape.dimensions;
    const folded = engine.alloc(Float32Array, 3 * size);
    const sizes = engine.alloc(Float32Array, 2 * shape.dimensions);
    await engine.call("fold", folded, sizes, this.record);
    const blocks = Object.entries({
      ...Object.fromEntries(this.layerWeights.map((block, i) => [`layer${i}`, block])),
      head: folded.subarray(0, size),
      tail: folded.subarray(size, 2 * size),
      ...(shape.features.includes("product") && { product: folded.subarray(2 * size) }),
      ...(!shape.paper && { centre: this.centre }),
    });
    const arrays: Fitted["arrays"] = {};
    for (const [name, block] of blocks) arrays[name] = await engine.read(block);
    return { arrays, dimensionWeights: await engine.read(sizes) };
  }

  private stream(): number {
    return this.random.below(2 ** 31);
  }
}
