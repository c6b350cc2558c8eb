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

/** No text can end the script. A browser decodes ASCII twice as fast, so text that has little else is made all ASCII. */
function escaped(json: string): string {
  const unicode = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const safe = json.replaceAll("<", unicode);
  const ascii = safe.replace(/[^ -~]/g, unicode);
  return ascii.length < 1.25 * safe.length ? ascii : safe;
}

export async function reportHtml(result: Reportable, options: ReportOptions): Promise<string> {
  const data = await reportData(result, options);
  const title = (options.title ?? TITLES[data.kind]).replace(
    /[&<>]|[^ -~]/gu,
    (character) => `&#${character.codePointAt(0)};`,
  );
  const scripts = toParts(data).map(
    (json, i) => `<script type="application/json"${i ? "" : ' id="data"'}>${escaped(json)}</script>`,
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
