// A network's shape, and its layout in wasm memory as assembly/network/layers.ts reads it.
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import type { Feature } from "../learner.js";

/** What a model file keeps of a network besides its arrays. */
export interface Shape {
  dimensions: number;
  relations: number;
  features: Feature[];
  hidden: number[];
  activation: "relu" | "sigmoid";
  /** The paper's network: vectors as they are, no flags for missing ones, and no plausibility. */
  paper: boolean;
}

// These repeat constants of the kernels.
export const CHUNK = 16;
const LINKS = 3;
const FIXED_FEATURES = 9;
const ROLE_GROUPS = 10;
const MOST_PATH_FEATURES = 30;
const LAYER_FIELDS = 11;

export interface Layer {
  units: number;
  width: number;
  /** The rows of its weights: one for each output of the layer below. */
  inputs: number;
}

export function padded(length: number): number {
  return Math.ceil(length / 16) * 16;
}

/** The hidden layers and the output layer. The first one's inputs are the sparse features. */
export function layersOf({ features, relations, hidden, paper }: Shape): Layer[] {
  const sparse = FIXED_FEATURES + (features.includes("graph") ? ROLE_GROUPS * 2 * relations : 0);
  return [...hidden, relations + (paper ? 0 : LINKS)].map((units, i) => ({
    units,
    width: padded(units + 1),
    inputs: i ? hidden[i - 1] + 1 : sparse,
  }));
}

/** Writes the fields of a kernel's record, in order. An absent block is a null pointer. */
export function putRecord(engine: Engine<unknown>, fields: (number | boolean | Block | undefined)[]): Promise<Block> {
  return engine.put(Uint32Array.from(fields, (field) => (typeof field === "object" ? field.at : Number(field ?? 0))));
}

/** Writes the record `Network`, with room for `rows` pairs at a time. `more` has each layer's fields for training. */
export async function putNetwork(
  engine: Engine<unknown>,
  shape: Shape,
  weights: Block[],
  rows: number,
  more?: Block[][],
): Promise<Block> {
  const { features, relations, paper } = shape;
  // A list has room for one entry more than it can hold, since a zero is written before it is left out.
  const lists = (entries: number) => [engine.alloc(Float64Array, rows * (entries + 2)), entries + 1];
  // Each term may have every role, twice over, and the reverse edge every relation.
  const entries = FIXED_FEATURES + (features.includes("graph") ? 9 * relations + MOST_PATH_FEATURES : 0);
  const layers = layersOf(shape).map(({ units, width }, i) => [
    ...[units, width, weights[i], engine.alloc(Float32Array, rows * width)],
    ...lists(units + 1),
    ...(more?.[i] ?? []),
  ]);
  const records = [[0, 0, 0, 0, ...lists(entries)], ...layers];
  const input = await putRecord(
    engine,
    records.flatMap((fields) => Array.from({ length: LAYER_FIELDS }, (_, i) => fields[i])),
  );
  return putRecord(engine, [
    input,
    input.subarray(input.length - LAYER_FIELDS),
    shape.activation === "sigmoid",
    relations,
    shape.dimensions,
    !paper && features.some((feature) => feature !== "graph"),
    !paper && features.includes("product"),
  ]);
}
