// The tab that clusters.

import { MEASURES, type Measure } from "../methods/upgma/measures.js";
import { ClusterView } from "../report/views/cluster.js";
import { byId, h } from "../report/views/dom.js";
import { summaryView } from "../report/views/parts.js";
import { withName } from "./names.js";
import { dismissNotices } from "./notices.js";
import { outdatedBy, state, update, watchInput } from "./state.js";
import { setUpTask, showResult } from "./tabs.js";

const SLIDER_END = 60;

export function setUpClustering(): void {
  const [slider, field] = [byId<HTMLInputElement>("k-slider"), byId<HTMLInputElement>("k")];
  const measure = byId<HTMLSelectElement>("measure");
  let view: ClusterView | undefined;

  setUpTask("cluster", {
    title: "Clustering",
    follows: true,
    async compute(ask, inputs) {
      const isSameTree =
        "cluster" in state.results && outdatedBy("cluster").every((key) => key === "k" || key === "names");
      return isSameTree && inputs.k ? { cut: await ask("cut", inputs) } : ask("cluster", inputs);
    },
    show(data, inputs) {
      const k = data.cut.clusters.length;
      if ("used" in data) {
        // The view puts each later cut into `data`.
        view = new ClusterView(data, (members, name) => {
          const rows = Int32Array.from(members, (member) => data.used[member]);
          update({ names: withName(state.inputs.names, { name, rows, k: data.cut.clusters.length }) }, "cluster");
        });
        showResult("cluster", summaryView(data), view.element);
        field.max = String(data.used.length);
        slider.max = String(Math.min(data.used.length, Math.max(SLIDER_END, k)));
      } else view?.showCut(data.cut);
      // A k that relvec chose stays too, until the user asks for another.
      if (!inputs.k && !state.inputs.k) update({ k });
      slider.value = String(state.inputs.k ?? k);
    },
    chosen: ({ cut }) => ({ k: cut.clusters.length }),
  });

  const choose = (change: { k: number | undefined } | { measure: Measure | undefined }): void => {
    dismissNotices();
    update(change);
  };
  measure.append(...MEASURES.map((name) => h("option", {}, name)));
  measure.onchange = () => choose({ measure: (measure.value as Measure) || undefined });
  slider.oninput = () => choose({ k: slider.valueAsNumber });
  field.onchange = () => field.reportValidity() && choose({ k: field.valueAsNumber });
  byId("k-auto").onclick = () => choose({ k: undefined });
  watchInput("measure", (name = "" as Measure) => {
    measure.value = name;
  });
  watchInput("k", (k) => {
    field.value = String(k ?? "");
    if (k) slider.value = field.value;
  });
}
