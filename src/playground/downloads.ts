import { byId, h } from "../report/views/dom.js";
import { type Ask, job } from "./jobs.js";
import type { Task } from "./workbench.js";

const NAMES: Record<Task, [file: string, title: string]> = {
  cluster: ["clusters", "Clusters of"],
  train: ["test", "Training on"],
  audit: ["audit", "Audit of"],
};

/** `source` gives the name of the pairs' file. */
export function setUpDownloads(source: () => string): void {
  const offer = (id: string, ending: string, make: (ask: Ask) => Promise<Blob>): void => {
    byId(id).onclick = () =>
      job("Preparing the download", async (ask) => {
        const href = URL.createObjectURL(await make(ask));
        const stem = source()
          .replace(/\.\w+(\.gz)?$/, "")
          .replaceAll(" ", "-");
        h("a", { href, download: `${stem}${ending}` }).click();
        window.onbeforeunload = null;
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      });
  };
  for (const task of Object.keys(NAMES) as Task[]) {
    const [file, title] = NAMES[task];
    offer(`${task}-rows`, `-${file}.csv`, (ask) => ask("rows", task));
    offer(`${task}-report`, `-${file}.html`, (ask) => ask("report", task, `${title} ${source()}`));
  }
  offer("train-model", ".model", (ask) => ask("model"));
}
