// The graph as the suggester sees it: its edges by role, its words, and what kind of relation each role is.
import { Graph, type RoleGroups } from "../../dataset/graph.js";
import type { Triples } from "../../dataset/triples.js";
import type { Run } from "../../engine/run.js";
import { type Role, WordRelation } from "../../generated/assembly/links/index.js";
import { MAX_RULES } from "../../generated/assembly/links/rules.js";
import { groupBy, indicesWhere, joined, pick, range } from "../../util/arrays.js";
import { SETTINGS } from "./settings.js";
import { type TermText, wordTriples } from "./words.js";

export interface LinkInput {
  /** The stated edges. The results depend on how terms and relations are numbered, but not on the edges' order. */
  triples: Triples;
  relationCount: number;
  /** One for each term. */
  texts: TermText[];
  /** Only the terms below this number can be answers. The rest are new terms. */
  answers: number;
}

export class LinkGraph {
  readonly terms: number;
  readonly answers: number;
  /** A role is a relation read from the head (2 · relation) or from the tail (1 more). Those of words are not counted. */
  readonly roleCount: number;
  readonly roles: Role[];
  /** Each role's groups, the largest first. */
  readonly roleGroups: Int32Array;
  readonly degrees: Int32Array;
  readonly edgeCount: number;

  static async of(input: LinkInput, run: Run): Promise<LinkGraph> {
    const { triples, words } = wordTriples(input.texts, input.relationCount);
    const all = {
      heads: joined(input.triples.heads, triples.heads),
      relations: joined(input.triples.relations, triples.relations),
      tails: joined(input.triples.tails, triples.tails),
    };
    const relations = input.relationCount + WordRelation.Count;
    const graph = await Graph.of(all, relations, run);
    return new LinkGraph(input, graph.byRole(input.texts.length + words.length, 2 * relations), words);
  }

  private constructor(
    { texts, answers, relationCount }: LinkInput,
    readonly groups: RoleGroups,
    /** The stems of the nodes that follow the terms. */
    readonly words: string[],
  ) {
    this.terms = texts.length;
    this.answers = answers;
    this.roleCount = 2 * relationCount;
    this.degrees = new Int32Array(this.terms);
    const own = indicesWhere(groups.roles.length, (group) => groups.roles[group] < this.roleCount);
    const sizes = own.map((group) => groups.size(group));
    for (const [i, group] of own.entries()) this.degrees[groups.terms[group]] += sizes[i];
    const largest = sizes.reduce((a, b) => Math.max(a, b), 0);
    const bySize = pick(
      own,
      groupBy(
        sizes.map((size) => largest - size),
        largest + 1,
      ).members,
    );
    const { starts, members } = groupBy(pick(groups.roles, bySize), this.roleCount);
    this.roleGroups = pick(bySize, members);

    this.roles = Array.from(range(this.roleCount), (role) => this.describe(role, starts[role], starts[role + 1]));
    this.edgeCount = this.roles.reduce((sum, { edges }) => sum + edges, 0) / 2;
    for (const [rank, role] of this.roles.toSorted((a, b) => b.edges - a.edges).entries()) {
      role.bias = Math.min(rank, SETTINGS.biases - 1);
    }
    this.placeRules(this.roles.map(({ edges }) => Math.min(MAX_RULES, 4 * edges)));
    for (let role = 0; role < this.roleCount; role += 2) this.findTwin(role);
    for (let role = 0; role < this.roleCount; role += 2) this.findHierarchy(role);
  }

  /** Gives each role room for so many rules. */
  placeRules(counts: ArrayLike<number>): void {
    let firstRule = 0;
    for (const [number, role] of this.roles.entries()) {
      Object.assign(role, { firstRule, rules: counts[number] });
      firstRule += role.rules;
    }
  }

  /** Each edge once, in an order of the graph's own. */
  triples(): Triples {
    const [heads, relations, tails] = [0, 1, 2].map(() => new Int32Array(this.edgeCount));
    for (let role = 0, at = 0; role < this.roleCount; role += 2) {
      this.forEachEdge(role, (head, tail) => {
        heads[at] = head;
        relations[at] = role / 2;
        tails[at++] = tail;
      });
    }
    return { heads, relations, tails };
  }

  /** Whether the term has more edges in the role's twin than in the role. */
  lacksHalf(term: number, role: number): boolean {
    const { groups } = this;
    return groups.size(groups.find(term, this.roles[role].twin)) > groups.size(groups.find(term, role));
  }

