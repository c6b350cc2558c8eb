import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { audit, changes, readPairs, suggest } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { citizens, keyOf, taxonomy, triple, withhold } from "../support/graphs.js";

const read = (text) => readPairs(new Blob([text]));
const decide = (decision) => (row) => ({ ...row, decision });
const thesaurus = taxonomy().flatMap(({ head, tail }) => [
  triple(head, "broader", tail),
  triple(tail, "narrower", head),
]);

test("decisions as a spreadsheet saves them give the triples to add and to remove", async () => {
  const graph = [...thesaurus, triple("007", "broader", "fish")];
  const rows = [
    "oak;tree;broader; No ",
    "elm;tree;broader;YES",
    "7;bird;Broader;yes",
    "cod;tree;broader;no",
    "ash;tree;broader;",
    "tree;oak;narrower;no",
  ];
  const { add, remove, warnings } = await changes(
    graph,
    await read(`\ufeffhead;tail;relation;Decision\r\n${rows.join("\r\n")}`),
  );
  assert.equal(
    [add.map(keyOf), remove.map(keyOf), warnings],
    [["007 broader bird"], ["oak broader tree", "tree narrower oak"], []],
  );
});

test("a term is found as a spreadsheet respells it, unless two terms are spelt so", async () => {
  const graph = ["3.10", "São Paulo", "07", "007"].map((head) => triple(head, "is_a", "thing"));
  const reviewed = ["3.1", "Sa\u0303o\u00a0Paulo", "7"].map((head) => decide("no")(triple(head, "is_a", "thing")));
  const { remove, warnings } = await changes(graph, reviewed);
  assert.equal(remove, graph.slice(0, 2));
  assert.match(warnings.join(), /1 term that the graph lacks: "7"/);
});

test("a decision finds its terms in another case", async () => {
  const graph = [triple("Vivaldi", "born in", "Italy"), triple("Verdi", "born in", "France")];
  const reviewed = [
    decide("no")(triple("verdi", "born in", "FRANCE")),
    decide("yes")(triple("verdi", "born in", "italy")),
  ];
  const { add, remove, warnings } = await changes(graph, reviewed);
  assert.equal([add.map(keyOf), remove, warnings], [[keyOf(triple("Verdi", "born in", "Italy"))], [graph[1]], []]);
});

test("an accepted half is added where the graph has only the other", async () => {
  const { add } = await changes(thesaurus.slice(1), thesaurus.slice(0, 4).toReversed().map(decide("yes")));
  assert.equal(add.map(keyOf), [keyOf(thesaurus[0])]);
});

test("a contradiction, an unknown decision and a missing column are refused", async () => {
  const refused = async (rows, pattern) =>
    rejects(changes(thesaurus, await read(`head,relation,tail,${rows}`)), pattern);
  await refused(
    "decision\noak,broader,tree,yes\ntree,narrower,oak,no",
    /line 3, says "no" of an edge that line 2 accepts/,
  );
  await refused("decision\noak,broader,tree,\nelm,broader,tree,maybe", /line 3, has the decision "maybe"/);
  await refused("verdict\noak,broader,tree,yes", /has no column "decision"/);
});

test("decided edges do not come back, also from a changed graph, and a rejected one closes no cycle", async () => {
  const wrong = triple("tree", "broader", "red oak");
  const reviewed = [decide("no")(wrong), decide("yes")(thesaurus[2])];
  const graph = [triple("moss", "broader", "being"), ...thesaurus, wrong];
  const { rows, decisions, reasons } = await audit(graph, { reviewed, threads: 1, folds: 2 });
  assert.equal(new Set(rows.map(keyOf)), new Set(graph.slice(0, -1).toSpliced(3, 2).map(keyOf)));
  assert.equal([decisions, reasons.cycle], [{ accepted: 1, rejected: 1 }, 0]);
});

