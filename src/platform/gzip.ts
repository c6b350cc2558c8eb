import { RelvecError } from "../util/errors.js";
import { builtin } from "./runtime.js";

/** Real files shrink 2 to 50 times, and a bomb up to 1,032 times. Small contents may shrink as they like. */
const MAX_RATIO = 200;
const FREE_BYTES = 32 << 20;

/** Refuses content that has grown out of all proportion to the compressed bytes behind it. */
export function checkExpansion(name: string, compressed: number, expanded: number): void {
  if (expanded > FREE_BYTES && expanded > MAX_RATIO * compressed) {
    throw new RelvecError(
      `${name} expands more than ${MAX_RATIO} times, like a compression bomb. If you trust it, unpack it first.`,
    );
  }
}

interface Inflater {
  output: AsyncIterable<Uint8Array>;
  consumed(): number;
}

/** zlib is several times faster than Node's DecompressionStream, whose chunks are small. */
function withZlib(chunks: AsyncIterable<Uint8Array>, load: NonNullable<typeof builtin>): Inflater {
  const output = load("node:zlib").createGunzip({ chunkSize: 1 << 20 });
  // A failure on either side reaches whoever reads the output.
  load("node:stream").pipeline(chunks, output, () => {});
  return { output, consumed: () => output.bytesWritten };
}

function withWebStreams(chunks: AsyncIterable<Uint8Array>): Inflater {
  const { readable, writable } = new DecompressionStream("gzip");
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  let consumed = 0;
  async function feed(): Promise<void> {
    for await (const chunk of chunks) {
      // A browser expands all that it is given at once.
      for (let at = 0; at < chunk.length; at += 1 << 15) {
        const piece = chunk.slice(at, at + (1 << 15));
        consumed += piece.length;
        await writer.write(piece);
      }
    }
    await writer.close();
  }
  feed().catch((error) => writer.abort(error).catch(() => {}));
  const next = () => reader.read() as Promise<IteratorResult<Uint8Array>>;
  return { output: { [Symbol.asyncIterator]: () => ({ next }) }, consumed: () => consumed };
}

export async function* gunzip(
  chunks: AsyncIterable<Uint8Array>,
  name: string,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const { output, consumed } = builtin ? withZlib(chunks, builtin) : withWebStreams(chunks);
  let expanded = 0;
  try {
    for await (const chunk of output) {
      signal?.throwIfAborted();
      expanded += chunk.length;
      checkExpansion(name, consumed(), expanded);
      yield new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof RelvecError) throw error;
    throw new RelvecError(`${name} is a gzip file that is cut short or damaged. Fetch or compress it again.`);
  }
}
