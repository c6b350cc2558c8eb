import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { relvec, scratch } from "../support/cli.js";
import { ENV, EXAMPLES, run, tarball } from "./support.js";

const TRIPLES = join(EXAMPLES, "pairs.csv");
const terms = readFileSync(TRIPLES, "utf8")
  .split("\n")
  .slice(1, -1)
  .flatMap((line) => line.split(",", 2));
const lines = terms.flatMap((head) => terms.map((tail) => `${head}\t${tail}\n`));
// Enough empty lines, and enough pairs of unknown terms, to fill a partition each.
const PAIRS = [
  "left\tright\n",
  ...lines.slice(0, 7000),
  "\n".repeat(150_000),
  ...Array.from({ length: 10_000 }, (_, i) => `qzxéqzxé${i % 5}\tvqjvqj${i % 7}\n`),
  ...lines.slice(7000),
].join("");

/** In place of node: the first task to start says so, and waits for the file `killed`. */
const stalling = (folder) => `#!/bin/sh
if mkdir "${folder}/first" 2>/dev/null; then
  echo $$ >"${folder}/first/pid" && mv "${folder}/first/pid" "${folder}/stalled"
  while [ -d "${folder}" ] && [ ! -e "${folder}/killed" ]; do sleep 0.1; done
fi
exec "${process.execPath}" "$@"
`;

function cli(folder, ...args) {
  const { status, stdout, stderr } = relvec(folder, args);
  assert.is(status, 0, stderr);
  return stdout;
}

/** Starts the recipe on two executors, on loopback. */
async function submit(folder, args) {
  // A local cluster works inside Spark's home, so it gets one of its own.
  const [installed, home] = [(await run(folder, "find_spark_home.py")).trim(), scratch()];
  for (const name of ["bin", "jars", "python"]) symlinkSync(join(installed, name), join(home, name));
  const settings = [
    "ui.enabled=false",
    "executor.memory=512m",
    "scheduler.minRegisteredResourcesRatio=1",
    "cores.max=2",
  ];
  const options = [
    "--master",
    "local-cluster[2,1,512]",
    ...settings.flatMap((setting) => ["--conf", `spark.${setting}`]),
  ];
  const recipe = [join(EXAMPLES, "predict_on_spark.py"), await tarball(), "relations.model", ...args];
  const env = {
    ...ENV,
    PATH: `${folder}:${ENV.PATH}`,
    SPARK_HOME: home,
    SPARK_LOCAL_DIRS: home,
    SPARK_LOCAL_IP: "127.0.0.1",
    SPARK_LOCAL_HOSTNAME: "localhost",
    SPARK_SCALA_VERSION: "2.13",
    // Three short-lived JVMs start much sooner so.
    JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
  };
  const driver = spawn("spark-submit", [...options, ...recipe], { cwd: folder, env, timeout: 600_000 });
  let log = "";
  for (const stream of [driver.stdout, driver.stderr]) stream.on("data", (text) => (log += text));
  const ended = once(driver, "exit").then(([status]) => ({ status, log }));
  return { driver, ended };
}

function assertSameRows(folder, { status, log }, oneMachine) {
  assert.is(status, 0, log.slice(-5000));
  const names = readdirSync(join(folder, "out")).filter((name) => name.startsWith("part-"));
  const parts = names.sort().map((name) => readFileSync(join(folder, "out", name), "utf8"));
  assert.ok(parts.includes(""), "some partition is empty");
  assert.ok(
    parts.some((part) => /^(qzx\S+\t\S+\t{3,}qzx.*\n)+$/.test(part)),
    "some partition has no known term",
  );
  assert.ok(parts.join("") === oneMachine.slice(oneMachine.indexOf("\n") + 1), "the rows are those of one machine");
  assert.ok(new Set(log.match(/(?<=Starting task .*executor )\d+/g)).size >= 2, "two executors were given tasks");
}

