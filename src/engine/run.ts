import { coreCount, exhaustedHeap } from "../platform/limits.js";
import { nextTurn } from "../platform/runtime.js";
import { RelvecError, wholeNumber } from "../util/errors.js";

export interface Progress {
  stage: string;
  /** The share of this stage that is done, from 0 to 1. */
  fraction: number;
  /** A few words on how it is going, such as the loss. */
  detail?: string;
}

export interface RunOptions {
  /** The most threads to use. Default, and most: one for each core. */
  threads?: number;
  /** Cancels the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Hears of anything that was left out or guessed. Results list the same messages as `warnings`. */
  onWarning?: (message: string) => void;
}

/** Seconds by stage, and their `total`. */
export type Seconds = Record<string, number> & { total: number };

/** How long work may go on before other events get a turn. */
export const SLICE_MS = 25;

/** One call of the library from start to end: its stages, progress, warnings and cancellation. */
export class Run {
  readonly threads: number;
  readonly warnings: string[] = [];
  /** Goes out with each report of progress until the stage ends. */
  detail: string | undefined;
  private readonly laps = new Map<string, number>();
  private current = "";
  private stageStart = performance.now();
  private sliceStart = this.stageStart;
  private reached = 0;
  private goal = 0;

  constructor(readonly options: RunOptions = {}) {
    this.threads = Math.min(coreCount(), wholeNumber("threads", options.threads ?? coreCount(), 1, 1024));
  }

  /** Ends the current stage and starts another. A name that comes again adds to its time. */
  stage(name: string): void {
    this.options.signal?.throwIfAborted();
    this.lap();
    this.current = name;
    this.detail = undefined;
    this.reached = this.goal = 0;
    this.options.onProgress?.({ stage: name, fraction: 0 });
  }

  /** Says that the next piece of work, such as one `engine.parallel`, brings the stage to this fraction. */
  towards(fraction: number): void {
    this.reached = this.goal;
    this.goal = Math.min(1, Math.max(this.goal, fraction));
  }

  /**
   * Await this often in long work, with the share of the current piece that is done. Once a slice, it reports
   * progress and lets other events run. It throws if the run was cancelled.
   */
  async poll(share = 0): Promise<void> {
    const fraction = this.reached + share * (this.goal - this.reached);
    if (share === 1) this.reached = this.goal;
    if (performance.now() - this.sliceStart >= SLICE_MS) {
      this.options.onProgress?.({ stage: this.current, fraction, detail: this.detail });
      checkHeap();
      await nextTurn();
      this.sliceStart = performance.now();
    }
    this.options.signal?.throwIfAborted();
  }

  warn(message: string): void {
    if (this.warnings.includes(message)) return;
    this.warnings.push(message);
    this.options.onWarning?.(message);
  }

  seconds(): Seconds {
    this.lap();
    const total = [...this.laps.values()].reduce((sum, ms) => sum + ms, 0);
    const entries = [...this.laps, ["total", total] as const].map(([name, ms]) => [name, Math.round(ms) / 1000]);
    return Object.fromEntries(entries);
  }

  private lap(): void {
    const now = performance.now();
    if (this.current) this.laps.set(this.current, (this.laps.get(this.current) ?? 0) + now - this.stageStart);
    this.stageStart = now;
  }
}

function checkHeap(): void {
  const limit = exhaustedHeap();
  if (!limit) return;
  throw new RelvecError(
    `This job has all but filled the ${limit} MiB that Node allows for JavaScript objects, such as pairs. Use less data, or allow more with NODE_OPTIONS=--max-old-space-size=${2 * limit}.`,
  );
}
