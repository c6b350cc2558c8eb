// A corpus is read once. Its tokens wait here for the epochs, so text is not split again and may come from a pipe.
import { bytesOf } from "../../engine/block.js";
import { builtin } from "../../platform/runtime.js";
import { RelvecError } from "../../util/errors.js";

export const BATCH_TOKENS = 1 << 20;
const BATCH_BYTES = 4 * BATCH_TOKENS;
const BATCHES_IN_MEMORY = 8;

/** Where the batches go that memory does not keep. */
interface Overflow {
  push(batch: Int32Array<ArrayBuffer>): Promise<void>;
  read(index: number): Promise<Int32Array>;
  close(): Promise<void>;
}

/** The file has no name once it is open, so nothing is left behind however the process ends. */
async function temporaryFile(load: NonNullable<typeof builtin>): Promise<Overflow> {
  const { open, unlink } = load("node:fs/promises");
  const folder = load("node:os").tmpdir();
  const fail = (error: NodeJS.ErrnoException): never => {
    throw new RelvecError(
      `Cannot keep the corpus in ${folder} (${error.code ?? error.message}). It takes 4 bytes a word: make room there, or set TMPDIR to another folder.`,
    );
  };
  const path = load("node:path").join(folder, `relvec-${crypto.randomUUID()}`);
  const file = await open(path, "wx+", 0o600).catch(fail);
  await unlink(path);
  const buffer = new Int32Array(BATCH_TOKENS);
  return {
    push: (batch) => file.writeFile(bytesOf(batch)).catch(fail),
    async read(index) {
      await file.read(bytesOf(buffer), 0, BATCH_BYTES, index * BATCH_BYTES);
      return buffer;
    },
    close: () => file.close(),
  };
}

/** A browser moves Blobs to disk as it sees fit. */
function blobs(): Overflow {
  const held: Blob[] = [];
  return {
    push: async (batch) => void held.push(new Blob([batch])),
    read: async (index) => new Int32Array(await held[index].arrayBuffer()),
    close: async () => {},
  };
}

/** A sequence of tokens that is written once and then read in batches, in any order. */
export class TokenStore {
  length = 0;
  private readonly kept: Int32Array[] = [];
  private overflow: Overflow | undefined;
  private last = new Int32Array(BATCH_TOKENS);

  constructor(private readonly batchesInMemory = BATCHES_IN_MEMORY) {}

  get batches(): number {
    return Math.ceil(this.length / BATCH_TOKENS);
  }

  async append(tokens: Int32Array): Promise<void> {
    for (let from = 0; from < tokens.length; ) {
      const filled = this.length % BATCH_TOKENS;
      const part = tokens.subarray(from, from + BATCH_TOKENS - filled);
      this.last.set(part, filled);
      from += part.length;
      this.length += part.length;
      if (this.length % BATCH_TOKENS) continue;
      if (this.kept.length < this.batchesInMemory) this.kept.push(this.last.slice());
      else {
        this.overflow ??= builtin ? await temporaryFile(builtin) : blobs();
        await this.overflow.push(this.last);
      }
    }
  }

  /** The array is good until the next call. */
  async read(batch: number): Promise<Int32Array> {
    const left = this.length - batch * BATCH_TOKENS;
    if (left < BATCH_TOKENS) return this.last.subarray(0, left);
    return this.kept[batch] ?? this.overflow?.read(batch - this.kept.length);
  }

  async close(): Promise<void> {
    await this.overflow?.close();
  }
}
