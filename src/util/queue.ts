/** Runs asynchronous work one piece at a time, in order of arrival. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  /** Work that is cancelled while it waits rejects at once, and never starts. */
  add<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      const cancel = (): void => reject(signal?.reason);
      if (signal?.aborted) return cancel();
      signal?.addEventListener("abort", cancel);
      this.last = this.last
        .then(() => {
          signal?.removeEventListener("abort", cancel);
          signal?.throwIfAborted();
          return work();
        })
        .then(resolve, reject);
    });
  }
}
