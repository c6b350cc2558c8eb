// Sources that encode any text. Each distinct text is encoded once, and kept on disk where that is worth it.
import { bytesOf } from "../../engine/block.js";
import type { Run } from "../../engine/run.js";
import { cachePath, digest, Store } from "../../platform/cache.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import type { Outcome } from "../lookup/coverage.js";
import { readable } from "../lookup/spelling.js";
import { gather } from "../vectors.js";
import { checkFinite, type Encoded, type Encoder, type ModelOptions, type SourceEmbedder } from "./source.js";

const READ_BATCH = 1024;

export function textEmbedder(encoder: Encoder, { cache = true }: ModelOptions): SourceEmbedder {
  const { name, keyedByTerm } = encoder;
  let stamp = cache ? encoder.stamp : undefined;
  let store: Store | undefined;
  let { dimensions = 0 } = encoder;

  const folderOf = (stamp: string): string => cachePath("vectors", digest(stamp).toString("hex", 0, 12));

  /** A cache that cannot be used is no reason to stop. */
  function withStore(run: Run, use: (store: Store) => void): void {
    if (!stamp) return;
    try {
      store ??= new Store(folderOf(stamp));
      use(store);
    } catch (error) {
      stamp = undefined;
      run.warn(
        `Vectors are not cached: ${(error as Error).message}. Set RELVEC_CACHE to a folder that can be written.`,
      );
    }
  }

  function checkLength({ length }: Float32Array): void {
    dimensions ||= length;
    if (length === dimensions) return;
    const advice = stamp ? ` If the name now stands for another model, delete ${folderOf(stamp)}.` : "";
    throw new RelvecError(`${name} gave vectors of ${dimensions} dimensions, and then of ${length}.${advice}`);
  }

  async function encodeAll(texts: string[], run: Run): Promise<Map<string, Encoded>> {
    const encoded = new Map<string, Encoded>();
    for (let first = 0; stamp && first < texts.length; first += READ_BATCH) {
      const batch = texts.slice(first, first + READ_BATCH);
      withStore(run, (store) =>
        store.read(batch, (i, bytes) => encoded.set(batch[i], [batch[i], new Float32Array(bytes.buffer)])),
      );
      await run.poll();
    }
    for (const [, vector] of encoded.values()) checkLength(vector);
    const fresh = texts.filter((text) => !encoded.has(text));
    if (!fresh.length) return encoded;
    await encoder.encode(fresh, run, (batch) => {
      for (const each of batch) {
        checkLength(each[1]);
        encoded.set(each[0], each);
      }
      withStore(run, (store) => store.write(batch.map(([text, vector]) => [text, bytesOf(vector)])));
      run.detail = `${count(encoded.size)} of ${count(texts.length, "text")}`;
    });
    return encoded;
  }

  /** Texts that a tokenizer cannot tell apart share a vector, and so these keys, by which a collapse shows. */
  function outcomeOf([, vector, partial]: Encoded): Outcome {
    if (keyedByTerm) return { step: "model" };
    const bits = new Int32Array(vector.buffer, vector.byteOffset, Math.min(4, dimensions));
    return { step: "model", keys: [bits.join()], partial };
  }

  return {
    config: encoder.config,
    async embed(query, run) {
      const texts = query.texts.map((text, i) => (text === query.terms[i] && !keyedByTerm ? readable(text) : text));
      const byText = await encodeAll([...new Set(texts)], run);
      if (!dimensions) await encodeAll(["word"], run);
      const outcomes = texts.map((text) => byText.get(text)).map((each) => each && outcomeOf(each));
      const input = gather(texts, dimensions, (text) => byText.get(text)?.[1]);
      const encoded = { name, dimensions, input, outcomes, keyedByTerm };
      checkFinite(query.terms, encoded);
      return encoded;
    },
    close: encoder.close,
  };
}
