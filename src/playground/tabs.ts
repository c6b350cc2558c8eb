// Each task's tab: running it, showing its result, and marking that result once its inputs have changed.

import { byId, type Child, fill } from "../report/views/dom.js";
import { changesSince, DATA, type Inputs, type Task } from "./inputs.js";
import { type Ask, job } from "./jobs.js";
import { dismissNotices } from "./notices.js";
import { isCurrent, openTab, outdatedBy, recordResult, state, watch } from "./state.js";

const INPUT_NAMES: Record<keyof Inputs, string> = {
  pairs: "the pairs",
  vectors: "the vectors",
  terms: "the names for terms",
  measure: "the measure",
  k: "the number of clusters",
  lesson: "what to learn",
  model: "the kind of model",
  names: "a cluster's name",
  labels: "the labels",
  decisions: "the decisions",
};

function youChanged(keys: (keyof Inputs)[]): string {
  return `you changed ${new Intl.ListFormat("en-GB").format(keys.map((key) => INPUT_NAMES[key]))}`;
}

interface TaskOptions<Data> {
  /** What the job is called. */
  title: string;
  compute(ask: Ask, inputs: Inputs): Promise<Data>;
  show(data: Data, inputs: Inputs): void;
  /** The inputs that the task has chosen for itself. */
  chosen?(data: Data): Partial<Inputs>;
  /** Whether it runs by itself while its tab is open. */
  follows?: boolean;
}

export function showResult(task: Task, ...content: Child[]): void {
  fill(byId(`${task}-result`), content);
}

/** Wires a tab to its task, and returns the way to run it. */
export function setUpTask<Data>(
  task: Task,
  { title, compute, show, chosen, follows }: TaskOptions<Data>,
): () => Promise<void> {
  let running: { inputs: Inputs; controller: AbortController } | undefined;
  /** What the last run started from, so that one that fails is not tried for ever. */
  let tried: Inputs | undefined;

  const run = async (): Promise<void> => {
    running?.controller.abort();
    const own = { inputs: state.inputs, controller: new AbortController() };
    const { inputs } = own;
    running = own;
    tried = inputs;
    draw();
    const work = async (ask: Ask): Promise<void> => {
      const data = await compute(ask, inputs);
      // One that was cancelled too late is shown, since the workbench has it for the downloads.
      if (inputs.pairs !== state.inputs.pairs) return;
      show(data, inputs);
      recordResult(task, { ...inputs, ...chosen?.(data) });
    };
    await job(title, work, own.controller);
    if (running === own) running = undefined;
    refresh();
  };
  const draw = (): void => {
    const changed = outdatedBy(task);
    const panel = byId(task);
    panel.ariaBusy = String(Boolean(running));
    panel.classList.toggle("done", task in state.results);
    panel.classList.toggle("outdated", changed.length > 0);
    byId(`${task}-outdated`).textContent = changed.length
      ? `Out of date: ${youChanged(changed)} since this was made.`
      : "";
    for (const control of panel.querySelectorAll<HTMLButtonElement>(`[data-download^=${task}-]`)) {
      control.disabled = !isCurrent(task);
    }
    if (!running && !(task in state.results)) showResult(task);
  };
  const refresh = (): void => {
    const changed = running ? changesSince(task, running.inputs, state.inputs) : [];
    // A result on other data is of no use, whereas one with other settings is current again when they return.
    const replaced = changed.filter((key) => DATA.includes(key as "pairs") || (follows && key === "measure"));
    if (replaced.length) running?.controller.abort(follows ? undefined : youChanged(replaced));
    draw();
    const isWanted = follows && state.tab === task && state.inputs.pairs && !isCurrent(task);
    if (isCurrent(task)) tried = undefined;
    if (isWanted && !running && (!tried || changesSince(task, tried, state.inputs).length)) run();
  };

  const start = (): Promise<void> => {
    dismissNotices();
    return run();
  };
  byId(`${task}-run`).onclick = start;
  watch(refresh);
  return start;
}

export function setUpTabs(): void {
  const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
  const taskOf = (tab: HTMLElement) => tab.getAttribute("aria-controls") as Task;
  const open = (tab: HTMLElement): void => {
    openTab(taskOf(tab));
    tab.focus();
  };
  tabs.forEach((tab, i) => {
    tab.onclick = () => open(tab);
    tab.onkeydown = ({ key }) => {
      if (key === "ArrowRight") open(tabs[(i + 1) % tabs.length]);
      if (key === "ArrowLeft") open(tabs[(i || tabs.length) - 1]);
    };
  });
  // The history's state outlasts a reload.
  openTab(history.state ?? state.tab);
  watch(() => {
    if (history.state !== state.tab) history.replaceState(state.tab, "");
    document.body.classList.toggle("loaded", Boolean(state.inputs.pairs));
    for (const tab of tabs) {
      const isOpen = taskOf(tab) === state.tab;
      tab.ariaSelected = String(isOpen);
      tab.tabIndex = isOpen ? 0 : -1;
      byId(taskOf(tab)).hidden = !isOpen;
    }
  });
}
