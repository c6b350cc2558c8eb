// OBO Graphs JSON, as ROBOT writes it. Ids stay as they are written.
import { quote } from "../../util/text.js";
import { IS_A, OBO, OBO_IN_OWL, OWL, RDF, RDFS } from "../graph/iris.js";
import { objectLines } from "../graph/object-lines.js";
import { graphReader } from "../graph/pairs.js";
import { Form, type TripleStore } from "../graph/store.js";
import { readJson } from "../json-text.js";
import { lineError } from "../text.js";

/** An object of the file. Its fields are checked as they are read. */
class Item {
  constructor(
    private readonly fields: unknown,
    private readonly file: string,
    readonly line: number,
  ) {}

  get(key: string): unknown {
    return (this.fields as Record<string, unknown> | null | undefined)?.[key] ?? undefined;
  }

  text(key: string): string {
    const value = this.get(key);
    return typeof value === "string" && value ? value : this.refuse(key, "a string");
  }

  list(key: string): unknown[] {
    const value = this.get(key) ?? [];
    return Array.isArray(value) ? value : this.refuse(key, "an array");
  }

  texts(key: string): string[] {
    return this.list(key).map((value) => (typeof value === "string" && value ? value : this.refuse(key, "strings")));
  }

  /** Null stands for a part that the format cannot express. */
  items(key: string): Item[] {
    return this.list(key).flatMap((value) => (value === null ? [] : new Item(value, this.file, this.line)));
  }

  item(key: string): Item {
    return new Item(this.get(key), this.file, this.line);
  }

  private refuse(key: string, wanted: string): never {
    throw lineError(this.file, this.line, `is not valid OBO Graphs JSON: ${quote(key)} must be ${wanted}`);
  }
}

/** The format's short names of relations. `is_a` stays, as in OBO. */
const RELATIONS = new Map([
  ["subPropertyOf", `${RDFS}subPropertyOf`],
  ["inverseOf", `${OWL}inverseOf`],
  ["type", `${RDF}type`],
]);

function addNode(node: Item, store: TripleStore): void {
  const { line } = node;
  const [id, meta] = [node.text("id"), node.item("meta")];
  const say = (property: string, value: unknown): void => {
    if (typeof value === "string") store.literal(id, property, { value }, line);
  };
  say(`${RDFS}label`, node.get("lbl"));
  say(`${OBO}IAO_0000115`, meta.item("definition").get("val"));
  for (const synonym of meta.items("synonyms")) say(`${OBO_IN_OWL}hasSynonym`, synonym.get("val"));
  for (const comment of meta.list("comments")) say(`${RDFS}comment`, comment);
  if (meta.get("deprecated")) say(`${OWL}deprecated`, String(meta.get("deprecated")));
  if (node.get("propertyType") === "ANNOTATION") store.link(id, `${RDF}type`, `${OWL}AnnotationProperty`, line);
  for (const property of meta.items("basicPropertyValues")) {
    const [relation, value] = [property.text("pred"), String(property.get("val"))];
    if (/^https?:\/\/\S+$/.test(value)) store.link(id, relation, value, line, Form.annotation);
    else say(relation, value);
  }
}

/** An edge from a class means a restriction. */
function addEdge(edge: Item, store: TripleStore, individuals: Set<unknown>): void {
  const [head, written] = [edge.text("sub"), edge.text("pred")];
  const relation = RELATIONS.get(written) ?? written;
  const restricts = !store.role(store.node(relation)) && !individuals.has(head);
  store.link(head, relation, edge.text("obj"), edge.line, restricts ? Form.restriction : Form.asserted);
}

function addDefinition(axiom: Item, store: TripleStore): void {
  const id = axiom.text("definedClassId");
  for (const genus of axiom.texts("genusIds")) store.link(id, IS_A, genus, axiom.line, Form.definition);
  for (const restriction of axiom.items("restrictions").filter((part) => part.get("fillerId"))) {
    store.link(id, restriction.text("propertyId"), restriction.text("fillerId"), axiom.line, Form.definition);
  }
}

function addEquivalents(set: Item, store: TripleStore): void {
  const [first, ...others] = set.texts("nodeIds");
  for (const other of others) store.link(first, `${OWL}equivalentClass`, other, set.line);
}

function addDomainAndRange(axiom: Item, store: TripleStore): void {
  for (const end of ["domain", "range"]) {
    for (const id of axiom.texts(`${end}ClassIds`)) store.link(axiom.text("predicateId"), RDFS + end, id, axiom.line);
  }
}

const SECTIONS = {
  nodes: addNode,
  edges: addEdge,
  logicalDefinitionAxioms: addDefinition,
  equivalentNodesSets: addEquivalents,
  domainRangeAxioms: addDomainAndRange,
};

export const oboGraphPairs = graphReader(async function* (source, store) {
  const { text, value } = await readJson(source);
  const graphs = new Item(value, source.name, 1).items("graphs");
  const lines = objectLines(text, 4, source.name);
  const nodes = graphs.flatMap((graph) => graph.items("nodes"));
  const individuals = new Set(nodes.filter((node) => node.get("type") === "INDIVIDUAL").map((node) => node.get("id")));
  for (const [section, add] of Object.entries(SECTIONS)) {
    for (const [i, fields] of graphs.flatMap((graph) => graph.list(section)).entries()) {
      add(new Item(fields, source.name, lines.get(section)?.[i] ?? 1), store, individuals);
      if (i % 4096 === 0) yield;
    }
  }
});
