// What every module exports for the engine, and what a task may know about where it runs.
// Globals belong to the instance, so each thread has its own. Static data is shared: keep it read-only.

/** This thread's index, for finding its scratch space. No result may depend on it. */
export let thread: i32 = 0;

/** Which pass over its pipeline the current task belongs to. */
export let round: i32 = 0;

export function enter(threadIndex: i32, roundIndex: i32): void {
  thread = threadIndex;
  round = roundIndex;
}

export function heapBase(): usize {
  return __heap_base;
}
