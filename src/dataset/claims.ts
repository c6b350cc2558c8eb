// What an audit judges: a graph's edges, and any proposed and reviewed triples, as one list of indices.
import type { Run } from "../engine/run.js";
import { filesOf } from "../pairs/origin.js";
import { checkPair, type Pair } from "../pairs/pair.js";
import { indicesWhere, joined, pick, placesOf, range } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import {
  buildDataset,
  type DataOptions,
  type Dataset,
  type EmbeddedDataset,
  embedDataset,
  type RowRules,
} from "./dataset.js";
import { Graph, type RoleGroups } from "./graph.js";
import { Inverses } from "./inverses.js";
import { warnOfSpellings } from "./names.js";
import { Review } from "./review.js";
import { graphPairs, type RowSet, SOLE_RELATION, triplePairs } from "./rows.js";
import { firstRepeats, joinRows, selectRows, type Triples } from "./triples.js";

export interface ClaimOptions extends Omit<DataOptions, "test" | "validation" | "paper"> {
  /** Proposed triples to judge in place of the graph's own. The graph does not learn them. */
  candidates?: readonly Pair[];
  /** Rows of an earlier result, with a `decision` of yes or no. They are learnt from, and do not come back. */
  reviewed?: readonly Pair[];
}

/** A row to give back. */
export interface Claim {
  pair: Pair;
  /** Its place in the caller's array. */
  place: number;
  /** Its row of `triples`, or −1, and whether that states it from the other end. */
  row: number;
  turned: boolean;
}

export interface Claims {
  data: EmbeddedDataset;
  inverses: Inverses;
  /** Of two inverse relations, they have only one. The first `edges` are the graph. */
  triples: Triples;
  edges: number;
  groups: RoleGroups;
  /** For each of them, the first that states the same edge. */
  firsts: Int32Array;
  /** Those of the candidates if there are any, and otherwise the graph's. */
  claims: Claim[];
  proposed: boolean;
  /** By row of `triples`: whether it was accepted. */
  decisions: Map<number, boolean>;
  review?: Review;
}

/** In an order of their own, so that no result depends on the one that they came in. */
function sorted(pairs: readonly (Pair & { sentence?: string })[]): { pair: Pair; place: number }[] {
  pairs.forEach(checkPair);
  const keys = pairs.map(({ head, relation, tail, sentence }) => `${head}\0${relation}\0${tail}\0${sentence}`);
  const places = range(keys.length).sort((a, b) => (keys[a] === keys[b] ? a - b : keys[a] < keys[b] ? -1 : 1));
  return Array.from(places, (place) => ({ pair: pairs[place], place }));
}

/** Each pair's row of the set, or −1. */
function rowsOfPairs({ rows, pairs, firsts }: RowSet): Int32Array {
  return pick(placesOf(rows.positions, pairs.length), firsts);
}

/** Terms go by name, and the second of two inverses last, so that stating edges from both ends changes nothing. */
function renumbered(dataset: Dataset, inverses: Inverses): Dataset {
  const { terms, givenTerms, relations, relationCount, given, test } = dataset;
  const termOrder = range(terms.length);
  termOrder.subarray(0, givenTerms).sort((a, b) => (terms[a] < terms[b] ? -1 : 1));
  const isLearnt = (relation: number): boolean => relation < relationCount && !inverses.isSecond(relation);
  const learnt = indicesWhere(relations.length, isLearnt);
  const others = indicesWhere(relations.length, (relation) => !isLearnt(relation));
  const relationOrder = joined(learnt, others);
  const [termPlaces, relationPlaces] = [termOrder, relationOrder].map((order) => placesOf(order, order.length));
  const renumber = ({ rows, ...set }: RowSet): RowSet => {
    const [heads, tails] = [rows.heads, rows.tails].map((ends) => pick(termPlaces, ends));
    return { ...set, rows: { ...rows, heads, tails, relations: pick(relationPlaces, rows.relations) } };
  };
  return {
    ...{ ...dataset, relationCount: learnt.length, given: renumber(given) },
    terms: Array.from(termOrder, (term) => terms[term]),
    relations: Array.from(relationOrder, (relation) => relations[relation]),
    test: test?.counts.used ? renumber(test) : undefined,
  };
}

