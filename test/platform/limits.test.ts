import { spawnSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { newMemory } from "../../src/engine/instance.js";
import { Run } from "../../src/engine/run.js";
import { coreCount, cpuQuota } from "../../src/platform/limits.js";
import { assertFails, CLI, relvec, scratch } from "../support/cli.js";
import { planted, vectorText } from "../support/planted.js";

const { pairs, vectors } = planted({ pairs: 90 });
const crossed = pairs.flatMap(({ head }) => vectors.words.map((tail) => `${head}\t${tail}\n`));
const folder = scratch({
  "few.tsv": `head\ttail\n${crossed.slice(0, 400).join("")}`,
  "many.tsv": `head\ttail\n${crossed.join("")}`,
  "copies.tsv": `head\ttail\n${crossed.join("").repeat(60)}`,
  "in.txt": vectorText(vectors),
});
const linuxTest = process.platform === "linux" ? test : () => {};

/** Runs a line of bash, in which $0 is Node and $1 the CLI, with 1.5 GB of address space. */
const limited = (line) =>
  spawnSync("bash", ["-c", `ulimit -v 1500000; ${line}`, process.execPath, CLI], { cwd: folder, encoding: "utf8" });

test("a CPU quota is the least of the control group's and those above it, in both versions", () => {
  const quotaOf = (files) => cpuQuota((path) => files[path] ?? "");
  assert.is(quotaOf({}), Infinity);
  assert.is(quotaOf({ "/proc/self/cgroup": "0::/\n", "/sys/fs/cgroup/cpu.max": "max 100000\n" }), Infinity);
  const nested = {
    "/proc/self/cgroup": "0::/job/step\n",
    "/sys/fs/cgroup/job/cpu.max": "150000 100000\n",
    "/sys/fs/cgroup/job/step/cpu.max": "800000 100000\n",
  };
  assert.is(quotaOf(nested), 1.5);
  const legacy = (quota) => ({
    "/proc/self/cgroup": "5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n0::/\n",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us": `${quota}\n`,
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
  });
  assert.equal([200000, -1].map(legacy).map(quotaOf), [2, Infinity]);
});

test("a run has no more threads than cores", () => {
  assert.equal([new Run({ threads: 1024 }).threads, new Run({ threads: 1 }).threads], [coreCount(), 1]);
});

test("a system that refuses a large reservation gets asked for less", () => {
  const { Memory } = WebAssembly;
  WebAssembly.Memory = class extends Memory {
    constructor(limits) {
      if (limits.maximum > 5000) throw new RangeError("Out of memory");
      super(limits);
    }
  };
  try {
    const memory = newMemory(true, 2 ** 32);
    assert.is(memory.grow(4095), 1);
    assert.throws(() => memory.grow(1));
  } finally {
    WebAssembly.Memory = Memory;
  }
});

linuxTest("under ulimit -v a command gives the same rows, or says how much it needs", () => {
  const { stdout, stderr } = limited('"$0" "$1" cluster <(cat few.tsv) -k 3 --vectors in.txt');
  assert.is(stdout, relvec(folder, ["cluster", "few.tsv", "-k", "3", "--vectors", "in.txt"]).stdout, stderr);
  assert.is(stdout.split("\n").length, 402);
  const large = limited('"$0" "$1" cluster many.tsv -k 3 --measure mult --vectors in.txt');
  assertFails(large, /needs at least 5\d\d MiB.*ulimit -v of 1\.4 GiB/);
});

linuxTest("under ulimit -v the library names the flag that it needs, and with it runs job after job", () => {
  const script = `import("${new URL("../../dist/index.js", import.meta.url)}").then(async ({ cluster, readPairs }) => {
    for (let i = 0; i < 8; i++) await cluster(await readPairs("few.tsv"), { vectors: "in.txt", k: 3 });
  }).then(() => console.log("done"), (error) => console.log(error.message))`;
  assert.match(limited(`"$0" -e '${script}'`).stdout, "--disable-wasm-trap-handler");
  assert.is(limited(`"$0" --disable-wasm-trap-handler -e '${script}'`).stdout, "done\n");
});

test("a full JavaScript heap is an error that says how to allow more", () => {
  const args = ["--max-old-space-size=64", CLI, "cluster", "copies.tsv", "--vectors", "in.txt", "-o", "rows.tsv"];
  assertFails(spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" }), /--max-old-space-size=128/);
});

test.run();
