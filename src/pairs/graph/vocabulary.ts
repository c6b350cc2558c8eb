// What the well-known vocabularies mean to relvec. A vocabulary is added here, as data.
import type { Axiom } from "../origin.js";
import { OBO, OBO_IN_OWL, OWL, RDF, RDFS } from "./iris.js";

const NAMESPACES: Record<string, string[]> = {
  "": [""],
  rdf: [RDF],
  rdfs: [RDFS],
  owl: [OWL],
  obo: [OBO],
  oio: [OBO_IN_OWL],
  xsd: ["http://www.w3.org/2001/XMLSchema#"],
  skos: ["http://www.w3.org/2004/02/skos/core#"],
  xl: ["http://www.w3.org/2008/05/skos-xl#"],
  sh: ["http://www.w3.org/ns/shacl#"],
  swrl: ["http://www.w3.org/2003/11/swrl#"],
  prov: ["http://www.w3.org/ns/prov#"],
  pav: ["http://purl.org/pav/"],
  void: ["http://rdfs.org/ns/void#"],
  vann: ["http://purl.org/vocab/vann/"],
  cc: ["http://creativecommons.org/ns#"],
  dc: ["http://purl.org/dc/terms/", "http://purl.org/dc/elements/1.1/"],
  foaf: ["http://xmlns.com/foaf/0.1/"],
  schema: ["http://schema.org/", "https://schema.org/"],
  dbo: ["http://dbpedia.org/ontology/"],
  dbp: ["http://dbpedia.org/property/"],
  ncit: ["http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"],
  wikibase: ["http://wikiba.se/ontology#"],
  wdp: ["http://www.wikidata.org/prop/"],
};

/** The IRIs of names such as `rdf:type`, separated by spaces. */
function iris(names: string): string[] {
  return names.split(/\s+/).flatMap((name) => {
    const [prefix, local] = name.split(":");
    return NAMESPACES[prefix].map((namespace) => namespace + local);
  });
}

/** Looks up an IRI's entry: the first that names it, or its start followed by `*`. */
function lookup<Key extends string>(table: Record<Key, string>): (iri: string) => Key | undefined {
  const keys = Object.keys(table) as Key[];
  const patterns = keys.map((key) => iris(table[key]).join("|").replaceAll(".", "\\.").replaceAll("*", ".*"));
  const pattern = new RegExp(`^(?:(${patterns.join(")|(")}))$`);
  return (iri) => keys[pattern.exec(iri)?.slice(1).findIndex(Boolean) ?? -1];
}

/** The properties that give a term's text, the best of each kind first. */
const TEXT_PROPERTIES = {
  label: iris("skos:prefLabel xl:prefLabel rdfs:label schema:name foaf:name dc:title"),
  synonym: iris(`skos:altLabel xl:altLabel schema:alternateName dc:alternative oio:hasExactSynonym
    oio:hasRelatedSynonym oio:hasNarrowSynonym oio:hasBroadSynonym oio:hasSynonym obo:IAO_0000118 ncit:P90`),
  definition: iris(`obo:IAO_0000115 skos:definition oio:hasDefinition ncit:P97 schema:description dc:description
    rdfs:comment skos:scopeNote`),
  /** The text of a node that is itself a label or a note. */
  content: iris("xl:literalForm rdf:value"),
};

export type TextField = keyof typeof TEXT_PROPERTIES;

