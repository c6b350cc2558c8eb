import { Tokenizer } from "@huggingface/tokenizers";
import fc from "fast-check";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { Run } from "../../src/engine/run.js";
import { embed } from "../../src/index.js";
import { openTokenizer } from "../../src/vectors/sources/model/tokenizer.js";
import { embedTerms } from "../../src/vectors/terms.js";
import { close, rejects } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { folderOf, isolate, pairsOf, withHub } from "./files.js";

const test = suite("static models");
isolate(test);

const TOKENS = ["[UNK]", "wheel", "##s", "car", "-"];
const TABLE = [
  [9, 9],
  [4, 0],
  [0, 2],
  [-2, 6],
  [1, 1],
];
const TOKENIZER = {
  added_tokens: [],
  normalizer: { type: "BertNormalizer", lowercase: true, clean_text: true, handle_chinese_chars: true },
  pre_tokenizer: { type: "BertPreTokenizer" },
  post_processor: null,
  decoder: null,
  model: {
    type: "WordPiece",
    unk_token: "[UNK]",
    continuing_subword_prefix: "##",
    vocab: Object.fromEntries(TOKENS.map((token, i) => [token, i])),
  },
};
const bitsOf = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];
/** Right for the small whole numbers in these tests. */
const half = (value) => value && ((bitsOf(value) >>> 31) << 15) | (((bitsOf(value) & 0x7fffffff) >>> 13) - (112 << 10));
const WRITERS = {
  F32: (values) => Float32Array.from(values),
  F64: (values) => Float64Array.from(values),
  F16: (values) => Uint16Array.from(values, half),
  BF16: (values) => Uint16Array.from(values, (value) => bitsOf(value) >>> 16),
  I8: (values) => Int8Array.from(values),
  I64: (values) => BigInt64Array.from(values, BigInt),
};

function safetensors(tensors) {
  const header = { __metadata__: { format: "pt" } };
  let data = Buffer.alloc(0);
  for (const [name, [dtype, values]] of Object.entries(tensors)) {
    const start = data.length;
    data = Buffer.concat([data, Buffer.from(WRITERS[dtype](values.flat()).buffer)]);
    const shape = Array.isArray(values[0]) ? [values.length, values[0].length] : [values.length];
    header[name] = { dtype, shape, data_offsets: [start, data.length] };
  }
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, data]);
}

const model = (tensors = { embeddings: ["F32", TABLE] }, config = {}) => ({
  "config.json": { model_type: "model2vec", ...config },
  "tokenizer.json": TOKENIZER,
  "model.safetensors": safetensors(tensors),
});
const tableOf = (vectors, terms = ["Wheels"], run = new Run()) => embedTerms(terms, { vectors }, run);
const valuesOf = async (...args) => [...(await tableOf(...args)).input];

test("a vector is the mean of the known tokens, in every type of value", async () => {
  for (const type of ["F32", "F64", "F16", "BF16", "I8"]) {
    const folder = folderOf(model({ embeddings: [type, TABLE] }));
    const { input, found, coverage } = await tableOf(folder, ["Wheels", "car_wheel", "car 猫", "猫"]);
    assert.equal([type, ...input], [type, 2, 1, 1, 3, -2, 6, 0, 0]);
    assert.equal([[...found], coverage.partial.examples], [[1, 1, 1, 0], ["car 猫"]]);
  }
});

test("weights, a mapping to shared rows, normalising and the longest text are followed", async () => {
  const tensors = {
    embeddings: [
      "F32",
      [
        [0, 1],
        [1, 0],
      ],
    ],
    weights: ["F64", [1, 6, 8, 1, 1]],
    mapping: ["I64", [0, 1, 0, 0, 0]],
  };
  assert.equal(await valuesOf(folderOf(model(tensors))), [3, 4]);
  close(await valuesOf(folderOf(model(tensors, { normalize: true }))), [0.6, 0.8], 1e-6);
  assert.equal(await valuesOf(folderOf(model(tensors, { max_length: 1 }))), [6, 0]);
});

