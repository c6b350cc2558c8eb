// Overlapping jobs. The oldest has the turn, and with it the cores and the memory. A few more work alone beside it for as
// long as they stay small, so that a short call does not wait for a long one.
import { addressSpaceLimit } from "../platform/limits.js";
import { untilAborted } from "../util/abort.js";
import { Queue } from "../util/queue.js";

/** Each job's memory reserves 10 GiB of address space. */
const MOST_OPEN = 8;

export interface Turn {
  held: boolean;
  /** Settles when the job has the turn, or is cancelled. */
  granted: Promise<void>;
}

const [arrivals, turns] = [new Queue(), new Queue()];
/** The end of each job that has started. */
const open = new Set<Promise<void>>();

export async function withTurn<T>(work: (turn: Turn) => Promise<T>, signal?: AbortSignal): Promise<T> {
  let end = (): void => {};
  const ended = new Promise<void>((resolve) => {
    end = resolve;
  });
  try {
    await arrivals.add(async () => {
      if (open.size >= (addressSpaceLimit() < Infinity ? 1 : MOST_OPEN)) await untilAborted(Promise.race(open), signal);
      open.add(ended);
    }, signal);
    const turn: Turn = {
      held: false,
      granted: new Promise((resolve, reject) => {
        const hold = (): Promise<void> => {
          turn.held = true;
          resolve();
          return ended;
        };
        turns.add(hold, signal).catch(reject);
      }),
    };
    // A job that never waits for its turn hears of a cancellation when it polls.
    turn.granted.catch(() => {});
    return await work(turn);
  } finally {
    open.delete(ended);
    end();
  }
}
