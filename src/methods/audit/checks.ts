// What is certainly amiss in a graph, whatever any model makes of it. docs/reference/audit.md states each check.
import type { RoleGroups } from "../../dataset/graph.js";
import type { Triples } from "../../dataset/triples.js";
import type { Run } from "../../engine/run.js";
import { roleOf } from "../../pairs/graph/vocabulary.js";
import type { Axiom } from "../../pairs/origin.js";
import { type Groups, groupBy, membersOf } from "../../util/arrays.js";
import { count } from "../../util/text.js";

/** The gravest first. */
export const FINDINGS = [
  "self-loop",
  "cycle",
  "disjoint classes",
  "outside domain",
  "outside range",
  "misspelt relation",
  "redundant",
] as const;

export interface Finding {
  reason: (typeof FINDINGS)[number];
  evidence: string;
  /** The relation that was meant. */
  predicted?: number;
}

export interface CheckedGraph {
  /** The first `edges` are the graph's, which `groups` holds. Each of the rest is checked as if it alone were added. */
  triples: Triples;
  edges: number;
  groups: RoleGroups;
  terms: string[];
  relations: string[];
  axioms: readonly Axiom[];
  /** Whether an edge is a part of a class's definition, and so cannot be removed alone. */
  isPartial(head: number, relation: number, tail: number): boolean | undefined;
  /** A term or a relation as people read it. */
  say(name: string): string;
}

/** Names of relations that make a hierarchy, in lower case and with only their letters. */
const HIERARCHY =
  /^(isa|(rdfs)?subclass(of)?|(is|has)?(hyper|hypo)nym(of)?|(skos)?(broader|narrower)(term)?|(is)?(part|kind|subtype|subcategory)of|haspart|(has)?(parent|child)|(parent|child)of)$/;
/** Any other relation is a hierarchy if it has so many edges, so few parents to a term, so many children to a parent, and next to no cycles. */
const TREE = { fewestEdges: 30, parents: 1.5, children: 2, innerShare: 0.1, cycleShare: 0.05 };
/** With more than this share of its edges redundant, a hierarchy states what it implies on purpose. */
const CLOSURE_SHARE = 0.25;
/** A misspelling has at most this share of the edges of the relation that it stands for. */
const MISSPELT_SHARE = 0.1;
/** The most edges that are followed from one term. */
const SEARCH_BUDGET = 2000;
const SHOWN_STEPS = 8;

const letters = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Whether one slip of the keys turns a name into the other. Short words, endings and numbers differ by as little. */
function isSlip(a: string, b: string): boolean {
  if (a === b) return a.length > 2;
  if (a.length < b.length) return isSlip(b, a);
  if (/\d/.test(a + b) || a.length < 5) return false;
  const at = [...a].findIndex((letter, i) => letter !== b[i]);
  const dropped = a.slice(at + 1) === b.slice(at);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
  const mistyped = a.length > 5 && at < a.length - 1 && a.slice(at + 1) === b.slice(at + 1);
  return dropped || swapped || mistyped;
}

export class ExactChecks {
  /** By row of `triples`. A triple keeps its gravest. */
  readonly findings = new Map<number, Finding>();
  private readonly byRelation: Groups;

  private constructor(private readonly graph: CheckedGraph) {
    this.byRelation = groupBy(graph.triples.relations, graph.relations.length);
  }

  static async of(graph: CheckedGraph, run: Run): Promise<ExactChecks> {
    const checks = new ExactChecks(graph);
    for (const relation of graph.relations.keys()) await checks.checkHierarchy(relation, run);
    if (graph.axioms.length) await checks.checkClasses(run);
    checks.checkSpelling();
    return checks;
  }

  /** Which of some triples that the graph lacks would put a term in two disjoint classes. */
  static async contradictions(
    graph: Omit<CheckedGraph, "edges" | "isPartial" | "say">,
    run: Run,
  ): Promise<Set<number>> {
    const checks = new ExactChecks({ ...graph, edges: 0, isPartial: () => false, say: String });
    await checks.checkClasses(run);
    return new Set(checks.findings.keys());
  }

  private find(row: number, reason: Finding["reason"], evidence: string, predicted?: number): void {
    const earlier = this.findings.get(row)?.reason;
    if (earlier && FINDINGS.indexOf(earlier) <= FINDINGS.indexOf(reason)) return;
    this.findings.set(row, { reason, evidence, predicted });
  }

  private statedRows(relation: number): Int32Array {
    return membersOf(this.byRelation, relation).filter((row) => row < this.graph.edges);
  }

