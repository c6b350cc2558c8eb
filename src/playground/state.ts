// The one owner of the page's state. A control only calls `update`, and shows what `watch` tells it.

import { changesSince, type Inputs, NO_WORK, type Task } from "./inputs.js";

interface State {
  inputs: Inputs;
  tab: Task;
  /** For each result on the page, the inputs that it came from. */
  results: Partial<Record<Task, Inputs>>;
}

const current: State = { inputs: NO_WORK, tab: "cluster", results: {} };
export const state: Readonly<State> = current;
const watchers: (() => void)[] = [];

/** Calls `watcher` now, and after each change. */
export function watch(watcher: () => void): void {
  watchers.push(watcher);
  watcher();
}

/** Calls `watcher` with an input now, and whenever that is replaced. */
export function watchInput<K extends keyof Inputs>(key: K, watcher: (value: Inputs[K]) => void): void {
  let seen: unknown = watcher;
  watch(() => {
    if (seen === current.inputs[key]) return;
    seen = current.inputs[key];
    watcher(current.inputs[key]);
  });
}

function notify(): void {
  for (const watcher of watchers) watcher();
}

/** `shownIn` is a task whose result already shows the change, as that of `cluster` shows a name that was typed in it. */
export function update(change: Partial<Inputs>, shownIn?: Task): void {
  const { inputs, results } = current;
  current.inputs = { ...inputs, ...change };
  const shown = shownIn && results[shownIn];
  if (shown) results[shownIn] = { ...shown, ...change };
  if (current.inputs.pairs !== inputs.pairs) current.results = {};
  notify();
}

export function openTab(tab: Task): void {
  current.tab = tab;
  notify();
}

export function recordResult(task: Task, inputs: Inputs): void {
  current.results[task] = inputs;
  notify();
}

/** The inputs that have changed since a task's result was made. */
export function outdatedBy(task: Task): (keyof Inputs)[] {
  const then = current.results[task];
  return then ? changesSince(task, then, current.inputs) : [];
}

export function isCurrent(task: Task): boolean {
  return task in current.results && !outdatedBy(task).length;
}
