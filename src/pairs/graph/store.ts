// A graph file's triples, held as numbers until the file ends: what a triple means may be declared after it.
import type { Axiom, Statement } from "../origin.js";
import { detached, type Literal, TermTexts } from "./texts.js";
import { type Role, roleOf } from "./vocabulary.js";

/** How a file states a triple. */
export const Form = {
  asserted: 0,
  /** As a node with rdf:subject, rdf:predicate and rdf:object. */
  reified: 1,
  /** As `head ⊑ ∃ relation.tail`, or a part of an intersection. */
  restriction: 2,
  /** As a part of the class's definition: `head ≡ … ⊓ ∃ relation.tail`. */
  definition: 3,
  annotation: 4,
} as const;
export type Form = (typeof Form)[keyof typeof Form];

/** The node that stands for a missing part of a reified statement. */
export const NONE = 0;
export const [HEAD, RELATION, TAIL, LINE, FORM] = [0, 1, 2, 3, 4];
const WIDTH = 5;
const PAGE_BITS = 14;
const PAGE_ROWS = 1 << PAGE_BITS;
const PARTS = new Map<Role, number>([
  ["subject", HEAD],
  ["predicate", RELATION],
  ["object", TAIL],
]);

/** What the reader of each graph format fills. A node is an IRI, an id, or `_:name` if it is blank. */
export class TripleStore {
  readonly names = [""];
  readonly prefixes = new Map<string, string>();
  readonly texts: TermTexts;
  readonly deprecated = new Set<number>();
  /** Restrictions that ask for at least one value. */
  readonly required = new Map<number, [property: string, count: number]>();
  /** By row, for the edges that OWL's restrictions entail. */
  readonly restrictions = new Map<number, Statement>();
  /** Those that no single triple declares. */
  readonly axioms: Axiom[] = [];
  readonly iris = new Map<string, string>();
  /** Triples that were counted and not kept. */
  readonly skipped = { literals: 0, tripleTerms: 0, expressions: 0 };
  length = 0;
  private readonly nodes = new Map([["", NONE]]);
  private readonly roles = new Map<number, Role>();
  /** For each node, 1 + the row of the statement that it reifies, or 0. */
  private readonly statements = [0];
  /** Rows of WIDTH numbers, in pages so that growing copies nothing. */
  private readonly pages: Int32Array[] = [];

  constructor(language: string) {
    this.texts = new TermTexts(language.toLowerCase());
  }

  /** A triple that links two nodes. */
  link(head: string, relation: string, tail: string, line: number, form: Form = Form.asserted): void {
    const [subject, predicate] = [this.node(head), this.node(relation)];
    const part = PARTS.get(this.role(predicate));
    if (part !== undefined) this.describe(subject, part, this.node(tail), line);
    else if (!this.isStatement(subject)) this.push(subject, predicate, this.node(tail), line, form);
  }

  /** A triple whose object is a literal. */
  literal(head: string, property: string, literal: Literal, line: number): void {
    const role = this.role(this.node(property));
    const part = PARTS.get(role);
    if (this.texts.isText(property)) this.texts.offer(this.node(head), property, literal);
    else if (part !== undefined) this.describe(this.node(head), part, NONE, line);
    else if (role === "deprecated" && /^\s*(true|1)\s*$/i.test(literal.value)) this.deprecated.add(this.node(head));
    else if (role === "least" && Number(literal.value) > 0) {
      this.required.set(this.node(head), [property, Number(literal.value)]);
    } else this.skipped.literals++;
  }

  get(row: number, column: number): number {
    return this.pages[row >> PAGE_BITS][(row % PAGE_ROWS) * WIDTH + column];
  }

  push(head: number, relation: number, tail: number, line: number, form: Form): void {
    if (this.length % PAGE_ROWS === 0) this.pages.push(new Int32Array(PAGE_ROWS * WIDTH));
    this.pages[this.length >> PAGE_BITS].set([head, relation, tail, line, form], (this.length % PAGE_ROWS) * WIDTH);
    this.length++;
  }

  node(name: string): number {
    let node = this.nodes.get(name);
    if (node === undefined) {
      node = this.names.push(detached(name)) - 1;
      this.nodes.set(this.names[node], node);
      this.statements.push(0);
    }
    return node;
  }

  role(predicate: number): Role {
    if (!this.roles.has(predicate)) this.roles.set(predicate, roleOf(this.names[predicate]));
    return this.roles.get(predicate);
  }

  isBlank(node: number): boolean {
    return this.names[node].startsWith("_:");
  }

  isStatement(node: number): boolean {
    return this.statements[node] > 0;
  }

  isComplete(row: number): boolean {
    return this.get(row, HEAD) !== NONE && this.get(row, RELATION) !== NONE && this.get(row, TAIL) !== NONE;
  }

  /** A reified statement becomes one row, in the place of its first part. */
  private describe(statement: number, part: number, node: number, line: number): void {
    // Files that were joined may use one name for several statements.
    if (!this.isStatement(statement) || this.isComplete(this.statements[statement] - 1)) {
      this.push(NONE, NONE, NONE, line, Form.reified);
      this.statements[statement] = this.length;
    }
    const row = this.statements[statement] - 1;
    this.pages[row >> PAGE_BITS][(row % PAGE_ROWS) * WIDTH + part] = node;
  }
}
