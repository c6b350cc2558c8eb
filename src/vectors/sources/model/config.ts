// How a model makes one vector of a text, as its sentence-transformers files say.
import type { Run } from "../../../engine/run.js";
import { builtin } from "../../../platform/runtime.js";
import { oneOf, RelvecError } from "../../../util/errors.js";
import { quote } from "../../../util/text.js";
import type { Pooling, SentenceConfig, SourceOptions } from "../source.js";
import { HUB_NAME, type Json, type ModelFolder, RemoteFolder, readJson } from "./folder.js";

export const TRANSFORMER_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json"];

/** In the order in which sentence-transformers joins them, each with its flag `pooling_mode_…`. */
const FLAGS: Record<Pooling, string> = {
  cls: "cls_token",
  max: "max_tokens",
  mean: "mean_tokens",
  mean_sqrt_len_tokens: "mean_sqrt_len_tokens",
  weightedmean: "weightedmean_tokens",
  lasttoken: "lasttoken",
};

function poolingOf(config: Json = {}): Pooling[] {
  const modes = Object.keys(FLAGS) as Pooling[];
  const chosen = [config.pooling_mode ?? modes.filter((mode) => config[`pooling_mode_${FLAGS[mode]}`])].flat();
  return chosen.length ? chosen.map((mode) => oneOf("The model's pooling", String(mode), modes)) : ["mean"];
}

/** The stages in modules.json, each with its folder, which is empty or ends in a slash. */
export async function readStages(folder: ModelFolder): Promise<Map<string, string>> {
  const modules = (await readJson(folder, "modules.json")) ?? [];
  if (!Array.isArray(modules)) throw new RelvecError(`${folder.name}: modules.json must be a list of stages.`);
  const pathOf = (path: string): string => {
    if (/^(?:\.|[\w-]*)$/.test(path)) return path.replace(/^\.$/, "").replace(/.+/, "$&/");
    throw new RelvecError(`${folder.name}: modules.json names the folder ${quote(path)}.`);
  };
  return new Map(modules.map((stage) => [`${stage?.type}`.replace(/.*\./, ""), pathOf(`${stage?.path ?? ""}`)]));
}

/** `stated` says whether the folder has the files, or these are the defaults. */
export async function readConfig(folder: ModelFolder): Promise<{ config: SentenceConfig; stated: boolean }> {
  const { name } = folder;
  const stages = await readStages(folder);
  const poolingFile = `${stages.get("Pooling") ?? "1_Pooling/"}config.json`;
  const [pooling, tokens, general] = await Promise.all(
    [poolingFile, "sentence_bert_config.json", "config_sentence_transformers.json"].map((file) =>
      readJson(folder, file),
    ),
  );
  if (stages.has("Pooling") && !pooling) {
    throw new RelvecError(`${name} has no ${poolingFile}, which says how to pool. Copy it from the original.`);
  }
  const prompt = general?.prompts?.[general.default_prompt_name] ?? "";
  if (prompt && pooling?.include_prompt === false) {
    throw new RelvecError(`${name} leaves its prompt out of the pooling, which is unsupported. Choose another model.`);
  }
  const config = {
    pooling: poolingOf(pooling),
    normalise: stages.has("Normalize"),
    foreignStage: [...stages.keys()].find((stage) => !["Transformer", "Pooling", "Normalize"].includes(stage)),
    maxTokens: tokens?.max_seq_length ?? undefined,
    lowerCase: Boolean(tokens?.do_lower_case),
    prompt,
  };
  return { config, stated: Boolean(stages.size || pooling) };
}

/** A model file's account of its transformer, which may be damaged. */
function checked({ pooling, normalise, foreignStage, maxTokens, lowerCase, prompt }: SentenceConfig): SentenceConfig {
  return {
    pooling: poolingOf({ pooling_mode: pooling }).slice(0, Object.keys(FLAGS).length),
    normalise: Boolean(normalise),
    foreignStage,
    maxTokens: Number.isInteger(maxTokens) && Number(maxTokens) > 2 ? maxTokens : undefined,
    lowerCase: Boolean(lowerCase),
    prompt: String(prompt ?? ""),
  };
}

/** The model that the card of a conversion says it was made from. */
async function baseModel(folder: ModelFolder): Promise<string | undefined> {
  const card = new TextDecoder().decode(await folder.read("README.md"));
  return /^base_model:[\s"'[-]*([\w./-]+)/m.exec(card.split(/^---\s*$/m, 2)[1] ?? "")?.[1];
}

/** The settings of a model on the hub, if there is such a model. */
async function configOnHub(model: string, run: Run): Promise<SentenceConfig | undefined> {
  const remote = new RemoteFolder(`hf:${model}`, `hf:${model}`, run);
  const read = async (folder: ModelFolder): Promise<SentenceConfig | undefined> => {
    const { config, stated } = await readConfig(folder);
    return stated || (await folder.read("config.json")) ? config : undefined;
  };
  return read(builtin ? await remote.cached("settings", () => read(remote)) : remote);
}

/**
 * A conversion to ONNX leaves the sentence-transformers files behind, so they are sought with the model that it was
 * made from. `doubt` says why the pooling is unknown, if it is.
 */
export async function findConfig(
  folder: ModelFolder,
  model: Json,
  { pooling, trained }: SourceOptions,
  run: Run,
): Promise<{ config: SentenceConfig; doubt?: string }> {
  if (trained?.config) return { config: checked(trained.config) };
  const { config, stated } = await readConfig(folder);
  if (pooling) return { config: { ...config, pooling: [pooling] } };
  // A model file of format 1 has no settings. It was trained with a folder's own, or with those that config.json led to.
  if (stated || trained?.kind === "path") return { config };
  let failure: string | undefined;
  for (const original of new Set([model._name_or_path, trained ? undefined : await baseModel(folder)])) {
    if (!HUB_NAME.test(original ?? "")) continue;
    try {
      const borrowed = await configOnHub(original, run);
      if (borrowed) return { config: borrowed };
    } catch (error) {
      if (!(error instanceof RelvecError)) throw error;
      failure = error.message;
    }
  }
  // A model that still has the head it was pretrained with was never taught a pooling, and the mean is the custom.
  const architecture = `${model.architectures?.[0]}`;
  const isPretrained = /ForMaskedLM|ForPreTraining|LMHeadModel/.test(architecture);
  const doubt = `${folder.name} does not say how to pool its tokens, and nor does an original on the hub. ${failure ?? ""}`;
  const mayGuess = trained || (isPretrained && !(failure && folder.name.startsWith("hf:")));
  if (!mayGuess && (failure || architecture.endsWith("Model"))) return { config, doubt: doubt.trim() };
  if (failure) run.warn(`${doubt} Their mean is taken.`);
  return { config };
}
