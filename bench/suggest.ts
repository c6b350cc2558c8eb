// How good and how quick `suggest` is on public graphs, with default settings.
// node --import tsx bench/suggest.ts --data DIR [--peer] [--threads N] [--encoder hf:MODEL] [NAME…]
// DIR holds wn18rr/, graphs/{fb15k237,codex-s,umls,kinship}/ and ontologies/pato-base.obo.gz.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Run } from "../src/engine/run.js";
import { SHORTLIST } from "../src/generated/assembly/links/candidates.js";
import { loadModel, originOf, type Pair, readPairs, suggest } from "../src/index.js";
import { openQuery } from "../src/methods/links/queries.js";
import type { StoredLinks } from "../src/methods/links/stored.js";
import { Suggester, storedGraph } from "../src/methods/links/suggester.js";
import { Random } from "../src/util/random.js";
import { HOME } from "./inputs.js";
import { near } from "./job.js";
import { CLI, flagsOf, measure, peer, SCRATCH } from "./runners.js";
import { type Cell, markdownTable } from "./table.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    data: { type: "string", default: "" },
    /** Also train PyKEEN, for ten times as long. */
    peer: { type: "boolean", default: false },
    threads: { type: "string" },
    encoder: { type: "string", default: "hf:Xenova/all-MiniLM-L6-v2" },
  },
});
if (!flags.data) throw new Error("Name the folder of data sets with --data.");
const threads = flags.threads ? Number(flags.threads) : undefined;
const keyOf = ({ head, relation, tail }: Pair): string => `${head}\t${relation}\t${tail}`;

function written(name: string, triples: Pair[]): string {
  writeFileSync(join(SCRATCH, name), ["head\trelation\ttail", ...triples.map(keyOf)].join("\n"));
  return join(SCRATCH, name);
}

/** The training, validation and test triples. */
function splits(graph: string): Promise<Pair[][]> {
  const columns = graph === "kinship" ? "relation,head,tail" : "head,relation,tail";
  const file = (part: string) =>
    graph === "wn18rr" ? `wn18rr/original/${part}.txt` : `graphs/${graph}/${part}.txt.gz`;
  return Promise.all(["train", "valid", "test"].map((part) => readPairs(join(flags.data, file(part)), { columns })));
}

const run = (graph: string, options: object) =>
  measure(process.execPath, [CLI, "suggest", graph, "--json", ...flagsOf({ threads, ...options })]);

async function benchmark(graph: string, options: object = { vectors: "none" }): Promise<Cell[][]> {
  const [triples, validation, test] = (await splits(graph)).map((part, i) => written(`${i}.tsv`, part));
  const { answer, wall, megabytes } = await run(triples, { validation, test, ...options });
  const { mrr, hitsAt1, hitsAt10, baselines } = answer.scores;
  const rival = flags.peer && (await peer("links.py", [triples], { validation, test, seconds: 10 * wall })).answer;
  return [
    ["MRR", "Hits@1", "Hits@10", "Count baseline", "Seconds", "Of them for vectors", "MB", "PyKEEN's MRR"],
    [
      mrr,
      hitsAt1,
      hitsAt10,
      baselines.count.mrr,
      wall,
      answer.seconds.vectors,
      Math.round(megabytes),
      rival ? rival.scores.mrr : "",
    ],
  ];
}

/** A tenth of the leaves are taken out, and placed again by their names alone. */
async function placeLeaves(): Promise<Cell[][]> {
  const start = performance.now();
  const pairs = await readPairs(join(flags.data, "ontologies/pato-base.obo.gz"));
  const parents = new Set(pairs.map(({ tail }) => tail));
  const all = [...new Set(pairs.map(({ head }) => head))].filter((term) => !parents.has(term));
  const leaves = new Random(1).shuffle(all).slice(0, all.length / 10);
  const names = leaves.map((leaf) => originOf(pairs)?.labels?.get(leaf) as string);
  const graph = pairs.filter(({ head }) => !leaves.includes(head));
  const { rows } = await suggest(graph, { new: names, relation: "is_a", top: 100, threads });
  const ranks = leaves.map((leaf, i) => {
    const isParent = (tail: string) =>
      pairs.some((pair) => pair.head === leaf && pair.relation === "is_a" && pair.tail === tail);
    return rows.filter(({ line }) => line === i + 1).findIndex(({ tail }) => isParent(tail)) + 1;
  });
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const firsts = rows.filter((row, i) => row.line !== rows[i - 1]?.line).map(({ probability }) => probability);
  return [
    ["Leaves", "MRR", "Right at the first try", "Its mean probability", "Seconds"],
    [
      leaves.length,
      mean(ranks.map((rank) => rank && 1 / rank)),
      mean(ranks.map((rank) => Number(rank === 1))),
      mean(firsts),
      (performance.now() - start) / 1000,
    ],
  ];
}

