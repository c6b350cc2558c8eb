import { test } from "uvu";
import * as assert from "uvu/assert";
import { originOf, readMapping, streamPairs } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { bytesOf, collect, read } from "./support.js";

const ROWS = [
  ["wheel", "car", "part of"],
  ["café", "shop", "kind of"],
  ["ice cream", "food", "kind of"],
  ["leaf", "tree", "part of"],
  ["door", "house", "part of"],
  ["oak", "plant", "kind of"],
];
const HEADED = [["head", "tail", "relation"], ...ROWS];
const table = (rows, separator = ",", end = "\n") => rows.map((row) => row.join(separator) + end).join("");
const eachCell = (change) => HEADED.map((row) => row.map(change));

const SAVED = {
  tabs: table(HEADED, "\t"),
  semicolons: table(HEADED, ";"),
  bars: table(HEADED, "|"),
  "CRLF and a byte-order mark": `\ufeff${table(HEADED, ",", "\r\n")}`,
  "carriage returns": table(HEADED, ",", "\r"),
  "the doubled returns of Python on Windows": table(HEADED, ",", "\r\r\n"),
  "mixed line ends": table(HEADED.slice(0, 2)) + table(eachCell((cell) => `"${cell}"`).slice(2), ",", "\r\n"),
  "no last line end": table(HEADED).trim(),
  "padded cells": table(eachCell((cell) => ` ${cell}\u00a0`)),
  "padded quotes": table(eachCell((cell) => ` "${cell}" `)),
  "quoted TSV": table(
    eachCell((cell) => `"${cell}"`),
    "\t",
  ),
  "empty rows": table(HEADED, ",", "\n,,\n\n"),
  "empty columns": table(HEADED.map((row) => ["", ...row, "", ""])),
  "a title": `Parts, by kind\n\n${table(HEADED, ";")}`,
  "Excel's separator line": `sep=;\n${table(HEADED, ";")}`,
  "other headers in capitals": table([["SUBJECT", "Object", "Relation Type"], ...ROWS]),
  "numbered headers": table([["Word 1", "Word 2", "label"], ...ROWS]),
  "an index column": table(HEADED.map((row, i) => [i || "", ...row])),
  "two files joined": table(HEADED.slice(0, 3)) + table([HEADED[0], ...HEADED.slice(3)]),
  "no header": table(ROWS),
  "no header and the relation in the middle": table(ROWS.map(([head, tail, relation]) => [head, relation, tail])),
  "no header and the relation first": table(ROWS.map(([head, tail, relation]) => [relation, head, tail])),
  "no header and a score": table(ROWS.map((row) => [...row, "0.5"])),
};
for (const [form, text] of Object.entries(SAVED)) {
  test(`a table with ${form} reads as a clean one`, async () => assert.equal((await read(text)).rows, ROWS));
}

test("words with spaces between them are a table", async () => {
  assert.equal((await read("wheel  car\nleaf tree\n")).pairs, [
    { head: "wheel", tail: "car" },
    { head: "leaf", tail: "tree" },
  ]);
});

test("spellings of one relation become the commonest, with a warning", async () => {
  const typed = ["Part Of", "part of", "part  of.", "part of", "ｐart of", "A", "a"];
  const { pairs, warnings } = await read(table([HEADED[0], ...typed.map((relation, i) => [i, "b", relation])]));
  assert.equal(
    pairs.map(({ relation }) => relation),
    [...Array(5).fill("part of"), "A", "a"],
  );
  assert.match(warnings[0], '"Part Of" as "part of"');
});

test("columns are chosen by order, name or number", async () => {
  const text = table([["von", "nach", "art"], ...ROWS]);
  for (const columns of ["head=von,tail=nach,relation=art", "VON, art, nach", ["von", "art", "nach"]]) {
    assert.equal((await read(text, { columns })).rows, ROWS);
  }
  for (const columns of ["head,tail,relation", "head=1,tail=2,relation=3", "1,3,2"]) {
    assert.equal((await read(table(ROWS), { columns })).rows, ROWS);
  }
  await rejects(read(text, { columns: "head=von,tail=bis" }), /`columns: "head=von,tail=bis"` is neither.*"von"/);
  await rejects(read(text, { columns: "head=1,tail=9" }), /more columns than there are/);
  await rejects(read(text, { columns: "head,tail,tail" }), /twice/);
});

