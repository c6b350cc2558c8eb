import type { BaseQuad, Term } from "@rdfjs/types";
import { RDF } from "./iris.js";
import type { TripleStore } from "./store.js";

/** A literal or a triple term is no node, and has no name. */
function nameOf({ termType, value }: Term): string {
  if (termType === "BlankNode") return `_:${value}`;
  return termType === "NamedNode" ? value || "<>" : "";
}

/** Adds a quad from an RDF/JS parser. Its graph makes no difference. */
export function addQuad(store: TripleStore, { subject, predicate, object }: BaseQuad, line: number): void {
  const head = nameOf(subject);
  if (object.termType === "Literal") store.literal(head, predicate.value, object, line);
  else if (head && object.termType !== "Quad") store.link(head, predicate.value, nameOf(object), line);
  else if (object.termType === "Quad" && predicate.value === `${RDF}reifies`) {
    for (const part of ["subject", "predicate", "object"] as const) {
      store.link(head, RDF + part, nameOf(object[part]), line);
    }
  } else store.skipped.tripleTerms++;
}
