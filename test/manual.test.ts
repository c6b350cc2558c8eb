import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import manifest from "../package.json" with { type: "json" };

import { CLI, scratch } from "./support/cli.js";
import { deadLinks, filesIn } from "./support/links.js";
import { agree, excerpt, runPage } from "./support/transcript.js";

/** What npm would put in the package. The build is linked, since it is large. */
const installed = scratch();
for (const name of ["package.json", "README.md", "LICENSE", ...manifest.files]) {
  if (name === "dist") symlinkSync(resolve(name), join(installed, name));
  else cpSync(name, join(installed, name), { recursive: true });
}

/** The real npx takes longer to start than most of the commands take. */
const bin = scratch();
writeFileSync(join(bin, "npx"), `#!/bin/sh\n[ "$1" = relvec ] && shift && exec node "${CLI}" "$@"\n`, { mode: 0o755 });
const env = { PATH: bin + delimiter + process.env.PATH };

// The web guide needs Deno and Chromium, so the integration tests run it.
const guides = readdirSync("docs/guides").filter((name) => name !== "web.md");
for (const page of ["README.md", ...guides.map((name) => `docs/guides/${name}`)]) {
  test(`the commands of ${page} print what it shows`, () => {
    const folder = scratch();
    mkdirSync(join(folder, "node_modules"));
    symlinkSync(installed, join(folder, "node_modules/relvec"));
    runPage(page, folder, env);
  });
}

test("a page fails for a wrong output, a failing command, or a block that nothing runs", () => {
  const failureOf = (language, text) => {
    const folder = scratch({ "page.md": `\`\`\`${language}\n${text}\n\`\`\`\n` });
    try {
      runPage(join(folder, "page.md"), folder, env, false);
      return "none";
    } catch (error) {
      return error.message;
    }
  };
  assert.is(failureOf("console", "$ echo wheel\nwheel"), "none");
  assert.match(failureOf("console", "$ echo wheel\ncar"), "shows other output");
  assert.match(failureOf("console", "$ false"), "page.md: false");
  assert.match(failureOf("sh", "relvec demo"), "neither run nor saved");
});

test("shown output may have gaps, and differ in times and last digits only", () => {
  const real = ["Found 9 terms.", "Scores", "  model 0.741", "  chance 0.143", "Saved."];
  assert.equal(excerpt(["…", "  model 0.5", "…"], real), ["…", "  model 0.741", "…"]);
  assert.equal(excerpt(["Found 8 terms.", "…", "  chance 0.1"], real), [real[0], "…", ...real.slice(3)]);
  assert.equal(excerpt([], real), real);
  assert.ok(agree("model  0.741, 70.8% in 1.2 s", "model 0.748, 71.9% in 310 ms"));
  for (const other of ["model 0.641 of 9", "model 0.741 of 8", "chance 0.741 of 9"]) {
    assert.not(agree("model 0.741 of 9", other), other);
  }
});

test("every link in the manual leads to a file of the package, and to a heading", () => {
  assert.equal(deadLinks(installed), []);
  const broken = scratch({ "README.md": "# A b\n[1](#a-b) [2](#c) [3](LICENSE)", "CHANGELOG.md": "" });
  mkdirSync(join(broken, "docs"));
  assert.is(deadLinks(broken).length, 2);
});

test("every page that the code names exists", () => {
  const files = ["src", "assembly", "scripts"].flatMap((folder) => filesIn(folder, /\.[jt]s$/));
  const named = [...files, "bench/papers.ts"].flatMap(
    (file) => readFileSync(file, "utf8").match(/\bdocs\/[\w/-]+\.md/g) ?? [],
  );
  assert.ok(named.length > 0);
  assert.equal(
    named.filter((page) => !existsSync(page)),
    [],
  );
});

test.run();
