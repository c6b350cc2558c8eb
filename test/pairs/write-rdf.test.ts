import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatTriples, originOf, readPairs } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { keyOf, triple } from "../support/graphs.js";
import { ONTOLOGY } from "./graphs.js";

const read = (text) => readPairs(new Blob([text]));
const EX = "http://e.org/";
const SOURCE = `@prefix ex: <${EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:thumb rdfs:subClassOf ex:finger, [ owl:onProperty ex:partOf ; owl:someValuesFrom ex:hand ] .
ex:hand rdfs:subClassOf [ owl:onProperty ex:has ; owl:onClass ex:finger ; owl:qualifiedCardinality 5 ] .
ex:paw a [ owl:onProperty ex:owner ; owl:hasValue <${EX}Rex_(dog)> ] .`;

test("what is written reads back as the same edges, stated in the same way", async () => {
  const graph = await read(SOURCE);
  for (const path of ["a.ttl", "a.nt"]) {
    const again = await read(formatTriples(graph, { path }));
    assert.equal(again.map(keyOf).sort(), graph.map(keyOf).sort());
    assert.equal(originOf(again).statements, originOf(graph).statements);
  }
  assert.match(formatTriples(graph), "ex:thumb rdfs:subClassOf ex:finger .");
  assert.not.match(formatTriples(graph, { path: "a.nt" }), /@prefix|\[/);
});

test("a new edge is stated as its relation's others are, and once", async () => {
  const graph = await read(SOURCE);
  const rows = [
    triple("ex:foot", `${EX}has`, `<${EX}toe>`),
    triple(`${EX}foot`, "ex:has", "ex:toe"),
    triple("ex:a", "ex:near", "ex:b"),
  ];
  const named = rows.map((row) => ({ ...row, relation: row.relation.replace("ex:", EX) }));
  assert.equal(formatTriples(named, { graph }).split("\n\n")[1].trim().split("\n"), [
    "ex:foot rdfs:subClassOf [ rdf:type owl:Restriction ; owl:onProperty ex:has ; owl:someValuesFrom ex:toe ] .",
    "ex:a ex:near ex:b .",
  ]);
});

test("every format of ontology gives its relationships as restrictions, and OBO's ids their IRIs", async () => {
  for (const [format, text] of Object.entries(ONTOLOGY)) {
    const graph = await read(format === "obo" ? text.replace("\n", "\nontology: x\n") : text);
    const written = formatTriples(graph, { path: "a.nt" });
    assert.is(written.match(/#someValuesFrom>/g).length, 2, format);
    if (format === "obo")
      assert.match(written, /obo\/X_thumb> <\S+#subClassOf> <http:\/\/purl.obolibrary.org\/obo\/X_finger>/);
  }
});

test("a term with no IRI names its line, and cannot add a triple", async () => {
  for (const term of ["red oak", "other:oak", `${EX}a> <${EX}b`]) {
    const rows = await read(`head,relation,tail\n${EX}a,${EX}r,${EX}b\n${EX}a,${EX}r,${term}\n`);
    await rejects(() => formatTriples(rows), /line 3, has ".*", which has no IRI/);
  }
});

test.run();
