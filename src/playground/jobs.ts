// The user's requests, one at a time, with the bar that shows their progress, their errors and the way to cancel.

import type { RunOptions } from "../engine/run.js";
import { byId, setStyles } from "../report/views/dom.js";
import { Queue } from "../util/queue.js";
import { ask } from "./client.js";
import type { Operation, OperationArguments, OperationResult } from "./messages.js";

export type Ask = <M extends Operation>(operation: M, ...args: OperationArguments<M>) => Promise<OperationResult<M>>;

const STAGES: Record<string, string> = {
  read: "reading",
  vectors: "looking the terms up",
  represent: "placing the pairs",
  prepare: "preparing",
  link: "building the tree",
  cut: "cutting the tree",
  map: "drawing the map",
  train: "fitting",
  refit: "fitting on all pairs",
  score: "scoring",
};

const queue = new Queue();
/** The jobs that run or wait, and whether each loads a file. */
const pending = new Map<AbortController, boolean>();

/** For when the input changes: files that are being loaded are still wanted, but the work on the old ones is not. */
export function cancelWork(): void {
  for (const [controller, loading] of pending) if (!loading) controller.abort();
}

function cancelAll(): void {
  for (const controller of pending.keys()) controller.abort();
}

function showError(message: string): void {
  byId("error-text").textContent = message;
  byId("error").hidden = !message;
}

function showProgress(title: string): RunOptions["onProgress"] {
  byId("job-title").textContent = title;
  const show: RunOptions["onProgress"] = ({ stage, fraction, detail }) => {
    byId("job-stage").textContent = [STAGES[stage] ?? stage, detail].filter(Boolean).join(", ");
    byId("progress").ariaValueNow = String(Math.round(100 * fraction));
    setStyles(byId("progress"), { "--done": `${100 * fraction}%` });
  };
  show({ stage: "", fraction: 0 });
  return show;
}

/** Runs `work` after the jobs before it. It never rejects: an error is shown on the page. */
export async function job(title: string, work: (ask: Ask) => Promise<void>, { loading = false } = {}): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  if (!pending.size) showError("");
  pending.set(controller, loading);
  byId("job").hidden = false;
  try {
    await queue.add(() => {
      const run = { signal, onProgress: showProgress(title) };
      return work((operation, ...args) => ask(run, operation, ...args));
    }, signal);
  } catch (error) {
    if (!signal.aborted) showError((error as Error).message);
  }
  pending.delete(controller);
  byId("job").hidden = !pending.size;
}

export function setUpJobs(): void {
  byId("cancel").onclick = cancelAll;
  byId("dismiss").onclick = () => showError("");
  addEventListener("keydown", ({ key, target }) => {
    // In a search box, Escape clears the search.
    if (key === "Escape" && !(target as Element).matches("[type=search]")) cancelAll();
  });
}
