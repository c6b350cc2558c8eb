// A transformer as a source of vectors. It is loaded only when the cache lacks a text.
import { bytesOf } from "../../../engine/block.js";
import type { Run } from "../../../engine/run.js";
import { cachePath, digest, Store } from "../../../platform/cache.js";
import { count } from "../../../util/text.js";
import type { Outcome } from "../../lookup/coverage.js";
import { readable } from "../../lookup/spelling.js";
import { gather } from "../../vectors.js";
import { checkFinite, type ModelOptions, type Part } from "../source.js";
import { Encoder } from "./encoder.js";
import { findModel } from "./files.js";
import { importTransformers, type Transformers } from "./package.js";

const READ_BATCH = 1024;

export async function transformerPart(source: string | URL, options: ModelOptions, run: Run): Promise<Part> {
  const files = await findModel(source, run);
  const { name } = files;
  let stamp = options.cache === false ? undefined : files.stamp;
  let store: Store | undefined;
  let encoder: Promise<Encoder> | undefined;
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
    for (let first = 0; first < texts.length; first += READ_BATCH) {
      const batch = texts.slice(first, first + READ_BATCH);
      withStore(run, (store) => store.read(batch, (i, bytes) => vectors.set(batch[i], new Float32Array(bytes.buffer))));
      await run.poll();
    }
    const fresh = texts.filter((text) => !vectors.has(text));
    if (fresh.length) {
      const library = (options.transformers as Transformers | undefined) ?? (await importTransformers(name));
      encoder ??= Encoder.open(library, files, run);
      encoder.catch(() => (encoder = undefined));
      await (await encoder).encode(fresh, run, (batch) => {
        for (const [text, vector] of batch) vectors.set(text, vector);
        withStore(run, (store) => store.write(batch.map(([text, vector]) => [text, bytesOf(vector)])));
        run.detail = `${count(vectors.size)} of ${count(texts.length, "text")}`;
      });
    }
    dimensions ||= vectors.values().next().value?.length ?? 0;
    return vectors;
  }

  return {
    name,
    async answer(request, run) {
      const texts = request.texts.map((text, i) => (text === request.terms[i] ? readable(text) : text));
      const vectors = await vectorsOf([...new Set(texts)], run);
      if (!dimensions) await vectorsOf(["word"], run);
      // Texts that the tokenizer cannot tell apart share a vector, and so these keys, by which a collapse shows.
      const outcomes = texts.map((text): Outcome => {
        const vector = vectors.get(text);
        return vector && { step: "model", keys: [new Int32Array(vector.buffer, 0, Math.min(4, dimensions)).join()] };
      });
      const found = Uint8Array.from(outcomes, (outcome) => (outcome ? 1 : 0));
      const answer = { dimensions, input: gather(texts, dimensions, (text) => vectors.get(text)), found, outcomes };
      checkFinite(name, request.terms, answer);
      return answer;
    },
    close() {
      encoder?.then(
        (open) => open.close(),
        () => {},
      );
      encoder = undefined;
    },
  };
}
