// How threads share work. The lead thread writes a pipeline to the queue, and every thread takes the next task from a
// shared counter. A task runs once all tasks of earlier stages are done. No thread is ever counted on, so one that
// starts late or not at all only makes the job slower.

/** `tasks` calls of `kernel(task, ...args)`, in any order and on any thread. */
export interface Stage {
  kernel: string;
  tasks: number;
  args: number[];
}

export type Exports = Record<string, (...args: number[]) => number>;

// The counters, each on a cache line of its own.
const NEXT = 0;
const DONE = 16;
const BUSY = 32;
/** Odd while a pipeline is open. */
const GENERATION = 48;
const FAILED = 49;
const COUNTER_BYTES = 256;
const QUEUE_BYTES = 1 << 16;

/** About a tenth of a millisecond: stages can be shorter than the time that it takes to wake a thread. */
const SPINS = 20_000;

export function newQueueBuffer(shared: boolean): ArrayBufferLike {
  return shared ? new SharedArrayBuffer(QUEUE_BYTES) : new ArrayBuffer(QUEUE_BYTES);
}

export class TaskQueue {
  private readonly counters: Int32Array;
  /** Memory size, rounds, stage count, then each stage's kernel, tasks, argument count and arguments. */
  private readonly plan: Float64Array;
  private readonly names: string[];
  private stages: { kernel: Exports[string]; first: number; end: number; args: number[] }[] = [];
  private tasksPerRound = 0;
  private taskCount = 0;

  constructor(
    buffer: ArrayBufferLike,
    private readonly kernels: Exports,
    private readonly memory: WebAssembly.Memory,
    private readonly thread: number,
  ) {
    this.counters = new Int32Array(buffer, 0, COUNTER_BYTES / 4);
    this.plan = new Float64Array(buffer, COUNTER_BYTES);
    this.names = Object.keys(kernels);
  }

  open(stages: Stage[], rounds: number): void {
    const words = stages.flatMap(({ kernel, tasks, args }) => [
      this.names.indexOf(kernel),
      tasks,
      args.length,
      ...args,
    ]);
    this.plan.set([this.memory.buffer.byteLength, rounds, stages.length, ...words]);
    this.readPlan();
    this.counters[NEXT] = this.counters[DONE] = 0;
    Atomics.add(this.counters, GENERATION, 1);
    Atomics.notify(this.counters, GENERATION);
  }

  /** The lead's part. Works until the pipeline ends or the clock passes `deadline`, and returns the share done. */
  lead(deadline: number): number {
    let open = true;
    try {
      while (open && performance.now() < deadline) open = this.runTask();
      if (!open) this.awaitDone(this.taskCount);
    } catch (error) {
      this.fail();
      throw error;
    }
    if (Atomics.load(this.counters, FAILED)) throw new Error("A kernel failed on a worker thread.");
    if (open) return Math.min(Atomics.load(this.counters, DONE) / (this.taskCount || 1), 0.999999);
    this.close();
    return 1;
  }

  /** Withdraws any tasks that are left. The plan may be rewritten only when nobody is reading it. */
  close(): void {
    Atomics.store(this.counters, NEXT, this.taskCount);
    Atomics.add(this.counters, GENERATION, this.counters[GENERATION] & 1);
    for (let busy = Atomics.load(this.counters, BUSY); busy; busy = Atomics.load(this.counters, BUSY)) {
      this.awaitChange(BUSY, busy);
    }
  }

  /** A helper's part. Returns when the queue has failed. */
  help(): void {
    while (!Atomics.load(this.counters, FAILED)) {
      Atomics.add(this.counters, BUSY, 1);
      const generation = Atomics.load(this.counters, GENERATION);
      try {
        if (generation & 1) {
          this.readPlan();
          while (this.runTask());
        }
      } catch {
        this.fail();
      }
      Atomics.sub(this.counters, BUSY, 1);
      Atomics.notify(this.counters, BUSY);
      this.awaitChange(GENERATION, generation);
    }
  }

  /** Stops every thread after its current task, for good. */
  fail(): void {
    Atomics.store(this.counters, FAILED, 1);
    for (const counter of [DONE, BUSY, GENERATION]) Atomics.notify(this.counters, counter);
  }

  private readPlan(): void {
    const { plan } = this;
    // A thread can learn late that another one grew the memory; growing by nothing brings it up to date.
    if (this.memory.buffer.byteLength < plan[0]) this.memory.grow(0);
    this.stages = [];
    let first = 0;
    for (let at = 3; this.stages.length < plan[2]; at += 3 + plan[at + 2]) {
      const args = [0];
      for (let i = 0; i < plan[at + 2]; i++) args.push(plan[at + 3 + i]);
      this.stages.push({ kernel: this.kernels[this.names[plan[at]]], first, end: first + plan[at + 1], args });
      first += plan[at + 1];
    }
    this.tasksPerRound = first;
    this.taskCount = first * plan[1];
  }

  /** Runs one task, or returns false if none is left. */
  private runTask(): boolean {
    const number = Atomics.add(this.counters, NEXT, 1);
    if (number >= this.taskCount) return false;
    const place = number % this.tasksPerRound;
    const roundStart = number - place;
    let index = 0;
    while (this.stages[index].end <= place) index++;
    const { kernel, first, end, args } = this.stages[index];
    if (!this.awaitDone(roundStart + first)) return false;
    args[0] = place - first;
    this.kernels.enter(this.thread, roundStart / this.tasksPerRound);
    kernel(...args);
    if (Atomics.add(this.counters, DONE, 1) + 1 === roundStart + end) Atomics.notify(this.counters, DONE);
    return true;
  }

  private awaitDone(count: number): boolean {
    while (!Atomics.load(this.counters, FAILED)) {
      const done = Atomics.load(this.counters, DONE);
      if (done >= count) return true;
      this.awaitChange(DONE, done);
    }
    return false;
  }

  private awaitChange(counter: number, value: number): void {
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(this.counters, counter) !== value) return;
    // The time limit catches a failure that is announced just before the wait begins.
    Atomics.wait(this.counters, counter, value, 1000);
  }
}
