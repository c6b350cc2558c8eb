import { test } from "uvu";
import * as assert from "uvu/assert";
import { originOf, streamPairs } from "../../src/index.js";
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
  "many comments": `${"# a remark, and more\n".repeat(40)}${table(HEADED, "\t")}`,
  "its header in a comment": `# by hand\n# ${table(HEADED, "\t")}`,
  "comments among the rows": `${table(HEADED.slice(0, 3))}# more\n${table(HEADED.slice(3))}# end\n`,
  "the rules of Markdown": table(
    [HEADED[0], [":--", "---", "---"], ...ROWS].map((row) => ["", ...row, ""]),
    "|",
  ),
  "the rule and count of psql": `${table([HEADED[0], ["---+---+---"], ...ROWS], " | ")}(6 rows)\n`,
  "R's default names": table([["", "V1", "V2", "V3"], ...ROWS.map((row, i) => [i + 1, ...row])]),
  "R's short header": table(
    [["V1", "V2", "V3"], ...ROWS.map((row, i) => [i + 1, ...row])].map((row) => row.map((cell) => `"${cell}"`)),
    " ",
  ),
  "Spark's default names": table([["_c0", "_c1", "_c2"], ...ROWS]),
  "Python's tuples": `[${ROWS.map((row) => `('${row.join("', '")}')`).join(",\n ")}]`,
  "tuples with semicolons": ROWS.map((row) => `(${row.join("; ")})\n`).join(""),
  "an empty relation beside a full type": table([
    ["source", "target", "type", "relation"],
    ...ROWS.map((row) => [...row, ""]),
  ]),
  "a p-value beside its type": table([["source", "target", "type", "p"], ...ROWS.map((row, i) => [...row, `0.0${i}`])]),
  "a column of any name between the terms": table([["source", "how", "target"], ...ROWS.map(([h, t, r]) => [h, r, t])]),
  "no header and a count": `6\n${table(ROWS)}`,
  "no header and its three sizes": `12,6,2\n${table(ROWS)}`,
  "no header and a title": `Parts\n\n${table(ROWS, "\t")}`,
  "no header and row numbers with gaps": table(ROWS.map((row, i) => [i * i, ...row])),
  "no header and a date": table(ROWS.map((row) => [...row, "2020-01-02"])),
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

test("relations that look the same are one, also in a stream of TSV", async () => {
  const batches = await collect(streamPairs(bytesOf("head\ttail\trelation\na\tb\tne\u0301\u00a0a\n")));
  assert.is(batches[0][0].relation, "n\u00e9 a");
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
  await rejects(read(table([["von", "nach", "art"], ...ROWS])), /whether the row.*`columns: "head,tail,relation"`/);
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

const generated = (n, row) =>
  table(
    Array.from({ length: n }, (_, i) => row(i)),
    "\t",
  );
const word = (n, kind = "") => kind + n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);

test("the relation is found by plain evidence in any place, and the guess is told", async () => {
  const graphs = {
    "share their values": (i) => [word(i % 14), word(i % 55, "rel"), word((i * 5) % 13)],
    "identifiers of one form": (i) => [`Q${i}`, `P${i % 20}`, `Q${1000 + (i % 3)}`],
    "worded as such": (i) => [word(i), `${word(i % 20)}_of`, word(i % 3, "hub")],
    "far fewer values": (i) => [word(i), word(i % 5, "rel"), word(i, "tail")],
  };
  for (const [reason, row] of Object.entries(graphs)) {
    for (const order of [
      [0, 1, 2],
      [0, 2, 1],
      [1, 0, 2],
    ]) {
      const { rows, warnings } = await read(generated(300, (i) => order.map((at) => row(i)[at])));
      assert.equal([rows.length, rows[7]], [300, [0, 2, 1].map((at) => row(7)[at])]);
      assert.match(warnings[0], reason);
    }
  }
});

test("hubs and relations that only their numbers tell apart are asked for", async () => {
  for (const [middle, last] of [
    [20, 3],
    [3, 20],
  ]) {
    await rejects(
      read(generated(300, (i) => [word(i), word(i % middle, "a"), word(i % last, "b")])),
      /which column holds/,
    );
  }
  await rejects(read("1,wheel\n2,door\n3,seat\n"), /which columns hold the head and the tail/);
});

test("a header with unknown names is no pair", async () => {
  const { rows, warnings } = await read(`gene\tillness\n${generated(6, (i) => [`HGNC:${i}`, `MONDO:${i}`])}`);
  assert.is(rows.length, 6);
  assert.match(warnings[0], '"gene", "illness" for a header');
  for (const header of ["Drug,Illness", "drug_name,illness_name", "left,right", "word,category"]) {
    await rejects(read(`${header}\naspirin,pain\ninsulin,diabetes\n`), /cannot tell whether the row/);
  }
  assert.is((await read("node1 node2\nnode2 node3\n")).rows.length, 2);
  assert.equal((await read("(a),(b)\n(c),(d)\n")).rows[0], ["(a)", "(b)", null]);
  assert.equal((await read("0 1\n0 2\n1 2\n")).rows[0], ["0", "1", null]);
  assert.equal((await read("#nlp #ai\n#cat #pet\n")).rows[0], ["#nlp", "#ai", null]);
});

test("an order leaves out the index of pandas", async () => {
  assert.equal((await read(",0,1,2\n0,a,r,b\n1,c,s,d\n", { columns: "head,relation,tail" })).rows[0], ["a", "b", "r"]);
});

test("one id in two of Neo4j's id spaces is refused", async () => {
  await rejects(read(":START_ID(Person),:END_ID(Film),:TYPE\n1,2,IN\n2,3,IN\n"), /"2" in two id spaces/);
});

test("a count that the rows do not reach is told", async () => {
  assert.match((await read("3\n0 1 0\n2 3 1\n")).warnings[1], "declares 3 rows above its first, but has 2");
});

test("relations that are IRIs or prefixed names keep their case", async () => {
  const names = ["ns1:otherUsedBy", "ns1:OtherUsedBy", "http://e.org/a", "http://e.org/A", "/r/isa", "/r/IsA"];
  const { pairs } = await read(table([HEADED[0], ...names.map((relation) => ["a", "b", relation])]));
  assert.equal(
    pairs.map(({ relation }) => relation),
    names,
  );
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

test.run();
