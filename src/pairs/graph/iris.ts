// The namespaces and names that several readers and writers share.
export const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
export const RDFS = "http://www.w3.org/2000/01/rdf-schema#";
export const OWL = "http://www.w3.org/2002/07/owl#";
export const OBO = "http://purl.obolibrary.org/obo/";
export const OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#";
/** What OBO calls rdfs:subClassOf. */
export const IS_A = "is_a";
