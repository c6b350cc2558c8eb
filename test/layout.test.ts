import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";

const LAYERS =
  "cli playground|index predict|report|tasks|model|metrics|methods|dataset|vectors|pairs|engine|platform|util"
    .split("|")
    .map((names) => names.split(" "));

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => join(folder, file));
const matches = (file, pattern) => [...readFileSync(file, "utf8").matchAll(pattern)].map(([, text]) => text);
const layerOf = (path) => LAYERS.findIndex((names) => names.includes(relative("src", path).split(/[\\/.]/)[0]));

/** Each file of a folder, with those that it imports, for their types or late as well. */
function importsIn(folder) {
  const targets = (file) =>
    matches(file, /(?:from |import\()"(\.[^"]+)"/g)
      .map((to) => join(dirname(file), `${to.replace(/\.js$/, "")}.ts`))
      .filter((to) => existsSync(to) && !to.includes("generated"));
  const files = filesIn(folder, ".ts").filter((file) => !file.includes("generated"));
  return new Map(files.map((file) => [file, targets(file)]));
}

function circlesIn(imports) {
  const [done, circles] = [new Set(), []];
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    else if (!done.has(file)) {
      for (const next of imports.get(file) ?? []) visit(next, [...path, file]);
      done.add(file);
    }
  };
  for (const file of imports.keys()) visit(file, []);
  return circles;
}

test("imports point down the layers", () => {
  const imports = [...importsIn("src")].flatMap(([from, targets]) => targets.map((to) => [from, to]));
  assert.ok(imports.length > 100);
  assert.equal(
    imports.filter(([from, to]) => layerOf(from) < 0 || layerOf(to) < layerOf(from)),
    [],
  );
});

test("no files import each other in a circle", () => {
  assert.equal(circlesIn(new Map(Object.entries({ a: ["b"], b: ["c"], c: ["b"] }))), ["b → c → b"]);
  assert.equal([...circlesIn(importsIn("src")), ...circlesIn(importsIn("assembly"))], []);
});

test.run();
