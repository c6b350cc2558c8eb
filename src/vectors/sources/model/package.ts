// The part of @huggingface/transformers that relvec uses.

import { builtin } from "../../../platform/runtime.js";
import { RelvecError } from "../../../util/errors.js";

export interface Tensor {
  dims: number[];
  data: Float32Array;
}

export interface Tokenizer {
  model_max_length?: number;
  encode(text: string, options?: { add_special_tokens: boolean }): number[];
}

export interface Network {
  (inputs: Record<string, unknown>): Promise<Record<string, Tensor | undefined>>;
  dispose(): Promise<unknown>;
}

export interface Transformers {
  AutoTokenizer: { from_pretrained(model: string, options: object): Promise<Tokenizer> };
  AutoModel: { from_pretrained(model: string, options: object): Promise<Network> };
  Tensor: new (type: "int64", data: BigInt64Array, dims: number[]) => unknown;
  env: { backends?: { onnx?: { wasm?: { proxy?: boolean } } } };
}

const STATIC = "A static model, such as hf:sentence-transformers/all-MiniLM-L6-v2/model.safetensors, needs none.";
const NAME = "@huggingface/transformers";

/** From beside relvec or else, for a command that is installed elsewhere, from the working folder or NODE_PATH. */
export async function importTransformers(model: string): Promise<Transformers> {
  if (builtin) process.env.ORT_DISABLE_TELEMETRY ??= "1";
  let failure: NodeJS.ErrnoException;
  try {
    // A bundler follows a literal name, and lets one that is missing pass within a `try`.
    return await import("@huggingface/transformers" as string);
  } catch (error) {
    failure = error as Error;
  }
  const isMissing = (): boolean =>
    failure.message
      .split("\n")[0]
      .match(/["'].+?["']/)?.[0]
      .slice(1, -1) === NAME;
  try {
    if (builtin && isMissing()) return builtin("node:module").createRequire(`${process.cwd()}/-`)(NAME);
  } catch (error) {
    failure = error as Error;
  }
  const advice = builtin
    ? `Install it with \`npm install ${NAME}\`, adding -g if relvec was installed so`
    : `Install it with \`npm install ${NAME}\`, or import it yourself and pass it as the option \`transformers\``;
  const problem = isMissing() ? "" : `, which failed to load (${failure.message.split("\n")[0]})`;
  throw new RelvecError(`${model} needs the package ${NAME}${problem}. ${advice}. ${STATIC}`, { cause: failure });
}
