// A job's rows as indices, built once, and then one table of their terms' vectors.

import type { Run, RunOptions } from "../engine/run.js";
import type { Pair } from "../pairs/pair.js";
import { RelvecError } from "../util/errors.js";
import { count } from "../util/text.js";
import { type Coverage, checkCoverage, remedyFor } from "../vectors/lookup/coverage.js";
import type { Recipe } from "../vectors/recipe.js";
import { usesNoVectors } from "../vectors/recipe.js";
import type { TermTable } from "../vectors/table.js";
import type { EmbedderOptions } from "../vectors/terms.js";
import { embedTerms, type VectorOptions } from "../vectors/terms.js";
import type { Labels } from "./labels.js";
import { labelsOf } from "./labels.js";
import { type MentionList, mentionIndexFor } from "./mentions.js";
import { Names, type Naming, namingOf } from "./names.js";
import type { Protocol } from "./protocol.js";
import { checkMapping, findRelation, listNames, type RelationOptions, relationFilter, respell } from "./relations.js";
import {
  discountLabelled,
  graphPairs,
  indexRows,
  keepRows,
  nonEmpty,
  type PairCounts,
  type RowSet,
  relationNames,
  relationSizes,
  SOLE_RELATION,
  triplePairs,
  unlabelledPairs,
  warnOfUnlabelled,
} from "./rows.js";
import type { Mentions } from "./tokens.js";
import { Dictionary, isConnected, isMention, isUsable } from "./triples.js";

export interface DataOptions extends RunOptions, VectorOptions, RelationOptions {
  /** Triples to score on. Nothing is fitted on them. */
  test?: readonly Pair[];
  /** Triples on which a learner decides when to stop, and calibrates. They are not learnt from. */
  validation?: readonly Pair[];
}

/** What a job asks of its rows. */
export interface RowRules extends Pick<Protocol, "mergeRepeats" | "needsBothVectors" | "scoreUnusable"> {
  keepUnlabelled?: boolean;
  fewestRelations?: number;
  /** The method knows a term by its edges too, so a given row needs no vector. */
  graph?: boolean;
  /** The method uses context vectors. */
  context?: boolean;
  /** The method reads a row's sentence, which then stands in for missing vectors. */
  sentences?: boolean;
  /** Mentions are rows of their own even for a method that does not read them, so that it compares with one that does. */
  keepMentions?: boolean;
  /** How many rows with no relation to keep apart in `unlabelled`, given what became of the rows. */
  unlabelledWanted?(counts: PairCounts): number;
}

export interface Dataset {
  /** Those of the given rows come first. */
  terms: string[];
  givenTerms: number;
  /** Those of the given rows come first, in order of name. */
  relations: string[];
  relationCount: number;
  naming: Naming;
  map: Map<string, string>;
  rules: RowRules;
  given: RowSet;
  validation?: RowSet;
  test?: RowSet;
  /** A sample of the given rows with no relation, for a method that learns from them. */
  unlabelled?: RowSet;
  /** Those of all three sets, if any given row is a mention. */
  mentionList?: MentionList;
}

/** `given` and `validation` have only the rows that can be used. */
export interface EmbeddedDataset extends Dataset {
  /** Of the terms and the relations, for people. */
  labels: Labels;
  table: TermTable;
  mentions?: Mentions;
  coverage: Coverage;
  recipe: Recipe;
  /** The given rows that may be test rows. */
  scorable: RowSet;
}

/** With less than this share of its terms found as words, a graph is taken to have no names. */
const FEWEST_WORDS = 0.1;
const MOST_RELATIONS = 10_000;

/** Indexes pairs from `dataPairs` or `triplePairs`, and any test and validation triples. */
export async function buildDataset(
  pairs: readonly Pair[],
  options: Omit<DataOptions, Exclude<keyof VectorOptions, "terms">>,
  rules: RowRules,
  run: Run,
): Promise<Dataset> {
  run.stage("index");
  const naming = namingOf(pairs);
  const stated = relationNames(pairs);
  const chosen = respell(options, stated, naming);
  const map = checkMapping(chosen.map, stated, run);
  const rename = (name: string): string => map.get(name) ?? name;
  const mentions =
    rules.sentences || rules.keepMentions ? mentionIndexFor(pairs, labelsOf(options.terms, pairs)) : undefined;
  const filtered = options.keep || options.drop || options.minCount !== undefined;
  const wanted = filtered
    ? relationFilter(chosen, await relationSizes(pairs, { ...rules, relation: rename, mentions }, run))
    : () => true;
  const terms = new Dictionary();
  const relations = new Dictionary([...stated].map(rename).filter(wanted).sort());
  const relation = (name: string): string | undefined => (wanted(rename(name)) ? rename(name) : undefined);
  const given = await indexRows(pairs, { ...rules, terms, relations, relation, mentions }, run);
  const sizes = { givenTerms: terms.names.length, relationCount: relations.names.length };
  checkRelations(given, relations.names, rules);

  const spellings = new Set([...stated, ...map.values()]);
  const names = new Names(terms, naming);
  const indexing = {
    ...{ ...rules, terms, relations, mentions },
    term: (name: string) => names.resolve(name, run),
    relation: (name: string) => relation(findRelation(name, spellings, naming)),
  };
  const index = (own: readonly Pair[] | undefined, what: string) =>
    own && indexRows(stated.has(SOLE_RELATION) ? graphPairs(own, run) : triplePairs(own, what), indexing, run);
  const validation = await index(options.validation, "the validation triples");
  const test = await index(options.test, "the test triples");
  const spare = unlabelledPairs(pairs, rules.unlabelledWanted?.(given.counts) ?? 0);
  const unlabelled = spare.length
    ? await indexRows(spare, { ...indexing, keepUnlabelled: true, mergeRepeats: false }, run)
    : undefined;
  discountLabelled(given);
  for (const set of [!unlabelled && given, validation, test]) if (set) warnOfUnlabelled(set, run);
  mentions?.locator.report(run);
  const sets = {
    given,
    validation,
    test,
    unlabelled,
    mentionList: rules.sentences && given.counts.mentions ? mentions?.list : undefined,
  };
  return { terms: terms.names, relations: relations.names, ...sizes, naming, map, rules, ...sets };
}

