import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Graph } from "../../../src/dataset/graph.js";
import { Run } from "../../../src/engine/run.js";
import { audit, readPairs } from "../../../src/index.js";
import { ExactChecks, FINDINGS } from "../../../src/methods/audit/checks.js";
import { keyOf, taxonomy, triple } from "../../support/graphs.js";
import { seeded } from "../../support/random.js";

const quick = { threads: 1, epochs: 1, folds: 2, hidden: [8] };
const local = (text) => text.replaceAll("http://e.org/", "").replace(/http\S*#/g, "");
const certain = (rows) => rows.filter(({ reason }) => FINDINGS.includes(reason));
const findings = async (pairs, options = {}) =>
  certain((await audit(pairs, { ...quick, ...options })).rows)
    .map((row) => `${row.reason}: ${local(keyOf(row))}`)
    .sort();
const turtle = (text) =>
  readPairs(
    new Blob([
      `@prefix : <http://e.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
      @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n${text}`,
    ]),
  );

test("cycles and redundant edges are those that a naive search finds", async () => {
  const term = fc.integer({ min: 0, max: 6 });
  const graphs = fc.uniqueArray(fc.tuple(term, term), { minLength: 1, maxLength: 10, selector: String });
  const reaches = (edges, from, to) =>
    from === to ||
    edges.some(
      ([head, tail]) =>
        head === from &&
        reaches(
          edges.filter(([other]) => other !== from),
          tail,
          to,
        ),
    );
  const property = fc.asyncProperty(graphs, async (edges) => {
    const [heads, tails] = [0, 1].map((end) => Int32Array.from(edges, (edge) => edge[end]));
    const [triples, run] = [{ heads, tails, relations: heads.map(() => 0) }, new Run()];
    const groups = (await Graph.of(triples, 1, run)).byRole(7, 2);
    const graph = { triples, edges: edges.length, groups, terms: [..."abcdefg"], relations: ["is a"], axioms: [] };
    const { findings } = await ExactChecks.of({ ...graph, isPartial: () => false, say: String }, run);
    const acyclic = edges.filter(([head, tail]) => !reaches(edges, tail, head));
    for (const [row, edge] of edges.entries()) {
      const redundant = reaches(
        acyclic.filter((other) => other !== edge),
        ...edge,
      )
        ? "redundant"
        : undefined;
      const cycle = edge[0] === edge[1] ? "self-loop" : "cycle";
      assert.is(findings.get(row)?.reason, acyclic.includes(edge) ? redundant : cycle);
    }
  });
  await fc.assert(property, seeded());
});

test("exact findings come first, the gravest first, and redundant edges last, with their paths", async () => {
  const added = [
    triple("red oak", "is_a", "tree"),
    triple("bird", "is_a", "grey owl"),
    triple("cod", "is_a", "cod"),
    triple("moss", "isa", "being"),
  ];
  const { rows, suspects, reasons } = await audit([...taxonomy(), ...added], { threads: 1, folds: 2 });
  assert.equal(
    [...rows.slice(0, 5), rows.at(-1)].map(({ reason }) => reason),
    ["self-loop", "cycle", "cycle", "cycle", "misspelt relation", "redundant"],
  );
  assert.equal(
    [keyOf(rows[1]), rows[1].evidence],
    ["bird is_a grey owl", "bird –is_a→ grey owl –is_a→ owl –is_a→ bird"],
  );
  assert.equal([rows[4].predicted, rows.at(-1).evidence], ["is_a", "follows from red oak –is_a→ oak –is_a→ tree"]);
  assert.equal([suspects, reasons.cycle, reasons.redundant, rows.at(-1).suspicion], [5, 3, 1, 0]);
});

test("a relation of any name is a hierarchy by its shape, and one with many cycles is none", async () => {
  const tree = taxonomy().map(({ head, tail }) => triple(head, "under", tail));
  const friends = tree.flatMap(({ head, tail }, i) => [
    triple(head, "likes", tail),
    ...(i % 3 ? [] : [triple(tail, "likes", head)]),
  ]);
  const found = await findings([
    ...tree,
    ...friends,
    triple("oak", "under", "red oak"),
    triple("elm", "under", "being"),
  ]);
  assert.equal(found, ["cycle: oak under red oak", "cycle: red oak under oak"]);
});

test("a sparse sample of a relation between equals is no hierarchy", async () => {
  const chains = Array.from({ length: 60 }, (_, i) => triple(`P${i + (i >> 1)}`, "works with", `P${i + (i >> 1) + 1}`));
  assert.equal(await findings([...chains, triple("P1", "works with", "P0")]), []);
});

test("a hierarchy that states all it implies has no redundant edges, and like names are no misspellings", async () => {
  const tree = taxonomy();
  const closure = tree.slice(1).flatMap(({ head, tail }) => (tail === "being" ? [] : triple(head, "is_a", "being")));
  const named = (relation, n) => tree.slice(0, n).map(({ head }, i) => triple(head, relation, `thing ${i}`));
  const alike = [
    ["employer", 20],
    ["employee", 1],
    ["likes", 20],
    ["lives", 1],
    ["role12", 20],
    ["role1", 1],
    ["/film/actor/film", 20],
    ["/film/director/film", 1],
  ];
  const others = alike.flatMap((both) => named(...both));
  const { rows, warnings } = await audit([...tree, ...closure, ...others, ...named("emlpoyer", 1)], quick);
  assert.equal(certain(rows).map(keyOf), ["tree emlpoyer thing 0"]);
  assert.match(warnings.join(), /90 of the 183 edges of "is_a" follow from others/);
});

test("domains, ranges and disjointness hold where the ontology states them", async () => {
  const pairs = await turtle(`
    :worksFor rdfs:domain :Person ; rdfs:range :Firm . :Cook rdfs:subClassOf :Person . :Person rdfs:subClassOf :Agent .
    :Firm rdfs:subClassOf :Agent . :Person owl:disjointWith :Firm .
    [] a owl:AllDisjointClasses ; owl:members (:Place :Tool :Idea) .
    :ann a :Cook ; :worksFor :acme . :bob a :Agent ; :worksFor :acme . :cy :worksFor :acme . :acme a :Firm .
    :rome a :Place ; :worksFor :acme . :di a :Person ; :worksFor :ann .
    :Forge rdfs:subClassOf :Place, :Tool . :Smithy rdfs:subClassOf :Forge, :Idea2 .`);
  assert.equal(await findings(pairs), [
    "disjoint classes: Forge subClassOf Place",
    "disjoint classes: Forge subClassOf Tool",
    "outside domain: rome worksFor acme",
    "outside range: di worksFor ann",
  ]);
});

test("the parts of a definition are not redundant, and make no other edge so", async () => {
  const stanzas = [
    "A\nis_a: B\nintersection_of: C\nintersection_of: has D",
    "B\nis_a: C",
    "E\nis_a: C\nintersection_of: B\nintersection_of: has F",
    "G\nis_a: B\nis_a: C",
  ];
  const pairs = await readPairs(new Blob([stanzas.map((stanza) => `[Term]\nid: ${stanza}\n`).join("\n")]));
  assert.equal(await findings(pairs), ["redundant: G is_a C"]);
});

test("a graph that is too small to learn from still gets its exact findings", async () => {
  const { rows, warnings } = await audit([triple("dog", "is_a", "cat"), triple("cat", "is_a", "dog")], { threads: 1 });
  assert.equal(
    rows.map(({ reason }) => reason),
    ["cycle", "cycle"],
  );
  assert.match(warnings.join(), /Only the exact checks/);
});

test.run();
