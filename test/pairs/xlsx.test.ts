import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatRows, originOf } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { collect, read } from "./support.js";

function sheetXml({ after = "", ...rows }) {
  const value = (cell) =>
    cell.xml ?? (typeof cell === "number" ? `><v>${cell}</v>` : ` t="inlineStr"><is><t>${cell}</t></is>`);
  const cells = (row, r) => row.map((cell, i) => `<c r="${"ABCD"[i]}${r}"${value(cell)}</c>`).join("");
  const body = Object.entries(rows).map(([r, row]) => `<row r="${r}">${cells(row, r)}</row>`);
  return `<worksheet><sheetData>${body.join("")}</sheetData>${after}</worksheet>`;
}

/** An xlsx file, from the rows of each sheet by their numbers. */
function workbook(sheets, level = 6, formats = []) {
  const space = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const each = (write) => Object.keys(sheets).map(write).join("");
  const files = {
    "xl/workbook.xml": `<workbook xmlns:r="${space}"><sheets>${each((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="${name}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((name) => `<Relationship Id="${name}" Type="${space}/worksheet" Target="worksheets/${name}.xml"/>`)}<Relationship Id="s" Type="${space}/styles" Target="/xl/styles.xml"/></Relationships>`,
    "xl/styles.xml": `<x:styleSheet><x:numFmts>${formats.map((code, i) => `<x:numFmt numFmtId="${200 + i}" formatCode="${code}"/>`).join("")}</x:numFmts><x:cellXfs><x:xf numFmtId="0"/>${formats.map((code, i) => `<x:xf numFmtId="${typeof code === "number" ? code : 200 + i}"/>`).join("")}</x:cellXfs></x:styleSheet>`,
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
  const wide = Object.fromEntries(
    Array.from({ length: 4000 }, (_, i) => [i + 1, [{ xml: `/><c r="XFD${i + 1}"><v>1</v>` }]]),
  );
  await rejects(read(workbook({ A: wide })), /limit of 50,000,000 cells/);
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

test("a cell is what the sheet shows", async () => {
  const formats = ["&quot;ID-&quot;0000", 14, 10, "d mmm yyyy"];
  const shown = {
    "ID-0012": ' s="1"><v>12</v>',
    "2023-03-15": ' s="2"><v>45000</v>',
    "25.60%": ' s="3"><v>0.256</v>',
    "15 Mar 2023": ' s="4"><v>45000.5</v>',
    0.3: "><v>0.30000000000000004</v>",
    "1234567890123456789": "><v>1234567890123456789</v>",
    TRUE: ' t="b"><v>1</v>',
    "#N/A": ' t="e"><f>NA()</f><v>#N/A</v>',
    "a&b": ' t="str"><f>A1</f><v>a&amp;b</v>',
    "東京\rx": ' t="inlineStr"><is><r><t>東京</t></r><r><t>_x000D_x</t></r><rPh><t>とうきょう</t></rPh></is>',
  };
  const rows = Object.values(shown).map((xml, i) => [i + 2, [{ xml }, "b"]]);
  const { pairs } = await read(workbook({ A: { 1: ["head", "tail"], ...Object.fromEntries(rows) } }, 6, formats));
  assert.equal(
    pairs.map(({ head }) => head),
    Object.keys(shown),
  );
});

test("a merged title is a title, and a formula with no value is told", async () => {
  const after = '<mergeCells><mergeCell ref="A1:C1"/><mergeCell ref="A3:A1048576"/></mergeCells>';
  const sheet = {
    1: ["Parts"],
    2: ["head", "tail", "relation"],
    3: ["a", "b", { xml: "><f>A1</f><v/>" }],
    4: ["", "c", "r"],
    after,
  };
  const { rows, warnings } = await read(workbook({ sheet }));
  assert.equal(rows, [
    ["a", "b", null],
    ["a", "c", "r"],
  ]);
  assert.match(warnings[0], "1 formula with no saved value");
});

const write = async (rows, columns) => new Blob(await collect(formatRows(rows, { path: "x.xlsx", columns })));

test("a written workbook reads back unchanged", async () => {
  const unit = fc.constantFrom(..."=+'\"<>&\t\n\r\x01 0é🌿", "_x0041_", "_x0041", "\uffff");
  const term = fc
    .string({ unit, minLength: 1, maxLength: 6 })
    .map((text) => text.trim())
    .filter(Boolean);
  const property = fc.asyncProperty(fc.array(fc.record({ head: term, tail: term }), { minLength: 1 }), async (rows) => {
    assert.is(JSON.stringify((await read(await write(rows, ["head", "tail"]))).pairs), JSON.stringify(rows));
  });
  await fc.assert(property, seeded(60));
  const wide = { head: "a", tail: "b", ...Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`n${i}`, i / 4])) };
  assert.is((await read(await write([wide], Object.keys(wide)))).pairs[0].n59, "14.75");
});

test("what a sheet cannot hold is refused", async () => {
  await rejects(write([{ head: "a".repeat(40000) }], ["head"]), /cell A2 is past a sheet's limit/);
  await rejects(write(Array(1 << 20).fill({}), []), /1,048,576 rows at most/);
});

test.run();
