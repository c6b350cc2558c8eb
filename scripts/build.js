// Builds dist. `--types` adds the type declarations; `--kernels` stops after src/generated, which is all that tests
// of the source need. It imports its tools late, since on a fresh clone it has to install them first.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, extname, join, relative, resolve } from "node:path";
import { compileKernels } from "./kernels.js";

process.chdir(join(import.meta.dirname, ".."));
if (!existsSync("node_modules/esbuild")) execSync("npm ci --include=dev --ignore-scripts", { stdio: ["ignore", 2, 2] });
const esbuild = await import("esbuild");
const common = { bundle: true, target: "es2022", legalComments: "none", metafile: true, logLevel: "warning" };
const bundled = new Set();

async function bundle(options) {
  const result = await esbuild.build({ ...common, ...options });
  for (const input of Object.keys(result.metafile.inputs)) bundled.add(input);
  return result;
}

/** The files of src/generated that this build has made or found up to date. */
const generated = new Set();

function generate(name, text) {
  generated.add(resolve("src/generated", name));
  writeFileSync(`src/generated/${name}`, text);
}

/** What is left of a source that has gone would hide an import of it. */
function dropStaleFiles() {
  for (const name of readdirSync("src/generated", { recursive: true })) {
    const path = resolve("src/generated", name);
    if (extname(name) && !generated.has(path)) rmSync(path);
  }
}

/**
 * Bundles a script or a style sheet into the string constant `NAMESource` of src/generated/NAME.ts.
 * `NAMEHash` is what a content security policy knows it by.
 */
async function inlineScript(name, entry) {
  const { outputFiles } = await bundle({ entryPoints: [entry], format: "iife", minify: true, write: false });
  // esbuild leaves other characters in regular expressions, and a page that is all ASCII is decoded twice as fast.
  const unicode = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const text = outputFiles[0].text.replace(/[\x80-\uffff]/g, unicode);
  generate(
    `${name}.ts`,
    `export const ${name}Source: string = ${JSON.stringify(text)};
export const ${name}Hash: string = "sha256-${createHash("sha256").update(text).digest("base64")}";
`,
  );
}

/** What the playground offers to try. */
const SAMPLES = [
  "src/pairs/sample/wordnet-pairs.tsv",
  ...["atlas.ttl", "pairs.csv", "wildlife/glossary.csv"].map((name) => `docs/examples/${name}`),
  ...["fields.txt", "water.txt", "woods.md"].map((name) => `docs/examples/wildlife/notes/${name}`),
];

/** The sample pairs and the built-in vectors as modules, which any bundler can follow. */
function writeData() {
  const pairs = JSON.stringify(readFileSync("src/pairs/sample/wordnet-pairs.tsv", "utf8"));
  generate("sample.ts", `export const sampleTable: string = ${pairs};\n`);
  const samples = SAMPLES.map((path) => [basename(path), readFileSync(path, "utf8")]);
  generate(
    "samples.ts",
    `export const samples: Record<string, string> = ${JSON.stringify(Object.fromEntries(samples))};\n`,
  );
  const text = readFileSync("src/vectors/sources/builtin/wordnet.rvq", "base64");
  generate("wordnet.js", `const text = "${text}";\nexport default text;\n`);
  generate("wordnet.d.ts", 'declare const text: Pick<string, "slice">;\nexport default text;\n');
}

const redirect = (filter, to) => ({ name: "redirect", setup: (build) => build.onResolve({ filter }, to) });
const VECTORS = /generated\/wordnet\.js$/;

const vectorsAt = (path) => redirect(VECTORS, () => ({ path, external: true }));

/** The CLI reads the vectors' module as data, which is quicker than parsing it. */
const vectorsAsData = redirect(VECTORS, () => ({ path: resolve("src/cli/wordnet.ts") }));

/** A flat folder that needs nothing outside it, and so holds the one copy of the built-in vectors. */
async function buildPlayground(modules) {
  const [source, outdir] = ["src/playground", "dist/playground"];
  const style = { in: "src/report/styles/playground.css", out: "style" };
  const entryPoints = [style, ...["page", "worker"].map((name) => ({ in: `${source}/${name}.ts`, out: name }))];
  await bundle({ ...modules, entryPoints, outdir, minify: true, plugins: [vectorsAt("./wordnet.js")] });
  copyFileSync("src/generated/wordnet.js", `${outdir}/wordnet.js`);
  for (const name of ["index.html", "icon.svg"]) copyFileSync(`${source}/${name}`, `${outdir}/${name}`);
}

