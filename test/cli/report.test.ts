import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { dataOf, plantedFiles } from "../report/support.js";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { taxonomy } from "../support/graphs.js";

const files = plantedFiles();
const folder = scratch(files);
const input = [join(folder, "triples.jsonl"), "--vectors", join(folder, "vectors.txt")];

test("each command writes its report, which names its files but not their folder", () => {
  const commands = [
    ["cluster"],
    ["train", "--model", "logistic", "-o", "saved.model"],
    ["evaluate", "saved.model"],
    ["explain", "--relation", "link 3"],
    ["audit"],
    ["compare", "--measure", "add"],
  ];
  for (const command of commands) {
    const { status, stdout, stderr } = relvec(folder, [...command, ...input, "--json", "--report", "report.html"]);
    assert.is(status, 0, stderr);
    assert.ok(JSON.parse(stdout).seconds.report > 0);
    const html = readFileSync(join(folder, "report.html"), "utf8");
    const { kind, warnings } = dataOf(html);
    assert.is(kind, command[0]);
    assert.match(warnings.join(), / vectors\.txt,/);
    assert.match(html, /<h1>[^<]+ triples\.jsonl<\/h1>/);
    assert.not.ok(html.includes(folder), command[0]);
  }
});

test("identifiers are shown with their RDF labels, or with their names from --terms", () => {
  const words = ["wheel", "car", "page", "book", "oak", "tree"];
  const links = (id) => [0, 2, 4].map((i) => [id(i), id(i + 1)]);
  const iri = (i) => `<http://example.org/Q${i}>`;
  const own = scratch({
    "graph.nt": [
      ...links(iri).map(([head, tail]) => `${head} <http://example.org/link> ${tail} .\n`),
      ...words.map((word, i) => `${iri(i)} <http://www.w3.org/2000/01/rdf-schema#label> "${word}" .\n`),
    ].join(""),
    "ids.csv": `head,tail\n${links((i) => `Q${i}`).join("\n")}`,
    "names.tsv": words.map((word, i) => `Q${i}\t${word}\n`).join(""),
  });
  for (const input of [["graph.nt"], ["ids.csv", "--terms", "names.tsv"]]) {
    const { status, stderr } = relvec(own, ["cluster", ...input, "-k", "1", "--report", "report.html"]);
    assert.is(status, 0, stderr);
    const { pairs, cut } = dataOf(readFileSync(join(own, "report.html"), "utf8"));
    const heads = ["oak (Q4)", "page (Q2)", "wheel (Q0)"];
    assert.equal(pairs.heads.map((head) => pairs.terms[head]).sort(), heads);
    assert.equal(cut.clusters[0].typical.map(({ head }) => head).sort(), heads);
  }
});

test("an evaluation names its model, and shows terms by the names that the model was trained with", () => {
  const own = scratch({ "terms.tsv": files["terms.tsv"] });
  relvec(own, ["train", ...input, "--terms", "terms.tsv", "--epochs", "2", "-o", "named.model"]);
  const { stderr } = relvec(own, ["evaluate", join(own, "named.model"), ...input, "--report", "r.html"]);
  const html = readFileSync(join(own, "r.html"), "utf8");
  assert.match(html, "<h1>Evaluation of named.model on triples.jsonl</h1>", stderr);
  assert.ok(dataOf(html).test.pairs.terms.includes("hostile"));
});

test("the names that --map gives to clusters are those of the map and the tables", () => {
  const own = scratch({ "names.tsv": "cluster\tname\n2\tparts\n" });
  const { stderr } = relvec(own, ["cluster", ...input, "-k", "3", "--map", "names.tsv", "--report", "r.html"]);
  assert.equal(dataOf(readFileSync(join(own, "r.html"), "utf8")).cut.names, ["", "parts", ""], stderr);
});

test("a saved suggester gives its name to the report, which keeps the decisions that were given", () => {
  const own = scratch({
    "graph.json": JSON.stringify(taxonomy()),
    "done.csv": "head,relation,tail,decision\nelm,is_a,oak,N\n",
  });
  relvec(own, "suggest graph.json --vectors none --save-model trees.model".split(" "));
  const { stderr } = relvec(own, ["suggest", join(own, "trees.model"), "--reviewed", "done.csv", "--report", "r.html"]);
  const html = readFileSync(join(own, "r.html"), "utf8");
  assert.match(html, "<h1>Suggestions from trees.model</h1>", stderr);
  assert.equal(dataOf(html).decisions, [{ head: "elm", relation: "is_a", tail: "oak", decision: "no" }]);
});

test("a report never replaces an input or mixes with the rows, and a run that fails writes none", () => {
  assertFails(relvec(folder, ["cluster", ...input, "--report", "triples.jsonl"]), /it is also an input/);
  assert.is(readFileSync(join(folder, "triples.jsonl"), "utf8"), files["triples.jsonl"]);
  assertFails(relvec(folder, ["explain", ...input, "--relation", "none", "--report", "none.html"]), /"none"/);
  assertFails(relvec(folder, ["cluster", ...input, "--report", "-"]), /Name a file/);
  assert.not.ok(existsSync(join(folder, "none.html")));
});

test.run();
