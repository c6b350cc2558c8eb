import { abortable, untilAborted } from "../util/abort.js";
import { RelvecError } from "../util/errors.js";
import { download } from "./download.js";
import { gunzip } from "./gzip.js";
import { builtin } from "./runtime.js";

/** Where bytes come from. A string is a path or a URL, and `-` is stdin. */
export type Source =
  string | URL | Blob | Response | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | Uint8Array | ArrayBuffer;

export interface OpenSource {
  /** The source as messages name it. */
  name: string;
  /** The length of the content, where it is known beforehand. */
  size?: number;
  /** The content, with gzip undone. It can be read once. No chunk is empty, and none is written to again. */
  chunks: AsyncIterable<Uint8Array>;
  /** The content's first bytes, fewer only if it is shorter. For use before `chunks`, which still yields them. */
  peek(length: number): Promise<Uint8Array>;
  /** The share of the source that has been read; 0 if its length is unknown. */
  fraction(): number;
  /** Defined where the source can seek. Gives fewer bytes only at the end. */
  readAt?(offset: number, length: number): Promise<Uint8Array>;
  /** Defined for a file on this computer: reads with no copy and no garbage, and returns how many bytes it got. */
  readInto?(target: Uint8Array, offset: number): number;
  close(): Promise<void>;
}

/** The bytes as they are stored. */
interface Stored extends Pick<OpenSource, "size" | "readAt" | "readInto"> {
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  close?(): unknown;
}

const CHUNK = 1 << 20;
const CAUSES = new Map([
  ["ENOENT", "there is no such file"],
  ["EISDIR", "it is a folder, not a file"],
  ["EACCES", "permission is denied"],
]);

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

