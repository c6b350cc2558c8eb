// `openai:MODEL`: a service with OpenAI's /embeddings, as Ollama, llama.cpp and vLLM have too.
import type { Run } from "../../engine/run.js";
import { builtin } from "../../platform/runtime.js";
import { nameOf, readBytes } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import { Vectors } from "../vectors.js";
import { authorisation, isTooLarge, request } from "./request.js";
import type { Encoder } from "./source.js";

const OPENAI = "https://api.openai.com/v1";
const BATCH_TEXTS = 128;
/** What services answer to a batch that is too large for them, among other things. */
const REFUSED = [400, 422];

function endpointOf(name: string): string {
  if (!builtin) throw new RelvecError(`A page cannot keep a key for ${name}. Give \`vectors\` a function instead.`);
  const { OPENAI_BASE_URL: base, OPENAI_API_KEY: key } = process.env;
  if (!base && !key) {
    throw new RelvecError(
      `${name} needs OPENAI_BASE_URL, such as http://localhost:11434/v1 for Ollama, or OPENAI_API_KEY for OpenAI itself.`,
    );
  }
  const url = URL.canParse(base || OPENAI) ? new URL(base || OPENAI) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new RelvecError("OPENAI_BASE_URL must be a URL such as http://localhost:11434/v1, with no password in it.");
  }
  url.pathname = url.pathname.replace(/(?:\/embeddings)?\/*$/, "/embeddings");
  return url.href;
}

// biome-ignore lint/suspicious/noExplicitAny: services differ in what they send
function parse(bytes: Uint8Array): any {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** A service may repeat the key in its message, so one about the key is never shown, and any other is cleared of it. */
async function failure(name: string, endpoint: string, response: Response, run: Run): Promise<string> {
  const { status } = response;
  const tooLarge = await isTooLarge(response);
  const answered = `${name}: ${nameOf(endpoint)} answered ${status}`;
  const body = parse(await readBytes(response.body ?? new Blob(), run.options.signal));
  if (status === 401 || status === 403) return `${answered}. Set OPENAI_API_KEY to a key that may use this model.`;
  const message = [body?.error?.message, body?.error, body?.message, body?.detail].find((m) => typeof m === "string");
  const secrets = [process.env.OPENAI_API_KEY?.trim(), ...new URL(endpoint).searchParams.values()];
  const cleared = secrets.reduce((text, secret) => (secret ? text?.replaceAll(secret, "…") : text), message);
  const said = cleared ? `, ${JSON.stringify(cleared.slice(0, 300))}` : "";
  if (tooLarge) return `${answered}${said}. Shorten the text, or let the service take more.`;
  if (status === 429 || status >= 500) return `${answered}${said}. Run again later, to go on from what is cached.`;
  return `${answered}${said}. Check the model's name, and OPENAI_BASE_URL, which usually ends in /v1.`;
}

export function openService(name: string): Encoder {
  const model = name.slice("openai:".length);
  if (!model) throw new RelvecError("Name the service's model, as in openai:text-embedding-3-small.");
  const endpoint = endpointOf(name);
  const headers = { "content-type": "application/json", ...authorisation("OPENAI_API_KEY") };
  let size = BATCH_TEXTS;

  async function vectorsIn(response: Response, words: string[], run: Run): Promise<Vectors> {
    const data = parse(await readBytes(response, run.options.signal))?.data;
    const byIndex = new Map(Array.isArray(data) ? data.map((item, i) => [item?.index ?? i, item?.embedding]) : []);
    const input = words.map((_, i) => byIndex.get(i));
    const isVector = (vector: unknown): boolean => Array.isArray(vector) && vector.every(Number.isFinite);
    if (byIndex.size === words.length && input.every(isVector)) return new Vectors({ words, input, name });
    throw new RelvecError(
      `${name}: ${nameOf(endpoint)} did not answer ${count(words.length, "text")} with a vector of numbers for each. ` +
        "Check that the model makes embeddings, and OPENAI_BASE_URL, which usually ends in /v1.",
    );
  }

  return {
    name,
    stamp: JSON.stringify([nameOf(endpoint), model]),
    async encode(all, run, deliver) {
      const texts = all.filter((text) => text.trim());
      for (let first = 0; first < texts.length; ) {
        const input = texts.slice(first, first + size);
        const body = JSON.stringify({ model, input, encoding_format: "float" });
        // A redirect would send the texts to an address that the user did not name.
        const init = { method: "POST", headers, body, redirect: "manual" } as const;
        const response = await request(endpoint, init, "Start the service, or check OPENAI_BASE_URL", run);
        if (response.ok) {
          deliver((await vectorsIn(response, input, run)).entries());
          first += input.length;
          await run.poll(first / texts.length);
          continue;
        }
        const isRefusal = REFUSED.includes(response.status) || (await isTooLarge(response));
        const problem = await failure(name, endpoint, response, run);
        if (!isRefusal) throw new RelvecError(problem);
        if (input.length === 1) throw new RelvecError(`${problem} The text was ${quote(input[0])}.`);
        size = Math.ceil(input.length / 2);
      }
    },
  };
}
