// Which queries to learn from, and which to ask of a whole graph.
import { selectRows, type Triples } from "../../dataset/triples.js";
import { Hide, type Query } from "../../generated/assembly/links/index.js";
import { LEAST_PROSPECT } from "../../generated/assembly/links/tasks.js";
import { groupBy, indicesWhere, pick } from "../../util/arrays.js";
import { Random } from "../../util/random.js";
import type { LinkGraph } from "./graph.js";
import { SETTINGS } from "./settings.js";

export const inOrder = (a: Query, b: Query): number => a.role - b.role || a.head - b.head || a.tail - b.tail;

/** Each triple asked from its head and from its tail. */
export function bothWays({ heads, relations, tails }: Triples, hide: number): Query[] {
  return Array.from(heads).flatMap((head, i) => [
    { head, role: 2 * relations[i], tail: tails[i], hide },
    { head: tails[i], role: 2 * relations[i] + 1, tail: head, hide },
  ]);
}

/** The stated edges in a random order, which one more edge does not upset. A symmetric edge is listed once. */
export function shuffledEdges(graph: LinkGraph, seed: number): Triples {
  const edges = graph.triples();
  const { heads, relations, tails } = edges;
  const rows = indicesWhere(
    heads.length,
    (i) => graph.roles[2 * relations[i]].twin !== 2 * relations[i] + 1 || heads[i] <= tails[i],
  );
  const keys = rows.map((i) => {
    const key = Math.imul(heads[i], 0x9e3779b1) ^ Math.imul(tails[i], 0x85ebca77) ^ Math.imul(relations[i], 0xc2b2ae3d);
    return new Random(key ^ seed).below(1 << 20);
  });
  return selectRows(edges, pick(rows, groupBy(keys, 1 << 20).members));
}

/** The (term, role) pairs that may lack an edge. */
export interface Prospects {
  heads: Int32Array;
  roles: Int32Array;
  /** In per cent, rounded down. */
  chances: Int32Array;
  /** The least chance of those that are listed. */
  least: number;
}

/** A search of the whole graph asks each relation from the side that has fewer answers. */
export function isSearched(graph: LinkGraph, role: number): boolean {
  return graph.roles[role].heads + (role & 1 ? 0 : 0.5) > graph.roles[role ^ 1].heads;
}

/**
 * A term is asked for a role that it has if other terms have it more than once, and for one that it lacks if terms
 * that share another of its roles have it. The bar rises until a search of the whole graph is within its budget.
 */
export function findProspects(graph: LinkGraph): Prospects {
  const { groups, roles, roleCount } = graph;
  const found: number[][] = [[], [], []];
  const levels = new Int32Array(101);
  const chances = new Int32Array(graph.terms);
  const together = new Int32Array(roleCount);
  let bar = Math.round(100 * LEAST_PROSPECT);
  let searched = 0;
  for (let role = 0; role < roleCount; role++) {
    const [others, reached]: number[][] = [[], []];
    const heads = pick(groups.terms, graph.groupsOf(role));
    for (const term of heads) {
      for (let group = groups.starts[term]; group < groups.starts[term + 1]; group++) {
        const other = groups.roles[group];
        if (other < roleCount && other !== role && together[other]++ === 0) others.push(other);
      }
      reached.push(term);
      chances[term] = -1;
    }
    for (const other of others) {
      const chance = Math.floor((100 * together[other]) / (roles[other].heads + 1));
      together[other] = 0;
      for (const group of chance >= bar ? graph.groupsOf(other) : []) {
        const term = groups.terms[group];
        if (chances[term] === 0) reached.push(term);
        if (chances[term] >= 0) chances[term] = Math.max(chances[term], chance);
      }
    }
    const again = Math.floor((100 * roles[role].crowded) / (heads.length + 1));
    const counted = Number(isSearched(graph, role));
    for (const term of reached) {
      const chance = graph.lacksHalf(term, role) ? 100 : chances[term] < 0 ? again : chances[term];
      chances[term] = 0;
      if (chance < bar) continue;
      for (const [i, value] of [term, role, chance].entries()) found[i].push(value);
      levels[chance] += counted;
      searched += counted;
    }
    while (bar < 99 && searched - levels[bar] >= SETTINGS.searchQueries) searched -= levels[bar++];
  }
  // At the bar itself, terms are taken evenly.
  const share = Math.min(1, (SETTINGS.searchQueries - (searched - levels[bar])) / levels[bar]);
  const random = new Random(0);
  const kept = found[2].map((chance) => chance > bar || (chance === bar && random.unit() < share));
  const [heads, asked, percents] = found.map((column) => Int32Array.from(column.filter((_, i) => kept[i])));
  return { heads, roles: asked, chances: percents, least: bar / 100 };
}

export function openQuery(head: number, role: number): Query {
  return { head, role, tail: -1, hide: Hide.Nothing };
}
