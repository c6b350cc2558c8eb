// Vectors that a program supplies: held in memory, or made by its function.
import { untilAborted } from "../../util/abort.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import { isVectors, Vectors, type VectorsInit } from "../vectors.js";
import type { EmbedFunction, Encoder, HeldVectors, ReadWords, VectorSource } from "./source.js";

const FUNCTION_BATCH = 256;

export function isHeld(source: VectorSource): boolean {
  if (isVectors(source) || source instanceof Map) return true;
  const isRecord = typeof source === "object" && [Object.prototype, null].includes(Object.getPrototypeOf(source ?? 0));
  return isRecord && !(Symbol.asyncIterator in source);
}

function toVectors(source: HeldVectors): Vectors {
  if (isVectors(source)) return source;
  if (source instanceof Map) return new Vectors({ words: [...source.keys()], input: [...source.values()] });
  if (typeof (source as VectorsInit).words?.[0] !== "string") return toVectors(new Map(Object.entries(source)));
  if ("input" in source) return new Vectors(source as VectorsInit);
  throw new RelvecError("Vectors in memory are { words, input }, or a Map from words to their vectors.");
}

export function heldVectors(source: HeldVectors): ReadWords {
  const vectors = toVectors(source);
  return async () => vectors;
}

export function functionEncoder(embed: EmbedFunction): Encoder {
  const name = "the embedding function";
  let dimensions: number | undefined;
  return {
    name,
    keyedByTerm: true,
    async encode(texts, run, deliver) {
      for (let first = 0; first < texts.length; first += FUNCTION_BATCH) {
        const words = texts.slice(first, first + FUNCTION_BATCH);
        const input = await untilAborted(embed([...words]), run.options.signal);
        if (input?.length === undefined) {
          throw new RelvecError(`${name} must return an array of ${count(words.length, "vector")}.`);
        }
        const batch = new Vectors({ words, input, dimensions, name });
        dimensions = batch.dimensions;
        deliver(batch.entries());
        await run.poll(first / texts.length);
      }
    },
  };
}
