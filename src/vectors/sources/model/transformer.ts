// A loaded model: from texts to tokens, and from batches of tokens to vectors.
import type { Run } from "../../../engine/run.js";
import { builtin, onPage } from "../../../platform/runtime.js";
import { RelvecError } from "../../../util/errors.js";
import { count, quote } from "../../../util/text.js";
import { hashText } from "../../lookup/wanted.js";
import type { Encoded, Encoder, SentenceConfig, SourceOptions } from "../source.js";
import { findConfig, TRANSFORMER_FILES } from "./config.js";
import { type Json, type ModelFolder, readJson } from "./folder.js";
import { importTransformers, type Network, type Tokenizer, type Transformers } from "./package.js";
import { openPool, type Pool } from "./pool.js";
import { CHARACTERS_PER_TOKEN, capitalSigma } from "./tokenizer.js";

interface ModelFiles {
  name: string;
  place: string;
  /** Where in it model.onnx is. */
  subfolder: string;
  /** Its config.json. */
  model: Json;
  config: SentenceConfig;
  /** Why the pooling is unknown, which matters unless the graph does it. */
  doubt?: string;
}

/** Enough to fill the matrix kernels, and few enough for the activations to stay in the cache. */
const BATCH_TOKENS = 512;

/** The package's settings are global, so loads take turns. */
let loading: Promise<unknown> = Promise.resolve();

async function load(library: Transformers, files: ModelFiles, threads: number): Promise<[Tokenizer, Network]> {
  const { env, AutoTokenizer, AutoModel } = library;
  const { place, subfolder } = files;
  const changes = builtin
    ? { allowLocalModels: true }
    : { allowLocalModels: false, allowRemoteModels: true, remoteHost: place, remotePathTemplate: "." };
  const before = Object.fromEntries(Object.keys(changes).map((key) => [key, Reflect.get(env, key)]));
  Object.assign(env, changes);
  if (onPage && env.backends?.onnx?.wasm) env.backends.onnx.wasm.proxy = true;
  // The package remembers by this name which files a model has.
  const model = builtin ? place : `model${hashText(place.replaceAll("/", ""))}`;
  const options = { local_files_only: Boolean(builtin) };
  // The package's default precision differs by platform, and quantised weights give other vectors.
  const network = { ...options, subfolder, dtype: "fp32", session_options: { intraOpNumThreads: threads } };
  try {
    return [await AutoTokenizer.from_pretrained(model, options), await AutoModel.from_pretrained(model, network)];
  } finally {
    Object.assign(env, before);
  }
}

function failure({ name, place }: ModelFiles, verb: string, error: unknown): RelvecError {
  const reason = String((error as Error)?.message ?? error).split("\n")[0];
  const advice = `Check that ${place} holds a text encoder, and that its files are whole`;
  return new RelvecError(`Cannot ${verb} ${name}: ${reason.replace(/\.$/, "")}. ${advice}.`, { cause: error });
}

class Transformer {
  private readonly maxTokens: number;
  /** How many special tokens close a text. */
  private readonly closing: number;
  private readonly sigma: string;

  private constructor(
    private readonly library: Transformers,
    private readonly files: ModelFiles,
    private readonly tokenizer: Tokenizer,
    private readonly network: Network,
    private readonly pool: Pool,
  ) {
    const { max_position_embeddings: positions = 512, model_type: type } = files.model;
    // RoBERTa and its kin count positions from 2.
    const usable = /roberta|camembert|mpnet/.test(type) ? positions - 2 : positions;
    this.maxTokens = Math.min(files.config.maxTokens ?? tokenizer.model_max_length ?? usable, usable);
    const [whole, bare] = [true, false].map((special) => tokenizer.encode("a", { add_special_tokens: special }));
    this.closing = whole.length - 1 - whole.lastIndexOf(bare[bare.length - 1]);
    this.sigma = capitalSigma((text) => tokenizer.encode(text));
  }

  static async open(library: Transformers, files: ModelFiles, run: Run): Promise<Transformer> {
    const loaded = loading.then(() => load(library, files, run.threads));
    loading = loaded.catch(() => {});
    const [tokenizer, network] = await loaded.catch((error) => Promise.reject(failure(files, "load", error)));
    return new Transformer(library, files, tokenizer, network, await openPool());
  }

  /** A batch has texts of one length, so no work goes to padding. */
  async encode(texts: string[], run: Run, deliver: (batch: Encoded[]) => void): Promise<void> {
    const { groups, total } = await this.tokenise(texts, run);
    let done = 0;
    for (const [length, group] of groups) {
      const sequences = [...group.values()];
      const size = Math.ceil(sequences.length / Math.ceil((sequences.length * length) / BATCH_TOKENS));
      for (let first = 0; first < sequences.length; first += size) {
        const batch = sequences.slice(first, first + size);
        const vectors = await this.forward(batch.map(({ ids }) => ids));
        deliver(batch.flatMap(({ texts }, i) => texts.map((text): Encoded => [text, vectors[i]])));
        done += batch.length * length;
        await run.poll(done / total);
      }
    }
  }

