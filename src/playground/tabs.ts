import { byId, type Child, fill } from "../report/views/dom.js";
import type { Task } from "./workbench.js";

/** Shows a task's result, with the controls that need one. Without content, it hides both. */
export function showResult(task: Task, ...content: Child[]): void {
  fill(byId(`${task}-result`), content);
  byId(task).classList.toggle("done", content.length > 0);
}

export function setUpTabs(): void {
  const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
  const open = (chosen: HTMLElement): void => {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls") as string).hidden = tab !== chosen;
    }
    chosen.focus();
  };
  tabs.forEach((tab, i) => {
    tab.onclick = () => open(tab);
    tab.onkeydown = ({ key }) => {
      if (key === "ArrowRight") open(tabs[(i + 1) % tabs.length]);
      if (key === "ArrowLeft") open(tabs[(i || tabs.length) - 1]);
    };
  });
}
