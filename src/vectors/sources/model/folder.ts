// Where a model's files are: in a folder on this computer, under a URL or on the hub.
import type { Run } from "../../../engine/run.js";
import { cachePath, createFolder, digest } from "../../../platform/cache.js";
import { builtin } from "../../../platform/runtime.js";
import { nameOf, openSource, readBytes } from "../../../platform/source.js";
import { RelvecError } from "../../../util/errors.js";
import { authorisation, request } from "../request.js";

// biome-ignore lint/suspicious/noExplicitAny: these files have no schema
export type Json = any;

export interface ModelFolder {
  name: string;
  /** A path or a URL, which ends in a slash. */
  place: string;
  has(file: string): Promise<boolean>;
  /** Undefined if there is no such file. */
  read(file: string): Promise<Uint8Array | undefined>;
}

export const HUB_NAME = /^(?:\w[\w.-]*\/)?\w[\w.-]*$/;

const node = builtin as NonNullable<typeof builtin>;

export async function readJson({ name, read }: ModelFolder, file: string): Promise<Json> {
  const bytes = await read(file);
  try {
    return bytes && (JSON.parse(new TextDecoder().decode(bytes)) ?? {});
  } catch {
    throw new RelvecError(`${name}: ${file} is not JSON; the download probably failed. Fetch the model again.`);
  }
}

export function localFolder(name: string, path: string): ModelFolder {
  const fs = node("node:fs");
  if (!fs.existsSync(path)) throw new RelvecError(`Cannot read ${name}: there is no such file.`);
  const place = `${fs.realpathSync(path)}/`;
  const has = async (file: string): Promise<boolean> => fs.existsSync(place + file);
  return { name, place, has, read: async (file) => ((await has(file)) ? readBytes(place + file) : undefined) };
}

export class RemoteFolder implements ModelFolder {
  readonly place: string;
  private readonly onHub: boolean;
  /** What `read` has fetched, and found missing. */
  private readonly files = new Map<string, Uint8Array | undefined>();

  constructor(
    readonly name: string,
    source: string,
    private readonly run: Run,
  ) {
    this.onHub = source.startsWith("hf:");
    if (this.onHub && !HUB_NAME.test(source.slice(3))) {
      throw new RelvecError(`${name} is no name of a model. Write hf:OWNER/MODEL, or a folder's path without hf:.`);
    }
    const hub = ((builtin && process.env.HF_ENDPOINT) || "https://huggingface.co").replace(/\/$/, "");
    const url = this.onHub ? `${hub}/${source.slice(3)}/resolve/main/` : source;
    this.place = new URL(url, globalThis.location?.href).href;
  }

  has = async (file: string): Promise<boolean> => {
    const response = await this.fetch(file);
    await response?.body?.cancel();
    return Boolean(response);
  };

  read = async (file: string): Promise<Uint8Array | undefined> => {
    if (!this.files.has(file)) {
      const response = await this.fetch(file);
      this.files.set(file, response && (await readBytes(response, this.run.options.signal)));
    }
    return this.files.get(file);
  };

  /** Copies a large file into a folder, if there is such a file. */
  async copy(file: string, folder: string): Promise<boolean> {
    const response = await this.fetch(file);
    if (response) await save(`${folder}/${file}`, this.stream(file, response));
    return Boolean(response);
  }

  /**
   * A copy in the cache, which needs no network once it is there. It holds the files that `choose` reads or copies.
   * `part` tells different choices apart.
   */
  async cached(part: string, choose: (draft: string) => Promise<unknown>): Promise<ModelFolder> {
    const label = this.onHub ? this.name.slice(3).replaceAll("/", "--") : "url";
    const path = cachePath("models", `${label}-${digest(this.place + part).toString("hex", 0, 4)}`);
    const fill = async (draft: string): Promise<void> => {
      await choose(draft);
      for (const [file, bytes] of this.files) if (bytes) await save(`${draft}/${file}`, bytes);
    };
    if (!node("node:fs").existsSync(path)) {
      await createFolder(path, fill).catch((error) => {
        if (!error.syscall) throw error;
        throw new RelvecError(
          `Cannot keep ${this.name} in ${path} (${error.code}). Set RELVEC_CACHE to another folder.`,
        );
      });
    }
    return localFolder(this.name, path);
  }

  private async fetch(file: string): Promise<Response | undefined> {
    const headers = this.onHub ? authorisation("HF_TOKEN") : {};
    const advice = "Check the connection, or name a model's folder";
    const response = await request(this.place + file, { headers }, advice, this.run);
    const { ok, status } = response;
    if (ok) return response;
    await response.body?.cancel();
    // A bucket that cannot be listed answers 403 for a file that it lacks.
    if (status === 404 || (status === 403 && !this.onHub)) return undefined;
    const server = this.onHub ? "the hub" : "the server";
    const remedy = this.remedyFor(status, Boolean(headers.authorization));
    throw new RelvecError(`Cannot fetch ${file} of ${this.name}: ${server} answered ${status}. ${remedy}.`);
  }

  private remedyFor(status: number, hasToken: boolean): string {
    if (status >= 500) return "Try again later";
    if (!this.onHub) return "Download the model, and name its folder";
    if (status === 429) return `It has had too many requests. Try again later${hasToken ? "" : ", or set HF_TOKEN"}`;
    if (status === 403) return "Access is denied. Accept the model's terms on its page, and set HF_TOKEN to your token";
    if (hasToken) return "It does not accept HF_TOKEN for this model. Check the token and the name";
    return "The model is private or does not exist. Check the name, or set HF_TOKEN";
  }

  private async *stream(file: string, response: Response): AsyncGenerator<Uint8Array> {
    const { name, run } = this;
    const source = await openSource(response, run.options.signal);
    try {
      if (/^\s*<(?:!doctype|html)/i.test(new TextDecoder().decode(await source.peek(16)))) {
        throw new RelvecError(`${name}: ${nameOf(this.place + file)} is a web page; the download probably failed.`);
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
}

async function save(path: string, content: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
  const { mkdir, writeFile } = node("node:fs/promises");
  await mkdir(node("node:path").dirname(path), { recursive: true });
  await writeFile(path, content);
}
