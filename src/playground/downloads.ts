// The buttons that download, and the guard against leaving with something that would be lost.

import { download } from "../report/views/dom.js";
import { decisionsFile } from "../report/views/review.js";
import type { Download } from "./files.js";
import type { Inputs } from "./inputs.js";
import { job } from "./jobs.js";
import { dismissNotices } from "./notices.js";
import { isCurrent, state } from "./state.js";
import { describeWork, isWorkKept } from "./storage.js";

/** The result of `train` whose model the user has. */
let savedModel: Inputs | undefined;

async function save(kind: Download | "decisions"): Promise<void> {
  const { inputs } = state;
  const { train } = state.results;
  dismissNotices();
  const file =
    kind === "decisions"
      ? new File([await decisionsFile(inputs.decisions)], "decisions.csv")
      : await job("Preparing the download", (ask) => ask("download", inputs, kind));
  if (!file) return;
  const stem = inputs.pairs?.name.replace(/\.\w+(\.gz)?$/, "").replaceAll(" ", "-");
  download(file, `${stem}-${file.name}`);
  if (kind === "train-model") savedModel = train;
}

export function setUpDownloads(): void {
  for (const button of document.querySelectorAll<HTMLElement>("[data-download]")) {
    button.onclick = () => save(button.dataset.download as Download);
  }
  addEventListener("beforeunload", (event) => {
    const losesModel = isCurrent("train") && state.results.train !== savedModel;
    if (losesModel || (!isWorkKept() && describeWork(state.inputs))) event.preventDefault();
  });
}
