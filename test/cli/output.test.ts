import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { OutputFiles } from "../../src/cli/output.js";
import { rejects } from "../support/assert.js";
import { assertFails, CLI, scratch } from "../support/cli.js";

const PAIRS = readFileSync("docs/examples/pairs.csv", "utf8");
const read = (folder, name) => readFileSync(join(folder, name), "utf8");

function shell(folder, script) {
  const env = { ...process.env, NODE: process.execPath, CLI };
  const command = `set -o pipefail; relvec() { "$NODE" "$CLI" "$@"; }; ${script}`;
  return spawnSync("bash", ["-c", command], { cwd: folder, env, encoding: "utf8", timeout: 60_000 });
}

async function drafted(folder, names) {
  const paths = names.map((name) => join(folder, name));
  const files = new OutputFiles(paths, []);
  for (const path of paths) await files.write(path, "new");
  return files;
}

// Each OutputFiles listens for signals, and a command has only one.
process.setMaxListeners(0);

test("an earlier file stays whole until the commit, and keeps its mode and its link", async () => {
  const folder = scratch();
  const [real, link] = [join(folder, "real.tsv"), join(folder, "link.tsv")];
  writeFileSync(real, "old", { mode: 0o600 });
  symlinkSync(real, link);
  const files = new OutputFiles([link], []);
  await files.write(link, ["n", Buffer.from("ew")]);
  assert.is(readFileSync(real, "utf8"), "old");
  files.commit();
  assert.is(readFileSync(real, "utf8"), "new");
  assert.is(statSync(real).mode & 0o777, 0o600);
  assert.equal(readdirSync(folder), ["link.tsv", "real.tsv"]);
});

test("refuses an output that is an input, a folder, in no folder or named twice", async () => {
  const folder = scratch({ "in.tsv": "" });
  await rejects(() => new OutputFiles([`${folder}/./in.tsv`], [join(folder, "in.tsv")]), /also an input/);
  await rejects(() => new OutputFiles([""], []), /name is empty/);
  await rejects(() => new OutputFiles([folder], []), /is a folder/);
  await rejects(() => new OutputFiles([join(folder, "no", "out.tsv")], []), /folder does not exist/);
  await rejects(() => new OutputFiles([`${folder}/out`, `${folder}/./out`], []), /two outputs/);
});

test("an output keeps its owner, its mode, its hard links and a link that led nowhere", async () => {
  const folder = scratch({ owned: "old", linked: "older" });
  if (process.getuid() === 0) chownSync(join(folder, "owned"), 1234, 5678);
  chmodSync(join(folder, "owned"), 0o666);
  linkSync(join(folder, "linked"), join(folder, "twin"));
  symlinkSync("absent", join(folder, "dangling"));
  const identity = ({ uid, gid, mode } = statSync(join(folder, "owned"))) => [uid, gid, mode];
  const before = identity();
  (await drafted(folder, ["owned", "linked", "dangling"])).commit();
  assert.equal(identity(), before);
  assert.equal(readdirSync(folder), ["absent", "dangling", "linked", "owned", "twin"]);
  for (const name of readdirSync(folder)) assert.is(read(folder, name), "new", name);
});

test("if one file cannot take its place, none does, and the new ones are kept", async () => {
  const folder = scratch({ first: "old", linked: "old", last: "old" });
  linkSync(join(folder, "linked"), join(folder, "twin"));
  const files = await drafted(folder, ["first", "linked", "fresh", "last"]);
  rmSync(join(folder, "last"));
  mkdirSync(join(folder, "last"));
  await rejects(() => files.commit(), /Cannot replace .*last.*\nThe new .*first is kept as .*\.part/);
  for (const name of ["first", "linked", "twin"]) assert.is(read(folder, name), "old", name);
  const others = readdirSync(folder).filter((name) => !["first", "linked", "twin", "last"].includes(name));
  assert.equal(
    others.map((name) => name.endsWith(".part") && read(folder, name)),
    ["new", "new", "new", "new"],
  );
});

