// One small ontology in each format, and how the tests shorten what is read.
import { originOf } from "../../src/index.js";
import { read } from "./support.js";

export const EX = "http://example.org/";
const SPACES = {
  "": EX,
  rdf: "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
  rdfs: "http://www.w3.org/2000/01/rdf-schema#",
  owl: "http://www.w3.org/2002/07/owl#",
  xsd: "http://www.w3.org/2001/XMLSchema#",
  skos: "http://www.w3.org/2004/02/skos/core#",
  xl: "http://www.w3.org/2008/05/skos-xl#",
  dc: "http://purl.org/dc/terms/",
  obo: "http://purl.obolibrary.org/obo/",
  oio: "http://www.geneontology.org/formats/oboInOwl#",
};
const eachSpace = (write) => Object.entries(SPACES).map(write).join(" ");

/** Both keep the prefixes on the first line. */
export const turtle = (body) => `${eachSpace(([name, iri]) => `@prefix ${name}: <${iri}> .`)}\n${body}\n`;
export const xml = (body, doctype = "") =>
  `<?xml version="1.0"?>${doctype}<rdf:RDF ${eachSpace(([name, iri]) => `xmlns${name && ":"}${name}="${iri}"`)}>\n${body}\n</rdf:RDF>\n`;

const short = (name) => name.replace(/.*[/#:]/, "").replace("subClassOf", "is_a");
const shortKeys = (map) => Object.fromEntries([...map].map(([name, text]) => [short(name), text]));

/** Edges as "head relation tail" and texts by name, all without namespaces. */
export async function readGraph(content, options) {
  const { pairs, warnings } = await read(content, options);
  const { labels, texts, lines, prefixes } = originOf(pairs);
  const edges = pairs.map(({ head, relation = "<", tail }) => [head, relation, tail].map(short).join(" "));
  return { edges, labels: shortKeys(labels), texts: shortKeys(texts), lines, prefixes, warnings };
}

const some = (relation, filler) =>
  `<owl:Restriction><owl:onProperty rdf:resource="&e;${relation}"/><owl:someValuesFrom rdf:resource="&e;${filler}"/></owl:Restriction>`;
const restriction = (relation, filler) => ({
  "owl:onProperty": { id: relation },
  "owl:someValuesFrom": { id: filler },
});

export const ONTOLOGY = {
  obo: `format-version: 1.4

[Term]
id: X:thumb
name: thumb
def: "The \\"first\\" finger! {Short=true}" [X:ref]
synonym: "pollex" EXACT []
is_a: X:finger ! finger
intersection_of: X:finger
intersection_of: opposes X:palm
disjoint_from: X:palm
property_value: seenBy X:kim

[Term]
id: X:finger
name: finger
relationship: part_of X:hand {source="X:ref"} ! hand
relationship: part_of X:wing {gci_relation="in", gci_filler="X:bat"}
relationship: opposes X:palm {cardinality="0"}
relationship: seenBy X:kim

[Term]
id: X:claw
name: obsolete claw
is_a: X:finger
is_obsolete: true

[Typedef]
id: part_of
name: part of
is_a: overlaps

[Typedef]
id: seenBy
is_metadata_tag: true
`,
  turtle: turtle(`:thumb a owl:Class ; rdfs:label "thumb" ; oio:hasExactSynonym "pollex" ; rdfs:subClassOf :finger ;
  obo:IAO_0000115 "The \\"first\\" finger! {Short=true}" ; owl:disjointWith :palm ; :seenBy :kim ;
  owl:equivalentClass [ owl:intersectionOf ( :finger [ owl:onProperty :opposes ; owl:someValuesFrom :palm ] ) ] .
:finger rdfs:label "finger" ; rdfs:subClassOf [ owl:onProperty :part_of ; owl:someValuesFrom :hand ] .
:claw rdfs:label "obsolete claw" ; rdfs:subClassOf :finger ; owl:deprecated true .
:part_of rdfs:label "part of" ; rdfs:subPropertyOf :overlaps .
:seenBy a owl:AnnotationProperty .`),
  xml: xml(
    `<owl:Ontology rdf:about="&e;"><dc:title>Hands</dc:title><owl:imports rdf:resource="&e;other"/></owl:Ontology>
<owl:Class rdf:about="&e;thumb" rdfs:label="thumb">
  <obo:IAO_0000115> The <![CDATA["first"]]> finger!<!-- sic -->
    {Short=true}</obo:IAO_0000115>
  <oio:hasExactSynonym>pollex</oio:hasExactSynonym><seenBy rdf:resource="&e;kim"/>
  <owl:equivalentClass><owl:Class><owl:intersectionOf rdf:parseType="Collection">
    <rdf:Description rdf:about="&e;finger"/>${some("opposes", "palm")}
  </owl:intersectionOf></owl:Class></owl:equivalentClass>
  <rdfs:subClassOf rdf:resource="&e;finger"/>
</owl:Class>
<owl:Class rdf:about="&e;finger"><rdfs:label>finger</rdfs:label><rdfs:subClassOf>${some("part_of", "hand")}</rdfs:subClassOf></owl:Class>
<owl:Axiom><owl:annotatedSource rdf:resource="&e;finger"/><rdfs:label>checked</rdfs:label></owl:Axiom>
<owl:Class rdf:about="&e;claw"><rdfs:subClassOf rdf:resource="&e;finger"/><owl:deprecated>true</owl:deprecated></owl:Class>
<owl:ObjectProperty rdf:about="&e;part_of"><rdfs:label>part of</rdfs:label></owl:ObjectProperty>
<owl:AnnotationProperty rdf:about="&e;seenBy"/>`,
    `<!DOCTYPE rdf:RDF [ <!ENTITY site 'http://example.org'> <!ENTITY e "&site;&#47;"> ]>`,
  ),
  oboGraph: `{ "graphs": [ {
  "nodes": [
    { "id": "${EX}thumb", "lbl": "thumb", "meta": { "synonyms": [{ "pred": "hasExactSynonym", "val": "pollex" }],
      "definition": { "val": "The \\"first\\" finger! {Short=true}" },
      "basicPropertyValues": [{ "pred": "${EX}seenBy", "val": "${EX}kim" }] } },
    { "id": "${EX}finger", "lbl": "finger" },
    { "id": "${EX}claw", "lbl": "obsolete claw", "meta": { "deprecated": true } },
    { "id": "${EX}part_of", "lbl": "part of", "type": "PROPERTY" } ],
  "edges": [
    { "sub": "${EX}thumb", "pred": "is_a", "obj": "${EX}finger" },
    { "sub": "${EX}finger", "pred": "${EX}part_of", "obj": "${EX}hand" },
    { "sub": "${EX}claw", "pred": "is_a", "obj": "${EX}finger" },
    { "sub": "${EX}part_of", "pred": "subPropertyOf", "obj": "${EX}overlaps" } ],
  "logicalDefinitionAxioms": [ { "definedClassId": "${EX}thumb", "genusIds": ["${EX}finger"],
    "restrictions": [null, { "propertyId": "${EX}opposes", "fillerId": "${EX}palm" }] } ]
} ] }
`,
  jsonLd: `{ "@context": ${JSON.stringify({
    ...SPACES,
    "": undefined,
    "@base": EX,
    id: "@id",
    names: { "@id": "rdfs:label", "@container": "@language" },
    kinds: { "@reverse": "rdfs:subClassOf", "@type": "@id" },
  })},
"@graph": [
${[
  {
    id: "thumb",
    names: { de: "Daumen", en: "thumb" },
    "oio:hasExactSynonym": "pollex",
    "obo:IAO_0000115": 'The "first" finger! {Short=true}',
    "owl:equivalentClass": { "owl:intersectionOf": { "@list": [{ id: "finger" }, restriction("opposes", "palm")] } },
  },
  { id: "finger", "rdfs:label": "finger", kinds: ["thumb", "claw"], "rdfs:subClassOf": restriction("part_of", "hand") },
  { id: "claw", "owl:deprecated": true },
  { id: "part_of", "@type": "owl:ObjectProperty", "rdfs:label": "part of" },
]
  .map((node) => JSON.stringify(node))
  .join(",\n")}
] }
`,
};
