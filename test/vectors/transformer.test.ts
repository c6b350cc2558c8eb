import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { Run } from "../../src/engine/run.js";
import { embed } from "../../src/index.js";
import { embedTerms } from "../../src/vectors/terms.js";
import { close, rejects } from "../support/assert.js";
import { scratch } from "../support/cli.js";
import { contentOf, folderOf, isolate, pairsOf, withHub } from "./files.js";

const test = suite("transformers");
const [OPEN, CLOSE, UNKNOWN] = [1, 2, 3];
const MODEL = {
  "config.json": { max_position_embeddings: 8 },
  "tokenizer.json": {},
  "tokenizer_config.json": {},
  "onnx/model.onnx": "\x08weights",
};
const stages = (...names) => names.map((name, i) => ({ type: `models.${name}`, path: i ? `${i}_${name}` : "" }));
const modelFolder = (files) => folderOf({ ...MODEL, ...files });

/** Stands in for the package. A word's token is ten times its length, and a token's state is [token, −position]. */
function fakePackage(output = "last_hidden_state") {
  const seen = { texts: [], shapes: [], loads: [], disposed: 0 };
  const encode = (text, { add_special_tokens = true } = {}) => {
    seen.texts.push(text);
    const ids = text.split(" ").map((word) => (/^[ -~]+$/.test(word) ? 10 * word.length : UNKNOWN));
    return add_special_tokens ? [OPEN, ...ids, CLOSE] : ids;
  };
  const network = async ({ input_ids: { data, dims } }) => {
    seen.shapes.push(dims);
    const states = Float32Array.from([...data].flatMap((id, i) => [Number(id), -(i % dims[1])]));
    return { [output]: { data: states, dims: [...dims, 2] } };
  };
  network.dispose = async () => seen.disposed++;
  const load = async (path, options) => {
    seen.loads.push({ ...options, weights: readFileSync(`${path}/${options.subfolder}/model.onnx`, "utf8") });
    return network;
  };
  class Tensor {
    constructor(_, data, dims) {
      Object.assign(this, { data, dims });
    }
  }
  const AutoTokenizer = { from_pretrained: async () => ({ encode }) };
  return { seen, env: {}, Tensor, AutoTokenizer, AutoModel: { from_pretrained: load } };
}

async function run(vectors, terms, options = {}) {
  const { transformers = fakePackage() } = options;
  const result = await embed(pairsOf(...terms), { vectors, transformers, ...options });
  return { ...result, ...transformers.seen, values: [...result.vectors.input] };
}

isolate(test);

test("with no pooling configured, a vector is the mean over all tokens, from fp32 weights", async () => {
  const { values, loads, disposed, coverage } = await run(modelFolder(), ["abc"], { threads: 1 });
  close(values, [11, -1], 1e-6);
  assert.equal([loads[0].dtype, loads[0].session_options.intraOpNumThreads, disposed], ["fp32", 1, 1]);
  assert.is(coverage.steps.model, 1);
});

test("every pooling mode is followed, and several are joined in order", async () => {
  const flags = ["lasttoken", "weightedmean_tokens", "mean_sqrt_len_tokens", "mean_tokens", "max_tokens", "cls_token"];
  const config = Object.fromEntries(flags.map((flag) => [`pooling_mode_${flag}`, true]));
  const folder = modelFolder({ "modules.json": stages("Transformer", "Pooling"), "1_Pooling/config.json": config });
  const expected = [1, 0, 30, 0, 11, -1, 33 / Math.sqrt(3), -Math.sqrt(3), 67 / 6, -8 / 6, 2, -2];
  close((await run(folder, ["abc"])).values, expected, 1e-5);
});

test("the normalising stage, the default prompt and lower case are followed", async () => {
  const folder = modelFolder({
    "modules.json": stages("Transformer", "Pooling", "Normalize"),
    "1_Pooling/config.json": { pooling_mode: "lasttoken" },
    "sentence_bert_config.json": { do_lower_case: true },
    "config_sentence_transformers.json": { prompts: { query: "query: " }, default_prompt_name: "query" },
  });
  const { values, texts } = await run(folder, ["ABC"]);
  close(values, [2 / Math.sqrt(13), -3 / Math.sqrt(13)], 1e-6);
  assert.is(texts.at(-1), "query: abc");
});

test("a batch has texts of one length, and vectors return to their terms", async () => {
  const { shapes, values } = await run(modelFolder(), ["a", "bb cc", "ddd", "e f", "g"]);
  assert.equal(shapes, [
    [2, 3],
    [2, 4],
  ]);
  close(values, [13 / 3, -1, 43 / 4, -1.5, 11, -1, 23 / 4, -1.5, 13 / 3, -1], 1e-5);
});

test("a long text is cut to the model's length, keeps its closing token, and is reported", async () => {
  const { values, warnings } = await run(modelFolder({ "sentence_bert_config.json": { max_seq_length: 4 } }), [
    "a b c d",
  ]);
  close(values, [23 / 4, -1.5], 1e-6);
  assert.match(warnings.join(), /only the first 4 tokens of 1 text/);
});

