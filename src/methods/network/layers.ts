// A network's layout in wasm memory.
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import { MOST_NGRAMS } from "../../generated/assembly/mentions.js";
import { FIXED_FEATURES, MOST_PATH_FEATURES, ROLE_GROUPS } from "../../generated/assembly/network/features.js";
import { Layer, LINKS, Network } from "../../generated/assembly/network/layers.js";
import { LIKENESS_FEATURES } from "../../generated/assembly/network/likeness.js";
import { BUCKET_SHIFT, Ngrams } from "../../generated/assembly/network/ngrams.js";
import { groupBy } from "../../util/arrays.js";
import { type Architecture, MENTIONS } from "./settings.js";

export interface LayerSize {
  units: number;
  width: number;
  /** The rows of its weights: one for each output of the layer below. */
  inputs: number;
}

export function padded(length: number): number {
  return Math.ceil(length / 16) * 16;
}

/** The hidden layers and the output layer. The first one's inputs are the sparse features. */
export function layersOf(architecture: Architecture): LayerSize[] {
  const { relations, hidden, withLinks, withGraph, withLikeness } = architecture;
  const sparse =
    FIXED_FEATURES + (withGraph ? ROLE_GROUPS * 2 * relations : 0) + (withLikeness ? LIKENESS_FEATURES : 0);
  return [...hidden, relations + (withLinks ? LINKS : 0)].map((units, i) => ({
    units,
    width: padded(units + 1),
    inputs: i ? hidden[i - 1] + 1 : sparse,
  }));
}

function bucketStarts(hashes: Int32Array): Int32Array {
  const buckets = hashes.map((hash) => hash >> BUCKET_SHIFT);
  return groupBy(buckets, 2 ** (31 - BUCKET_SHIFT)).starts;
}

/** Writes the record `Network`, with room for `rows` pairs at a time. `own` has each layer's weights, at least. */
export async function putNetwork(
  engine: Engine<unknown>,
  architecture: Architecture,
  {
    own,
    graph,
    rows,
    ngrams,
  }: { own: Partial<Layer>[]; graph?: Block; rows: number; ngrams?: { hashes: Int32Array; weights: Block } },
): Promise<Block> {
  const { relations, withGraph } = architecture;
  // A list has room for one entry more than it can hold, since a zero is written before it is left out.
  const lists = (most: number) => ({ lists: engine.alloc(Float64Array, rows * (most + 2)), capacity: most + 1 });
  // Each term may have every role, twice over, and the reverse edge every relation.
  const features = lists(FIXED_FEATURES + (withGraph ? 9 * relations + MOST_PATH_FEATURES + LIKENESS_FEATURES : 0));
  const layers = layersOf(architecture).map(({ units, width }, i) => {
    return { ...own[i], ...lists(units + 1), units, width, outputs: engine.alloc(Float32Array, rows * width) };
  });
  const input = await engine.putRecords(Layer, features, ...layers);
  return engine.putRecords(Network, {
    ...architecture,
    input,
    output: Layer.at(input, layers.length),
    sigmoid: architecture.activation === "sigmoid",
    graph: withGraph ? graph : undefined,
    features: layersOf(architecture)[0].inputs,
    blockLength: MENTIONS.blockLength,
    ngrams:
      ngrams &&
      (await engine.putRecords(Ngrams, {
        hashes: await engine.put(ngrams.hashes),
        starts: await engine.put(bucketStarts(ngrams.hashes)),
        weights: ngrams.weights,
        width: layers[layers.length - 1].width,
        lists: engine.alloc(Int32Array, rows * (MOST_NGRAMS + 1)),
      })),
  });
}
