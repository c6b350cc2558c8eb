import { instantiateSync } from "@assemblyscript/loader";
import { RelvecError } from "../util/errors.js";
import { type Exports, type Stage, TaskQueue } from "./task-queue.js";

const PAGE_BYTES = 1 << 16;
/** 32 MiB. A system that refuses this much refuses any. */
const LEAST_PAGES = 1 << 9;

/** What a thread needs to take part in a job. Without a memory, it makes one of its own. */
export interface ThreadSetup {
  module: WebAssembly.Module;
  memory?: WebAssembly.Memory;
  mostBytes: number;
  queue: ArrayBufferLike;
  thread: number;
}

interface Snapshot {
  bytes: Uint8Array;
  variables: unknown[];
}

/** A memory that can grow to `mostBytes`, or as near to that as the system will reserve. */
export function newMemory(shared: boolean, mostBytes: number): WebAssembly.Memory {
  for (let maximum = Math.max(1, Math.ceil(mostBytes / PAGE_BYTES)); ; maximum >>= 1) {
    try {
      return new WebAssembly.Memory({ initial: 1, maximum, shared });
    } catch {
      if (maximum > LEAST_PAGES) continue;
      throw new RelvecError(
        "This system gives WebAssembly no memory. Under a limit on address space, such as ulimit -v, raise the limit or set NODE_OPTIONS=--disable-wasm-trap-handler.",
      );
    }
  }
}

/** One thread's wasm instance. Everything here is synchronous, and takes only what a message can carry. */
export class Instance {
  private constructor(
    readonly kernels: Exports,
    private readonly memory: WebAssembly.Memory,
    readonly queue: TaskQueue,
  ) {}

  static start({ module, mostBytes, memory = newMemory(false, mostBytes), queue, thread }: ThreadSetup): Instance {
    // The loader's asynchronous call looks at `Response`, which makes Node load its whole HTTP client.
    const kernels = instantiateSync(module, { env: { memory } }).instance.exports as Exports;
    return new Instance(kernels, memory, new TaskQueue(queue, kernels, memory, thread));
  }

  /** Grows the memory to hold `bytes`, and zeroes a range that was used before. Returns false if the system refuses. */
  prepare(bytes: number, dirtyStart: number, dirtyEnd: number): boolean {
    const pages = Math.ceil((bytes - this.memory.buffer.byteLength) / PAGE_BYTES);
    try {
      if (pages > 0) this.memory.grow(pages);
    } catch {
      return false;
    }
    if (dirtyEnd > dirtyStart) this.view(dirtyStart, dirtyEnd - dirtyStart).fill(0);
    return true;
  }

  /** All that another instance needs to go on in this one's place. It must already have any memory that is shared. */
  save(): Snapshot {
    const { buffer } = this.memory;
    const bytes = new Uint8Array(buffer instanceof ArrayBuffer ? buffer : new ArrayBuffer(0));
    return { bytes, variables: this.variables().map(({ value }) => value) };
  }

  restore({ bytes, variables }: Snapshot): void {
    this.prepare(bytes.length, 0, 0);
    this.write(0, bytes);
    for (const [i, variable] of this.variables().entries()) variable.value = variables[i];
    this.queue.takeOver();
  }

  view(at: number, bytes: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, at, bytes);
  }

  read(at: number, bytes: number): Uint8Array {
    return this.view(at, bytes).slice();
  }

  write(at: number, bytes: Uint8Array): void {
    this.view(at, bytes.length).set(bytes);
  }

  call(kernel: string, args: number[]): number {
    return this.kernels[kernel](...args);
  }

  /** Opens a pipeline and leads it for one slice. Returns the share that is done. */
  begin(stages: Stage[], rounds: number, ms: number): number {
    this.queue.open(stages, rounds);
    return this.resume(ms);
  }

  resume(ms: number): number {
    return this.queue.lead(performance.now() + ms);
  }

  abandon(): void {
    this.queue.abandon();
  }

  /** The kernels' own variables, which the build exports as `$0`, `$1` and so on. */
  private variables(): WebAssembly.Global[] {
    return Object.entries<unknown>(this.kernels).flatMap(([name, value]) =>
      name[0] === "$" ? [value as WebAssembly.Global] : [],
    );
  }
}
