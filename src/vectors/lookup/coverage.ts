import type { Run } from "../../engine/run.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import { type Match, STEPS, type Step } from "./match.js";
import { isCode, lemmaOf, localName } from "./spelling.js";
import { hashText } from "./wanted.js";

/** Some of a job's terms: how many, and the first few. */
export interface Sample {
  count: number;
  examples: string[];
}

/** How well the vectors cover a job's distinct terms. */
export interface Coverage {
  /** What messages call the vectors. */
  vectors: string;
  terms: number;
  found: number;
  /** How many terms each step of look-up found. `model` is a transformer or a function. */
  steps: Record<Step | "model", number>;
  missing: Sample;
  /** Phrases that were found by some of their words only. */
  partial: Sample;
  /** Terms that differ, yet share their vector with several others. */
  collapsed: Sample;
  /** Serial numbers and the like that were embedded as if they were words. */
  codes: Sample;
}

/** How one term got its vector. */
export type Outcome = Match | { step: "model"; keys?: string[]; partial?: undefined } | undefined;

const SAMPLES = ["missing", "partial", "collapsed", "codes"] as const;
const EXAMPLES = 5;
const LEAST_FOUND = 0.1;
const MOST_COLLAPSED = 0.5;
/** This many unlike terms on one vector are a collapse. */
const CROWD = 4;

function sample(terms: string[]): Sample {
  return { count: terms.length, examples: terms.slice(0, EXAMPLES) };
}

/** Spellings of one text, and senses of one lemma, share a vector by right, and so count once. */
function collapsedTerms(texts: string[], outcomes: Outcome[]): number[] {
  const groups = new Map<string, number[]>();
  outcomes.forEach((outcome, i) => {
    if (!outcome?.keys || outcome.step === "exact") return;
    const keys = outcome.keys.join(" ");
    if (!groups.get(keys)?.push(i)) groups.set(keys, [i]);
  });
  const unlike = (group: number[]): number =>
    new Set(group.map((i) => hashText(lemmaOf(texts[i]).replaceAll("/", "")))).size;
  return [...groups.values()].filter((group) => group.length >= CROWD && unlike(group) >= CROWD).flat();
}

/** `texts` are what was looked up for the `terms`. `named` vectors were made for these very terms, codes or not. */
export function measureCoverage(
  vectors: string,
  terms: string[],
  texts: string[],
  outcomes: Outcome[],
  named: boolean,
): Coverage {
  const steps = Object.fromEntries([...STEPS, "model"].map((step) => [step, 0])) as Coverage["steps"];
  for (const outcome of outcomes) if (outcome) steps[outcome.step]++;
  const missing = sample(terms.filter((_, i) => !outcomes[i]));
  const takenForWord = (i: number): boolean =>
    outcomes[i] !== undefined && /\d$/.test(texts[i]) && isCode(localName(texts[i]));
  return {
    vectors,
    terms: terms.length,
    found: terms.length - missing.count,
    steps,
    missing,
    partial: sample(terms.filter((_, i) => outcomes[i]?.partial)),
    collapsed: sample(collapsedTerms(texts, outcomes).map((i) => terms[i])),
    codes: sample(named ? [] : terms.filter((_, i) => takenForWord(i))),
  };
}

/** The coverage of two batches of terms together. */
export function addCoverage(a: Coverage | undefined, b: Coverage): Coverage {
  if (!a) return b;
  const sum = { ...a, terms: a.terms + b.terms, found: a.found + b.found, steps: { ...a.steps } };
  for (const step of [...STEPS, "model"] as const) sum.steps[step] += b.steps[step];
  for (const kind of SAMPLES) {
    const examples = [...new Set([...a[kind].examples, ...b[kind].examples])].slice(0, EXAMPLES);
    sum[kind] = { count: a[kind].count + b[kind].count, examples };
  }
  return sum;
}

function suchAs({ examples }: Sample): string {
  return `such as ${examples.map(quote).join(", ")}`;
}

/** Warns of names that fit none of the terms, or that leave out identifiers. */
export function checkNames(terms: string[], texts: string[], names: ReadonlyMap<string, string>, run: Run): void {
  const codes = sample(terms.filter((term, i) => texts[i] === term && !names.has(term) && isCode(localName(term))));
  if (terms.length && !terms.some((term) => names.has(term))) {
    const [key] = names.keys();
    run.warn(
      `\`terms\` names none of the terms. Its first column must spell them, but has ${quote(key)} and the like.`,
    );
  } else if (codes.count) run.warn(`\`terms\` has no text for ${count(codes.count, "identifier")}, ${suchAs(codes)}.`);
}

/**
 * Refuses a run in which next to no term has a vector or most share a few, and warns of lesser gaps.
 * With `refuse` off, for a job that has more to go on than the vectors, it only warns.
 */
export function checkCoverage(coverage: Coverage, run: Run, { refuse = true } = {}): void {
  const { vectors, terms, found, missing, partial, collapsed, codes } = coverage;
  const wayOut =
    "Give the terms names with `terms`, or use other `vectors`, such as the transformer hf:Xenova/all-MiniLM-L6-v2.";
  const share = (n: number): string => `${count(n)} of ${count(terms, "term")}`;
  const collapse = `${share(collapsed.count)} collapse to the same vector as several others in ${vectors}, ${suchAs(collapsed)}.`;
  if (refuse && found < LEAST_FOUND * terms) {
    const few = found ? `Only ${share(found)}` : `None of the ${count(terms, "term")}`;
    throw new RelvecError(`${few} can be found in ${vectors}. Missing are terms ${suchAs(missing)}. ${wayOut}`);
  }
  if (refuse && collapsed.count > MOST_COLLAPSED * found) throw new RelvecError(`${collapse} ${wayOut}`);
  if (missing.count) run.warn(`No vector in ${vectors} for ${share(missing.count)}, ${suchAs(missing)}.`);
  if (partial.count) run.warn(`${share(partial.count)} matched only in part, ${suchAs(partial)}.`);
  if (collapsed.count) run.warn(collapse);
  if (codes.count > found / 2) {
    run.warn(
      `${share(codes.count)} look like identifiers, ${suchAs(codes)}. Unless ${vectors} was made for them, give them names with \`terms\`.`,
    );
  }
}
