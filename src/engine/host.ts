// Where a job's lead instance lives: on the calling thread, or in a worker when the calling thread draws a page.
import { startThread } from "../platform/worker.js";
import { Instance, type ThreadSetup } from "./instance.js";

type Operation = "prepare" | "read" | "write" | "call" | "begin" | "resume" | "abandon";

export interface HostRequest {
  operation: Operation;
  args: unknown[];
}

export interface HostReply {
  value?: unknown;
  error?: string;
}

export interface Host {
  /** Present when the memory can be reached from this thread. */
  instance?: Instance;
  ask<M extends Operation>(operation: M, ...args: Parameters<Instance[M]>): Promise<ReturnType<Instance[M]>>;
  stop(): void;
}

/** Loaded late, since a page that labels a few pairs starts no thread. */
export async function threadProgram(): Promise<string> {
  return (await import("../generated/thread.js")).threadSource;
}

export function localHost(setup: ThreadSetup): Host {
  const instance = Instance.start(setup);
  return {
    instance,
    ask: async (operation, ...args) => Reflect.apply(instance[operation], instance, args),
    stop: () => instance.queue.fail(),
  };
}

/** Resolves to undefined where workers are blocked. */
export async function workerHost(setup: ThreadSetup): Promise<Host | undefined> {
  const waiting: ((reply: HostReply) => void)[] = [];
  const thread = startThread<HostReply>(
    await threadProgram(),
    (reply) => waiting.shift()?.(reply),
    () => {
      for (const settle of waiting.splice(0)) settle({ error: "The worker thread stopped." });
    },
  );
  const send = <T>(message: ThreadSetup | HostRequest): Promise<T> =>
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
  return { ask: (operation, ...args) => send({ operation, args }), stop: thread.stop };
}

export function startHelper(program: string, setup: ThreadSetup): () => void {
  const ignore = (): void => {};
  const thread = startThread(program, ignore, ignore);
  thread.send(setup);
  return thread.stop;
}