  close(): void {
    this.network.dispose().catch(() => {});
  }

  /** The distinct sequences of tokens by their length, each with the texts that give it. */
  private async tokenise(texts: string[], run: Run) {
    const { maxTokens, closing } = this;
    const { prompt, lowerCase } = this.files.config;
    const groups = new Map<number, Map<string, { ids: number[]; texts: string[] }>>();
    const cut: string[] = [];
    let total = 0;
    for (const [i, text] of texts.entries()) {
      const start = (prompt + text).trim().slice(0, CHARACTERS_PER_TOKEN * maxTokens);
      const ids = this.tokenizer.encode((lowerCase ? start.toLowerCase() : start).replaceAll("Σ", this.sigma));
      if (ids.length > maxTokens) {
        ids.splice(maxTokens - closing, ids.length - maxTokens);
        cut.push(text);
      }
      if (!ids.length) continue;
      const group = groups.get(ids.length) ?? new Map();
      groups.set(ids.length, group);
      const key = ids.join();
      if (!group.get(key)?.texts.push(text)) {
        group.set(key, { ids, texts: [text] });
        total += ids.length;
      }
      if (i % 64 === 63) await run.poll();
    }
    if (cut.length) {
      const which = `${count(cut.length, "text")}, such as ${quote(cut[0])}`;
      run.warn(`${this.files.name} reads only the first ${maxTokens} tokens of ${which}.`);
    }
    return { groups, total };
  }

  private async forward(sequences: number[][]): Promise<Float32Array[]> {
    const { files, library, pool } = this;
    const { config, name, doubt } = files;
    const shape = [sequences.length, sequences[0].length];
    const ids = BigInt64Array.from(sequences.flat(), BigInt);
    const outputs = await this.network({
      input_ids: new library.Tensor("int64", ids, shape),
      attention_mask: new library.Tensor("int64", new BigInt64Array(ids.length).fill(1n), shape),
    }).catch((error) => Promise.reject(failure(files, "run", error)));
    const pooled = outputs.sentence_embedding;
    if (doubt && !pooled) {
      throw new RelvecError(
        `${doubt} Choose the \`pooling\` that its page gives, such as \`pooling: "mean"\` or "cls".`,
      );
    }
    if (config.foreignStage && !pooled) {
      throw new RelvecError(
        `${name} has a ${config.foreignStage} stage that its ONNX file lacks. ` +
          "Export it whole, with `optimum-cli export onnx --library sentence_transformers`.",
      );
    }
    const states = pooled ?? outputs.last_hidden_state ?? outputs.token_embeddings;
    if (!states) {
      throw new RelvecError(
        `${name} gives ${Object.keys(outputs).join(", ")}, not the tokens' vectors. ` +
          "Export it with `optimum-cli export onnx --task feature-extraction`.",
      );
    }
    const how = pooled ? { ...config, pooling: ["cls" as const] } : config;
    const each = states.data.length / sequences.length;
    const width = states.dims[states.dims.length - 1];
    return sequences.map((_, i) => pool(states.data.subarray(i * each, (i + 1) * each), width, how));
  }
}

/** Changes when any file beside the graph does. */
function stampOf({ place, subfolder, config, doubt }: ModelFiles): string | undefined {
  if (!builtin) return undefined;
  const fs = builtin("node:fs");
  const folder = `${place}${subfolder}/`;
  const weights = fs.readdirSync(folder).map((file) => folder + file);
  const paths = [...TRANSFORMER_FILES.map((file) => place + file), ...weights];
  const stats = paths.map((path) => fs.statSync(path, { throwIfNoEntry: false })).filter((stat) => stat?.isFile());
  return JSON.stringify([
    place,
    config,
    Boolean(doubt),
    stats.map((stat) => [stat?.size, stat?.mtimeMs, stat?.ctimeMs]),
  ]);
}

/** The model is loaded only when the cache lacks a text. */
export async function openTransformer(
  folder: ModelFolder,
  graph: string,
  options: SourceOptions,
  run: Run,
): Promise<Encoder> {
  const { name, place } = folder;
  const model = await readJson(folder, "config.json");
  const subfolder = graph.replace(/\/?model.onnx/, "");
  const files = { name, place, subfolder, model, ...(await findConfig(folder, model, options, run)) };
  let opened: Promise<Transformer> | undefined;
  return {
    name,
    stamp: stampOf(files),
    config: files.config,
    async encode(texts, run, deliver) {
      const library = (options.transformers as Transformers | undefined) ?? (await importTransformers(name));
      opened ??= Transformer.open(library, files, run);
      opened.catch(() => (opened = undefined));
      await (await opened).encode(texts, run, deliver);
    },
    close() {
      opened?.then((model) => model.close()).catch(() => {});
      opened = undefined;
    },
  };
}
