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

const { values: flags } = parseArgs({
  options: {
    /** The folder of public data sets. Without it, only generated inputs are used. */
    data: { type: "string" },
    /** A pattern that a job's "name, input, size" must match. */
    only: { type: "string", default: "" },
    interfaces: { type: "string", default: Object.keys(INTERFACES).join() },
  },
});
const interfaces = flags.interfaces.split(",");
const data = flags.data && resolve(process.env.INIT_CWD ?? "", flags.data);

/** The best of three runs. A run of over a second varies little, and is not repeated. */
async function best(run: () => Promise<Outcome>, check?: (outcome: Outcome) => unknown): Promise<Outcome> {
  let fastest = await run();
  await check?.(fastest);
  for (let repeat = 1; repeat < 3 && fastest.seconds < 1; repeat++) {
    const next = await run();
    if (next.seconds < fastest.seconds) fastest = next;
  }
  return fastest;
}

function show({ seconds, megabytes }: Outcome): string {
  return `${Number(seconds.toPrecision(seconds < 0.1 ? 2 : 3))} s, ${Math.round(megabytes)} MB`;
}

/** How many times quicker `ours` is than the quickest rival. */
function ratio(ours: Outcome | undefined, rivals: Outcome[], clock: "seconds" | "wall"): string {
  const times = Math.min(...rivals.map((rival) => rival[clock] as number)) / (ours?.[clock] as number);
  return Number.isFinite(times) ? `${times.toFixed(times < 1 ? 2 : 1)}×` : "";
}

async function rowOf(job: Job): Promise<string[]> {
  const { task, peers = {}, check } = await job.prepare();
  const rivals: [string, Outcome][] = [];
  for (const [name, run] of Object.entries(peers)) rivals.push([name, await best(run)]);
  const cells: string[] = [];
  const ours: Outcome[] = [];
  const digests = new Set<string>();
  for (const name of interfaces) {
    if (job.interfaces && !job.interfaces.includes(name)) {
      cells.push("");
      continue;
    }
    try {
      const outcome = await best(
        () => INTERFACES[name](task),
        async ({ answer }) => {
          await check(answer, rivals[0]?.[1].answer);
          if (answer.digest && task.command !== "word2vec") digests.add(answer.digest);
          assert(digests.size <= 1, "the runtimes' results differ");
        },
      );
      ours.push(outcome);
      cells.push(show(outcome));
    } catch (error) {
      console.error(`  ${name} failed: ${(error as Error).message}`);
      process.exitCode = 1;
      cells.push("failed");
    }
  }
  const theirs = rivals.map(([, outcome]) => outcome);
  const peerCell = rivals.map(([name, outcome]) => `${name} ${show(outcome)}`).join("; ");
  return [job.name, job.input, ...cells, peerCell, ratio(ours[0], theirs, "seconds"), ratio(ours[0], theirs, "wall")];
}

setUp(data);
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}\n`);
const wanted = new RegExp(flags.only, "i");
if (wanted.test("matrix kernel")) {
  console.log(markdownTable(["Threads", "G operations/s in the matrix kernel"], await matrixRates()));
}
for (const jobs of [data ? realJobs(data) : [], GENERATED]) {
  const rows: string[][] = [];
  for (const job of jobs.filter(({ name, input, size }) => wanted.test(`${name}, ${input}, ${size}`))) {
    rows.push(await rowOf(job));
    console.error(rows.at(-1)?.join(" | "));
  }
  if (rows.length) console.log(markdownTable(["Job", "Input", ...interfaces, "Peers", "Ratio", "With start-up"], rows));
}
