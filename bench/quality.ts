// How good the networks are on public data sets, through the public API.
// node --import tsx bench/quality.ts --data DIR [--vectors FILE] [--seed N] [--threads N] [NAME…]
// DIR holds wn18rr/text/{train,test}.txt and lexical/{BLESS,ROOT09,EVALution}/{train,test}.tsv.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadVectors, type Pair, readPairs, train } from "../src/index.js";
import { Random } from "../src/util/random.js";
import { HOME } from "./inputs.js";
import { peer } from "./runners.js";
import { type Cell, markdownTable } from "./table.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    data: { type: "string" },
    vectors: { type: "string", default: join(HOME, "english.bin") },
    seed: { type: "string", default: "1" },
    threads: { type: "string" },
  },
});
const { data } = values;
if (!data) throw new Error("Name the folder of data sets with --data.");
const seed = Number(values.seed);
const common = { seed, threads: values.threads ? Number(values.threads) : undefined };
const options = { ...common, vectors: await loadVectors(values.vectors) };

const wn18rr = (part: string) => readPairs(join(data, `wn18rr/text/${part}.txt`), { columns: "head,relation,tail" });
const lexical = (name: string, part: string) =>
  readPairs(join(data, `lexical/${name}/${part}.tsv`), { columns: "head,tail,relation" });

/** What was measured, its value, and the bounds within which it should lie. */
type Figure = [what: string, value: number | undefined, least?: number, most?: number];

/** The chance that a positive ranks above a negative, with ties as a half. */
function auc(positives: number[], negatives: number[]): number {
  let wins = 0;
  for (const positive of positives) for (const negative of negatives) wins += (Math.sign(positive - negative) + 1) / 2;
  return wins / (positives.length * negatives.length);
}

const LEXICAL = { BLESS: 0.94, ROOT09: 0.915, EVALution: 0.63 };

const CHECKS: Record<string, () => Promise<Figure[]>> = {
  async paper() {
    const [file, test, vectors] = ["wn18rr-train.tsv", "wn18rr-test.tsv", "wn18rr.bin"].map((name) => join(HOME, name));
    const theirs = (await peer("mlp.py", [file], { test, vectors })).answer.scores.accuracy;
    const { scores } = await train(await readPairs(file), {
      ...common,
      test: await readPairs(test),
      vectors,
      paper: true,
    });
    return [
      ["The paper's MLP in PyTorch: accuracy", theirs],
      ["The paper's MLP: accuracy", scores?.accuracy, theirs - 0.01],
    ];
  },

  async wn18rr() {
    const test = await wn18rr("test");
    const { model, scores } = await train(await wn18rr("train"), { ...options, test });
    const tails = new Random(seed).shuffle(test.map(({ tail }) => tail));
    const swapped = test.map(({ head }, i) => ({ head, tail: tails[i] }));
    const plausibilities = async (pairs: Pair[]) => (await model.predict(pairs)).map((row) => row.plausibility ?? 0);
    return [
      ["WN18RR: accuracy", scores?.accuracy, 0.97],
      ["WN18RR: calibration error", scores?.calibrationError, undefined, 0.03],
      ["WN18RR: AUC of plausibility", auc(await plausibilities(test), await plausibilities(swapped)), 0.97],
    ];
  },

  async terms() {
    const pairs = await wn18rr("train");
    const { scores: plain } = await train(pairs, { ...options, split: "terms", features: ["concat", "product"] });
    const { scores } = await train(pairs, { ...options, split: "terms" });
    return [
      ["WN18RR, new terms, without graph: accuracy", plain?.accuracy],
      ["WN18RR, new terms: accuracy", scores?.accuracy, (plain?.accuracy ?? 0) - 0.01],
    ];
  },

  async lexical() {
    const figures: Figure[] = [];
    for (const [name, least] of Object.entries(LEXICAL)) {
      const { scores } = await train(await lexical(name, "train"), { ...options, test: await lexical(name, "test") });
      figures.push([`${name}: weighted F1`, scores?.weightedF1, least]);
    }
    return figures;
  },

  async few() {
    const figures: Figure[] = [];
    for (const name of Object.keys(LEXICAL)) {
      const seen: Record<string, number> = {};
      const pairs = new Random(seed).shuffle([...(await lexical(name, "train"))]).filter(({ relation = "" }) => {
        seen[relation] = (seen[relation] ?? 0) + 1;
        return seen[relation] <= 5;
      });
      for (const model of ["logistic", "mlp"] as const) {
        const { scores } = await train(pairs, { ...options, model, test: await lexical(name, "test") });
        figures.push([`${name}, five examples of each relation, ${model}: weighted F1`, scores?.weightedF1]);
      }
    }
    return figures;
  },
};

const rows: Cell[][] = [];
for (const name of positionals.length ? positionals : Object.keys(CHECKS)) {
  if (!Object.hasOwn(CHECKS, name)) throw new Error(`${name} is not one of ${Object.keys(CHECKS).join(", ")}.`);
  console.error(`Measuring ${name}`);
  for (const [what, value = Number.NaN, least, most] of await CHECKS[name]()) {
    const target = least ? `at least ${least.toFixed(3)}` : most ? `under ${most}` : "";
    const met = value >= (least ?? 0) && value < (most ?? Infinity);
    if (!met) process.exitCode = 1;
    rows.push([what, value.toFixed(4), met ? target : `MISSED: ${target}`]);
  }
}
process.stdout.write(markdownTable(["Figure", "Value", "Target"], rows));
