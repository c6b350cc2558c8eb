// An audit's results for one row, in the user's own labels.
import type { Claim, Claims } from "../dataset/claims.js";
import { type ExactChecks, FINDINGS } from "../methods/audit/checks.js";
import { FAULTS, type Verdicts } from "../methods/audit/judge.js";
import type { TermText } from "../methods/links/words.js";
import type { Classified } from "../methods/network/audit.js";
import { describeEvidence } from "./evidence.js";

export type Reason = (typeof FAULTS)[number] | (typeof FINDINGS)[number];

export interface Verdict {
  /** From 0 to 1: an estimate of the probability that the triple is wrong. An exact finding has 1, or 0 if `redundant`. */
  suspicion?: number;
  /** What is wrong with a suspect, or that a true edge is `redundant`. */
  reason?: Reason;
  /** The likeliest relation: that of the reversed pair, if the triple is probably the wrong way round. */
  predicted?: string;
  evidence?: string;
  /** A likelier tail. */
  better?: string;
  /** The highest comes first. */
  priority: number;
}

export interface Examined {
  checks: ExactChecks;
  /** Absent for a graph that is too small to learn from. */
  classified?: Classified;
  verdicts?: Verdicts;
  texts: TermText[];
  say(name: string): string;
  /** A term or the relation of a row, if nothing is known of it. */
  unknown(row: number): string | undefined;
}

/** More than any two log-odds differ by. */
const TIER = 1e4;

export function verdictFinder(claims: Claims, examined: Examined): (claim: Claim) => Verdict {
  const { data, triples, edges, firsts, inverses } = claims;
  const { terms, relations } = data;
  const { checks, classified, verdicts, texts, say, unknown } = examined;
  const term = (number: number): string => say(terms[number]);
  const relation = (number: number): string => say(relations[number]);

  function describeGrounds(row: number, isDoubted: boolean): string | undefined {
    const grounds = verdicts?.grounds.get(row);
    if (!verdicts || !grounds) return undefined;
    const { query, reasons, better } = grounds;
    const wording = { graph: verdicts.graph, term, relation, text: (number: number) => texts[number] };
    if (better && isDoubted) {
      const why = describeEvidence({ ...query, tail: better.tail }, better.reasons, wording);
      return `${term(better.tail)} fits better than ${term(query.tail)}: ${why}`;
    }
    const support = describeEvidence(query, reasons, wording);
    return isDoubted && reasons.length ? `weak support: ${support}` : support;
  }

  return ({ row: own, turned }) => {
    if (own < 0) return { priority: -2 * TIER };
    const row = firsts[own];
    const asStated = (number = -1): string | undefined =>
      relations[turned && inverses.of[number] >= 0 ? inverses.of[number] : number];
    const [finding, blank] = [checks.findings.get(own), unknown(own)];
    if (finding?.reason === "redundant")
      return { ...finding, suspicion: 0, predicted: asStated(triples.relations[own]), priority: -TIER };
    const logOdds = verdicts && blank === undefined ? verdicts.logOdds[row] : 0;
    if (finding) {
      const predicted = asStated(finding.predicted ?? (blank === undefined ? classified?.likeliest[2 * row] : -1));
      // Of a cycle's edges, the one that the models doubt most comes first.
      const priority = TIER * (FINDINGS.length - FINDINGS.indexOf(finding.reason)) + logOdds;
      return { ...finding, suspicion: 1, predicted, priority };
    }
    if (blank !== undefined) return { evidence: `nothing is known of ${say(blank)}`, priority: -2 * TIER };
    if (!verdicts || !classified) return { priority: -2 * TIER };

    const suspicion = Math.round(verdicts.suspicions[row] * 1e6) / 1e6;
    const fault = FAULTS[verdicts.faults[row]];
    const reason = suspicion > 0.5 ? fault : undefined;
    const likeliest = classified.likeliest[2 * row + Number(reason === "wrong way round")];
    const verdict = { suspicion, reason, predicted: asStated(likeliest), priority: logOdds };
    const [head, tail] = [term(triples.heads[row]), term(triples.tails[row])];
    const isDoubted = Boolean(reason) || !claims.proposed;
    const { query, better } = verdicts.grounds.get(row) ?? {};
    const fitsAnother = fault === "another relation" && likeliest !== triples.relations[row];
    if (reason === "wrong way round" || (fitsAnother && (reason || (isDoubted && !better)))) {
      const [from, to] = fitsAnother ? [head, tail] : [tail, head];
      return { ...verdict, evidence: `pairs like this one are stated as ${from} –${relation(likeliest)}→ ${to}` };
    }
    // The query may have asked for what this row has as its head.
    const asksForTail = query?.tail === (turned ? triples.heads : triples.tails)[own];
    const grounds =
      describeGrounds(row, isDoubted) ?? (reason && "its terms are unlike those that this relation joins");
    const evidence = claims.proposed && own < edges ? `the graph states it already; ${grounds ?? ""}` : grounds;
    return { ...verdict, evidence, better: better && isDoubted && asksForTail ? terms[better.tail] : undefined };
  };
}
