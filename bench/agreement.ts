// Checks the trees of `cluster --paper` on public data: against NumPy with fastcluster, with and without the matrix,
// and against similarities worked out here in f64. Prints Markdown tables, and fails if a check does.
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { Run } from "../src/engine/run.js";
import { formatVectors, loadVectors, readPairs, Vectors } from "../src/index.js";
import { cutTree } from "../src/methods/clustering/cut.js";
import { embedPairs } from "../src/methods/clustering/method.js";
import { linkPairs } from "../src/methods/upgma/linkage.js";
import { MEASURES, type Measure } from "../src/methods/upgma/measures.js";
import type { Tree } from "../src/methods/upgma/tree.js";
import { countRelations, scoreClusters } from "../src/metrics/clusters.js";
import { HOME } from "./inputs.js";
import { cli, peer, SCRATCH, setUp } from "./runners.js";
import { type Cell, markdownTable } from "./table.js";

const TOLERANCE = 1e-5;
const LEAST_ARI = 0.99;
const KS = [9, 30, 100, 1000];
/** How many merges of a tree are compared with every cluster that is open at the time. */
const SPOTS = 100;

interface Input {
  pairs: string;
  vectors: string;
  contextVectors?: string;
}

const TREE = join(SCRATCH, "tree.tsv");

function readTree(): Tree {
  return Float64Array.from(readFileSync(TREE, "utf8").trim().split(/\s/).slice(4), Number);
}

async function ours({ pairs, ...vectors }: Input, measure: Measure): Promise<Tree> {
  await cli({ command: "cluster", inputs: [pairs], options: { ...vectors, measure, paper: true, k: 9, tree: TREE } });
  return readTree();
}

async function theirs({ pairs, ...vectors }: Input, measure: Measure): Promise<Tree> {
  await peer("cluster.py", [pairs], { ...vectors, measure, tree: TREE });
  return readTree();
}

async function embedded({ pairs, ...vectors }: Input, measure: Measure) {
  return embedPairs(await readPairs(pairs), { ...vectors, measure, paper: true }, new Run());
}

function verdict(passed: boolean): string {
  if (!passed) process.exitCode = 1;
  return passed ? "ok" : "FAILED";
}

/** A row of the first table. Ties leave a tree open: a few change some heights, and many change its clusters. */
function compare(name: string, a: Tree, b: Tree, ties: "none" | "few" | "many" = "none"): Cell[] {
  const gap = a.reduce((most, value, i) => (i % 4 === 2 ? Math.max(most, Math.abs(value - b[i])) : most), 0);
  const aris = KS.map((k) => {
    const names = Array.from({ length: k }, (_, cluster) => String(cluster));
    return scoreClusters(countRelations(cutTree(a, k), k, cutTree(b, k), names))?.ari ?? 0;
  });
  const agree = a.length === b.length && (ties === "few" || gap <= TOLERANCE) && Math.min(...aris) >= LEAST_ARI;
  return [name, gap.toExponential(1), ...aris, ties === "many" ? "" : verdict(agree)];
}

function dot(x: Float64Array, y: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i] * y[i];
  return sum;
}

/** A row of the second table: a tree under `add` is rebuilt from the sums of its clusters' unit vectors. */
async function replay(name: string, input: Input, tree: Tree): Promise<Cell[]> {
  const { table, triples } = await embedded(input, "add");
  const unit = (term: number): Float64Array => {
    const vector = Float64Array.from(table.input.subarray(term * table.dimensions, (term + 1) * table.dimensions));
    const length = Math.sqrt(dot(vector, vector)) || 1;
    return vector.map((x) => x / length);
  };
  const leaves = Array.from(triples.heads, (head, i) => ({
    sum: Float64Array.of(...unit(head), ...unit(triples.tails[i])),
    size: 1,
  }));
  type Cluster = (typeof leaves)[number];
  const similarity = (a: Cluster, b: Cluster): number => dot(a.sum, b.sum) / (a.size * b.size);
  const open = new Map(leaves.entries());
  const take = (node: number): Cluster => {
    const cluster = open.get(node);
    if (!cluster) throw new Error(`Node ${node} is not open.`);
    open.delete(node);
    return cluster;
  };

  let [error, missed] = [0, 0];
  for (let row = 0; row < leaves.length - 1; row++) {
    const [a, b] = [take(tree[4 * row]), take(tree[4 * row + 1])];
    const level = similarity(a, b);
    error = Math.max(error, Math.abs(2 - level - tree[4 * row + 2]));
    if (row % Math.ceil(leaves.length / SPOTS) === 0 || open.size < SPOTS) {
      for (const other of open.values()) {
        missed = Math.max(missed, similarity(a, other) - level, similarity(b, other) - level);
      }
    }
    for (let i = 0; i < a.sum.length; i++) a.sum[i] += b.sum[i];
    open.set(leaves.length + row, { sum: a.sum, size: a.size + b.size });
  }
  return [name, error.toExponential(1), missed.toExponential(1), verdict(Math.max(error, missed) <= TOLERANCE)];
}

