// What a graph's triples mean, whatever their format.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { originOf } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { EX, readGraph, turtle } from "./graphs.js";
import { read } from "./support.js";

const graph = (body, options) => readGraph(turtle(body), options);
const edges = async (body, options) => (await graph(body, options)).edges;

test("labels are in the chosen language, and prefixes are kept", async () => {
  const body = `:C1 rdfs:label "Rad"@de, "wheel"@en-GB ; :partOf :C2 . :C2 rdfs:label "Auto"@de .`;
  const { labels, prefixes, warnings } = await graph(body);
  assert.equal([labels, prefixes[""]], [{ C1: "wheel", C2: "Auto" }, EX]);
  assert.match(warnings[0], /no label in "en" for 1 term/);
  assert.is((await graph(body, { language: "DE" })).labels.C1, "Rad");
});

test("the words of an IRI beat a label in a language that was not asked for", async () => {
  const body = `:CheeseTopping rdfs:label "CoberturaDeQueijo"@pt ; rdfs:comment "De leite."@pt, "Of milk."@en ; :on :c_17 .
    :c_17 rdfs:label "massa"@pt ; skos:altLabel "base"@pt, "Teig"@de .`;
  const { labels, texts } = await graph(body);
  assert.equal(labels, { c_17: "massa" });
  assert.equal(texts, { CheeseTopping: "Cheese Topping: Of milk.", c_17: "massa, base" });
  assert.is((await graph(body, { language: "pt" })).labels.CheeseTopping, "CoberturaDeQueijo");
});

test("schema declarations, annotations, obsolete terms and blank nodes are left out, and counted", async () => {
  const body = `:a a owl:Class ; rdfs:subClassOf :b, owl:Thing ; :note :c ; :has [ :size 3 ] .
    :old owl:deprecated "true"^^xsd:boolean ; rdfs:subClassOf :a .
    :note a owl:AnnotationProperty .`;
  const { edges: kept, lines, warnings } = await graph(body);
  assert.equal([kept, lines], [["a is_a b"], [2]]);
  assert.match(warnings[0], "3 schema declarations, 1 annotation, 1 edge of obsolete terms and 1 triple with a blank");
  assert.is((await edges(body, { keepSchema: true })).length, 7);
  await rejects(graph(":a a owl:Class ."), /1 schema declaration, which leaves no pairs/);
});

test("a restriction is an edge only if it asks for a value of a named class", async () => {
  const under = (expression) => edges(`:x :r :y . :a rdfs:subClassOf [ ${expression} ] .`).then((all) => all.slice(1));
  for (const part of ["someValuesFrom :b", "hasValue :b", "onClass :b ; owl:minQualifiedCardinality 2"]) {
    assert.equal(await under(`owl:onProperty :p ; owl:${part}`), ["a p b"]);
  }
  for (const part of [
    "allValuesFrom :b",
    "onClass :b ; owl:qualifiedCardinality 0",
    "onClass :b ; owl:maxQualifiedCardinality 1",
    "someValuesFrom xsd:int",
    "someValuesFrom owl:Thing",
    "someValuesFrom [ owl:unionOf (:b :c) ]",
  ]) {
    assert.equal(await under(`owl:onProperty :p ; owl:${part}`), [], part);
  }
  const some = "[ owl:onProperty :p ; owl:someValuesFrom :b ]";
  assert.equal(await under(`owl:complementOf ${some}`), []);
  assert.equal(await under(`owl:unionOf (:c ${some})`), []);
  assert.equal(await under("owl:onProperty [ owl:inverseOf :p ] ; owl:someValuesFrom :b"), []);
  assert.equal(await under(`owl:intersectionOf (:c [ owl:intersectionOf (:d ${some}) ])`), [
    "a is_a c",
    "a is_a d",
    "a p b",
  ]);
});

test("a restriction may have a name, and a list may run in a circle", async () => {
  assert.equal(await edges(":a rdfs:subClassOf :id1 . :id1 owl:onProperty :p ; owl:someValuesFrom :b ."), ["a p b"]);
  assert.equal(await edges(":a owl:intersectionOf _:l . _:l rdf:first :b ; rdf:rest _:l ."), ["a is_a b"]);
});

