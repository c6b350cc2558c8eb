import { readdirSync, readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";

test("no script of the playground imports a file from outside its folder", () => {
  const files = readdirSync("dist/playground");
  const scripts = files.filter((file) => file.endsWith(".js"));
  const imported = scripts.flatMap((script) => {
    const text = readFileSync(`dist/playground/${script}`, "utf8");
    return [...text.matchAll(/\b(?:from|import)\s*\(?"(\.[^"]*\.js)"/g)].map(([, path]) => path);
  });
  assert.ok(imported.includes("./wordnet.js"));
  assert.equal(
    imported.filter((path) => !files.includes(path.replace(/^\.\//, ""))),
    [],
  );
});

test.run();