test("what is not plain is asked for", async () => {
  await rejects(
    read(table([["von", "nach", "art"], ...ROWS])),
    /whether the first row.*`columns: "head,tail,relation"`/,
  );
  await rejects(read("a,b,see note\nc,d,\ne,f,\ng,h,\n"), /which column holds the relation/);
  await rejects(read("wheel\ncar\n"), /has one column/);
});

test("a pair that looks like a header is kept, or the guess is told", async () => {
  assert.is((await read("head,tail,antonym\nhot,cold,antonym\nup,down,antonym\na,b,antonym\n")).rows.length, 4);
  const guessed = await read("part,whole\nwheel,car\n");
  assert.is(guessed.rows.length, 1);
  assert.match(guessed.warnings[0], /for the headers/);
  assert.is((await read("part,whole\nwheel,car\n", { columns: "head,tail" })).rows.length, 2);
});

test("other columns are carried, under names of their own", async () => {
  const { pairs } = await read("head,tail,cluster,__proto__,note,note,\na,b,1,x,y,z,w\n", { reserved: ["cluster"] });
  assert.is(
    JSON.stringify(pairs[0]),
    '{"head":"a","tail":"b","input_cluster":"1","__proto__":"x","note":"y","note_6":"z","column7":"w"}',
  );
});

test("lines count empty rows and line ends in cells", async () => {
  const text = 'head,tail\n\n"a\nb",c\nd,e\n';
  assert.equal(originOf((await read(text)).pairs).lines, [3, 5]);
  await rejects(read(`${text}f,g,h\n`), /pairs.txt, line 6, expected 2 fields, found 3/);
  await rejects(read(`${text}f,\n`), /line 6, has no tail/);
  await rejects(read(`${text}"f,g\nh,i\n`), /line 6, has a quote that is not closed/);
});

test("a large table is read across blocks", async () => {
  const rows = Array.from({ length: 20000 }, (_, i) => [`é${i}`, i % 1000 ? `t${i}` : `two\nlines`, `r${i % 3}`]);
  for (const separator of ",\t") {
    const text = table([HEADED[0], ...rows], separator).replaceAll("two\nlines", '"two\nlines"');
    const { pairs, rows: found } = await read(text);
    assert.is(JSON.stringify(found), JSON.stringify(rows));
    assert.is(originOf(pairs).lines.at(-1), 20021);
  }
});

test("a stream with relvec's header gives pairs before it ends", async () => {
  const open = new ReadableStream({ start: (stream) => stream.enqueue(bytesOf("head\ttail\nwheel\tcar\n")) });
  const batches = streamPairs(open);
  assert.equal((await batches.next()).value, [{ head: "wheel", tail: "car" }]);
  await batches.return();
});

test("a file with no pairs is refused", async () => {
  for (const text of ["", "\n \n", "head,tail\n", "[]"]) await rejects(read(text), /has no pairs/);
});

test("with no header, every part of a table gives the pairs of its own lines", async () => {
  const lines = ["head\ttail\t", "left\tright\tx", '"a\tb\t', 'c"\td\ty', '{"e\tf, g\t', "# h\ti\t", "1\t<e1>\t"];
  const expected = lines.map((line) => line.split("\t")).map(([head, tail, column3]) => ({ head, tail, column3 }));
  for (let from = 0; from < lines.length; from++) {
    for (let to = from; to <= lines.length; to++) {
      const part = bytesOf(lines.slice(from, to).join("\n"));
      const batches = await collect(streamPairs(part, { header: false, columns: "head,tail" }));
      assert.equal(batches.flat(), expected.slice(from, to));
    }
  }
  assert.equal((await read('head,tail\n"a,b",c\n', { header: false })).rows[1], ["a,b", "c", null]);
  await rejects(read("a\tr\tb\n", { header: false }), /Give the order/);
});

test("a mapping has two columns, and perhaps a header", async () => {
  const expected = new Map([["007", "spy, british"]]);
  assert.equal(await readMapping(bytesOf("007\tspy, british\n")), expected);
  assert.equal(await readMapping(bytesOf('ID,Name\r\n007,"spy, british"\r\n')), expected);
  await rejects(readMapping(bytesOf("a\tb\na\tc\n")), /line 2, gives "a" a second value/);
  await rejects(readMapping(bytesOf("a\tb\nc\td\te\n")), /line 2, expected 2 fields, found 3/);
});

test.run();
