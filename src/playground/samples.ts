// A sample for each kind of user, which opens in the tab that is made for it.

import { byId } from "../report/views/dom.js";
import type { Task } from "./inputs.js";
import { loadPairs } from "./loading.js";
import { dismissNotices } from "./notices.js";
import { openTab, watchInput } from "./state.js";

/** With more than one file, the first is a glossary. */
const SAMPLES: Record<string, { tab: Task; files: string[] }> = {
  graph: { tab: "audit", files: ["atlas.ttl"] },
  documents: { tab: "cluster", files: ["glossary.csv", "fields.txt", "water.txt", "woods.md"] },
  wordnet: { tab: "cluster", files: ["wordnet-pairs.tsv"] },
  model: { tab: "train", files: ["pairs.csv"] },
};

async function open({ tab, files }: (typeof SAMPLES)[string]): Promise<void> {
  dismissNotices();
  const { samples } = await import("../generated/samples.js");
  const [file, ...documents] = files.map((name) => new File([samples[name]], name));
  if (!(await loadPairs({ file, ...(documents.length && { documents }) }))) return;
  openTab(tab);
  byId(tab).scrollIntoView({ block: "nearest" });
  if (tab !== "cluster") byId(`${tab}-run`).click();
}

export function setUpSamples(): void {
  for (const button of document.querySelectorAll<HTMLElement>("[data-sample]")) {
    button.onclick = () => open(SAMPLES[button.dataset.sample as string]);
  }
  byId("samples-open").onclick = () => {
    byId("samples").hidden = !byId("samples").hidden;
  };
  watchInput("pairs", (pairs) => {
    byId("samples").hidden = Boolean(pairs);
    byId("samples-open").hidden = !pairs;
  });
}
