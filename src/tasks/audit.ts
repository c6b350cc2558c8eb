import type { DataOptions } from "../dataset/dataset.js";
import { loadTriples } from "../dataset/dataset.js";
import type { RowLabels } from "../dataset/labels.js";
import { addLabels } from "../dataset/labels.js";
import { protocolOf } from "../dataset/protocol.js";
import type { PairCounts } from "../dataset/rows.js";
import { Run, type Seconds } from "../engine/run.js";
import { type Feature, orderFeatures } from "../methods/features.js";
import { auditTriples, REASONS } from "../methods/network/audit.js";
import { checkNetworkOptions, type NetworkOptions, networkFeatures } from "../methods/network/settings.js";
import { lineOf, withFields } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { indicesWhere, pick, placesOf, tally } from "../util/arrays.js";
import { seedOf } from "../util/random.js";
import { checkOptions } from "../util/rules.js";
import type { Coverage } from "../vectors/lookup/coverage.js";
import { OPTIONS } from "./options.js";

export type Reason = (typeof REASONS)[number];

export interface AuditOptions extends Omit<DataOptions, "test" | "validation" | "paper">, NetworkOptions {
  /** Each triple is judged by a network that learned from the other folds. Default: 5; from 20,000 triples on, 3. */
  folds?: number;
  features?: readonly Feature[];
  seed?: number;
}

/** A row that was not judged, for want of a relation or because its relation was left out, has only its `line`. */
export interface AuditRow extends Pair, RowLabels {
  /** From 0 to 1: an estimate of the probability that the triple is wrong. */
  suspicion?: number;
  /** The likeliest way in which it is wrong, if it is. */
  reason?: Reason;
  /** The likeliest relation: that of the reversed pair, if the triple is probably the wrong way round. */
  predicted?: string;
  /** Its line in the file, or else its place in the array, from 1. */
  line: number;
}

export interface AuditResult {
  kind: "audit";
  /** Every row of the input, worst first. */
  rows: AuditRow[];
  /** How many rows have a suspicion above a half. They are the first of `rows`. */
  suspects: number;
  /** The suspects by their reason, and by their stated relation. */
  reasons: Record<Reason, number>;
  relations: { relation: string; triples: number; suspects: number }[];
  /** The share of the triples whose relation and direction the networks gave, without having learned them. */
  agreement: number;
  /** The share of the commonest relation: what `agreement` must beat. */
  majority: number;
  folds: number;
  pairs: PairCounts;
  coverage: Coverage;
  seconds: Seconds;
  warnings: string[];
}

export const AUDIT_COLUMNS = ["suspicion", "reason", "predicted", "line"];

const MANY_TRIPLES = 20_000;

/** Ranks a graph's triples from most to least suspect, by out-of-fold predictions. */
export async function audit(pairs: readonly Pair[], options: AuditOptions = {}): Promise<AuditResult> {
  checkOptions(options, OPTIONS.audit);
  const run = new Run(options);
  checkNetworkOptions(options);
  const [features, seed] = [networkFeatures(orderFeatures(options.features), false), seedOf(options)];
  const rules = { ...protocolOf(), graph: features.includes("graph"), fewestRelations: 1 };
  const {
    given,
    table,
    relationCount,
    relations: names,
    coverage,
    labels,
  } = await loadTriples(pairs, options, rules, run);
  const { relations, positions } = given.rows;
  const n = relations.length;
  // Many triples get little regularisation, so a longer course would learn their mistakes.
  const { folds = n < MANY_TRIPLES ? 5 : 3, epochs = n < MANY_TRIPLES ? undefined : 4 } = options;

  run.stage("train");
  const training = { table, relationCount, train: given.rows, features, paper: false, seed };
  const { suspicions, reasons, predictions } = await auditTriples(training, folds, { ...options, epochs }, run);

  run.stage("rank");
  const places = placesOf(positions, given.pairs.length);
  const placeOf = given.firsts.map((first) => places[first]);
  const keys = Float32Array.from(placeOf, (place) => suspicions[place] ?? -1);
  const rows = Array.from(
    placeOf.map((_, row) => row).sort((a, b) => keys[b] - keys[a] || a - b),
    (row): AuditRow => {
      const place = placeOf[row];
      const [suspicion, reason, predicted] = [suspicions[place], REASONS[reasons[place]], names[predictions[place]]];
      return withFields(given.pairs[row], { suspicion, reason, predicted, line: lineOf(given.pairs[row]) || row + 1 });
    },
  );

  // Counted in rows, repeats included, so that the numbers index `rows`.
  const judged = placeOf.filter((place) => place >= 0);
  const suspects = judged.filter((place) => suspicions[place] > 0.5);
  const tallyOfSuspects = (keys: Int32Array, keyCount: number): Int32Array =>
    tally(
      suspects.map((i) => keys[i]),
      keyCount,
    );
  const [byReason, byRelation] = [tallyOfSuspects(reasons, REASONS.length), tallyOfSuspects(relations, relationCount)];
  const turned = (i: number): boolean => suspicions[i] > 0.5 && REASONS[reasons[i]] === "wrong way round";
  const sizes = tally(relations, relationCount);
  return {
    kind: "audit",
    rows: addLabels(rows, labels),
    suspects: suspects.length,
    reasons: Object.fromEntries(REASONS.map((reason, k) => [reason, byReason[k]])) as AuditResult["reasons"],
    relations: Array.from(tally(pick(relations, judged), relationCount), (triples, k) => ({
      relation: names[k],
      triples,
      suspects: byRelation[k],
    })),
    agreement: indicesWhere(n, (i) => predictions[i] === relations[i] && !turned(i)).length / n,
    majority: Math.max(...sizes) / n,
    folds,
    pairs: given.counts,
    coverage,
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}
