import { test } from "uvu";
import * as assert from "uvu/assert";
import { read } from "./support.js";

const EDGES = [
  ["wheel", "car", "part of"],
  ["oak", "tree", "kind of"],
  ["ring", "finger", "it's on"],
];
const python = (relation) => (relation.includes("'") ? `"${relation}"` : `'${relation}'`);
const edgeList = (separator, attributes) =>
  EDGES.map(([head, tail, relation]) => `${[head, tail, attributes(python(relation))].join(separator)}\n`).join("");

test("the relation among NetworkX's attributes is read, and the rest are carried along", async () => {
  for (const separator of [" ", "\t"]) {
    const { rows, pairs } = await read(edgeList(separator, (name) => `{'weight': 1.5, 'relation': ${name}}`));
    assert.equal(rows, EDGES);
    assert.is(pairs[0].attributes, "{'weight': 1.5, 'relation': 'part of'}");
  }
  const json = JSON.stringify(EDGES.map(([head, tail, label]) => [head, tail, { label }]));
  assert.equal((await read(json)).rows, EDGES);
});

test("commas between attributes separate no cells", async () => {
  const bare = EDGES.map(([head, tail]) => [head, tail, null]);
  assert.equal((await read(edgeList(" ", () => "{'weight': 1.5, 'colour': 'red'}"))).rows, bare);
  const named = edgeList(" ", (name) => `{'weight': 1.5, 'relation': ${name}}`);
  assert.equal((await read(named, { columns: "head,tail" })).rows, bare);
});

test.run();
