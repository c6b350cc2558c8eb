import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { taxonomy } from "../support/graphs.js";

const iri = (name) => `ex:${name.replace(" ", "_").toUpperCase()}`;
const turtle = taxonomy().map(({ head, tail }) => `${iri(head)} rdfs:subClassOf ${iri(tail)}; rdfs:label "${head}" .`);
const folder = scratch({
  "life.ttl": [
    "@prefix ex: <http://example.org/> .",
    "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
    ...turtle,
  ].join("\n"),
  "new.txt": "snowy owl\n\nScots pine\n",
  "queries.csv": "head,relation,tail\n?,subClassOf,owl\nex:RED_OAK,subClassOf,?\n",
  "wrong.csv": "head,relation,tail\nowl,subClassOf,?\nowl,subClasOf,?\n",
});
const command = (...args) => relvec(folder, ["suggest", ...args, "--threads", "1"]);
const cells = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
const learnt = command(
  "life.ttl",
  "--new",
  "new.txt",
  "--top",
  "1",
  "--save-model",
  "life.model",
  "--report",
  "r.html",
  "--json",
  "-o",
  "out.tsv",
);

test("it places new terms in an ontology, with labels in the rows and the evidence", () => {
  assert.is(learnt.stderr, "");
  const [header, ...rows] = cells(readFileSync(join(folder, "out.tsv"), "utf8"));
  assert.equal(header, ["head", "relation", "tail", "probability", "evidence", "line", "head_label", "tail_label"]);
  assert.equal(
    rows.map((row) => [row[0], row[2], row[5], row[7]]),
    [
      ["snowy owl", "http://example.org/OWL", "1", "owl"],
      ["Scots pine", "http://example.org/PINE", "3", "pine"],
    ],
  );
  assert.not.match(rows[0][4], /http|OWL/);
  const { scores } = JSON.parse(learnt.stdout);
  assert.ok(scores.mrr > scores.baselines.count.mrr && scores.hitsAt10 >= scores.hitsAt3);
  assert.match(readFileSync(join(folder, "r.html"), "utf8"), /"kind":"suggest".*"rules":\[\{.*snowy owl/);
});

test("a saved model gives the same rows, and answers queries by label or prefixed name", () => {
  assert.is(
    command("life.model", "--new", "new.txt", "--top", "1").stdout,
    readFileSync(join(folder, "out.tsv"), "utf8"),
  );
  const [, first, , third] = cells(command("life.model", "--queries", "queries.csv", "--top", "2").stdout);
  assert.equal(
    [first[2], first[5], third[0], third[5]],
    ["http://example.org/OWL", "2", "http://example.org/RED_OAK", "3"],
  );
});

test("a wrong query names its line and the nearest relation, and other commands refuse the model", () => {
  assertFails(
    command("life.ttl", "--queries", "wrong.csv"),
    /wrong\.csv, line 3: .*nearest relations are "subClassOf"/,
  );
  assertFails(command("life.model", "--min-count", "2"), /--min-count is for learning/);
  assertFails(relvec(folder, ["predict", "life.model", "queries.csv"]), /Use it with suggest/);
});

test.run();