  private term(term: number): string {
    return this.graph.say(this.graph.terms[term]);
  }

  /** Breadth first: each term that the roles lead to, with the one before it. */
  private reach(from: number, roles: number[], mayFollow = (_from: number, _to: number) => true): Map<number, number> {
    const reached = new Map([[from, -1]]);
    let budget = SEARCH_BUDGET;
    for (const term of reached.keys()) {
      for (const role of roles) {
        for (const next of this.graph.groups.tails(term, role)) {
          if (budget-- === 0) return reached;
          if (!reached.has(next) && mayFollow(term, next)) reached.set(next, term);
        }
      }
    }
    return reached;
  }

  /** The way to `end`, after `start` if there is one, with its edges as the graph states them. */
  private describePath(reached: Map<number, number>, end: number, role: number, start: number[] = []): string {
    const terms: number[] = [];
    for (let term = end; term >= 0; term = reached.get(term) as number) terms.push(term);
    const names = [...start, ...terms.reverse()].map((term) => this.term(term));
    if (names.length > SHOWN_STEPS + 1) names.splice(SHOWN_STEPS - 2, names.length - SHOWN_STEPS, "…");
    return (role & 1 ? names.reverse() : names).join(` –${this.graph.say(this.graph.relations[role >> 1])}→ `);
  }

  private async checkHierarchy(relation: number, run: Run): Promise<void> {
    const { triples, edges, relations, axioms, groups, isPartial, say } = this.graph;
    const name = relations[relation];
    const stated = this.statedRows(relation);
    const [heads, tails] = [triples.heads, triples.tails].map((ends) => new Set(stated.map((row) => ends[row])));
    // Searches go towards the roots, where there is less to find.
    const down = tails.size > heads.size;
    const role = 2 * relation + Number(down);
    const [children, parents] = down ? [triples.tails, triples.heads] : [triples.heads, triples.tails];
    const named = HIERARCHY.test(letters(say(name))) || roleOf(name) === "subclass";
    const transitive = named || axioms.some(([kind, subject]) => kind === "transitive" && subject === name);
    const isTree =
      stated.length >= TREE.fewestEdges &&
      stated.length <= TREE.parents * Math.max(heads.size, tails.size) &&
      stated.length >= TREE.children * Math.min(heads.size, tails.size) &&
      stated.filter((row) => groups.find(parents[row], role) >= 0).length >= TREE.innerShare * stated.length;
    if (!transitive && !isTree) return;

    const cycles = new Map<number, string>();
    const cyclic = new Set<string>();
    for (const row of membersOf(this.byRelation, relation)) {
      const above = this.reach(parents[row], [role]);
      if (row % 256 === 0) await run.poll();
      if (!above.has(children[row])) continue;
      cycles.set(row, this.describePath(above, children[row], role, [children[row]]));
      if (row < edges) cyclic.add(`${children[row]} ${parents[row]}`);
      if (!named && cyclic.size > TREE.cycleShare * stated.length) return;
    }
    for (const [row, path] of cycles) this.find(row, children[row] === parents[row] ? "self-loop" : "cycle", path);
    if (!transitive) return;

    const isFixed = (child: number, parent: number): boolean | undefined =>
      down ? isPartial(parent, relation, child) : isPartial(child, relation, parent);
    const redundant = new Map<number, string>();
    for (const row of membersOf(this.byRelation, relation)) {
      const [child, parent] = [children[row], parents[row]];
      if (cycles.has(row) || (row < edges && isFixed(child, parent))) continue;
      const above = this.reach(child, [role], (from, to) => {
        return !(from === child && to === parent) && !cyclic.has(`${from} ${to}`) && !isFixed(from, to);
      });
      if (row % 256 === 0) await run.poll();
      if (!above.has(parent)) continue;
      const evidence = `follows from ${this.describePath(above, parent, role)}`;
      if (row < edges) redundant.set(row, evidence);
      else this.find(row, "redundant", evidence);
    }
    if (redundant.size > Math.max(CLOSURE_SHARE * stated.length, 10)) {
      const share = `${count(redundant.size)} of the ${count(stated.length)} edges of "${say(name)}"`;
      run.warn(`${share} follow from others. That looks intended, so none is reported as redundant.`);
    } else for (const [row, evidence] of redundant) this.find(row, "redundant", evidence);
  }

