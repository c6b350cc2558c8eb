// V8 reserves 10 GiB of address space for each wasm memory, unless Node is told at its start to check bounds instead.
import { addressSpaceLimit } from "../platform/limits.js";

const FLAG = "--disable-wasm-trap-handler";
/** Room for a dozen memories, which is more than any command has at once. */
const AMPLE_BYTES = 2 ** 37;

export function needsRestart(): boolean {
  return addressSpaceLimit() < AMPLE_BYTES && !process.execArgv.includes(FLAG);
}

/** Runs the same command in a Node that fits under `ulimit -v`, and ends as that does. */
export async function restart(): Promise<void> {
  const { spawn } = await import("node:child_process");
  const args = [...process.execArgv, FLAG, ...process.argv.slice(1)];
  // A shell hands over `<(command)` as an open file.
  const files = [0, 1, 2, ...args.flatMap((arg) => /\/fd\/(\d+)$/.exec(arg)?.[1] ?? []).map(Number)];
  const stdio = Array.from({ length: Math.max(...files) + 1 }, (_, fd) => (files.includes(fd) ? fd : "ignore"));
  // glibc would reserve 64 MiB for each thread.
  const child = spawn(process.execPath, args, { stdio, env: { MALLOC_ARENA_MAX: "1", ...process.env } });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => {
    if (!signal) process.exit(code ?? 1);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}
