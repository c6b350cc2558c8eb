// Makes docs/report.png, the picture in the README: the map of a report on the built-in sample of WordNet's pairs.
// Usage, after `npm run build`: node --import tsx scripts/picture.ts
import { cluster, report } from "../dist/index.js";
import { samplePairs } from "../src/pairs/sample/pairs.js";
import { launchChromium } from "../test/support/browser.js";

// All of the sample would make the file larger than 150 kB.
const html = await report(await cluster(samplePairs().slice(0, 2400)));
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 960, height: 900 } });
await page.setContent(html);
await page.waitForSelector("canvas[aria-busy=false]");
await page.getByRole("region", { name: "Map" }).screenshot({ path: "docs/report.png" });
await browser.close();
