import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadVectors } from "../../../src/index.js";
import { assertFails, CLI, relvec, scratch } from "../../support/cli.js";

const TEXT = "The wheel of a car, the page of a book.\n".repeat(200);

test("word2vec reads files and stdin, and writes both sets of vectors", async () => {
  const folder = scratch({ "a.txt": TEXT });
  const args = ["word2vec", "a.txt", "-", "-o", "x.bin", "--dimensions", "6", "--json"];
  const { stdout, stderr } = relvec(folder, args, "sail boat\n".repeat(9));
  assert.equal(JSON.parse(stdout).tokens, { read: 2018, used: 2018 }, stderr);
  const vectors = await loadVectors(join(folder, "x.bin"));
  assert.is(vectors.words.join(" "), "the of a wheel car page book sail boat");
  assert.is(vectors.context.length, 9 * 6);
});

test("a failure or Ctrl-C leaves an earlier output whole", async () => {
  const files = { "a.txt": TEXT, "empty.txt": "", "x.bin": "earlier", "x.context.bin": "earlier context" };
  const folder = scratch(files);
  const contents = () =>
    Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
  assertFails(relvec(folder, ["word2vec", "empty.txt", "-o", "x.bin"]), /empty/);
  assertFails(relvec(folder, ["word2vec", "a.txt", "-o", "a.txt"]), /also an input/);
  assertFails(relvec(folder, ["word2vec", "a.txt", "-o", "x.bin.gz"]), /name a \.bin/);
  assert.equal(contents(), files);

  const child = spawn(process.execPath, [CLI, "word2vec", "a.txt", "-o", "x.bin", "--epochs", "1e8"], { cwd: folder });
  const exit = once(child, "exit");
  while (child.exitCode === null && readdirSync(folder).length === 4) await setTimeout(10);
  await setTimeout(300);
  child.kill("SIGINT");
  assert.is((await exit)[1], "SIGINT");
  assert.equal(contents(), files);
});

test.run();
