import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { labelledPairs, originOf } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { read } from "./support.js";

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
  await rejects(read(`[${good},`), /is not valid JSON/);
  await rejects(read('{"p":"a","q":"b"}'), /has the keys "p", "q".*`columns/);
  assert.equal((await read('{"p":"a","q":"b"}', { columns: "head=q,tail=p" })).rows, [["b", "a", null]]);
});

const SEMEVAL = [
  ['1\t"A <e1>Wheel</e1> of a <e2>car</e2>."', "Component-Whole(e1,e2)"],
  ['2\t"The <e1>ice cream</e1> <e2>van</e2>."', "Content-Container(e1,e2)"],
  ['3\t"A <e1>cat</e1> and a <e2>cup</e2>."', "Other"],
];

test("SemEval is read with or without labels, and selected as in the first paper", async () => {
  const labelled = SEMEVAL.map((record) => `${record.join("\n")}\nComment:\n\n`).join("");
  const select = ["single-words", "no-other", "no-direction", "lower-case"];
  const chosen = await read(labelled, { select });
  assert.equal(chosen.rows, [["wheel", "car", "Component-Whole"]]);
  assert.match(chosen.warnings[0], /kept 1 of 3 pairs/);
  assert.equal((await read(SEMEVAL.map(([sentence]) => sentence).join("\n"))).rows[1], ["ice cream", "van", null]);
  await rejects(read(labelled + SEMEVAL[0][0]), /line 13, has no label/);
  await rejects(read(labelled.replace("<e2>van", "van")), /line 5, needs one term/);
  await rejects(read(labelled, { select: ["nouns"] }), /`select` must be one of/);
});

function sheetXml(rows) {
  const value = (cell) => (typeof cell === "number" ? `><v>${cell}</v>` : ` t="inlineStr"><is><t>${cell}</t></is>`);
  const cells = (row, r) => row.map((cell, i) => `<c r="${"ABCD"[i]}${r}"${value(cell)}</c>`).join("");
  const body = Object.entries(rows).map(([r, row]) => `<row r="${r}">${cells(row, r)}</row>`);
  return `<worksheet><sheetData>${body.join("")}</sheetData></worksheet>`;
}

/** An xlsx file, from the rows of each sheet by their numbers. */
function workbook(sheets, level = 6) {
  const space = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const each = (write) => Object.keys(sheets).map(write).join("");
  const files = {
    "xl/workbook.xml": `<workbook xmlns:r="${space}"><sheets>${each((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="${name}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((name) => `<Relationship Id="${name}" Type="${space}/worksheet" Target="worksheets/${name}.xml"/>`)}</Relationships>`,
  };
  for (const [name, rows] of Object.entries(sheets)) files[`xl/worksheets/${name}.xml`] = sheetXml(rows);
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)]);
  return zipSync(Object.fromEntries(entries), { level, mtime: "2020-01-01" });
}

const SHEETS = {
  Notes: { 1: ["oak", "tree"] },
  Parts: { 1: ["Spring list"], 3: ["Head", "Tail", "Label"], 4: ["café", 12, "part of"], 6: ["007", "b"] },
};

test("xlsx gives the sheet with a header, or the one asked for", async () => {
  const { pairs, rows, warnings } = await read(workbook(SHEETS));
  assert.equal(rows, [
    ["café", "12", "part of"],
    ["007", "b", null],
  ]);
  assert.equal(originOf(pairs).lines, [4, 6]);
  assert.match(warnings[0], /only the sheet "Parts"/);
  assert.equal((await read(workbook(SHEETS), { sheet: "notes" })).rows, [["oak", "tree", null]]);
  await rejects(read(workbook(SHEETS), { sheet: "x" }), /Its sheets are "Notes", "Parts"/);
});

test("a workbook that is damaged, vast or no workbook is refused", async () => {
  await rejects(read(workbook(SHEETS).subarray(0, 300)), /cut short or damaged/);
  await rejects(read(workbook({ A: { 1: ["a", "b"], 900000000: ["c", "d"] } })), /limit of 50,000,000 cells/);
  await rejects(read(zipSync({ "pairs.csv": strToU8("a,b") })), /zip archive, but no xlsx/);
  const bytes = workbook(SHEETS, 0);
  const property = fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), (at, byte) =>
    read(bytes.with(at, byte)).then(
      ({ rows }) => rows.length > 0,
      (error) => assert.is(error.name, "RelvecError", error.stack),
    ),
  );
  await fc.assert(property, seeded(150));
});

test("a file of another kind is named", async () => {
  const kinds = {
    "a web page": "<!DOCTYPE html>\n<p>a,b</p>",
    XML: '<?xml version="1.0"?>\n<rdf:RDF/>',
    "Git LFS": "version https://git-lfs.github.com/spec/v1\nsize 1",
    Markdown: "```csv\na,b\n```",
    Parquet: "PAR1\x15\x04\x15\x10",
    pickle: "\x80\x04\x95abcde",
    "old Excel": "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "file of vectors": "2 3\nwheel 0.1 -0.2 0.3\n",
    "line 2, is not UTF-8": "a,b\ncaf\xe9,shop\n",
    "line 1, has a zero byte": "a\0,\0b\0\n\0",
  };
  for (const [kind, text] of Object.entries(kinds)) await rejects(read(Buffer.from(text, "latin1")), kind);
  await rejects(read(Buffer.from("6919 400\nthe \xff", "latin1"), { name: "words.bin" }), "file of vectors");
});

test("input past the limits is refused", async () => {
  await rejects(read("a,".repeat(20000)), /limit of 16,384 columns/);
  await rejects(read(`[{"head":"a","tail":${"[".repeat(1e5)}${"]".repeat(1e5)}}]`), /too deeply nested/);
  await rejects(read(`a,b\n${"x".repeat(17 << 20)}`), /line 2, is longer than the limit of 16 MiB/);
  await rejects(read(`head,tail\n"a,b\n${"c,d\n".repeat(1 << 19)}`), /line 2, has a quote that is not closed/);
});

test("clusters are the labels of pairs that have no relation", () => {
  assert.is(labelledPairs([{ head: "a", tail: "b", cluster: 2 }])[0].relation, "2");
  assert.is(labelledPairs([{ head: "a", tail: "b", relation: "r", cluster: 2 }])[0].relation, "r");
});

test.run();
