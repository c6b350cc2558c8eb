import { addressSpaceLeft, addressSpaceLimit } from "../platform/limits.js";
import { canShareMemory, collectSoon, nextTurn, onPage } from "../platform/runtime.js";
import { RelvecError } from "../util/errors.js";
import { type ArrayType, Block, bytesOf, type NumberArray } from "./block.js";
import { type Host, localHost, pageHost, startHelper, threadProgram } from "./host.js";
import { newMemory, type ThreadSetup } from "./instance.js";
import type { Kernels } from "./kernels.js";
import { type RecordType, toNumber, type Value } from "./record.js";
import { type Run, SLICE_MS } from "./run.js";
import { newQueueBuffer, type Stage } from "./task-queue.js";
import { type Turn, withTurn } from "./turns.js";

/** The most that one job can allocate: wasm's 4 GiB, less the static data and a margin. */
export const MEMORY_LIMIT = 2 ** 32 - 2 ** 18;

/** A kernel may read, but not write, this far past the end of a block. It is also every block's alignment. */
const SLACK = 64;
const LARGE_BYTES = 1 << 25;
const COPY_BYTES = 1 << 23;
/** Starting a thread takes tens of milliseconds, so a job must show that it is not tiny before it gets any. */
const SOLO_MS = 8;
/** The address space that a thread takes, with room to spare. V8 ends the process if a new thread finds too little. */
const THREAD_BYTES = 2 ** 28;

type Arguments<P> = { [I in keyof P]: P[I] extends boolean ? boolean : number | Block };
type CallArguments<F> = F extends (...args: infer P) => unknown ? Arguments<P> : never;
type TaskArguments<F> = F extends (task: number, ...args: infer P) => unknown ? Arguments<P> : never;

/** Runs `work` on an engine of its own, and then releases it. Jobs must not nest. */
export function runJob<K, T>(kernels: Kernels<K>, run: Run, work: (engine: Engine<K>) => Promise<T>): Promise<T> {
  return withTurn(async (turn) => {
    const engine = await Engine.open(kernels, run);
    engine.turn = turn;
    try {
      return await work(engine);
    } finally {
      engine.close();
    }
  }, run.options.signal);
}

/** A wasm memory, its allocator and the threads that run kernels on it. Await each operation before the next. */
export class Engine<K> {
  /** A job needs it for helpers, and for much memory. */
  turn: Turn | undefined;
  /** Where the next block goes. */
  private top: number;
  /** Memory from here up has never been handed out, and so is zero. */
  private untouched: number;
  /** The lowest block that has been handed out and is not yet backed by zeroed memory. */
  private unprepared = Infinity;
  private soloMs = 0;
  private helpers: (() => void)[] | undefined;

  private constructor(
    private readonly host: Host,
    private readonly setup: ThreadSetup,
    /** What helpers run, if there can be any. */
    private readonly program: string,
    heapBase: number,
    /** Kernels see a `thread` below this. */
    readonly threads: number,
    /** Hears of progress, and can cancel. An engine that serves many calls is given each one's run. */
    public run: Run,
  ) {
    this.top = this.untouched = align(heapBase);
  }

  /**
   * An engine that takes no turn, for work that waits on a stream or serves many calls.
   * A `light` one has no threads at all, even in a page, and needs no `close`. `bytes` is the most that it
   * will allocate.
   */
  static async open<K>(kernels: Kernels<K>, run: Run, { light = false, bytes = 2 ** 32 } = {}): Promise<Engine<K>> {
    // Under a limit, the rest is for threads, for other engines and for the copies that JavaScript holds.
    const left = addressSpaceLeft();
    const mostBytes = Math.min(bytes, left / (light ? 4 : 2));
    const threads = Math.min(run.threads, 1 + Math.floor(left / 4 / THREAD_BYTES));
    const shared = !light && canShareMemory && threads > 1;
    const setup: ThreadSetup = {
      module: await kernels.compile(shared),
      memory: shared ? newMemory(true, mostBytes) : undefined,
      mostBytes,
      queue: newQueueBuffer(shared),
      thread: 0,
    };
    const host = onPage && !light ? pageHost(setup) : localHost(setup);
    const program = setup.memory ? await threadProgram() : "";
    return new Engine(host, setup, program, await host.ask("call", "heapBase", []), setup.memory ? threads : 1, run);
  }

  /** Bytes that can still be allocated. */
  get available(): number {
    return MEMORY_LIMIT - this.top;
  }

  /** A block of zeros. Memory grows at the next operation, so a job that allocates first is refused at no cost. */
  alloc<T extends NumberArray>(type: ArrayType<T>, length: number): Block<T> {
    const block = new Block(type, this.top, length);
    if (!(block.bytes <= this.available)) throw tooLarge(this.top + block.bytes, "WebAssembly's 4 GiB");
    this.unprepared = Math.min(this.unprepared, this.top);
    this.top = align(this.top + block.bytes);
    return block;
  }

  /** Frees, when `work` ends, every block that it allocated. */
  async scope<T>(work: () => Promise<T>): Promise<T> {
    const { top } = this;
    try {
      return await work();
    } finally {
      this.top = top;
    }
  }

  /** A new block that holds a copy of `array`. */
  async put<T extends NumberArray>(array: T): Promise<Block<T>> {
    const block = this.alloc(array.constructor as ArrayType<T>, array.length);
    await this.write(block, array);
    return block;
  }

  /** A new block that holds these records, one after the other. */
  putRecords<F extends Record<string, Value>>(type: RecordType<F>, ...records: NoInfer<F>[]): Promise<Block> {
    return this.put(type.encode(records));
  }