test("identifiers are read as words, and other terms and given names as they are", async () => {
  const terms = ["land_reform.n.01", "http://example.org/#hasPart", "iPhone", "a_b c", "Q1"];
  const { texts } = await run(modelFolder(), terms, { terms: { Q1: "snake_case" } });
  assert.equal(texts.slice(-5), ["land reform", "has Part", "iPhone", "a_b c", "snake_case"]);
});

test("a tokenizer that ignores case gets no capital sigma, which JavaScript would lower differently", async () => {
  assert.is((await run(modelFolder(), ["ΟΔΟΣ"])).texts.at(-1), "ΟΔΟσ");
});

test("terms that the tokenizer cannot tell apart are refused as a collapse", () =>
  rejects(run(modelFolder(), ["แมว", "หมา", "นก", "ปลา"]), /collapse/));

test("a second run embeds nothing, and then only what is new or what the model's change calls for", async () => {
  const folder = modelFolder();
  const first = await run(folder, ["a", "secret"]);
  const second = await run(folder, ["a", "secret"]);
  assert.equal([second.values, second.loads], [first.values, []]);
  assert.equal((await run(folder, ["a", "new one"])).shapes, [[1, 4]]);
  assert.equal((await run(folder, ["a"], { cache: false })).shapes, [[1, 3]]);
  appendFileSync(`${folder}/onnx/model.onnx`, "tuned");
  assert.equal((await run(folder, ["a"])).shapes, [[1, 3]]);
});

test("a damaged cache costs only the damaged vectors, and one that cannot be written only a warning", async () => {
  const folder = modelFolder();
  const { values } = await run(folder, ["a", "bb"]);
  const root = `${process.env.RELVEC_CACHE}/vectors`;
  const store = `${root}/${readdirSync(root)[0]}`;
  writeFileSync(`${store}/values`, readFileSync(`${store}/values`).fill(7, 0, 2));
  appendFileSync(`${store}/index`, "cut");
  const mended = await run(folder, ["a", "bb"]);
  assert.equal([mended.values, mended.shapes], [values, [[1, 3]]]);
  assert.equal((await run(folder, ["a", "bb"])).loads, []);
  process.env.RELVEC_CACHE = `${folder}/config.json`;
  assert.match((await run(folder, ["a"])).warnings.join(), /not cached.*RELVEC_CACHE/);
});

test("a folder or model that cannot give the right vectors is refused", async () => {
  const fails = (files, pattern, options) => rejects(run(modelFolder(files), ["a"], options), pattern);
  await rejects(run(scratch(), ["a"]), /has no weights/);
  await fails({ "onnx/model.onnx": undefined }, /no weights.*onnx\/model\.onnx.*optimum-cli/);
  await fails({ "config.json": "<html>" }, /config\.json is not JSON/);
  await fails({ "modules.json": stages("Transformer", "Pooling") }, /no 1_Pooling\/config\.json/);
  await fails({ "modules.json": [{ type: "Pooling", path: "../x" }] }, /names the folder/);
  await fails({ "modules.json": stages("Transformer", "Dense") }, /Dense stage/);
  await fails({}, /gives logits/, { transformers: fakePackage("logits") });
  await rejects(run("hf:../x", ["a"]), /no name of a model/);
});

