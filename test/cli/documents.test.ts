import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readPairs } from "../../src/index.js";
import { assertFails, relvec, scratch } from "../support/cli.js";

test("a few labels lead from documents to their facts", async () => {
  const folder = scratch();
  cpSync("docs/examples/wildlife", folder, { recursive: true });
  const printed = [
    "extract notes --glossary glossary.csv -o pairs.tsv",
    "pick pairs.tsv labelled.tsv --top 10 -o more.xlsx",
    "train pairs.tsv labelled.tsv --test-share 0 -o wildlife.model",
    "predict wildlife.model pairs.tsv --triples --min-probability 0.5 -o graph.tsv",
  ].map((command) => {
    const { status, stdout, stderr } = relvec(folder, command.split(" "));
    assert.is(status, 0, stderr);
    return stdout;
  });
  assert.match(printed[2], "also learnt from 80 unlabelled rows");

  const read = (name) => readPairs(join(folder, name));
  const labelled = new Set((await read("labelled.tsv")).map((row) => row.sentence));
  const more = await read("more.xlsx");
  assert.is(more.filter((row) => !labelled.has(row.sentence) && row.predicted && !row.relation).length, 10);

  const graph = await read("graph.tsv");
  const facts = graph
    .filter((row) => !labelled.has(row.sentence))
    .map((row) => `${row.head} ${row.relation} ${row.tail}`);
  for (const fact of ["fox eats earthworm", "pike eats frog", "otter lives in river", "moth pollinates willow"]) {
    assert.ok(facts.includes(fact), fact);
  }
  assert.equal([...new Set(graph.map((row) => row.relation))].sort(), ["eats", "lives in", "pollinates"]);
  assert.is(graph.find((row) => row.head === "owl" && row.tail === "vole").mentions, "2");
  assertFails(relvec(folder, ["predict", "wildlife.model", "pairs.tsv", "--triples", "--top", "2"]), /Leave out --top/);
});

test.run();
