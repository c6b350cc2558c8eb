// Which relations a job learns or scores, and how much each one weighs.

import type { Run } from "../engine/run.js";
import { typedForm } from "../pairs/relations.js";
import { range } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { count, quoteNames } from "../util/text.js";
import type { Naming } from "./names.js";
import { expandName, oboTwin } from "./names.js";
import type { Protocol } from "./protocol.js";
import type { Triples } from "./triples.js";
import { firstInstances } from "./triples.js";

/** From one name to another. */
export type Mapping = ReadonlyMap<string, string> | Readonly<Record<string, string>>;

export interface RelationOptions {
  /** New names for relations. Those that get the same name become one. The other options use the new names. */
  map?: Mapping;
  /** Leaves out every other relation. */
  keep?: readonly string[];
  drop?: readonly string[];
  /** Leaves out the relations with fewer triples than this. */
  minCount?: number;
}

/** Relations' names as a message lists them. */
export function listNames(names: Iterable<string>): string {
  const all = [...names];
  const more = all.length > 12 ? ` and ${count(all.length - 12)} more` : "";
  return quoteNames(all.slice(0, 12)) + more;
}

/**
 * The known relation that a name means, or else the name. It may be typed in another case, or be an IRI's label, its
 * `prefix:name` or its last part, if no other has that.
 */
export function findRelation(name: string, known: ReadonlySet<string>, { prefixes, labels }: Naming): string {
  const exact = [name, expandName(name, prefixes), oboTwin(name) ?? name].find((spelling) => known.has(spelling));
  if (exact !== undefined) return exact;
  const typed = typedForm(name);
  const spellings = [
    (relation: string) => typedForm(relation) === typed,
    (relation: string) => relation.includes("://") && relation.split(/[/#]/).at(-1) === name,
    (relation: string) => typedForm(labels.get(relation) ?? "") === typed,
  ];
  return spellings.map((fits) => [...known].filter(fits)).find((alike) => alike.length === 1)?.[0] ?? name;
}

/** The options with the relations that they name spelled as the `known` ones are. */
export function respell(
  { map: given, keep, drop, minCount }: RelationOptions,
  known: ReadonlySet<string>,
  naming: Naming,
): RelationOptions & { map?: Map<string, string> } {
  const entries: [string, string][] = given instanceof Map ? [...given] : Object.entries(given ?? {});
  const map = new Map(entries.map(([from, to]) => [findRelation(from, known, naming), to]));
  // A new name joins a relation that keeps its own, or an earlier new name, however either is typed.
  const names = new Set([...known].filter((name) => !map.has(name)));
  for (const [from, to] of map) {
    const iri = expandName(to, naming.prefixes);
    const name = known.has(iri) ? iri : findRelation(to, names, { ...naming, labels: new Map() });
    map.set(from, name);
    names.add(name);
  }
  const find = (name: string): string => findRelation(name, names, naming);
  return { map: given && map, keep: keep?.map(find), drop: drop?.map(find), minCount };
}

/** A mapping must rename at least one of the `known` relations. */
export function checkMapping(
  map: Map<string, string> | undefined,
  known: ReadonlySet<string>,
  run: Run,
): Map<string, string> {
  if (!map) return new Map();
  const unknown = [...map.keys()].filter((name) => !known.has(name));
  if (unknown.length === map.size) {
    throw new RelvecError(
      `The mapping names no known relation: its first column has ${listNames(unknown) || "nothing"}, and the relations are ${listNames(known)}. Give each relation's name, then its new name.`,
    );
  }
  if (unknown.length) run.warn(`The mapping names what is not a relation here: ${listNames(unknown)}.`);
  return map;
}

/** Whether a relation passes `keep`, `drop` and `minCount`. `counts` has each relation's number of triples. */
export function relationFilter(
  { keep, drop = [], minCount = 1 }: RelationOptions,
  counts: ReadonlyMap<string, number>,
): (name: string) => boolean {
  const unknown = [...(keep ?? []), ...drop].filter((name) => !counts.has(name));
  if (unknown.length) throw noSuchRelation(unknown, counts.keys());
  const [kept, dropped] = [keep && new Set(keep), new Set(drop)];
  return (name) => (kept?.has(name) ?? true) && !dropped.has(name) && (counts.get(name) ?? Infinity) >= minCount;
}

export function noSuchRelation(names: string[], known: Iterable<string>, whose = "The"): RelvecError {
  return new RelvecError(`There is no relation ${listNames(names)}. ${whose} relations are ${listNames(known)}.`);
}

/** The triples with 0 for `relation` and 1 for any other. With `groupPairs`, 0 is for every row of a pair that has it. */
export function againstRest<T extends Triples>(triples: T, relation: number, { groupPairs }: Protocol): T {
  const pairs = groupPairs ? firstInstances(triples) : range(triples.heads.length);
  const stated = new Set(pairs.filter((_, i) => triples.relations[i] === relation));
  return { ...triples, relations: pairs.map((pair) => Number(!stated.has(pair))) };
}

export function restNames(relation: string): string[] {
  return [relation, `not ${relation}`];
}

export const CLASS_WEIGHTS = ["none", "sqrt", "balanced"] as const;

/** `balanced` makes every relation weigh the same in total, and `sqrt` goes half way there. */
export type ClassWeights = (typeof CLASS_WEIGHTS)[number];

/** Each relation's weight in the loss, such that the mean over triples is 1. */
export function weighClasses(scheme: ClassWeights | undefined, counts: Int32Array): Float32Array | undefined {
  if (!scheme || scheme === "none") return undefined;
  const weights = Array.from(counts, (n) => 1 / (scheme === "sqrt" ? Math.sqrt(n || 1) : n || 1));
  const scale = counts.reduce((sum, n) => sum + n) / counts.reduce((sum, n, k) => sum + n * weights[k], 0);
  return Float32Array.from(weights, (weight) => weight * scale);
}
