// How much of SciERC `extract` finds, and what `pick` and unlabelled rows are worth, through the public API.
// node --import tsx bench/documents.ts DIR extract|labels [--draws N] [--labels N] [--threads N] [--dev] [NAME…]
// DIR holds sentences/{fewrel,scierc}-{train,test}.jsonl.gz and semeval2010/TRAIN_FILE.TXT.
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { SentenceFields } from "../src/dataset/sentence.js";
import { extract, type Pair, pick, readPairs, train } from "../src/index.js";
import { Random } from "../src/util/random.js";
import { markdownTable } from "./table.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    draws: { type: "string", default: "5" },
    labels: { type: "string", default: "100" },
    threads: { type: "string" },
    dev: { type: "boolean" },
  },
});
const [data, job, ...names] = positionals;
const threads = values.threads ? Number(values.threads) : undefined;
const sentences = (name: string): Promise<(Pair & SentenceFields)[]> =>
  readPairs(join(data, `sentences/${name}.jsonl.gz`));

async function extraction(): Promise<void> {
  const related = await sentences(values.dev ? "scierc-dev" : "scierc-test");
  const text = [...new Set(related.map((row) => row.sentence))].join("\n");
  const { rows } = await extract(new Blob([text]), { glossary: related.flatMap(({ head, tail }) => [head, tail]) });
  const key = (row: Pair & SentenceFields): string =>
    [row.sentence, ...[`${row.head_start} ${row.head}`, `${row.tail_start} ${row.tail}`].sort()].join("\n");
  const found = new Set(rows.map(key));
  console.log(
    `${related.filter((row) => found.has(key(row))).length} of ${related.length} related pairs, in ${rows.length} rows`,
  );
}

/** The rows to choose from, and those to score on. With --dev, the second are the last fifth of the first. */
async function poolAndTest(name: string): Promise<Pair[][]> {
  const semeval = name === "semeval" ? await readPairs(join(data, "semeval2010/TRAIN_FILE.TXT")) : undefined;
  const pool = semeval?.slice(0, 6000) ?? (await sentences(`${name}-train`));
  if (!values.dev) return [pool, semeval?.slice(6000) ?? (await sentences(`${name}-test`))];
  const cut = Math.round(0.8 * new Random(0).shuffle(pool).length);
  return [pool.slice(0, cut), pool.slice(cut)];
}

async function oneDraw([pool, test]: Pair[][], size: number, seed: number): Promise<Record<string, number>> {
  const options = { seed, threads };
  const unlabelled = pool.map((row) => ({ ...row, relation: undefined }));
  const accuracy = async (rows: Pair[]) => (await train(rows, { ...options, test })).scores.accuracy;
  const shuffled = new Random(seed).shuffle([...pool]);
  const picked: Pair[] = [];
  for (let round = 0; round < 2; round++) {
    const { rows } = await pick([...unlabelled, ...picked], { ...options, top: size / 2 });
    picked.push(...rows.map(({ line }) => pool[line - 1]));
  }
  return {
    random: await accuracy(shuffled.slice(0, size)),
    "random, with the rest": await accuracy([...unlabelled, ...shuffled.slice(0, size)]),
    picked: await accuracy(picked),
    "picked, with the rest": await accuracy([...unlabelled, ...picked]),
    "four times as many at random": await accuracy(shuffled.slice(0, 4 * size)),
  };
}

async function labelling(): Promise<void> {
  const table: (string | number)[][] = [];
  let header: string[] = [];
  for (const name of names.length ? names : ["fewrel", "semeval", "scierc"]) {
    const files = await poolAndTest(name);
    const draws: Record<string, number>[] = [];
    for (let seed = 1; seed <= Number(values.draws); seed++)
      draws.push(await oneDraw(files, Number(values.labels), seed));
    header = Object.keys(draws[0]);
    table.push([
      name,
      ...header.map((way) => (draws.reduce((sum, draw) => sum + draw[way], 0) / draws.length).toFixed(3)),
    ]);
  }
  console.log(markdownTable([`${values.labels} labels`, ...header], table));
}

await (job === "extract" ? extraction() : labelling());
