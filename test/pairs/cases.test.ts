import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { originOf, readMapping, readPairs } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { inChunks, triples } from "./support.js";

const url = (file) => new URL(`../cases/${file}`, import.meta.url);
const cases = JSON.parse(readFileSync(url("pairs.json"), "utf8"));

/** The pairs with their lines, or the message. Any error but relvec's own fails the test. */
async function outcome(source) {
  try {
    const pairs = await readPairs(source);
    return { pairs, lines: originOf(pairs).lines };
  } catch (error) {
    assert.is(error.name, "RelvecError", error.stack);
    assert.match(error.message, /the input/);
    return error.message;
  }
}

for (const { file, about, expect } of cases) {
  test(`${file}: ${about}`, async () => {
    const columns = file === "header-words-as-data.csv" ? "head,tail" : undefined;
    if (columns) await rejects(readPairs(url(file)), `\`columns: "${columns}"\``);
    const read = async () => triples(await readPairs(url(file), { columns }));
    if (expect.pairs) assert.equal(await read(), expect.pairs);
    else if (expect.includes) assert.equal((await read()).slice(0, expect.includes.length), expect.includes);
    else if (expect.mapping) assert.equal(Object.fromEntries(await readMapping(url(file))), expect.mapping);
    else for (const part of expect.error.split(", and ")) await rejects(readPairs(url(file)), part);
  });
}

const json = '{"head":"żółk","tail":"b","relation":"r","n":1}\n{"head":"c","tail":"d"}\n';
const samples = [
  ...cases.filter(({ file }) => !file.endsWith(".xlsx")).map(({ file }) => readFileSync(url(file))),
  Buffer.from(json),
  Buffer.from(`[${json.replace("\n", ",\n")}]`),
  Buffer.from('head\ttail\r"a\rb"\t"c ""d"""\r🌿\té\r'),
];

test("chunks of any size give the same result", async () => {
  for (const bytes of samples) {
    const whole = await outcome(bytes);
    for (let size = 1; size < bytes.length; size += 1 + (size >> 2))
      assert.equal(await outcome(inChunks(bytes, size)), whole);
  }
});

test("gzip gives the same result", async () => {
  for (const bytes of samples) assert.equal(await outcome(inChunks(gzipSync(bytes), 7)), await outcome(bytes));
});

test("a file cut anywhere gives pairs or a message", async () => {
  for (const bytes of samples) {
    for (let length = 0; length < bytes.length; length += 1 + (length >> 6)) {
      const result = await outcome(bytes.subarray(0, length));
      assert.ok(typeof result === "string" || result.pairs.every(({ head, tail }) => head && tail));
    }
  }
});

test("a mutated file gives the same pairs in any chunks, or a message", async () => {
  const byte = fc.oneof(fc.constantFrom(...Buffer.from('\t\n\r",;<>{}[] .#\\')), fc.nat(255));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.array(byte, { maxLength: 2 })), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.asyncProperty(
    fc.constantFrom(...samples),
    edits,
    fc.integer({ min: 1, max: 40 }),
    async (sample, changes, size) => {
      const list = [...sample];
      for (const [at, removed, added] of changes) list.splice(at % list.length, removed, ...added);
      const bytes = Uint8Array.from(list);
      const [whole, chunked] = [await outcome(bytes), await outcome(inChunks(bytes, size))];
      // Of several faults, the chunks decide which is met first.
      if (typeof whole === "string") assert.type(chunked, "string");
      else assert.equal(chunked, whole);
    },
  );
  await fc.assert(property, seeded(600));
});

test.run();