/** A URL is named without its password and query, which may hold a token. */
export function nameOf(source: Source): string {
  if (source === "-") return "stdin";
  if (typeof source === "string" && !isUrl(source)) return source;
  const url = typeof source === "string" || source instanceof URL ? String(source) : (source as Response)?.url;
  if (url && !url.startsWith("data:")) return url.replace(/(?<=\/\/)[^/]*@|[?#].*/g, "");
  return (source as File)?.name || "the input";
}

function isUrl(text: string): boolean {
  return !builtin || /^(https?:\/\/|file:\/\/|data:|blob:)/i.test(text);
}

async function* inTurn(readAt: NonNullable<Stored["readAt"]>): AsyncGenerator<Uint8Array> {
  let offset = 0;
  for (let chunk = await readAt(0, CHUNK); chunk.length; ) {
    offset += chunk.length;
    // The next read runs while the caller works on this chunk.
    const next = readAt(offset, CHUNK);
    next.catch(() => {});
    yield chunk;
    chunk = await next;
  }
}

function seekable(size: number, read: NonNullable<Stored["readAt"]>): Stored {
  const readAt = async (offset: number, length: number): Promise<Uint8Array> =>
    offset < size && length > 0 ? read(offset, Math.min(length, size - offset)) : new Uint8Array();
  return { size, readAt, chunks: inTurn(readAt) };
}

function fromNodeStream(stream: import("node:stream").Readable): Stored {
  return { chunks: stream, close: () => stream.destroy() };
}

async function openFile(path: string | URL, load: NonNullable<typeof builtin>): Promise<Stored> {
  const fs = load("node:fs");
  const stats = fs.statSync(path);
  if (path === "/dev/stdin" && !stats.isFile()) return fromNodeStream(process.stdin);
  // A read that blocks would keep the process from exiting. Only Linux can be relied on to poll a named pipe instead.
  if (stats.isFIFO() && !("Deno" in globalThis) && process.platform === "linux") {
    const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    return fromNodeStream(new (load("node:net").Socket)({ fd, writable: false }));
  }
  if (!stats.isFile()) return fromNodeStream(fs.createReadStream(path));
  const file = await fs.promises.open(path);
  const stored = seekable((await file.stat()).size, async (offset, length) => {
    // Unlike a new Uint8Array, this is not filled with zeros first.
    const bytes = new Uint8Array(load("node:buffer").Buffer.allocUnsafeSlow(length).buffer);
    for (let filled = 0; filled < length; ) {
      const { bytesRead } = await file.read(bytes, filled, Math.min(length - filled, 2 ** 30), offset + filled);
      if (!bytesRead) throw new Error("it shrank while it was being read");
      filled += bytesRead;
    }
    return bytes;
  });
  const readInto = (target: Uint8Array, offset: number): number =>
    fs.readSync(file.fd, target, 0, target.length, offset);
  return { ...stored, readInto, close: () => file.close() };
}

function openStream(stream: ReadableStream<Uint8Array>): Stored {
  const reader = stream.getReader();
  const next = () => reader.read() as Promise<IteratorResult<Uint8Array>>;
  return { chunks: { [Symbol.asyncIterator]: () => ({ next }) }, close: () => void reader.cancel().catch(() => {}) };
}

function openResponse({ body, headers, ok, status, statusText, type }: Response): Stored {
  const stored = openStream(body ?? new Blob().stream());
  const [, last, total] = /^bytes 0-(\d+)\/(\d+)$/.exec(headers.get("content-range") ?? "") ?? [];
  const partial = status === 206 && Number(last) + 1 !== Number(total);
  if (!ok || partial) {
    stored.close?.();
    const answer = `the server answered ${status} ${statusText}`.trim();
    throw new Error(partial ? "the server sent only a part of it (206)" : answer);
  }
  // The stated length is that of the encoded body, and another origin may hide that there is an encoding.
  if (headers.has("content-encoding") || type === "cors") return stored;
  return { ...stored, size: Number(total ?? headers.get("content-length")) || undefined };
}

/** Only a URL is read by ranges: a caller's Response does not tell which headers its request needed. */
async function openUrl(address: string, signal?: AbortSignal): Promise<Stored> {
  const response = await download(address, { signal });
  const { headers, url } = response;
  const stored = openResponse(response);
  const { size } = stored;
  if (!size || !url || headers.get("accept-ranges") !== "bytes") return stored;
  const { readAt } = seekable(size, async (offset, length) => {
    const part = await download(url, { signal, headers: { range: `bytes=${offset}-${offset + length - 1}` } });
    const bytes = part.status === 206 ? new Uint8Array(await part.arrayBuffer()) : await part.body?.cancel();
    if (bytes?.length !== length) throw new Error("the server did not send the part asked for. Download the file");
    const total = Number(part.headers.get("content-range")?.split("/")[1]) || size;
    const tags = [part.headers.get("etag"), headers.get("etag")];
    if (total !== size || (tags[0] && tags[1] && tags[0] !== tags[1]))
      throw new Error("it changed while it was being read");
    return bytes;
  });
  return { ...stored, readAt };
}

async function openStored(source: Source, signal?: AbortSignal): Promise<Stored> {
  if (typeof source === "string" || source instanceof URL) {
    const text = String(source);
    if (builtin && text === "-") return fromNodeStream(process.stdin);
    if (builtin && !isUrl(text)) return openFile(text, builtin);
    if (builtin && text.startsWith("file:")) return openFile(new URL(text), builtin);
    return openUrl(text, signal);
  }
  if (source instanceof Uint8Array || source instanceof ArrayBuffer) {
    const bytes = source instanceof Uint8Array ? source : new Uint8Array(source);
    return seekable(bytes.length, async (offset, length) => bytes.subarray(offset, offset + length));
  }
  if (Symbol.asyncIterator in Object(source) && !("getReader" in source)) return { chunks: source as Stored["chunks"] };
  if (source instanceof Blob) {
    return seekable(source.size, async (at, n) => new Uint8Array(await source.slice(at, at + n).arrayBuffer()));
  }
  if (source instanceof ReadableStream) return openStream(source);
  // Each copy of undici has a Response class of its own.
  if (String(source) === "[object Response]") return openResponse(source as Response);
  throw new Error("it is not a path, URL, Blob, Response, stream or array of bytes");
}

function peekable(rest: AsyncGenerator<Uint8Array>): Pick<OpenSource, "chunks" | "peek"> {
  const held: Uint8Array[] = [];
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield* held.splice(0);
    yield* rest;
  }
  async function peek(length: number): Promise<Uint8Array> {
    for (let total = held.reduce((sum, chunk) => sum + chunk.length, 0); total < length; ) {
      const { done, value } = await rest.next();
      if (done) break;
      held.push(value);
      total += value.length;
    }
    return (held.length === 1 ? held[0] : concatBytes(held)).subarray(0, length);
  }
  return { chunks: chunks(), peek };
}

/** Opens a source for reading. The caller closes it, whether or not it reads to the end. */
export async function openSource(source: Source, signal?: AbortSignal): Promise<OpenSource> {
  const name = nameOf(source);
  function fail(error: Error & { code?: string }): never {
    signal?.throwIfAborted();
    const cause = (error.cause as Error | undefined)?.message;
    let reason = CAUSES.get(error.code ?? "") ?? error.message;
    if (error instanceof TypeError) reason = `the download failed (${cause || reason.replace(/\S+:\/\/\S+/, name)})`;
    throw new RelvecError(`Cannot read ${name}: ${reason}.`, { cause: error });
  }
  signal?.throwIfAborted();
  const stored = await openStored(source, signal).catch(fail);
  const { size, readAt } = stored;
  let position = 0;

  async function* checked(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of abortable(stored.chunks, signal)) {
        if (!(chunk instanceof Uint8Array)) throw new Error("the stream must give bytes, not text");
        position += chunk.length;
        // One class of array, never a Buffer, keeps the readers' loops fast.
        if (chunk.length) yield new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
      }
      if (size && position < size) throw new Error(`the download was cut at byte ${position} of ${size}. Try again`);
    } catch (error) {
      fail(error as Error);
    }
  }
  const raw = checked();
  const plain = peekable(raw);
  const common = {
    name,
    fraction: () => (size ? Math.min(1, position / size) : 0),
    async close(): Promise<void> {
      raw.return(undefined).catch(() => {});
      await stored.close?.();
    },
  };
  const magic = await plain.peek(2).catch(async (error) => {
    await common.close();
    throw error;
  });
  if (magic[0] === 0x1f && magic[1] === 0x8b) return { ...common, ...peekable(gunzip(plain.chunks, name, signal)) };
  const seek: Stored["readAt"] =
    readAt && ((offset, length) => untilAborted(readAt(offset, length), signal).catch(fail));
  return { ...common, ...plain, size, readAt: seek, readInto: stored.readInto };
}

/** What is left of an open source, if that is at most `limit` bytes. */
export async function readRest({ name, chunks }: OpenSource, limit = 2 ** 31 - 1): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of chunks) {
    total += chunk.length;
    if (total > limit) throw new RelvecError(`${name} is larger than the limit of ${Math.round(limit / 2 ** 20)} MiB.`);
    parts.push(chunk);
  }
  return concatBytes(parts);
}

/** The whole content of a source, with gzip undone. */
export async function readBytes(source: Source, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  const opened = await openSource(source, signal);
  return readRest(opened).finally(opened.close);
}
