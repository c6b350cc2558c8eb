import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";

const LAYERS = [
  "cli index predict",
  "report",
  "compare demo",
  "cluster classify",
  "pairs vectors",
  "engine",
  "platform",
];

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => join(folder, file));
const matches = (file, pattern) => [...readFileSync(file, "utf8").matchAll(pattern)].map(([, text]) => text);
const layerOf = (path) =>
  LAYERS.findIndex((names) => names.split(" ").includes(relative("src", path).split(/[\\/.]/)[0]));

test("imports point one way", () => {
  const imports = filesIn("src", ".ts")
    .filter((file) => !file.includes("generated"))
    .flatMap((file) => matches(file, /(?:from |import\()"(\.[^"]+\.js)"/g).map((to) => [file, join(dirname(file), to)]))
    .filter(([, to]) => !to.includes("generated"));
  assert.ok(imports.length > 100);
  assert.equal(
    imports.filter(([from, to]) => layerOf(from) < 0 || layerOf(to) < layerOf(from)),
    [],
  );
});

test("every link in the manual leads to a file and a heading", () => {
  const anchors = (file) =>
    matches(file, /^#+ (.+)/gm).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = ["README.md", ...filesIn("docs", ".md")].flatMap((page) =>
    matches(page, /\]\((?!https?:)([^)]+)\)/g)
      .filter((link) => {
        const [path, anchor] = link.split("#");
        const file = path ? join(dirname(page), path) : page;
        return !existsSync(file) || (anchor && !anchors(file).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
  assert.equal(broken, []);
});

test.run();
