import { nextTurn } from "../platform/runtime.js";

/**
 * Runs the jobs one at a time, and yields their results. A job starts before the previous result is yielded, so that
 * its helper threads are busy while the caller writes that result and the next job is read. No result waits for input.
 */
export async function* overlapped<R>(jobs: AsyncIterator<() => Promise<R>>): AsyncGenerator<R> {
  let running: Promise<R> | undefined;
  let stopped = false;
  const run = async (step: Promise<IteratorResult<() => Promise<R>>>): Promise<{ result: R } | undefined> => {
    const { done, value: job } = await step;
    if (done || stopped) return undefined;
    running = job();
    return { result: await running };
  };
  let current = run(jobs.next());
  let ahead = handled(jobs.next());
  try {
    for (let ended = await current; ended; ended = await current) {
      current = handled(run(ahead));
      await nextTurn();
      ahead = handled(jobs.next());
      yield ended.result;
    }
  } finally {
    stopped = true;
    await running?.catch(() => {});
    // This waits behind any read, and the input may have stalled.
    const closed = handled(Promise.resolve(jobs.return?.()));
    await Promise.race([closed, nextTurn()]);
  }
}

/** A failure is thrown when the promise is awaited, which may be later or never. */
function handled<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
