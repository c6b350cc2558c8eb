// How threads share work. The lead thread writes a pipeline to the queue, and every thread takes the next task from a
// shared counter, once all tasks of earlier stages are done. A thread holds nothing while it waits, and none is ever
// counted on, so one that starts late, sleeps or gets no core only makes the job slower.

/** `tasks` calls of `kernel(task, ...args)`, in any order and on any thread. */
export interface Stage {
  kernel: string;
  tasks: number;
  args: number[];
}

export type Exports = Record<string, (...args: number[]) => number>;

// The counters, each on a cache line of its own. NEXT and DONE run on from one pipeline to the next, and wrap, so a
// thread that comes late to a pipeline finds it used up.
const NEXT = 0;
const DONE = 16;
/** Odd while the lead writes a plan. */
const GENERATION = 32;
const PLAN_LENGTH = 33;
const FAILED = 34;
const COUNTER_BYTES = 192;
const QUEUE_BYTES = 1 << 16;

/** About a tenth of a millisecond: stages can be shorter than the time that it takes to wake a thread. */
const SPINS = 20_000;
/** A helper's time at work beyond its time spent waiting counts up to this. At its negative, the helper pauses. */
const CREDIT_MS = 10;
/** Each pause is twice as long as the one before, until the helper has earned full credit again. */
const PAUSE_MS = { first: 10, longest: 1280 };

export function newQueueBuffer(shared: boolean): ArrayBufferLike {
  return shared ? new SharedArrayBuffer(QUEUE_BYTES) : new ArrayBuffer(QUEUE_BYTES);
}

export class TaskQueue {
  private readonly counters: Int32Array;
  /** Memory size, the first task's number, rounds, then each stage's kernel, tasks, argument count and arguments. */
  private readonly plan: Float64Array;
  private readonly names: string[];
  private stages: { kernel: Exports[string]; first: number; end: number; args: number[] }[] = [];
  private base = 0;
  private tasksPerRound = 0;
  private taskCount = 0;
  private credit = 0;
  private pause = PAUSE_MS.first;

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
    const { counters, names } = this;
    const words = stages.flatMap(({ kernel, tasks, args }) => [names.indexOf(kernel), tasks, args.length, ...args]);
    const plan = [this.memory.buffer.byteLength, Atomics.load(counters, NEXT), rounds, ...words];
    Atomics.add(counters, GENERATION, 1);
    this.plan.set(plan);
    Atomics.store(counters, PLAN_LENGTH, plan.length);
    Atomics.add(counters, GENERATION, 1);
    if (stages.some(({ tasks }) => tasks > 1)) Atomics.notify(counters, GENERATION);
    this.adopt(plan);
  }

  /** Lets this thread lead the pipeline that another has opened, if any. */
  takeOver(): void {
    this.adopt(this.plan.slice(0, Math.max(3, this.counters[PLAN_LENGTH])));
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
    return open ? Math.min(this.count(DONE) / (this.taskCount || 1), 0.999999) : 1;
  }

  /** Withdraws the tasks that are left, and waits for those that are running. */
  abandon(): void {
    const end = this.base + this.taskCount;
    this.awaitDone((Atomics.exchange(this.counters, NEXT, end) - this.base) >>> 0);
    Atomics.store(this.counters, DONE, end);
    Atomics.notify(this.counters, DONE);
  }

  /** A helper's part. Returns when the queue has failed. */
  help(): void {
    const { counters } = this;
    try {
      while (!Atomics.load(counters, FAILED)) {
        const generation = Atomics.load(counters, GENERATION);
        const plan = this.plan.slice(0, Atomics.load(counters, PLAN_LENGTH));
        // Unlike a load, an addition keeps the copy before it.
        if (generation % 2 === 0 && Atomics.add(counters, GENERATION, 0) === generation) {
          this.adopt(plan);
          while (this.runTask());
        }
        this.awaitChange(GENERATION, generation);
      }
    } catch {
      this.fail();
    }
  }

  /** Stops every thread after its current task, for good. */
  fail(): void {
    Atomics.store(this.counters, FAILED, 1);
    for (const counter of [DONE, GENERATION, FAILED]) Atomics.notify(this.counters, counter);
  }

  private adopt(plan: ArrayLike<number>): void {
    // A thread can learn late that another one grew the memory; growing by nothing brings it up to date.
    if (this.memory.buffer.byteLength < plan[0]) this.memory.grow(0);
    this.stages = [];
    let first = 0;
    for (let at = 3; at < plan.length; at += 3 + plan[at + 2]) {
      const args = [0];
      for (let i = 0; i < plan[at + 2]; i++) args.push(plan[at + 3 + i]);
      this.stages.push({ kernel: this.kernels[this.names[plan[at]]], first, end: first + plan[at + 1], args });
      first += plan[at + 1];
    }
    this.base = plan[1];
    this.tasksPerRound = first;
    this.taskCount = first * plan[2];
  }

  /** A counter's value within this pipeline. */
  private count(counter: number): number {
    return (Atomics.load(this.counters, counter) - this.base) >>> 0;
  }

  /** Waits for the next task, and runs it unless another thread is quicker. Returns false if none is left. */
  private runTask(): boolean {
    const { counters, base, thread } = this;
    const number = this.count(NEXT);
    if (number >= this.taskCount) return false;
    const place = number % this.tasksPerRound;
    const roundStart = number - place;
    let index = 0;
    while (this.stages[index].end <= place) index++;
    const { kernel, first, end, args } = this.stages[index];

    const asked = thread && performance.now();
    if (!this.awaitDone(roundStart + first)) return false;
    const ready = thread && performance.now();
    const own = (base + number) | 0;
    if (Atomics.compareExchange(counters, NEXT, own, own + 1) === own) {
      args[0] = place - first;
      this.kernels.enter(thread, roundStart / this.tasksPerRound);
      kernel(...args);
      if ((Atomics.add(counters, DONE, 1) + 1 - base) >>> 0 === roundStart + end) Atomics.notify(counters, DONE);
    }
    if (thread) this.pauseIfIdle(ready - asked, performance.now() - ready);
    return true;
  }

  /** A helper that waits more than it works has no core of its own, or too little to do, and is in the others' way. */
  private pauseIfIdle(waited: number, worked: number): void {
    this.credit = Math.min(CREDIT_MS, this.credit + worked - waited);
    if (this.credit === CREDIT_MS) this.pause = PAUSE_MS.first;
    if (this.credit > -CREDIT_MS) return;
    Atomics.wait(this.counters, FAILED, 0, this.pause);
    this.pause = Math.min(2 * this.pause, PAUSE_MS.longest);
    // So that the next trial is short.
    this.credit = 1 - CREDIT_MS;
  }

  private awaitDone(tasks: number): boolean {
    while (!Atomics.load(this.counters, FAILED)) {
      const done = this.count(DONE);
      if (done >= tasks) return true;
      this.awaitChange(DONE, (this.base + done) | 0);
    }
    return false;
  }

  private awaitChange(counter: number, value: number): void {
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(this.counters, counter) !== value) return;
    // The time limit catches a failure that is announced just before the wait begins.
    Atomics.wait(this.counters, counter, value, 1000);
  }
}
