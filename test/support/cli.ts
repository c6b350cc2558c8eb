import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as assert from "uvu/assert";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

const root = mkdtempSync(join(tmpdir(), "relvec-test-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder with the given files, which goes when the tests end. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(root, "case-"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

/** Runs the built CLI in `cwd`. */
export function relvec(cwd, args, input = "") {
  return spawnSync(process.execPath, [CLI, ...args], { cwd, input, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** Asserts a non-zero exit with one error message that matches, and no stack trace. */
export function assertFails({ status, stderr }, pattern) {
  assert.is(status, 1, stderr);
  assert.match(stderr, pattern);
  assert.is(stderr.match(/^error:/gm)?.length, 1, stderr);
  assert.not.match(stderr, /\n +at /);
}
