import { buildDataset, type DataOptions, type Dataset } from "../dataset/dataset.js";
import { warnOfSpellings } from "../dataset/names.js";
import { protocolOf } from "../dataset/protocol.js";
import { Review } from "../dataset/review.js";
import {
  graphPairs,
  indexRows,
  nonEmpty,
  type PairCounts,
  SOLE_RELATION,
  triplePairs,
  warnOfUnlabelled,
} from "../dataset/rows.js";
import { Dictionary, type Triples } from "../dataset/triples.js";
import { Run, type Seconds } from "../engine/run.js";
import { fitLinks } from "../methods/links/fit.js";
import { linkTriples, ruleAt, type StoredLinks } from "../methods/links/stored.js";
import { termTextOf } from "../methods/links/words.js";
import type { RankingScores } from "../metrics/rankings.js";
import { buildModel } from "../model/build.js";
import { describeRule } from "../model/evidence.js";
import { checkModel, type Model } from "../model/model.js";
import { parseQuestions, type QuestionOptions, relationFor, relationNumber } from "../model/questions.js";
import { scoreRankings } from "../model/ranking.js";
import { type Suggestion, Suggestions } from "../model/suggestions.js";
import { filesOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { pick, placesOf, range } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { QUESTION_OPTIONS, VECTOR_OPTIONS } from "../util/options.js";
import { seedOf } from "../util/random.js";
import { checkOptions } from "../util/rules.js";
import { count } from "../util/text.js";
import { type Coverage, checkCoverage } from "../vectors/lookup/coverage.js";
import { mergeTerms, type TermNames, termLabels } from "../vectors/lookup/query.js";
import { usesNoVectors } from "../vectors/recipe.js";
import { kindOf } from "../vectors/sources/sources.js";
import { embedTerms } from "../vectors/terms.js";
import { OPTIONS } from "./options.js";

export interface SuggestOptions extends Omit<DataOptions, "paper">, QuestionOptions {
  /** Rows of an earlier result, with a `decision` of yes or no. They are learnt from, and do not come back. */
  reviewed?: readonly Pair[];
  seed?: number;
}

export interface PathRule {
  relation: string;
  /** The steps from the head to the tail, such as `–born in→ · –part of→`. */
  path: string;
  /** Of the `total` terms that the path reached from sampled heads, `hits` were the tail. */
  hits: number;
  total: number;
}

export interface SuggestResult {
  kind: "suggest";
  /** Each query's together, best first. With `test`, there are none unless `top` or a question asks for them. */
  rows: Suggestion[];
  model: Model;
  /** On `test`, or else on edges that were held out. A saved model has them only with `test`. */
  scores?: RankingScores;
  /** Each relation's best rules. */
  rules: PathRule[];
  /** The missing edges for each stated one that the probabilities assume. */
  missing: number;
  /** These two are absent for a saved model. */
  pairs?: PairCounts;
  coverage?: Coverage;
  testPairs?: PairCounts;
  seconds: Seconds;
  warnings: string[];
}

export function suggestColumns(rows: readonly Suggestion[]): string[] {
  return [...new Set(["head", "relation", "tail", "probability", "evidence", ...Object.keys(rows[0] ?? {})])];
}

const SHOWN_RULES = 5;
/** Built-in vectors that fewer of the terms have are more likely to have matched by chance than to help. */
const LEAST_COVERAGE = 0.2;

function namesOf(options: SuggestOptions, ...files: (readonly Pair[] | undefined)[]): TermNames {
  const { labels = new Map(), texts } = filesOf(...files) ?? {};
  return mergeTerms({ labels, texts }, options.terms);
}

/** Terms in order of name, so that no result depends on the order of the rows. */
function inOrderOfName({ terms, given, validation, relationCount }: Dataset) {
  const order = range(terms.length).sort((a, b) => (terms[a] < terms[b] ? -1 : 1));
  const places = placesOf(order, terms.length);
  const renumber = ({ heads, relations, tails }: Triples): Triples => {
    const rows = range(heads.length).filter((i) => relations[i] < relationCount);
    return {
      heads: pick(places, pick(heads, rows)),
      relations: pick(relations, rows),
      tails: pick(places, pick(tails, rows)),
    };
  };
  return {
    terms: Array.from(order, (term) => terms[term]),
    triples: renumber(given.rows),
    validation: validation && renumber(validation.rows),
  };
}

/** The options without the texts of the terms to place, which are no part of the model. */
function withoutNew(options: SuggestOptions, graphTerms: string[]): SuggestOptions {
  if (!options.new || !options.terms) return options;
  const placed = new Set(options.new);
  for (const term of graphTerms) placed.delete(term);
  const { labels, texts = new Map() } = mergeTerms(undefined, options.terms);
  const [ownLabels, ownTexts] = [labels, texts].map((map) => new Map([...map].filter(([term]) => !placed.has(term))));
  return { ...options, terms: ownLabels.size ? { labels: ownLabels, texts: ownTexts } : undefined };
}

async function learn(pairs: readonly Pair[], asked: SuggestOptions, run: Run) {
  const rules = { ...protocolOf(), fewestRelations: 1 };
  const dataset = await buildDataset(graphPairs(pairs, run), { ...asked, test: undefined }, rules, run);
  const { naming, map, relationCount, given } = dataset;
  const { terms, triples, validation } = inOrderOfName(dataset);
  warnOfSpellings(terms, run);
  const options = withoutNew(asked, terms);
  const names = namesOf(options, pairs, options.validation);
  const relations = dataset.relations.slice(0, relationCount);
  // A mistake in a question should not wait for the learning.
  const known = { relations, map, naming: { ...naming, labels: names.labels } };
  parseQuestions(options, { term: () => 0, relation: (written, where) => relationNumber(written, known, where) });

  // The mean of a definition's word vectors is further from a new term's name than that of the label is.
  const readsTexts = [options.vectors ?? []].flat().some((source) => kindOf(source).encoder);
  const embedded = { labels: naming.labels, texts: readsTexts ? naming.texts : undefined };
  const named = readsTexts || !options.terms ? options.terms : termLabels(options.terms);
  const embed = (vectors = options.vectors) =>
    embedTerms(terms, { ...options, ...embedded, terms: named, vectors }, run);
  const tried = await embed();
  const useful = tried.coverage.found - tried.coverage.codes.count >= LEAST_COVERAGE * terms.length;
  // The built-in vectors know nothing of identifiers, and the graph can do without them.
  const { coverage, recipe, ...table } = useful || options.vectors ? tried : await embed("none");
  const withVectors = !usesNoVectors(recipe);
  if (options.vectors && withVectors) checkCoverage(coverage, run, { lenient: true });

  run.stage("index");
  const texts = terms.map((term) => termTextOf(term, names));
  const training = { triples, validation, relationCount, texts, table };
  const { fitted, graph, heldOut } = await fitLinks(
    { ...training, holdOut: !options.test, seed: seedOf(options) },
    run,
  );
  const axioms = filesOf(pairs)?.axioms?.filter(([kind]) => ["disjoint", "domain", "range"].includes(kind));
  if (axioms?.some(([kind]) => kind === "disjoint")) fitted.settings.axioms = axioms;
  const parts = { fitted, relations, terms, table, recipe, naming: { ...naming, ...embedded }, map };
  const model = await buildModel(parts, options, run);
  return { model, graph, heldOut, pairs: given.counts, coverage: withVectors ? coverage : undefined };
}

/** A test term that the model lacks counts, as a term with no edges. So does a relation, as a miss. */
async function scoreOn(suggestions: Suggestions, { content }: Model, options: SuggestOptions, run: Run) {
  const [terms, relations] = [new Dictionary(content.terms), new Dictionary(content.relations)];
  const chosen = Boolean(options.keep || options.drop || options.minCount);
  const relation = (written: string): string | undefined => {
    const name = relationFor(written, suggestions.relations);
    return chosen && relations.indexOf(name) < 0 ? undefined : name;
  };
  const indexing = {
    terms,
    relations,
    relation,
    term: (name: string) => suggestions.termFor(name, run),
    mergeRepeats: true,
  };
  const given = options.test ?? [];
  const edges = relations.indexOf(SOLE_RELATION) < 0 ? triplePairs(given, "the test triples") : graphPairs(given, run);
  const test = nonEmpty(await indexRows(edges, indexing, run), "test");
  warnOfUnlabelled(test, run);
  const [graph, { fitted }] = [await suggestions.graph(run), suggestions];
  const { heads, tails, relations: own } = test.rows;
  const stated = heads.filter(
    (head, i) => head < graph.terms && 2 * own[i] < graph.roleCount && graph.groups.has(head, 2 * own[i], tails[i]),
  ).length;
  if (stated)
    run.warn(
      `The graph states ${count(stated)} of the test triples. It is scored without them, but the model has learnt from them.`,
    );
  const added = await suggestions.describe(
    terms.names.slice(content.terms.length),
    namesOf(options, options.test),
    run,
  );
  const scores = await scoreRankings({ fitted, graph, triples: test.rows, relations: relations.names, added }, run);
  return { scores, testPairs: test.counts };
}

function bestRules({ content }: Model, relation: (relation: number) => string): PathRule[] {
  const { ruleCounts, rules } = (content.fitted as StoredLinks).arrays;
  const worth = ({ hits, reached }: { hits: number; reached: number }): number =>
    (hits * hits * hits) / (reached + 5) / (reached + 5);
  let first = 0;
  return Array.from(ruleCounts).flatMap((size, role) => {
    const own = role & 1 ? [] : Array.from(range(size), (i) => ruleAt(rules, first + i));
    first += size;
    const best = own.filter(({ hits }) => hits > 1).sort((a, b) => worth(b) - worth(a));
    return best.slice(0, SHOWN_RULES).map(({ steps, hits, reached }) => ({
      relation: content.relations[role >> 1],
      path: describeRule(steps, ruleCounts.length, { relation }),
      hits,
      total: reached,
    }));
  });
}

function edgesOf(graph: readonly Pair[] | Model): readonly Pair[] {
  if (Array.isArray(graph)) return graph;
  const { fitted, terms, relations: names } = checkModel(graph as Model).content;
  const { heads = [], relations, tails } = linkTriples(fitted);
  return Array.from(heads, (head, i) => ({ head: terms[head], relation: names[relations[i]], tail: terms[tails[i]] }));
}

/** The edges that a graph most likely lacks, with the evidence for each. `graph` may be a model from an earlier call. */
export async function suggest(graph: readonly Pair[] | Model, options: SuggestOptions = {}): Promise<SuggestResult> {
  checkOptions(options, OPTIONS.suggest);
  const run = new Run(options);
  const isSaved = !Array.isArray(graph);
  const idle = Object.keys(OPTIONS.suggest).find(
    (name) =>
      options[name as keyof SuggestOptions] != null &&
      name !== "test" &&
      name !== "reviewed" &&
      !(name in QUESTION_OPTIONS || name in VECTOR_OPTIONS),
  );
  if (isSaved && idle) throw new RelvecError(`\`${idle}\` is for learning from a graph, and this model has learnt.`);
  const review = options.reviewed && (await Review.of(edgesOf(graph), options.reviewed, run));
  const learnt = isSaved ? undefined : await learn(review?.applyTo(graph) ?? graph, options, run);
  const model = learnt?.model ?? checkModel(graph as Model).using({ ...options, terms: undefined });
  const suggestions = new Suggestions(model.content, (own) => model.vocabulary(own), learnt?.graph);
  try {
    const asks =
      !options.test ||
      ["top", "head", "relation", "tail", "queries", "new"].some((name) => options[name as "top"] != null);
    const rows = asks ? await suggestions.suggest(options, run, review) : [];
    let scored: Pick<SuggestResult, "scores" | "testPairs"> = {};
    if (options.test) scored = await scoreOn(suggestions, model, options, run);
    else if (learnt) {
      const test = { fitted: suggestions.fitted, graph: learnt.graph, triples: learnt.heldOut };
      scored.scores = await scoreRankings({ ...test, relations: model.content.relations }, run);
    }
    return {
      ...{ kind: "suggest", rows, model, ...scored, pairs: learnt?.pairs, coverage: learnt?.coverage },
      rules: bestRules(model, (relation) => suggestions.shortName(model.content.relations[relation])),
      missing: suggestions.fitted.settings.missing,
      seconds: run.seconds(),
      warnings: run.warnings,
    };
  } finally {
    suggestions.close();
  }
}