  private async checkClasses(run: Run): Promise<void> {
    const { triples, edges, terms, relations, axioms, groups, say } = this.graph;
    const { heads, tails } = triples;
    const numbers = new Map(terms.map((term, i) => [term, i]));
    const upward = [...relations.keys()].filter((k) => ["subclass", "type"].includes(roleOf(relations[k]) ?? ""));
    const roles = upward.map((relation) => 2 * relation);
    const subclassRoles = roles.filter((role) => roleOf(relations[role / 2]) === "subclass");
    const parentsOf = (term: number): number[] => roles.flatMap((role) => [...groups.tails(term, role)]);
    const above = (term: number): number[] => [...this.reach(term, subclassRoles).keys()];
    const classesOf = (term: number): number[] => [term, ...parentsOf(term).flatMap(above)];

    // Each class's sets of disjoint ones.
    const sets = new Map<number, number[]>();
    for (const [set, [kind, ...names]] of axioms.entries()) {
      for (const term of kind === "disjoint" ? names.flatMap((name) => numbers.get(name) ?? []) : []) {
        if (!sets.get(term)?.push(set)) sets.set(term, [set]);
      }
    }
    const clash = (some: number[], others: number[]): string | undefined => {
      const members = new Map(some.flatMap((term) => sets.get(term)?.map((set) => [set, term] as const) ?? []));
      for (const term of others) {
        const set = sets.get(term)?.find((set) => (members.get(set) ?? term) !== term);
        if (set !== undefined) return `${this.term(members.get(set) as number)} and ${this.term(term)}`;
      }
    };
    for (const row of sets.size ? upward.flatMap((relation) => [...membersOf(this.byRelation, relation)]) : []) {
      const own = above(tails[row]);
      const others = parentsOf(heads[row]).filter((parent) => parent !== tails[row]);
      // A class that is at fault itself is reported there, and not at each term under it.
      const sound = others.map(above).filter((classes) => !clash(classes, classes));
      const both = clash(own, own) ? undefined : clash(own, [heads[row], ...sound.flat()]);
      if (both)
        this.find(row, "disjoint classes", `${this.term(heads[row])} belongs to both ${both}, which are disjoint`);
      if (row % 256 === 0) await run.poll();
    }

    for (const [kind, name, className] of axioms) {
      const [relation, wanted] = [relations.indexOf(name), numbers.get(className)];
      if ((kind !== "domain" && kind !== "range") || relation < 0 || wanted === undefined) continue;
      const ends = kind === "domain" ? heads : tails;
      const required = above(wanted);
      const typed = membersOf(this.byRelation, relation).filter((row) => parentsOf(ends[row]).length);
      const outside = typed.filter((row) => !classesOf(ends[row]).includes(wanted));
      // Where most are outside, the link between the classes is in a file that this one imports.
      const isKept = edges > 0 && outside.filter((row) => row < edges).length <= Math.max(typed.length / 2, 2);
      for (const row of outside) {
        const [term, parents] = [ends[row], parentsOf(ends[row])];
        const both = clash(classesOf(term), required);
        // A term that is only known to be of a wider class may well be of this one.
        if (!both && (!isKept || parents.every((parent) => required.includes(parent)))) continue;
        const rule = `the ${kind} of ${say(name)} is ${this.term(wanted)}`;
        const fact = `${this.term(term)} is under ${parents.map((parent) => this.term(parent)).join(", ")}`;
        this.find(row, `outside ${kind}`, `${rule}, but ${fact}${both ? `; ${both} are disjoint` : ""}`);
      }
      await run.poll();
    }
  }

  private checkSpelling(): void {
    const { relations, say } = this.graph;
    const sizes = relations.map((_, relation) => this.statedRows(relation).length);
    const spellings = relations.map((name) => letters(name.replace(/^.*[/#]/, "")));
    const spaces = relations.map((name) => name.replace(/^https?|[^/#]*$/g, ""));
    const commonest = [...relations.keys()].sort((a, b) => sizes[b] - sizes[a]);
    for (const [relation, spelling] of spellings.entries()) {
      const isMeant = (other: number): boolean =>
        spaces[relation] === spaces[other] &&
        Math.max(sizes[relation], 0.5) <= MISSPELT_SHARE * sizes[other] &&
        isSlip(spelling, spellings[other]);
      const meant = commonest.find(isMeant);
      if (meant === undefined) continue;
      const name = spelling === spellings[meant] ? String : say;
      const uses = (k: number): string => `"${name(relations[k])}" has ${count(sizes[k], "edge")}`;
      for (const row of membersOf(this.byRelation, relation)) {
        this.find(row, "misspelt relation", `${uses(relation)}, and ${uses(meant)}`, meant);
      }
    }
  }
}
