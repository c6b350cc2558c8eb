// Calls of the workbench, each with a bar that shows its progress and a way to cancel it.

import type { Progress } from "../engine/run.js";
import { button, byId, h, setStyles } from "../report/views/dom.js";
import { ask } from "./client.js";
import type { Operation, OperationArguments, OperationResult } from "./messages.js";
import { dismissNotices, showError, showNote } from "./notices.js";

export type Ask = <M extends Operation>(operation: M, ...args: OperationArguments<M>) => Promise<OperationResult<M>>;

const STAGES: Record<string, string> = {
  read: "reading",
  glossary: "reading the glossary",
  extract: "finding the terms",
  vectors: "looking the terms up",
  represent: "placing the pairs",
  prepare: "preparing",
  link: "building the tree",
  cut: "cutting the tree",
  map: "drawing the map",
  pick: "choosing rows",
  index: "preparing",
  rules: "finding rules",
  ranker: "learning to rank",
  calibrate: "calibrating",
  search: "searching the graph",
  evidence: "gathering the evidence",
  judge: "judging the triples",
  check: "checking the graph",
  train: "fitting",
  refit: "fitting on all pairs",
  score: "scoring",
  rank: "ranking",
};

const running = new Set<AbortController>();

/**
 * It never rejects: an error is shown, and the result is then undefined. If `controller` aborts with a text for its
 * reason, the page says that the job stopped, and why.
 */
export async function job<T>(
  title: string,
  work: (ask: Ask) => Promise<T>,
  controller = new AbortController(),
): Promise<T | undefined> {
  const { signal } = controller;
  const stage = h("span.aside");
  const bar = h("div.progress", { role: "progressbar", "aria-label": title });
  const onProgress = ({ stage: name, fraction, detail }: Progress): void => {
    stage.textContent = [STAGES[name] ?? name, detail].filter(Boolean).join(", ");
    bar.ariaValueNow = String(Math.round(100 * fraction));
    setStyles(bar, { "--done": `${100 * fraction}%` });
  };
  const text = h("p", {}, h("strong", { role: "status" }, title), " ", stage);
  const cancel = button("Cancel", () => controller.abort("it was cancelled"));
  const notice = h("div.notice.job", {}, h("div", {}, text, bar), cancel);
  byId("jobs").append(notice);
  running.add(controller);
  try {
    return await work((operation, ...args) => ask({ signal, onProgress }, operation, ...args));
  } catch (error) {
    if (!signal.aborted) showError((error as Error).message);
    else if (typeof signal.reason === "string") showNote(`${title} stopped: ${signal.reason}.`);
    return undefined;
  } finally {
    running.delete(controller);
    notice.remove();
  }
}

export function setUpJobs(): void {
  byId("error-dismiss").onclick = byId("note-dismiss").onclick = dismissNotices;
  addEventListener("keydown", (event) => {
    const target = event.target as Element;
    if (event.key !== "Escape" || target.closest("dialog")) return;
    if (dismissNotices()) event.preventDefault();
    // In a field, Escape is meant for the field.
    else if (!target.matches("input, select, textarea")) for (const each of running) each.abort("it was cancelled");
  });
}