async function calibration(graph: string): Promise<Cell[][]> {
  const all = new Random(1).shuffle((await splits(graph)).flat());
  const removed = new Set(all.slice(0, all.length / 10).map(keyOf));
  const { rows } = await suggest(all.slice(removed.size), { top: 2 * removed.size, vectors: "none", threads });
  const bins = [0.1, 0.2, 0.4, 0.6, 0.8].map((least, i, bounds) => {
    const some = rows.filter(({ probability }) => probability >= least && probability < (bounds[i + 1] ?? 2));
    const sum = some.reduce((total, { probability }) => total + probability, 0);
    return [least, some.length, sum / some.length, some.filter((row) => removed.has(keyOf(row))).length / some.length];
  });
  return [["Probability from", "Suggestions", "Their mean", "Share that were removed"], ...bins];
}

/** Our scores beside those of PyKEEN's evaluator, on the same rankings. */
async function agreement(): Promise<Cell[][]> {
  const parts = await splits("codex-s");
  const [train, validation, test] = [parts[0], parts[1], parts[2].slice(0, 300)];
  const { model, scores } = await suggest(train, { validation, test, vectors: "none", threads });
  const { terms, relations } = model.content;
  const [fitted, own] = [model.content.fitted as StoredLinks, new Run({ threads })];
  const suggester = await Suggester.open(fitted, await storedGraph(fitted, {}, own), {}, own);
  const queries = test.flatMap(({ head, relation, tail }) =>
    [head, tail].map((term, side) => openQuery(terms.indexOf(term), 2 * relations.indexOf(String(relation)) + side)),
  );
  const lists: unknown[] = [];
  await suggester.ask(queries, { top: SHORTLIST }, own, (i, answers, first) => {
    const tails = [...answers.tails.subarray(first, first + SHORTLIST)].filter((tail) => tail >= 0);
    lists[i] = tails.map((tail, place) => [terms[tail], answers.scores[first + place]]);
  });
  suggester.close();
  const rankings = join(SCRATCH, "rankings.json");
  writeFileSync(rankings, JSON.stringify(test.map((_, i) => ({ tail: lists[2 * i], head: lists[2 * i + 1] }))));
  const files = { validation: written("1.tsv", validation), test: written("2.tsv", test), rankings };
  const theirs = (await peer("links.py", [written("0.tsv", train)], files)).answer.scores;
  const keys = ["mrr", "hitsAt1", "hitsAt3", "hitsAt10"] as const;
  for (const key of keys) near(key, scores?.[key] as number, theirs[key], 1e-6);
  return [
    ["", ...keys],
    ["relvec", ...keys.map((key) => scores?.[key])],
    ["PyKEEN", ...keys.map((key) => theirs[key])],
  ];
}

/** Suggestions for all of FB15k-237, and then single queries of its saved model. */
async function wholeGraph(): Promise<Cell[][]> {
  const [train, , test] = await splits("fb15k237");
  const saveModel = join(SCRATCH, "graph.model");
  const { wall, megabytes } = await run(written("0.tsv", train), { vectors: "none", top: 1000, saveModel });
  const model = await loadModel(saveModel);
  const times: number[] = [];
  for (const { head, relation } of test.slice(0, 500)) {
    const start = performance.now();
    await model.suggest({ head, relation });
    times.push(performance.now() - start);
  }
  const [first] = times;
  times.sort((a, b) => a - b);
  return [
    ["Seconds", "MB", "First query, ms", "Median", "99th percentile"],
    [wall, Math.round(megabytes), first, times[250], times[494]],
  ];
}

/** A generated graph with hubs, in which a third of the edges follow from two others. */
async function scaling(): Promise<Cell[][]> {
  const rows: Cell[][] = [["Triples", "Seconds", "MB", "MRR"]];
  for (const size of [1e5, 1e6]) {
    const random = new Random(1);
    const term = (): string => `Q${Math.floor((size / 5) * random.unit() ** 3)}`;
    const triples = Array.from({ length: size / 3 }, () => {
      const [a, b, c, k] = [`Q${random.below(size / 5)}`, term(), term(), random.below(20)];
      return [
        [a, `a${k}`, b],
        [b, `b${k}`, c],
        [a, `c${k}`, c],
      ].map(([head, relation, tail]) => ({ head, relation, tail }));
    });
    const { answer, wall, megabytes } = await run(written("0.tsv", triples.flat()), { vectors: "none" });
    rows.push([size, wall, Math.round(megabytes), answer.scores.mrr]);
  }
  return rows;
}

const terms = join(flags.data, "wn18rr/entity2text.txt");
const JOBS: Record<string, () => Promise<Cell[][]>> = {
  umls: () => benchmark("umls"),
  kinship: () => benchmark("kinship"),
  "codex-s": () => benchmark("codex-s"),
  wn18rr: () => benchmark("wn18rr"),
  "wn18rr-words": () => benchmark("wn18rr", { terms, vectors: join(HOME, "english.bin") }),
  "wn18rr-encoder": () => benchmark("wn18rr", { terms, vectors: flags.encoder }),
  fb15k237: () => benchmark("fb15k237"),
  leaves: placeLeaves,
  "calibration-codex-s": () => calibration("codex-s"),
  "calibration-wn18rr": () => calibration("wn18rr"),
  agreement,
  whole: wholeGraph,
  scaling,
};
for (const name of positionals.length ? positionals : Object.keys(JOBS)) {
  const [header, ...rows] = await JOBS[name]();
  console.log(`${name}\n\n${markdownTable(header, rows)}`);
}