/** The executor above a process, which must be below the given driver. */
function executorAbove(pid, driver) {
  let executor = 0;
  for (let at = pid; at !== driver.pid; ) {
    assert.ok(at > 1, "the process is one of this test's");
    if (readFileSync(`/proc/${at}/cmdline`, "utf8").includes("CoarseGrainedExecutorBackend")) executor = at;
    at = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${at}/status`, "utf8"))[1]);
  }
  assert.ok(executor);
  return executor;
}

test("Spark gives the rows of one machine, from files with headers", async () => {
  const folder = scratch({ "pairs.tsv": `head\ttail\n${PAIRS}`, "none.tsv": "head\ttail\n" });
  cli(folder, "train", TRIPLES, "--model", "logistic", "-o", "relations.model");
  const { ended } = await submit(folder, ["pairs.tsv,none.tsv", "out", "--header", "--partitions", "8", "--top", "2"]);
  assertSameRows(folder, await ended, cli(folder, "predict", "relations.model", "pairs.tsv", "--top", "2"));
});

test("Spark ships the files that go with the vectors", async () => {
  const folder = scratch({ "bare.tsv": PAIRS, "terms.tsv": `left\t${terms[0]}\n` });
  cli(folder, "embed", TRIPLES, "-o", "source.txt");
  const text = readFileSync(join(folder, "source.txt"), "utf8");
  const rows = text
    .split("\n")
    .slice(1, -1)
    .map((line) => line.split(" "));
  const shape = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows.length}, ${rows[0].length - 1}), }`;
  const values = Float32Array.from(rows.flatMap((row) => row.slice(1)));
  const header = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${shape.padEnd(117)}\n`, "latin1");
  writeFileSync(join(folder, "matrix.npy"), Buffer.concat([header, Buffer.from(values.buffer)]));
  writeFileSync(join(folder, "matrix.vocab"), rows.map(([word]) => `${word}\n`).join(""));
  for (const name of ["x.txt.gz", "x.context.txt.gz"]) writeFileSync(join(folder, name), gzipSync(text));
  writeFileSync(join(folder, "matrix.context.npy"), readFileSync(join(folder, "matrix.npy")));
  writeFileSync(join(folder, "matrix.context.vocab"), readFileSync(join(folder, "matrix.vocab")));
  const options = ["--vectors", "matrix.npy", "--vectors", "x.txt.gz", "--terms", "terms.tsv"];
  cli(folder, "cluster", TRIPLES, "-k", "3", ...options, "--save-model", "relations.model");
  const { ended } = await submit(folder, ["bare.tsv", "out", ...options, "--partitions", "8"]);
  assertSameRows(
    folder,
    await ended,
    cli(folder, "predict", "relations.model", "bare.tsv", ...options, "--columns", "head,tail"),
  );
});

test("Spark gives the same rows when an executor is killed in mid-task", async () => {
  const folder = scratch({ "pairs.tsv": `head\ttail\n${PAIRS}`, "bare.tsv": PAIRS });
  writeFileSync(join(folder, "node"), stalling(folder), { mode: 0o755 });
  cli(folder, "embed", TRIPLES, "-o", "vectors.bin");
  cli(folder, "train", TRIPLES, "--vectors", "vectors.bin", "-o", "relations.model");
  const { driver, ended } = await submit(folder, ["bare.tsv", "out", "--vectors", "vectors.bin", "--partitions", "8"]);
  const stalled = join(folder, "stalled");
  try {
    while (!existsSync(stalled) && driver.exitCode === null && !driver.signalCode) await sleep(100);
    if (existsSync(stalled)) process.kill(executorAbove(Number(readFileSync(stalled, "utf8")), driver), "SIGKILL");
  } finally {
    writeFileSync(join(folder, "killed"), "");
    await ended;
  }
  assertSameRows(folder, await ended, cli(folder, "predict", "relations.model", "pairs.tsv"));
  assert.match((await ended).log, /Lost executor/);
});

test.run();
