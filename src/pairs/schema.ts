import { RelvecError } from "../util/errors.js";
import { count } from "../util/text.js";
import { filesOf } from "./origin.js";
import type { Pair } from "./pair.js";

export const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
export const RDFS = "http://www.w3.org/2000/01/rdf-schema#";
export const SKOS = "http://www.w3.org/2004/02/skos/core#";
const OWL = "http://www.w3.org/2002/07/owl#";

const BUILT_IN_TYPE =
  /^http:\/\/www\.w3\.org\/(1999\/02\/22-rdf-syntax-ns|2000\/01\/rdf-schema|2002\/07\/owl|2004\/02\/skos\/core|2008\/05\/skos-xl|ns\/shacl)#/;

/** Predicates that describe a vocabulary. Those between classes, such as rdfs:subClassOf, are relations like any other. */
const DECLARING = /* @__PURE__ */ Object.entries({
  [RDF]: "first rest",
  [RDFS]: "domain range subPropertyOf isDefinedBy",
  [OWL]:
    "imports versionIRI priorVersion backwardCompatibleWith incompatibleWith inverseOf equivalentProperty propertyDisjointWith onProperty",
  [SKOS]: "inScheme topConceptOf hasTopConcept",
}).flatMap(([space, names]) => names.split(" ").map((name) => space + name));

/**
 * Pairs from RDF without schema declarations and blank nodes, unless they were read with `keepSchema`.
 * Other pairs come back as they are.
 */
export function withoutSchema<T extends Pair>(pairs: readonly T[], warn: (message: string) => void): readonly T[] {
  const origin = filesOf(pairs);
  if (!origin?.dropSchema) return pairs;
  const declaring = new Set(DECLARING);
  const type = `${RDF}type`;
  const ontologies = new Set(pairs.filter(({ tail }) => tail === `${OWL}Ontology`).map(({ head }) => head));
  const named = pairs.filter(({ head, tail }) => !head.startsWith("_:") && !tail.startsWith("_:"));
  const kept = named.filter(
    ({ head, tail, relation = "" }) =>
      !declaring.has(relation) &&
      !ontologies.has(head) &&
      tail !== `${OWL}Thing` &&
      !(relation === type && BUILT_IN_TYPE.test(tail)),
  );
  if (kept.length === pairs.length) return pairs;
  const parts = [
    named.length > kept.length && count(named.length - kept.length, "schema declaration"),
    pairs.length > named.length && `${count(pairs.length - named.length, "triple")} with a blank node`,
  ];
  const message = `${origin.name}: left out ${parts.filter(Boolean).join(" and ")}`;
  if (!kept.length) throw new RelvecError(`${message}, which leaves no pairs. --keep-schema keeps them.`);
  warn(`${message}. --keep-schema keeps them.`);
  return kept;
}
