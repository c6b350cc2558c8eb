import type { Triples } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import { Mask, Sample, Sampler as SamplerRecord } from "../../generated/assembly/network/sampler.js";
import { joined, tally } from "../../util/arrays.js";
import { RARE_NEIGHBOURS } from "./settings.js";
import type { Trainer } from "./trainer.js";

export interface SampleMode {
  mask: (typeof Mask)[keyof typeof Mask];
  /** Whether corrupted triples are mixed in. */
  corrupt: boolean;
}

export const AS_GIVEN: SampleMode = { mask: Mask.None, corrupt: false };
export const AS_NEW: SampleMode = { mask: Mask.Neighbourhoods, corrupt: false };
export const AUGMENTED: SampleMode = { mask: Mask.Random, corrupt: true };

/** Draws samples from one set of triples, in wasm memory. */
export class Sampler {
  private constructor(
    private readonly trainer: Trainer,
    private readonly record: Block,
    readonly count: number,
  ) {}

  static async open(trainer: Trainer, { heads, tails, relations, mentions }: Triples): Promise<Sampler> {
    const { engine, random, graph, found } = trainer;
    const edges = tally(joined(heads, tails), found.length);
    const rare = (terms: Int32Array) => terms.filter((term) => edges[term] > 1).length < RARE_NEIGHBOURS * terms.length;
    const record = await engine.putRecords(SamplerRecord, {
      ...trainer.settings.sampling,
      ...{ random, graph, found, count: heads.length, substituteHeads: rare(heads), substituteTails: rare(tails) },
      heads: await engine.put(heads),
      tails: await engine.put(tails),
      relations: await engine.put(relations),
      mentions: mentions && (await engine.put(mentions)),
    });
    return new Sampler(trainer, record, heads.length);
  }

  async shuffledRows(): Promise<Block<Int32Array>> {
    const { engine, random } = this.trainer;
    const rows = engine.alloc(Int32Array, this.count);
    await engine.call("drawOrder", rows, random, this.count);
    return rows;
  }

  /** Writes the samples of these rows to `room`, which must hold three for each, and returns the part that it filled. */
  async draw(
    rows: Block,
    { mask, corrupt }: SampleMode,
    room = this.trainer.allocSamples(3 * rows.length),
  ): Promise<Block> {
    const count = await this.trainer.engine.call("drawSamples", room, this.record, rows, rows.length, mask, corrupt);
    return room.subarray(0, count * Sample.bytes);
  }

  /** Each row as it is stated, and then the other way round. */
  async bothWays(rows: Block): Promise<Block> {
    const samples = this.trainer.allocSamples(2 * rows.length);
    await this.trainer.engine.call("drawBothWays", samples, this.record, rows, rows.length);
    return samples;
  }
}
