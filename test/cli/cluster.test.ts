import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { planted, vectorText } from "../support/planted.js";

const { pairs, vectors } = planted({ pairs: 60, relations: 3, context: true });
const folder = scratch({
  "pairs.tsv": `head\ttail\tnote\n${pairs.map(({ head, tail }, i) => `${head}\t${tail}\tn${i}\n`).join("")}odd\todder\tlast\n`,
  "labelled.csv": `head,tail,relation\n${pairs.map((pair) => `${Object.values(pair)}\n`).join("")}`,
  "in.txt": vectorText(vectors),
  "out.txt": vectorText(vectors, vectors.context),
  "empty.tsv": "",
});
const run = (line) => relvec(folder, [...line.split(" "), "--vectors", "in.txt"]);
const cells = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split("\t"));
const read = (name) => readFileSync(join(folder, name), "utf8");

test("cluster writes rows, a tree and a model, and its renamed rows train a classifier", () => {
  const { stdout, stderr } = run(
    "cluster pairs.tsv --context-vectors out.txt -o rows.tsv --tree tree.tsv --save-model c.model",
  );
  assert.match(stdout, /Put 60 of 61 pairs into 3 clusters.*\nChose k = 3: .*\n +Runners-up: /, stderr);
  const rows = cells(read("rows.tsv"));
  assert.equal(rows[0], ["head", "tail", "cluster", "fit", "note", "unknown"]);
  assert.equal(rows[61], ["odd", "odder", "", "", "last", "odd, odder"]);
  const tree = cells(read("tree.tsv"));
  assert.equal([tree[0], tree.length, tree[59][3]], [["left", "right", "height", "size"], 60, "60"]);

  const predicted = cells(relvec(folder, ["predict", "c.model", "pairs.tsv"]).stdout);
  assert.equal(
    predicted.slice(1).map((row) => row[2]),
    rows.slice(1).map((row) => row[2]),
  );

  writeFileSync(join(folder, "named.tsv"), read("rows.tsv").replace(/\t([123])\t/g, "\tkind $1\t"));
  const { scores } = JSON.parse(run("train named.tsv --model logistic -o named.model --json").stdout);
  assert.equal(scores.relations.map(({ relation }) => relation).sort(), ["kind 1", "kind 2", "kind 3"]);
});

test("--json has the scores of each cut, and rows go to stdout without it", () => {
  const summary = JSON.parse(run("cluster labelled.csv -k 3,5 --paper --json").stdout);
  assert.equal([summary.method, summary.pairs, summary.scores.ari], ["add", { read: 60, used: 60 }, 1]);
  assert.equal(
    summary.cuts.map(({ clusters }) => clusters.length),
    [3, 5],
  );
  const { stdout, stderr } = run("cluster labelled.csv -k 3,5 --measure diff");
  assert.equal(cells(stdout)[0], ["head", "tail", "relation", "cluster", "fit", "cluster_5"]);
  assert.match(stderr, /diff on centred vectors.*V-measure/s);
});

test("similar lists the pairs that are like the examples", () => {
  const rows = cells(run('similar labelled.csv --like head1x,tail1x --like "head4x",tail4x --top 3').stdout);
  assert.equal(
    rows.map((row) => row[2]),
    ["relation", "r1", "r1", "r1"],
  );
  assertFails(run("similar labelled.csv --like head1x"), /HEAD,TAIL/);
});

test("bad input gets one message and leaves no file", () => {
  assertFails(run("cluster empty.tsv -o bad.tsv"), /empty\.tsv/);
  assertFails(run("cluster pairs.tsv -k 61 -o bad.tsv"), /61 clusters of 60 pairs in pairs\.tsv/);
  assertFails(run("cluster pairs.tsv --measure in-out-add --tree bad.tsv"), /--context-vectors/);
  assert.not(existsSync(join(folder, "bad.tsv")));
});

test.run();
