import fc from "fast-check";
import Papa from "papaparse";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatRows, outputColumns } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { collect, read } from "./support.js";

const write = async (rows, path, options = {}) =>
  (await collect(formatRows(rows, { path, columns: outputColumns(rows), ...options }))).join("");

test("the added columns come after the relation and before the input's others", () => {
  const rows = [{ note: "x", tail: "b", head: "a" }, { relation: "r" }];
  assert.equal(outputColumns(rows, ["cluster"]), ["head", "tail", "relation", "cluster", "note"]);
});

test("a missing value is an empty cell, or null", async () => {
  const rows = [
    { head: "a", tail: "b", n: -0.5, constructor: [1] },
    { head: "c", tail: "d", n: Number.NaN },
  ];
  assert.is(await write(rows, "x.tsv"), "head\ttail\tn\tconstructor\na\tb\t-0.5\t[1]\nc\td\t\t\n");
  assert.is(await write(rows, "X.CSV", { header: false }), "a,b,-0.5,[1]\nc,d,,\n");
  assert.equal(JSON.parse(await write(rows, "x.json"))[1], { head: "c", tail: "d", n: null, constructor: null });
  assert.equal(JSON.parse(await write([], "x.json")), []);
  assert.is(await write([], "x.tsv"), "head\ttail\n");
});

test("a format that is not written is refused", () => rejects(write([], "x.ods"), /Cannot write x.ods.*\.csv/));

const unit = fc.constantFrom(..."=+-@'\",;|\t\n\r #\\aé1🌿");
const term = fc
  .string({ unit, minLength: 1, maxLength: 6 })
  .map((text) => text.trim())
  .filter(Boolean);
const someRows = fc.array(fc.record({ head: term, tail: term, "=note": term }), { minLength: 1, maxLength: 5 });

for (const path of ["x.csv", "x.tsv", "-", "x.jsonl", "x.json"]) {
  test(`${path} reads back unchanged, under any name`, async () => {
    const property = fc.asyncProperty(someRows, fc.constantFrom(path, "stdin"), async (rows, name) => {
      const { pairs } = await read(await write(rows, path), { name });
      assert.is(JSON.stringify(pairs), JSON.stringify(rows));
    });
    await fc.assert(property, seeded(200));
  });
}

test("no cell of a CSV starts as a formula does", async () => {
  const property = fc.asyncProperty(someRows, async (rows) => {
    const { data } = Papa.parse(await write(rows, "x.csv"), { delimiter: ",", newline: "\n", skipEmptyLines: true });
    assert.is(data.length, rows.length + 1);
    for (const [head, tail, note] of data) {
      assert.not.match(head, /^[=+\-@]/);
      assert.not.match(tail, /^[=+\-@]/);
      assert.not.match(note, /^([=+@]|-(?!\d+$))/);
    }
  });
  await fc.assert(property, seeded(300));
});

test("a TSV file guards what would run, and stdout is left alone", async () => {
  const running = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "-cmd|x!A0"];
  const harmless = ["-ing", "-0.5", "+44", "@name1", "-", "a=b"];
  const rows = [...harmless, ...running].map((tail) => ({ head: "a", tail }));
  const tails = async (path) => (await write(rows, path, { header: false })).match(/(?<=\t).*/g);
  assert.equal(await tails("x.tsv"), [...harmless, ...running.map((cell) => `'${cell}`)]);
  for (const path of ["-", "/dev/stdout", undefined]) assert.equal(await tails(path), [...harmless, ...running]);
});

test("a formula after many plain rows is still guarded", async () => {
  const rows = [...Array(5000).fill({ head: "a", tail: "b" }), { head: "a", tail: "=1+1" }];
  assert.ok((await write(rows, "x.csv")).endsWith(`a,b\na,"'=1+1"\n`));
});

test.run();
