import { auditView } from "../report/views/audit.js";
import { byId } from "../report/views/dom.js";
import { summaryView } from "../report/views/parts.js";
import { addThemeButton } from "../report/views/theme.js";
import { setUpClustering } from "./clustering.js";
import { setUpDownloads } from "./downloads.js";
import { setUpInputs } from "./inputs.js";
import { job, setUpJobs } from "./jobs.js";
import { setUpTabs, showResult } from "./tabs.js";
import { setUpTraining } from "./training.js";

let source = "";
const [restartClustering, restartTraining] = [setUpClustering(), setUpTraining()];
addThemeButton();
setUpJobs();
setUpTabs();
setUpDownloads(() => source);
setUpInputs((pairs) => {
  source = pairs.name;
  document.body.classList.add("loaded");
  showResult("audit");
  restartTraining(pairs);
  restartClustering();
});
byId("audit-run").onclick = () =>
  job("Auditing", async (ask) => {
    const data = await ask("audit");
    showResult("audit", summaryView(data), auditView(data));
  });
byId("unserved").remove();
