import { type ClaimOptions, type Claims, loadClaims } from "../dataset/claims.js";
import { LONGEST_LABEL, type RowLabels } from "../dataset/labels.js";
import { protocolOf } from "../dataset/protocol.js";
import type { PairCounts } from "../dataset/rows.js";
import { selectRows } from "../dataset/triples.js";
import { Run, type Seconds } from "../engine/run.js";
import { Link } from "../generated/assembly/network/layers.js";
import { ExactChecks, FINDINGS } from "../methods/audit/checks.js";
import { FAULTS, judgeTriples } from "../methods/audit/judge.js";
import { SETTINGS } from "../methods/audit/settings.js";
import { type Feature, orderFeatures, usesSentences } from "../methods/features.js";
import { termTextOf } from "../methods/links/words.js";
import { classifyTriples, spellingsOf } from "../methods/network/audit.js";
import { checkNetworkOptions, type NetworkOptions, networkFeatures } from "../methods/network/settings.js";
import { type Reason, type Verdict, verdictFinder } from "../model/verdicts.js";
import { filesOf, lineOf, tripleKey, withFields } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { indicesWhere, range, tally } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { seedOf } from "../util/random.js";
import { checkOptions } from "../util/rules.js";
import { count } from "../util/text.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import { mergeTerms } from "../vectors/lookup/query.js";
import { localName } from "../vectors/lookup/spelling.js";
import { OPTIONS } from "./options.js";

export type { Reason };

export interface AuditOptions extends ClaimOptions, NetworkOptions {
  /** With `candidates`: the share of true triples that `threshold` is for. Default: 0.9. */
  precision?: number;
  /** Each triple is judged by a network that learned from the other folds. Default: 5; from 20,000 triples on, 3. */
  folds?: number;
  features?: readonly Feature[];
  seed?: number;
}

/** A row that was not judged has no `suspicion`. */
export interface AuditRow extends Pair, RowLabels, Omit<Verdict, "priority"> {
  /** Its line in the file, or else its place in the array, from 1. */
  line: number;
  better_label?: string;
}

export interface AuditResult {
  kind: "audit";
  /** Every row of the graph, or of the candidates, that has no decision yet. The worst come first. */
  rows: AuditRow[];
  /** How many rows have a suspicion above a half. They are the first of `rows`. */
  suspects: number;
  /** The rows by their reason, and the suspects by their stated relation. `redundant` rows are no suspects: they come last. */
  reasons: Record<Reason, number>;
  relations: { relation: string; triples: number; suspects: number }[];
  /** The relations that state each other's edges from the other end. A symmetric one is its own inverse. */
  inverses: [string, string][];
  /**
   * With `candidates`: so many rows have at most this suspicion, and at least `precision` of them should be true.
   * That rests on `falseShare`, the estimated share of all the candidates that are false.
   */
  threshold?: { precision: number; suspicion: number; rows: number; falseShare: number };
  /** With `reviewed`: the edges that had a decision. */
  decisions?: { accepted: number; rejected: number };
  /** The share of the graph's edges whose relation and direction the networks gave, without having learned them. */
  agreement: number;
  /** The share of the commonest relation: what `agreement` must beat. */
  majority: number;
  folds: number;
  pairs: PairCounts;
  coverage: Coverage;
  seconds: Seconds;
  warnings: string[];
}

/** These come before the input's other columns, and the rest of a row's fields after them. */
export const AUDIT_COLUMNS = ["suspicion", "reason", "predicted", "line"];

const MANY_TRIPLES = 20_000;

/** The pair without the fields that an audit adds. The user's own are kept as `input_NAME`, and an earlier result's are not. */
function carried(pair: Pair): Pair {
  const clashes = [...AUDIT_COLUMNS, "evidence", "better", "better_label"].filter((name) => name in pair);
  if (!clashes.length) return pair;
  const isResult = AUDIT_COLUMNS.every((name) => name in pair);
  const copy = withFields(pair, {}) as Pair & Record<string, unknown>;
  for (const name of clashes) {
    let spare = `input_${name}`;
    while (spare in copy) spare += "_";
    if (!isResult) copy[spare] = copy[name];
    delete copy[name];
  }
  return copy;
}