test("a concept's author is provenance, and a book's is an edge", async () => {
  const body = `:star skos:broader :body ; dc:creator :kim ; dc:hasPart :core ; skos:inScheme :sky ; rdfs:seeAlso :page .
    :core a skos:Concept . :sky a skos:ConceptScheme ; :funder :lab .
    skos:broader a owl:AnnotationProperty .
    :book dc:creator :kim .`;
  assert.equal(await edges(body), ["star broader body", "star hasPart core", "book creator kim"]);
});

test("what mostly annotates classes annotates their instances too, and a class may be a shape", async () => {
  const body = `:a a <http://www.w3.org/ns/shacl#NodeShape> ; rdfs:subClassOf :b ; dc:isPartOf :draft .
    :b dc:isPartOf :draft . :c a :a ; dc:isPartOf :draft .`;
  assert.equal(await edges(body), ["a is_a b", "c type a"]);
});

test("an ontology's own properties give texts, after the well-known ones", async () => {
  const body = `:c1 :r :c2 ; :preferred_name "heart" ; :Synonym "cor" ; :definition "A pump." .
    :c2 :name "thorax" ; rdfs:label "chest" .`;
  const { labels, texts } = await graph(body);
  assert.equal([labels, texts], [{ c1: "heart", c2: "chest" }, { c1: "heart, cor: A pump." }]);
});

test("a text may have a node of its own, which is no term", async () => {
  const body = `:c1 skos:broader :c2 ; xl:prefLabel :l1, :l2 ; xl:altLabel :l3 ; skos:definition :d .
    :l1 xl:literalForm "Mais"@de . :l2 xl:literalForm "maize"@en ; :hasSynonym :l3 . :l3 xl:literalForm "corn"@en .
    :d rdf:value "A cereal."@en ; dc:creator :kim .`;
  const { edges, labels, texts } = await graph(body);
  assert.equal([edges, labels, texts], [["c1 broader c2"], { c1: "maize" }, { c1: "maize, corn: A cereal." }]);
});

test("Wikidata gives its direct claims between entities, with the properties' labels", async () => {
  const body = `@base <http://www.wikidata.org/> .
    <entity/Q1> <prop/direct/P31> <entity/Q2> ; <prop/direct/P18> :photo ; <prop/P31> <entity/statement/s> .
    <entity/statement/s> <prop/statement/P31> <entity/Q2> ; <http://wikiba.se/ontology#rank> :normal .
    <https://en.wikipedia.org/wiki/One> a <http://schema.org/Article> ; <http://schema.org/about> <entity/Q1> .
    <entity/P31> rdfs:label "instance of"@en .`;
  const { pairs } = await read(turtle(body));
  assert.equal(await edges(body), ["Q1 P31 Q2"]);
  assert.is(originOf(pairs).labels.get(pairs[0].relation), "instance of");
});

test("a reified statement counts once, and a partial one is told", async () => {
  const { edges, warnings } = await graph(`:a :r :b .
    [] :source :paper ; rdf:subject :a ; rdf:predicate :r ; rdf:object :b .
    [] rdf:object :d ; rdf:predicate :r ; rdf:subject :c ; :source :paper .
    [] rdf:subject :e ; rdf:predicate :r .`);
  assert.equal(edges, ["a r b", "c r d"]);
  assert.match(warnings[0], /1 reified statement/);
});

test("a triple term is a fact only where it is reified", async () => {
  const { edges, warnings } = await graph(`:a :r :b ; :claims <<( :c :r :d )>> .
    :e :r :f {| :source :paper |} .
    :s rdf:reifies <<( :g :r :h )>> ; :source :paper .`);
  assert.equal(edges, ["a r b", "e r f", "g r h"]);
  assert.match(warnings[0], /1 triple whose object is a triple term/);
});

test("faults in Turtle are placed", async () => {
  await rejects(graph(":a :b :c .\n:a no:b :c ."), /line 3, is not valid Turtle.*"no:"/);
  await rejects(graph(":a :b"), /is not valid Turtle/);
  await rejects(graph(':a :b "c" .'), /nothing in it links two terms/);
  await rejects(graph(":a :b :c .", { columns: "head,tail" }), /is a graph and not a table/);
});

test.run();
