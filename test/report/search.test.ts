import { test } from "uvu";
import * as assert from "uvu/assert";
import { nameRelations } from "../../src/report/data/labels.js";
import { pairColumns } from "../../src/report/data/pairs.js";
import { findPairs } from "../../src/report/views/search.js";
import { triple } from "../support/graphs.js";

const rows = [
  triple("carpet", "part_of", "household"),
  triple("house", "has_part", "car"),
  triple("car", "part_of", "house"),
  triple("http://example.org/towns#Paris1", "http://example.org/in", "Paris, Texas"),
];
const pairs = nameRelations(pairColumns(rows, new Map([[rows[3].head, "courthouse"]])), undefined);

test("each way to type a pair finds it, and first", () => {
  const found = {
    "car → house": [2, 0],
    "CAR->House": [2, 0],
    "car –part_of→ house": [2, 0],
    "car, house": [1, 2, 0],
    "car\tpart_of\thouse": [2, 0],
    "→ car": [1],
    "Paris, Texas": [3],
    "http://example.org/towns#Paris1": [3],
    "paris1 http://example.org/in": [3],
    example: [],
    "(": [],
    " ": [0, 1, 2, 3],
  };
  for (const [query, expected] of Object.entries(found)) assert.equal(findPairs(pairs, query), expected, query);
});

test("a relation that is a number is text in the views", () => {
  assert.equal(pairColumns([triple("a", 0, "b"), triple("a", 7, "c")], undefined).relationIds, ["0", "7"]);
});

test.run();
