// A model on the hub or in a folder: which kind it is, and which of its files are needed.
import type { Run } from "../../../engine/run.js";
import { builtin } from "../../../platform/runtime.js";
import { nameOf } from "../../../platform/source.js";
import { RelvecError } from "../../../util/errors.js";
import { quote } from "../../../util/text.js";
import { localPath } from "../../paths.js";
import type { Encoder, SourceOptions } from "../source.js";
import { readConfig, readStages, TRANSFORMER_FILES } from "./config.js";
import { localFolder, type ModelFolder, RemoteFolder, readJson } from "./folder.js";

const ONNX = ["onnx/model.onnx", "model.onnx"];
const SAFETENSORS = "model.safetensors";

function lacks(name: string, file: string): RelvecError {
  const advice =
    "Name a vector file, or a model with tokenizer.json and either model.safetensors or onnx/model.onnx, " +
    "which `optimum-cli export onnx` makes";
  const check = name.startsWith("hf:") ? " Check its name." : "";
  return new RelvecError(`${name} has no ${file}.${check} ${advice}.`);
}

/** The weights of a model that is a table of tokens and nothing more. */
async function staticWeights(folder: ModelFolder): Promise<string | undefined> {
  const stage = (await readStages(folder)).get("StaticEmbedding");
  if (stage !== undefined) return stage + SAFETENSORS;
  const config = await readJson(folder, "config.json");
  return config?.model_type === "model2vec" ? SAFETENSORS : undefined;
}

/** Finds the weights, and reads the small files that go with them. `table` is a table of tokens that the user named. */
async function findWeights(
  folder: ModelFolder,
  table: string | undefined,
  has: (file: string) => Promise<boolean>,
): Promise<{ graph: string } | { weights: string; tokenizer: string }> {
  const named = (await staticWeights(folder)) ?? table;
  for (const graph of named ? [] : ONNX) {
    if (!(await has(graph))) continue;
    for (const file of TRANSFORMER_FILES) if (!(await folder.read(file))) throw lacks(folder.name, file);
    return { graph };
  }
  const weights = named ?? SAFETENSORS;
  const tokenizer = weights.replace(/[^/]*$/, "tokenizer.json");
  // The small file goes first, so that the weights are not fetched in vain.
  const hasTokenizer = await folder.read(tokenizer);
  if (!(await (hasTokenizer ? has : folder.has)(weights))) throw lacks(folder.name, named ?? "weights");
  if (!hasTokenizer) throw lacks(folder.name, tokenizer);
  return { weights, tokenizer };
}

/** A graph names each file that holds weights of its own, in an entry whose key is "location". */
async function externalWeights(name: string, path: string): Promise<Set<string>> {
  const graph = await (builtin as NonNullable<typeof builtin>)("node:fs/promises").readFile(path);
  // A protocol buffer of ONNX starts with its version, field 1.
  if (graph[0] !== 0x08)
    throw new RelvecError(`${name}: model.onnx is not an ONNX model; the download probably failed.`);
  const key = "\x0a\x08location\x12";
  const files = new Set<string>();
  for (let at = graph.indexOf(key); at >= 0; at = graph.indexOf(key, at + 1)) {
    let start = at + key.length + 1;
    let length = graph[start - 1];
    if (length > 127) length += 128 * (graph[start++] - 1);
    const file = graph.toString("utf8", start, start + length).replace(/^\.\//, "");
    if (/^\w[\w.-]*(?:\/\w[\w.-]*)*$/.test(file)) files.add(file);
    else throw new RelvecError(`${name}: model.onnx names the file ${quote(file)}, which is not in its folder.`);
  }
  return files;
}

/** Reads or copies all that `openModel` will need. */
async function download(remote: RemoteFolder, table: string | undefined, draft: string): Promise<void> {
  const found = await findWeights(remote, table, (file) => remote.copy(file, draft));
  if (!("graph" in found)) return;
  const { graph } = found;
  // A file that is no JSON must not enter the cache.
  for (const file of TRANSFORMER_FILES) await readJson(remote, file);
  if (!(await readConfig(remote)).stated) await remote.read("README.md");
  for (const file of await externalWeights(remote.name, `${draft}/${graph}`)) {
    const path = graph.replace("model.onnx", file);
    if (!(await remote.copy(path, draft))) throw new RelvecError(`${remote.name} lacks ${path}, which ${graph} needs.`);
  }
}

/** Node and Deno download a remote model once. A browser leaves that to its own cache. */
async function findFolder(name: string, place: string, table: string | undefined, run: Run): Promise<ModelFolder> {
  const path = place.startsWith("hf:") ? undefined : localPath(place || ".");
  if (path) return localFolder(name, path);
  const remote = new RemoteFolder(name, place.replace(/^(hf:.*)\/$/, "$1"), run);
  return builtin ? remote.cached(table ?? "model", (draft) => download(remote, table, draft)) : remote;
}

/** `source` is a folder, or the .safetensors file in one, which stands for the model's table of tokens. */
export async function openModel(source: string | URL, options: SourceOptions, run: Run): Promise<Encoder> {
  const name = nameOf(source);
  const [, place, table] = /^(.*?)([^/\\]*\.safetensors)?$/s.exec(String(source)) as string[];
  const folder = await findFolder(name, place, table, run);
  const found = await findWeights(folder, table, folder.has);
  if ("graph" in found) return (await import("./transformer.js")).openTransformer(folder, found.graph, options, run);
  return (await import("./static.js")).openStaticModel(folder, found.weights, found.tokenizer, !table, run);
}
