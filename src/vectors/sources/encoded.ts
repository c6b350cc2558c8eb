// Sources that encode any text. Each distinct text is encoded once, and kept on disk where that is worth it.
import { bytesOf } from "../../engine/block.js";
import type { Run } from "../../engine/run.js";
import { cachePath, digest, Store } from "../../platform/cache.js";
import { count } from "../../util/text.js";
import type { Outcome } from "../lookup/coverage.js";
import { readable } from "../lookup/spelling.js";
import { gather } from "../vectors.js";
import { checkFinite, type Encoder, type ModelOptions, type SourceEmbedder } from "./source.js";

const READ_BATCH = 1024;

export function textEmbedder(encoder: Encoder, { cache = true }: ModelOptions): SourceEmbedder {
  const { name, keyedByTerm } = encoder;
  let stamp = cache ? encoder.stamp : undefined;
  let store: Store | undefined;
  let dimensions = 0;

  /** A cache that cannot be used is no reason to stop. */
  function withStore(run: Run, use: (store: Store) => void): void {
    if (!stamp) return;
    try {
      store ??= new Store(cachePath("vectors", digest(stamp).toString("hex", 0, 12)));
      use(store);
    } catch (error) {
      stamp = undefined;
      run.warn(
        `Vectors are not cached: ${(error as Error).message}. Set RELVEC_CACHE to a folder that can be written.`,
      );
    }
  }

  async function vectorsOf(texts: string[], run: Run): Promise<Map<string, Float32Array>> {
    const vectors = new Map<string, Float32Array>();
    for (let first = 0; stamp && first < texts.length; first += READ_BATCH) {
      const batch = texts.slice(first, first + READ_BATCH);
      withStore(run, (store) => store.read(batch, (i, bytes) => vectors.set(batch[i], new Float32Array(bytes.buffer))));
      await run.poll();
    }
    const fresh = texts.filter((text) => !vectors.has(text));
    if (fresh.length) {
      await encoder.encode(fresh, run, (batch) => {
        for (const [text, vector] of batch) vectors.set(text, vector);
        withStore(run, (store) => store.write(batch.map(([text, vector]) => [text, bytesOf(vector)])));
        run.detail = `${count(vectors.size)} of ${count(texts.length, "text")}`;
      });
    }
    dimensions ||= vectors.values().next().value?.length ?? 0;
    return vectors;
  }

  /** Texts that a tokenizer cannot tell apart share a vector, and so these keys, by which a collapse shows. */
  function outcomeOf(vector: Float32Array | undefined): Outcome {
    if (!vector || keyedByTerm) return vector && { step: "model" };
    return { step: "model", keys: [new Int32Array(vector.buffer, vector.byteOffset, Math.min(4, dimensions)).join()] };
  }

  return {
    async embed(query, run) {
      const texts = query.texts.map((text, i) => (text === query.terms[i] && !keyedByTerm ? readable(text) : text));
      const vectors = await vectorsOf([...new Set(texts)], run);
      if (!dimensions) await vectorsOf(["word"], run);
      const outcomes = texts.map((text) => outcomeOf(vectors.get(text)));
      const input = gather(texts, dimensions, (text) => vectors.get(text));
      const encoded = { name, dimensions, input, outcomes, keyedByTerm };
      checkFinite(query.terms, encoded);
      return encoded;
    },
    close: encoder.close,
  };
}