export async function loadClaims(
  given: readonly Pair[],
  options: ClaimOptions,
  rules: RowRules,
  run: Run,
): Promise<Claims> {
  const graph = graphPairs(given, run);
  const isBare = graph.every((pair) => pair?.relation === SOLE_RELATION);
  const proposed =
    options.candidates &&
    (isBare ? graphPairs(options.candidates, run) : triplePairs(options.candidates, "the candidates"));
  const review = options.reviewed && (await Review.of(graph, options.reviewed, run));
  // A rejected edge leaves the graph, so that it no longer vouches for its like.
  const stated = sorted(graph).filter(({ pair }) => !review?.rejects(pair));
  if (!stated.length) throw new RelvecError("Every edge has been rejected, which leaves nothing to audit.");
  const candidates = sorted(proposed ?? []);
  const decided = sorted(review?.decisions.map(({ pair }) => pair) ?? []);
  const others = [...candidates, ...decided].map(({ pair }) => pair);

  const test = others.length ? others : undefined;
  const kept = stated.map(({ pair }) => pair);
  const dataset = await buildDataset(kept, { ...options, test }, { ...rules, scoreUnusable: true }, run);
  warnOfSpellings(dataset.terms, run);
  // A sentence reads one way round, so its row is never turned.
  const inversesOf = ({ given, relations, mentionList }: Dataset): Inverses =>
    new Inverses(mentionList ? selectRows(given.rows, range(0)) : given.rows, relations, filesOf(graph)?.axioms);
  const data = await embedDataset(renumbered(dataset, inversesOf(dataset)), options, run);
  const inverses = inversesOf(data);
  const written = joinRows([data.given.rows, ...(data.test ? [data.test.rows] : [])]);
  const merged = inverses.oneWay(written, { symmetric: false });
  const repeats = firstRepeats(merged);
  const size = data.given.rows.heads.length;
  const { heads, relations, tails } = merged;
  const distinct = indicesWhere(repeats.length, (i) => repeats[i] === i);
  const edges = distinct.filter((i) => i < size).length;
  distinct
    .subarray(0, edges)
    .sort((a, b) => heads[a] - heads[b] || relations[a] - relations[b] || tails[a] - tails[b] || a - b);
  const rows = pick(placesOf(distinct, repeats.length), repeats);
  const triples = selectRows(merged, distinct);
  const firsts = firstRepeats(inverses.oneWay(triples, { symmetric: true })).map((first, row) =>
    row < edges || first >= edges ? first : row,
  );

  const ofOthers = data.test ? rowsOfPairs(data.test).map((i) => (i < 0 ? i : size + i)) : [];
  const ofClaims = proposed ? ofOthers : rowsOfPairs(data.given);
  const claims = (proposed ? candidates : stated).flatMap(({ pair, place }, k): Claim[] => {
    const i = ofClaims[k] ?? -1;
    const turned = i >= 0 && written.relations[i] !== merged.relations[i];
    return review?.decisionOn(review.respell(pair, run)) ? [] : [{ pair, place, row: rows[i] ?? -1, turned }];
  });
  const decisions = new Map<number, boolean>();
  for (const [k, { pair }] of decided.entries()) {
    const row = rows[ofOthers[candidates.length + k]];
    if (row !== undefined) decisions.set(firsts[row], review?.decisionOn(pair)?.accepted as boolean);
  }
  const indexed = await Graph.of(selectRows(triples, range(edges)), data.relations.length, run);
  const groups = indexed.byRole(data.terms.length, 2 * data.relations.length);
  return { data, inverses, triples, edges, groups, firsts, claims, proposed: Boolean(proposed), decisions, review };
}
