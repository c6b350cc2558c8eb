// Mentions in wasm memory, for any method.
import { type Mentions, tokensOf } from "../dataset/tokens.js";
import type { Block } from "../engine/block.js";
import type { Engine } from "../engine/engine.js";
import { Mentions as MentionsRecord, WORD_HASHES } from "../generated/assembly/mentions.js";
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

/** Writes the record `Mentions`. */
export type PutMentions = (mentions: Mentions) => Promise<Block>;

/** A scorer has room for so many words for each of its slots for terms. */
export const WORDS_PER_SLOT = 2;

/**
 * Centres words on mean[dimensions] and hashes them. It keeps up to `capacity` of them, so that the next batch, whose
 * list of words has only grown, needs just the new ones.
 */
export function mentionWriter(
  engine: Engine<Pick<NetworkKernels, "prepareWords">>,
  mean: Block,
  capacity = 0,
): PutMentions {
  const dimensions = mean.length;
  const room = (size: number) => ({
    vectors: engine.alloc(Float32Array, size * dimensions),
    hashes: engine.alloc(Uint32Array, WORD_HASHES * size),
    words: undefined as readonly string[] | undefined,
    ready: 0,
  });
  const kept = room(capacity);
  return async ({ words, table, tokens, records }) => {
    const own = words.length <= capacity ? kept : room(words.length);
    if (own.words !== words) Object.assign(own, { words, ready: 0 });
    const { vectors, hashes, ready } = own;
    const fresh = words.slice(ready);
    const joined = fresh.join("");
    const text = await engine.put(new Uint16Array(joined.length).map((_, i) => joined.charCodeAt(i)));
    let end = 0;
    const ends = await engine.put(Int32Array.from(fresh, ({ length }) => (end += length)));
    const rows = vectors.subarray(ready * dimensions);
    await engine.write(rows, table.input.subarray(ready * dimensions, words.length * dimensions));
    await engine.call(
      "prepareWords",
      rows,
      hashes.subarray(WORD_HASHES * ready),
      text,
      ends,
      fresh.length,
      mean,
      dimensions,
    );
    own.ready = words.length;
    return engine.putRecords(MentionsRecord, {
      dimensions,
      vectors,
      hashes,
      records: await engine.put(records),
      tokens: await engine.put(tokens),
    });
  };
}

/** The kernels' keys for mentions by their indices, where −1 is none. */
export function mentionKeys(indices: Int32Array): Int32Array {
  return indices.map((index) => (index < 0 ? -1 : 2 * index));
}

/** The keys with which head and tail change places. */
export function reversedKeys(keys: Int32Array): Int32Array {
  return keys.map((key) => (key < 0 ? -1 : key ^ 1));
}
