import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scratch } from "../support/cli.js";
import { project, ROOT, run } from "./support.js";

async function assertCommandsRun(cwd) {
  assert.match(await run(cwd, "npx", "--no", "relvec", "demo"), /Cluster.*Train.*\d+%.*Predict/s);
  const rows = (await run(cwd, "npx", "--no", "relvec", "cluster", "pairs.csv")).trim().split("\n");
  assert.is(rows.filter((row) => /^\w+\t\w+\t\w+ of\t\d+/.test(row)).length, 60);
}

test("the commands run when installed from the tarball", async () => assertCommandsRun(await project()));

test("the commands run when installed from git", async () => {
  const repository = scratch();
  const files = await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0").filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(repository, file));
  }
  const git = (...args) => run(repository, "git", "-c", "user.name=test", "-c", "user.email=", ...args);
  await git("init");
  await git("add", ".");
  await git("commit", "-m", "The working tree");
  await assertCommandsRun(await project({}, `git+${pathToFileURL(repository)}`));
});

test("the install is one package of under 40 MB", async () => {
  const modules = join(await project(), "node_modules");
  assert.equal(
    readdirSync(modules).filter((name) => name[0] !== "."),
    ["relvec"],
  );
  const size = readdirSync(modules, { recursive: true }).reduce(
    (sum, file) => sum + statSync(join(modules, file)).size,
    0,
  );
  console.log(`The install takes ${size} bytes.`);
  assert.ok(size < 40e6);
});

test.run();