test("sentence-transformers' layout is read, from a folder, a URL and the hub, and no ONNX file is preferred", () => {
  const files = {
    "modules.json": [{ type: "sentence_transformers.models.StaticEmbedding", path: "0_StaticEmbedding" }],
    "0_StaticEmbedding/tokenizer.json": TOKENIZER,
    "0_StaticEmbedding/model.safetensors": safetensors({ "embedding.weight": ["F32", TABLE] }),
    "onnx/model.onnx": "\x08",
  };
  return withHub({ "a/b": files }, async (url) => {
    for (const source of [folderOf(files), "hf:a/b", `${url}/a/b/resolve/main/`]) {
      assert.equal(await valuesOf(source), [2, 1]);
    }
  });
});

test("an encoder's table of tokens is used when its file is named, and with a warning when there is no ONNX", () => {
  const tensors = {
    "bert.embeddings.position_embeddings.weight": ["F32", TABLE.toReversed()],
    "bert.embeddings.word_embeddings.weight": ["F32", TABLE],
  };
  const files = model(tensors, { model_type: "bert" });
  const both = { ...files, "onnx/model.onnx": "\x08" };
  return withHub({ "a/plain": files, "a/both": both }, async () => {
    const named = [`${folderOf(both)}/model.safetensors`, "hf:a/both/model.safetensors"];
    for (const source of [...named, folderOf(files), "hf:a/plain"]) {
      const run = new Run();
      assert.equal(await valuesOf(source, ["Wheels"], run), [2, 1]);
      assert.is(/only its table/.test(run.warnings.join()), !named.includes(source));
    }
  });
});

test("tokenising word by word gives the library's tokens for the whole text", async () => {
  const pieces = [...TOKENS, "[MASK]", "w", "##heel", "##h", "Car", "_", "##car", "7", "##7", "[", "é", "#", "##"];
  const vocab = Object.fromEntries(pieces.map((token, i) => [token, i]));
  const added_tokens = [{ id: 5, content: "[MASK]", special: true, normalized: false }];
  const text = fc.array(
    fc.constantFrom(..."wheel|s|car|Car|h|-|_|7|é|x|猫|[MASK]|[|#|##|wheelwheelwheel| | |\t|".split("|")),
    {
      maxLength: 8,
    },
  );
  for (const lowercase of [true, false]) {
    const normalizer = { ...TOKENIZER.normalizer, lowercase };
    const json = {
      ...TOKENIZER,
      normalizer,
      added_tokens,
      model: { ...TOKENIZER.model, vocab, max_input_chars_per_word: 20 },
    };
    const [ours, theirs] = [await openTokenizer("m", json), new Tokenizer(json, {})];
    const agree = (parts) => assert.equal([...ours.encode(parts.join(""), 99)], theirs.encode(parts.join("")).ids);
    fc.assert(fc.property(text, agree), seeded(500));
  }
});

test("a model that is damaged or incomplete is named as such", async () => {
  const fails = (files, pattern) =>
    rejects(embed(pairsOf("car"), { vectors: folderOf({ ...model(), ...files }) }), pattern);
  await fails({ "tokenizer.json": undefined }, /has no tokenizer\.json/);
  await fails({ "tokenizer.json": {} }, /tokenizer\.json cannot be used/);
  await fails({ "model.safetensors": "version https://git-lfs.github.com/spec/v1\n" }, /Git LFS/);
  await fails({ "model.safetensors": model()["model.safetensors"].subarray(0, -1) }, /truncated/);
  await fails(model({ other: ["F32", TABLE] }), /no table of token vectors/);
  await fails(model({ embeddings: ["F32", TABLE.slice(0, 2)] }), /more tokens than the table's 2 rows/);
  await fails(model({ embeddings: ["F32", TABLE.with(3, [Number.NaN, 0])] }), /"car" has a non-finite/);
});

test("a changed byte in the weights gives vectors or a plain error", () => {
  const whole = model()["model.safetensors"];
  const property = fc.asyncProperty(
    fc.nat(whole.length - 1),
    fc.constantFrom(...Buffer.from('019-"[]{},.\0\xff')),
    async (at, byte) => {
      const folder = folderOf({ ...model(), "model.safetensors": Buffer.from(whole).fill(byte, at, at + 1) });
      const result = await valuesOf(folder).catch((error) => error);
      assert.ok(result.name === "RelvecError" || result.every?.(Number.isFinite), result.stack);
    },
  );
  return fc.assert(property, seeded(60));
});

test.run();
