import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatRows, originOf, outputColumns } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { collect, read } from "./support.js";

test("JSON Lines and a JSON array give the same pairs, with their other values", async () => {
  const items = [
    { Subject: " wheel", object: 7, label: "part of", tags: ["a"] },
    { object: "b", Subject: "a", label: null },
  ];
  const expected = [
    { head: "wheel", tail: "7", relation: "part of", tags: ["a"] },
    { head: "a", tail: "b", relation: undefined },
  ];
  const lines = items.map((item) => JSON.stringify(item)).join("\r\n\r\n");
  for (const text of [lines, JSON.stringify(items), JSON.stringify(items, null, 2)]) {
    assert.equal((await read(text)).pairs, expected);
  }
});

test("faults in JSON are placed", async () => {
  const good = '{"head":"a","tail":"b"}';
  await rejects(read(`${good}\n${good},\n`), /line 2, is not one JSON object/);
  await rejects(read(`${good}\n{"head":"a"}\n`), /line 2, has no "tail"/);
  await rejects(read(`${good}\n{"head":"a","tail":1.10}\n`), /line 2, .*Make it a string/);
  await rejects(read(`[${good},null]`), /item 2, is not an object/);
  await rejects(read(`[${good},`), /line 1, is not valid JSON, as the file ends/);
  await rejects(read(`[\n${good},\n]`), /line 3, is not valid JSON, at "]"/);
  await rejects(read(`[\n${good}\n,\n{"head" "a"}]`), /line 4, is not valid JSON/);
  await rejects(read(`// pairs\n${good}\n${good}`), /line 1, is not valid JSON, at "\/\/ pairs"/);
  await rejects(read('{"a":"b","tags":[]}\n{"a":"c","tags":[]}'), /line 1, has the keys "a", "tags"/);
  await rejects(read('{"p":"a","q":"b"}'), /has the keys "p", "q".*`columns/);
  assert.equal((await read('{"p":"a","q":"b"}', { columns: "head=q,tail=p" })).rows, [["b", "a", null]]);
});

const ROWS = [
  ["wheel", "car", "part of"],
  ["oak", "tree", "kind of"],
  ["page", "book", "part of"],
  ["wasp", "insect", "kind of"],
];
const KEYS = ["head", "tail", "relation"];
const objects = ROWS.map(([head, tail, relation]) => ({ head, tail, relation }));
const links = ROWS.map(([source, target, type]) => ({ source, target, type }));
const byColumn = (keys, make) => Object.fromEntries(keys.map((key, i) => [key, make(ROWS.map((row) => row[i]))]));
const lines = (values, indent) => values.map((value) => JSON.stringify(value, null, indent)).join("\n");

const DOCUMENTS = {
  "arrays under a header": [KEYS, ...ROWS],
  "pandas' columns": byColumn(KEYS, (cells) => ({ ...cells })),
  "pandas' columns with no names": byColumn([0, 1, 2], (cells) => ({ ...cells })),
  "pandas' index": { ...objects },
  "pandas' split": { columns: KEYS, index: [0, 1, 2, 3], data: ROWS },
  "pandas' table": { schema: { fields: [{ name: "head" }] }, data: objects },
  "a list for each column": byColumn(KEYS, (cells) => cells),
  "a wrapper of arrays": { version: 2, graph: { triples: ROWS } },
  Cytoscape: { elements: { nodes: [{ data: { id: "wheel" } }], edges: links.map((data) => ({ data })) } },
  "SPARQL results": {
    head: { vars: ["s", "p", "o"] },
    results: { bindings: ROWS.map(([s, o, p]) => ({ s: { value: s }, p: { value: p }, o: { value: o } })) },
  },
};
const LINES = {
  arrays: ROWS,
  "texts with their triples": [[], objects.slice(0, 1), objects.slice(1)].map((triples) => ({
    text: "x",
    label: "y",
    triples,
  })),
  "texts with arrays": [ROWS.slice(0, 2), ROWS.slice(2)].map((triple_list) => ({ text: "x", triple_list })),
  FewRel: ROWS.map(([h, t, relation]) => ({ h: [h, "Q1", [[0]]], t: [t, "Q2", [[1]]], relation })),
};
for (const [shape, value] of Object.entries(DOCUMENTS)) {
  test(`JSON as ${shape}`, async () => {
    for (const indent of [0, 2]) assert.equal((await read(lines([value], indent))).rows, ROWS);
  });
}
for (const [shape, values] of Object.entries(LINES)) {
  test(`JSON Lines of ${shape}`, async () => assert.equal((await read(lines(values))).rows, ROWS));
}

test("objects that are printed one after another are records", async () => {
  assert.equal((await read(lines(objects, 2))).rows, ROWS);
});

test("the names of several lists are relations, unless they are parts of a data set", async () => {
  const { rows, warnings } = await read('{"part of": [["wheel", "car"]], "kind of": [["oak", "tree"]]}');
  assert.equal(rows, ROWS.slice(0, 2));
  assert.match(warnings[0], "for relations");
  const parts = lines([{ train: objects.slice(1), test: objects.slice(0, 1) }]);
  await rejects(read(parts), /several lists: "train", "test".*`sheet`/);
  assert.equal((await read(parts, { sheet: "test" })).rows, ROWS.slice(0, 1));
});

test("nested keys are chosen by their paths, and nothing is lost", async () => {
  const record = { head: { name: "wheel", id: "Q1" }, ends: ["a", "b"] };
  const { pairs } = await read(lines([record]), { columns: "head=head.id,tail=ends.1" });
  assert.equal(pairs, [{ head: "Q1", tail: "b", input_head: record.head, ends: record.ends }]);
  await rejects(read(lines([record, record])), /has the keys "head.name", "head.id", "ends"/);
  await rejects(read('{"head":"a","tail":"b"}\n{"head":"a","tail":["b","c"]}'), /line 2, .*Name a part of it/);
});

test("positions in a record's own entities are not taken for terms", async () => {
  const record = { tokens: ["a", "b"], relations: [{ head: 0, tail: 1, type: "r" }] };
  await rejects(read(lines([record, record])), /has the keys "tokens", "relations"/);
});

test("a graph's nodes name its terms", async () => {
  const nodes = [
    { id: "0", name: "wheel" },
    { id: "1", name: "car" },
  ];
  const files = [
    lines([{ nodes, links: [{ source: "0", target: "1" }] }]),
    lines([{ nodes: nodes.map(({ name }) => ({ name })), links: [{ source: 0, target: 1 }] }]),
    lines([
      ...nodes.map(({ id, name }) => ({ type: "node", id, labels: ["Thing"], properties: { name } })),
      { type: "relationship", label: "R", start: { id: "0" }, end: { id: "1" } },
    ]),
    "_id,_labels,name,type,_start,_end,_type\n0,:Thing,wheel,x,,,\n1,:Thing,car,x,,,\n,,,,0,1,R\n",
  ];
  for (const [i, file] of files.entries()) {
    const { pairs, rows } = await read(file);
    assert.equal(rows, [["0", "1", i < 2 ? null : "R"]]);
    assert.equal(Object.fromEntries(originOf(pairs).labels), { 0: "wheel", 1: "car" });
  }
});

const write = async (rows, path) => (await collect(formatRows(rows, { path, columns: outputColumns(rows) }))).join("");

test("no digit of a number is lost, and __proto__ is a field", async () => {
  const fields =
    '"id":1234567890123456789,"all":[-9007199254740993,{"x":0.12345678901234567890}],"far":1e400,"text":"x: 12345678901234567890 NaN","__proto__":{"relation":"r"}';
  const line = `{"head":"a","tail":"b",${fields}}\n`;
  for (const text of [line, `[${line}]`]) {
    const { pairs } = await read(text);
    assert.is(pairs[0].relation, undefined);
    assert.is(await write(pairs, "x.jsonl"), line);
    assert.match(
      await write(pairs, "x.tsv"),
      '\t1234567890123456789\t[-9007199254740993,{"x":0.12345678901234567890}]\t',
    );
  }
  const { pairs } = await read('{"head":1234567890123456789,"tail":"b","relation":NaN,"score":0.30000000000000004}');
  assert.equal(pairs, [{ head: "1234567890123456789", tail: "b", relation: undefined, score: 0.30000000000000004 }]);
});

const parquet = (name) => readFileSync(new URL(`../cases/${name}.parquet`, import.meta.url));

test("Parquet from pandas, Polars and pyarrow", async () => {
  for (const name of ["pandas", "polars", "nested"]) {
    const { rows } = await read(parquet(name));
    assert.equal([rows.length, rows[0], rows[7]], [8, ROWS[0], ROWS[3]]);
  }
  const { pairs } = await read(parquet("pandas"));
  assert.match(await write(pairs, "x.jsonl"), '"id":1234567890123456789,"t":"2020-01-02","e":[0.5,1]}');
  assert.equal(originOf(pairs).lines, [1, 2, 3, 4, 5, 6, 7, 8]);
});

test("Parquet that is cut or changed gives pairs or a message", async () => {
  await rejects(read(parquet("pandas").subarray(0, 900)), /Parquet file that is cut short/);
  const property = fc.asyncProperty(
    fc.constantFrom(...["pandas", "polars", "nested"].map(parquet)),
    fc.nat(),
    fc.nat(255),
    (bytes, at, byte) =>
      read(Uint8Array.from(bytes).with(at % bytes.length, byte)).then(
        ({ rows }) => rows.length > 0,
        (error) => assert.is(error.name, "RelvecError", error.stack),
      ),
  );
  await fc.assert(property, seeded(200));
});

test.run();