  /** Copies `array` to the start of `block`. */
  async write<T extends NumberArray>(block: Block<T>, array: T): Promise<void> {
    if (array.byteLength > block.bytes) throw new RangeError("The array is longer than its block.");
    await this.prepare();
    for (let at = 0; at < array.byteLength; at += COPY_BYTES) {
      const bytes = bytesOf(array).subarray(at, at + COPY_BYTES);
      // A message would carry the whole buffer behind a view.
      await this.host.ask("write", block.at + at, this.host.instance ? bytes : bytes.slice());
      await this.run.poll();
    }
  }

  /** A copy of `block`. */
  async read<T extends NumberArray>(block: Block<T>): Promise<T> {
    await this.prepare();
    const array = new block.type(block.length);
    for (let at = 0; at < block.bytes; at += COPY_BYTES) {
      const range = [block.at + at, Math.min(COPY_BYTES, block.bytes - at)] as const;
      bytesOf(array).set(this.host.instance?.view(...range) ?? (await this.host.ask("read", ...range)), at);
      await this.run.poll();
    }
    return array;
  }

  /** The value of a record's field. */
  async readField<F extends Record<string, Value>>(type: RecordType<F>, record: Block, name: keyof F): Promise<number> {
    return (await this.view(type.field(record, name)))[0];
  }

  /** Like `read`, but with no copy where the memory is within reach. It is stale once the memory changes or grows. */
  async view<T extends NumberArray>(block: Block<T>): Promise<T> {
    await this.prepare();
    if (!this.host.instance) return this.read(block);
    return new block.type(this.host.instance.view(0, 0).buffer, block.at, block.length);
  }

  /**
   * For a light engine, once it has allocated everything: its kernels as plain functions, and its memory, in which an
   * index is an address. It is for kernels that run for microseconds, where awaiting a call would cost more.
   */
  async direct(): Promise<{ kernels: K; bytes: Uint8Array }> {
    await this.prepare();
    const { instance } = this.host as Required<Host>;
    return { kernels: instance.kernels as K, bytes: instance.view(0, this.top + SLACK) };
  }

  /** One call on one thread. It cannot be interrupted, so keep it to some tens of milliseconds. */
  async call<N extends keyof K & string>(kernel: N, ...args: CallArguments<K[N]>): Promise<number> {
    await this.prepare();
    const result = await this.host.ask("call", kernel, numbers(args));
    await this.run.poll();
    return result;
  }

  /** Calls `kernel(task, ...args)` for each task, on all threads. Keep a task between 20 µs and 10 ms. */
  parallel<N extends keyof K & string>(kernel: N, tasks: number, ...args: TaskArguments<K[N]>): Promise<void> {
    return this.pipeline([this.stage(kernel, tasks, ...args)]);
  }

  stage<N extends keyof K & string>(kernel: N, tasks: number, ...args: TaskArguments<K[N]>): Stage {
    return { kernel, tasks, args: numbers(args) };
  }

  /**
   * Runs the stages in order, each on all threads, and repeats that `rounds` times. Kernels can read `round`.
   * With `inBackground`, the helpers begin alone, and this thread first does whatever else is waiting.
   */
  async pipeline(stages: Stage[], rounds = 1, { inBackground = false } = {}): Promise<void> {
    await this.prepare();
    const start = performance.now();
    const delegates = inBackground && Boolean(this.helpers?.length);
    let done = await this.host.ask("begin", stages, rounds, delegates ? 0 : this.helpers ? SLICE_MS : SOLO_MS);
    if (delegates) await nextTurn();
    if (stages.some(({ tasks }) => tasks > 1)) this.soloMs += performance.now() - start;
    this.startHelpers();
    try {
      while (done < 1) {
        await this.run.poll(done);
        done = await this.host.ask("resume", SLICE_MS);
        this.startHelpers();
      }
    } catch (error) {
      await this.host.ask("abandon");
      throw error;
    }
    await this.run.poll(1);
  }

  close(): void {
    this.host.stop();
    for (const stop of this.helpers?.splice(0) ?? []) stop();
    if (this.setup.memory && this.untouched > LARGE_BYTES) collectSoon();
  }

  /** A page's own thread may not wait for others, so it works alone. */
  private startHelpers(): void {
    if (this.soloMs < SOLO_MS || this.turn?.held === false || (onPage && this.host.instance)) return;
    this.helpers ??= Array.from({ length: this.threads - 1 }, (_, i) =>
      startHelper(this.program, { ...this.setup, thread: i + 1 }),
    );
  }

  private async prepare(): Promise<void> {
    if (this.unprepared === Infinity) return;
    if (this.top > LARGE_BYTES) await this.turn?.granted;
    const dirty = [this.unprepared, Math.min(this.top, this.untouched)] as const;
    this.unprepared = Infinity;
    this.untouched = Math.max(this.untouched, this.top);
    if (!(await this.host.ask("prepare", this.top + SLACK, ...dirty))) {
      const limit = addressSpaceLimit();
      if (limit === Infinity) throw tooLarge(this.top, "this system gives it");
      throw tooLarge(
        this.top,
        `the ${size(this.setup.mostBytes)} that it can have under a ulimit -v of ${size(limit)}`,
      );
    }
  }
}

function align(address: number): number {
  return Math.ceil(address / SLACK) * SLACK;
}

function numbers(args: unknown): number[] {
  return (args as Value[]).map(toNumber);
}

function size(bytes: number): string {
  return bytes < 2 ** 30 ? `${Math.round(bytes / 2 ** 20)} MiB` : `${(bytes / 2 ** 30).toFixed(1)} GiB`;
}

function tooLarge(bytes: number, limit: string): RelvecError {
  return new RelvecError(
    `This job needs at least ${size(bytes)} of memory, more than ${limit}. Use less data or shorter vectors.`,
  );
}
