// Mentions in wasm memory, for any method.
import { type Mentions, tokensOf } from "../dataset/tokens.js";
import type { Block } from "../engine/block.js";
import type { Engine } from "../engine/engine.js";
import { Mentions as MentionsRecord } from "../generated/assembly/mentions.js";
import type { NetworkKernels } from "../generated/network.js";
import { spaced } from "../util/arrays.js";

/** So many mentions give the mean of their words closely enough. */
const CENTRE_SAMPLE = 5000;

/** [dimensions]: the mean unit vector of the words of the mentions with these indices. */
export async function centreOfWords(
  engine: Engine<Pick<NetworkKernels, "addMean">>,
  mentions: Mentions,
  indices: Int32Array,
): Promise<Block<Float32Array>> {
  const { dimensions, input } = mentions.table;
  const centre = engine.alloc(Float32Array, dimensions);
  await engine.scope(async () => {
    const sample = await engine.put(
      tokensOf(
        mentions,
        spaced(
          indices.filter((index) => index >= 0),
          CENTRE_SAMPLE,
        ),
      ),
    );
    await engine.call("addMean", centre, await engine.put(input), sample, sample.length, dimensions, true);
  });
  return centre;
}

/** Writes the record `Mentions`, with the words' vectors centred on mean[dimensions]. */
export async function putMentions(
  engine: Engine<Pick<NetworkKernels, "prepareWords">>,
  { words, table, tokens, records }: Mentions,
  mean: Block,
): Promise<Block> {
  const record = await engine.putRecords(MentionsRecord, {
    records: await engine.put(records),
    tokens: await engine.put(tokens),
    dimensions: table.dimensions,
    vectors: await engine.put(table.input),
    hashes: engine.alloc(Int32Array, 2 * words.length),
  });
  const joined = words.join("");
  const text = new Uint16Array(joined.length).map((_, i) => joined.charCodeAt(i));
  let end = 0;
  const ends = Int32Array.from(words, ({ length }) => (end += length));
  await engine.call("prepareWords", record, await engine.put(text), await engine.put(ends), words.length, mean);
  return record;
}

/** The kernels' keys for mentions by their indices, where −1 is none. */
export function mentionKeys(indices: Int32Array): Int32Array {
  return indices.map((index) => (index < 0 ? -1 : 2 * index));
}

/** The keys with which head and tail change places. */
export function reversedKeys(keys: Int32Array): Int32Array {
  return keys.map((key) => (key < 0 ? -1 : key ^ 1));
}
