// Times relvec beside its peers and prints Markdown tables. A time is shown only if its answer passed the job's check.
import assert from "node:assert/strict";
import { availableParallelism, cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { GENERATED } from "./generated.js";
import type { Job } from "./job.js";
import { matrixRates } from "./matrix.js";
import { realJobs } from "./real.js";
import { INTERFACES, type Outcome, setUp } from "./runners.js";
import { markdownTable } from "./table.js";

/** The jobs of docs/speed.md, which take about ten minutes. */
const QUICK = [
  "cluster --paper, in-out-add, SemEval, 5,834 pairs",
  "cluster, SemEval, 5,834 pairs",
  "cluster --paper, add, WN18RR, 20,000 pairs",
  "train logistic --paper, WN18RR, 69,366 triples",
  "train mlp --paper, WN18RR, 69,366 triples",
  "train, WN18RR, 400 triples",
  "train, WN18RR, 4,000 triples",
  "predict, default model, WN18RR, 1,040,490 pairs",
  "train on sentences, SemEval, 6,400 sentences",
  "predict from sentences, SemEval, 200,000 sentences",
  "word2vec, CBOW, 400 d, window 10, Wikipedia, 10 million tokens",
  "embed, from binary vectors, SemEval's terms in 342,890 words",
  "cluster --paper, add, 301 d, 200 pairs",
  "cluster --paper, mult, 768 d, no shared terms, 20,000 pairs",
  "compare, 8 methods × 3 k, 50 d, 200 pairs",
  "predict, default model, 301 d, 200 pairs",
];

const { values: flags } = parseArgs({
  options: {
    /** The folder of public data sets. Without it, only generated inputs are used. */
    data: { type: "string" },
    /** A pattern that a job's "name, input, size" must match. Default: the quick set. */
    only: { type: "string" },
    all: { type: "boolean", default: false },
    interfaces: { type: "string", default: Object.keys(INTERFACES).join() },
  },
});
const interfaces = flags.interfaces.split(",");
const quick = !flags.all && flags.only === undefined;
const data = flags.data && resolve(process.env.INIT_CWD ?? "", flags.data);

/** Jobs that take longer are run once: they vary little. */
const LONG_SECONDS = 10;
const SHORT_SECONDS = 1;

/** The medians of five runs of under a second, three of a longer job, or one of a long one. */
async function median(run: () => Promise<Outcome>, check?: (outcome: Outcome) => unknown): Promise<Outcome> {
  const outcomes = [await run()];
  await check?.(outcomes[0]);
  const { seconds, wall = seconds } = outcomes[0];
  const runs = wall < 1 ? 5 : wall < LONG_SECONDS ? 3 : 1;
  while (outcomes.length < runs) outcomes.push(await run());
  const middle = (values: number[]): number => values.sort((a, b) => a - b)[runs >> 1];
  return {
    answer: outcomes[0].answer,
    seconds: middle(outcomes.map(({ seconds }) => seconds)),
    wall: outcomes[0].wall && middle(outcomes.map(({ wall = 0 }) => wall)),
    megabytes: middle(outcomes.map(({ megabytes }) => megabytes)),
  };
}

const time = (seconds: number): string => `${Number(seconds.toPrecision(seconds < 0.1 ? 2 : 3))} s`;

function show({ seconds, wall, megabytes }: Outcome, whole: boolean): string {
  return `${time(whole ? (wall as number) : seconds)}, ${Math.round(megabytes)} MB`;
}

/** How many times quicker `ours` is than the quickest rival. */
function ratio(ours: Outcome | undefined, rivals: Outcome[], clock: "seconds" | "wall"): string {
  const times = Math.min(...rivals.map((rival) => rival[clock] as number)) / (ours?.[clock] as number);
  return Number.isFinite(times) ? `${times.toFixed(times < 1 ? 2 : 1)}×` : "";
}

async function rowOf(job: Job): Promise<string[]> {
  const { task, peers = {}, check } = await job.prepare();
  const rivals: [string, Outcome][] = [];
  for (const [name, run] of Object.entries(peers)) rivals.push([name, await median(run)]);
  const cells: string[] = [];
  const ours: Outcome[] = [];
  const digests = new Set<string>();
  for (const name of interfaces) {
    // The quick set gives the other runtimes only the short jobs, in which they differ.
    if ((job.interfaces && !job.interfaces.includes(name)) || (quick && ours[0]?.seconds > SHORT_SECONDS)) {
      cells.push("");
      continue;
    }
    try {
      const outcome = await median(
        () => INTERFACES[name](task),
        async ({ answer }) => {
          await check(answer, rivals[0]?.[1].answer);
          if (answer.digest && task.command !== "word2vec") digests.add(answer.digest);
          assert(digests.size <= 1, "the runtimes' results differ");
        },
      );
      ours.push(outcome);
      cells.push(show(outcome, name === "CLI"));
    } catch (error) {
      console.error(`  ${name} failed: ${(error as Error).message}`);
      process.exitCode = 1;
      cells.push("failed");
    }
  }
  const theirs = rivals.map(([, outcome]) => outcome);
  const peerCell = rivals.map(([name, outcome]) => `${name} ${show(outcome, true)}`).join("; ");
  return [job.name, job.input, ...cells, peerCell, ratio(ours[0], theirs, "wall"), ratio(ours[0], theirs, "seconds")];
}

setUp(data);
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}\n`);
const wanted = new RegExp(flags.only ?? "", "i");
const isWanted = ({ name, input, size }: Job): boolean =>
  quick ? QUICK.includes(`${name}, ${input}`) : wanted.test(`${name}, ${input}, ${size}`);
if (wanted.test("matrix kernel")) {
  console.log(markdownTable(["Threads", "G operations/s in the matrix kernel"], await matrixRates()));
}
for (const jobs of [data ? realJobs(data) : [], GENERATED]) {
  const rows: string[][] = [];
  for (const job of jobs.filter(isWanted)) {
    rows.push(await rowOf(job));
    console.error(rows.at(-1)?.join(" | "));
  }
  if (rows.length)
    console.log(markdownTable(["Job", "Input", ...interfaces, "Peers", "Ratio", "Without start-up"], rows));
}