/** The most rows, from the least suspect on, whose suspicions promise the precision. Equal ones go together. */
function thresholdFor(rows: AuditRow[], precision: number): AuditResult["threshold"] {
  const rising = rows.flatMap(({ suspicion }) => suspicion ?? []).reverse();
  const falseShare = rising.reduce((sum, suspicion) => sum + suspicion / rising.length, 0);
  let [found, wrong] = [{ suspicion: 0, rows: 0 }, 0];
  for (const [i, suspicion] of rising.entries()) {
    wrong += (SETTINGS.caution * suspicion) / (SETTINGS.caution * suspicion + 1 - suspicion);
    const holds = suspicion <= 0.5 && wrong <= (1 - precision) * (i + 1);
    if (holds && suspicion !== rising[i + 1]) found = { suspicion, rows: i + 1 };
  }
  return { precision, ...found, falseShare };
}

/** `stated` has each row's relation, as `names` numbers them. */
function summarise(rows: AuditRow[], stated: Int32Array, names: string[]) {
  const reasons = Object.fromEntries([...FAULTS, ...FINDINGS].map((reason) => [reason, 0])) as AuditResult["reasons"];
  for (const { reason } of rows) if (reason) reasons[reason]++;
  const relationsAbove = (least: number) => stated.filter((_, i) => (rows[i].suspicion ?? -1) > least);
  const [judged, doubted] = [-1, 0.5].map((least) => tally(relationsAbove(least), names.length));
  const relations = names.flatMap((relation, k) =>
    judged[k] ? { relation, triples: judged[k], suspects: doubted[k] } : [],
  );
  relations.sort((a, b) => (a.relation < b.relation ? -1 : 1));
  return { suspects: relationsAbove(0.5).length, reasons, relations };
}

async function examine(loaded: Claims, options: AuditOptions & { folds: number }, features: Feature[], run: Run) {
  const { data, triples, edges, firsts, claims, decisions } = loaded;
  const { terms, relations, relationCount, table, mentions } = data;
  const train = selectRows(triples, range(edges));
  const file = filesOf(data.given.pairs, options.candidates);
  const names = mergeTerms({ labels: file?.labels ?? new Map(), texts: file?.texts }, options.terms);
  const texts = terms.map((term) => termTextOf(term, names));
  const say = (name: string): string => {
    const label = data.labels.get(name) ?? "";
    const short = label.length > LONGEST_LABEL ? termTextOf(name, names).name : label;
    return short || (name.includes("://") ? localName(name) : name);
  };

  run.stage("check");
  const isPartial = (head: number, k: number, tail: number): boolean | undefined =>
    file?.statements?.get(tripleKey({ head: terms[head], relation: relations[k], tail: terms[tail] }))?.partial;
  const checks = await ExactChecks.of({ ...loaded, terms, relations, axioms: file?.axioms ?? [], isPartial, say }, run);

  // The models can say nothing of a relation or a term that is new to them.
  const sizes = tally(train.relations, relations.length);
  const isBlank = (term: number): boolean => term >= data.givenTerms && !table.found[term];
  const unknown = (row: number): string | undefined => {
    if (!sizes[triples.relations[row]]) return relations[triples.relations[row]];
    return terms[[triples.heads[row], triples.tails[row]].find(isBlank) ?? -1];
  };
  const usable = { ...triples, relations: triples.relations.map((k) => (sizes[k] ? k : train.relations[0])) };
  const isWanted = (row: number): boolean => row >= 0 && unknown(row) === undefined;
  const wanted = Int32Array.from(new Set(claims.flatMap(({ row }) => (isWanted(row) ? firsts[row] : [])))).sort();

  run.stage("train");
  const training = { table, relationCount, train, features, mentions, paper: false, seed: seedOf(options) };
  // Many triples get little regularisation, so a longer course would learn their mistakes.
  const epochs = options.epochs ?? (edges < MANY_TRIPLES ? undefined : 4);
  const spellings = spellingsOf(terms, texts);
  const classified = await classifyTriples(training, usable, { ...options, epochs, spellings }, run);
  if (!classified) {
    const cause = `${count(edges, "triple")} are too few to audit in ${options.folds} folds: each needs a pair of its own.`;
    if (!checks.findings.size) throw new RelvecError(cause);
    run.warn(`${cause} Only the exact checks were made.`);
  }
  // A decision on an exact finding says nothing of the models: a redundant edge is rejected though it is true.
  const lessons = new Map([...decisions].filter(([row]) => isWanted(row) && !checks.findings.has(row)));
  const trial = { ...loaded, triples: usable, decisions: lessons, training, texts, wanted };
  const verdicts = classified && (await judgeTriples(trial, classified, run));
  const isTurned = (i: number) => verdicts && verdicts.logOdds[i] > 0 && verdicts.faults[i] === Link.Reversed;
  const agreed = indicesWhere(edges, (i) => classified?.likeliest[2 * i] === train.relations[i] && !isTurned(i));
  const verdictOn = verdictFinder(loaded, { checks, classified, verdicts, texts, say, unknown });
  return { verdictOn, agreement: agreed.length / edges, majority: Math.max(...sizes) / edges };
}

