import type { Run } from "../../engine/run.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote, quoteNames } from "../../util/text.js";
import { type Match, STEPS, type Step } from "./match.js";
import type { TermQuery } from "./query.js";
import { isCode, lemmaOf, localName } from "./spelling.js";
import { hashText } from "./wanted.js";

/** Some of a job's terms: how many, and the first few, each by its label if it has one. */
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
  /** How many terms each step of look-up found. `model` is a model, a service or a function. */
  steps: Record<Step | "model", number>;
  missing: Sample;
  /** Phrases that were found by some of their words only. */
  partial: Sample;
  /** Terms that differ, yet share their vector with several others. */
  collapsed: Sample;
  /** Serial numbers and the like that were embedded as if they were words. */
  codes: Sample;
  /** Where few terms were found in a list of words: how it spells its first keys. */
  keys?: string[];
}

/** How one term got its vector. */
export type Outcome = Match | { step: "model"; keys?: string[]; partial?: boolean } | undefined;

/** What `vectors: "none"` is called. */
export const NO_VECTORS = "no vectors";
export const BUILT_IN = "the built-in vectors";

const SAMPLES = ["missing", "partial", "collapsed", "codes"] as const;
const EXAMPLES = 5;
/**
 * Where most terms are missing, those that are found are often other words with the same spelling, as the German Gift
 * is in English. The lower bar is for a job that draws no conclusion from them, or has too few terms to tell.
 */
const LEAST_FOUND = { usual: 0.5, lenient: 0.1 };
const ENOUGH_TO_TELL = 20;
const ENGLISH_MODEL = "hf:sentence-transformers/all-MiniLM-L6-v2/model.safetensors";
const MULTILINGUAL_MODEL = "hf:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2/model.safetensors";
const MOST_COLLAPSED = 0.5;
/** The built-in vectors know small numbers as words, which says nothing of the nodes that a graph numbers so. */
const MOST_CODES = 0.9;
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

/** Vectors that are `keyedByTerm` were made for these very terms, codes or not. */
export function measureCoverage(
  { terms, texts, labels }: TermQuery,
  source: { name: string; outcomes: Outcome[]; keyedByTerm?: boolean; sampleKeys?: string[] },
): Coverage {
  const { name, outcomes, keyedByTerm, sampleKeys } = source;
  const steps = Object.fromEntries([...STEPS, "model"].map((step) => [step, 0])) as Coverage["steps"];
  for (const outcome of outcomes) if (outcome) steps[outcome.step]++;
  const missing = sample(labels.filter((_, i) => !outcomes[i]));
  const takenForWord = (i: number): boolean =>
    outcomes[i] !== undefined && /\d$/.test(texts[i]) && isCode(localName(texts[i]));
  return {
    vectors: name,
    terms: terms.length,
    found: terms.length - missing.count,
    steps,
    missing: name === NO_VECTORS ? sample([]) : missing,
    // An unknown word in a definition is no gap.
    partial: sample(labels.filter((label, i) => label === texts[i] && outcomes[i]?.partial)),
    collapsed: sample(collapsedTerms(texts, outcomes).map((i) => labels[i])),
    codes: sample(keyedByTerm ? [] : terms.filter((_, i) => takenForWord(i))),
    ...(sampleKeys && missing.count > terms.length / 2 && { keys: sampleKeys }),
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
  return `such as ${quoteNames(examples)}`;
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

/** What would serve the terms of which these are examples. It never names the vectors that have just failed. */
export function remedyFor({ vectors, steps }: Coverage, { examples }: Sample): string {
  const mostly = (test: (term: string) => boolean): boolean => 2 * examples.filter(test).length > examples.length;
  if (mostly((term) => isCode(localName(term)) || /\d{3}$|^\S*\d\S*$/.test(term))) {
    return "Give the terms their names with `terms`, or use `vectors` that were made for these identifiers.";
  }
  const inLatinScript = !mostly((term) => /(?!\p{Script=Latin})\p{L}/u.test(term));
  const choices = [
    inLatinScript && !steps.model && !vectors.includes("all-MiniLM") && `${ENGLISH_MODEL} for English`,
    !vectors.includes("multilingual-MiniLM") && `${MULTILINGUAL_MODEL} for 50 languages`,
    !/\bcc\.\w+\.300\.bin/.test(vectors) && "fastText's .bin file for their language",
  ];
  return `Use \`vectors\` that know them: ${choices.filter(Boolean).join(", or ")}.`;
}

/**
 * Refuses a run that knows too few of its terms or gives most of them the same few vectors, and warns of lesser gaps.
 * With `refuse` off, for a job that has more to go on than the vectors, it only warns. `lenient` is for one whose
 * every row stands alone.
 */
export function checkCoverage(coverage: Coverage, run: Run, { refuse = true, lenient = false } = {}): void {
  const { vectors, terms, found, missing, partial, collapsed, codes, keys } = coverage;
  if (refuse && vectors === NO_VECTORS) throw new RelvecError('This job needs vectors. Leave out `vectors: "none"`.');
  const share = (n: number): string => `${count(n)} of ${count(terms, "term")}`;
  const collapse = `${share(collapsed.count)} collapse to the same vector as several others in ${vectors}, ${suchAs(collapsed)}.`;
  const whole = (names: string[]): string => names.map(quote).join(", ");
  const ownKeys = keys?.length ? ` Its first keys are ${whole(keys)}.` : "";
  const least = LEAST_FOUND[lenient || terms < ENOUGH_TO_TELL ? "lenient" : "usual"];
  if (refuse && found < least * terms) {
    const few = found ? `Only ${share(found)}` : `None of the ${count(terms, "term")}`;
    const missed = `Missing are terms such as ${whole(missing.examples)}.${ownKeys}`;
    throw new RelvecError(`${few} can be found in ${vectors}. ${missed} ${remedyFor(coverage, missing)}`);
  }
  if (refuse && collapsed.count > MOST_COLLAPSED * found) {
    throw new RelvecError(`${collapse} ${remedyFor(coverage, collapsed)}`);
  }
  const identifiers = `${share(codes.count)} look like identifiers, ${suchAs(codes)}.`;
  if (refuse && !lenient && vectors === BUILT_IN && terms >= ENOUGH_TO_TELL && codes.count > MOST_CODES * found) {
    throw new RelvecError(`${identifiers} ${remedyFor(coverage, codes)}`);
  }
  const remedy = refuse && found < LEAST_FOUND.usual * terms ? ` ${remedyFor(coverage, missing)}` : "";
  if (missing.count) {
    run.warn(`No vector for ${share(missing.count)} in ${vectors}, ${suchAs(missing)}.${ownKeys}${remedy}`);
  }
  if (partial.count) run.warn(`${share(partial.count)} matched only in part, ${suchAs(partial)}.`);
  if (collapsed.count) run.warn(collapse);
  if (codes.count > found / 2) {
    run.warn(`${identifiers} Unless the vectors were made for them, give them names with \`terms\`.`);
  }
}
