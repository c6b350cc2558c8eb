// Where a model's files are: in a folder, under a URL or on the hub.
import type { Run } from "../../../engine/run.js";
import { cachePath, createFolder, digest } from "../../../platform/cache.js";
import { builtin } from "../../../platform/runtime.js";
import { nameOf, openSource, readBytes } from "../../../platform/source.js";
import { RelvecError } from "../../../util/errors.js";
import { localPath } from "../../paths.js";
import { type Json, type ReadJson, readConfig, type SentenceConfig } from "./settings.js";

export interface ModelFiles {
  name: string;
  /** A folder on this computer or, in a browser, a URL that ends in a slash. */
  place: string;
  /** Where in it model.onnx is. */
  subfolder: string;
  config: Json;
  settings: SentenceConfig;
  /** Changes when the files do. A browser has none. */
  stamp?: string;
}

const HUB_NAME = /^(?:\w[\w.-]*\/)?\w[\w.-]*$/;
const TOKENIZER = ["tokenizer.json", "tokenizer_config.json"];
const WEIGHTS = ["onnx/model.onnx", "model.onnx"];
const ABSENT = [401, 403, 404];

const node = builtin as NonNullable<typeof builtin>;

function parse(name: string, file: string, bytes: Uint8Array): Json {
  try {
    return JSON.parse(new TextDecoder().decode(bytes)) ?? {};
  } catch {
    throw new RelvecError(`${name}: ${file} is not JSON; the download probably failed. Fetch the model again.`);
  }
}

function lacks(name: string, file: string): RelvecError {
  const advice = file.endsWith(".onnx")
    ? "Name an ONNX version of it, as Xenova and onnx-community publish, or make one with `optimum-cli export onnx`"
    : "Name a vector file, or a transformer with config.json, tokenizer.json and onnx/model.onnx";
  const hub = name.startsWith("hf:") && file === "config.json";
  return new RelvecError(
    hub
      ? `${name} is not on the hub, or is private. Check the name, or set HF_TOKEN.`
      : `${name} has no ${file}. ${advice}.`,
  );
}

/** A model under a URL. */
class Remote {
  private readonly hub = ((builtin && process.env.HF_ENDPOINT) || "https://huggingface.co").replace(/\/$/, "");
  readonly url: string;
  readonly onHub: boolean;
  /** The JSON files that have been read. */
  readonly files = new Map<string, Uint8Array>();

  constructor(
    private readonly source: string,
    private readonly run: Run,
  ) {
    this.onHub = source.startsWith("hf:");
    if (this.onHub && !HUB_NAME.test(source.slice(3))) {
      throw new RelvecError(`${source} is no name of a model. Write hf:OWNER/MODEL, or a folder's path without hf:.`);
    }
    this.url = this.onHub ? this.hubUrl(source.slice(3)) : new URL(source, globalThis.location?.href).href;
  }

  async fetch(file: string, base: string = this.url): Promise<Response | undefined> {
    const { signal } = this.run.options;
    const token = this.onHub && builtin && process.env.HF_TOKEN;
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    const response = await fetch(base + file, { signal, headers }).catch((error) => {
      signal?.throwIfAborted();
      const cause = error.cause?.message ? ` (${error.cause.message})` : "";
      throw new RelvecError(`Cannot reach ${nameOf(base)}${cause}. Check the connection, or name a model's folder.`);
    });
    if (!ABSENT.includes(response.status)) return response;
    await response.body?.cancel();
  }

  async describe(): Promise<Pick<ModelFiles, "config" | "settings">> {
    const name = nameOf(this.source);
    const config = await this.reader(this.url)("config.json");
    if (!config) throw lacks(name, "config.json");
    // An ONNX conversion, such as Xenova's, leaves the pooling behind, but names the model that it was made from.
    const original = `${config._name_or_path}`;
    const borrows = this.onHub && HUB_NAME.test(original) && !(await this.reader(this.url)("modules.json"));
    return { config, settings: await readConfig(name, this.reader(borrows ? this.hubUrl(original) : this.url)) };
  }

