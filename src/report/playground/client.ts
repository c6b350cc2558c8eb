// The page's end of the workbench.
import type { Progress, RunOptions } from "../../engine/run.js";
import type { Workbench } from "./workbench.js";

export type Method = keyof Workbench;
export type Arguments<M extends Method> = Parameters<Workbench[M]> extends [unknown, ...infer Rest] ? Rest : never;
export type Result<M extends Method> = Awaited<ReturnType<Workbench[M]>>;

/** Without a `call`, it cancels the call of that id. */
export interface Request {
  id: number;
  call?: { method: Method; args: unknown[] };
}

/** The first says only that the workbench is there. */
export interface Reply {
  id: number;
  progress?: Progress;
  value?: unknown;
  error?: string;
}

/** Where a policy blocks the worker, the workbench shares the page's thread. */
async function connect(): Promise<Worker | MessagePort> {
  try {
    const worker = new Worker(new URL("worker.js", document.baseURI), { type: "module" });
    await new Promise((resolve, reject) => Object.assign(worker, { onmessage: resolve, onerror: reject }));
    return worker;
  } catch {
    const { port1, port2 } = new MessageChannel();
    (await import("./worker.js")).serve(port2);
    return port1;
  }
}

const listeners = new Map<number, (reply: Reply) => void>();
let calls = 0;
const connection = connect().then((port) => {
  port.onmessage = ({ data }: MessageEvent<Reply>) => listeners.get(data.id)?.(data);
  return port;
});

/** A call that is cancelled too late still resolves, so that the page and the workbench always agree. */
export async function ask<M extends Method>(run: RunOptions, method: M, ...args: Arguments<M>): Promise<Result<M>> {
  const port = await connection;
  run.signal?.throwIfAborted();
  const id = ++calls;
  const cancel = (): void => port.postMessage({ id } satisfies Request);
  run.signal?.addEventListener("abort", cancel);
  port.postMessage({ id, call: { method, args } } satisfies Request);
  return new Promise<Result<M>>((resolve, reject) => {
    listeners.set(id, ({ progress, value, error }) => {
      if (progress) return run.onProgress?.(progress);
      listeners.delete(id);
      run.signal?.removeEventListener("abort", cancel);
      if (error) reject(new Error(error));
      else resolve(value as Result<M>);
    });
  });
}
