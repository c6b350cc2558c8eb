// The tab that clusters.
import { MEASURES, type Measure } from "../methods/upgma/measures.js";
import { ClusterView } from "../report/views/cluster.js";
import { byId, h, inTurn } from "../report/views/dom.js";
import { summaryView } from "../report/views/parts.js";
import { ask } from "./client.js";
import { job } from "./jobs.js";
import { showResult } from "./tabs.js";

const SLIDER_END = 60;

/** Not a job: a name must be kept even if the jobs are cancelled. */
function rename(members: number[], name: string): void {
  ask({}, "rename", members, name);
  // Leaving the page would lose the names, until they are downloaded.
  window.onbeforeunload = (event) => event.preventDefault();
}

/** Returns the way to cluster from the start. */
export function setUpClustering(): () => void {
  const [slider, field] = [byId<HTMLInputElement>("k-slider"), byId<HTMLInputElement>("k")];
  const measure = byId<HTMLSelectElement>("measure");
  measure.append(...MEASURES.map((name) => h("option", {}, name)));
  /** What is on the page. */
  let shown: { view: ClusterView; k: number; measure: string } | undefined;
  let cutting = false;

  const setK = (k: number): void => {
    slider.value = field.value = String(k);
  };
  const cluster = async (k?: number): Promise<void> => {
    const { value } = measure;
    await job("Clustering", async (ask) => {
      const data = await ask("cluster", { measure: (value as Measure) || undefined, k });
      const { clusters, labels } = data.cut;
      field.max = String(labels.length);
      slider.max = String(Math.min(labels.length, Math.max(SLIDER_END, clusters.length)));
      setK(clusters.length);
      await inTurn(() => {
        const view = new ClusterView(data, rename);
        shown = { view, k: clusters.length, measure: value };
        showResult("cluster", summaryView(data), view.element);
      });
    });
    if (shown && measure.value === value) measure.value = shown.measure;
  };
  /** Follows the slider: the values that it passes during one cut are skipped. */
  const cut = async (): Promise<void> => {
    if (cutting) return;
    cutting = true;
    await job("Clustering", async (ask) => {
      while (shown && field.validity.valid && shown.k !== field.valueAsNumber) {
        const k = field.valueAsNumber;
        const cut = await ask("cut", k);
        shown.k = k;
        await inTurn(() => shown?.view.showCut(cut));
      }
    });
    cutting = false;
    if (shown && field.validity.valid) setK(shown.k);
  };

  slider.oninput = () => {
    field.value = slider.value;
    cut();
  };
  field.onchange = () => {
    if (!field.reportValidity()) return;
    slider.value = field.value;
    cut();
  };
  measure.onchange = () => cluster(shown?.k);
  byId("cluster-run").onclick = () => cluster();
  return () => {
    shown = undefined;
    showResult("cluster");
    cluster();
  };
}