  reader(base: string): ReadJson {
    return async (file) => {
      const response = this.files.has(file) ? undefined : await this.fetch(file, base);
      if (response) this.files.set(file, await readBytes(response, this.run.options.signal));
      const bytes = this.files.get(file);
      return bytes && parse(nameOf(this.source), file, bytes);
    };
  }

  private hubUrl(model: string): string {
    return `${this.hub}/${model}/resolve/main/`;
  }
}

/** Copies all that is needed of a remote model into an empty folder. */
async function download(remote: Remote, name: string, folder: string, run: Run): Promise<void> {
  const { mkdir, writeFile } = node("node:fs/promises");
  const save = async (file: string, content: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> => {
    await mkdir(node("node:path").dirname(`${folder}/${file}`), { recursive: true });
    await writeFile(`${folder}/${file}`, content);
  };
  async function* weights(file: string, response: Response): AsyncGenerator<Uint8Array> {
    const source = await openSource(response, run.options.signal);
    try {
      // A protocol buffer of ONNX starts with its version, field 1.
      if (file.endsWith(".onnx") && (await source.peek(1))[0] !== 0x08) {
        throw new RelvecError(`${name}: ${file} is not an ONNX model; the download probably failed.`);
      }
      for await (const chunk of source.chunks) {
        run.detail = `downloading ${name}: ${Math.floor(100 * source.fraction())}%`;
        await run.poll();
        yield chunk;
      }
    } finally {
      run.detail = undefined;
      await source.close();
    }
  }
  const fetchWeights = async (file: string): Promise<boolean> => {
    const response = await remote.fetch(file);
    if (response) await save(file, weights(file, response));
    return Boolean(response);
  };

  await remote.describe();
  for (const file of TOKENIZER) if (!(await remote.reader(remote.url)(file))) throw lacks(name, file);
  for (const [file, bytes] of remote.files) await save(file, bytes);
  for (const file of WEIGHTS) {
    if (!(await fetchWeights(file))) continue;
    // Weights above 2 GB stand beside the graph.
    for (let part = 0; await fetchWeights(`${file}_data${part ? `_${part}` : ""}`); ) part++;
    return;
  }
  throw lacks(name, WEIGHTS[0]);
}

async function inFolder(name: string, path: string): Promise<ModelFiles> {
  const fs = node("node:fs");
  const place = fs.realpathSync(path);
  const has = (file: string): boolean => fs.existsSync(`${place}/${file}`);
  const read: ReadJson = async (file) =>
    has(file) ? parse(name, file, await readBytes(`${place}/${file}`)) : undefined;
  const weights = WEIGHTS.find(has) ?? WEIGHTS[0];
  const needed = ["config.json", ...TOKENIZER, weights];
  for (const file of needed) if (!has(file)) throw lacks(name, file);
  const settings = await readConfig(name, read);
  const stats = [...needed, `${weights}_data`].filter(has).map((file) => fs.statSync(`${place}/${file}`));
  const stamp = JSON.stringify([place, settings, stats.map(({ size, mtimeMs, ctimeMs }) => [size, mtimeMs, ctimeMs])]);
  const subfolder = weights.replace(/\/?model.onnx/, "");
  return { name, place, subfolder, config: await read("config.json"), settings, stamp };
}

/** Node and Deno download a remote model once, and then need no network. A browser leaves that to the package. */
export async function findModel(source: string | URL, run: Run): Promise<ModelFiles> {
  const name = nameOf(source);
  const path = localPath(source);
  if (path && !String(source).startsWith("hf:")) return inFolder(name, path);
  const remote = new Remote(String(source), run);
  if (!builtin) return { name, place: remote.url, subfolder: "onnx", ...(await remote.describe()) };
  const label = remote.onHub ? name.slice(3).replace("/", "--") : "url";
  const folder = cachePath("models", `${label}-${digest(remote.url).toString("hex", 0, 4)}`);
  if (!builtin("node:fs").existsSync(folder)) {
    await createFolder(folder, (draft) => download(remote, name, draft, run)).catch((error) => {
      if (!error.syscall) throw error;
      throw new RelvecError(`Cannot keep ${name} in ${folder} (${error.code}). Set RELVEC_CACHE to another folder.`);
    });
  }
  return inFolder(name, folder);
}
