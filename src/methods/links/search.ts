// Questions, each a set of queries whose answers are ranked together, and their best answers.

import type { Run } from "../../engine/run.js";
import { SHORTLIST } from "../../generated/assembly/links/candidates.js";
import type { Query } from "../../generated/assembly/links/index.js";
import type { Reason } from "../../generated/assembly/links/reasons.js";
import { LEAST_PROSPECT } from "../../generated/assembly/links/tasks.js";
import { range } from "../../util/arrays.js";
import type { LinkGraph } from "./graph.js";
import { findProspects, isSearched, openQuery, type Prospects } from "./queries.js";
import { SETTINGS } from "./settings.js";
import type { Suggester } from "./suggester.js";

/** What a user asks. Whatever is left out may be anything. */
export interface Pattern {
  term?: number;
  /** 0 where `term` is the head, and 1 where it is the tail. */
  side?: number;
  relation?: number;
  /** The term at the other end. */
  other?: number;
}

export interface Asked extends Query {
  /** The chance that the query has a missing answer, where that is not for the calibrator to say. */
  chance?: number;
}

type Exclusion = ((query: Query, tail: number) => boolean) | undefined;

export interface Found {
  query: Query;
  tail: number;
  probability: number;
  reasons: Reason[];
}

/** So many queries are answered at once, and need no first look. */
export const FEW_QUERIES = 256;

/** For each role, the share that has it of the terms with few edges, which new terms will be like. */
function leafShares(graph: LinkGraph): number[] {
  const { degrees, groups } = graph;
  const linked = degrees.filter(Boolean).sort();
  const median = linked[linked.length >> 1];
  const isLeaf = (group: number): boolean => degrees[groups.terms[group]] <= median;
  const leaves = linked.lastIndexOf(median) + 1;
  return graph.roles.map((_, role) => graph.groupsOf(role).filter(isLeaf).length / leaves);
}

/** Turns patterns into queries. What it learns of the graph holds with any new terms added. */
export class Planner {
  private prospects: Prospects | undefined;
  private shares: number[] | undefined;

  queriesFor({ term, side, relation, other }: Pattern, graph: LinkGraph): Asked[] {
    const isWanted = (role: number): boolean =>
      (relation ?? role >> 1) === role >> 1 && (side ?? role & 1) === (role & 1);
    const roles = [...graph.roles.keys()].filter(isWanted);
    // Twins ask the same. Of the two, the one that starts at the term will do.
    const repeats = (role: number): boolean =>
      role % 2 === 1 && graph.roles[role].twin % 2 === 0 && isWanted(graph.roles[role].twin);
    if (term !== undefined && other !== undefined)
      return roles.map((role) => ({ ...openQuery(term, role), tail: other }));
    if (term !== undefined && relation !== undefined) {
      // To ask is to say that there is an answer. If the graph has none, then one is missing.
      return roles.map((role) => ({
        ...openQuery(term, role),
        chance: graph.groups.find(term, role) < 0 ? 1 : undefined,
      }));
    }
    if (term !== undefined && !graph.degrees[term]) {
      this.shares ??= leafShares(graph);
      const asked = roles.map((role) => ({ ...openQuery(term, role), chance: this.shares?.[role] ?? 0 }));
      return asked.filter(({ role, chance }) => chance >= LEAST_PROSPECT && !repeats(role));
    }
    this.prospects ??= findProspects(graph);
    const { heads, roles: sought } = this.prospects;
    const queries: Asked[] = [];
    for (let i = 0; i < heads.length; i++) {
      const fits = term === undefined ? isSearched(graph, sought[i]) : heads[i] === term;
      if (!fits || !isWanted(sought[i])) continue;
      if (!repeats(sought[i]) || graph.lacksHalf(heads[i], sought[i])) queries.push(openQuery(heads[i], sought[i]));
    }
    return queries;
  }
}

/** The `top` likeliest. Twins state one edge, and in a hierarchy an edge and its reverse would make a cycle. */
function best(found: Found[], top: number, { roles }: LinkGraph): Found[] {
  const seen = new Set<string>();
  const isFirst = ({ query: { head, role }, tail }: Found): boolean => {
    const { twin, upward } = roles[role];
    const turn = Number(head > tail);
    const kind = twin < 0 ? role ^ turn : Math.min(role ^ turn, twin ^ turn);
    const key = `${Math.min(head, tail)} ${Math.max(head, tail)} ${upward < 0 ? kind : kind & ~1}`;
    return !seen.has(key) && Boolean(seen.add(key));
  };
  return found
    .sort((a, b) => b.probability - a.probability)
    .filter(isFirst)
    .slice(0, top);
}

/** A first look at many queries, to keep the `most` whose best answers are likeliest. */
async function screen(
  suggester: Suggester,
  queries: Asked[],
  most: number,
  isExcluded: Exclusion,
  run: Run,
): Promise<Asked[]> {
  if (queries.length <= 2 * most) return queries;
  const chances = new Float32Array(queries.length);
  const top = isExcluded ? SETTINGS.searchTop : 1;
  await suggester.ask(queries, { top, consistent: true, rough: true }, run, (i, { tails, probabilities }, first) => {
    const place = tails.subarray(first, first + top).findIndex((tail) => tail >= 0 && !isExcluded?.(queries[i], tail));
    chances[i] = place < 0 ? 0 : probabilities[first + place];
  });
  const order = range(queries.length).sort((a, b) => chances[b] - chances[a] || a - b);
  return Array.from(order.subarray(0, most).sort(), (i) => queries[i]);
}

/** Each question's `top` answers, but for the edges that `isExcluded` names. */
export async function search(
  suggester: Suggester,
  asked: Asked[][],
  { top, isExcluded }: { top: number; isExcluded?: Exclusion },
  run: Run,
): Promise<Found[][]> {
  const { graph } = suggester;
  const isSearch = asked.length === 1 && asked[0].length > FEW_QUERIES && asked[0][0].tail < 0;
  const questions = isSearch ? [await screen(suggester, asked[0], 2 * top + 4 * FEW_QUERIES, isExcluded, run)] : asked;
  const queries = questions.flat();
  const owners = questions.flatMap((some, owner) => some.map(() => owner));
  const judge = queries.some(({ tail }) => tail >= 0);
  const wanted = (isSearch ? SETTINGS.searchTop : top) + (isExcluded ? SETTINGS.searchTop : 0);
  const places = judge ? 1 : Math.min(wanted, SHORTLIST);
  const found: Found[][] = questions.map(() => []);
  const bars = questions.map(() => -1);
  run.stage("answer");
  await suggester.ask(queries, { top: places, judge, consistent: true, explain: true }, run, (i, answers, first) => {
    const [query, owner] = [queries[i], owners[i]];
    for (let place = first; place < first + places && answers.tails[place] >= 0; place++) {
      const tail = answers.tails[place];
      const probability =
        query.chance === undefined ? answers.probabilities[place] : query.chance * answers.shares[place];
      if (probability < bars[owner] || isExcluded?.(query, tail)) continue;
      if (found[owner].push({ query, tail, probability, reasons: answers.reasonsAt(place) }) <= 4 * top) continue;
      found[owner] = best(found[owner], top, graph);
      bars[owner] = found[owner][top - 1]?.probability ?? -1;
    }
  });
  return found.map((some) => best(some, top, graph));
}
