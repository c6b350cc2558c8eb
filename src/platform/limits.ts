// What the system lets this process use: cores, address space and JavaScript heap.
import { builtin } from "./runtime.js";

/** Deno heeds a quota by itself, and would ask the user before it read these files. */
const node = "Deno" in globalThis ? undefined : builtin;

/** The part of V8's heap limit that is for new objects. */
const YOUNG_BYTES = 48 * 2 ** 20;
/** The share of the rest at which V8 begins to give up: with garbage, and without. */
const FULL_HEAP = { used: 0.85, live: 0.8 };
/** What can outlive a collection between two looks at the heap. A small heap's share would not hold it. */
const SLICE_BYTES = 24 * 2 ** 20;

/** One of Linux's own files, or "" where there is none. */
function systemFile(path: string): string {
  try {
    return node?.("node:fs").readFileSync(path, "latin1") ?? "";
  } catch {
    return "";
  }
}

/** The cores' worth of time that the process's control group, and those above it, allow. Node 20 does not look. */
export function cpuQuota(read = systemFile): number {
  const groups = read("/proc/self/cgroup");
  const [, legacy] = /^\d+:(?:\w+,)*cpu(?:,\w+)*:(.*)/m.exec(groups) ?? [];
  const path = (legacy ?? /^0::(.*)/m.exec(groups)?.[1] ?? "").split("/").filter(Boolean);
  const files = legacy ? ["cpu.cfs_quota_us", "cpu.cfs_period_us"] : ["cpu.max"];
  let least = Infinity;
  for (let depth = 0; depth <= path.length; depth++) {
    const folder = [legacy ? "/sys/fs/cgroup/cpu" : "/sys/fs/cgroup", ...path.slice(0, depth)].join("/");
    const [quota, period] = files.flatMap((name) => read(`${folder}/${name}`).split(" ")).map(Number);
    if (quota > 0 && period > 0) least = Math.min(least, quota / period);
  }
  return least;
}

let cores: number | undefined;

export function coreCount(): number {
  cores ??= Math.min(
    globalThis.navigator?.hardwareConcurrency ?? builtin?.("node:os").availableParallelism() ?? 1,
    Math.ceil(cpuQuota()),
  );
  return cores;
}

let collect: (() => void) | undefined;

function collectGarbage(): void {
  if (!collect) node?.("node:v8").setFlagsFromString("--expose-gc");
  collect ??= node?.("node:vm").runInNewContext("gc");
  collect?.();
}

let addressLimit: number | undefined;

/** In bytes: what `ulimit -v` has set, or Infinity. */
export function addressSpaceLimit(): number {
  addressLimit ??= Number(/^Max address space +(\d+)/m.exec(systemFile("/proc/self/limits"))?.[1] ?? Infinity);
  return addressLimit;
}

export function addressSpaceLeft(): number {
  if (addressSpaceLimit() === Infinity) return Infinity;
  // The memories of ended jobs hold their space until they are collected.
  collectGarbage();
  return addressSpaceLimit() - 1024 * Number(/^VmSize:\s*(\d+)/m.exec(systemFile("/proc/self/status"))?.[1] ?? 0);
}

/** The heap's limit in MiB, if it is all but reached. At the limit V8 ends the process, and nothing can catch that. */
export function exhaustedHeap(): number | undefined {
  if (!node) return undefined;
  const v8 = node("node:v8");
  const limit = v8.getHeapStatistics().heap_size_limit - YOUNG_BYTES;
  const share = (): number => (v8.getHeapStatistics().used_heap_size + SLICE_BYTES) / limit;
  if (share() < FULL_HEAP.used) return undefined;
  collectGarbage();
  return share() < FULL_HEAP.live ? undefined : Math.round(limit / 2 ** 20);
}
