import { test } from "uvu";
import * as assert from "uvu/assert";
import { readPairs } from "../../src/pairs/read.js";
import { rejects } from "../support/assert.js";

const read = (text) => readPairs(new TextEncoder().encode(text));
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const tokens = ["🍷", "Red", "wine", "-LRB-", "dry", "-RRB-", "comes", "from", "Spain"];
const sentence = "🍷 Red wine ( dry ) comes from Spain";
const expected = {
  head: "Red wine",
  tail: "Spain",
  relation: "origin",
  sentence,
  head_start: 2,
  head_end: 10,
  tail_start: 30,
  tail_end: 35,
};

test("FewRel's lists are relations, and its entities keep their names and ids", async () => {
  const record = { tokens, h: ["red wine", "Q1", [[1, 2]]], t: ["spain", "Q2", [[8]]] };
  const pairs = await read(JSON.stringify({ origin: [record], P17: [record] }));
  assert.equal(pairs[0], { ...expected, head: "red wine", tail: "spain", head_id: "Q1", tail_id: "Q2" });
  assert.is(pairs[1].relation, "P17");
});

test("TACRED's ends are the last tokens", async () => {
  const record = {
    id: "a",
    relation: "origin",
    token: tokens,
    subj_start: 1,
    subj_end: 2,
    obj_start: 8,
    obj_end: 8,
    subj_type: "MISC",
    stanford_pos: ["X"],
  };
  assert.equal(await read(JSON.stringify([record])), [{ ...expected, id: "a", subj_type: "MISC" }]);
});

test("OpenNRE's positions count tokens, or the characters of a text", async () => {
  const byToken = { token: tokens, h: { name: "Red wine", pos: [1, 3] }, t: { pos: [8, 9] }, relation: "origin" };
  const byCharacter = { text: sentence, h: { pos: [2, 10] }, t: { pos: [30, 35] }, relation: "origin" };
  assert.equal(await read(lines(byToken, byCharacter)), [expected, expected]);
});

test("DyGIE's positions count from the start of the document", async () => {
  const document = {
    doc_key: "d",
    sentences: [["Hello", "."], tokens],
    ner: [[], [[3, 4, "Food"]]],
    relations: [[], [[3, 4, 10, 10, "origin"]]],
  };
  const empty = { doc_key: "e", sentences: [["Hi"]], relations: [[]] };
  for (const text of [lines(document), lines(empty, document)])
    assert.equal(await read(text), [{ ...expected, doc_key: "d" }]);
});

test("SpERT's relations index its entities", async () => {
  const entities = [
    { type: "Place", start: 8, end: 9 },
    { type: "Food", start: 1, end: 3 },
  ];
  assert.equal(await read(JSON.stringify([{ tokens, entities, relations: [{ type: "origin", head: 1, tail: 0 }] }])), [
    expected,
  ]);
});

test("a span outside its sentence names its line", async () => {
  const record = (end) => ({ token: tokens, h: { pos: [1, 3] }, t: { pos: [8, end] } });
  await rejects(read(lines(record(9), record(12))), /line 2.*tail whose span is not within its sentence of 9 tokens/);
});

test.run();
