// A graph may state an edge from both ends, as `broader` and `narrower`. Each half would vouch for the other, so
// they are made one.
import { SKOS_AXIOMS } from "../pairs/graph/vocabulary.js";
import type { Axiom } from "../pairs/origin.js";
import { firstAlike, groupBy, membersOf, tally } from "../util/arrays.js";
import { firstPairs, type Triples } from "./triples.js";

/** Two relations are inverses if each has this share of the other's edges, turned round, and at least so many. */
const MIRRORED_SHARE = 0.8;
const FEWEST_MIRRORED = 4;

/** Each two relations that are inverses, the best attested first. A symmetric relation is its own. */
function mirroredRelations({ heads, relations, tails }: Triples, relationCount: number): number[][] {
  const pairs = firstPairs({
    heads: heads.map((head, i) => Math.min(head, tails[i])),
    tails: heads.map((head, i) => Math.max(head, tails[i])),
  });
  const byPair = groupBy(pairs, pairs.length);
  const counts = new Map<number, number>();
  for (let i = 0; i < heads.length; i++) {
    for (const j of membersOf(byPair, pairs[i])) {
      const key = relations[i] * relationCount + relations[j];
      if (heads[i] !== heads[j]) counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  const sizes = tally(relations, relationCount);
  return Array.from(counts, ([key, n]) => [Math.floor(key / relationCount), key % relationCount, n])
    .filter(([a, b, n]) => n >= Math.max(FEWEST_MIRRORED, MIRRORED_SHARE * Math.max(sizes[a], sizes[b])))
    .sort((a, b) => b[2] - a[2] || a[0] - b[0] || a[1] - b[1]);
}

export class Inverses {
  /** For each relation, its inverse or −1. */
  readonly of: Int32Array;
  private readonly headCounts: Int32Array;

  /** `triples` has no repeats. What the axioms declare holds whatever the triples show. */
  constructor(triples: Triples, relations: string[], axioms: readonly Axiom[] = []) {
    const relationCount = relations.length;
    const declared = (triples.heads.length ? [...axioms, ...SKOS_AXIOMS] : [])
      .filter(([kind]) => kind === "inverse")
      .map(([, ...names]) => names.map((name) => relations.indexOf(name)))
      .filter((both) => !both.includes(-1));
    this.of = new Int32Array(relationCount).fill(-1);
    for (const [a, b] of [...declared, ...mirroredRelations(triples, relationCount)]) {
      if (this.of[a] < 0 && this.of[b] < 0) [this.of[a], this.of[b]] = [b, a];
    }
    const firsts = firstAlike(triples.heads, triples.relations);
    const distinct = triples.relations.filter((_, i) => firsts[i] === i);
    this.headCounts = tally(distinct, relationCount);
  }

  /** Of two inverses, the one with more heads stands for both: in a hierarchy, that from the child to its parent. */
  isSecond(relation: number): boolean {
    const inverse = this.of[relation];
    return inverse >= 0 && (this.headCounts[inverse] - this.headCounts[relation] || relation - inverse) > 0;
  }

  /** The triples in the form in which both halves of an edge are the same. Symmetric edges are turned only if asked. */
  oneWay<T extends Triples>(triples: T, { symmetric }: { symmetric: boolean }): T {
    const { heads, relations, tails } = triples;
    const turned = relations.map((relation, i) =>
      Number(this.of[relation] === relation ? symmetric && heads[i] > tails[i] : this.isSecond(relation)),
    );
    return {
      ...triples,
      heads: heads.map((head, i) => (turned[i] ? tails[i] : head)),
      relations: relations.map((relation, i) => (turned[i] ? this.of[relation] : relation)),
      tails: tails.map((tail, i) => (turned[i] ? heads[i] : tail)),
    };
  }
}
