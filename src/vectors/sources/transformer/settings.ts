// How a model makes one vector of a text, as its sentence-transformers files say.
import { oneOf, RelvecError } from "../../../util/errors.js";
import { quote } from "../../../util/text.js";

/** In the order in which sentence-transformers joins them, each with its flag `pooling_mode_…`. */
const FLAGS = {
  cls: "cls_token",
  max: "max_tokens",
  mean: "mean_tokens",
  mean_sqrt_len_tokens: "mean_sqrt_len_tokens",
  weightedmean: "weightedmean_tokens",
  lasttoken: "lasttoken",
} as const;

export type Pooling = keyof typeof FLAGS;

export interface SentenceConfig {
  pooling: Pooling[];
  normalise: boolean;
  /** A stage that only the ONNX graph itself can supply, such as `Dense`. */
  foreignStage?: string;
  maxTokens?: number;
  lowerCase: boolean;
  prompt: string;
}

// biome-ignore lint/suspicious/noExplicitAny: these files have no schema
export type Json = any;

/** Parses one of a model's files; undefined if it has no such file. */
export type ReadJson = (file: string) => Promise<Json>;

function poolingOf(config: Json = {}): Pooling[] {
  const modes = Object.keys(FLAGS) as Pooling[];
  const chosen = [config.pooling_mode ?? modes.filter((mode) => config[`pooling_mode_${FLAGS[mode]}`])].flat();
  return chosen.length ? chosen.map((mode) => oneOf("The model's pooling", String(mode), modes)) : ["mean"];
}

export async function readConfig(name: string, read: ReadJson): Promise<SentenceConfig> {
  const modules = (await read("modules.json")) ?? [];
  if (!Array.isArray(modules)) throw new RelvecError(`${name}: modules.json must be a list of stages.`);
  const stages = new Map<string, string>(modules.map((stage) => [`${stage?.type}`.replace(/.*\./, ""), stage?.path]));
  const folder = stages.get("Pooling") ?? "1_Pooling";
  if (!/^[\w-]+$/.test(folder)) throw new RelvecError(`${name}: modules.json names the folder ${quote(`${folder}`)}.`);
  const [pooling, tokens, general] = await Promise.all(
    [`${folder}/config.json`, "sentence_bert_config.json", "config_sentence_transformers.json"].map(read),
  );
  if (stages.has("Pooling") && !pooling) {
    throw new RelvecError(`${name} has no ${folder}/config.json, which says how to pool. Copy it from the original.`);
  }
  const prompt = general?.prompts?.[general.default_prompt_name] ?? "";
  if (prompt && pooling?.include_prompt === false) {
    throw new RelvecError(`${name} leaves its prompt out of the pooling, which is unsupported. Choose another model.`);
  }
  return {
    pooling: poolingOf(pooling),
    normalise: stages.has("Normalize"),
    foreignStage: [...stages.keys()].find((stage) => !["Transformer", "Pooling", "Normalize"].includes(stage)),
    maxTokens: tokens?.max_seq_length ?? undefined,
    lowerCase: Boolean(tokens?.do_lower_case),
    prompt,
  };
}
