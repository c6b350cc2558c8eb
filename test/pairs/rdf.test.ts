import { test } from "uvu";
import * as assert from "uvu/assert";
import { originOf, withoutSchema } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { read } from "./support.js";

const EX = "http://example.org/";
const TURTLE = `@prefix ex: <${EX}> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
ex:C1 a owl:Class ; rdfs:label "Rad"@de, "wheel"@en-GB ; ex:partOf ex:C2 .
ex:C2 rdfs:label "Auto"@de ; rdfs:subClassOf ex:C3, [ owl:onProperty ex:partOf ] .
ex:partOf rdfs:domain ex:C1 .
`;
const local = (pairs) => pairs.map(({ head, tail }) => `${head} ${tail}`.replaceAll(EX, ""));

test("RDF keeps its labels, in the chosen language, and its prefixes", async () => {
  const { pairs, warnings } = await read(TURTLE);
  const { labels, prefixes } = originOf(pairs.slice(1));
  assert.equal([...labels.values(), prefixes.ex], ["wheel", "Auto", EX]);
  assert.match(warnings[0], /another language for 1 term/);
  assert.is(originOf((await read(TURTLE, { language: "DE" })).pairs).labels.get(`${EX}C1`), "Rad");
});

test("schema declarations and blank nodes are left out, and counted", async () => {
  const told = [];
  const kept = withoutSchema((await read(TURTLE)).pairs, (text) => told.push(text));
  assert.equal(local(kept), ["C1 C2", "C2 C3"]);
  assert.equal(originOf(kept).lines, [5, 6]);
  assert.match(told[0], /2 schema declarations and 2 triples with a blank node/);
  assert.is(withoutSchema((await read(TURTLE, { keepSchema: true })).pairs, assert.unreachable).length, 6);
});

test("a reified statement counts once, and a partial one is told", async () => {
  const statements = `${TURTLE.split("\n", 2).join("\n")}
ex:a ex:r ex:b .
[] rdf:subject ex:a ; rdf:predicate ex:r ; rdf:object ex:b ; ex:source ex:paper .
[] rdf:object ex:d ; rdf:predicate ex:r ; rdf:subject ex:c .
[] rdf:subject ex:e ; rdf:predicate ex:r .`;
  const { pairs, warnings } = await read(statements);
  assert.equal(local(pairs), ["a b", "c d"]);
  assert.match(warnings[0], /1 reified statement/);
});

test("faults in RDF are placed", async () => {
  await rejects(read(`${TURTLE}ex:a no:b ex:c .\n`), /line 8, is not valid Turtle.*"no:"/);
  await rejects(read(`${TURTLE}ex:a ex:b`), /is not valid Turtle/);
  await rejects(read(`<${EX}a> <${EX}b> "c" .`), /no triple in it links two resources/);
});

test.run();
