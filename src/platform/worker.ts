import { builtin } from "./runtime.js";

export interface Thread {
  send(message: unknown, transfer?: ArrayBuffer[]): void;
  stop(): void;
}

/**
 * Runs `source` on another thread, which never keeps a script alive.
 * `onError` hears of a thread that is blocked or has died, and is never called before this returns.
 */
export function startThread<T>(source: string, onMessage: (message: T) => void, onError: () => void): Thread {
  try {
    if (builtin) {
      const worker = new (builtin("node:worker_threads").Worker)(source, { eval: true, execArgv: [] });
      worker.on("message", onMessage).on("error", onError).unref();
      return { send: (message, transfer) => worker.postMessage(message, transfer), stop: () => worker.terminate() };
    }
    const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    const worker = new Worker(url);
    URL.revokeObjectURL(url);
    worker.onmessage = (event) => onMessage(event.data);
    worker.onerror = (event) => {
      event.preventDefault();
      onError();
    };
    return { send: (message, transfer = []) => worker.postMessage(message, transfer), stop: () => worker.terminate() };
  } catch {
    queueMicrotask(onError);
    return { send() {}, stop() {} };
  }
}

/** Inside a thread: hands each message from its starter to `onMessage`, and returns the way to answer. */
export function listenToStarter<T>(onMessage: (message: T) => void): Thread["send"] {
  const port = builtin?.("node:worker_threads").parentPort;
  if (port) {
    port.on("message", onMessage);
    return (message, transfer) => port.postMessage(message, transfer);
  }
  self.onmessage = (event) => onMessage(event.data);
  return (message, transfer) => self.postMessage(message, { transfer });
}