/** Many ontologies have properties of their own for these, which their names give away. */
const TEXT_NAMES: Partial<Record<TextField, RegExp>> = {
  label: /[/#](name|label|(pref|preferred|authoritative)_?(name|label|term))$/i,
  synonym: /[/#](synonym|(alt|alternate|alternative|variant)_?(name|label|term))$/i,
  definition: /[/#](definition|description|gloss)$/i,
};

/** Which of a term's texts a property gives, if any. The lowest rank is the best. */
export function textPropertyOf(iri: string): { field: TextField; rank: number } | undefined {
  for (const field of Object.keys(TEXT_PROPERTIES) as TextField[]) {
    const known = TEXT_PROPERTIES[field];
    if (known.includes(iri)) return { field, rank: known.indexOf(iri) };
    if (TEXT_NAMES[field]?.test(iri)) return { field, rank: known.length };
  }
}

/** What a predicate says. One with no role states a relation, unless the file declares it an annotation property. */
export const roleOf = lookup({
  type: "rdf:type",
  subclass: "rdfs:subClassOf :is_a",
  // Editors declare these as annotation properties when SKOS is not imported.
  thesaurus: "skos:broader* skos:narrower* skos:related",
  equivalence: "owl:equivalentClass",
  /** The parts of a reified statement, and of a class expression. */
  subject: "rdf:subject",
  predicate: "rdf:predicate",
  object: "rdf:object",
  property: "owl:onProperty",
  filler: "owl:someValuesFrom owl:hasValue",
  countedFiller: "owl:onClass",
  least: "owl:minQualifiedCardinality owl:qualifiedCardinality owl:minCardinality owl:cardinality",
  intersection: "owl:intersectionOf",
  members: "owl:members",
  first: "rdf:first",
  rest: "rdf:rest",
  deprecated: "owl:deprecated",
  superseded: "schema:supersededBy",
  /** Its object is a text, or a node that holds one. */
  note: `xl:prefLabel xl:altLabel xl:hiddenLabel skos:definition skos:note skos:scopeNote skos:editorialNote
    skos:changeNote skos:historyNote oio:hasDefinition oio:hasSynonym oio:hasExactSynonym
    oio:hasRelatedSynonym oio:hasNarrowSynonym oio:hasBroadSynonym`,
  about: "schema:about",
  claim: "wdp:direct/*",
  relation: "owl:sameAs owl:differentFrom rdfs:member",
  annotation: `rdfs:seeAlso rdfs:comment skos:example oio:* obo:IAO_0000114 obo:IAO_0000117 obo:IAO_0000119 obo:IAO_0000231
    obo:IAO_0000233 obo:IAO_0000412 obo:IAO_0100001 prov:wasDerivedFrom prov:wasAttributedTo prov:wasGeneratedBy
    prov:hadPrimarySource prov:wasRevisionOf pav:* void:* vann:* cc:* dc:license dc:rights dc:provenance dc:source
    foaf:page foaf:homepage foaf:depiction foaf:isPrimaryTopicOf foaf:primaryTopic schema:url schema:image
    dbo:wikiPage* dbo:thumbnail dbp:wikiPage* wdp:*`,
  schema: `owl:* rdfs:* sh:* swrl:* wikibase:* skos:inScheme skos:topConceptOf skos:hasTopConcept skos:memberList
    schema:inverseOf`,
  /** A fact about a book or a person, but an annotation where it leads from a vocabulary's term out of the vocabulary. */
  descriptive: "dc:* prov:* foaf:* schema:isPartOf schema:source schema:contributor schema:creator schema:sameAs",
});
export type Role = ReturnType<typeof roleOf>;

/** What it makes of a node to be an instance of a built-in class. To be so is a declaration, and no edge. */
export const kindOf = lookup({
  annotationProperty: "owl:AnnotationProperty",
  objectProperty: "owl:ObjectProperty",
  obsolete: "owl:DeprecatedClass owl:DeprecatedProperty oio:ObsoleteClass",
  term: "owl:Class rdfs:Class rdf:Property owl:DatatypeProperty skos:Concept skos:Collection",
  metadata: `owl:Ontology owl:Axiom owl:Restriction skos:ConceptScheme xl:Label void:Dataset sh:* swrl:*
    wikibase:Statement wikibase:Reference wikibase:Dump oio:Synonym oio:Definition oio:DbXref oio:Subset`,
  builtIn: "rdf:* rdfs:* owl:* skos:* xsd:* wikibase:* wdp:*",
});
export type Kind = NonNullable<ReturnType<typeof kindOf>>;

/** The axiom that a predicate declares, or the class of a relation. */
export const axiomOf = lookup({
  inverse: "owl:inverseOf schema:inverseOf owl:SymmetricProperty",
  transitive: "owl:TransitiveProperty",
  domain: "rdfs:domain",
  range: "rdfs:range",
  disjoint: "owl:disjointWith",
});

/** A thesaurus takes these for granted. */
export const SKOS_AXIOMS: Axiom[] = ["skos:broader skos:narrower", "skos:related skos:related"].map(
  (names) => ["inverse", ...iris(names)] as Axiom,
);

export const WIKIDATA = {
  entity: "http://www.wikidata.org/entity/",
  claim: "http://www.wikidata.org/prop/direct/",
  /** The articles about an entity, and the record of its export. */
  page: /^https?:\/\/[\w-]+\.wik\w+\.org\/wiki\//,
};