/** The same cosines, rounded differently. */
async function withDimensionsReversed(input: Input): Promise<Input> {
  const { words, input: values } = await loadVectors(input.vectors);
  const reversed = new Vectors({ words: words.toReversed(), input: values.toReversed() });
  const vectors = join(SCRATCH, "reversed.bin");
  await writeFile(vectors, formatVectors(reversed, vectors));
  return { ...input, vectors };
}

/** A pair (a, a) is exactly as similar to (a, b) as to (b, a), and senses of a word share their vector. */
async function withoutSelfPairs(input: Input): Promise<Input> {
  const vectors = await loadVectors(input.vectors);
  const lines = (await readPairs(input.pairs))
    .filter(({ head, tail }) => !isDeepStrictEqual(vectors.get(head), vectors.get(tail)))
    .map(({ head, tail, relation }) => `${head}\t${tail}\t${relation}\n`);
  const pairs = join(SCRATCH, "no-self-pairs.tsv");
  await writeFile(pairs, ["head\ttail\trelation\n", ...lines]);
  return { ...input, pairs };
}

const { data } = parseArgs({ options: { data: { type: "string" } } }).values;
if (!data) throw new Error("Give --data DIR, the folder of public data sets.");
const folder = resolve(process.env.INIT_CWD ?? "", data);
setUp(folder);

const semeval = {
  pairs: join(folder, "semeval2010/pairs.tsv"),
  vectors: join(folder, "semeval2010/cbow-in.bin"),
  contextVectors: join(folder, "semeval2010/cbow-out.bin"),
};
const rows: Cell[][] = [];
for (const measure of MEASURES) {
  rows.push(compare(`SemEval, ${measure}`, await ours(semeval, measure), await theirs(semeval, measure)));
}
for (const measure of ["add", "in-out-add"] as const) {
  const { table, triples } = await embedded(semeval, measure);
  const link = (storage: "matrix" | "means"): Promise<Tree> => linkPairs(table, triples, measure, new Run(), storage);
  rows.push(compare(`SemEval, ${measure}: matrix against means`, await link("matrix"), await link("means")));
}

const all = { pairs: join(HOME, "wn18rr-train.tsv"), vectors: join(HOME, "wn18rr.bin") };
const first20k = { ...all, pairs: join(HOME, "wn18rr-20k.tsv") };
const untied = await withoutSelfPairs(first20k);
const [ourTree, theirTree] = [await ours(first20k, "add"), await theirs(first20k, "add")];
const theirOtherTree = await theirs(await withDimensionsReversed(first20k), "add");
rows.push(
  compare("WN18RR 20,000 less self pairs, add", await ours(untied, "add"), await theirs(untied, "add"), "few"),
  compare("WN18RR 20,000, add", ourTree, theirTree, "many"),
  compare("The same: fastcluster against itself", theirTree, theirOtherTree, "many"),
);
console.log(markdownTable(["Trees", "Largest gap in height", ...KS.map((k) => `ARI at ${k}`), ""], rows));
console.log(
  markdownTable(
    ["Tree", "Largest error of a height", "Largest lead of a merge passed over", ""],
    [await replay("WN18RR 20,000", first20k, ourTree), await replay("WN18RR 69,366", all, await ours(all, "add"))],
  ),
);
