// Triples indexed by term, as assembly/graph.ts reads them. Its size is that of its edges.

import type { Block } from "../engine/block.js";
import type { Engine } from "../engine/engine.js";
import type { Run } from "../engine/run.js";
import { Graph as GraphRecord } from "../generated/assembly/graph.js";
import { groupBy, indicesWhere, joined, pick } from "../util/arrays.js";
import type { Triples } from "./triples.js";

/** How a term lists an edge with `other`. A loop is listed once, as leaving. */
function edgeKey(term: number, other: number, arriving: boolean): number {
  return 2 * other + (arriving && other !== term ? 1 : 0);
}

export class Graph {
  private constructor(
    /** Terms from this number on have no edges. */
    readonly terms: number,
    private readonly edgeStarts: Int32Array,
    private readonly keys: Int32Array,
    private readonly roles: Int32Array,
    private readonly tallyStarts: Int32Array,
    private readonly tallies: Int32Array,
  ) {}

  /** A repeated triple counts once. */
  static async of({ heads, tails, relations }: Triples, relationCount: number, run: Run): Promise<Graph> {
    const ends = 2 * heads.length;
    const [owners, keys, roles] = [0, 1, 2].map(() => new Int32Array(ends));
    let terms = 0;
    for (let end = 0; end < ends; end++) {
      const [i, arriving] = [end >> 1, end & 1];
      owners[end] = arriving ? tails[i] : heads[i];
      keys[end] = edgeKey(owners[end], arriving ? heads[i] : tails[i], arriving === 1);
      roles[end] = 2 * relations[i] + (keys[end] & 1);
      terms = Math.max(terms, owners[end] + 1);
    }
    const sortedBy = async (order: Int32Array, column: Int32Array, bound: number): Promise<Int32Array> => {
      await run.poll();
      return pick(order, groupBy(pick(column, order), bound).members);
    };
    const byRole = groupBy(roles, 2 * relationCount).members;
    const byKey = await sortedBy(await sortedBy(byRole, keys, 2 * terms), owners, terms);

    const [edgeStarts, tallyStarts] = [0, 1].map(() => new Int32Array(terms + 1));
    const [edgeKeys, edgeRoles, tallies] = [ends, ends, 2 * ends].map((length) => new Int32Array(length));
    const counts = new Int32Array(2 * relationCount);
    for (let term = 0, at = 0, edges = 0, tallied = 0; term < terms; term++) {
      const seen: number[] = [];
      for (; at < ends && owners[byKey[at]] === term; at++) {
        const [key, role] = [keys[byKey[at]], roles[byKey[at]]];
        if (edges > edgeStarts[term] && edgeKeys[edges - 1] === key && edgeRoles[edges - 1] === role) continue;
        edgeKeys[edges] = key;
        edgeRoles[edges++] = role;
        if (counts[role]++ === 0) seen.push(role);
      }
      for (const role of seen.sort((a, b) => a - b)) {
        tallies[2 * tallied] = role;
        tallies[2 * tallied++ + 1] = counts[role];
        counts[role] = 0;
      }
      edgeStarts[term + 1] = edges;
      tallyStarts[term + 1] = tallied;
      if (term % 16384 === 0) await run.poll();
    }
    return new Graph(terms, edgeStarts, edgeKeys, edgeRoles, tallyStarts, tallies.subarray(0, 2 * tallyStarts[terms]));
  }

  /** The term as the kernels take it: −1 unless it has an edge. */
  node(term: number): number {
    return term >= 0 && term < this.terms && this.edgeStarts[term] < this.edgeStarts[term + 1] ? term : -1;
  }

  /** The same edges, grouped by role at each of `terms` terms. Here a loop has both of its roles. */
  byRole(terms: number, roleCount: number): RoleGroups {
    const { edgeStarts, keys, roles } = this;
    const [owners, others, endRoles] = [0, 1, 2].map(() => new Int32Array(2 * keys.length));
    let ends = 0;
    for (let term = 0; term < this.terms; term++) {
      for (let edge = edgeStarts[term]; edge < edgeStarts[term + 1]; edge++) {
        for (let side = 0; side < (keys[edge] === 2 * term ? 2 : 1); side++, ends++) {
          owners[ends] = term;
          others[ends] = keys[edge] >> 1;
          endRoles[ends] = roles[edge] + side;
        }
      }
    }
    const byRole = groupBy(endRoles.subarray(0, ends), roleCount).members;
    const order = pick(byRole, groupBy(pick(owners, byRole), terms).members);
    return new RoleGroups(terms, pick(owners, order), pick(endRoles, order), pick(others, order));
  }

  /** Writes the record `Graph`. */
  async put(engine: Engine<unknown>): Promise<Block> {
    return engine.putRecords(GraphRecord, {
      terms: this.terms,
      edgeStarts: await engine.put(this.edgeStarts),
      keys: await engine.put(this.keys),
      roles: await engine.put(this.roles),
      tallyStarts: await engine.put(this.tallyStarts),
      tallies: await engine.put(this.tallies),
    });
  }
}

/** A group is the edges that one term has in one role, in order of the other term. */
export class RoleGroups {
  /** [terms + 1]: each term's groups, in order of role. */
  readonly starts: Int32Array;
  readonly roles: Int32Array;
  readonly terms: Int32Array;
  /** [groups + 1], into `others`. */
  readonly edgeStarts: Int32Array;

  /** Takes each edge at each of its ends, sorted by owner, role and other term. */
  constructor(
    termCount: number,
    owners: Int32Array,
    roles: Int32Array,
    readonly others: Int32Array,
  ) {
    const firsts = indicesWhere(owners.length, (i) => owners[i] !== owners[i - 1] || roles[i] !== roles[i - 1]);
    this.roles = pick(roles, firsts);
    this.terms = pick(owners, firsts);
    this.edgeStarts = joined(firsts, Int32Array.of(owners.length));
    this.starts = groupBy(this.terms, termCount).starts;
  }

  /** The term's group in a role, or −1. */
  find(term: number, role: number): number {
    return search(this.roles, role, this.starts[term], this.starts[term + 1]);
  }

  size(group: number): number {
    return group < 0 ? 0 : this.edgeStarts[group + 1] - this.edgeStarts[group];
  }

  /** The terms to which a role leads from `term`. */
  tails(term: number, role: number): Int32Array {
    const group = this.find(term, role);
    return this.others.subarray(this.edgeStarts[group] ?? 0, this.edgeStarts[group + 1]);
  }

  has(term: number, role: number, other: number): boolean {
    const group = this.find(term, role);
    return group >= 0 && search(this.others, other, this.edgeStarts[group], this.edgeStarts[group + 1]) >= 0;
  }
}

/** Where `value` is in the rising values[low … high), or −1. */
function search(values: Int32Array, value: number, low: number, high: number): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] === value) return middle;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return -1;
}