/** relvec/predict is small. Where `x.ts` would bring too much into a page, it takes `x.predict.ts`. */
const smallerTwins = redirect(/^\.\/.*\.js$/, ({ path, resolveDir }) => {
  const twin = join(resolveDir, path.replace(/js$/, "predict.ts"));
  return existsSync(twin) ? { path: twin } : undefined;
});

/**
 * esbuild makes a chunk for each set of lazy modules that share code. Dozens of small ones are slow to load, and compress
 * badly. If every lazy module imports these files, they and all that they need are one chunk. A lazy module
 * must have no default export.
 */
const inOneChunk = (...files) => ({
  name: "in one chunk",
  setup(build) {
    const imports = files.map((file) => `export {} from ${JSON.stringify(resolve(file))};`).join("");
    build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind === "dynamic-import") return { path: relative(".", join(resolveDir, path)), namespace: "lazy" };
    });
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `${imports} export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: ".",
    }));
    // The commands are imported by a pattern, which no plugin is asked to resolve.
    build.onLoad({ filter: /src.cli.commands.[\w-]+\.ts$/ }, ({ path }) => ({
      contents: imports + readFileSync(path, "utf8"),
      loader: "ts",
    }));
  },
});

/** What nearly every command runs. */
const CLI_CORE = [
  "cli/session",
  "cli/summaries",
  "cli/rows",
  "tasks/options",
  "dataset/dataset",
  "vectors/terms",
  "pairs/read",
  "pairs/formats/table",
];

/** Only the CLI shows an option's help. */
const withoutHelp = {
  name: "without help",
  setup: (build) =>
    build.onLoad({ filter: /src.util.options\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/\bhelp:\s*"(?:[^"\\]|\\.)*",?/g, ""),
      loader: "ts",
    })),
};

/** dist holds its dependencies, so it must hold their licences. */
function writeNotices() {
  const folders = new Set([...bundled].map((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]));
  folders.delete(undefined);
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(`${folder}/${file}`))].join("\n\n");
  });
  notices.push(
    `The built-in vectors and pairs come from WordNet.\n\n${readFileSync("src/vectors/sources/builtin/WORDNET-LICENSE")}`,
  );
  writeFileSync("dist/NOTICES.txt", notices.join(`\n${"-".repeat(80)}\n`));
}

mkdirSync("src/generated", { recursive: true });
for (const path of await compileKernels()) generated.add(resolve(path));
await inlineScript("thread", "src/engine/thread.ts");
await inlineScript("report", "src/report/script.ts");
await inlineScript("style", "src/report/styles/report.css");
writeData();
dropStaleFiles();

if (!process.argv.includes("--kernels")) {
  mkdirSync("dist", { recursive: true });
  for (const name of readdirSync("dist")) if (name !== "types") rmSync(`dist/${name}`, { recursive: true });
  const modules = { format: "esm", splitting: true, outdir: "dist", external: ["@huggingface/transformers"] };
  await bundle({
    ...modules,
    entryPoints: ["src/index.ts"],
    chunkNames: "chunks/[name]-[hash]",
    // It is a chunk that imports the vectors.
    plugins: [vectorsAt("../playground/wordnet.js"), inOneChunk("src/index.ts")],
  });
  await bundle({
    ...modules,
    entryPoints: ["src/predict.ts"],
    // Beside the entry, since one of them finds the built-in vectors by its own URL.
    chunkNames: "predict-[name]-[hash]",
    minify: true,
    plugins: [inOneChunk("src/predict.ts"), smallerTwins, withoutHelp],
  });
  await bundle({
    ...modules,
    entryPoints: { cli: "src/cli/main.ts" },
    chunkNames: "cli/[name]-[hash]",
    platform: "node",
    plugins: [vectorsAsData, inOneChunk(...CLI_CORE.map((name) => `src/${name}.ts`))],
    // The CommonJS packages in the bundle ask for Node's own modules, and nothing else.
    banner: { js: "const require = process.getBuiltinModule;" },
  });
  await bundle({ entryPoints: ["src/platform/http.ts"], outfile: "dist/http.cjs", platform: "node", minify: true });
  await buildPlayground(modules);
  writeNotices();
  copyFileSync("dist/NOTICES.txt", "dist/playground/NOTICES.txt");
  if (process.argv.includes("--types")) (await import("./types.js")).writeTypes();
}
