// A static subword model, as model2vec's: a text's vector is the mean of its tokens' rows in one table.
import type { Run } from "../../../engine/run.js";
import { ValueType } from "../../../generated/assembly/vectors/values.js";
import { RelvecError } from "../../../util/errors.js";
import { count, quote } from "../../../util/text.js";
import { checkShape } from "../../formats/collector.js";
import { Workspace } from "../../workspace.js";
import type { Encoded, Encoder } from "../source.js";
import { readStages } from "./config.js";
import { type ModelFolder, readJson } from "./folder.js";
import { readTensors, type StoredTensor } from "./safetensors.js";
import { openTokenizer } from "./tokenizer.js";

/** The table's name in model2vec and sentence-transformers, and then in the families of transformers. */
const OWN_TABLE = /^(?:embeddings|embedding\.weight)$/;
const TRANSFORMERS_TABLE =
  /(?:^|\.)(?:word_embeddings?|embed_tokens|tok_embeddings|token_embedding|wte|shared)\.weight$/;
const TYPES = new Map([
  ["I8", ValueType.i1],
  ["F16", ValueType.f2],
  ["BF16", ValueType.bf2],
  ["F32", ValueType.f4],
  ["F64", ValueType.f8],
]);
const MAX_TOKENS = 512;
/** Room for the rows of recent tokens as f32, where the kernels can read them. */
const HELD_VALUES = 1 << 23;
const BATCH_TEXTS = 256;

/** Gives the number that a tensor with one axis has for a token. */
function perToken(name: string, { type, bytes }: StoredTensor, space: Workspace): (token: number) => number {
  const size = Number(/\d+/.exec(type)) / 8;
  const valueType = TYPES.get(type);
  if (valueType === undefined && !/^[IU]\d+$/.test(type))
    throw new RelvecError(`${name}: ${quote(type)} is unsupported.`);
  const view = new DataView(space.bytes.buffer);
  return (token) => {
    if ((token + 1) * size > bytes.length) return Number.NaN;
    const value = bytes.subarray(token * size, (token + 1) * size);
    if (valueType === undefined || type === "I8") return value.reduceRight((sum, byte) => 256 * sum + byte, 0);
    space.bytes.set(value, space.free);
    space.kernels.decodeValues(space.free, space.free, 1, valueType, false);
    return view.getFloat32(space.free, true);
  };
}

/** With `unasked`, the user named the model and not its table, and is told if the table is only a part of it. */
export async function openStaticModel(
  folder: ModelFolder,
  weightsFile: string,
  tokenizerFile: string,
  unasked: boolean,
  run: Run,
): Promise<Encoder> {
  const { name } = folder;
  const patterns = [OWN_TABLE, TRANSFORMERS_TABLE, /^weights$/, /^mapping$/];
  const [[own, borrowed, weights, mapping], tokenizer] = await Promise.all([
    readTensors(folder.place + weightsFile, patterns, name, run),
    readJson(folder, tokenizerFile).then((json) => openTokenizer(name, json)),
  ]);
  const table = own ?? borrowed;
  if (table?.shape.length !== 2) throw new RelvecError(`${name}: ${weightsFile} has no table of token vectors.`);
  const type = TYPES.get(table.type) ?? -1;
  if (type < 0) throw new RelvecError(`${name} has values of type ${quote(table.type)}. Save it as float32.`);
  const [height, dimensions] = table.shape;
  const rows = table.bytes;
  checkShape(name, height, dimensions);
  if (!own && unasked) {
    run.warn(`${name} has no ONNX weights, so only its table of token vectors is used, as a static model.`);
  }
  const config = own ? await readJson(folder, "config.json") : undefined;
  const normalise = own && (config?.normalize ?? (await readStages(folder)).has("Normalize"));
  const maxTokens = config?.max_length > 0 ? config.max_length : MAX_TOKENS;

  const { unknown = -1 } = tokenizer;
  const rowBytes = rows.length / height;
  const slots = Math.min(2 ** 16, Math.ceil(HELD_VALUES / dimensions));
  const space = await Workspace.open(8 * dimensions + 4 * slots * dimensions);
  const { kernels, bytes, free } = space;
  const sum = space.row.subarray(0, dimensions);
  const heldTokens = new Int32Array(slots).fill(-1);
  const heldWeights = new Float32Array(slots);
  const addressOf = (slot: number): number => free + 8 * dimensions + 4 * slot * dimensions;
  const weightOf = weights ? perToken(name, weights, space) : () => 1;
  const rowOf = mapping ? perToken(name, mapping, space) : (token: number) => token;

  function hold(token: number, slot: number): void {
    const row = rowOf(token);
    if (!(row < height)) {
      throw new RelvecError(`${name}: ${tokenizerFile} has more tokens than the table's ${count(height, "row")}.`);
    }
    bytes.set(rows.subarray(row * rowBytes, (row + 1) * rowBytes), free);
    kernels.decodeValues(addressOf(slot), free, dimensions, type, false);
    heldTokens[slot] = token;
    heldWeights[slot] = weightOf(token);
  }

  function meanOf(tokens: Int32Array, into: Float32Array): void {
    sum.fill(0);
    for (const token of tokens) {
      const slot = token % slots;
      if (heldTokens[slot] !== token) hold(token, slot);
      kernels.axpy(sum.byteOffset, heldWeights[slot], addressOf(slot), dimensions);
    }
    if (normalise) kernels.normalise(sum.byteOffset, sum.byteOffset, dimensions);
    else kernels.divide(sum.byteOffset, tokens.length, dimensions);
    into.set(sum);
  }

  return {
    name,
    dimensions,
    async encode(texts, run, deliver) {
      const matrix = new Float32Array(Math.min(BATCH_TEXTS, texts.length) * dimensions);
      for (let first = 0; first < texts.length; first += BATCH_TEXTS) {
        const batch = texts.slice(first, first + BATCH_TEXTS);
        const encoded: Encoded[] = [];
        for (const [i, text] of batch.entries()) {
          const all = tokenizer.encode(text, maxTokens);
          const known = all.includes(unknown) ? all.filter((token) => token !== unknown) : all;
          if (!known.length) continue;
          const vector = matrix.subarray(i * dimensions, (i + 1) * dimensions);
          meanOf(known, vector);
          encoded.push([text, vector, known.length < all.length]);
        }
        deliver(encoded);
        await run.poll(first / texts.length);
      }
    },
  };
}
