// The edges that OWL's class expressions entail (OWL 2 Mapping to RDF Graphs, section 2.1).

import { OWL, RDFS } from "./iris.js";
import { Form, HEAD, LINE, RELATION, TAIL, type TripleStore } from "./store.js";
import type { Role } from "./vocabulary.js";

const PARTS: Role[] = ["property", "filler", "countedFiller", "intersection", "first", "rest"];

/**
 * Adds a row for each existential restriction and each named class that a named node is said to be under: directly,
 * in an intersection, or by an equivalence. Unions, complements and `only` entail no edge.
 */
export function addRestrictions(store: TripleStore): void {
  const parts = new Map(PARTS.map((role) => [role, new Map<number, number>()]));
  const partOf = (node: number | undefined, role: Role) => parts.get(role)?.get(node ?? -1);
  const stated = store.length;
  const disjointSets = new Set<number>();
  const fillers = new Map<number, string>();
  for (let row = 0; row < stated; row++) {
    const [head, relation] = [store.get(row, HEAD), store.get(row, RELATION)];
    const role = store.role(relation);
    parts.get(role)?.set(head, store.get(row, TAIL));
    if (role === "type" && store.names[store.get(row, TAIL)] === `${OWL}AllDisjointClasses`) disjointSets.add(head);
    if (role === "filler" || role === "countedFiller") fillers.set(head, store.names[relation]);
  }

  /** Each cell is used up, so that a list that runs in a circle ends. */
  function takeList(start: number | undefined, items: number[]): void {
    for (let cell = start, item = partOf(cell, "first"); item !== undefined; item = partOf(cell, "first")) {
      items.push(item);
      parts.get("first")?.delete(cell as number);
      cell = partOf(cell, "rest");
    }
  }

  function addDisjoint(axiom: number, list: number): void {
    const members: number[] = [];
    takeList(list, members);
    if (disjointSets.has(axiom)) store.axioms.push(["disjoint", ...members.map((member) => store.names[member])]);
  }

  const subclassOf = store.node(`${RDFS}subClassOf`);
  for (let row = 0; row < stated; row++) {
    const [head, relation, tail] = [store.get(row, HEAD), store.get(row, RELATION), store.get(row, TAIL)];
    const role = store.role(relation);
    if (role === "members") addDisjoint(head, tail);
    const defines = role === "equivalence" || role === "intersection";
    if ((!defines && role !== "subclass" && role !== "type") || store.isBlank(head)) continue;
    const expressions: number[] = [];
    if (role === "intersection") takeList(tail, expressions);
    else if (store.isBlank(tail) || partOf(tail, "property")) expressions.push(tail);
    const form = defines ? Form.definition : Form.restriction;
    for (const node of expressions) {
      const property = partOf(node, "property");
      const counted = store.required.has(node) ? partOf(node, "countedFiller") : undefined;
      const target = property ? (partOf(node, "filler") ?? counted) : node;
      const predicate = property ?? (defines ? subclassOf : relation);
      if (!property && store.isBlank(node)) takeList(partOf(node, "intersection"), expressions);
      else if (target && !store.isBlank(target) && !store.isBlank(predicate)) {
        const link = store.names[defines ? subclassOf : relation];
        const restriction = { link, filler: fillers.get(node) as string, cardinality: store.required.get(node) };
        store.restrictions.set(store.length, {
          partial: defines || node !== tail,
          restriction: property ? restriction : undefined,
        });
        store.push(head, predicate, target, store.get(row, LINE), form);
      }
    }
  }
}
