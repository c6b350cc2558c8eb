import { createHash } from "node:crypto";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { launchChromium, withPage } from "../support/browser.js";
import { scratch } from "../support/cli.js";

const text = Buffer.from(Array.from({ length: 30000 }, (_, i) => `row ${i}\n`).join(""));
const [zipped, small, empty] = [text, "a\n", ""].map((content) => gzipSync(content));
const digest = (...parts) =>
  createHash("sha256")
    .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .digest("hex");
const DAMAGED = "the input is a gzip file that is cut short or damaged. Fetch or compress it again.";

/** The members, the length of the chunks that they come in, and the result. */
const CASES = {
  one: [[zipped], 999, digest(text)],
  joined: [[zipped, empty, small, zipped, empty], 1 << 20, digest(text, "a\n", text)],
  bytewise: [[small, empty, small], 1, digest("a\na\n")],
  nested: [[gzipSync(Buffer.concat([small, small]), { level: 0 }), small], 999, digest(small, small, "a\n")],
  lastCut: [[zipped, zipped.subarray(0, -3)], 999, DAMAGED],
  firstCut: [[zipped.subarray(0, 5000), small], 999, DAMAGED],
  checksum: [[small.with(-6, small.at(-6) ^ 1), small], 999, DAMAGED],
  junk: [[small, Buffer.from("more rows\n")], small.length, DAMAGED],
};

test("a browser reads joined gzip files whole, and refuses damaged ones", async () => {
  const folder = scratch(
    Object.fromEntries(Object.entries(CASES).map(([name, [parts]]) => [name, Buffer.concat(parts)])),
  );
  await build({
    entryPoints: ["src/platform/source.ts"],
    bundle: true,
    format: "esm",
    outfile: join(folder, "source.js"),
  });
  const script = (name, step) => `(async () => {
    const { readBytes } = await import("/source.js");
    const bytes = new Uint8Array(await (await fetch("/${name}")).arrayBuffer());
    async function* chunks() {
      for (let at = 0; at < bytes.length; at += ${step}) yield bytes.subarray(at, at + ${step});
    }
    const hash = async (content) => new Uint8Array(await crypto.subtle.digest("SHA-256", content)).toHex();
    return readBytes(chunks()).then(hash, (error) => error.message);
  })()`;
  const browser = await launchChromium();
  await withPage(browser, { "/": folder }, {}, async (page) => {
    for (const [name, [, step, expected]] of Object.entries(CASES)) {
      assert.is(await page.evaluate(script(name, step)), expected, name);
    }
  }).finally(() => browser.close());
});

test.run();
