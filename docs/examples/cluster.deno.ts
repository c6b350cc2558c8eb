// deno run --allow-read cluster.deno.ts pairs.csv
import { cluster, readPairs } from "relvec";

const pairs = await readPairs(Deno.args[0], { onWarning: console.warn });
const { clusters } = await cluster(pairs, { k: 3, onWarning: console.warn });
for (const { size, typical } of clusters) {
  console.log(`${size} pairs like ${typical.map(({ head, tail }) => `${head}–${tail}`).join(", ")}`);
}