  isDescribed(term: number): boolean {
    return this.groups.find(term, this.roleCount + 2 * WordRelation.Text) >= 0;
  }

  groupsOf(role: number): Int32Array {
    const { first, heads } = this.roles[role];
    return this.roleGroups.subarray(first, first + heads);
  }

  forEachEdge(role: number, visit: (head: number, tail: number) => void): void {
    const { terms, edgeStarts, others } = this.groups;
    for (const group of this.groupsOf(role)) {
      for (let edge = edgeStarts[group]; edge < edgeStarts[group + 1]; edge++) visit(terms[group], others[edge]);
    }
  }

  private describe(role: number, first: number, end: number): Role {
    const { groups } = this;
    const counts = { edges: 0, crowded: 0, loops: 0 };
    for (const group of this.roleGroups.subarray(first, end)) {
      counts.edges += groups.size(group);
      counts.crowded += Number(groups.size(group) > 1);
      counts.loops += Number(groups.has(groups.terms[group], role, groups.terms[group]));
    }
    return { ...counts, first, heads: end - first, rules: 0, twin: -1, mirrored: 0, upward: -1, bias: 0, firstRule: 0 };
  }

  /** A twin states the same edges again: `narrower` read backwards for `broader`, or a symmetric relation's inverse. */
  private findTwin(role: number): void {
    const { groups, roles } = this;
    const { edges, heads, loops } = roles[role];
    if (edges - loops < 4 || roles[role].twin >= 0) return;
    // A twin all but surely has an edge of one of the last few heads.
    const suspects = new Set<number>();
    for (const term of pick(groups.terms, this.groupsOf(role).subarray(Math.max(0, heads - 3)))) {
      const [tail] = groups.tails(term, role);
      for (const other of groups.roles.subarray(groups.starts[term], groups.starts[term + 1])) {
        if (other !== role && other < this.roleCount && groups.has(term, other, tail)) suspects.add(other);
      }
    }
    for (const twin of suspects) {
      const least = SETTINGS.twinShare * Math.max(edges, roles[twin].edges);
      if (roles[twin].twin >= 0 || Math.min(edges, roles[twin].edges) < least) continue;
      let mirrored = 0;
      this.forEachEdge(role, (head, tail) => {
        mirrored += Number(groups.has(head, twin, tail));
      });
      if (mirrored < least) continue;
      for (const side of [0, 1]) {
        Object.assign(roles[role ^ side], { twin: twin ^ side, mirrored });
        Object.assign(roles[twin ^ side], { twin: role ^ side, mirrored });
      }
      return;
    }
  }

  /** A hierarchy has several levels, few parents to a term, and next to no cycles. */
  private findHierarchy(role: number): void {
    const { groups, roles } = this;
    const upward = roles[role].heads >= roles[role ^ 1].heads ? role : role ^ 1;
    const { edges, heads } = roles[upward];
    const hasLevels = this.groupsOf(upward ^ 1).some((group) => groups.find(groups.terms[group], upward) >= 0);
    if (!hasLevels || edges > SETTINGS.parents * heads) return;
    if (this.edgesOnCycles(upward) > Math.max(SETTINGS.cycleShare * edges, edges > 20 ? 4 : 0)) return;
    roles[role].upward = roles[role ^ 1].upward = upward;
  }

  /** The edges that are left when those of terms with none arriving, or none leaving, are taken away until none is. */
  private edgesOnCycles(role: number): number {
    const { groups } = this;
    const removed = new Set<number>();
    for (const direction of [role, role ^ 1]) {
      const arriving = new Map<number, number>();
      this.forEachEdge(direction, (head, tail) => {
        if (!removed.has(head)) arriving.set(tail, (arriving.get(tail) ?? 0) + 1);
      });
      const free = Array.from(pick(groups.terms, this.groupsOf(direction)));
      const queue = free.filter((term) => !arriving.has(term) && !removed.has(term));
      for (const term of queue) {
        removed.add(term);
        for (const tail of groups.tails(term, direction)) {
          const left = (arriving.get(tail) as number) - 1;
          arriving.set(tail, left);
          if (left === 0 && !removed.has(tail)) queue.push(tail);
        }
      }
    }
    let left = 0;
    this.forEachEdge(role, (head, tail) => {
      left += Number(!removed.has(head) && !removed.has(tail));
    });
    return left;
  }
}
