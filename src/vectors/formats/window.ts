import type { Run } from "../../engine/run.js";
import type { OpenSource } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import { Workspace } from "../workspace.js";

/** The longest line, word or binary row. */
const MAX_ROW_BYTES = 1 << 22;
/** Small enough to stay in the cache between being copied in and being scanned. */
const PIECE = 1 << 18;
/** Reading through a gap this wide costs about as much as one more read: of a disk, and of a server. */
const [DISK_GAP, SERVER_GAP] = [1 << 14, 1 << 17];
const READS_AT_ONCE = 4;

/** A new one costs as much as reading a small file, since it sets off a garbage collection. */
let spare: Workspace | undefined;

const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

export const isBlank = (byte: number): boolean => byte === 0x20 || byte === 0x09 || byte === 0x0d || byte === 0x0a;

export function decode(bytes: Uint8Array, start: number, end: number): string {
  // For a short ASCII word this is several times as fast as a call of the decoder.
  let text = "";
  for (let at = start; at < end; at++) {
    if (bytes[at] > 0x7f || at > start + 11) return decoder.decode(bytes.subarray(start, end));
    text += String.fromCharCode(bytes[at]);
  }
  return text;
}

/** Byte ranges of a file, in ascending order and not overlapping. */
export interface Ranges {
  count: number;
  start(index: number): number;
  length(index: number): number;
}

/** The part of a file that is being parsed, held where the kernels can read it: `bytes` from `start` to `end`. */
export class Window {
  readonly bytes: Uint8Array;
  start: number;
  end: number;
  /** Nothing follows `end`. */
  ended = false;
  /** The offset in the file of `end`. */
  private taken = 0;
  private pending: Uint8Array = new Uint8Array();
  private readonly chunks: AsyncIterator<Uint8Array>;

  private constructor(
    readonly source: OpenSource,
    readonly space: Workspace,
    readonly run: Run,
  ) {
    this.bytes = space.bytes;
    this.start = this.end = space.free;
    this.chunks = source.chunks[Symbol.asyncIterator]();
  }

  static async open(source: OpenSource, run: Run): Promise<Window> {
    const space = spare;
    spare = undefined;
    return new Window(source, space ?? (await Workspace.open(2 * MAX_ROW_BYTES + 2 * PIECE)), run);
  }

  /** Leaves the memory to the next window. */
  close(): void {
    spare = this.space;
  }

  get length(): number {
    return this.end - this.start;
  }

  /** The offset in the file of `start`. */
  get offset(): number {
    return this.taken - this.length;
  }

  view(): DataView {
    return new DataView(this.bytes.buffer, this.start, this.length);
  }

  /** The first bytes, each as one character. */
  latin1(length: number): string {
    const bytes = this.bytes.subarray(this.start, Math.min(this.end, this.start + length));
    let text = "";
    for (let at = 0; at < bytes.length; at += 4096) {
      text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 4096));
    }
    return text;
  }

  async skipByteOrderMark(): Promise<void> {
    await this.fill(3);
    if (this.latin1(3) === "\xef\xbb\xbf") this.start += 3;
  }

  error(problem: string): RelvecError {
    return new RelvecError(`${this.source.name}: ${problem}`);
  }

  truncated(detail: string): RelvecError {
    return this.error(`the file is truncated: ${detail}. Download or copy it again.`);
  }

  /** Reads until the window holds `length` bytes, and says whether the file had them. It moves `start`. */
  async fill(length: number): Promise<boolean> {
    if (this.length >= length) return true;
    this.bytes.copyWithin(this.space.free, this.start, this.end);
    this.end = this.space.free + this.length;
    this.start = this.space.free;
    const { readInto, size } = this.source;
    while (this.length < length && !this.ended) {
      const room = this.bytes.subarray(this.end, this.end + PIECE);
      const added = readInto ? readInto(room, this.taken) : await this.pull(room);
      this.ended = !added;
      this.end += added;
      this.taken += added;
      await this.run.poll(size ? Math.min(1, this.taken / size) : this.source.fraction());
    }
    return this.length >= length;
  }

  /** What is left of the file, for a reader that has no use for the window. */
  rest(): OpenSource {
    async function* chunks(window: Window): AsyncGenerator<Uint8Array> {
      for (; await window.fill(1); window.start = window.end) yield window.bytes.slice(window.start, window.end);
    }
    return { ...this.source, chunks: chunks(this) };
  }

  /** Reads on when the window ends within a row. Doubling keeps the rescanning of a long row linear. */
  async extend(place: string): Promise<void> {
    if (this.length > MAX_ROW_BYTES) {
      throw this.error(`${place} has no end within the limit of 4 MiB. The file is damaged or holds no vectors.`);
    }
    await this.fill(2 * this.length + 1);
  }

  /**
   * Puts each range at `start` in turn and visits it, until the file ends. Where the source can seek, only they are
   * read, and the window is then good for nothing but more visits. Otherwise they may not lie before `offset`.
   */
  async visit(ranges: Ranges, visit: (index: number) => void): Promise<void> {
    if (this.source.readAt) return this.seekEach(this.source.readAt, ranges, visit);
    for (let i = 0; i < ranges.count; i++) {
      while (ranges.start(i) > this.taken) {
        this.start = this.end;
        if (!(await this.fill(1))) return;
      }
      this.start += ranges.start(i) - this.offset;
      if (this.length < ranges.length(i) && !(await this.fill(ranges.length(i)))) return;
      visit(i);
    }
  }

  /**
   * Runs `read` on a file that must have at least `size` bytes. A stream is then read to its end, so that a cut
   * download or a wrong gzip checksum shows.
   */
  async sized<T>(size: number, read: () => Promise<T>): Promise<T> {
    const check = (found: number): void => {
      if (found < size) throw this.truncated(`it needs ${count(size, "byte")} and has ${count(found)}`);
    };
    check(this.source.size ?? size);
    const result = await read();
    if (this.source.readAt) return result;
    do this.start = this.end;
    while (await this.fill(1));
    check(this.taken);
    return result;
  }

  private async pull(room: Uint8Array): Promise<number> {
    if (!this.pending.length) this.pending = (await this.chunks.next()).value ?? this.pending;
    const piece = this.pending.subarray(0, room.length);
    this.pending = this.pending.subarray(room.length);
    room.set(piece);
    return piece.length;
  }

  private async seekEach(
    readAt: NonNullable<OpenSource["readAt"]>,
    { count, start, length }: Ranges,
    visit: (index: number) => void,
  ): Promise<void> {
    const endOf = (i: number): number => start(i) + length(i);
    const gap = this.source.readInto ? DISK_GAP : SERVER_GAP;
    const reads: Promise<[number, number, Uint8Array]>[] = [];
    for (let next = 0; next < count || reads.length; ) {
      while (next < count && reads.length < READS_AT_ONCE) {
        const first = next++;
        while (next < count && start(next) - endOf(next - 1) < gap && endOf(next) - start(first) < MAX_ROW_BYTES)
          next++;
        const read = Promise.all([first, next, readAt(start(first), endOf(next - 1) - start(first))]);
        read.catch(() => {});
        reads.push(read);
      }
      const [first, last, bytes] = await (reads.shift() as (typeof reads)[0]);
      for (let i = first; i < last; i++) {
        const row = bytes.subarray(start(i) - start(first), endOf(i) - start(first));
        if (row.length < length(i)) return;
        this.start = this.space.free;
        this.end = this.start + row.length;
        this.bytes.set(row, this.start);
        visit(i);
      }
      await this.run.poll(last / count);
    }
  }
}