/** Refuses vectors that know too few terms, unless they are only the default and the graph can do without them. */
async function embedOrUseGraph({ terms, given, rules, mentionList }: Dataset, options: EmbedderOptions, run: Run) {
  const embedded = await embedTerms(
    terms,
    { ...options, context: rules.context, words: mentionList?.words.names },
    run,
  );
  const { coverage, recipe } = embedded;
  if (mentionList && (given.counts.mentions as number) > given.counts.used / 2) {
    // A classifier can do with n-grams alone.
    checkCoverage(coverage, run, { refuse: usesNoVectors(recipe) && Boolean(rules.keepUnlabelled) });
    return embedded;
  }
  const graph = Boolean(rules.graph) && isConnected(given.rows);
  const words = coverage.found - coverage.codes.count - coverage.collapsed.count;
  if (graph && options.vectors === undefined && words < Math.max(FEWEST_WORDS * terms.length, coverage.found / 2)) {
    const examples = [coverage.missing, coverage.codes, coverage.collapsed].flatMap((sample) => sample.examples);
    const remedy = remedyFor(coverage, { count: 0, examples });
    run.warn(
      `The built-in vectors do not know terms such as ${listNames(examples.slice(0, 3))}, so only the graph is used. ${remedy}`,
    );
    return embedTerms(terms, { vectors: "none", terms: options.terms, words: mentionList?.words.names }, run);
  }
  checkCoverage(coverage, run, { refuse: !(rules.graph && usesNoVectors(recipe)), lenient: graph || recipe.strict });
  return embedded;
}

/** Embeds each distinct term once, and leaves out the rows of which too little is known. */
export async function embedDataset(dataset: Dataset, options: VectorOptions, run: Run): Promise<EmbeddedDataset> {
  const { rules, validation, test } = dataset;
  const files = [dataset.given.pairs, validation?.pairs, test?.pairs];
  const { coverage, recipe, words, ...table } = await embedOrUseGraph(
    dataset,
    { ...options, ...namingOf(...files) },
    run,
  );
  const mentions = dataset.mentionList?.withVectors(words);

  const known = (term: number): unknown => table.found[term] || (rules.graph && term < dataset.givenTerms);
  const usable = (set: RowSet, relationLimit = Infinity): RowSet => {
    const { heads, tails, relations } = set.rows;
    const enough = (i: number): boolean =>
      (isMention(set.rows, i) && mentions !== undefined) ||
      isUsable(known(heads[i]), known(tails[i]), rules.needsBothVectors);
    return keepRows(set, "unusable", (i) => relations[i] < relationLimit && enough(i));
  };
  const given = usable(dataset.given);
  checkRelations(given, dataset.relations, rules);
  return {
    ...{ ...dataset, labels: labelsOf(options.terms, ...files), table, mentions, coverage, recipe, given },
    scorable: rules.scoreUnusable ? dataset.given : given,
    unlabelled: dataset.unlabelled && usable(dataset.unlabelled),
    validation: validation && nonEmpty(usable(validation, dataset.relationCount), "validation"),
    test: test && nonEmpty(rules.scoreUnusable ? test : usable(test), "test"),
  };
}

/** Both steps, for a job that learns from triples. */
export async function loadTriples(
  pairs: readonly Pair[],
  options: DataOptions,
  rules: RowRules,
  run: Run,
): Promise<EmbeddedDataset> {
  const triples = rules.graph ? graphPairs(pairs, run) : triplePairs(pairs, "the triples");
  return embedDataset(await buildDataset(triples, options, { fewestRelations: 2, ...rules }, run), options, run);
}

function checkRelations({ rows, counts }: RowSet, names: string[], { fewestRelations, graph }: RowRules): void {
  if (!fewestRelations) return;
  const present = [...new Set(rows.relations)].map((relation) => names[relation]);
  if (present.length > MOST_RELATIONS) {
    throw new RelvecError(
      `The triples have ${count(present.length)} relations, and the limit is ${count(MOST_RELATIONS)}. Check \`columns\`, or leave out the rare ones with \`minCount\`.`,
    );
  }
  // A graph of one relation still tells which pairs are plausible.
  if (present.length >= fewestRelations || (graph && isConnected(rows))) return;
  const which = counts.unusable ? "that have vectors " : counts.excluded ? "that are kept " : "";
  throw new RelvecError(
    `A classifier needs at least two relations, and the triples ${which}have ${present.length ? `only ${listNames(present)}` : "none"}. Add examples of another relation, such as unrelated pairs.`,
  );
}