test("both commands learn from decisions", async () => {
  const [graph, missing] = withhold(citizens(), 0.2);
  const [knowing, others] = [true, false].map((wanted) =>
    missing.filter(({ relation }) => (relation === "citizen_of") === wanted),
  );
  const reviewed = [...knowing.slice(0, 30).map(decide("no")), ...others.slice(0, 30).map(decide("yes"))];
  const [before, after] = [
    await audit(graph, { candidates: knowing.slice(30), threads: 1, folds: 2 }),
    await audit(graph, { candidates: knowing, reviewed, threads: 1, folds: 2 }),
  ];
  assert.is(after.rows.length, before.rows.length);
  assert.ok(
    before.suspects < 0.3 * before.rows.length && after.suspects > 0.7 * after.rows.length,
    `${before.suspects}, ${after.suspects}`,
  );

  const first = await suggest(graph, { top: 40, threads: 1 });
  const citizenships = ({ rows }) => rows.filter(({ relation }) => relation === "citizen_of").length;
  const decided = first.rows.slice(0, 20).map((row) => decide(row.relation === "citizen_of" ? "no" : "yes")(row));
  for (const source of [graph, first.model]) {
    const second = await suggest(source, { top: 20, reviewed: decided, threads: 1 });
    assert.not(second.rows.some((row) => decided.map(keyOf).includes(keyOf(row))));
    const [earlier, later] = [citizenships({ rows: first.rows.slice(20) }), citizenships(second)];
    assert.ok(later < earlier / 2, `${earlier}, then ${later}`);
  }
});

test("the commands go from suggestions to RDF, and never change their inputs", async () => {
  const id = (name) => `ex:${name.replace(" ", "_")}`;
  const edges = taxonomy().map(({ head, tail }) => `${id(head)} ex:kindOf ${id(tail)} .\n`);
  const source = `@prefix ex: <http://e.org/> .\n${edges.join("")}ex:red_oak ex:kindOf ex:tree .\n`;
  const folder = scratch({ "g.ttl": source, "new.txt": "ex:tall_oak\n" });
  const text = (name) => readFileSync(join(folder, name), "utf8");
  const succeeds = (...args) => {
    const { status, stderr } = relvec(folder, [...args, "--threads", "1"]);
    assert.is(status, 0, stderr);
  };
  succeeds("suggest", "g.ttl", "--new", "new.txt", "--top", "1", "-o", "new.ttl");
  assert.is(text("new.ttl"), "@prefix ex: <http://e.org/> .\n\nex:tall_oak ex:kindOf ex:oak .\n");

  succeeds("audit", "g.ttl", "--folds", "2", "-o", "out.csv");
  const [header, ...rest] = text("out.csv").trim().split("\n");
  const redundant = rest.pop();
  writeFileSync(
    join(folder, "done.csv"),
    [
      `${header},decision`,
      `${redundant},no`,
      ...rest.map((row) => `${row},`),
      "ex:moss,ex:being,ex:kindOf,,,,,,,yes",
    ].join("\n"),
  );
  succeeds("audit", "g.ttl", "--reviewed", "done.csv", "--add", "add.nt", "--remove", "remove.ttl");
  assert.is(text("add.nt"), "<http://e.org/moss> <http://e.org/kindOf> <http://e.org/being> .\n");
  assert.match(text("remove.ttl"), /\n\nex:red_oak ex:kindOf ex:tree .\n$/);

  succeeds("audit", "out.csv", "--folds", "2", "-o", "again.csv");
  assert.is(text("again.csv").split("\n")[0], header);
  for (const input of ["g.ttl", "done.csv"]) {
    assertFails(relvec(folder, ["audit", "g.ttl", "--reviewed", "done.csv", "--add", input]), /also an input/);
  }
  assertFails(relvec(folder, ["audit", "g.ttl", "--add", "x.ttl"]), /take their decisions from --reviewed/);
  assert.is(text("g.ttl"), source);
});

test.run();
