// Gábor, Zargayouna, Tellier, Buscaldi and Charnois 2017, Tables 1 to 5. The constants are the paper's figures.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readPairs } from "../../src/pairs/read.js";
import { formatRows } from "../../src/pairs/write.js";
import type { Answer } from "../runners.js";
import { beside, printTable, relvec, type Settings } from "./run.js";

const INSTANCES: Record<string, number> = {
  "Cause-Effect": 979,
  "Component-Whole": 978,
  "Entity-Destination": 789,
  "Product-Producer": 775,
  "Entity-Origin": 762,
  "Member-Collection": 729,
  "Message-Topic": 622,
  "Instrument-Agency": 517,
  "Content-Container": 486,
};

/** Classes found at k = 9; precision, recall and F at k = 9, 20 and 30; purity over the two ranges of k. */
const PUBLISHED: Record<string, { found: number; scores: Record<number, number[]>; purity: number[] }> =
  Object.fromEntries(
    Object.entries({
      first: [5, 0.17, 0.2086, 0.1873, 0.3429, 0.1642, 0.2221, 0.3855, 0.1712, 0.2371, 0.294, 0.3291],
      add: [6, 0.1918, 0.1973, 0.1945, 0.2434, 0.1843, 0.2098, 0.2714, 0.1726, 0.211, 0.3059, 0.3578],
      concat: [6, 0.2031, 0.2115, 0.2072, 0.2718, 0.2116, 0.238, 0.3331, 0.1862, 0.2389, 0.3107, 0.3737],
      "in-out-add": [8, 0.2635, 0.2192, 0.2393, 0.2947, 0.2076, 0.2436, 0.3548, 0.1947, 0.2514, 0.3235, 0.3674],
      mult: [7, 0.1824, 0.1493, 0.1642, 0.3405, 0.1886, 0.2428, 0.3037, 0.1995, 0.2408, 0.2575, 0.3235],
      "in-out-mult": [5, 0.1102, 0.1232, 0.1163, 0.2711, 0.1432, 0.1874, 0.3916, 0.1304, 0.1957, 0.2119, 0.2587],
      diff: [5, 0.3762, 0.0918, 0.1476, 0.2997, 0.1161, 0.1674, 0.377, 0.1318, 0.1953, 0.2297, 0.3058],
    }).map(([measure, [found, ...rest]]) => [
      measure,
      { found, scores: { 9: rest.slice(0, 3), 20: rest.slice(3, 6), 30: rest.slice(6, 9) }, purity: rest.slice(9) },
    ]),
  );

const RANGES = [
  [10, 20, 30, 40, 50],
  [60, 70, 80, 90, 100],
];

function vectorsFor({ data, out, corpus }: Settings): Record<string, string> {
  if (!corpus) {
    return { vectors: join(data, "semeval2010/cbow-in.bin"), contextVectors: join(data, "semeval2010/cbow-out.bin") };
  }
  const output = join(out, "cbow.bin");
  relvec("word2vec", [corpus], { dimensions: 400, window: 10, output });
  return { vectors: output };
}

export async function gabor(settings: Settings): Promise<void> {
  const file = [join(settings.data, "semeval2010/TRAIN_FILE.TXT")];
  const input = { select: "single-words,no-other,no-direction,lower-case", ...vectorsFor(settings) };
  const k = [9, ...RANGES.flat()];
  const paper = relvec("compare", file, { ...input, paper: true, k });

  // Our own look-up finds more terms than the paper's, so our methods are given just the pairs that it found.
  const output = join(settings.out, "semeval.tsv");
  relvec("cluster", file, { ...input, paper: true, k: 1, output });
  const used = (await readPairs(output)).filter((row) => (row as Answer).cluster);
  const covered = join(settings.out, "semeval-covered.tsv");
  await writeFile(covered, formatRows(used, { columns: ["head", "tail", "relation"] }));
  const ours = relvec("compare", [covered], { ...input, measure: "default,in-out-add", k });

  const audited = join(settings.out, "semeval-audit.tsv");
  relvec("audit", [covered], { ...input, output: audited });
  const worstFirst = await readPairs(audited);
  console.log("## Gábor et al. 2017\n");
  printTable(
    "Table 1. The pairs, with the least and the most suspect of each relation by `audit`",
    ["Relation", "Pairs", "Typical", "Atypical"],
    Object.entries(INSTANCES).map(([relation, instances]) => {
      const own = worstFirst.filter((row) => row.relation === relation).map(({ head, tail }) => `${head}–${tail}`);
      return [relation, beside(own.length, instances), own.at(-1), own[0]];
    }),
  );

  const methods = [
    ...Object.entries(PUBLISHED).map(([measure, published]) => ({
      name: `\`${measure}\``,
      measure,
      from: paper,
      published,
    })),
    { name: "`in-out-add`, centred", measure: "in-out-add", from: ours },
    { name: "relvec's default", measure: "default", from: ours },
  ].map(({ name, measure, from, ...rest }) => ({
    name,
    published: "published" in rest ? rest.published : undefined,
    at: (k: number): Answer => from.rows.find((row: Answer) => row.measure === measure && row.k === k),
  }));
  const classScores = ({ at, published }: (typeof methods)[number], k: number): string[] =>
    ["precision", "recall", "f1"].map((score, i) => beside(at(k)[score], published?.scores[k][i]));

  printTable(
    "Table 2. Class scores of 9 clusters",
    ["Measure", "Classes found", "P", "R", "F", "V-measure", "Largest cluster"],
    methods.map((method) => {
      const { classesFound, vMeasure, largestShare } = method.at(9);
      const largest = `${(100 * largestShare).toFixed(1)}%`;
      return [method.name, beside(classesFound, method.published?.found), ...classScores(method, 9), vMeasure, largest];
    }),
  );
  printTable(
    "Table 3. Class scores of 20 and 30 clusters",
    ["Measure", "P at 20", "R at 20", "F at 20", "P at 30", "R at 30", "F at 30"],
    methods.map((method) => [method.name, ...classScores(method, 20), ...classScores(method, 30)]),
  );
  printTable(
    "Tables 4 and 5. Mean modified purity",
    ["Measure", "k = 10 to 50", "k = 60 to 100"],
    methods.map(({ name, at, published }) => [
      name,
      ...RANGES.map((ks, i) => beside(ks.reduce((sum, k) => sum + at(k).purity, 0) / ks.length, published?.purity[i])),
    ]),
  );
}
