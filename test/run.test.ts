import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scratch } from "./support/cli.js";

/** Runs the test command on a folder with one sound test file and one with this body. */
function runOn(body, pattern = "") {
  const file = (text) => `import { test } from "uvu";\ntest("passes", () => {});\n${text}\n`;
  const files = { "package.json": '{"type":"module"}', "a.test.ts": file("test.run();"), "b.test.ts": file(body) };
  const folder = scratch(files);
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"), "junction");
  return spawnSync(process.execPath, ["test/run.js", pattern, "test", folder], { encoding: "utf8" });
}

test("the test command passes sound tests", () => {
  const { status, stdout } = runOn("test.run();");
  assert.match(stdout, /\n2 passed, 0 failed\n$/);
  assert.is(status, 0);
});

const traps = {
  "a hook throws": ["test.before(() => { throw new Error(); });\ntest.run();"],
  "a suite is never run": [""],
  "only one test is run": ['test.only("alone", () => {});\ntest.run();'],
  "no file matches": ["test.run();", "nothing"],
};
for (const [trap, args] of Object.entries(traps)) {
  test(`the test command fails when ${trap}`, () => {
    const { status, stdout } = runOn(...args);
    assert.match(stdout, /\d passed, [1-9] failed\n$/);
    assert.is(status, 1);
  });
}

test.run();
