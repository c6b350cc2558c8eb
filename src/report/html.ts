import { reportHash, reportSource } from "../generated/report.js";
import { styleHash, styleSource } from "../generated/style.js";
import { type Reportable, type ReportData, type ReportOptions, reportData } from "./data/data.js";
import { toParts } from "./data/parts.js";

const TITLES: Record<ReportData["kind"], string> = {
  cluster: "Clusters",
  train: "Training",
  evaluate: "Evaluation",
  explain: "Dimensions of a relation",
  audit: "Audit",
  suggest: "Suggestions",
  compare: "Comparison",
};

/** The page may run its own script and style, and may load and send nothing. */
const POLICY = `default-src 'none'; script-src '${reportHash}'; style-src '${styleHash}'; base-uri 'none'; form-action 'none'`;

export async function reportHtml(result: Reportable, options: ReportOptions): Promise<string> {
  const data = await reportData(result, options);
  const title = (options.title ?? TITLES[data.kind]).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const scripts = toParts(data).map(
    (json, i) => `<script type="application/json"${i ? "" : ' id="data"'}>${json.replaceAll("<", "\\u003c")}</script>`,
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${styleSource}</style>
</head>
<body>
<header><span class="brand">relvec</span><span class="tagline">report</span></header>
<main><h1>${title}</h1><noscript>This report draws its views with JavaScript.</noscript></main>
${scripts.join("\n")}
<script>${reportSource}</script>
</body>
</html>
`;
}
