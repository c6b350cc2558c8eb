// node train.node.mjs pairs.csv
import { writeFile } from "node:fs/promises";
import { loadModel, readPairs, train } from "relvec";

const { model, scores } = await train(await readPairs(process.argv[2]), { onWarning: console.warn });
console.log(
  `accuracy ${scores.accuracy.toFixed(2)}, against ${scores.baselines.majority.accuracy.toFixed(2)} by guessing`,
);
await writeFile("relations.model", model.toBytes());

const saved = await loadModel("relations.model");
const rows = await saved.predict([
  { head: "maple", tail: "tree" },
  { head: "tall", tail: "short" },
]);
for (const { head, predicted, tail } of rows) console.log(`${head} is ${predicted} ${tail}`);
