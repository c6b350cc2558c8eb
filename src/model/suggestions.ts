// Applies a suggester: from the user's questions to rows. A model loads this file when it is first asked.
import { addLabels, type Labels, LONGEST_LABEL, type RowLabels } from "../dataset/labels.js";
import { Names, type Naming } from "../dataset/names.js";
import { listNames } from "../dataset/relations.js";
import type { Review } from "../dataset/review.js";
import { Dictionary } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { Query } from "../generated/assembly/links/index.js";
import { ExactChecks } from "../methods/audit/checks.js";
import { queriesOf } from "../methods/audit/ranking.js";
import { reviseAnswers } from "../methods/audit/review.js";
import { SETTINGS as AUDIT } from "../methods/audit/settings.js";
import type { LinkGraph } from "../methods/links/graph.js";
import { FEW_QUERIES, type Found, Planner, search } from "../methods/links/search.js";
import { knownTriples, type StoredLinks } from "../methods/links/stored.js";
import { type AddedTerms, Suggester, storedGraph } from "../methods/links/suggester.js";
import { type TermText, termTextOf } from "../methods/links/words.js";
import { filesOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { RelvecError } from "../util/errors.js";
import { nearestNames } from "../util/rules.js";
import { count, rounded } from "../util/text.js";
import { mergeTerms, type TermNames } from "../vectors/lookup/query.js";
import { isCode, localName } from "../vectors/lookup/spelling.js";
import type { ModelContent } from "./content.js";
import { describeEvidence, evidencePaths, pathsOf, type Wording } from "./evidence.js";
import {
  type KnownRelations,
  parseQuestions,
  type Question,
  type QuestionOptions,
  relationNumber,
  shortName,
} from "./questions.js";
import type { Vocabulary } from "./vocabulary.js";

export interface Suggestion extends Pair, RowLabels {
  relation: string;
  /** That the edge is true. */
  probability: number;
  evidence: string;
  /** The line of its query or new term, or else the place in the array, from 1. */
  line?: number;
}

const NEAREST = 3;
/** To take the place of those that an ontology rules out. */
const SPARE_ANSWERS = 10;
/** Anything less is shown as 0.00. */
const LEAST_PROBABILITY = 0.005;

/** Each question's answers that have a chance. */
function likelyAnswers(answers: Found[][], run: Run): Found[][] {
  const likely = answers.map((found) => found.filter(({ probability }) => probability >= LEAST_PROBABILITY));
  const emptied = likely.filter((found, i) => !found.length && answers[i].length).length;
  const which = answers.length > 1 ? ` for ${count(emptied)} of ${count(answers.length, "question")}` : "";
  if (emptied) run.warn(`No new edge is likely${which}: each has a probability of 0.00. \`top\` lists them anyway.`);
  return likely;
}

export class Suggestions {
  readonly fitted: StoredLinks;
  private readonly terms: Dictionary;
  readonly relations: KnownRelations;
  private readonly labels: Labels;
  /** By a term's whole label, and by the name that the label starts with. */
  private readonly byLabel: Names;
  private readonly byName: Names;
  /** The validation edges. */
  private readonly known: Set<string>;
  private readonly planner = new Planner();
  /** For a few queries at a time, on the calling thread. */
  private ready: Suggester | undefined;

  /** `built` spares building the model's graph again. */
  constructor(
    private readonly content: ModelContent,
    private readonly vocabulary: (run: Run) => Promise<Vocabulary>,
    private built?: LinkGraph,
  ) {
    if (content.fitted.kind !== "links") {
      throw new RelvecError("This model labels pairs, and does not suggest edges. Give suggest the graph itself.");
    }
    this.fitted = content.fitted as StoredLinks;
    this.terms = new Dictionary(content.terms);
    this.labels = new Map([...content.labels, ...(content.recipe.terms ?? [])]);
    const { names } = this.fitted.settings;
    const prefixes = new Map(content.prefixes);
    const cutPast = (length: number): Naming => {
      const labels = new Map(this.labels);
      for (const [term, label] of labels)
        if (label.length > length) labels.set(term, names[this.terms.indexOf(term)] || label);
      return { labels, prefixes };
    };
    this.relations = { relations: content.relations, map: new Map(content.map), naming: cutPast(LONGEST_LABEL) };
    this.byLabel = new Names(this.terms, { labels: this.labels, prefixes });
    this.byName = new Names(this.terms, cutPast(0));
    const { heads, relations, tails } = knownTriples(this.fitted);
    this.known = new Set(Array.from(heads, (head, i) => `${head} ${2 * relations[i]} ${tails[i]}`));
  }

  close(): void {
    this.ready?.close();
    this.ready = undefined;
  }

  async graph(run: Run): Promise<LinkGraph> {
    this.built ??= await storedGraph(this.fitted, {}, run);
    return this.built;
  }

  /** What is known of terms that the model lacks. */
  async describe(terms: string[], given: TermNames, run: Run): Promise<AddedTerms> {
    const embedder =
      terms.length && this.fitted.arrays.vectors.length ? (await this.vocabulary(run)).embedder : undefined;
    const hadTexts = this.content.texts ?? this.content.recipe.texts;
    const table = await embedder?.embed(terms, run, given.labels, hadTexts && given.texts);
    const texts = terms.map((term) => termTextOf(term, given));
    if (this.fitted.settings.descriptions.some(Boolean)) return { texts, table };
    // A model that has seen only names can use a description only as part of one.
    return { texts: texts.map(({ name, description = "" }) => ({ name: `${description} ${name}` })), table };
  }

  /** The model's own spelling of a term. */
  termFor(written: string, run: Run): string {
    return this.byName.resolve(this.byLabel.resolve(written, run), run);
  }

  shortName(name: string): string {
    return shortName(name, this.relations.naming);
  }

  /** For one term that the graph lacks, a question that names the nearest. */
  private hint(terms: string[]): string {
    const near =
      terms.length > 1
        ? []
        : nearestNames(
            terms[0],
            this.content.terms.map((term) => this.shortName(term)),
          );
    return near.length ? ` Did you mean ${listNames(near.slice(0, NEAREST))}?` : "";
  }

  /** Leaves out the questions about terms of which nothing is known, and says which terms were taken as new. */
  private answerable(
    questions: Question[],
    added: string[],
    isBlank: (term: number) => boolean,
    listed: boolean,
    run: Run,
  ): Question[] {
    const own = this.content.terms.length;
    if (questions[0].other !== undefined && added.length) {
      throw new RelvecError(`The graph has no term ${listNames(added)}.${this.hint(added)}`);
    }
    const kept = questions.filter(({ term = 0 }) => !isBlank(term));
    const [blank, placed] = [true, false].map((wanted) => added.filter((_, i) => isBlank(own + i) === wanted));
    if (blank.length) {
      const advice = this.hint(blank) || " Describe it with `terms`.";
      const message = `Nothing is known of ${listNames(blank)}: no edge, no vector, and no word that another term has.${advice}`;
      if (!kept.length) throw new RelvecError(message);
      run.warn(`No suggestions for ${count(blank.length, "term")}. ${message}`);
    }
    if (placed.length && !listed) {
      run.warn(`The graph has no ${listNames(placed)}, so the answers rest on the words alone.${this.hint(placed)}`);
    }
    const stated = questions.flatMap(({ term = own }) =>
      listed && term < own ? this.shortName(this.content.terms[term]) : [],
    );
    if (stated.length) run.warn(`The graph has ${listNames(stated)} already, so these are the edges that it may lack.`);
    return kept;
  }

  /** Only decisions on the model's own terms and relations can teach it. */
  private async learnFrom({ decisions }: Review, suggester: Suggester, found: Found[]): Promise<void> {
    const rows = decisions
      .map(({ pair, accepted }) => [
        this.terms.indexOf(pair.head),
        this.content.relations.indexOf(pair.relation ?? ""),
        this.terms.indexOf(pair.tail),
        Number(!accepted),
      ])
      .filter((row) => !row.includes(-1))
      .sort((a, b) => a[1] - b[1] || a[0] - b[0] || a[2] - b[2]);
    const [heads, relations, tails, rejected] = [0, 1, 2, 3].map((column) =>
      Int32Array.from(rows, (row) => row[column]),
    );
    if (rows.length)
      await reviseAnswers(suggester, found, queriesOf(suggester.graph, { heads, relations, tails }), rejected);
  }

  /** Without the answers that the ontology's axioms rule out. */
  private async consistent(pools: Found[][], { groups }: LinkGraph, terms: string[], run: Run): Promise<Found[][]> {
    const found = pools.flat();
    const ends = (side: number) =>
      Int32Array.from(found, ({ query, tail }) => (query.role % 2 === side ? query.head : tail));
    const triples = {
      heads: ends(0),
      tails: ends(1),
      relations: Int32Array.from(found, ({ query }) => query.role >> 1),
    };
    const { axioms = [] } = this.fitted.settings;
    const rows = await ExactChecks.contradictions(
      { triples, groups, terms, relations: this.content.relations, axioms },
      run,
    );
    const ruledOut = new Set(Array.from(rows, (row) => found[row]));
    return pools.map((pool) => pool.filter((answer) => !ruledOut.has(answer)));
  }

  async suggest(options: QuestionOptions, run: Run, review?: Review): Promise<Suggestion[]> {
    run.stage("search");
    const { content, fitted, known } = this;
    const own = content.terms.length;
    const fresh = new Dictionary();
    const asked = parseQuestions(options, {
      relation: (written, where) => relationNumber(written, this.relations, where),
      term: (written) => {
        const term = this.termFor(written, run);
        return this.terms.indexOf(term) < 0 ? own + fresh.add(term) : this.terms.indexOf(term);
      },
    });
    const { labels = new Map(), texts } = filesOf(options.queries) ?? {};
    const given = mergeTerms({ labels, texts }, fresh.names.length ? options.terms : undefined);
    const added = await this.describe(fresh.names, given, run);
    const graph = fresh.names.length ? await storedGraph(fitted, { added }, run) : await this.graph(run);
    const { starts } = graph.groups;
    const isBlank = (term: number): boolean =>
      term >= own && !added.table?.found[term - own] && starts[term] === starts[term + 1];
    const questions = this.answerable(asked, fresh.names, isBlank, Boolean(options.new), run);

    const planned = questions.map((question) => this.planner.queriesFor(question, graph));
    const [{ term, other, relation, line }] = questions;
    const top = options.top ?? (line || (term !== undefined && relation !== undefined) ? 10 : 100);
    const termAt = (number: number): string => content.terms[number] ?? fresh.names[number - own];
    const tripleOf = ({ head, role }: Query, tail: number) => {
      const [from, to] = (role & 1 ? [tail, head] : [head, tail]).map(termAt);
      return { head: from, relation: content.relations[role >> 1], tail: to };
    };
    const isKnown = ({ head, role }: Query, tail: number): boolean =>
      known.has(role & 1 ? `${tail} ${role - 1} ${head}` : `${head} ${role} ${tail}`);
    const isExcluded = (query: Query, tail: number): boolean =>
      isKnown(query, tail) || review?.decisionOn(tripleOf(query, tail)) !== undefined;
    const light = graph === this.built && planned.flat().length <= FEW_QUERIES;
    const suggester = (light && this.ready) || (await Suggester.open(fitted, graph, { added, light }, run));
    if (light) this.ready = suggester;
    const find = async (): Promise<Found[][]> => {
      const { axioms } = fitted.settings;
      const size = (review ? AUDIT.reviewPool : 1) * (axioms ? 2 * top + SPARE_ANSWERS : top);
      let pools = await search(
        suggester,
        planned,
        { top: size, isExcluded: review || known.size ? isExcluded : undefined },
        run,
      );
      if (axioms) pools = await this.consistent(pools, graph, [...content.terms, ...fresh.names], run);
      if (review) await this.learnFrom(review, suggester, pools.flat());
      return pools.map((pool) => pool.sort((a, b) => b.probability - a.probability).slice(0, top));
    };
    const best = await find().finally(() => light || suggester.close());
    // Whoever names both ends wants the probability, however low.
    const answers = options.top == null && other === undefined ? likelyAnswers(best, run) : best;

    const { names, descriptions } = fitted.settings;
    const text = (number: number): TermText =>
      added.texts[number - own] ?? { name: names[number], description: descriptions[number] };
    const isNewId = (number: number): boolean => number >= own && isCode(localName(termAt(number)));
    const wording: Wording = {
      ...{ graph, text, relation: (number) => this.shortName(content.relations[number]) },
      term: (number) => (isNewId(number) && termTextOf(termAt(number), given).name) || this.shortName(termAt(number)),
    };
    const rows = questions.flatMap(({ line }, i) =>
      answers[i].map(({ query, tail, probability, reasons }): Suggestion => {
        const edge = { ...query, tail };
        const evidence = describeEvidence(edge, reasons, wording);
        const row: Suggestion = { ...tripleOf(query, tail), probability: rounded(probability), evidence };
        if (line) row.line = line;
        evidencePaths.set(row, pathsOf(edge, reasons, wording));
        return row;
      }),
    );
    return addLabels(rows, given.labels.size ? new Map([...given.labels, ...this.labels]) : this.labels);
  }
}
