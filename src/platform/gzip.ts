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

/** Small pieces, since a browser expands all that it is given at once. A gzip member can only start where one does. */
async function* piecesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  for await (const chunk of chunks) {
    for (let start = 0, end = 0; start < chunk.length; start = end) {
      const limit = Math.min(start + (1 << 15), chunk.length);
      do end++;
      while (end < limit && !(chunk[end] === 0x1f && (chunk[end + 1] ?? 0x8b) === 0x8b));
      yield chunk.slice(start, end);
    }
  }
}

/** A DecompressionStream reads one member of a joined file, and refuses the next piece. A new one goes on from there. */
function withWebStreams(chunks: AsyncIterable<Uint8Array>): Inflater {
  const pieces = piecesOf(chunks);
  let piece: Uint8Array<ArrayBuffer> | undefined;
  let consumed = 0;
  /** If a piece is refused, gives the four bytes before it: where a member ends, they state its length. */
  async function feed(writer: WritableStreamDefaultWriter<BufferSource>): Promise<number | undefined> {
    let lastWord = -1;
    for (piece ??= (await pieces.next()).value; piece; piece = (await pieces.next()).value) {
      const refused = await writer.write(piece).catch(() => true);
      if (refused) return lastWord;
      consumed += piece.length;
      for (const byte of piece.subarray(-4)) lastWord = (lastWord >>> 8) | (byte << 24);
    }
    await writer.close();
  }
  async function* output(): AsyncGenerator<Uint8Array> {
    do {
      const { readable, writable } = new DecompressionStream("gzip");
      const [reader, writer] = [readable.getReader(), writable.getWriter()];
      const statedLength = feed(writer).catch((error) => writer.abort(error).catch(() => {}));
      let length = 0;
      try {
        for (let step = await reader.read(); !step.done; step = await reader.read()) {
          length += step.value.length;
          yield step.value;
        }
      } catch (error) {
        if ((await statedLength) !== (length | 0)) throw error;
      }
    } while (piece);
  }
  return { output: output(), consumed: () => consumed };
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
