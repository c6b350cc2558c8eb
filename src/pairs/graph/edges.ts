// Tells a graph's edges from its schema, its annotations and what is obsolete.
import { FORM, Form, HEAD, RELATION, TAIL, type TripleStore } from "./store.js";
import { type Kind, kindOf, WIKIDATA } from "./vocabulary.js";

/** What a triple is. One that is about a reified statement is `described`. */
export type Verdict = "edge" | "schema" | "annotation" | "obsolete" | "blank" | "incomplete" | "described";

const FLAGS: Record<Kind | "restriction", number> = {
  term: 1,
  metadata: 2,
  obsolete: 4,
  annotationProperty: 8,
  objectProperty: 16,
  restriction: 32,
  builtIn: 0,
};

export class EdgeFilter {
  /** For each node, the FLAGS of what the file says it is. */
  private readonly flags: Uint8Array;
  private readonly kinds = new Map<number, Kind | undefined>();

  constructor(private readonly store: TripleStore) {
    this.flags = new Uint8Array(store.names.length);
    for (const node of store.deprecated) this.flags[node] |= FLAGS.obsolete;
    for (let row = 0; row < store.length; row++) {
      this.learn(store.get(row, HEAD), store.get(row, RELATION), store.get(row, TAIL));
    }
    this.findAnnotationProperties();
  }

  /** Whether a node is one of the graph's terms or relations, and not a part of its bookkeeping. */
  isContent(node: number): boolean {
    return !(this.isMetadata(node) || this.isAnnotation(node) || this.is(node, "obsolete") || this.store.isBlank(node));
  }

  judge(row: number): Verdict {
    const { store } = this;
    const [head, relation, tail] = [store.get(row, HEAD), store.get(row, RELATION), store.get(row, TAIL)];
    const form = store.get(row, FORM);
    if (form === Form.reified && !store.isComplete(row)) return "incomplete";
    if (form !== Form.reified && (store.isStatement(head) || store.isStatement(tail))) return "described";
    if (store.isBlank(head) || store.isBlank(tail)) return "blank";
    const verdict = form === Form.annotation ? "annotation" : this.judgeRelation(head, relation, tail, form);
    if (verdict !== "edge") return verdict;
    if (this.isMetadata(head) || this.isMetadata(tail)) return "annotation";
    return this.is(head, "obsolete") || this.is(tail, "obsolete") ? "obsolete" : "edge";
  }

  private judgeRelation(head: number, relation: number, tail: number, form: number): Verdict {
    const { names } = this.store;
    // A restriction's relation is one whatever its vocabulary, but its filler may be a datatype or owl:Thing.
    const restricts = form === Form.definition || (form === Form.restriction && !this.isAnnotation(relation));
    if (restricts) return this.kind(tail) ? "schema" : "edge";
    switch (this.store.role(relation)) {
      case "type":
      case "subclass":
      case "equivalence":
        return this.kind(tail) ? "schema" : "edge";
      case "thesaurus":
      case "relation":
        return "edge";
      case "note":
      case "annotation":
      case "superseded":
        return "annotation";
      case "claim":
        return names[head].startsWith(WIKIDATA.entity) && !names[tail].startsWith(WIKIDATA.entity)
          ? "annotation"
          : "edge";
      case "descriptive":
        return this.leavesVocabulary(head, tail) || this.isAnnotation(relation) ? "annotation" : "edge";
      case "about":
      case undefined:
        return this.isAnnotation(relation) ? "annotation" : "edge";
      default:
        return "schema";
    }
  }

  private learn(head: number, relation: number, tail: number): void {
    const { flags, store } = this;
    const role = store.role(relation);
    if (role === "subclass" || role === "thesaurus") {
      flags[head] |= this.kind(tail) === "obsolete" ? FLAGS.obsolete : FLAGS.term;
      flags[tail] |= FLAGS.term;
    } else if (role === "type") flags[head] |= FLAGS[this.kind(tail) ?? "builtIn"];
    else if (role === "note") flags[tail] |= FLAGS.metadata;
    else if (role === "superseded") flags[head] |= FLAGS.obsolete;
    else if (role === "property") flags[head] |= FLAGS.restriction;
    else if (role === "about" && WIKIDATA.page.test(store.names[head])) flags[head] |= FLAGS.metadata;
  }

  /** A descriptive property that mostly annotates terms is taken to annotate the file's other nodes too. */
  private findAnnotationProperties(): void {
    const { store } = this;
    const votes = new Map<number, number>();
    for (let row = 0; row < store.length; row++) {
      const relation = store.get(row, RELATION);
      if (store.role(relation) !== "descriptive") continue;
      const vote = this.leavesVocabulary(store.get(row, HEAD), store.get(row, TAIL)) ? 1 : -1;
      votes.set(relation, (votes.get(relation) ?? 0) + vote);
    }
    for (const [relation, lead] of votes) if (lead > 0) this.flags[relation] |= FLAGS.annotationProperty;
  }

  private leavesVocabulary(head: number, tail: number): boolean {
    return this.is(head, "term") && !this.is(tail, "term");
  }

  is(node: number, kind: keyof typeof FLAGS): boolean {
    return (this.flags[node] & FLAGS[kind]) > 0;
  }

  private isMetadata(node: number): boolean {
    return this.is(node, "restriction") || (this.is(node, "metadata") && !this.is(node, "term"));
  }

  private isAnnotation(relation: number): boolean {
    return this.is(relation, "annotationProperty") && !this.is(relation, "objectProperty");
  }

  private kind(node: number): Kind | undefined {
    if (!this.kinds.has(node)) this.kinds.set(node, kindOf(this.store.names[node]));
    return this.kinds.get(node);
  }
}
