// Where a job's lead instance lives: on the calling thread, or in a worker when that would keep a page busy.
import { builtin, onPage } from "../platform/runtime.js";
import { startThread, type Thread } from "../platform/worker.js";
import { Instance, type ThreadSetup } from "./instance.js";

/** No call takes long on a memory of this size, and it is soon copied. */
const SMALL_BYTES = 1 << 24;
/** A job of this length would spend as long again on a worker's start and its messages. */
const SHORT_MS = 100;

type Operation = "prepare" | "read" | "write" | "call" | "begin" | "resume" | "abandon" | "restore";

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

/**
 * Starts on the page's thread, since a worker and its messages would take longer than a tiny job does. A job that grows
 * or lasts moves to a worker between two operations. Where workers are blocked, it stays.
 */
export function pageHost(setup: ThreadSetup): Host {
  let host = localHost(setup);
  let busyMs = 0;
  let isSettled = false;
  const move = async (): Promise<void> => {
    isSettled = true;
    const worker = await workerHost(setup);
    await worker?.ask("restore", (host.instance as Instance).save());
    host = worker ?? host;
  };
  return {
    get instance() {
      return host.instance;
    },
    async ask(operation, ...args) {
      const grows = operation === "prepare" && (args[0] as number) > SMALL_BYTES;
      if (!isSettled && (grows || busyMs >= SHORT_MS)) await move();
      const start = performance.now();
      const answer = host.ask(operation, ...args);
      busyMs += performance.now() - start;
      return answer;
    },
    stop: () => host.stop(),
  };
}

/** Resolves to undefined where workers are blocked. */
async function workerHost(setup: ThreadSetup): Promise<Host | undefined> {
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

/**
 * In a browser's worker, a helper whose job has ended waits this long for the next. Firefox can hang for good when a
 * worker starts another just after it has stopped one.
 */
const IDLE_MS = 10_000;
const idle: { thread: Thread; timer: ReturnType<typeof setTimeout> }[] = [];

/** Returns the function to call once the job's queue has been stopped. */
export function startHelper(program: string, setup: ThreadSetup): () => void {
  const ignore = (): void => {};
  const kept = idle.pop();
  clearTimeout(kept?.timer);
  const thread = kept?.thread ?? startThread(program, ignore, ignore);
  thread.send(setup);
  if (builtin || onPage) return thread.stop;
  return () => void idle.push({ thread, timer: setTimeout(() => idle.shift()?.thread.stop(), IDLE_MS) });
}
