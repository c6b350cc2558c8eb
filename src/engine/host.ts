// Where a job's lead instance lives: on the calling thread, or in a worker when the calling thread draws a page.
import { threadSource } from "../generated/thread.js";
import { startThread } from "../platform/worker.js";
import { Machine, type Setup } from "./machine.js";

type Method = "prepare" | "read" | "write" | "call" | "begin" | "resume" | "abandon";

export interface Request {
  method: Method;
  args: unknown[];
}

export interface Reply {
  value?: unknown;
  error?: string;
}

export interface Host {
  /** Present when the memory can be reached from this thread. */
  machine?: Machine;
  ask<M extends Method>(method: M, ...args: Parameters<Machine[M]>): Promise<ReturnType<Machine[M]>>;
  stop(): void;
}

export function localHost(setup: Setup): Host {
  const machine = Machine.start(setup);
  return {
    machine,
    ask: async (method, ...args) => Reflect.apply(machine[method], machine, args),
    stop: () => machine.board.fail(),
  };
}

/** Resolves to undefined where workers are blocked. */
export async function workerHost(setup: Setup): Promise<Host | undefined> {
  const waiting: ((reply: Reply) => void)[] = [];
  const thread = startThread<Reply>(
    threadSource,
    (reply) => waiting.shift()?.(reply),
    () => {
      for (const settle of waiting.splice(0)) settle({ error: "The worker thread stopped." });
    },
  );
  const send = <T>(message: Setup | Request): Promise<T> =>
    new Promise((resolve, reject) => {
      waiting.push(({ value, error }) => (error ? reject(new Error(error)) : resolve(value as T)));
      thread.send(message);
    });
  try {
    await send(setup);
  } catch {
    thread.stop();
    return undefined;
  }
  return { ask: (method, ...args) => send({ method, args }), stop: thread.stop };
}

export function startHelper(setup: Setup): () => void {
  const ignore = (): void => {};
  const thread = startThread(threadSource, ignore, ignore);
  thread.send(setup);
  return thread.stop;
}
