// The program of a report's page. The build turns it into a string.
import type { ReportData } from "./data/data.js";
import { auditView } from "./views/audit.js";
import { classifierView } from "./views/classifier.js";
import { ClusterView } from "./views/cluster.js";
import { compareView } from "./views/compare.js";
import { byId, type Child, h, inTurn } from "./views/dom.js";
import { explainView } from "./views/explain.js";
import { summaryView } from "./views/parts.js";
import { suggestView } from "./views/suggest.js";
import { addThemeButton } from "./views/theme.js";

function viewOf(data: ReportData): Child {
  if (data.kind === "cluster") return new ClusterView(data).element;
  if (data.kind === "explain") return explainView(data);
  if (data.kind === "audit") return auditView(data);
  if (data.kind === "suggest") return suggestView(data);
  if (data.kind === "compare") return compareView(data);
  return classifierView(data);
}

addThemeButton();
inTurn(() => {
  const data: ReportData = JSON.parse(byId("data").textContent);
  inTurn(() => document.querySelector("main")?.append(h("div.stack", {}, summaryView(data), viewOf(data))));
});