test("refuses an output that is read-only, is read as stdin, or shares stdout", () => {
  const folder = scratch({ "pairs.csv": PAIRS, kept: "old" });
  assertFails(shell(folder, "chmod a-w kept; relvec cluster pairs.csv -o kept"), /kept: it is read-only/);
  assertFails(shell(folder, "relvec cluster - -o pairs.csv < pairs.csv"), /also an input/);
  assertFails(shell(folder, "relvec cluster pairs.csv --save-model - > /dev/null"), /two outputs would be mixed/);
  assert.equal([read(folder, "kept"), read(folder, "pairs.csv")], ["old", PAIRS]);
});

test("closed pipes lose no other output, and end a command that has none", () => {
  const folder = scratch({ "pairs.csv": PAIRS, model: "old" });
  const closed = shell(
    folder,
    "relvec cluster pairs.csv --save-model model --tree tree --report page.html 2>&1 | true",
  );
  assert.is(closed.status, 0);
  assert.equal(readdirSync(folder), ["model", "page.html", "pairs.csv", "tree"]);
  const endless = shell(folder, `relvec predict model <(yes "dog,animal") --no-header | head -1`);
  assert.is(endless.status, 0, endless.stderr);
  assert.match(endless.stdout, /^dog\tanimal\t/);
});

test("a path to an open descriptor adds to its log", () => {
  const folder = scratch({ "pairs.csv": PAIRS, log: "first\n" });
  const rows = shell(folder, "relvec cluster pairs.csv").stdout;
  const ends = ["/dev/stdout >>", "link >>", "/dev/stderr 2>>", "/dev/fd/5 5>>"];
  shell(folder, `ln -s /dev/stdout link; ${ends.map((end) => `relvec cluster pairs.csv -o ${end} log`).join(";")}`);
  assert.match(rows, /^head\ttail/);
  assert.is(read(folder, "log"), `first\n${rows.repeat(4)}`);
});

test("output that the disk has no room for is a failure", () => {
  const folder = scratch({ "pairs.csv": PAIRS, kept: "old", log: "x".repeat(1000) });
  assertFails(shell(folder, "ulimit -f 1; relvec cluster pairs.csv > rows"), /Cannot write to stdout/);
  assertFails(shell(folder, "ulimit -f 1; relvec cluster pairs.csv --json >> log"), /Cannot write to stdout/);
  assertFails(shell(folder, "ulimit -f 1; relvec cluster pairs.csv -o kept"), /Cannot write kept/);
  assert.is(read(folder, "kept"), "old");
});

test("a signal ends a run that waits to read or to write, and leaves no draft", async () => {
  const folder = scratch({ "pairs.csv": PAIRS });
  execFileSync("mkfifo", ["fifo"], { cwd: folder });
  const start = (...args) =>
    spawn(process.execPath, [CLI, "cluster", ...args, "-o", "rows"], {
      cwd: folder,
      timeout: 60_000,
      killSignal: "SIGKILL",
    });
  async function stop(child, signal) {
    child.kill(signal);
    assert.is((await once(child, "exit"))[1], signal);
    assert.equal(readdirSync(folder), ["fifo", "pairs.csv"]);
  }
  for (const [input, signal] of [
    ["fifo", "SIGINT"],
    ["/dev/stdin", "SIGHUP"],
  ]) {
    const child = start(input);
    while (readdirSync(folder).length < 3 && child.exitCode === null) await sleep(20);
    await sleep(300);
    await stop(child, signal);
  }
  // A report is larger than a pipe holds.
  const child = start("pairs.csv", "--report", "fifo");
  const reader = await open(join(folder, "fifo"));
  await reader.read(Buffer.alloc(1));
  await stop(child, "SIGTERM").finally(() => reader.close());
});

test("vectors that go to a pipe or a device get no file of context vectors beside it", () => {
  const folder = scratch({ "pairs.csv": PAIRS, "corpus.txt": "a wheel is part of a car\n".repeat(20) });
  symlinkSync("/dev/null", join(folder, "sink"));
  const command = "relvec embed pairs.csv -o sink && relvec word2vec corpus.txt --threads 1 -o sink";
  assert.is(shell(folder, command).status, 0);
  assert.equal(readdirSync(folder).sort(), ["corpus.txt", "pairs.csv", "sink"]);
});

test.run();