test("a missing package is explained", async () => {
  const { importTransformers } = await import("../../src/vectors/sources/model/package.js");
  const result = await importTransformers("hf:a/b").catch((error) => error);
  // A developer may have installed it.
  assert.ok(result.AutoModel || /hf:a\/b needs the package .*\. Install it with `npm install/.test(result.message));
});

test("a hub model is downloaded once, pools as its original does, and a cut download leaves nothing", async () => {
  const repositories = {
    "onnx/copy": { ...MODEL, "config.json": { _name_or_path: "maker/original" } },
    "maker/original": {
      "modules.json": stages("Transformer", "Pooling"),
      "1_Pooling/config.json": { pooling_mode: "max" },
    },
  };
  let fault = "cut";
  const server = createServer(({ url }, response) => {
    const [repository, file] = url.slice(1).split("/resolve/main/");
    const content = repositories[repository]?.[file];
    if (!content) return response.writeHead(404).end();
    if (!fault || !file.endsWith(".onnx")) return response.end(contentOf(content));
    if (fault === "page") return response.end("<html>Sign in</html>");
    response.writeHead(200, { "content-length": 100 }).write(content, () => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  process.env.HF_ENDPOINT = `http://127.0.0.1:${server.address().port}`;
  try {
    await rejects(run("hf:onnx/typo", ["a"]), /hf:onnx\/typo has no .*Check its name/);
    await rejects(run("hf:onnx/copy", ["a"]), /download|Cannot reach/);
    fault = "page";
    await rejects(run("hf:onnx/copy", ["a"]), /is a web page/);
    assert.equal(readdirSync(`${process.env.RELVEC_CACHE}/models`), []);
    fault = undefined;
    const { values, loads } = await run("hf:onnx/copy", ["abc"]);
    close(values, [30, 0], 0);
    assert.is(loads[0].weights, MODEL["onnx/model.onnx"]);
  } finally {
    server.close().closeAllConnections();
  }
  close((await run("hf:onnx/copy", ["abcd"])).values, [40, 0], 0);
  await rejects(run("hf:onnx/other", ["a"]), /Cannot reach/);
});

const CLS_MODEL = {
  "modules.json": stages("Transformer", "Pooling"),
  "1_Pooling/config.json": { pooling_mode: "cls" },
};
const BARE = { ...MODEL, "config.json": { architectures: ["BertModel"] } };
const card = (model) => `---\nlibrary_name: transformers.js\nbase_model:\n- ${model}\n---\nbase_model: not/this`;
const tableOf = (options) => embedTerms(["abc"], { transformers: fakePackage(), ...options }, new Run());

test("a conversion pools as the original that its card names, on the hub and in a folder", () => {
  const copy = { ...BARE, "README.md": card("maker/original") };
  return withHub({ "onnx/copy": copy, "maker/original": CLS_MODEL }, async () => {
    for (const vectors of ["hf:onnx/copy", folderOf(copy)]) close((await run(vectors, ["abc"])).values, [1, 0], 0);
  });
});

test("a sentence model whose pooling nothing gives is refused, unless its graph or the user says", async () => {
  const folder = folderOf(BARE);
  await rejects(run(folder, ["abc"]), /does not say how to pool.*`pooling`/);
  close((await run(folder, ["abc"], { pooling: "cls" })).values, [1, 0], 0);
  close((await run(folder, ["abc"], { transformers: fakePackage("sentence_embedding") })).values, [1, 0], 0);
  const pretrained = modelFolder({ "config.json": { architectures: ["BertForMaskedLM"] } });
  close((await run(pretrained, ["abc"])).values, [11, -1], 1e-6);
  await rejects(embed(pairsOf("car"), { pooling: "cls" }), /goes with a transformer/);
});

test("a recipe made with a hub model takes a folder of the same files, with no hub and no cache", async () => {
  const copy = { ...MODEL, "config.json": { _name_or_path: "maker/original" } };
  const repositories = { "onnx/copy": copy, "maker/original": CLS_MODEL };
  const trained = await withHub(repositories, () => tableOf({ vectors: "hf:onnx/copy" }));
  process.env.RELVEC_CACHE = scratch();
  const recipe = JSON.parse(JSON.stringify(trained.recipe));
  close((await tableOf({ recipe, vectors: folderOf(copy) })).input, [1, 0], 0);
  // Format 1 kept no settings, and had the mean for such a folder.
  const old = { ...recipe, vectors: [{ kind: "path", name: folderOf(copy) }] };
  close((await tableOf({ recipe: old })).input, [11, -1], 1e-6);
});

test("the hub's refusals are told apart, and none passes for a missing file", () => {
  const copy = (original) => ({ ...MODEL, "config.json": { _name_or_path: original } });
  const repositories = {
    "a/gated": 403,
    "a/busy": 429,
    "a/partly": { ...MODEL, "modules.json": 429 },
    "copy/gated": copy("a/gated"),
    "copy/busy": copy("a/busy"),
  };
  return withHub(repositories, async () => {
    await rejects(run("hf:a/private", ["a"]), /401.*private or does not exist.*HF_TOKEN/);
    for (const name of ["a/gated", "copy/gated"]) await rejects(run(`hf:${name}`, ["a"]), /403.*terms/);
    for (const name of ["a/busy", "a/partly", "copy/busy"]) await rejects(run(`hf:${name}`, ["a"]), /429.*too many/);
    process.env.HF_TOKEN = "hf_expired";
    await rejects(run("hf:a/private", ["a"]), /does not accept HF_TOKEN/);
  });
});

test("weights beside the graph are fetched by the names that it gives", () => {
  const naming = (file) => ({
    ...MODEL,
    "onnx/model.onnx": `\x08\x07\x0a\x08location\x12${String.fromCharCode(file.length)}${file}`,
  });
  const repositories = {
    "a/whole": { ...naming("weights.pb"), "onnx/weights.pb": "values" },
    "a/lacking": naming("weights.pb"),
    "a/outside": naming("../../x"),
  };
  return withHub(repositories, async () => {
    await run("hf:a/whole", ["a"]);
    const models = `${process.env.RELVEC_CACHE}/models`;
    assert.is(readFileSync(`${models}/${readdirSync(models)[0]}/onnx/weights.pb`, "utf8"), "values");
    await rejects(run("hf:a/lacking", ["a"]), /lacks onnx\/weights\.pb/);
    await rejects(run("hf:a/outside", ["a"]), /not in its folder/);
  });
});

test.run();