/** Ranks a graph's triples, or some proposed ones, from most to least suspect. */
export async function audit(pairs: readonly Pair[], options: AuditOptions = {}): Promise<AuditResult> {
  checkOptions(options, OPTIONS.audit);
  const run = new Run(options);
  checkNetworkOptions(options);
  if (options.precision != null && !options.candidates) throw new RelvecError("`precision` is for `candidates`.");
  const features = networkFeatures(orderFeatures(options.features), false);
  const sentences = usesSentences(options.features, false);
  const rules = { ...protocolOf(), graph: features.includes("graph"), sentences, fewestRelations: 1 };
  const loaded = await loadClaims(pairs, options, rules, run);
  const { data, claims, triples, inverses, review } = loaded;
  const folds = options.folds ?? (loaded.edges < MANY_TRIPLES ? 5 : 3);
  const { verdictOn, ...scores } = await examine(loaded, { ...options, folds }, features, run);

  run.stage("rank");
  const judged = claims.map((claim) => ({ ...claim, verdict: verdictOn(claim) }));
  judged.sort((a, b) => b.verdict.priority - a.verdict.priority || loaded.firsts[a.row] - loaded.firsts[b.row] || 0);
  const { labels, relations } = data;
  const rows = judged.map(({ pair, place, verdict: { suspicion, reason, predicted, evidence, better } }): AuditRow => {
    const { head, tail, head_label, tail_label } = pair as Pair & RowLabels;
    const named = { head_label: labels.get(head) ?? head_label, tail_label: labels.get(tail) ?? tail_label };
    return withFields(carried(pair), {
      ...{ suspicion, reason, predicted, line: lineOf(pair) || place + 1 },
      ...(labels.size ? { ...named, evidence, better, better_label: labels.get(better ?? "") } : { evidence, better }),
    });
  });
  const stated = Int32Array.from(judged, ({ row, turned }) =>
    turned ? inverses.of[triples.relations[row]] : triples.relations[row],
  );
  const accepted = review?.decisions.filter((decision) => decision.accepted).length ?? 0;
  return {
    ...{ kind: "audit", rows, ...summarise(rows, stated, relations), ...scores, folds },
    inverses: relations.flatMap((name, k) => (inverses.of[k] >= k ? [[name, relations[inverses.of[k]]]] : [])),
    threshold: options.candidates ? thresholdFor(rows, options.precision ?? 0.9) : undefined,
    decisions: review ? { accepted, rejected: review.decisions.length - accepted } : undefined,
    pairs: data.given.counts,
    coverage: data.coverage,
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}
