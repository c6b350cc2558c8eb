// Sources that encode any text. Each distinct text is encoded once, and kept on disk where that is worth it.
import { bytesOf } from "../../engine/block.js";
import type { Run } from "../../engine/run.js";
import { cachePath, digest, Store } from "../../platform/cache.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import type { Outcome } from "../lookup/coverage.js";
import { readable } from "../lookup/spelling.js";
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

  /** Visits each of the distinct texts that has a vector. */
  async function encodeAll(texts: string[], run: Run, visit: (encoded: Encoded) => void): Promise<void> {
    let done = 0;
    const take = (encoded: Encoded): void => {
      checkLength(encoded[1]);
      visit(encoded);
      done++;
    };
    const cached = new Set<string>();
    for (let first = 0; stamp && first < texts.length; first += READ_BATCH) {
      const batch = texts.slice(first, first + READ_BATCH);
      const found: Encoded[] = [];
      withStore(run, (store) =>
        store.read(batch, (i, bytes) => found.push([batch[i], new Float32Array(bytes.buffer)])),
      );
      found.forEach(take);
      for (const [text] of found) cached.add(text);
      await run.poll();
    }
    const fresh = texts.filter((text) => !cached.has(text));
    if (!fresh.length) return;
    await encoder.encode(fresh, run, (batch) => {
      batch.forEach(take);
      withStore(run, (store) => store.write(batch.map(([text, vector]) => [text, bytesOf(vector)])));
      run.detail = `${count(done)} of ${count(texts.length, "text")}`;
    });
  }

  /** Texts that a tokenizer cannot tell apart share a vector, and so these keys, by which a collapse shows. */
  function outcomeOf([, vector, partial]: Encoded): Outcome {
    if (keyedByTerm) return { step: "model" };
    const bits = new Uint16Array(vector.buffer, vector.byteOffset, 2 * Math.min(4, dimensions));
    return { step: "model", keys: [Reflect.apply(String.fromCharCode, null, bits)], partial };
  }

  return {
    config: encoder.config,
    async embed(query, run) {
      const texts = query.texts.map((text, i) => (text === query.terms[i] && !keyedByTerm ? readable(text) : text));
      const rowsOf = new Map<string, number[]>();
      texts.forEach((text, row) => void (rowsOf.get(text)?.push(row) ?? rowsOf.set(text, [row])));
      const outcomes: Outcome[] = texts.map(() => undefined);
      let input: Float32Array | undefined;
      await encodeAll([...rowsOf.keys()], run, (encoded) => {
        input ??= new Float32Array(texts.length * dimensions);
        for (const row of rowsOf.get(encoded[0]) as number[]) {
          input.set(encoded[1], row * dimensions);
          outcomes[row] = outcomeOf(encoded);
        }
      });
      if (!dimensions) await encodeAll(["word"], run, () => {});
      input ??= new Float32Array(texts.length * dimensions);
      const encoded = { name, dimensions, input, outcomes, keyedByTerm };
      checkFinite(query.terms, encoded);
      return encoded;
    },
    close: encoder.close,
  };
}
