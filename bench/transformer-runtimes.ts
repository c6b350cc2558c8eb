// Checks that a transformer or a static model gives Node's vectors in Deno and Chromium too. It needs @huggingface/transformers,
// and Deno on the PATH or in DENO.
//   node --import tsx bench/transformer-runtimes.ts [hf:OWNER/MODEL[/model.safetensors]]
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { cachePath } from "../src/platform/cache.js";
import { embed } from "../src/tasks/embed.js";
import { close } from "../test/support/assert.js";
import { launchChromium, withPage } from "../test/support/browser.js";

const OPEN = { "access-control-allow-origin": "*" };

const [model = "hf:Xenova/all-MiniLM-L6-v2"] = process.argv.slice(2);
const pairs = [
  { head: "wheel", tail: "land_reform.n.01" },
  { head: "naïve café", tail: "a solid figure with six square faces" },
];
const expected = (await embed(pairs, { vectors: model, cache: false })).vectors.input;
const dist = join(import.meta.dirname, "../dist");
const entry = createRequire(import.meta.url).resolve("@huggingface/transformers");
const modules = entry.slice(0, entry.lastIndexOf("@huggingface"));

const script = (library: string, options: string): string =>
  `import("${library}").then(async ({ embed }) => embed(${JSON.stringify(pairs)}, { cache: false, ${options} }))
    .then(({ vectors }) => JSON.stringify([...vectors.input]))`;
function check(runtime: string, json: string): void {
  close(JSON.parse(json), expected, 1e-5);
  console.log(`${runtime}: every value within 1e-5 of Node's`);
}

const inDeno = `console.log(await ${script(`file://${dist}/index.js`, `vectors: "${model}"`)})`;
check(
  "Deno",
  execFileSync(process.env.DENO ?? "deno", ["eval", inDeno], { cwd: join(modules, ".."), encoding: "utf8" }),
);

// The page gets the runtime from node_modules, and the hub's answers from the copies that Node has just made.
const [, owner, repository, table = ""] = model.split(/[:/]/);
const copyOf = (name: string, file: string): string | undefined =>
  readdirSync(cachePath("models")).find(
    (folder) => folder.startsWith(`${name.replace("/", "--")}-`) && existsSync(cachePath("models", folder, file)),
  );
const place = cachePath("models", copyOf(`${owner}/${repository}`, table || "tokenizer.json") as string);
const browser = await launchChromium();
try {
  const folders = { "/dist/": dist, "/modules/": modules, "/model/": place, "/hub/": cachePath("models") };
  for (const source of [model, `/model/${table}`]) {
    await withPage(browser, folders, OPEN, async (page, url) => {
      await page.context().route(/^https:/, (route) => {
        const [name, file = "-"] = new URL(route.request().url()).pathname.slice(1).split("/resolve/main/");
        const copy = copyOf(name, file);
        if (!copy) return route.fulfill({ status: 404, headers: OPEN });
        return route.fulfill({ status: 302, headers: { ...OPEN, location: `${url}/hub/${copy}/${file}` } });
      });
      await page.evaluate(`import("/modules/@huggingface/transformers/dist/transformers.js").then((transformers) => {
        transformers.env.backends.onnx.wasm.wasmPaths = "${url}/modules/onnxruntime-web/dist/";
        globalThis.transformers = transformers;
      })`);
      check(`Chromium, ${source}`, await page.evaluate(script("/dist/index.js", `vectors: "${source}", transformers`)));
    });
  }
} finally {
  await browser.close();
}
