// From labelled pairs to what a learner takes: triples of indices, and one table of the terms' vectors.
import type { Run, RunOptions } from "../engine/run.js";
import { filesOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { withoutSchema } from "../pairs/schema.js";
import { labelledPairs } from "../pairs/select.js";
import { firstAlike, indicesWhere, tally } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { count } from "../util/text.js";
import { checkCoverage } from "../vectors/lookup/coverage.js";
import { embedTerms, type VectorOptions } from "../vectors/terms.js";
import { expandName, Names, type Naming, namingOf } from "./names.js";
import { checkMapping, listNames, type RelationOptions, relationFilter, respell } from "./relations.js";
import { Dictionary, indexPairs, isUsable, selectRows, type Triples } from "./triples.js";

export interface DataOptions extends RunOptions, VectorOptions, RelationOptions {
  /** Triples to score on. Nothing is fitted on them. */
  test?: readonly Pair[];
  /** Triples on which a learner decides when to stop, and calibrates. They are not learnt from. */
  validation?: readonly Pair[];
}

const MOST_RELATIONS = 10_000;

/** What became of a file's rows. */
export interface PairCounts {
  read: number;
  used: number;
  /** Rows with no relation. */
  unlabelled: number;
  /** Rows of relations that were left out. */
  excluded: number;
  /** Rows that repeat an earlier triple, and count with it. */
  repeats: number;
  /** Rows that lack the vectors they need. */
  unusable: number;
}

/** The rows of one file that count. */
export interface Labelled {
  /** All of the file's pairs, but for RDF schema. */
  pairs: readonly Pair[];
  triples: Triples;
  /** Each triple's index in `pairs`. */
  rows: Int32Array;
  /** For each of `pairs`, the index of the first that states the same triple. */
  firsts: Int32Array;
  counts: PairCounts;
}

export interface Data extends Awaited<ReturnType<typeof embedData>> {
  /** Those of the given triples come first. */
  terms: string[];
  givenTerms: number;
  /** Those of the given triples come first, in order of name. */
  relations: string[];
  relationCount: number;
  naming: Naming;
  map: Map<string, string>;
  given: Labelled;
  /** The given triples with those that cannot be used, which `paper` drops. */
  stated: Labelled;
  validation?: Labelled;
  test?: Labelled;
}

/** A file's pairs as indices into dictionaries of its own. */
export interface Indexed {
  pairs: readonly Pair[];
  triples: Triples;
  terms: string[];
  relations: string[];
}

/** How a file's names are read. A relation that becomes undefined is left out. */
export interface Reading {
  terms: Dictionary;
  relations: Dictionary;
  term(name: string): string;
  relation(name: string): string | undefined;
  paper: boolean;
}

export async function indexFile(given: readonly Pair[], what: string, run: Run): Promise<Indexed> {
  if (!Array.isArray(given)) throw new RelvecError(`Expected ${what} as an array of pairs, such as readPairs gives.`);
  const pairs = labelledPairs(withoutSchema(given, (message) => run.warn(message)));
  const [terms, relations] = [new Dictionary(), new Dictionary()];
  const triples = await indexPairs(pairs, terms, relations, run);
  if (!relations.names.length) {
    const cause = pairs.length ? "no pair has a relation. Name the relation's column with --columns" : "there are none";
    throw new RelvecError(`Cannot use ${filesOf(pairs)?.name ?? what}: ${cause}.`);
  }
  return { pairs, triples, terms: terms.names, relations: relations.names };
}

/** Renumbers the rows that count into the shared dictionaries. Outside `paper`, a repeated triple counts once. */
export function selectLabelled(file: Indexed, reading: Reading): Labelled {
  const { pairs } = file;
  const relationOf = file.relations.map(reading.relation).map((name) => (name ? reading.relations.add(name) : -1));
  const labelled = indicesWhere(pairs.length, (i) => file.triples.relations[i] >= 0);
  const rows = labelled.filter((i) => relationOf[file.triples.relations[i]] >= 0);
  const triples = selectRows(file.triples, rows);
  const termOf = new Int32Array(file.terms.length).fill(-1);
  const renumber = (term: number): number => {
    if (termOf[term] < 0) termOf[term] = reading.terms.add(reading.term(file.terms[term]));
    return termOf[term];
  };
  for (let i = 0; i < rows.length; i++) {
    triples.heads[i] = renumber(triples.heads[i]);
    triples.tails[i] = renumber(triples.tails[i]);
    triples.relations[i] = relationOf[triples.relations[i]];
  }
  const [read, used] = [pairs.length, rows.length];
  const counts = {
    read,
    used,
    unlabelled: read - labelled.length,
    excluded: labelled.length - used,
    repeats: 0,
    unusable: 0,
  };
  const all = { pairs, triples, rows, firsts: new Int32Array(read).map((_, i) => i), counts };
  if (reading.paper) return all;
  const firsts = firstAlike(firstAlike(triples.heads, triples.tails), triples.relations);
  for (let i = 0; i < used; i++) all.firsts[rows[i]] = rows[firsts[i]];
  return keepRows(all, "repeats", (i) => firsts[i] === i);
}

export function keepRows(set: Labelled, reason: "repeats" | "unusable", keep: (row: number) => unknown): Labelled {
  const kept = indicesWhere(set.rows.length, keep);
  if (kept.length === set.rows.length) return set;
  const counts = { ...set.counts, used: kept.length, [reason]: set.rows.length - kept.length };
  return { ...set, triples: selectRows(set.triples, kept), rows: kept.map((i) => set.rows[i]), counts };
}

/** Each relation's number of triples, under the name that `rename` gives it. */
export function countRelations(file: Indexed, rename: (name: string) => string, paper: boolean): Map<string, number> {
  const [terms, relations] = [new Dictionary(), new Dictionary()];
  const { triples } = selectLabelled(file, { terms, relations, term: String, relation: rename, paper });
  return new Map(Array.from(tally(triples.relations, relations.names.length), (n, k) => [relations.names[k], n]));
}

export function warnOfUnlabelled({ pairs, counts }: Labelled, run: Run): void {
  const name = filesOf(pairs)?.name;
  if (counts.unlabelled)
    run.warn(`Left out ${count(counts.unlabelled, "row")}${name ? ` of ${name}` : ""} with no relation.`);
}

/**
 * Indexes and embeds the triples, and any test and validation triples. Rows that cannot be used are left out, except
 * for test rows outside `paper`, which will count as wrong. With `graph`, a given row needs no vector.
 */
export async function prepareData(
  pairs: readonly Pair[],
  options: DataOptions & { graph?: boolean; fewestRelations?: number },
  run: Run,
): Promise<Data> {
  const { paper = false, graph = false, fewestRelations = 2 } = options;
  run.stage("index");
  const file = await indexFile(pairs, "the triples", run);
  const naming = namingOf(file.pairs);
  const stated = new Set(file.relations);
  const chosen = respell(options, stated, (name) => expandName(name, naming.prefixes));
  const map = checkMapping(chosen.map, stated, run);
  const rename = (name: string): string => map.get(name) ?? name;
  const filtered = options.keep || options.drop || options.minCount !== undefined;
  const wanted = filtered ? relationFilter(chosen, countRelations(file, rename, paper)) : () => true;
  const terms = new Dictionary();
  const relations = new Dictionary(file.relations.map(rename).filter(wanted).sort());
  const relation = (name: string): string | undefined => (wanted(rename(name)) ? rename(name) : undefined);
  const given = selectLabelled(file, { terms, relations, term: String, relation, paper });
  const [givenTerms, relationCount] = [terms.names.length, relations.names.length];
  checkRelations(given, relations.names, fewestRelations);

  const names = new Names(terms, naming);
  const other = async (own: readonly Pair[] | undefined, what: string): Promise<Labelled | undefined> =>
    own &&
    selectLabelled(await indexFile(own, what, run), {
      terms,
      relations,
      term: (name) => names.resolve(name, run),
      relation: (name) => relation(stated.has(name) ? name : names.expand(name)),
      paper,
    });
  const validation = await other(options.validation, "the validation triples");
  const test = await other(options.test, "the test triples");
  for (const set of [given, validation, test]) if (set) warnOfUnlabelled(set, run);

  const embedded = await embedData(terms.names, options, namingOf(file.pairs, validation?.pairs, test?.pairs), run);
  const known = (term: number): boolean => embedded.table.found[term] > 0 || (graph && term < givenTerms);
  const usable = (set: Labelled, relationLimit = Infinity): Labelled => {
    const { heads, tails, relations } = set.triples;
    return keepRows(
      set,
      "unusable",
      (i) => relations[i] < relationLimit && isUsable(known(heads[i]), known(tails[i]), paper),
    );
  };
  const data: Data = {
    ...embedded,
    ...{ terms: terms.names, givenTerms, relations: relations.names, relationCount, naming, map },
    given: usable(given),
    stated: paper ? usable(given) : given,
    validation: validation && nonEmpty(usable(validation, relationCount), "validation"),
    test: test && nonEmpty(paper ? usable(test) : test, "test"),
  };
  checkRelations(data.given, data.relations, fewestRelations);
  return data;
}

async function embedData(terms: string[], options: VectorOptions, { labels }: Naming, run: Run) {
  const { coverage, recipe, ...table } = await embedTerms(terms, { ...options, labels }, run);
  checkCoverage(coverage, run);
  return { table, coverage, recipe };
}

export function nonEmpty(set: Labelled, what: string): Labelled {
  if (set.counts.used) return set;
  const cause = set.counts.unusable ? "lack vectors, or have other relations" : "have relations that were left out";
  throw new RelvecError(`None of the ${what} triples can be used: they ${cause}.`);
}

function checkRelations({ triples, counts }: Labelled, names: string[], fewest: number): void {
  const present = [...new Set(triples.relations)].map((relation) => names[relation]);
  if (present.length > MOST_RELATIONS) {
    throw new RelvecError(
      `The triples have ${count(present.length)} relations, and the limit is ${count(MOST_RELATIONS)}. Check --columns, or leave out the rare ones with --min-count.`,
    );
  }
  if (present.length >= fewest) return;
  const which = counts.unusable ? "that have vectors " : counts.excluded ? "that are kept " : "";
  throw new RelvecError(
    `A classifier needs at least two relations, and the triples ${which}have ${present.length ? `only ${listNames(present)}` : "none"}. Add examples of another relation, such as unrelated pairs.`,
  );
}
