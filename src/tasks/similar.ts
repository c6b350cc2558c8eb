// How alike pairs are: two of them, all of them, or a file's to some examples.

import type { EmbeddedDataset } from "../dataset/dataset.js";
import { buildDataset, embedDataset } from "../dataset/dataset.js";
import { addLabels, type RowLabels } from "../dataset/labels.js";
import { Names, namingOf } from "../dataset/names.js";
import { checkPairs, dataPairs } from "../dataset/rows.js";
import { sentenceOf } from "../dataset/sentence.js";
import { Dictionary, distinctRows, type IndexedPairs, isMention, pickPairs } from "../dataset/triples.js";
import { runJob } from "../engine/engine.js";
import { matrix, product, transposed } from "../engine/product.js";
import { Run, type Seconds } from "../engine/run.js";
import { clusterKernels } from "../generated/cluster.js";
import { gatherRows } from "../methods/clustering/components.js";
import { type Evidence, learnSpace, measuredTable } from "../methods/clustering/learn.js";
import { type ClusterMethod, methodOf, type PairOptions, rowRulesOf } from "../methods/clustering/method.js";
import { checkVariety } from "../methods/clustering/variety.js";
import { similarities } from "../methods/upgma/linkage.js";
import type { Measure } from "../methods/upgma/measures.js";
import { filesOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { joined, range } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { checkOptions } from "../util/rules.js";
import { count, quote } from "../util/text.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import { OPTIONS } from "./options.js";

export interface SimilarOptions extends PairOptions {
  /** The examples. With several, a pair's similarity is its average over them. */
  like: Pair | readonly Pair[];
  /** How many pairs to give. Default: 20. */
  top?: number;
}

export interface SimilarResult<P = Pair> {
  kind: "similar";
  method: Measure | "default";
  paper: boolean;
  pairs: { read: number; used: number };
  coverage: Coverage;
  /** The most alike first, and equals in input order. The examples themselves, and repeats of a pair, are left out. */
  rows: (P & RowLabels & { similarity: number })[];
  seconds: Seconds;
  warnings: string[];
}

export interface SimilarityOptions extends Omit<PairOptions, "sentences"> {
  /** Default: `add`, or under `paper` the paper's choice. */
  measure?: Measure;
  /** Pairs on whose terms' mean the vectors are centred, as `cluster` does. Default: no centring. */
  among?: readonly Pair[];
}

/** [a × b], for two lists of indices into `pairs`, which are all that a method learns from. */
async function compareRows(
  evidence: Evidence,
  pairs: IndexedPairs,
  [a, b]: Int32Array[],
  method: ClusterMethod,
  run: Run,
): Promise<Float32Array> {
  if (method.measure) {
    const { vectors } = await measuredTable(evidence.table, pairs, method, run);
    return similarities(vectors, pickPairs(pairs, a), pickPairs(pairs, b), method.measure, run);
  }
  return runJob(clusterKernels, run, async (engine) => {
    const { points } = await learnSpace(engine, evidence, pairs, method.seed);
    const left = matrix(await gatherRows(engine, points, a), a.length, points.width);
    const right = matrix(await gatherRows(engine, points, b), b.length, points.width);
    const out = engine.alloc(Float32Array, a.length * b.length);
    await product(engine, out, left, transposed(right));
    return engine.read(out);
  });
}

/** The `required` pairs and then the others. It refuses a term of the first that has no vector. */
async function loadPairs(
  required: readonly Pair[],
  others: readonly Pair[],
  options: PairOptions,
  wayOut: string,
  run: Run,
): Promise<EmbeddedDataset> {
  // Half of a pair is enough to sort it into a group, but not to rank it as alike.
  const rules = { ...rowRulesOf(options), needsBothVectors: true };
  const dataset = await buildDataset([...required, ...others], {}, rules, run);
  const data = await embedDataset(dataset, options, run);
  const { rows } = dataset.given;
  const { heads, tails } = pickPairs(
    rows,
    range(required.length).filter((row) => !isMention(rows, row)),
  );
  const missing = joined(heads, tails).find((term) => !data.table.found[term]);
  if (missing === undefined) return data;
  throw new RelvecError(
    `No vector in ${data.coverage.vectors} for ${quote(data.terms[missing])}. ${wayOut}, or use other vectors.`,
  );
}

const MOST_MENTIONS = 100;

/** An example with no sentence stands for its mentions among the pairs, if it has any. */
function asMentioned(example: Pair, pairs: readonly Pair[]): Pair[] {
  const same = (pair: Pair, side: "head" | "tail"): boolean =>
    String(pair[side]).toLowerCase() === example[side].toLowerCase();
  const own = sentenceOf(example)
    ? []
    : pairs.filter((pair) => sentenceOf(pair) && same(pair, "head") && same(pair, "tail"));
  return own.length ? own.slice(0, MOST_MENTIONS) : [example];
}

/** The pairs that are related most as the examples are. */
export async function similar<P extends Pair>(given: readonly P[], options: SimilarOptions): Promise<SimilarResult<P>> {
  checkOptions(options, OPTIONS.similar);
  const run = new Run(options);
  const { top = 20 } = options;
  const liked = [options.like].flat();
  if (!liked.length) throw new RelvecError("`like` needs an example: a pair, or several.");
  if (liked.some((pair) => typeof pair?.head !== "string" || typeof pair.tail !== "string")) {
    throw new RelvecError("Each example needs a head and a tail, both strings.");
  }
  const pairs = dataPairs(given);
  const names = new Names(new Dictionary(pairs.flatMap((pair) => [pair?.head, pair?.tail])), namingOf(pairs));
  const resolved = liked.map((own) => ({
    ...own,
    head: names.resolve(own.head, run),
    tail: names.resolve(own.tail, run),
  }));
  const groups = resolved.map((example) => (rowRulesOf(options).sentences ? asMentioned(example, pairs) : [example]));
  const examples = groups.flat();
  const shares = groups.flatMap((group) => group.map(() => 1 / group.length));
  const data = await loadPairs(examples, pairs, options, "Choose another example", run);
  const { table, coverage } = data;
  const usable = data.given.rows;
  const n = examples.length;
  const used = usable.positions;
  if (used.length === n) {
    const origin = filesOf(pairs);
    const file = origin ? ` in ${origin.name}` : "";
    throw new RelvecError(
      `None of the ${count(pairs.length, "pair")}${file} has a vector for both terms. Use other vectors.`,
    );
  }

  run.stage("compare");
  await checkVariety(table, run);
  const others = distinctRows(usable).filter((i) => i >= n);
  const method = methodOf(options, Boolean(table.context));
  const each = await compareRows(data, usable, [others, range(n)], method, run);
  const means = Float64Array.from(
    others,
    (_, i) => each.subarray(i * n, (i + 1) * n).reduce((sum, value, j) => sum + value * shares[j], 0) / liked.length,
  );
  const order = range(others.length).sort((a, b) => means[b] - means[a] || a - b);
  const rows = Array.from(order.subarray(0, top), (i) => ({
    ...pairs[used[others[i]] - n],
    // Digits, not decimals: most values of in-out-mult are below 1e-7.
    similarity: Number(means[i].toPrecision(5)),
  }));
  return {
    kind: "similar",
    method: method.measure ?? "default",
    paper: !method.centred,
    pairs: { read: pairs.length, used: used.length - n },
    coverage,
    rows: addLabels(rows, data.labels),
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}

/** [n × n] in rows: the similarity of each pair to each. */
export async function similarityMatrix(pairs: readonly Pair[], options: SimilarityOptions = {}): Promise<Float32Array> {
  checkOptions(options, OPTIONS.similarity);
  const run = new Run(options);
  const { among = [], paper } = options;
  checkPairs(pairs);
  if (paper && options.among)
    throw new RelvecError("`among` centres the vectors, and `paper` takes them as they are. Give one.");
  const n = pairs.length;
  const measured = { ...options, measure: options.measure ?? (paper ? undefined : "add") };
  const {
    table,
    given: { rows },
  } = await loadPairs(pairs, among, measured, "Leave its pairs out", run);
  const method = methodOf(measured, Boolean(table.context));
  const background = pickPairs(rows, range(rows.heads.length).subarray(n));
  if (options.among && !background.heads.length)
    throw new RelvecError("No pair of `among` has a vector for both terms.");
  run.stage("compare");
  const { vectors } = await measuredTable(table, background, { ...method, centred: Boolean(options.among) }, run);
  const own = pickPairs(rows, range(n));
  return similarities(vectors, own, own, method.measure as Measure, run);
}

/** How alike two pairs' relations are, by one of the paper's measures. */
export async function similarity(a: Pair, b: Pair, options: SimilarityOptions = {}): Promise<number> {
  return (await similarityMatrix([a, b], options))[1];
}
