// The program of a report's page. The build turns it into a string.
import type { ReportData } from "./data/data.js";
import { fromParts } from "./data/parts.js";
import { auditView } from "./views/audit.js";
import { classifierView } from "./views/classifier.js";
import { ClusterView } from "./views/cluster.js";
import { compareView } from "./views/compare.js";
import { type Child, h, inTurn } from "./views/dom.js";
import { explainView } from "./views/explain.js";
import { summaryView } from "./views/parts.js";
import { suggestView } from "./views/suggest.js";
import { addThemeButton } from "./views/theme.js";

function viewOf(data: ReportData): Child {
  if (data.kind === "cluster") return new ClusterView(data).element;
  if (data.kind === "explain") return explainView(data);
  if (data.kind === "audit") return auditView(data, { decisions: data.decisions });
  if (data.kind === "suggest") return suggestView(data, { decisions: data.decisions });
  if (data.kind === "compare") return compareView(data);
  return classifierView(data);
}

let resumed = 0;

async function pauseIfBusy(): Promise<void> {
  if (performance.now() - resumed < 20) return;
  await inTurn(() => {});
  resumed = performance.now();
}

addThemeButton();
const parts = [...document.scripts].filter(({ type }) => type === "application/json");
fromParts<ReportData>(parts, pauseIfBusy).then((data) =>
  inTurn(() => document.querySelector("main")?.append(h("div.stack", {}, summaryView(data), viewOf(data)))),
);
