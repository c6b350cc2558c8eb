// The page's end of the workbench.
import type { RunOptions } from "../engine/run.js";
import type { Operation, OperationArguments, OperationResult, PageMessage, WorkbenchMessage } from "./messages.js";

/** A table could not be read, but might be with another choice of columns. */
export class ColumnsError extends Error {}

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

const listeners = new Map<number, (reply: WorkbenchMessage) => void>();
let calls = 0;
const connection = connect().then((port) => {
  port.onmessage = ({ data }: MessageEvent<WorkbenchMessage>) => listeners.get(data.id)?.(data);
  return port;
});

/** A call that is cancelled too late still resolves, so that the page and the workbench always agree. */
export async function ask<M extends Operation>(
  run: RunOptions,
  operation: M,
  ...args: OperationArguments<M>
): Promise<OperationResult<M>> {
  const port = await connection;
  run.signal?.throwIfAborted();
  const id = ++calls;
  const cancel = (): void => port.postMessage({ id } satisfies PageMessage);
  run.signal?.addEventListener("abort", cancel);
  port.postMessage({ id, call: { operation, args } } satisfies PageMessage);
  return new Promise<OperationResult<M>>((resolve, reject) => {
    listeners.set(id, ({ progress, value, error, asksForColumns }) => {
      if (progress) return run.onProgress?.(progress);
      listeners.delete(id);
      run.signal?.removeEventListener("abort", cancel);
      if (error) reject(asksForColumns ? new ColumnsError(error) : new Error(error));
      else resolve(value as OperationResult<M>);
    });
  });
}
